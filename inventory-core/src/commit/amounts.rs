//! Operations on units: give, split, merge, take, destroy.

use gameplay_tags::OwnedKey;

use super::entry::Source;
use super::journal::Undo;
use super::{Checked, Commit, Target};
use crate::goods::Goods;
use crate::store::{ContainerKey, PileKey, Spot};
use crate::view::Reader;
use crate::weight::Weight;
use crate::{ItemDefinition, ItemKind, NewItem, Refusal, TransactionError};

/// How far a give or a transfer has come.
pub(super) struct Filling {
    pub(super) left: u64,
    first_topped_up: Option<PileKey>,
    pub(super) first_new: Option<PileKey>,
    /// The first top-up that a rule refused.
    ruled_out: Option<TransactionError>,
}

impl Filling {
    pub(super) fn new(units: u64) -> Self {
        Self { left: units, first_topped_up: None, first_new: None, ruled_out: None }
    }

    /// As many of the units left as fit in `room`.
    pub(super) fn portion(&self, room: u32) -> u32 {
        self.left.min(room.into()) as u32
    }

    /// The first new pile, else the first that was topped up.
    pub(super) fn result(&self) -> Option<PileKey> {
        self.first_new.or(self.first_topped_up)
    }

    /// If room is lacking where a rule has kept units out, the rule is the cause.
    pub(super) fn blame(&mut self, error: TransactionError) -> TransactionError {
        self.ruled_out.take().filter(|_| error.0.refusal == Refusal::NoRoom).unwrap_or(error)
    }
}

