//! Piles outside any inventory.

use std::sync::Arc;

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, Tag, TagSet};
use rustc_hash::FxHashMap;

use crate::__private::ItemVocabulary;
use crate::definition::Limits;
use crate::goods::Goods;
use crate::past::{Past, SharedPast};
use crate::store::{ContainerKey, Pile, PileKey, Spot, Store};
use crate::view::Makeup;
use crate::{
    Affix, Cell, ContainerId, InventoryCatalog, ItemId, ItemKind, LayoutId, OwnerId, RarityId,
};

/// A pile with all that it holds, in the game's hands: on the ground, in the post.
///
/// It is plain data by name, which any serde format can write and read. Any inventory can
/// [insert](crate::Transaction::insert) or [import](crate::Transaction::import) it, and adjusts it
/// to its own content as a load would. A clone is cheap.
#[derive(Clone)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, Serialize, Deserialize))]
pub struct ExtractedItem(pub(crate) Arc<PackedPile>);

#[derive(Clone)]
pub(crate) struct PackedPile {
    /// What the ids of its names come from.
    pub(crate) catalog: InventoryCatalog,
    pub(crate) id: ItemId,
    pub(crate) goods: Goods,
    pub(crate) units: u32,
    pub(crate) own_state: Option<Tag>,
    pub(crate) past: SharedPast,
    pub(crate) is_switched_off: bool,
    /// Where it lay, if that was in a grid.
    pub(crate) cell: Option<Cell>,
    pub(crate) contents: Option<PackedContainer>,
}

