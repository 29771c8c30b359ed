//! The view of a pile.

use std::fmt;

use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, Tag, TagSet};

use super::{Makeup, Reader};
use crate::definition::passes;
use crate::store::Pile;
use crate::{
    Affix, AffixId, Cell, ContainerView, ExtractedItem, ItemDefinition, ItemId, ItemKind, OwnerId,
    Placement, RarityId, Shape,
};

/// One pile in an inventory.
#[derive(Clone, Copy)]
pub struct ItemView<'a> {
    pub(super) reader: Reader<'a>,
    pub(crate) pile: &'a Pile,
}

impl<'a> ItemView<'a> {
    /// Its id.
    #[inline]
    pub fn id(self) -> ItemId {
        self.pile.id
    }

    /// Which item it is.
    #[inline]
    pub fn kind(self) -> ItemKind {
        self.pile.goods.kind
    }

    /// Its definition. If the content no longer has one, the pile is inert: it weighs nothing, has
    /// no tags and no [placement](Self::placement), but can still be moved or destroyed.
    #[inline]
    pub fn definition(self) -> Option<&'a ItemDefinition> {
        self.reader.catalog.items().get(self.kind())
    }

    /// How many units it has: at least one.
    #[inline]
    pub fn units(self) -> u32 {
        self.pile.units
    }

    /// The weight of its units, and of its contents unless they are weightless.
    pub fn weight(self) -> f64 {
        self.reader.store.weight_of(self.pile).to_f64()
    }

    /// Its counters, sorted by id. That order can differ between runs.
    #[inline]
    pub fn counters(self) -> &'a [(ValueName, i64)] {
        self.pile.goods.traits.counters.as_slice()
    }

    /// One of its counters.
    #[inline]
    pub fn counter(self, name: impl Key<ValueName>) -> Option<i64> {
        self.pile.goods.traits.counters.get(name.find_in(self.reader.catalog.value_names())?)
    }

    /// The name that players see, by the pattern of its rarity: `Heavy War Axe of the Bear`.
    pub fn display_name(self) -> String {
        Makeup::from(self).display_name(self.reader.catalog)
    }

    /// Its rarity, once it has been rolled.
    pub fn rarity(self) -> Option<RarityId> {
        self.pile.goods.traits.rolled.rarity
    }

    /// Its affixes, in the order that they came.
    #[inline]
    pub fn affixes(self) -> &'a [Affix] {
        &self.pile.goods.traits.rolled.affixes
    }

    /// One of its affixes.
    pub fn affix(self, affix: impl Key<AffixId>) -> Option<&'a Affix> {
        self.pile.goods.traits.rolled.get(affix.find_in(self.reader.catalog.affixes().names())?)
    }

    /// One roll of one of its affixes.
    pub fn roll(self, affix: impl Key<AffixId>, roll: impl Key<ValueName>) -> Option<i64> {
        self.affix(affix)?.roll(roll.find_in(self.reader.catalog.value_names())?)
    }

    /// Its own dynamic tags.
    #[inline]
    pub fn dynamic_tags(self) -> &'a TagSet {
        &self.pile.goods.traits.tags
    }

    /// The game's object for this pile.
    #[inline]
    pub fn instance(self) -> Option<&'a Data> {
        self.pile.goods.traits.instance.as_ref()
    }

    /// The container that it lies in.
    #[inline]
    pub fn container(self) -> ContainerView<'a> {
        self.reader.container(self.pile.spot.container)
    }

    /// The slot that it lies in, from 0. In a grid it is the number of its top left cell, counted
    /// row by row.
    #[inline]
    pub fn slot(self) -> usize {
        self.container().container.number(self.pile.spot)
    }

    /// Where it lies in a grid, and how it is turned.
    #[inline]
    pub fn cell(self) -> Option<Cell> {
        self.pile.spot.cell
    }

    /// The column and the row of each cell that it covers in a grid.
    pub fn cells(self) -> impl Iterator<Item = (usize, usize)> + 'a {
        self.cell().into_iter().flat_map(move |at| Shape::of(self.definition()).cells(at))
    }

    /// Whether it lies in its container's selected slot.
    #[inline]
    pub fn is_selected(self) -> bool {
        self.container().container.selected == Some(self.pile.spot.selection())
    }

    /// The tag of that slot, unless it is a plain one.
    #[inline]
    pub fn slot_tag(self) -> Option<Tag> {
        self.container().slot_tag(self.slot())
    }

    /// Its outermost owner.
    #[inline]
    pub fn owner(self) -> OwnerId {
        self.container().owner()
    }

    /// The container that it holds.
    #[inline]
    pub fn contents(self) -> Option<ContainerView<'a>> {
        self.pile.contents.map(|contents| self.reader.container(contents))
    }

    /// Whether any pile lies in the container that it holds.
    #[inline]
    pub fn holds_items(self) -> bool {
        self.contents().is_some_and(|contents| contents.pile_count() > 0)
    }

    /// Whether its slot is at or past its container's capacity. In a grid: whether it sticks out,
    /// or overlaps an older pile that is in place.
    #[inline]
    pub fn is_overflow(self) -> bool {
        let container = self.container().container;
        let in_slots = self.pile.spot.slot >= container.limits.slots;
        container.grid.as_ref().map_or(in_slots, |grid| grid.is_overflow(self.pile))
    }

    /// The state that was set on the pile itself.
    #[inline]
    pub fn own_state(self) -> Option<Tag> {
        self.pile.own_state
    }

    /// Its equipment state: its own, else its container's, else `Stored`. In a layout that
    /// inherits, its host's.
    pub fn state(self) -> Tag {
        let mut judged = self;
        while let Some(host) = judged.inherits_from() {
            judged = host;
        }
        judged.state_in_place()
    }

    /// Where it is and what it is doing there; in a layout that inherits, where its host is.
    ///
    /// An inert pile has none: its definition, its container's layout or its tagged slot is gone
    /// from the content, or it inherits from a host that is inert. Overflow alone is not inert.
    #[inline(always)]
    pub fn placement(self) -> Option<Placement<'a>> {
        let mut judged = self;
        loop {
            judged.definition()?;
            let container = judged.container();
            let layout = container.layout()?;
            let slot_tag = match layout.slots() {
                [] => None,
                slots => Some(slots.get(judged.pile.spot.slot)?.tag()),
            };
            let Some(host) = container.host().filter(|_| layout.inherits()) else {
                return Some(Placement {
                    container_type: layout.type_tag(),
                    slot_tag,
                    dynamic_tags: judged.dynamic_tags(),
                    state: judged.state_in_place(),
                    table: self.reader.catalog.tags(),
                });
            };
            judged = host;
        }
    }

    /// The item whose placement it takes, if it lies in a layout that inherits.
    #[inline]
    pub fn inherits_from(self) -> Option<Self> {
        let container = self.container();
        let host = container.host()?;
        container.layout()?.inherits().then_some(host)
    }

    #[inline]
    fn state_in_place(self) -> Tag {
        let container = self.container();
        let declared = || {
            let layout = container.layout()?;
            layout.selected_state().filter(|_| self.is_selected()).or(layout.state())
        };
        self.own_state().or_else(declared).unwrap_or(self.reader.catalog.stored_state())
    }

    /// The next pile of a walk that visits each pile before its contents, and ends with the
    /// outermost container.
    pub(crate) fn next_in_walk(self) -> Option<Self> {
        let first_inside = self.contents().and_then(|contents| contents.items().next());
        first_inside.or_else(|| {
            std::iter::successors(Some(self), |item| item.container().host())
                .find_map(|item| item.container().item_after(item))
        })
    }
}

