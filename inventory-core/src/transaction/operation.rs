//! The operations of a transaction, as data.

use definition_kit::json::{self, is_default};
use definition_kit::{Data, ValueName};
use gameplay_tags::{OwnedKey, Tag};
use serde::{Deserialize, Serialize};

use crate::{
    AffixId, ContainerRef, ExtractedItem, ItemKind, ItemRef, NewAffix, NewItem, Place, RarityId,
};

/// One step of a [`Transaction`](crate::Transaction), whose methods make them.
///
/// The type parameters say how it refers to a container and to an extracted pile. They differ from
/// the defaults only in a [`NamedOperation`](crate::NamedOperation), the form that serde can write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[repr(u8)] // A tag of its own is quicker to read than one that is hidden in a field.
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
        /// How many units, or `None` for the whole pile.
        #[serde(default, skip_serializing_if = "is_default", with = "json::optional_whole")]
        units: Option<u64>,
        /// Whether it moves only what fits.
        #[serde(default, skip_serializing_if = "is_default")]
        partial: bool,
    },
    /// See [`Transaction::equip`](crate::Transaction::equip).
    #[non_exhaustive]
    Equip {
        /// The pile.
        item: ItemRef,
        /// Where it goes.
        to: Place<Container>,
        /// Whether it equips only as many units as the slot holds.
        #[serde(default, skip_serializing_if = "is_default")]
        partial: bool,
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
        /// Whether it is an [import](crate::Transaction::import).
        #[serde(default, skip_serializing_if = "is_default")]
        new_ids: bool,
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
    /// See [`Transaction::add_affix`](crate::Transaction::add_affix).
    #[non_exhaustive]
    AddAffix {
        /// The pile.
        item: ItemRef,
        /// The affix, and its fixed rolls.
        #[serde(flatten)]
        affix: NewAffix,
    },
    /// See [`Transaction::remove_affix`](crate::Transaction::remove_affix).
    #[non_exhaustive]
    RemoveAffix {
        /// The pile.
        item: ItemRef,
        /// The affix.
        affix: OwnedKey<AffixId>,
    },
    /// See [`Transaction::roll`](crate::Transaction::roll).
    #[non_exhaustive]
    Roll {
        /// The pile.
        item: ItemRef,
        /// The rarity.
        rarity: OwnedKey<RarityId>,
        /// The level that the affixes must suit.
        #[serde(default = "first_level")]
        level: u32,
    },
    /// See [`Transaction::transfer_all`](crate::Transaction::transfer_all).
    #[non_exhaustive]
    TransferAll {
        /// The container that is emptied.
        from: Container,
        /// The container that is filled.
        to: Container,
        /// Whether it moves only items that lie there already.
        #[serde(default, skip_serializing_if = "is_default")]
        alike: bool,
    },
    /// See [`Transaction::sort`](crate::Transaction::sort).
    #[non_exhaustive]
    Sort {
        /// The container.
        #[serde(flatten)]
        container: Container,
        /// The piles that go first, in this order.
        #[serde(default, skip_serializing_if = "is_default")]
        order: Vec<ItemRef>,
    },
    /// See [`Transaction::add_counter`](crate::Transaction::add_counter).
    #[non_exhaustive]
    AddCounter {
        /// The pile.
        item: ItemRef,
        /// The counter.
        name: OwnedKey<ValueName>,
        /// What is added.
        #[serde(with = "json::whole")]
        amount: i64,
        /// The most that this raises it to.
        #[serde(default, skip_serializing_if = "is_default", with = "json::optional_whole")]
        max: Option<i64>,
    },
    /// See [`Transaction::turn_into`](crate::Transaction::turn_into).
    #[non_exhaustive]
    TurnInto {
        /// The pile.
        item: ItemRef,
        /// Its new definition.
        kind: OwnedKey<ItemKind>,
    },
}

fn first_level() -> u32 {
    1
}

impl<Container: Clone, Pile> Operation<Container, Pile> {
    /// The piles in the inventory that it names.
    pub fn items(&self) -> impl Iterator<Item = ItemRef> + use<Container, Pile> {
        self.subjects().0.into_iter().flatten()
    }

    /// The container that it names. Of a transfer of all, the one that is filled.
    pub fn container(&self) -> Option<Container> {
        self.subjects().1.cloned()
    }

    /// Every container that it names.
    pub fn containers(&self) -> impl Iterator<Item = Container> + use<Container, Pile> {
        let emptied =
            if let Self::TransferAll { from, .. } = self { Some(from.clone()) } else { None };
        emptied.into_iter().chain(self.container())
    }

    /// The instance object that it gives to a pile.
    pub fn instance(&self) -> Option<&Data> {
        match self {
            Self::Give { item, .. } => item.instance.as_ref(),
            Self::SetInstance { instance, .. } => instance.as_ref(),
            _ => None,
        }
    }

    /// Whether it may draw from the lent [`Dice`](crate::Dice).
    #[inline]
    pub fn may_roll(&self) -> bool {
        match self {
            Self::Give { item, .. } => item.has_affixes(),
            Self::AddAffix { .. } | Self::Roll { .. } => true,
            _ => false,
        }
    }

    /// A server checks a client's rights to these, so none may be left out.
    fn subjects(&self) -> ([Option<ItemRef>; 2], Option<&Container>) {
        match self {
            Self::Swap { first, second } | Self::Merge { from: first, into: second } => {
                ([Some(*first), Some(*second)], None)
            }
            Self::Move { item, to }
            | Self::Transfer { item, to, .. }
            | Self::Equip { item, to, .. }
            | Self::Split { item, to, .. } => ([Some(*item), None], Some(&to.container)),
            Self::Destroy { item, .. }
            | Self::Extract { item }
            | Self::SetState { item, .. }
            | Self::SetTags { item, .. }
            | Self::SetCounter { item, .. }
            | Self::AddAffix { item, .. }
            | Self::RemoveAffix { item, .. }
            | Self::Roll { item, .. }
            | Self::AddCounter { item, .. }
            | Self::TurnInto { item, .. }
            | Self::SetInstance { item, .. } => ([Some(*item), None], None),
            Self::Give { to, .. } | Self::Insert { to, .. } | Self::Select { place: to } => {
                ([None, None], Some(&to.container))
            }
            Self::Take { from: container, .. }
            | Self::TransferAll { to: container, .. }
            | Self::Sort { container, .. } => ([None, None], Some(container)),
        }
    }
}