impl PackedPile {
    /// Makes it another item, whose units have been in no other pile.
    pub(crate) fn become_new(&mut self, id: ItemId) {
        self.id = id;
        self.past = Past { cleared: self.past.cleared.clone(), ..Past::default() }.into();
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PackedContainer {
    pub(crate) layout: LayoutId,
    pub(crate) limits: Limits,
    pub(crate) is_replica: bool,
    pub(crate) selected: Option<usize>,
    pub(crate) lost_slots: Vec<(usize, Tag)>,
    pub(crate) piles: Vec<(usize, ExtractedItem)>,
}

impl PackedContainer {
    /// Provided capacities have their fallbacks until the inventory's owner can ask for them.
    pub(crate) fn empty(catalog: &InventoryCatalog, layout: LayoutId) -> Self {
        let limits =
            catalog.layouts().get(layout).map_or(Limits::CLOSED, |it| it.fallback_limits());
        Self {
            layout,
            limits,
            is_replica: false,
            selected: None,
            lost_slots: Vec::new(),
            piles: Vec::new(),
        }
    }

    /// Lets `edit` change each pile at any depth, before its contents, and say whether it stays.
    pub(crate) fn retain_piles(&mut self, edit: &mut impl FnMut(&mut PackedPile) -> bool) {
        self.piles.retain_mut(|(_, pile)| pile.retain_piles(edit));
    }
}

impl ExtractedItem {
    /// The id that it had.
    pub fn id(&self) -> ItemId {
        self.0.id
    }

    /// The name of its definition.
    pub fn name(&self) -> &str {
        self.catalog().items().name(self.kind())
    }

    /// The catalog that names its [kind](Self::kind), its counters and its tags: that of the
    /// inventory that it came from. One that serde has read has a catalog of its own.
    pub fn catalog(&self) -> &InventoryCatalog {
        &self.0.catalog
    }

    /// Which item it is, in its own [catalog](Self::catalog).
    pub fn kind(&self) -> ItemKind {
        self.0.goods.kind
    }

    /// How many units it has.
    pub fn units(&self) -> u32 {
        self.0.units
    }

    /// Its counters, sorted by id.
    pub fn counters(&self) -> &[(ValueName, i64)] {
        self.0.goods.traits.counters.as_slice()
    }

    /// One of its counters.
    pub fn counter(&self, name: impl Key<ValueName>) -> Option<i64> {
        self.0.goods.traits.counters.get(name.find_in(self.catalog().value_names())?)
    }

    /// The name that players see. In one that serde has read, that is the name of its definition.
    pub fn display_name(&self) -> String {
        Makeup::from(self).display_name(self.catalog())
    }

    /// Its rarity.
    pub fn rarity(&self) -> Option<RarityId> {
        self.0.goods.traits.rolled.rarity
    }

    /// Its affixes, in the order that they came.
    pub fn affixes(&self) -> &[Affix] {
        &self.0.goods.traits.rolled.affixes
    }

    /// Its dynamic tags.
    pub fn dynamic_tags(&self) -> &TagSet {
        &self.0.goods.traits.tags
    }

    /// Its instance object.
    pub fn instance(&self) -> Option<&Data> {
        self.0.goods.traits.instance.as_ref()
    }

    /// The piles directly inside it, each with its slot. Those of a grid are numbered in order.
    pub fn contents(&self) -> impl Iterator<Item = (usize, &ExtractedItem)> {
        self.0.contents.iter().flat_map(|inner| &inner.piles).map(|(slot, pile)| (*slot, pile))
    }

    pub(crate) fn edit(&mut self) -> &mut PackedPile {
        Arc::make_mut(&mut self.0)
    }

    pub(crate) fn goods(&self) -> &Goods {
        &self.0.goods
    }

    /// How many containers lie one inside the other in it, counting its own.
    pub(crate) fn nesting(&self) -> usize {
        let inner = self.contents().map(|(_, pile)| pile.nesting()).max().unwrap_or(0);
        inner + usize::from(self.0.contents.is_some())
    }

    /// Itself and each pile inside it, each before its contents.
    pub(crate) fn with_contents(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = Vec::new();
        std::iter::successors(Some(self), move |pile| {
            let inside = pile.0.contents.iter().flat_map(|contents| &contents.piles);
            waiting.extend(inside.rev().map(|(_, inner)| inner));
            waiting.pop()
        })
    }

    /// Like [`PackedContainer::retain_piles`], and returns whether it stays itself.
    pub(crate) fn retain_piles(&mut self, edit: &mut impl FnMut(&mut PackedPile) -> bool) -> bool {
        let pile = self.edit();
        let stays = edit(pile);
        pile.contents.iter_mut().for_each(|contents| contents.retain_piles(edit));
        stays
    }

    /// Whether it was taken from a game whose content was loaded apart from `catalog`. Of one that
    /// serde has read, nothing is known.
    pub(crate) fn is_foreign_to(&self, catalog: &InventoryCatalog) -> bool {
        let own = self.catalog();
        !own.vocabulary().is(catalog.vocabulary()) && own.items().iter().next().is_some()
    }
}

impl Store {
    /// For the id of each of these piles, one of the next ids, in the same order.
    pub(crate) fn next_ids<'a>(
        &self,
        piles: impl Iterator<Item = &'a ExtractedItem>,
    ) -> FxHashMap<ItemId, ItemId> {
        let mut old: Vec<_> = piles.map(ExtractedItem::id).collect();
        old.sort_unstable();
        old.into_iter().zip((self.last_id + 1..).map(ItemId::new)).collect()
    }

    /// Makes a pile and its contents other items, with the next ids.
    pub(crate) fn give_next_ids(&self, item: &mut ExtractedItem) {
        let new = self.next_ids(item.with_contents());
        item.retain_piles(&mut |pile| {
            pile.become_new(new[&pile.id]);
            true
        });
    }

    /// Copies a pile out.
    pub(crate) fn pack(&self, catalog: &InventoryCatalog, pile: PileKey) -> ExtractedItem {
        self.pack_pile(catalog, &self.piles[pile])
    }

    pub(crate) fn pack_pile(&self, catalog: &InventoryCatalog, pile: &Pile) -> ExtractedItem {
        ExtractedItem(Arc::new(PackedPile {
            catalog: catalog.clone(),
            past: pile.past.clone(),
            id: pile.id,
            goods: pile.goods.clone(),
            units: pile.units,
            own_state: pile.own_state,
            cell: pile.spot.cell,
            is_switched_off: pile.is_switched_off,
            contents: pile.contents.map(|contents| self.pack_container(catalog, contents)),
        }))
    }

    pub(crate) fn pack_container(
        &self,
        catalog: &InventoryCatalog,
        container: ContainerKey,
    ) -> PackedContainer {
        let container = &self.containers[container];
        PackedContainer {
            layout: container.layout,
            limits: container.limits,
            is_replica: container.is_replica,
            selected: container.selected,
            lost_slots: container.lost_slots.clone(),
            piles: (container.piles().enumerate())
                .map(|(at, pile)| {
                    let Spot { slot, cell, .. } = self.piles[pile].spot;
                    (if cell.is_some() { at } else { slot }, self.pack(catalog, pile))
                })
                .collect(),
        }
    }

    /// Copies a pile in, to lie nowhere yet. None of its ids may be in use.
    pub(crate) fn unpack(
        &mut self,
        catalog: &InventoryCatalog,
        item: &ExtractedItem,
        owner: OwnerId,
    ) -> PileKey {
        let packed = &*item.0;
        let definition = catalog.items().get(packed.goods.kind);
        let pile = self.add_pile(definition, packed.id, packed.goods.clone(), packed.units);
        self.piles[pile].own_state = packed.own_state;
        self.piles[pile].is_switched_off = packed.is_switched_off;
        self.piles[pile].past = packed.past.clone();
        self.moment = self.moment.max(packed.past.latest());
        if let Some(contents) = &packed.contents {
            self.unpack_container(catalog, contents, ContainerId::contents_of(packed.id), owner);
        }
        pile
    }

    pub(crate) fn unpack_container(
        &mut self,
        catalog: &InventoryCatalog,
        packed: &PackedContainer,
        id: ContainerId,
        owner: OwnerId,
    ) {
        let container = self.add_container(catalog, id, owner, packed.layout, packed.limits);
        self.containers[container].selected = packed.selected;
        self.containers[container].is_replica = packed.is_replica;
        self.containers[container].lost_slots.clone_from(&packed.lost_slots);
        let layout = catalog.layouts().get(packed.layout);
        for (slot, item) in &packed.piles {
            let pile = self.unpack(catalog, item, owner);
            let cell = match &mut self.containers[container].grid {
                Some(grid) if item.0.cell.is_none() => {
                    grid.waiting.push(pile);
                    Some(Cell::NOWHERE)
                }
                None if layout.is_some() => None,
                _ => item.0.cell,
            };
            self.occupy(catalog, pile, Spot { container, slot: *slot, cell });
            let weight = self.weight_of(&self.piles[pile]);
            self.containers[container].weight += weight;
            self.containers[container].count(catalog, item.kind(), item.units().into());
        }
        self.containers[container].tallies.iter_mut().for_each(|tally| tally.before = tally.now);
        match packed.limits.grid.filter(|_| layout.is_some_and(|it| !it.has_provided_room())) {
            Some(size) => self.resize_grid(catalog, container, size),
            None => self.tidy(catalog, container),
        }
    }
}
