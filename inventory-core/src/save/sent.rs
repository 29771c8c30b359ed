//! A transaction, as a client sends it.

use definition_kit::Data;
use gameplay_tags::{Key, NameId, Names, OwnedKey, Tag};
use serde::{Deserialize, Serialize};

use crate::id::Holder;
use crate::{
    ContainerId, ContainerRef, InventoryCatalog, ItemId, ItemRef, NewItem, Operation, OwnerId,
    Place, SlotRef, Transaction,
};

/// A [`Transaction`], by name. Reading it adds nothing to the catalog's tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentTransaction(Vec<Sent>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Id(ItemId),
    ResultOf(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Container {
    Named(OwnerId, String),
    ContentsOf(Item),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Slot {
    Any,
    Index(usize),
    Tag(String),
}

type To = (Container, Slot);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Sent {
    Move(Item, To),
    Transfer(Item, To),
    Equip(Item, To),
    Swap(Item, Item),
    Split(Item, u64, To),
    Merge(Item, Item),
    Select(To),
    Give {
        to: To,
        kind: String,
        units: u64,
        counters: Vec<(String, i64)>,
        instance: Option<Data>,
        partial: bool,
    },
    Take(Container, String, u64),
    Destroy(Item, Option<u64>),
    Extract(Item),
    SetState(Item, Option<String>),
    SetTags(Item, Vec<String>),
    SetCounter(Item, String, Option<i64>),
    SetInstance(Item, Option<Data>),
}

impl Transaction {
    /// The form in which it is sent. An insert has none: a client has no piles of its own to bring.
    #[doc(hidden)]
    pub fn to_sent(&self, catalog: &InventoryCatalog) -> Option<SentTransaction> {
        let sending = Sending(catalog);
        self.operations()
            .iter()
            .map(|operation| sending.operation(operation))
            .collect::<Option<_>>()
            .map(SentTransaction)
    }
}

fn text<I: NameId>(name: &OwnedKey<I>, names: &Names<I>) -> String {
    name.name_in(names).into()
}

struct Sending<'a>(&'a InventoryCatalog);

impl Sending<'_> {
    fn operation(&self, operation: &Operation) -> Option<Sent> {
        let (kinds, values) = (self.0.items().names(), self.0.vocabulary().values());
        let (it, at) = (|item: &ItemRef| Self::item(*item), |place| self.place(place));
        Some(match operation {
            Operation::Move { item, to } => Sent::Move(it(item), at(to)),
            Operation::Transfer { item, to } => Sent::Transfer(it(item), at(to)),
            Operation::Equip { item, to } => Sent::Equip(it(item), at(to)),
            Operation::Swap { first, second } => Sent::Swap(it(first), it(second)),
            Operation::Split { item, units, to } => Sent::Split(it(item), *units, at(to)),
            Operation::Merge { from, into } => Sent::Merge(it(from), it(into)),
            Operation::Select { place } => Sent::Select(at(place)),
            Operation::Give { to, item, partial } => Sent::Give {
                to: at(to),
                kind: text(&item.kind, kinds),
                units: item.units,
                counters: item
                    .counters
                    .iter()
                    .map(|(name, value)| (text(name, values), *value))
                    .collect(),
                instance: item.instance.clone(),
                partial: *partial,
            },
            Operation::Take { from, kind, units } => {
                Sent::Take(self.container(*from), text(kind, kinds), *units)
            }
            Operation::Destroy { item, units } => Sent::Destroy(it(item), *units),
            Operation::Extract { item } => Sent::Extract(it(item)),
            Operation::SetState { item, state } => {
                Sent::SetState(it(item), state.as_ref().map(|tag| self.tag(tag)))
            }
            Operation::SetTags { item, tags } => {
                Sent::SetTags(it(item), tags.iter().map(|tag| self.tag(tag)).collect())
            }
            Operation::SetCounter { item, name, value } => {
                Sent::SetCounter(it(item), text(name, values), *value)
            }
            Operation::SetInstance { item, instance } => {
                Sent::SetInstance(it(item), instance.clone())
            }
            Operation::Insert { .. } => return None,
        })
    }

    fn item(item: ItemRef) -> Item {
        match item {
            ItemRef::Id(id) => Item::Id(id),
            ItemRef::ResultOf(operation) => Item::ResultOf(operation),
        }
    }

    fn tag(&self, tag: &OwnedKey<Tag>) -> String {
        tag.id_or_name().map_or_else(|name| name, |tag| self.0.tags().name(tag)).into()
    }

    fn container(&self, container: ContainerRef) -> Container {
        match container {
            ContainerRef::Id(id) => match id.holder() {
                Holder::Owner(owner, name) => {
                    Container::Named(owner, self.0.container_names().name(name).into())
                }
                Holder::Item(item) => Container::ContentsOf(Item::Id(item)),
            },
            ContainerRef::ContentsOfResult(operation) => {
                Container::ContentsOf(Item::ResultOf(operation))
            }
        }
    }

    fn place(&self, place: &Place) -> To {
        let slot = place.slot().map_or(Slot::Any, |slot| match slot {
            SlotRef::Index(slot) => Slot::Index(*slot),
            SlotRef::Tag(tag) => Slot::Tag(self.tag(tag)),
        });
        (self.container(place.container()), slot)
    }
}

