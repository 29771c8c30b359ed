//! Operations on whole piles: move, equip, swap, insert.

use super::entry::Source;
use super::journal::Lifted;
use super::{Checked, Commit, Target};
use crate::store::{ContainerKey, PileKey, Spot};
use crate::{ExtractedItem, Refusal};

impl Commit<'_> {
    pub(super) fn move_to(&mut self, pile: PileKey, target: Target) -> Checked<PileKey> {
        let (from, units) = (self.store.piles[pile].spot, self.store.piles[pile].units);
        if target.includes(from) {
            return Ok(pile);
        }
        self.check_nesting(pile, target.container)?;
        let spot = self.entry(Source::Pile(pile), target.container)?.place_whole(target, units)?;
        let before = self.piles_in(spot.container);
        let lifted = self.lift(pile);
        self.stow(lifted, spot, before)?;
        Ok(pile)
    }

    pub(super) fn equip(&mut self, pile: PileKey, target: Target) -> Checked<PileKey> {
        let (from, units) = (self.store.piles[pile].spot, self.store.piles[pile].units);
        if target.includes(from) {
            return Ok(pile);
        }
        self.check_nesting(pile, target.container)?;
        let entry = self.entry(Source::Pile(pile), target.container)?;
        let spot = match target.slot {
            Some(slot) => entry.replace_at(slot, units)?,
            None => entry.search_free(0, units, units).or_else(|_| entry.first_accepting(units))?,
        };
        let before = self.piles_in(spot.container);
        self.displace(pile, spot)?;
        self.check_crowding(pile, before)?;
        Ok(pile)
    }

    /// Moves a pile to a slot, and stows those that are in its way.
    fn displace(&mut self, pile: PileKey, spot: Spot) -> Checked {
        let from = self.store.piles[pile].spot;
        let before_at_home = self.piles_in(from.container);
        let occupant = self.store.containers[spot.container].slots.get(spot.slot);

        let lifted = self.lift(pile);
        let occupant = occupant.map(|occupant| self.lift(occupant));
        self.lay(lifted, spot);

        // Listed before anything is stowed, which may be in this same container.
        let mut conflicts = std::mem::take(&mut self.journal.piles);
        conflicts.clear();
        conflicts.extend(self.conflicts(spot));
        if let Some(occupant) = occupant {
            let stowed = self.stow_at(occupant.pile, from)?;
            self.stow(occupant, stowed, before_at_home)?;
        }
        for &conflict in &conflicts {
            let stowed = self.stow_at(conflict, from)?;
            let lifted = self.lift(conflict);
            self.stow(lifted, stowed, before_at_home)?;
        }
        self.journal.piles = conflicts;
        Ok(())
    }

    /// Where a pile that an equip displaces goes: to the slot that the equipped one has
    /// `vacated`, or else to the first free one beside it.
    fn stow_at(&self, pile: PileKey, vacated: Spot) -> Checked<Spot> {
        self.check_nesting(pile, vacated.container)?;
        let units = self.store.piles[pile].units;
        let spot = self.entry(Source::Pile(pile), vacated.container).and_then(|entry| {
            entry.if_free(vacated.slot, units).map_or_else(|| entry.first_free(0, units, units), Ok)
        });
        // The caller asked for another pile to move, so `not_accepted` would mislead.
        spot.map_err(|mut error| {
            if error.0.refusal == Refusal::NotAccepted {
                error.0.refusal = Refusal::NoRoom;
            }
            error
        })
    }

    fn stow(&mut self, lifted: Lifted, spot: Spot, piles_before: usize) -> Checked {
        let pile = lifted.pile;
        self.lay(lifted, spot);
        self.check_crowding(pile, piles_before)
    }

    pub(super) fn swap(&mut self, first: PileKey, second: PileKey) -> Checked<PileKey> {
        if first == second {
            return Ok(first);
        }
        let [first_spot, second_spot] = [first, second].map(|pile| self.store.piles[pile].spot);
        let moves = [(first, second_spot), (second, first_spot)];
        for (pile, to) in moves {
            self.check_nesting(pile, to.container)?;
        }
        for (pile, to) in moves {
            let units = self.store.piles[pile].units;
            self.entry(Source::Pile(pile), to.container)?.replace_at(to.slot, units)?;
        }
        for (lifted, to) in moves.map(|(pile, to)| (self.lift(pile), to)) {
            self.lay(lifted, to);
        }
        Ok(first)
    }

    pub(super) fn insert(&mut self, item: &ExtractedItem, target: Target) -> Checked<PileKey> {
        if let Some(duplicate) =
            item.duplicate_in(self.store).and_then(|id| self.store.pile_key(id))
        {
            return Err(self.refuse(Refusal::DuplicateItem, duplicate));
        }
        self.check_depth(item.nesting(), target.container)
            .map_err(|error| error.about(Some(item.id()), item.kind()))?;
        let entry = self.entry(Source::Outside(item.goods(), Some(item.id())), target.container)?;
        let spot = entry.place_whole(target, item.units())?;

        let before = self.piles_in(spot.container);
        let pile =
            self.store.unpack(self.catalog, item, self.store.containers[spot.container].owner);
        self.store.piles[pile].own_state = None;
        self.introduce(pile, spot);
        self.check_crowding(pile, before)?;
        Ok(pile)
    }

    #[inline]
    pub(super) fn piles_in(&self, container: ContainerKey) -> usize {
        self.store.containers[container].slots.len()
    }
}
