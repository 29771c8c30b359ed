//! What may enter which slot. Nothing here changes anything.
//!
//! Where several refusals apply, the first of these is reported: `cycle`, `too_deep`, the
//! container's `not_accepted`, `no_such_slot`, the slot's `not_accepted`, `slot_occupied`,
//! `no_room`, a game's rule.

use super::{Checked, Commit, Target};
use crate::definition::passes;
use crate::goods::Goods;
use crate::store::{Container, ContainerKey, PileKey, Spot};
use crate::{
    ItemDefinition, ItemId, LayoutDefinition, MAX_NESTING, Refusal, RuleQuery, SlotDefinition,
    TransactionError,
};

/// Where units come from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Pile(PileKey),
    /// From outside the inventory, perhaps with an id from before.
    Outside(&'a Goods, Option<ItemId>),
}

/// The first slot that a game's rule refused, with its reason.
pub(super) type RuledOut = Option<(usize, &'static str)>;

/// Units on their way into a container that accepts them.
pub(super) struct Entry<'a> {
    commit: &'a Commit<'a>,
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
        Ok(Entry { commit: self, item, goods, definition, holds_container, key, container, layout })
    }

    /// Checks that a pile, with all that it holds, can lie in a container.
    #[inline]
    pub(super) fn check_nesting(&self, pile: PileKey, into: ContainerKey) -> Checked {
        if self.store.piles[pile].contents.is_none() { Ok(()) } else { self.check_host(pile, into) }
    }

    #[cold]
    fn check_host(&self, pile: PileKey, into: ContainerKey) -> Checked {
        let moved = &self.store.piles[pile];
        let depth = |container| self.store.hosts(container).count();
        let checked = if self.store.hosts(into).any(|host| host == pile) {
            Err(Refusal::Cycle.error().within(self.store.containers[into].id))
        } else if depth(into) > depth(moved.spot.container) {
            self.check_depth(self.store.nesting(pile), into)
        } else {
            Ok(())
        };
        checked.map_err(|error| error.about(Some(moved.id), moved.goods.kind))
    }

    /// Checks that so many more containers, one inside the other, can lie in this one.
    pub(super) fn check_depth(&self, nesting: usize, into: ContainerKey) -> Checked {
        if self.store.hosts(into).count() + nesting <= MAX_NESTING {
            return Ok(());
        }
        let error = Refusal::TooDeep.error().within(self.store.containers[into].id);
        Err(error.limited_to(MAX_NESTING as f64))
    }

    /// Checks that a pile from outside has not left a container with more piles than its capacity
    /// and than it had `before` the operation. Only overflow lets that happen.
    #[inline]
    pub(super) fn check_crowding(&self, entered: PileKey, before: usize) -> Checked {
        let container = self.reader().item(entered).container();
        if container.pile_count() <= container.capacity().max(before) {
            return Ok(());
        }
        Err(self.refuse(Refusal::NoRoom, entered).limited_to(container.capacity() as f64))
    }

    /// Whether the pile at `spot` keeps another slot of its container empty.
    fn blocks(&self, spot: Spot, other: usize) -> bool {
        let container = self.reader().container(spot.container);
        let slots = container.layout().map_or(&[][..], |layout| layout.slots());
        let blocker = container.item_at(spot.slot).and_then(|item| item.definition());
        spot.slot != other
            && spot.slot < slots.len()
            && (blocker.zip(slots.get(other)))
                .is_some_and(|(blocker, other)| other.matches_any(blocker.blocks_slots()))
    }

    /// The piles that block the slot of this one or lie in a slot that it blocks, in slot order.
    pub(super) fn conflicts(&self, spot: Spot) -> impl Iterator<Item = PileKey> {
        self.rivals(spot.container)
            .filter(move |&(other, _)| {
                self.blocks(spot, other.slot) || self.blocks(other, spot.slot)
            })
            .map(|(_, pile)| pile)
    }

    /// The piles of a container, if any of them could block another.
    fn rivals(&self, key: ContainerKey) -> impl Iterator<Item = (Spot, PileKey)> {
        let container = &self.store.containers[key];
        let layout = self.catalog.layouts().get(container.layout);
        let can_block = container.blockers > 0 && layout.is_some_and(|it| !it.slots().is_empty());
        let piles = can_block.then(|| container.slots.iter()).into_iter().flatten();
        piles.map(move |(slot, pile)| (Spot { container: key, slot }, pile))
    }
}

