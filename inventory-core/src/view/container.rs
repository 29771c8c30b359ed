//! The view of a container.

use std::fmt;

use gameplay_tags::{Key, Tag};

use super::Reader;
use crate::store::Container;
use crate::weight::Weight;
use crate::{
    Cell, ContainerId, GridSize, InventoryCatalog, ItemKind, ItemView, LayoutDefinition, LayoutId,
    OwnerId, SlotRef,
};

/// One container in an inventory.
#[derive(Clone, Copy)]
pub struct ContainerView<'a> {
    pub(super) reader: Reader<'a>,
    pub(crate) container: &'a Container,
}

impl<'a> ContainerView<'a> {
    /// Its id.
    #[inline]
    pub fn id(self) -> ContainerId {
        self.container.id
    }

    /// What its owner calls it, unless an item holds it.
    pub fn name(self) -> Option<&'a str> {
        let (_, name) = self.id().owner_and_name()?;
        Some(self.catalog().container_names().name(name))
    }

    /// Its outermost owner.
    #[inline]
    pub fn owner(self) -> OwnerId {
        self.container.owner
    }

    /// The item that holds it.
    #[inline]
    pub fn host(self) -> Option<ItemView<'a>> {
        self.container.host.map(|host| self.reader.item(host))
    }

    /// Which layout it has.
    #[inline]
    pub fn layout_id(self) -> LayoutId {
        self.container.layout
    }

    /// Its layout. If the content no longer has it, its piles are inert overflow.
    #[inline]
    pub fn layout(self) -> Option<&'a LayoutDefinition> {
        self.catalog().layouts().get(self.container.layout)
    }

    /// How many slots or cells it has.
    #[inline]
    pub fn capacity(self) -> usize {
        self.container.limits.capacity()
    }

    /// How many of those no pile covers.
    pub fn free(self) -> usize {
        let in_slots = || self.capacity() - (self.pile_count() - self.overflow());
        self.container.grid.as_ref().map_or_else(in_slots, |grid| grid.cover.free_cells())
    }

    /// Its columns and rows, if it is a grid.
    #[inline]
    pub fn grid(self) -> Option<GridSize> {
        self.container.limits.grid
    }

    /// How many piles lie directly in it, overflow included.
    #[inline]
    pub fn pile_count(self) -> usize {
        self.container.slots.len()
    }

    /// How many piles are [overflow](ItemView::is_overflow).
    #[inline]
    pub fn overflow(self) -> usize {
        self.container.overflow
    }

    /// The weight of its piles, with nested contents that are not weightless.
    #[inline]
    pub fn weight(self) -> f64 {
        self.container.weight.to_f64()
    }

    /// Its weight limit.
    pub fn max_weight(self) -> Option<f64> {
        let limit = self.container.limits.weight;
        (limit != Weight::UNLIMITED).then(|| limit.to_f64())
    }

    /// The selected slot.
    #[inline]
    pub fn selected(self) -> Option<usize> {
        let selected = self.container.selected?;
        Some(self.grid().map_or(selected, |size| size.slot(Cell::of_rank(selected))))
    }

    /// The tag of a slot, unless it is a plain one.
    #[inline]
    pub fn slot_tag(self, slot: usize) -> Option<Tag> {
        Some(self.layout()?.slots().get(slot)?.tag())
    }

    /// The pile in a slot, by its number or its exact tag. In a grid, the pile that covers a cell:
    /// the oldest, if overflow covers it too.
    pub fn item_at(self, slot: impl Into<SlotRef>) -> Option<ItemView<'a>> {
        let slot = slot.into();
        let Some(Cell { column, row, .. }) = self.named_cell(&slot) else {
            return Some(self.reader.item(self.container.slots.get(self.slot_number(&slot)?)?));
        };
        let covers = |pile: &ItemView<'_>| pile.cells().any(|it| it == (column.into(), row.into()));
        self.items().filter(covers).min_by_key(|pile| pile.id())
    }

    /// The piles directly in it, in slot order. In a grid that is the order of their top left cells,
    /// row by row.
    pub fn items(self) -> impl Iterator<Item = ItemView<'a>> {
        self.container.piles().map(move |pile| self.reader.item(pile))
    }

    /// How many units of an item lie directly in it.
    pub fn count(self, kind: impl Key<ItemKind>) -> u64 {
        let Some(kind) = kind.find_in(self.catalog().items().names()) else { return 0 };
        let piles = &self.reader.store.piles;
        let of_kind = self.container.slots.of_kind(piles, kind);
        of_kind.map(|(_, pile)| u64::from(piles[pile].units)).sum()
    }

    #[inline]
    pub(crate) fn catalog(self) -> &'a InventoryCatalog {
        self.reader.catalog
    }

    /// A number is passed through, whatever the capacity. A grid has no slots to name.
    #[inline]
    pub(crate) fn slot_number(self, slot: &SlotRef) -> Option<usize> {
        match slot {
            SlotRef::Index(slot) => self.container.grid.is_none().then_some(*slot),
            SlotRef::Cell(_) => None,
            SlotRef::Tag(tag) => {
                let tag = self.catalog().tags().get(tag.key())?;
                self.layout()?.slots().iter().position(|slot| slot.tag() == tag)
            }
        }
    }

    pub(crate) fn named_cell(self, slot: &SlotRef) -> Option<Cell> {
        match (slot, self.grid()?) {
            (SlotRef::Cell(cell), _) => Some(*cell),
            (SlotRef::Index(slot), size) => Some(size.cell(*slot)),
            (SlotRef::Tag(_), _) => None,
        }
    }

    pub(crate) fn item_after(self, item: ItemView<'_>) -> Option<ItemView<'a>> {
        self.container.pile_after(item.pile).map(|pile| self.reader.item(pile))
    }
}

impl fmt::Debug for ContainerView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.catalog().layouts().name(self.layout_id()))?;
        f.debug_list().entries(self.items()).finish()
    }
}
