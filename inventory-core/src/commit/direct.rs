//! A shortcut for a transaction of one move, equip, give or take that concerns only one pile.
//!
//! Most transactions are of that kind. They are checked in full before anything changes, so they
//! need no journal. Nothing is refused here. Each function does just what a
//! [`Commit`](super::Commit) would, or else changes nothing and returns `None`, and a commit takes
//! over. A property test holds the two ways to the same results.

use std::ops::Neg;

use gameplay_tags::OwnedKey;

use crate::definition::passes;
use crate::marks::Marks;
use crate::store::{Container, Spot};
use crate::view::Reader;
use crate::weight::Weight;
use crate::{
    ContainerRef, Inventory, InventoryEvent, ItemDefinition, ItemId, ItemKind, ItemRef,
    LayoutDefinition, NewItem, Operation, PileChange, Place, Receipt,
};

impl Inventory {
    #[inline]
    pub(crate) fn run_directly(&mut self, operation: &Operation) -> Option<Receipt> {
        let receipt = match operation {
            Operation::Move { item, to } | Operation::Equip { item, to } => {
                Receipt::of(self.move_directly(*item, to)?)
            }
            Operation::Give { to, item, partial: false } => {
                Receipt::of(self.give_directly(item, to)?)
            }
            Operation::Take { from, kind, units } => {
                self.take_directly(from, kind, *units).map(|()| Receipt::default())?
            }
            _ => return None,
        };
        self.events.trim();
        Some(receipt)
    }

    /// Moves a pile to a free slot of another container.
    fn move_directly(&mut self, item: ItemRef, to: &Place) -> Option<ItemId> {
        let item = item.id()?;
        let key = self.store.pile_key(item)?;
        let pile = &self.store.piles[key];

        let definition = self.catalog.items().get(pile.goods.kind)?;
        let spot = self.reader().open_spot(to, definition, pile.units)?;
        let home = pile.spot;
        let source = &mut self.store.containers[home.container];
        if spot.container == home.container || pile.contents.is_some() || !source.stands_alone() {
            return None;
        }

        let pile = &mut self.store.piles[key];
        self.store.last_version += 1;
        source.release(pile);
        source.record_change(
            pile.unit_weight.of(pile.units).map(Weight::neg),
            self.store.last_version,
            &mut self.marks,
        );
        let from = source.location(home.slot);
        let target = &mut self.store.containers[spot.container];
        pile.own_state = None;
        target.admit(key, pile, spot);
        target.record_change(
            pile.unit_weight.of(pile.units),
            self.store.last_version,
            &mut self.marks,
        );
        self.events.push(InventoryEvent::Moved { item, from, to: target.location(spot.slot) });
        self.marks.item(item);
        Some(item)
    }

    /// Makes one pile, where there is none to top up.
    fn give_directly(&mut self, new: &NewItem, to: &Place) -> Option<ItemId> {
        let kind = self.catalog.items().id(new.kind.key())?;
        let definition = self.catalog.items().get(kind)?;
        let units =
            new.units.try_into().ok().filter(|&it| 0 < it && it <= definition.max_stack())?;

        let spot = self.reader().open_spot(to, definition, units)?;
        let slots = &self.store.containers[spot.container].slots;
        if definition.max_stack() > 1 && slots.of_kind(&self.store.piles, kind, 0).next().is_some()
        {
            return None;
        }

        let item = ItemId::new(self.store.last_id + 1);
        let goods = new.goods(&self.catalog, kind, definition);
        let key = self.store.add_pile(Some(definition), item, goods, units);
        let target = &mut self.store.containers[spot.container];
        self.store.last_version += 1;
        target.admit(key, &mut self.store.piles[key], spot);
        target.record_change(
            definition.unit_weight.of(units),
            self.store.last_version,
            &mut self.marks,
        );
        self.events.push(InventoryEvent::Added {
            item,
            kind,
            units,
            at: target.location(spot.slot),
        });
        self.marks.item(item);
        Some(item)
    }

    /// Takes units that the oldest pile of their kind has enough of.
    fn take_directly(
        &mut self,
        from: &ContainerRef,
        kind: &OwnedKey<ItemKind>,
        units: u64,
    ) -> Option<()> {
        let from = self.store.container_key(from.id()?)?;
        let source = &mut self.store.containers[from];
        let kind = self.catalog.items().id(kind.key())?;
        self.catalog.items().get(kind)?;
        let of_kind = source.slots.of_kind(&self.store.piles, kind, 0);
        let (_, key) = of_kind.min_by_key(|&(_, key)| self.store.piles[key].id)?;
        let pile = &mut self.store.piles[key];
        let units = units.try_into().ok().filter(|&it| 0 < it && it <= pile.units)?;
        if pile.contents.is_some() || !source.stands_alone() {
            return None;
        }

        let (item, at) = (pile.id, source.location(pile.spot.slot));
        self.store.last_version += 1;
        source.record_change(
            pile.unit_weight.of(units).map(Weight::neg),
            self.store.last_version,
            &mut self.marks,
        );
        if units < pile.units {
            let change = PileChange::Units { old: pile.units, new: pile.units - units };
            pile.units -= units;
            self.events.push(InventoryEvent::Changed { item, at, change });
        } else {
            source.release(pile);
            self.store.retire(key);
            self.store.free(key);
            self.events.push(InventoryEvent::Removed { item, kind, units, from: at });
        }
        self.marks.item(item);
        Some(())
    }
}

impl Container {
    /// Whether a pile that comes or goes concerns no other container, and no count of overflow.
    #[inline]
    fn stands_alone(&self) -> bool {
        self.host.is_none() && self.overflow == 0
    }

    /// Records that a pile in it has changed, and by how much weight.
    #[inline]
    fn record_change(&mut self, weight: Option<Weight>, version: u64, marks: &mut Marks) {
        self.version = version;
        if let Some(weight) = weight {
            self.weight += weight;
            marks.container(self.id);
        }
    }
}

impl Reader<'_> {
    /// The free slot that a pile goes to, if no rule, blocker, weight limit or nesting has a say.
    #[inline(always)]
    fn open_spot(self, to: &Place, item: &ItemDefinition, units: u32) -> Option<Spot> {
        let key = self.store.container_key(to.container().id()?)?;
        let container = &self.store.containers[key];
        let layout = self.catalog.layouts().get(container.layout)?;
        let is_simple = container.stands_alone()
            && container.blockers == 0
            && layout.rules.is_empty()
            && item.holds().is_none()
            && item.blocks_slots().is_empty();
        if !is_simple
            || !passes(Some(item), layout.accepts())
            || item
                .unit_weight
                .of(units)
                .is_some_and(|it| container.weight + it > container.limits.weight)
        {
            return None;
        }
        let slot = match to.slot() {
            None => first_accepting(container, layout, item),
            Some(slot) => self.container(key).slot_number(slot).filter(|&slot| {
                container.slots.get(slot).is_none() && layout.slot_accepts(slot, Some(item))
            })?,
        };
        (slot < container.limits.slots && units <= layout.slot_limit(slot))
            .then_some(Spot { container: key, slot })
    }
}

/// The first free slot that accepts an item. It may be past the capacity.
#[inline(always)]
fn first_accepting(
    container: &Container,
    layout: &LayoutDefinition,
    item: &ItemDefinition,
) -> usize {
    let mut slot = container.slots.next_free(0);
    while !layout.slot_accepts(slot, Some(item)) {
        slot = container.slots.next_free(slot + 1);
    }
    slot
}
