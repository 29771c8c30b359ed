//! Fills records from the inventory.

use definition_kit::ValueName;
use definition_kit::saved::{Name, Real, SavedData, Whole, Writer};

use super::{SavedAffix, SavedContainer, SavedHolder, SavedInventory, SavedItem, SavedSlot};
use crate::past::{Inflow, Return};
use crate::{Cell, ContainerView, Context, Inventory, InventoryCatalog, ItemId, ItemView, OwnerId};

/// Saving as one part of a larger save, or for a client.
#[easy_ext::ext(SaveItems)]
pub impl Inventory {
    /// Everything that these owners have. Container rules are asked only if there is a context for
    /// them, and the load must do likewise.
    fn save(
        &self,
        owners: impl IntoIterator<Item = OwnerId>,
        rules: Option<Context<'_>>,
        writer: &mut Writer,
    ) -> SavedInventory {
        let mut saving = Saving { writer, containers: Vec::new(), shown: None };
        let owners = Vec::from_iter(owners);
        for &owner in &owners {
            self.containers(owner).for_each(|container| saving.container(container));
        }
        SavedInventory {
            last_item: Whole(self.store.last_id),
            containers: saving.containers,
            lists_cleared: true,
            moment: Whole(self.store.moment),
            outgrown: Some(self.outgrown(&owners, rules)),
        }
    }

    /// For a replica: the containers of an owner that are `shown` and lie in no hidden one, with
    /// their present capacities.
    fn show(
        &self,
        owner: OwnerId,
        writer: &mut Writer,
        shown: &dyn Fn(ContainerView<'_>) -> bool,
    ) -> Vec<SavedContainer> {
        let mut saving = Saving { writer, containers: Vec::new(), shown: Some(shown) };
        self.containers(owner).for_each(|container| saving.container(container));
        saving.containers
    }

    /// For a replica: piles that it is shown apart from where they lie, as those of a trade are.
    /// They are in a container of no layout, which their owner has under a name that is empty.
    fn show_apart(
        &self,
        owner: OwnerId,
        piles: impl Iterator<Item = ItemId>,
        writer: &mut Writer,
        shown: &dyn Fn(ContainerView<'_>) -> bool,
    ) -> Vec<SavedContainer> {
        let (layouts, names) = (self.catalog.layouts().names(), self.catalog.container_names());
        let mut apart = SavedContainer {
            of: SavedHolder::Owner(Whole(owner.get()), writer.name(names, names.intern(""))),
            layout: writer.name(layouts, layouts.intern("")),
            limits: Some((0, None)),
            ..SavedContainer::default()
        };
        let mut saving = Saving { writer, containers: Vec::new(), shown: Some(shown) };
        for (pile, number) in piles.filter_map(|pile| self.item(pile)).zip(0..) {
            let slot = SavedSlot { number, ..SavedSlot::default() };
            apart.items.push(SavedItem {
                slot,
                state: None,
                switched_off: false,
                ..saving.item(pile)
            });
            pile.contents().into_iter().for_each(|contents| saving.container(contents));
        }
        std::iter::once(apart).chain(saving.containers).collect()
    }
}

struct Saving<'a> {
    writer: &'a mut Writer,
    containers: Vec<SavedContainer>,
    shown: Option<&'a dyn Fn(ContainerView<'_>) -> bool>,
}