impl Commit<'_> {
    /// Returns the pile of the receipt, and how many units were left.
    pub(super) fn give(
        &mut self,
        new: &NewItem,
        target: Target,
        partial: bool,
    ) -> Checked<(Option<PileKey>, u64)> {
        let (kind, definition) = self.catalog.items().find(new.kind.key()).map_err(unknown)?;
        if new.units == 0 {
            let container = self.store.containers[target.container].id;
            return Err(Refusal::BadAmount.error().about(None, kind).within(container));
        }
        if definition.holds().is_some() {
            self.check_depth(1, target.container).map_err(|error| error.about(None, kind))?;
        }
        let mut goods = new.goods(self.catalog, kind, definition);
        if new.is_rolled() {
            let rolled = new.rolled(self.catalog, definition, |range| self.draw(range));
            goods.traits.edit().rolled = rolled.map_err(|it| it.error().about(None, kind))?;
        }
        let bearable = match partial {
            true => new.units.min(self.spare_units(
                target.container,
                kind,
                definition.unit_weight.times(1),
                None,
            )),
            false => new.units,
        };

        let mut filling = Filling::new(bearable);
        let (source, begun) = (Source::Outside(&goods, None), self.journal.undos.len());
        let filled = (self.top_up(source, target, &mut filling))
            .and_then(|()| self.fill(&goods, None, target, partial, &mut filling));
        if let Err(error) = filled {
            let lacks_room = matches!(error.0.refusal, Refusal::NoRoom | Refusal::SlotOccupied);
            let has_begun = filling.left < bearable;
            let is_fatal =
                matches!(error.0.refusal, Refusal::NoDice | Refusal::TooDeep | Refusal::BadAmount);
            if is_fatal || !(partial && (lacks_room || has_begun)) {
                return Err(filling.blame(error));
            }
        }
        if partial && definition.holds().is_some() {
            self.take_back_too_heavy(target.container, begun, &mut filling);
        }
        Ok((filling.result(), new.units - bearable + filling.left))
    }

    /// What an item starts with is weighed only once it is made. This removes the newest of the
    /// piles that were made `since` an entry of the journal, until the container can bear the rest.
    #[cold]
    fn take_back_too_heavy(&mut self, key: ContainerKey, since: usize, filling: &mut Filling) {
        for at in (since..self.journal.undos.len()).rev() {
            if let Undo::Created(pile) = self.journal.undos[at]
                && self.store.piles[pile].spot.container == key
                && self.bearers(Some(key)).any(|it| self.spare_weight(it) < Weight::ZERO)
            {
                filling.left += u64::from(self.store.piles[pile].units);
                filling.first_new.take_if(|first| *first == pile);
                self.remove(pile);
            }
        }
    }

    /// A container, and each one that its weight counts towards.
    fn bearers(&self, key: Option<ContainerKey>) -> impl Iterator<Item = ContainerKey> {
        std::iter::successors(key, |&key| self.store.bearer(&self.store.containers[key]))
    }

    /// How much a container can gain before the transaction would be too heavy for it.
    fn spare_weight(&self, key: ContainerKey) -> Weight {
        let container = &self.store.containers[key];
        let touched = self.journal.touched.iter().find(|touched| touched.container == key);
        let at_start = touched.map_or(container.weight, |touched| touched.weight);
        container.limits.weight.max(at_start) - container.weight
    }

    /// How many units of an item a container can take before the transaction would be over a limit
    /// or too heavy, there or in a container that bears it. Units that come `from` another
    /// container add nothing to those that bear both.
    pub(super) fn spare_units(
        &self,
        key: ContainerKey,
        kind: ItemKind,
        unit: Weight,
        from: Option<ContainerKey>,
    ) -> u64 {
        let gaining = self.bearers(Some(key)).filter(|&key| self.bearers(from).all(|it| it != key));
        let by_weight = gaining.map(|key| self.spare_weight(key).units_of(unit));
        let container = self.reader().container(key);
        let limits =
            container.layout().filter(|_| from != Some(key)).into_iter().flat_map(|it| it.limits());
        let counted = limits
            .zip(&container.container.tallies)
            .filter(|it| it.0.counts(self.catalog.items().get(kind)));
        let by_limit = counted
            .map(|(limit, tally)| tally.before.max(limit.max().into()).saturating_sub(tally.now));
        by_weight.chain(by_limit).min().unwrap_or(u64::MAX)
    }

    /// Adds units to the alike piles of the target, in slot order. The source keeps its own.
    pub(super) fn top_up(
        &mut self,
        source: Source,
        target: Target,
        filling: &mut Filling,
    ) -> Checked {
        let mut last = None;
        loop {
            let entry = self.entry(source, target.container)?;
            last = entry.next_to_top_up(target, last).filter(|_| filling.left > 0);
            let Some(pile) = last else { return Ok(()) };
            let units = filling.portion(entry.room_in(pile));
            match entry.check_spot(self.store.piles[pile].spot, units) {
                Ok(_) => {
                    if let Source::Pile(giver) = source {
                        self.note_flow(giver, pile);
                    }
                    self.set_units(pile, self.store.piles[pile].units + units);
                    filling.left -= u64::from(units);
                    filling.first_topped_up.get_or_insert(pile);
                }
                Err(error) => _ = filling.ruled_out.get_or_insert(error),
            }
        }
    }

    /// Makes new piles of the units that are left. A `giver` that they come from keeps its own.
    pub(super) fn fill(
        &mut self,
        goods: &Goods,
        giver: Option<PileKey>,
        target: Target,
        partial: bool,
        filling: &mut Filling,
    ) -> Checked {
        let definition = self.catalog.items().get(goods.kind);
        let max_stack = definition.map_or(0, ItemDefinition::max_stack);
        let source = Source::Outside(goods, giver.map(|giver| self.store.piles[giver].id));
        let mut from = 0;
        while filling.left > 0 {
            let entry = self.entry(source, target.container)?;
            let spot = if target.is_named() {
                entry.check_not_full(target)?;
                if let Some(first) = filling.first_new {
                    return Err(entry.full(self.store.piles[first].spot));
                }
                entry.place_whole(
                    target,
                    filling.portion(entry.stack_limit(target.slot.unwrap_or(0))),
                )?
            } else {
                entry.first_free(from, 1, filling.portion(max_stack))?
            };
            // Overflow counts against the capacity. A give that cannot fit ends here, before it has
            // made thousands of piles to undo.
            let needed = if partial { 1 } else { filling.left };
            if needed > entry.spare_slots() as u64 * u64::from(max_stack) {
                return Err(entry.no_slot(None));
            }
            let units = filling.portion(entry.stack_limit(spot.slot));
            let pile = self.create(definition, goods.clone(), units, spot);
            filling.left -= u64::from(units);
            filling.first_new.get_or_insert(pile);
            match giver {
                Some(giver) => self.note_split(giver, pile),
                None if self.store.piles[pile].contents.is_some() => self.stock_new(pile)?,
                None => {}
            }
            from = spot.slot + 1;
        }
        Ok(())
    }

    pub(super) fn split(&mut self, pile: PileKey, units: u64, target: Target) -> Checked<PileKey> {
        let source = &self.store.piles[pile];
        let (held, home) = (source.units, source.spot.container);
        let units = self.check_amount(pile, units, held - 1)?;
        if self.reader().item(pile).definition().is_some_and(|item| item.holds().is_some()) {
            self.check_depth(1, target.container)?;
        }
        let goods = source.goods.split();
        let entry = self.entry(Source::Outside(&goods, Some(source.id)), target.container)?;
        let spot = entry.place_whole(target, units)?;

        let before = self.piles_in(spot.container);
        let new = self.split_off(pile, units, spot);
        if spot.container != home {
            self.check_crowding(new, before)?;
        }
        Ok(new)
    }

    /// Takes some units of a pile, but not all, to a new one in a free slot.
    pub(super) fn split_off(&mut self, pile: PileKey, units: u32, spot: Spot) -> PileKey {
        let goods = self.store.piles[pile].goods.split();
        self.set_units(pile, self.store.piles[pile].units - units);
        let new = self.create(self.catalog.items().get(goods.kind), goods, units, spot);
        self.note_split(pile, new);
        new
    }

    fn note_split(&mut self, pile: PileKey, new: PileKey) {
        self.store.piles[new].past = self.store.piles[pile].past.clone();
        self.note_flow(pile, new);
    }

    /// Moves units between alike piles, and checks nothing.
    pub(super) fn pour(&mut self, from: PileKey, into: PileKey, units: u32) {
        self.note_flow(from, into);
        self.set_units(into, self.store.piles[into].units + units);
        self.set_units(from, self.store.piles[from].units - units);
    }

    pub(super) fn merge(&mut self, from: PileKey, into: PileKey) -> Checked<PileKey> {
        let (giver, taker) = (&self.store.piles[from], &self.store.piles[into]);
        if giver.contents.or(taker.contents).is_some() || !giver.goods.is_like(&taker.goods) {
            return Err(self.refuse(Refusal::NotAlike, from));
        }
        let entry = self.entry(Source::Pile(from), taker.spot.container)?;
        let units = giver.units.min(entry.room_in(into));
        if units == 0 || from == into {
            return Err(entry.full(taker.spot));
        }
        entry.check_spot(taker.spot, units)?;
        self.pour(from, into, units);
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
        let of_kind = container.slots.of_kind(all, kind).map(|(_, pile)| pile);
        let reader = Reader { catalog: self.catalog, store: self.store };
        piles.extend(of_kind.filter(|&pile| !reader.item(pile).holds_items()));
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

    pub(super) fn check_amount(&self, pile: PileKey, units: u64, most: u32) -> Checked<u32> {
        let units = u32::try_from(units).ok().filter(|units| (1..=most).contains(units));
        units.ok_or_else(|| self.refuse(Refusal::BadAmount, pile).limited_to(most.into()))
    }
}

#[cold]
fn unknown(name: definition_kit::UnknownName) -> TransactionError {
    Refusal::UnknownName(name).error()
}
