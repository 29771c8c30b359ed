//! The operations of a transaction, as data.

use std::collections::BTreeMap;

use definition_kit::json::{self, Whole, is_default};
use definition_kit::{Data, ValueName};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{Key, OwnedKey, Tag};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use thin_vec::ThinVec;

use crate::goods::{Goods, SharedTraits};
use crate::{
    ContainerRef, ExtractedItem, InventoryCatalog, ItemDefinition, ItemKind, ItemRef, Place,
};

/// One step of a [`Transaction`](crate::Transaction), whose methods make them.
///
/// The type parameters say how it refers to a container and to an extracted pile. They differ from
/// the defaults only in a [`NamedOperation`](crate::NamedOperation), the form that serde can write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Operation<Container = ContainerRef, Pile = ExtractedItem> {
    /// See [`Transaction::give`](crate::Transaction::give).
    #[non_exhaustive]
    Give {
        /// Where the units go.
        to: Place<Container>,
        /// What is given.
        #[serde(flatten)]
        item: NewItem,
        /// Whether it gives only what fits.
        #[serde(default, skip_serializing_if = "is_default")]
        partial: bool,
    },
    /// See [`Transaction::move_to`](crate::Transaction::move_to).
    #[non_exhaustive]
    Move {
        /// The pile.
        item: ItemRef,
        /// Where it goes.
        to: Place<Container>,
    },
    /// See [`Transaction::transfer`](crate::Transaction::transfer).
    #[non_exhaustive]
    Transfer {
        /// The pile.
        item: ItemRef,
        /// Where it goes.
        to: Place<Container>,
    },
    /// See [`Transaction::equip`](crate::Transaction::equip).
    #[non_exhaustive]
    Equip {
        /// The pile.
        item: ItemRef,
        /// Where it goes.
        to: Place<Container>,
    },
    /// See [`Transaction::swap`](crate::Transaction::swap).
    #[non_exhaustive]
    Swap {
        /// One pile.
        first: ItemRef,
        /// The other.
        second: ItemRef,
    },
    /// See [`Transaction::split`](crate::Transaction::split).
    #[non_exhaustive]
    Split {
        /// The pile.
        item: ItemRef,
        /// How many units leave it.
        #[serde(with = "json::whole")]
        units: u64,
        /// Where they go.
        to: Place<Container>,
    },
    /// See [`Transaction::merge`](crate::Transaction::merge).
    #[non_exhaustive]
    Merge {
        /// The pile that gives units.
        from: ItemRef,
        /// The pile that gets them.
        into: ItemRef,
    },
    /// See [`Transaction::take`](crate::Transaction::take).
    #[non_exhaustive]
    Take {
        /// The container.
        from: Container,
        /// Which item.
        kind: OwnedKey<ItemKind>,
        /// How many units.
        #[serde(with = "json::whole")]
        units: u64,
    },
    /// See [`Transaction::destroy`](crate::Transaction::destroy).
    #[non_exhaustive]
    Destroy {
        /// The pile.
        item: ItemRef,
        /// How many units, or `None` for the whole pile.
        #[serde(default, with = "json::optional_whole")]
        units: Option<u64>,
    },
    /// See [`Transaction::extract`](crate::Transaction::extract).
    #[non_exhaustive]
    Extract {
        /// The pile.
        item: ItemRef,
    },
    /// See [`Transaction::insert`](crate::Transaction::insert).
    #[non_exhaustive]
    Insert {
        /// The pile.
        item: Pile,
        /// Where it goes.
        to: Place<Container>,
    },
    /// See [`Transaction::set_state`](crate::Transaction::set_state).
    #[non_exhaustive]
    SetState {
        /// The pile.
        item: ItemRef,
        /// Its own state, or none.
        state: Option<OwnedKey<Tag>>,
    },
    /// See [`Transaction::set_tags`](crate::Transaction::set_tags).
    #[non_exhaustive]
    SetTags {
        /// The pile.
        item: ItemRef,
        /// All its dynamic tags.
        tags: Vec<OwnedKey<Tag>>,
    },
    /// See [`Transaction::set_counter`](crate::Transaction::set_counter).
    #[non_exhaustive]
    SetCounter {
        /// The pile.
        item: ItemRef,
        /// The counter.
        name: OwnedKey<ValueName>,
        /// Its value, or none.
        #[serde(default, with = "json::optional_whole")]
        value: Option<i64>,
    },
    /// See [`Transaction::set_instance`](crate::Transaction::set_instance).
    #[non_exhaustive]
    SetInstance {
        /// The pile.
        item: ItemRef,
        /// Its instance object, or none.
        #[serde(default, skip_serializing_if = "is_default", with = "json::data")]
        instance: Option<Data>,
    },
    /// See [`Transaction::select`](crate::Transaction::select).
    #[non_exhaustive]
    Select {
        /// The container, and the slot or none.
        place: Place<Container>,
    },
}

