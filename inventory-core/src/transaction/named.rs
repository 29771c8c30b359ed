//! Operations with names in place of interned ids, so that they mean the same in any program.

use gameplay_tags::__private::DenseId;
use gameplay_tags::{OwnedKey, Tag};
use serde::{Deserialize, Serialize};

use crate::id::Holder;
use crate::{
    ContainerId, ContainerName, ContainerRef, ExtractedItem, Inconsistent, InventoryCatalog,
    InventorySave, ItemRef, Operation, OwnerId, Place, SlotRef,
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

    /// The container, with the pile that holds it passed through `item`. An unknown name gives one
    /// that does not exist, and is not added to the catalog.
    pub fn resolve(
        &self,
        catalog: &InventoryCatalog,
        item: impl Fn(ItemRef) -> ItemRef,
    ) -> ContainerRef {
        match self {
            Self::ContentsOf(pile) => item(*pile).contents(),
            Self::Named(owner, name) => {
                let unknown = ContainerName::from_index(u32::MAX - 1);
                ContainerId::named(*owner, catalog.container_names().get(name).unwrap_or(unknown))
                    .into()
            }
        }
    }
}

impl Operation {
    /// The same operation with names in place of the catalog's ids.
    pub fn by_name(&self, catalog: &InventoryCatalog) -> NamedOperation {
        let container = |container| ContainerPath::of(container, catalog);
        let pile = |pile: ExtractedItem| Ok::<_, std::convert::Infallible>(pile.to_save());
        let mut operation = self.clone();
        if let Self::Insert { item, new_ids, .. } = &mut operation {
            // A save does not tell which catalog a pile came from.
            *new_ids |= item.is_foreign_to(catalog);
        }
        let Ok(named) = operation.convert(catalog, |item| item, container, pile);
        named
    }
}

impl NamedOperation {
    /// The operation to commit, with each pile that it names passed through `item`.
    ///
    /// Only an insert can fail, and no name is added to the catalog. An unknown container name
    /// gives a container that does not exist, for the commit to refuse in its turn.
    pub fn resolve(
        self,
        catalog: &InventoryCatalog,
        item: impl Fn(ItemRef) -> ItemRef,
    ) -> Result<Operation, Inconsistent> {
        let container = |path: ContainerPath| path.resolve(catalog, &item);
        self.convert(catalog, &item, container, |save| ExtractedItem::detached(&save))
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
                other => other,
            }),
        };
        Ok(match self {
            Give { to, item, partial } => Give { to: at(to), item: item.by_name(catalog), partial },
            Move { item, to } => Move { item: id(item), to: at(to) },
            Transfer { item, to, units, partial } => {
                Transfer { item: id(item), to: at(to), units, partial }
            }
            Equip { item, to, partial } => Equip { item: id(item), to: at(to), partial },
            Swap { first, second } => Swap { first: id(first), second: id(second) },
            Split { item, units, to } => Split { item: id(item), units, to: at(to) },
            Merge { from, into } => Merge { from: id(from), into: id(into) },
            Take { from, kind, units } => {
                Take { from: container(from), kind: kind_name(&kind), units }
            }
            Destroy { item, units } => Destroy { item: id(item), units },
            Extract { item } => Extract { item: id(item) },
            Insert { item, to, new_ids } => Insert { item: pile(item)?, to: at(to), new_ids },
            SetState { item, state } => SetState { item: id(item), state: state.map(tag) },
            SetTags { item, tags } => {
                SetTags { item: id(item), tags: tags.into_iter().map(tag).collect() }
            }
            SetCounter { item, name, value } => {
                SetCounter { item: id(item), name: counter(&name), value }
            }
            SetInstance { item, instance } => SetInstance { item: id(item), instance },
            AddAffix { item, mut affix } => {
                affix.use_names(catalog);
                AddAffix { item: id(item), affix }
            }
            RemoveAffix { item, affix } => RemoveAffix {
                item: id(item),
                affix: affix.by_name(|id| catalog.affixes().name(id)),
            },
            Roll { item, rarity, level } => {
                let rarity = rarity.by_name(|id| catalog.rarities().name(id));
                Roll { item: id(item), rarity, level }
            }
            TransferAll { from, to, alike } => {
                TransferAll { from: container(from), to: container(to), alike }
            }
            Sort { container: sorted, order } => {
                Sort { container: container(sorted), order: order.into_iter().map(id).collect() }
            }
            AddCounter { item, name, amount, max } => {
                AddCounter { item: id(item), name: counter(&name), amount, max }
            }
            TurnInto { item, kind } => TurnInto { item: id(item), kind: kind_name(&kind) },
            Select { place } => Select { place: at(place) },
        })
    }
}
