//! What may enter which slot. Nothing here changes anything.
//!
//! Where several refusals apply, the first of these is reported: `cycle`, `too_deep`, the
//! container's `not_accepted`, `no_such_slot`, the slot's `not_accepted`, `slot_occupied`,
//! `no_room`, a game's rule.

mod blocking;
mod cells;
mod nesting;

use smallvec::SmallVec;

use super::{Checked, Commit, Target};
use crate::definition::passes;
use crate::goods::Goods;
use crate::store::{Container, ContainerKey, PileKey, Spot};
use crate::view::{Makeup, Whereabouts};
use crate::{
    ExtractedItem, ItemDefinition, ItemId, LayoutDefinition, Refusal, RuleQuery, SlotDefinition,
    TransactionError, Turn,
};

/// Where units come from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Pile(PileKey),
    /// Units that are in no pile yet, with the pile that they are split from, if any.
    Outside(&'a Goods, Option<ItemId>),
    Packed(&'a ExtractedItem),
}

/// The first slot that a game's rule refused, with its reason.
pub(super) type RuledOut = Option<(usize, &'static str)>;

/// Units on their way into a container that accepts them.
pub(super) struct Entry<'a> {
    commit: &'a Commit<'a>,
    source: Source<'a>,
    item: Option<ItemId>,
    goods: &'a Goods,
    definition: Option<&'a ItemDefinition>,
    holds_container: bool,
    key: ContainerKey,
    container: &'a Container,
    layout: &'a LayoutDefinition,
}

impl Commit<'_> {
    /// Begins an entry, with the checks that hold for the whole container.
    #[inline]
    pub(super) fn entry<'a>(&'a self, source: Source<'a>, key: ContainerKey) -> Checked<Entry<'a>> {
        let (goods, item, holds_container) = match source {
            Source::Pile(pile) => {
                let pile = &self.store.piles[pile];
                (&pile.goods, Some(pile.id), pile.contents.is_some())
            }
            Source::Outside(goods, item) => (goods, item, false),
            Source::Packed(item) => (item.goods(), Some(item.id()), false),
        };
        let container = &self.store.containers[key];
        let refuse =
            |refusal: Refusal| refusal.error().about(item, goods.kind).within(container.id);
        let layout = self.catalog.layouts().get(container.layout);
        let layout = layout.ok_or_else(|| refuse(Refusal::NoRoom).limited_to(0.0))?;
        let definition = self.catalog.items().get(goods.kind);
        if !passes(definition, layout.accepts()) {
            return Err(refuse(Refusal::NotAccepted));
        }
        let holds_container = holds_container || definition.is_some_and(|it| it.holds().is_some());
        Ok(Entry {
            commit: self,
            source,
            item,
            goods,
            definition,
            holds_container,
            key,
            container,
            layout,
        })
    }
}