impl SentTransaction {
    /// The transaction, with `id` applied to each item's id. `None` if it names a container by a
    /// name that no container has.
    pub fn read(
        self,
        catalog: &InventoryCatalog,
        id: impl Fn(ItemId) -> ItemId,
    ) -> Option<Transaction> {
        let it = |item| match item {
            Item::Id(item) => ItemRef::Id(id(item)),
            Item::ResultOf(operation) => ItemRef::ResultOf(operation),
        };
        let container = |container| match container {
            Container::Named(owner, name) => {
                Some(ContainerId::named(owner, catalog.container_names().get(&name)?).into())
            }
            Container::ContentsOf(item) => Some(it(item).contents()),
        };
        let at = |(holder, slot): To| {
            container(holder).map(|container: ContainerRef| match slot {
                Slot::Any => container.into(),
                Slot::Index(slot) => container.slot(slot),
                Slot::Tag(tag) => container.slot(tag.as_str()),
            })
        };
        self.0.into_iter().try_fold(Transaction::new(), |so_far, sent| {
            Some(so_far.then(match sent {
                Sent::Move(item, to) => Operation::Move { item: it(item), to: at(to)? },
                Sent::Transfer(item, to) => Operation::Transfer { item: it(item), to: at(to)? },
                Sent::Equip(item, to) => Operation::Equip { item: it(item), to: at(to)? },
                Sent::Swap(first, second) => {
                    Operation::Swap { first: it(first), second: it(second) }
                }
                Sent::Split(item, units, to) => {
                    Operation::Split { item: it(item), units, to: at(to)? }
                }
                Sent::Merge(from, into) => Operation::Merge { from: it(from), into: it(into) },
                Sent::Select(place) => Operation::Select { place: at(place)? },
                Sent::Give { to, kind, units, counters, instance, partial } => {
                    let counters =
                        counters.into_iter().map(|(name, value)| (name.to_ref(), value)).collect();
                    Operation::Give {
                        to: at(to)?,
                        item: NewItem { kind: kind.to_ref(), units, counters, instance },
                        partial,
                    }
                }
                Sent::Take(from, kind, units) => {
                    Operation::Take { from: container(from)?, kind: kind.to_ref(), units }
                }
                Sent::Destroy(item, units) => Operation::Destroy { item: it(item), units },
                Sent::Extract(item) => Operation::Extract { item: it(item) },
                Sent::SetState(item, state) => {
                    Operation::SetState { item: it(item), state: state.map(|state| state.to_ref()) }
                }
                Sent::SetTags(item, tags) => Operation::SetTags {
                    item: it(item),
                    tags: tags.iter().map(Key::to_ref).collect(),
                },
                Sent::SetCounter(item, name, value) => {
                    Operation::SetCounter { item: it(item), name: name.to_ref(), value }
                }
                Sent::SetInstance(item, instance) => {
                    Operation::SetInstance { item: it(item), instance }
                }
            }))
        })
    }
}
