//! Operations on whole piles: move, equip, swap, insert.

use definition_kit::saved::MAX_SERIAL;

use smallvec::SmallVec;

use super::entry::Source;
use super::journal::Lifted;
use super::{Checked, Commit, Target};
use crate::past::can_be_one;
use crate::store::{ContainerKey, PileKey, Spot};
use crate::{ExtractedItem, Refusal, Turn};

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
        let spot = entry.place_to_equip(target, units, units)?;
        self.displace(pile, spot, None)
    }

    /// Moves a pile to a place, or only some of its units, and stows those that are in the way.
    /// Returns the pile that lies there then.
    pub(super) fn displace(
        &mut self,
        pile: PileKey,
        spot: Spot,
        units: Option<u32>,
    ) -> Checked<PileKey> {
        let from = self.store.piles[pile].spot;
        let (before, before_at_home) =
            (self.piles_in(spot.container), self.piles_in(from.container));
        let occupants = self.entry(Source::Pile(pile), spot.container)?.occupants(spot);

        let whole = units.is_none().then(|| self.lift(pile));
        let occupants: SmallVec<[Lifted; 2]> =
            occupants.into_iter().map(|it| self.lift(it)).collect();
        whole.into_iter().for_each(|lifted| self.lay(lifted, spot));
        let equipped = units.map_or(pile, |units| self.split_off(pile, units, spot));

        // Listed before anything is stowed, which may be in this same container.
        let mut conflicts = std::mem::take(&mut self.journal.piles);
        conflicts.clear();
        conflicts.extend(self.reader().conflicts(spot));
        for occupant in occupants {
            let stowed = self.stow_at(occupant.pile, from)?;
            self.stow(occupant, stowed, before_at_home)?;
        }
        for &conflict in &conflicts {
            let stowed = self.stow_at(conflict, from)?;
            let lifted = self.lift(conflict);
            self.stow(lifted, stowed, before_at_home)?;
        }
        self.journal.piles = conflicts;
        self.check_crowding(equipped, before).map(|()| equipped)
    }

    /// Where a pile that an equip displaces goes: to the slot that the equipped one has
    /// `vacated`, or else to the first free one beside it.
    fn stow_at(&self, pile: PileKey, vacated: Spot) -> Checked<Spot> {
        self.check_nesting(pile, vacated.container)?;
        let units = self.store.piles[pile].units;
        let spot = self.entry(Source::Pile(pile), vacated.container).and_then(|entry| {
            entry.if_free(vacated, units).map_or_else(|| entry.first_free(0, units, units), Ok)
        });
        // The caller asked for another pile to move, so `not_accepted` would mislead.
        spot.map_err(|mut error| {
            if error.0.refusal == Refusal::NotAccepted {
                error.0.refusal = Refusal::NoRoom;
            }
            error.because_of(self.ids([pile]))
        })
    }

    pub(super) fn stow(&mut self, lifted: Lifted, spot: Spot, piles_before: usize) -> Checked {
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
        if first_spot.cell.or(second_spot.cell).is_some() {
            return self.swap_with_cells(moves).map(|()| first);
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

    /// What fits in a grid depends on where the other pile lands, so both are lifted first.
    fn swap_with_cells(&mut self, moves: [(PileKey, Spot); 2]) -> Checked {
        for (lifted, to) in moves.map(|(pile, to)| (self.lift(pile), to)) {
            let moved = &self.store.piles[lifted.pile];
            let turn = moved.spot.cell.map_or(Turn::None, |cell| cell.turn);
            let target = Target::at(Spot { cell: to.cell.map(|cell| cell.turned(turn)), ..to });
            let spot = self
                .entry(Source::Pile(lifted.pile), to.container)?
                .place_whole(target, moved.units)?;
            self.lay(lifted, spot);
        }
        Ok(())
    }

    pub(super) fn insert(
        &mut self,
        item: &ExtractedItem,
        target: Target,
        new_ids: bool,
    ) -> Checked<PileKey> {
        let mut new_ids = new_ids || item.is_foreign_to(self.catalog);
        let adapted = item.adapted(self.catalog, self.redirects);
        let mut item = adapted.map_err(|_| Refusal::NoSuchItem.error())?;
        if !new_ids {
            for pile in item.with_contents() {
                match self.store.pile_key(pile.id()).map(|key| (key, &self.store.piles[key])) {
                    Some((twin, it))
                        if can_be_one((it.goods.kind, &it.past), (pile.kind(), &pile.0.past)) =>
                    {
                        return Err(self.refuse(Refusal::DuplicateItem, twin));
                    }
                    Some(_) => new_ids = true,
                    // Counting on from such an id could reach those that a load refuses.
                    None => new_ids |= pile.id().get() >= MAX_SERIAL / 2,
                }
            }
        }
        if new_ids {
            self.store.give_next_ids(&mut item);
        }
        self.check_depth(item.nesting(), target.container)
            .map_err(|error| error.about(Some(item.id()), item.kind()))?;
        let entry = self.entry(Source::Packed(&item), target.container)?;
        let spot = entry.place_whole(target, item.units())?;

        let before = self.piles_in(spot.container);
        let pile = self.bring_in(&item, spot);
        self.check_crowding(pile, before)?;
        Ok(pile)
    }

    /// Lays a copy of an extracted pile in a free slot.
    pub(super) fn bring_in(&mut self, item: &ExtractedItem, spot: Spot) -> PileKey {
        let owner = self.store.containers[spot.container].owner;
        let pile = self.store.unpack(self.catalog, item, owner);
        self.store.piles[pile].own_state = None;
        self.introduce(pile, spot);
        pile
    }

    #[inline]
    pub(super) fn piles_in(&self, container: ContainerKey) -> usize {
        self.store.containers[container].slots.len()
    }
}
