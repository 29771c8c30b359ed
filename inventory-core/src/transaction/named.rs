//! Operations with names in place of interned ids, so that they mean the same in any program.

use definition_kit::__private::NewInconsistent;
use gameplay_tags::__private::DenseId;
use gameplay_tags::{OwnedKey, Tag};
use serde::{Deserialize, Serialize};

use crate::definition::Limits;
use crate::extracted::PackedContainer;
use crate::id::Holder;
use crate::{
    ContainerId, ContainerName, ContainerRef, Context, ExtractedItem, Inconsistent, Inventory,
    InventoryCatalog, InventorySave, ItemRef, Operation, OwnerId, Place, SlotRef,
};

/// An [`Operation`] that serde can write and read. The pile of an insert is a
/// [save](ExtractedItem::to_save) of that pile.
pub type NamedOperation = Operation<ContainerPath, InventorySave>;

/// A container, by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContainerPath {
    /// The container that an owner has under a name.
    #[serde(rename = "container")]
    Named(OwnerId, String),
    /// The container that a pile holds.
    ContentsOf(ItemRef),
}

impl ContainerPath {
    /// The path of a container, with its name from the catalog.
    pub fn of(container: impl Into<ContainerRef>, catalog: &InventoryCatalog) -> Self {
        match container.into() {
            ContainerRef::ContentsOfResult(number) => Self::ContentsOf(ItemRef::ResultOf(number)),
            ContainerRef::Id(id) => match id.holder() {
                Holder::Item(item) => Self::ContentsOf(item.into()),
                Holder::Owner(owner, name) => {
                    Self::Named(owner, catalog.container_names().name(name).into())
                }
            },
        }
    }
}

impl Operation {
    /// The same operation with names in place of the catalog's ids.
    pub fn by_name(&self, catalog: &InventoryCatalog) -> NamedOperation {
        let container = |container| ContainerPath::of(container, catalog);
        let pile = |pile: ExtractedItem| Ok::<_, std::convert::Infallible>(pile.to_save(catalog));
        let Ok(named) = self.clone().convert(catalog, |item| item, container, pile);
        named
    }
}

impl NamedOperation {
    /// The operation to commit, with each pile that it names passed through `item`.
    ///
    /// Only an insert can fail, or add names to the catalog's tables. An unknown container name
    /// gives a container that does not exist, for the commit to refuse in its turn.
    pub fn resolve(
        self,
        catalog: &InventoryCatalog,
        item: impl Fn(ItemRef) -> ItemRef,
    ) -> Result<Operation, Inconsistent> {
        let container = |path| match path {
            ContainerPath::ContentsOf(pile) => item(pile).contents(),
            ContainerPath::Named(owner, name) => {
                let unknown = ContainerName::from_index(u32::MAX - 1);
                let name = catalog.container_names().get(&name).unwrap_or(unknown);
                ContainerId::named(owner, name).into()
            }
        };
        self.convert(catalog, &item, container, |save| ExtractedItem::from_save(&save, catalog))
    }
}

impl<Container, Pile> Operation<Container, Pile> {
    /// Converts each reference with the function for its type, and turns each key into a name.
    fn convert<NewContainer, NewPile, Error>(
        self,
        catalog: &InventoryCatalog,
        id: impl Fn(ItemRef) -> ItemRef,
        container: impl Fn(Container) -> NewContainer,
        pile: impl Fn(Pile) -> Result<NewPile, Error>,
    ) -> Result<Operation<NewContainer, NewPile>, Error> {
        use Operation::*;
        let tag = |tag: OwnedKey<Tag>| tag.by_name(|id| catalog.tags().name(id));
        let kind_name = |kind: &OwnedKey<_>| kind.by_name(|id| catalog.items().name(id));
        let counter = |name: &OwnedKey<_>| name.by_name(|id| catalog.value_names().name(id));
        let at = |place: Place<Container>| Place {
            container: container(place.container),
            slot: place.slot.map(|slot| match slot {
                SlotRef::Tag(key) => SlotRef::Tag(tag(key)),
                number => number,
            }),
        };
        Ok(match self {
            Give { to, mut item, partial } => {
                item.kind = kind_name(&item.kind);
                item.counters.iter_mut().for_each(|(name, _)| *name = counter(name));
                Give { to: at(to), item, partial }
            }
            Move { item, to } => Move { item: id(item), to: at(to) },
            Transfer { item, to } => Transfer { item: id(item), to: at(to) },
            Equip { item, to } => Equip { item: id(item), to: at(to) },
            Swap { first, second } => Swap { first: id(first), second: id(second) },
            Split { item, units, to } => Split { item: id(item), units, to: at(to) },
            Merge { from, into } => Merge { from: id(from), into: id(into) },
            Take { from, kind, units } => {
                Take { from: container(from), kind: kind_name(&kind), units }
            }
            Destroy { item, units } => Destroy { item: id(item), units },
            Extract { item } => Extract { item: id(item) },
            Insert { item, to } => Insert { item: pile(item)?, to: at(to) },
            SetState { item, state } => SetState { item: id(item), state: state.map(tag) },
            SetTags { item, tags } => {
                SetTags { item: id(item), tags: tags.into_iter().map(tag).collect() }
            }
            SetCounter { item, name, value } => {
                SetCounter { item: id(item), name: counter(&name), value }
            }
            SetInstance { item, instance } => SetInstance { item: id(item), instance },
            Select { place } => Select { place: at(place) },
        })
    }
}

/// The owner of the only container in the save of a pile.
const NOBODY: OwnerId = OwnerId::new(0);

impl ExtractedItem {
    /// The pile by name, for any serde format: the save of an inventory that has only this pile.
    pub fn to_save(&self, catalog: &InventoryCatalog) -> InventorySave {
        let container = PackedContainer {
            layout: catalog.layouts().names().intern(""),
            limits: Limits::CLOSED,
            is_replica: false,
            selected: None,
            lost_slots: Vec::new(),
            piles: vec![(0, self.clone())],
        };
        let id = ContainerId::named(NOBODY, catalog.container_names().intern(""));
        let mut inventory = Inventory::new(catalog.clone());
        inventory.store.unpack_container(catalog, &container, id, NOBODY);
        InventorySave::of(&inventory)
    }

    /// The pile that [`to_save`](Self::to_save) has saved, with the same ids.
    pub fn from_save(
        save: &InventorySave,
        catalog: &InventoryCatalog,
    ) -> Result<Self, Inconsistent> {
        let (mut inventory, _) = save.load(catalog.clone(), Context::EMPTY)?;
        match &inventory.remove_owner(NOBODY)[..] {
            [pile] if inventory.owners().next().is_none() => Ok(pile.clone()),
            _ => Err(Inconsistent::new("the save is not that of one pile")),
        }
    }
}
