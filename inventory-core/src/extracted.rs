//! Piles outside any inventory.

use std::sync::Arc;

use definition_kit::{Data, ValueName};
use gameplay_tags::{Tag, TagSet};

use crate::definition::Limits;
use crate::goods::Goods;
use crate::store::{ContainerKey, PileKey, Spot, Store};
use crate::{ContainerId, InventoryCatalog, ItemId, ItemKind, LayoutId, OwnerId};

/// A pile with all that it holds, in the game's hands: on the ground, in the post.
///
/// [`Transaction::insert`](crate::Transaction::insert) takes it back with the same ids, into any
/// inventory whose catalog has the same vocabulary. A clone is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtractedItem(pub(crate) Arc<PackedPile>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PackedPile {
    pub(crate) id: ItemId,
    pub(crate) goods: Goods,
    pub(crate) units: u32,
    pub(crate) own_state: Option<Tag>,
    pub(crate) contents: Option<PackedContainer>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PackedContainer {
    pub(crate) layout: LayoutId,
    pub(crate) limits: Limits,
    pub(crate) is_replica: bool,
    pub(crate) selected: Option<usize>,
    pub(crate) lost_slots: Vec<(usize, Tag)>,
    pub(crate) piles: Vec<(usize, ExtractedItem)>,
}

impl ExtractedItem {
    /// The id that it had, and will have again.
    pub fn id(&self) -> ItemId {
        self.0.id
    }

    /// Which item it is.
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

    /// Its dynamic tags.
    pub fn dynamic_tags(&self) -> &TagSet {
        &self.0.goods.traits.tags
    }

    /// Its instance object.
    pub fn instance(&self) -> Option<&Data> {
        self.0.goods.traits.instance.as_ref()
    }

    /// The piles directly inside it, each with its slot.
    pub fn contents(&self) -> impl Iterator<Item = (usize, &ExtractedItem)> {
        self.0.contents.iter().flat_map(|inner| &inner.piles).map(|(slot, pile)| (*slot, pile))
    }

    pub(crate) fn goods(&self) -> &Goods {
        &self.0.goods
    }

    /// How many containers lie one inside the other in it, counting its own.
    pub(crate) fn nesting(&self) -> usize {
        let inner = self.contents().map(|(_, pile)| pile.nesting()).max().unwrap_or(0);
        inner + usize::from(self.0.contents.is_some())
    }

    /// The first of its ids, at any depth, that a pile in the store has.
    pub(crate) fn duplicate_in(&self, store: &Store) -> Option<ItemId> {
        let own = store.pile_key(self.id()).map(|_| self.id());
        own.or_else(|| self.contents().find_map(|(_, pile)| pile.duplicate_in(store)))
    }
}

impl Store {
    /// Copies a pile out.
    pub(crate) fn pack(&self, pile: PileKey) -> ExtractedItem {
        let pile = &self.piles[pile];
        ExtractedItem(Arc::new(PackedPile {
            id: pile.id,
            goods: pile.goods.clone(),
            units: pile.units,
            own_state: pile.own_state,
            contents: pile.contents.map(|contents| self.pack_container(contents)),
        }))
    }

    pub(crate) fn pack_container(&self, container: ContainerKey) -> PackedContainer {
        let container = &self.containers[container];
        PackedContainer {
            layout: container.layout,
            limits: container.limits,
            is_replica: container.is_replica,
            selected: container.selected,
            lost_slots: container.lost_slots.clone(),
            piles: container.slots.iter().map(|(slot, pile)| (slot, self.pack(pile))).collect(),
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
        for (slot, item) in &packed.piles {
            let pile = self.unpack(catalog, item, owner);
            self.occupy(pile, Spot { container, slot: *slot });
            let weight = self.weight_of(&self.piles[pile]);
            self.containers[container].weight += weight;
        }
    }
}
