//! Operations that move units and top up alike piles on the way: the transfers, and a partial equip.

use rustc_hash::FxHashSet;

use super::amounts::Filling;
use super::entry::Source;
use super::{Checked, Commit, Run, Target};
use crate::Refusal;
use crate::store::{ContainerKey, Pile, PileKey};

impl Commit<'_> {
    #[inline(never)]
    pub(super) fn transfer(&mut self, pile: PileKey, target: Target) -> Checked<PileKey> {
        if target.includes(self.store.piles[pile].spot) {
            return Ok(pile);
        }
        self.check_nesting(pile, target.container)?;
        let mut filling = Filling::new(self.store.piles[pile].units.into());
        self.top_up(Source::Pile(pile), target, &mut filling)?;
        self.set_units(pile, filling.portion(u32::MAX));
        if filling.left == 0 {
            return Ok(filling.result().unwrap_or(pile));
        }
        (self.entry(Source::Pile(pile), target.container)?.check_not_full(target))
            .and_then(|()| self.move_to(pile, target))
            .map_err(|error| filling.blame(error))
    }

    pub(super) fn transfer_some(
        &mut self,
        pile: PileKey,
        target: Target,
        units: Option<u64>,
        partial: bool,
        run: &mut Run<'_>,
    ) -> Checked<PileKey> {
        let Pile { units: held, spot, .. } = self.store.piles[pile];
        let units = self.check_amount(pile, units.unwrap_or(held.into()), held)?;
        if target.includes(spot) || units == held && !partial {
            return self.transfer(pile, target);
        }
        if partial {
            let (result, moved) = self.transfer_what_fits(pile, target, units)?;
            run.record_rest((units - moved).into());
            return Ok(result);
        }
        self.check_nesting(pile, target.container)?;
        let result = self.hand_over(pile, units, target)?;
        self.set_units(pile, held - units);
        Ok(result)
    }

    /// Puts units like those of a pile into the target. The pile keeps its own.
    pub(super) fn hand_over(
        &mut self,
        pile: PileKey,
        units: u32,
        target: Target,
    ) -> Checked<PileKey> {
        let (goods, mut filling) =
            (self.store.piles[pile].goods.split(), Filling::new(units.into()));
        self.top_up(Source::Pile(pile), target, &mut filling)?;
        let filled = self.fill(&goods, Some(pile), target, false, &mut filling);
        filled.map_err(|error| filling.blame(error))?;
        Ok(filling.result().unwrap_or(pile))
    }

    /// Returns the pile of the receipt, and how many units have moved. A refusal changes nothing.
    fn transfer_what_fits(
        &mut self,
        pile: PileKey,
        target: Target,
        wanted: u32,
    ) -> Checked<(PileKey, u32)> {
        self.check_nesting(pile, target.container)?;
        let source = &self.store.piles[pile];
        let Pile { units: held, spot: home, .. } = *source;
        let unit =
            if held == 1 { self.store.weight_of(source) } else { source.unit_weight.times(1) };
        let spare =
            self.spare_units(target.container, source.goods.kind, unit, Some(home.container));
        let bearable = spare.min(wanted.into()) as u32;

        let mut filling = Filling::new(bearable.into());
        self.top_up(Source::Pile(pile), target, &mut filling)?;
        self.journal.avoids_blocking = true;
        let placed = self.place_the_rest(pile, target, held - bearable, &mut filling);
        self.journal.avoids_blocking = false;
        if let Some(result) = filling.result().filter(|_| filling.left < bearable.into()) {
            let moved = bearable - filling.left as u32;
            if result != pile {
                self.set_units(pile, held - moved);
            }
            return Ok((result, moved));
        }
        Err(match placed {
            Err(error) if error.0.refusal != Refusal::SlotOccupied => filling.blame(error),
            Err(mut occupied) => {
                occupied.0.refusal = Refusal::NoRoom;
                occupied
            }
            Ok(()) => self.entry(Source::Pile(pile), target.container)?.refuse(Refusal::NoRoom),
        })
    }

    /// Moves the pile itself if nothing of it is `staying`, and else makes new piles.
    fn place_the_rest(
        &mut self,
        pile: PileKey,
        target: Target,
        staying: u32,
        filling: &mut Filling,
    ) -> Checked {
        let (source, left) = (&self.store.piles[pile], filling.portion(u32::MAX));
        if staying == 0 && left > 0 {
            let entry = self.entry(Source::Pile(pile), target.container)?;
            let has_room = entry.spare_slots() > 0 || source.spot.container == target.container;
            match entry.place_whole(target, left) {
                Ok(spot) if has_room => {
                    self.set_units(pile, left);
                    let lifted = self.lift(pile);
                    self.lay(lifted, spot);
                    (filling.left, filling.first_new) = (0, Some(pile));
                    return Ok(());
                }
                // Its contents and its instance object must not be left with no units.
                refused if source.contents.is_some() || source.goods.traits.instance.is_some() => {
                    return refused.and(Err(entry.no_slot(None)));
                }
                _ => {}
            }
        }
        self.fill(&source.goods.split(), Some(pile), target, true, filling)
    }

    pub(super) fn transfer_all(&mut self, from: ContainerKey, to: ContainerKey, only_alike: bool) {
        let kind = |pile: PileKey| self.store.piles[pile].goods.kind;
        let kinds =
            only_alike.then(|| FxHashSet::from_iter(self.store.containers[to].piles().map(kind)));
        let is_wanted = |&pile: &PileKey| {
            from != to && kinds.as_ref().is_none_or(|it| it.contains(&kind(pile)))
        };
        for pile in Vec::from_iter(self.store.containers[from].piles().filter(is_wanted)) {
            // A pile that cannot move stays.
            let _ = self.transfer_what_fits(
                pile,
                Target::anywhere_in(to),
                self.store.piles[pile].units,
            );
        }
    }

    pub(super) fn equip_some(
        &mut self,
        pile: PileKey,
        target: Target,
        run: &mut Run<'_>,
    ) -> Checked<PileKey> {
        let Pile { units: held, spot: home, .. } = self.store.piles[pile];
        if target.includes(home) {
            return Ok(pile);
        }
        self.check_nesting(pile, target.container)?;
        let entry = self.entry(Source::Pile(pile), target.container)?;
        let spot = entry.place_to_equip(target, 1, held)?;
        let Some(alike) = entry.alike_at(Target::at(spot))? else {
            let units = held.min(entry.slot_limit(spot.slot));
            run.record_rest((held - units).into());
            return self.displace(pile, spot, Some(units).filter(|&units| units < held));
        };
        let units = held.min(entry.room_in(alike));
        if units == 0 {
            return Err(entry.full(spot).because_of(self.ids([alike])));
        }
        run.record_rest((held - units).into());
        self.pour(pile, alike, units);
        Ok(alike)
    }
}