impl<Container: Clone, Pile> Operation<Container, Pile> {
    /// The piles in the inventory that it names.
    pub fn items(&self) -> impl Iterator<Item = ItemRef> + use<Container, Pile> {
        self.subjects().0.into_iter().flatten()
    }

    /// The container that it names.
    pub fn container(&self) -> Option<Container> {
        self.subjects().1.cloned()
    }

    /// A server checks a client's rights to these, so none may be left out.
    fn subjects(&self) -> ([Option<ItemRef>; 2], Option<&Container>) {
        match self {
            Self::Swap { first, second } | Self::Merge { from: first, into: second } => {
                ([Some(*first), Some(*second)], None)
            }
            Self::Move { item, to }
            | Self::Transfer { item, to }
            | Self::Equip { item, to }
            | Self::Split { item, to, .. } => ([Some(*item), None], Some(&to.container)),
            Self::Destroy { item, .. }
            | Self::Extract { item }
            | Self::SetState { item, .. }
            | Self::SetTags { item, .. }
            | Self::SetCounter { item, .. }
            | Self::SetInstance { item, .. } => ([Some(*item), None], None),
            Self::Give { to, .. } | Self::Insert { to, .. } | Self::Select { place: to } => {
                ([None, None], Some(&to.container))
            }
            Self::Take { from, .. } => ([None, None], Some(from)),
        }
    }
}

/// What a give makes. An item's name or id converts into one unit of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct NewItem {
    pub(crate) kind: OwnedKey<ItemKind>,
    #[serde(default = "one", with = "json::whole")]
    pub(crate) units: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(serialize_with = "write_counters", deserialize_with = "read_counters")]
    pub(crate) counters: NewCounters,
    #[serde(default, skip_serializing_if = "is_default", with = "json::data")]
    pub(crate) instance: Option<Data>,
}

type NewCounters = ThinVec<(OwnedKey<ValueName>, i64)>;

fn one() -> u64 {
    1
}

fn write_counters<S: Serializer>(counters: &NewCounters, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(counters.iter().map(|(name, value)| (name, Whole(*value))))
}

fn read_counters<'de, D: Deserializer<'de>>(from: D) -> Result<NewCounters, D::Error> {
    let counters = BTreeMap::<String, Whole<i64>>::deserialize(from)?;
    Ok(counters.into_iter().map(|(name, value)| (name.to_ref(), value.0)).collect())
}

impl NewItem {
    /// One unit, with the counters of its definition.
    #[inline]
    pub fn new(kind: impl Key<ItemKind>) -> Self {
        Self { kind: kind.to_ref(), units: 1, counters: ThinVec::new(), instance: None }
    }

    /// This many units, in as many piles as they need.
    #[inline]
    pub fn units(mut self, units: u64) -> Self {
        self.units = units;
        self
    }

    /// Sets a counter, in addition to or in place of the definition's.
    pub fn counter(mut self, name: impl Key<ValueName>, value: i64) -> Self {
        self.counters.push((name.to_ref(), value));
        self
    }

    /// Gives each new pile this instance object, which keeps it from merging.
    pub fn instance(mut self, instance: Data) -> Self {
        self.instance = Some(instance);
        self
    }

    /// What its piles are made of, once its kind is resolved.
    #[inline(always)]
    pub(crate) fn goods(
        &self,
        catalog: &InventoryCatalog,
        kind: ItemKind,
        definition: &ItemDefinition,
    ) -> Goods {
        let mut traits = definition.traits.clone();
        if !self.counters.is_empty() || self.instance.is_some() {
            traits = self.lay_over(traits, catalog);
        }
        Goods { kind, traits }
    }

    fn lay_over(&self, mut traits: SharedTraits, catalog: &InventoryCatalog) -> SharedTraits {
        let edited = traits.edit();
        for (name, value) in &self.counters {
            edited.counters.set(name.intern_in(catalog.value_names()), Some(*value));
        }
        if let Some(instance) = &self.instance {
            edited.instance = Some(instance.clone());
        }
        traits
    }
}

impl From<&str> for NewItem {
    fn from(kind: &str) -> Self {
        Self::new(kind)
    }
}

impl From<ItemKind> for NewItem {
    #[inline]
    fn from(kind: ItemKind) -> Self {
        Self::new(kind)
    }
}