impl Entry<'_> {
    /// The free slot for a whole pile: the named one, or else the first that will do.
    #[inline]
    pub(super) fn place_whole(&self, target: Target, units: u32) -> Checked<Spot> {
        let Some(slot) = target.slot else { return self.first_free(0, units, units) };
        self.check_slot(slot)?;
        if self.container.slots.get(slot).is_some() {
            return Err(self.refuse(Refusal::SlotOccupied).at_slot(slot));
        }
        self.check_units(slot, units)
    }

    /// Checks a slot for a whole pile, whatever lies there now.
    #[inline]
    pub(super) fn replace_at(&self, slot: usize, units: u32) -> Checked<Spot> {
        self.check_slot(slot)?;
        self.check_units(slot, units)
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

    /// The first slot that accepts a whole pile, whatever lies there now.
    pub(super) fn first_accepting(&self, units: u32) -> Checked<Spot> {
        let mut ruled_out = None;
        for slot in (0..self.container.limits.slots).filter(|&slot| self.accepts(slot)) {
            self.check_limit(slot, units)?;
            match self.ask_rules(slot, units) {
                Ok(()) => return Ok(self.spot(slot)),
                Err(reason) => _ = ruled_out.get_or_insert((slot, reason)),
            }
        }
        Err(self.no_slot(ruled_out))
    }

    /// This slot, if a search for a free one could end there.
    #[inline]
    pub(super) fn if_free(&self, slot: usize, units: u32) -> Option<Spot> {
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
    pub(super) fn check_not_full(&self, slot: usize) -> Checked {
        self.check_slot(slot)?;
        match self.container.slots.get(slot) {
            Some(pile) if self.is_like(pile) => Err(self.full(slot)),
            _ => Ok(()),
        }
    }

    /// How many more piles the capacity allows.
    #[inline]
    pub(super) fn spare_slots(&self) -> usize {
        self.container.limits.slots.saturating_sub(self.container.slots.len())
    }

    /// Whether the units could join a pile.
    pub(super) fn is_like(&self, pile: PileKey) -> bool {
        let pile = &self.commit.store.piles[pile];
        !self.holds_container && pile.contents.is_none() && self.goods.is_like(&pile.goods)
    }

    /// How many more units a slot can take, whether it is free or has a pile like them.
    pub(super) fn room_at(&self, slot: usize) -> u32 {
        if slot >= self.container.limits.slots || !self.accepts(slot) {
            return 0;
        }
        let pile = self.container.slots.get(slot);
        let held = pile.map_or(0, |pile| self.commit.store.piles[pile].units);
        self.stack_limit(slot).saturating_sub(held)
    }

    /// The first pile from `from` on that the units could top up, with its slot.
    pub(super) fn next_to_top_up(&self, from: usize) -> Option<(usize, PileKey)> {
        if self.definition?.max_stack() == 1 {
            return None;
        }
        let mut of_kind =
            self.container.slots.of_kind(&self.commit.store.piles, self.goods.kind, from);
        of_kind.find(|&(slot, pile)| self.room_at(slot) > 0 && self.is_like(pile))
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
    pub(super) fn full(&self, slot: usize) -> TransactionError {
        self.refuse(Refusal::NoRoom).at_slot(slot).limited_to(self.stack_limit(slot).into())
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
            self.refuse(Refusal::NoRoom).limited_to(self.container.limits.slots as f64)
        }
    }

    #[inline]
    fn spot(&self, slot: usize) -> Spot {
        Spot { container: self.key, slot }
    }

    fn accepts(&self, slot: usize) -> bool {
        self.layout.slot_accepts(slot, self.definition)
    }

    #[inline]
    fn is_usable(&self, slot: usize, units: u32) -> bool {
        self.accepts(slot)
            && units <= self.layout.slot_limit(slot)
            && (self.container.blockers == 0 || !self.is_blocked(slot))
    }

    #[cold]
    fn is_blocked(&self, slot: usize) -> bool {
        self.commit.rivals(self.key).any(|(other, _)| self.commit.blocks(other, slot))
    }

    #[inline]
    fn ask_rules(&self, slot: usize, units: u32) -> Result<(), &'static str> {
        if self.layout.rules.is_empty() { Ok(()) } else { self.ask_each_rule(slot, units) }
    }

    #[cold]
    fn ask_each_rule(&self, slot: usize, units: u32) -> Result<(), &'static str> {
        let query = RuleQuery {
            item: self.item,
            goods: self.goods,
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
