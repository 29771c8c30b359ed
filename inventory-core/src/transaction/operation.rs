//! The operations of a transaction, as data.

use definition_kit::{Data, ValueName};
use gameplay_tags::{Key, OwnedKey, Tag};
use thin_vec::ThinVec;

use crate::goods::{Goods, SharedTraits};
use crate::{
    ContainerRef, ExtractedItem, InventoryCatalog, ItemDefinition, ItemKind, ItemRef, Place,
};

/// One step of a [`Transaction`](crate::Transaction), whose methods make them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operation {
    /// See [`Transaction::give`](crate::Transaction::give).
    #[non_exhaustive]
    Give {
        /// Where the units go.
        to: Place,
        /// What is given.
        item: NewItem,
        /// Whether it gives only what fits.
        partial: bool,
    },
    /// See [`Transaction::move_to`](crate::Transaction::move_to).
    #[non_exhaustive]
    Move {
        /// The pile.
        item: ItemRef,
        /// Where it goes.
        to: Place,
    },
    /// See [`Transaction::transfer`](crate::Transaction::transfer).
    #[non_exhaustive]
    Transfer {
        /// The pile.
        item: ItemRef,
        /// Where it goes.
        to: Place,
    },
    /// See [`Transaction::equip`](crate::Transaction::equip).
    #[non_exhaustive]
    Equip {
        /// The pile.
        item: ItemRef,
        /// Where it goes.
        to: Place,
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
        units: u64,
        /// Where they go.
        to: Place,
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
        from: ContainerRef,
        /// Which item.
        kind: OwnedKey<ItemKind>,
        /// How many units.
        units: u64,
    },
    /// See [`Transaction::destroy`](crate::Transaction::destroy).
    #[non_exhaustive]
    Destroy {
        /// The pile.
        item: ItemRef,
        /// How many units, unless all.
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
        item: ExtractedItem,
        /// Where it goes.
        to: Place,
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
        value: Option<i64>,
    },
    /// See [`Transaction::set_instance`](crate::Transaction::set_instance).
    #[non_exhaustive]
    SetInstance {
        /// The pile.
        item: ItemRef,
        /// Its instance object, or none.
        instance: Option<Data>,
    },
    /// See [`Transaction::select`](crate::Transaction::select).
    #[non_exhaustive]
    Select {
        /// The container, and the slot or none.
        place: Place,
    },
}

impl Operation {
    /// The piles in the inventory that it names.
    pub fn items(&self) -> impl Iterator<Item = ItemRef> + use<> {
        let items = match *self {
            Self::Swap { first, second } | Self::Merge { from: first, into: second } => {
                [Some(first), Some(second)]
            }
            Self::Move { item, .. }
            | Self::Transfer { item, .. }
            | Self::Equip { item, .. }
            | Self::Split { item, .. }
            | Self::Destroy { item, .. }
            | Self::Extract { item }
            | Self::SetState { item, .. }
            | Self::SetTags { item, .. }
            | Self::SetCounter { item, .. }
            | Self::SetInstance { item, .. } => [Some(item), None],
            Self::Give { .. } | Self::Take { .. } | Self::Insert { .. } | Self::Select { .. } => {
                [None, None]
            }
        };
        items.into_iter().flatten()
    }

    /// The container that it names.
    pub fn container(&self) -> Option<ContainerRef> {
        match self {
            Self::Give { to, .. }
            | Self::Move { to, .. }
            | Self::Transfer { to, .. }
            | Self::Equip { to, .. }
            | Self::Split { to, .. }
            | Self::Insert { to, .. }
            | Self::Select { place: to } => Some(to.container()),
            Self::Take { from, .. } => Some(*from),
            Self::Swap { .. }
            | Self::Merge { .. }
            | Self::Destroy { .. }
            | Self::Extract { .. }
            | Self::SetState { .. }
            | Self::SetTags { .. }
            | Self::SetCounter { .. }
            | Self::SetInstance { .. } => None,
        }
    }
}

/// What a give makes. An item's name or id converts into one unit of it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct NewItem {
    pub(crate) kind: OwnedKey<ItemKind>,
    pub(crate) units: u64,
    pub(crate) counters: ThinVec<(OwnedKey<ValueName>, i64)>,
    pub(crate) instance: Option<Data>,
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

    /// Lays a counter over those of the definition.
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
            edited.counters.set(name.intern_in(catalog.vocabulary().values()), Some(*value));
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