impl Saving<'_> {
    fn container(&mut self, container: ContainerView<'_>) {
        if self.shown.is_some_and(|shown| !shown(container)) {
            return;
        }
        let catalog = container.catalog();
        // The piles of a grid keep their cells while its layout is gone.
        let has_cells = || {
            container.grid().is_some()
                || container.items().next().is_some_and(|it| it.cell().is_some())
        };
        let saved = SavedContainer {
            of: SavedHolder::of(container.id(), catalog, self.writer),
            layout: self.writer.name(catalog.layouts().names(), container.layout_id()),
            selected: container.container.selected.map(|selected| match has_cells() {
                true => SavedSlot::of_cell(Cell::of_rank(selected)),
                false => self.slot(container, selected),
            }),
            grid: self.shown.and(container.grid()).map(|size| (size.columns, size.rows)),
            limits: self
                .shown
                .map(|_| (container.capacity() as u16, container.max_weight().map(Real))),
            items: container.items().map(|item| self.item(item)).collect(),
        };
        self.containers.push(saved);
        container
            .items()
            .filter_map(ItemView::contents)
            .for_each(|contents| self.container(contents));
    }

    fn item(&mut self, item: ItemView<'_>) -> SavedItem {
        let catalog = item.container().catalog();
        let saved = SavedItem {
            id: Whole(item.id().get()),
            item: self.writer.name(catalog.items().names(), item.kind()),
            units: item.units(),
            slot: item
                .cell()
                .map_or_else(|| self.slot(item.container(), item.slot()), SavedSlot::of_cell),
            counters: self.numbers(catalog, item.counters()),
            tags: self.writer.tags(catalog.tags(), item.dynamic_tags()),
            state: item.own_state().map(|state| self.writer.tag(catalog.tags(), state)),
            instance: item.instance().cloned().map(SavedData),
            rarity: item.rarity().map(|id| self.writer.name(catalog.rarities().names(), id)),
            affixes: Vec::from_iter(item.affixes().iter().map(|affix| SavedAffix {
                affix: self.writer.name(catalog.affixes().names(), affix.id()),
                rolls: self.numbers(catalog, affix.rolls()),
            })),
            switched_off: item.pile.is_switched_off,
            ..SavedItem::default()
        };
        // A client needs no past, which would name items that it cannot see.
        if self.shown.is_some() { saved } else { self.with_past(item, saved) }
    }

    fn numbers(
        &mut self,
        catalog: &InventoryCatalog,
        numbers: &[(ValueName, i64)],
    ) -> Vec<(Name, Whole<i64>)> {
        self.writer.values(catalog.value_names(), numbers.iter().map(|&(name, n)| (name, Whole(n))))
    }

    fn with_past(&mut self, item: ItemView<'_>, mut saved: SavedItem) -> SavedItem {
        let (past, names) = (&*item.pile.past, item.container().catalog().value_names());
        let defined = item.definition().map_or(&[][..], |definition| definition.counters());
        let lacking = defined.iter().map(|it| it.0).filter(|&name| item.counter(name).is_none());
        let cleared = lacking.chain(past.cleared.iter().copied()).map(|name| (name, ()));
        saved.cleared = self.writer.values(names, cleared).into_iter().map(|it| it.0).collect();
        let (items, former) = (item.container().catalog().items(), past.former_kinds.iter());
        let former = self.writer.values(items.names(), former.map(|&kind| (kind, ())));
        saved.former_items = former.into_iter().map(|it| it.0).collect();
        for &Inflow { first, last, at } in &past.inflows {
            saved.inflows.push((Whole(first.get()), Whole(last.get() - first.get()), Whole(at)));
        }
        for &Return { pile, saved_at, at } in &past.returns {
            saved.returns.push((Whole(pile.get()), Whole(saved_at), Whole(at)));
        }
        saved
    }

    fn slot(&mut self, container: ContainerView<'_>, slot: usize) -> SavedSlot {
        let lost = &container.container.lost_slots;
        let lost = || Some(lost[lost.binary_search_by_key(&slot, |lost| lost.0).ok()?].1);
        let tag = container.slot_tag(slot).or_else(lost);
        SavedSlot {
            number: slot as u32,
            cell: None,
            tag: tag.map(|tag| self.writer.tag(container.catalog().tags(), tag)),
        }
    }
}

impl SavedSlot {
    fn of_cell(Cell { column, row, turn }: Cell) -> Self {
        Self { cell: Some((column, row, turn.into())), ..Self::default() }
    }
}