/// What the code that grants needs of a pile.
#[easy_ext::ext(FollowItem)]
pub impl ItemView<'_> {
    /// Whether it has been [switched off](crate::__private::Follow::set_switched_off).
    #[inline]
    fn is_switched_off(&self) -> bool {
        self.pile.is_switched_off
    }

    /// How many of its units a slot holds, if that accepts it. Rules are not asked.
    fn limit_in(&self, container: ContainerView<'_>, slot: usize) -> Option<u32> {
        let (layout, definition) = (container.layout()?, self.definition());
        (passes(definition, layout.accepts()) && layout.slot_accepts(slot, definition))
            .then(|| layout.slot_limit(slot))
    }

    /// Whether it keeps a slot empty, from any other tagged slot of that container.
    fn blocks(&self, container: ContainerView<'_>, slot: usize) -> bool {
        let slot = container.layout().and_then(|layout| layout.slots().get(slot));
        slot.zip(self.definition()).is_some_and(|(slot, it)| slot.matches_any(it.blocks_slots()))
    }

    /// A copy of it, with all that it holds.
    fn to_extracted(self) -> ExtractedItem {
        self.reader.store.pack_pile(self.reader.catalog, self.pile)
    }
}

impl fmt::Debug for ItemView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.reader.catalog.items().name(self.kind());
        write!(f, "{}: {name} x{} in slot {}", self.id(), self.units(), self.slot())
    }
}