impl Entry<'_> {
    /// The free slot for a whole pile: the named one, or else the first that will do.
    #[inline]
    pub(super) fn place_whole(&self, target: Target, units: u32) -> Checked<Spot> {
        let Some(slot) = target.slot else {
            return target
                .cell
                .map_or_else(|| self.first_free(0, units, units), |it| self.at_cell(it, units));
        };
        self.check_slot(slot)?;
        if let Some(occupant) = self.container.slots.get(slot) {
            let error = self.refuse(Refusal::SlotOccupied).at_slot(slot);
            return Err(error.because_of(self.commit.ids([occupant])));
        }
        self.check_units(slot, units)
    }

    /// Checks a slot for a whole pile, whatever lies there now.
    #[inline]
    pub(super) fn replace_at(&self, slot: usize, units: u32) -> Checked<Spot> {
        self.check_slot(slot)?;
        self.check_units(slot, units)
    }

    /// The place of an equip: the named one, else the first free one, else the first that accepts
    /// the units. It holds at least `fewest`, and rules are asked about as many as it holds.
    #[inline]
    pub(super) fn place_to_equip(&self, target: Target, fewest: u32, most: u32) -> Checked<Spot> {
        let units = |slot| most.min(self.layout.slot_limit(slot)).max(fewest);
        match (target.slot, target.cell) {
            (Some(slot), _) => self.replace_at(slot, units(slot)),
            (None, Some(cell)) => self.check_spot(self.within_grid(cell)?, most),
            (None, None) => {
                self.search_free(0, fewest, most).or_else(|_| self.first_accepting(units))
            }
        }
    }

    /// The first free slot from `from` on that accepts the units, is not blocked, and holds at
    /// least `fewest`. Rules are asked about as many as it holds, up to `most`.
    #[inline]
    pub(super) fn first_free(&self, from: usize, fewest: u32, most: u32) -> Checked<Spot> {
        self.search_free(from, fewest, most).map_err(|ruled_out| self.no_slot(ruled_out))
    }

    /// The same search, for a caller that has another way if it fails.
    pub(super) fn search_free(
        &self,
        mut slot: usize,
        fewest: u32,
        most: u32,
    ) -> Result<Spot, RuledOut> {
        if let Some(grid) = &self.container.grid {
            return self.first_cell(grid, most);
        }
        let mut ruled_out = None;
        loop {
            slot = self.container.slots.next_free(slot);
            if slot >= self.container.limits.slots {
                return Err(ruled_out);
            }
            if self.is_usable(slot, fewest) {
                match self.ask_rules(slot, most.min(self.layout.slot_limit(slot))) {
                    Ok(()) => return Ok(self.spot(slot)),
                    Err(reason) => _ = ruled_out.get_or_insert((slot, reason)),
                }
            }
            slot += 1;
        }
    }

    /// The first slot that accepts a whole pile, whatever lies there now. In a grid it must be free.
    fn first_accepting(&self, units: impl Fn(usize) -> u32) -> Checked<Spot> {
        if self.container.grid.is_some() {
            return self.first_free(0, 1, units(0));
        }
        let mut ruled_out = None;
        for slot in (0..self.container.limits.slots).filter(|&slot| self.accepts(slot)) {
            self.check_limit(slot, units(slot))?;
            match self.ask_rules(slot, units(slot)) {
                Ok(()) => return Ok(self.spot(slot)),
                Err(reason) => _ = ruled_out.get_or_insert((slot, reason)),
            }
        }
        Err(self.no_slot(ruled_out))
    }

    /// The place that an equip would choose if no rule and no limit had a say.
    pub(super) fn place_to_try(&self, target: Target) -> Checked<Spot> {
        if let Some(grid) = &self.container.grid {
            let cell = target.cell.or_else(|| grid.cover.first_fit(self.shape(), |_| true));
            return self.within_grid(cell.unwrap_or_default());
        }
        let mut slots = 0..self.container.limits.slots;
        let is_open =
            |&slot: &usize| self.container.slots.get(slot).is_none() && self.is_usable(slot, 1);
        let slot = target
            .slot
            .or_else(|| slots.clone().find(is_open))
            .or_else(|| slots.find(|&it| self.accepts(it)));
        let slot = slot.ok_or_else(|| self.no_slot(None))?;
        self.check_slot(slot).map(|()| self.spot(slot))
    }

    /// The piles that a pile in this place would lie on.
    pub(super) fn occupants(&self, spot: Spot) -> SmallVec<[PileKey; 2]> {
        match spot.cell {
            Some(cell) => self.covered_at(cell),
            None => self.container.slots.get(spot.slot).into_iter().collect(),
        }
    }

    /// Where another pile lay, if a search for a free place could end there. In a grid that is the
    /// same cell, unturned.
    #[inline]
    pub(super) fn if_free(&self, Spot { slot, cell, .. }: Spot, units: u32) -> Option<Spot> {
        if let Some(cell) = cell {
            return self.at_cell(cell.turned(Turn::None), units).ok();
        }
        let is_free =
            slot < self.container.limits.slots && self.container.slots.get(slot).is_none();
        (is_free && self.is_usable(slot, units) && self.ask_rules(slot, units).is_ok())
            .then(|| self.spot(slot))
    }

    /// Checks that a slot exists and accepts the units.
    #[inline]
    pub(super) fn check_slot(&self, slot: usize) -> Checked {
        let capacity = self.container.limits.slots;
        if slot >= capacity {
            Err(self.refuse(Refusal::NoSuchSlot).at_slot(slot).limited_to(capacity as f64))
        } else if !self.accepts(slot) {
            Err(self.refuse(Refusal::NotAccepted).at_slot(slot))
        } else {
            Ok(())
        }
    }

    /// Checks that so many units may enter a slot.
    #[inline]
    pub(super) fn check_units(&self, slot: usize, units: u32) -> Checked<Spot> {
        self.check_limit(slot, units)?;
        match self.ask_rules(slot, units) {
            Ok(()) => Ok(self.spot(slot)),
            Err(reason) => Err(self.refuse(Refusal::Rule(reason)).at_slot(slot)),
        }
    }

    #[inline]
    fn check_limit(&self, slot: usize, units: u32) -> Checked {
        let limit = self.layout.slot_limit(slot);
        if units <= limit {
            return Ok(());
        }
        Err(self.refuse(Refusal::NoRoom).at_slot(slot).limited_to(limit.into()))
    }

    /// With units still to place, an alike pile in the named slot is full rather than in the way.
    pub(super) fn check_not_full(&self, target: Target) -> Checked {
        match self.alike_at(target)? {
            Some(pile) => Err(self
                .full(self.commit.store.piles[pile].spot)
                .because_of(self.commit.ids([pile]))),
            None => Ok(()),
        }
    }

    /// The other pile like them that lies in the named slot, or has the named cell as its top left.
    pub(super) fn alike_at(&self, target: Target) -> Checked<Option<PileKey>> {
        let place = match (target.slot, target.cell) {
            (Some(slot), _) => self.check_slot(slot).map(|()| slot)?,
            (None, Some(cell)) => self.check_turn(cell).map(|()| cell.rank())?,
            (None, None) => return Ok(None),
        };
        let is_other = |pile| Some(self.commit.store.piles[pile].id) != self.item;
        Ok(self.container.piles_at(place).find(|&pile| self.is_like(pile) && is_other(pile)))
    }

    /// How many more piles the capacity allows. A grid may allow fewer.
    #[inline]
    pub(super) fn spare_slots(&self) -> usize {
        match &self.container.grid {
            Some(grid) => grid.cover.free_cells() / self.shape().area(),
            None => self.container.limits.slots.saturating_sub(self.container.slots.len()),
        }
    }

    /// Whether this is the pile that enters.
    fn is_own(&self, pile: PileKey) -> bool {
        matches!(self.source, Source::Pile(own) if own == pile)
    }

    /// Whether the units could join a pile.
    pub(super) fn is_like(&self, pile: PileKey) -> bool {
        let pile = &self.commit.store.piles[pile];
        !self.holds_container && pile.contents.is_none() && self.goods.is_like(&pile.goods)
    }

    /// How many more units a pile like them can take. Overflow takes none.
    pub(super) fn room_in(&self, pile: PileKey) -> u32 {
        let pile = self.commit.reader().item(pile);
        let slot = pile.pile.spot.slot;
        let is_open = !pile.is_overflow() && self.accepts(slot);
        if is_open { self.stack_limit(slot).saturating_sub(pile.units()) } else { 0 }
    }

    /// The next pile of the target that the units could top up, in slot order.
    pub(super) fn next_to_top_up(&self, target: Target, after: Option<PileKey>) -> Option<PileKey> {
        if self.definition?.max_stack() == 1 {
            return None;
        }
        let has_room = |&pile: &PileKey| self.room_in(pile) > 0;
        if target.is_named() {
            return self.alike_at(target).ok()?.filter(|_| after.is_none()).filter(has_room);
        }
        let (piles, is_grid) = (&self.commit.store.piles, self.container.grid.is_some());
        let from = after.filter(|_| !is_grid).map_or(0, |pile| piles[pile].spot.slot + 1);
        let of_kind = self.container.slots.to_top_up(piles, self.goods.kind, from);
        let mut takers = of_kind.filter(has_room).filter(|&pile| self.is_like(pile));
        if !is_grid {
            return takers.next();
        }
        let order = |pile: PileKey| piles[pile].grid_order();
        takers.filter(|&pile| Some(order(pile)) > after.map(order)).min_by_key(|&pile| order(pile))
    }

    /// Checks that so many units may join the pile in a place, or take that place.
    pub(super) fn check_spot(&self, spot: Spot, units: u32) -> Checked<Spot> {
        self.check_units(self.container.number(spot), units).map(|_| spot)
    }

    /// The most units that a slot holds, however high they stack.
    pub(super) fn slot_limit(&self, slot: usize) -> u32 {
        self.layout.slot_limit(slot)
    }

    /// How high the units stack in a slot.
    #[inline]
    pub(super) fn stack_limit(&self, slot: usize) -> u32 {
        self.definition.map_or(0, |item| item.max_stack()).min(self.layout.slot_limit(slot))
    }

    /// A refusal that concerns these units and this container.
    #[cold]
    pub(super) fn refuse(&self, refusal: Refusal) -> TransactionError {
        refusal.error().about(self.item, self.goods.kind).within(self.container.id)
    }

    /// The refusal when a slot cannot take all the units.
    pub(super) fn full(&self, spot: Spot) -> TransactionError {
        let error = self.refuse(Refusal::NoRoom).at_slot(self.container.number(spot));
        error.limited_to(self.stack_limit(spot.slot).into())
    }

    /// The refusal when a search for a slot has found none.
    #[cold]
    pub(super) fn no_slot(&self, ruled_out: RuledOut) -> TransactionError {
        let tagged = self.layout.slots().len();
        if let Some((slot, reason)) = ruled_out {
            self.refuse(Refusal::Rule(reason)).at_slot(slot)
        } else if tagged > 0 && !(0..tagged).any(|slot| self.accepts(slot)) {
            self.refuse(Refusal::NotAccepted)
        } else {
            self.refuse(Refusal::NoRoom).limited_to(self.container.limits.capacity() as f64)
        }
    }

    #[inline]
    fn spot(&self, slot: usize) -> Spot {
        Spot::new(self.key, slot)
    }

    fn accepts(&self, slot: usize) -> bool {
        self.layout.slot_accepts(slot, self.definition)
    }

    #[inline]
    fn is_usable(&self, slot: usize, units: u32) -> bool {
        self.accepts(slot)
            && units <= self.layout.slot_limit(slot)
            && (self.container.blockers == 0 || !self.is_blocked(slot))
            && !(self.commit.journal.avoids_blocking && self.would_block(slot))
    }

    #[inline]
    fn ask_rules(&self, slot: usize, units: u32) -> Result<(), &'static str> {
        if self.layout.rules.is_empty() { Ok(()) } else { self.ask_each_rule(slot, units) }
    }

    #[cold]
    fn ask_each_rule(&self, slot: usize, units: u32) -> Result<(), &'static str> {
        if self.commit.journal.stocking.is_some() {
            return Ok(());
        }
        let store = &self.commit.store;
        let pile = self.item.and_then(|item| store.pile_key(item));
        let query = RuleQuery {
            item: self.item,
            origin: pile.map(|pile| store.containers[store.piles[pile].spot.container].id),
            makeup: match self.source {
                Source::Pile(pile) => self.commit.reader().item(pile).into(),
                Source::Outside(goods, _) => Makeup(Whereabouts::Loose(goods)),
                Source::Packed(item) => item.into(),
            },
            definition: self.definition,
            units,
            container: self.commit.reader().container(self.key),
            slot,
            slot_tag: self.layout.slots().get(slot).map(SlotDefinition::tag),
            context: self.commit.context,
        };
        self.layout.rules.iter().try_for_each(|rule| rule.check(&query))
    }
}
