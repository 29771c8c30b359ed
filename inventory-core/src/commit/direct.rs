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
use crate::store::{Container, Pile, Spot};
use crate::view::Reader;
use crate::weight::Weight;
use crate::{
    ContainerRef, Inventory, InventoryEvent, ItemDefinition, ItemId, ItemKind, ItemRef,
    LayoutDefinition, NewItem, Operation, PileChange, Place, Receipt,
};

impl Inventory {
    #[inline(always)]
    pub(crate) fn run_directly(&mut self, operation: &Operation) -> Option<Receipt> {
        match operation {
            Operation::Move { item, to } | Operation::Equip { item, to, .. } => {
                self.move_directly(*item, to).map(Receipt::of)
            }
            Operation::Give { to, item, partial: false } => {
                self.give_directly(item, to).map(Receipt::of)
            }
            Operation::Take { from, kind, units } => {
                self.take_directly(from, kind, *units).map(|()| Receipt::default())
            }
            _ => None,
        }
    }

    /// Moves a pile to a free slot of another container.
    #[inline(never)]
    fn move_directly(&mut self, item: ItemRef, to: &Place) -> Option<ItemId> {
        let item = item.id()?;
        let key = self.store.pile_key(item)?;
        let pile = &self.store.piles[key];

        let definition = self.catalog.items().get(pile.goods.kind)?;
        let spot = self.reader().open_spot(to, definition, pile.units)?;
        let pile = &mut self.store.piles[key];
        let (source, target) =
            self.store.containers.pair_mut(pile.spot.container, spot.container)?;
        if pile.contents.is_some() || !source.stands_alone() {
            return None;
        }

        let from = source.location(pile.spot.slot);
        source.release(pile);
        pile.own_state = None;
        target.admit(key, pile, spot);
        self.store.last_version += 1;
        let weight = pile.unit_weight.of(pile.units);
        source.record_change(weight.map(Weight::neg), self.store.last_version, &mut self.marks);
        target.record_change(weight, self.store.last_version, &mut self.marks);
        let to = target.location(spot.slot);
        if from.owner() != to.owner() {
            self.store.dealings.write(|| (from.owner(), to.owner()));
        }
        self.tell(item, InventoryEvent::Moved { item, from, to });
        Some(item)
    }

    /// Makes one pile, where there is none to top up.
    #[inline(never)]
    fn give_directly(&mut self, new: &NewItem, to: &Place) -> Option<ItemId> {
        let kind = self.catalog.items().id(new.kind.key()).filter(|_| !new.is_rolled())?;
        let definition = self.catalog.items().get(kind)?;
        let units =
            new.units.try_into().ok().filter(|&it| 0 < it && it <= definition.max_stack())?;

        match self.reader().open_spot(to, definition, units) {
            Some(spot) => self.make_pile(new, kind, units, spot),
            None => self.give_to_grid(new, kind, units, to),
        }
    }

    #[inline(never)]
    fn give_to_grid(
        &mut self,
        new: &NewItem,
        kind: ItemKind,
        units: u32,
        to: &Place,
    ) -> Option<ItemId> {
        let spot = self.reader().open_cell(to, self.catalog.items().get(kind)?, units)?;
        self.make_pile(new, kind, units, spot)
    }

    #[inline(always)]
    fn make_pile(
        &mut self,
        new: &NewItem,
        kind: ItemKind,
        units: u32,
        spot: Spot,
    ) -> Option<ItemId> {
        let definition = self.catalog.items().get(kind)?;
        let target = &mut self.store.containers[spot.container];
        if definition.max_stack() > 1 && target.slots.has_to_top_up(&self.store.piles, kind) {
            return None;
        }

        self.store.last_id += 1;
        let (item, goods) =
            (ItemId::new(self.store.last_id), new.goods(&self.catalog, kind, definition));
        let (key, pile) = self.store.piles.insert(Pile::new(Some(definition), item, goods, units));
        target.admit(key, pile, spot);
        if let Some(grid) = spot.cell.and(target.grid.as_mut()) {
            grid.add(&self.catalog, key, pile);
        }
        self.store.last_version += 1;
        target.record_change(
            definition.unit_weight.of(units),
            self.store.last_version,
            &mut self.marks,
        );
        let at = target.location(target.number(spot));
        self.tell(item, InventoryEvent::Added { item, kind, units, at });
        Some(item)
    }

    /// Takes units that the oldest pile of their kind has enough of.
    #[inline(never)]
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
        let key = source.slots.oldest(&self.store.piles, kind)?;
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
            source.slots.note_units(pile, pile.units);
            self.tell(item, InventoryEvent::Changed { item, at, change });
        } else {
            source.release(pile);
            self.store.piles.remove(key);
            self.tell(item, InventoryEvent::Removed { item, kind, units, from: at });
        }
        Some(())
    }

    /// Ends a change to a pile.
    #[inline(always)]
    fn tell(&mut self, item: ItemId, event: InventoryEvent) {
        self.events.push(event);
        self.events.trim();
        self.marks.item(item);
    }
}

impl Container {
    /// Whether a pile that comes or goes concerns nothing but its slot and the weight here.
    #[inline]
    fn stands_alone(&self) -> bool {
        self.is_plain && self.overflow == 0
    }

    /// Whether it accepts and can bear some units, which neither block nor hold anything.
    #[inline(always)]
    fn simply_takes(&self, layout: &LayoutDefinition, item: &ItemDefinition, units: u32) -> bool {
        self.blockers == 0
            && item.holds().is_none()
            && item.blocks_slots().is_empty()
            && passes(Some(item), layout.accepts())
            && item.unit_weight.of(units).is_none_or(|it| self.weight + it <= self.limits.weight)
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
        if !(container.stands_alone() && container.simply_takes(layout, item, units)) {
            return None;
        }
        let slot = match to.slot() {
            None => first_accepting(container, layout, item),
            Some(slot) => self.container(key).slot_number(slot).filter(|&slot| {
                container.slots.get(slot).is_none() && layout.slot_accepts(slot, Some(item))
            })?,
        };
        (slot < container.limits.slots && units <= layout.slot_limit(slot))
            .then_some(Spot::new(key, slot))
    }

    /// The same for the first place in a grid where the pile fits.
    fn open_cell(self, to: &Place, item: &ItemDefinition, units: u32) -> Option<Spot> {
        let key = self.store.container_key(to.container().id()?)?;
        let container = &self.store.containers[key];
        let (grid, layout) =
            (container.grid.as_ref()?, self.catalog.layouts().get(container.layout)?);
        let slot = container.slots.next_free(0);
        let is_simple = to.slot().is_none()
            && container.host.is_none()
            && container.overflow == 0
            && layout.limits().is_empty()
            && layout.rules.is_empty()
            && units <= layout.slot_limit(slot);
        if !(is_simple && container.simply_takes(layout, item, units)) {
            return None;
        }
        let cell = grid.cover.first_fit(item.shape(), |_| true)?;
        Some(Spot { container: key, slot, cell: Some(cell) })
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
