//! Operations on units: give, transfer, split, merge, take, destroy.

use gameplay_tags::OwnedKey;

use super::entry::Source;
use super::{Checked, Commit, Run, Target};
use crate::goods::Goods;
use crate::store::{ContainerKey, PileKey};
use crate::weight::UnitWeight;
use crate::{ItemDefinition, ItemKind, NewItem, Refusal, TransactionError};

/// How far a give or a transfer has come.
struct Filling {
    left: u64,
    first_topped_up: Option<PileKey>,
    first_new: Option<PileKey>,
    /// The first top-up that a rule refused.
    ruled_out: Option<TransactionError>,
}

impl Filling {
    fn new(units: u64) -> Self {
        Self { left: units, first_topped_up: None, first_new: None, ruled_out: None }
    }

    /// As many of the units left as fit in `room`.
    fn portion(&self, room: u32) -> u32 {
        self.left.min(room.into()) as u32
    }

    /// If room is lacking where a rule has kept units out, the rule is the cause.
    fn blame(&mut self, error: TransactionError) -> TransactionError {
        self.ruled_out.take().filter(|_| error.0.refusal == Refusal::NoRoom).unwrap_or(error)
    }
}

impl Commit<'_> {
    pub(super) fn give(
        &mut self,
        new: &NewItem,
        target: Target,
        partial: bool,
        run: &mut Run<'_>,
    ) -> Checked {
        let (kind, definition) = self.catalog.items().find(new.kind.key()).map_err(unknown)?;
        if new.units == 0 {
            let container = self.store.containers[target.container].id;
            return Err(Refusal::BadAmount.error().about(None, kind).within(container));
        }
        if definition.holds().is_some() {
            self.check_depth(1, target.container).map_err(|error| error.about(None, kind))?;
        }
        let goods = new.goods(self.catalog, kind, definition);
        let bearable = match partial {
            true => new.units.min(self.spare_units(target.container, definition.unit_weight)),
            false => new.units,
        };

        let mut filling = Filling::new(bearable);
        let filled = self.fill(&goods, definition, target, partial, &mut filling);
        if let Err(error) = filled {
            let lacks_room = matches!(error.0.refusal, Refusal::NoRoom | Refusal::SlotOccupied);
            let has_begun = filling.left < bearable;
            if !(partial && (lacks_room || has_begun)) {
                return Err(filling.blame(error));
            }
        }
        if let Some(pile) = filling.first_new.or(filling.first_topped_up) {
            run.record_pile(self.store.piles[pile].id);
        }
        let rest = new.units - bearable + filling.left;
        if rest > 0 {
            run.outcome().rest = rest;
        }
        Ok(())
    }

    /// How many units of a weight a container, and each that bears it, can take before the
    /// transaction would be too heavy.
    fn spare_units(&self, container: ContainerKey, unit: UnitWeight) -> u64 {
        let bearer = |&key: &ContainerKey| self.store.bearer(&self.store.containers[key]);
        let spare = std::iter::successors(Some(container), bearer).map(|key| {
            let container = &self.store.containers[key];
            let touched = self.journal.touched.iter().find(|touched| touched.container == key);
            let at_start = touched.map_or(container.weight, |touched| touched.weight);
            (container.limits.weight.max(at_start) - container.weight).units_of(unit)
        });
        spare.min().unwrap_or(u64::MAX)
    }

    /// Adds units to the alike piles of the target, in slot order. The source keeps its own.
    fn top_up(&mut self, source: Source, target: Target, filling: &mut Filling) -> Checked {
        let mut from = target.slot.unwrap_or(0);
        loop {
            let entry = self.entry(source, target.container)?;
            let next = entry.next_to_top_up(from).filter(|_| filling.left > 0);
            let Some((slot, pile)) = next.filter(|next| target.slot.is_none_or(|it| it == next.0))
            else {
                return Ok(());
            };
            let units = filling.portion(entry.room_at(slot));
            match entry.check_units(slot, units) {
                Ok(_) => {
                    self.set_units(pile, self.store.piles[pile].units + units);
                    filling.left -= u64::from(units);
                    filling.first_topped_up.get_or_insert(pile);
                }
                Err(error) => _ = filling.ruled_out.get_or_insert(error),
            }
            from = slot + 1;
        }
    }

    /// Tops up alike piles, and then makes new ones.
    fn fill(
        &mut self,
        goods: &Goods,
        definition: &ItemDefinition,
        target: Target,
        partial: bool,
        filling: &mut Filling,
    ) -> Checked {
        let (source, mut from) = (Source::Outside(goods, None), 0);
        self.top_up(source, target, filling)?;
        while filling.left > 0 {
            let entry = self.entry(source, target.container)?;
            let spot = match target.slot {
                Some(slot) => {
                    entry.check_not_full(slot)?;
                    if filling.first_new.is_some() {
                        return Err(entry.full(slot));
                    }
                    entry.place_whole(target, filling.portion(entry.room_at(slot)))?
                }
                None => entry.first_free(from, 1, filling.portion(definition.max_stack()))?,
            };
            // Overflow counts against the capacity. A give that cannot fit ends here, before it has
            // made thousands of piles to undo.
            let needed = if partial { 1 } else { filling.left };
            if needed > entry.spare_slots() as u64 * u64::from(definition.max_stack()) {
                return Err(entry.no_slot(None));
            }
            let units = filling.portion(entry.stack_limit(spot.slot));
            let pile = self.create(Some(definition), goods.clone(), units, spot);
            filling.left -= u64::from(units);
            filling.first_new.get_or_insert(pile);
            from = spot.slot + 1;
        }
        Ok(())
    }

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
            return Ok(filling.first_topped_up.unwrap_or(pile));
        }
        let has_room =
            |slot| self.entry(Source::Pile(pile), target.container)?.check_not_full(slot);
        (target.slot.map_or(Ok(()), has_room))
            .and_then(|()| self.move_to(pile, target))
            .map_err(|error| filling.blame(error))
    }

    pub(super) fn split(&mut self, pile: PileKey, units: u64, target: Target) -> Checked<PileKey> {
        let source = &self.store.piles[pile];
        let (held, home) = (source.units, source.spot.container);
        let units = self.check_amount(pile, units, held - 1)?;
        if self.reader().item(pile).definition().is_some_and(|item| item.holds().is_some()) {
            self.check_depth(1, target.container)?;
        }
        let mut goods = source.goods.clone();
        if goods.traits.instance.is_some() {
            goods.traits.edit().instance = None;
        }
        let entry = self.entry(Source::Outside(&goods, Some(source.id)), target.container)?;
        let spot = entry.place_whole(target, units)?;

        let before = self.piles_in(spot.container);
        self.set_units(pile, held - units);
        let new = self.create(self.catalog.items().get(goods.kind), goods, units, spot);
        if spot.container != home {
            self.check_crowding(new, before)?;
        }
        Ok(new)
    }

    pub(super) fn merge(&mut self, from: PileKey, into: PileKey) -> Checked<PileKey> {
        let (giver, taker) = (&self.store.piles[from], &self.store.piles[into]);
        if giver.contents.or(taker.contents).is_some() || !giver.goods.is_like(&taker.goods) {
            return Err(self.refuse(Refusal::NotAlike, from));
        }
        let (given, taken, spot) = (giver.units, taker.units, taker.spot);
        let entry = self.entry(Source::Pile(from), spot.container)?;
        let units = given.min(entry.room_at(spot.slot));
        if units == 0 || from == into {
            return Err(entry.full(spot.slot));
        }
        entry.check_units(spot.slot, units)?;
        self.set_units(into, taken + units);
        self.set_units(from, given - units);
        Ok(into)
    }

    pub(super) fn take(
        &mut self,
        from: ContainerKey,
        kind: &OwnedKey<ItemKind>,
        units: u64,
    ) -> Checked {
        let (kind, _) = self.catalog.items().find(kind.key()).map_err(unknown)?;
        let (container, all) = (&self.store.containers[from], &self.store.piles);
        let piles = &mut self.journal.piles;
        piles.clear();
        piles.extend(container.slots.of_kind(all, kind, 0).map(|(_, pile)| pile));
        let held: u64 = piles.iter().map(|&pile| u64::from(all[pile].units)).sum();
        if units == 0 || units > held {
            let error = Refusal::BadAmount.error().about(None, kind).within(container.id);
            return Err(error.limited_to(held as f64));
        }

        piles.sort_unstable_by_key(|&pile| std::cmp::Reverse(all[pile].id));
        let mut left = units;
        while left > 0
            && let Some(oldest) = self.journal.piles.pop()
        {
            let held = self.store.piles[oldest].units;
            let taken = left.min(held.into());
            self.set_units(oldest, held - taken as u32);
            left -= taken;
        }
        Ok(())
    }

    pub(super) fn destroy(&mut self, pile: PileKey, units: Option<u64>) -> Checked {
        let held = self.store.piles[pile].units;
        let units = self.check_amount(pile, units.unwrap_or(held.into()), held)?;
        self.set_units(pile, held - units);
        Ok(())
    }

    fn check_amount(&self, pile: PileKey, units: u64, most: u32) -> Checked<u32> {
        let units = u32::try_from(units).ok().filter(|units| (1..=most).contains(units));
        units.ok_or_else(|| self.refuse(Refusal::BadAmount, pile).limited_to(most.into()))
    }
}

#[cold]
fn unknown(name: definition_kit::UnknownName) -> TransactionError {
    Refusal::UnknownName(name).error()
}
