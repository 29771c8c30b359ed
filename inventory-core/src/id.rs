//! The ids of owners, items, containers and definitions.

use std::fmt;

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use definition_kit::json;
use gameplay_tags::name_id;
use serde::{Deserialize, Serialize};

name_id! {
    /// The name of an item definition.
    pub struct ItemKind: "item";
    /// The name of a container layout.
    pub struct LayoutId: "container layout";
    /// What an owner calls one of its containers: `bag`, `worn`.
    pub struct ContainerName: "container";
    /// The name of an affix.
    pub struct AffixId: "affix";
    /// The name of a rarity.
    pub struct RarityId: "rarity";
    /// The affixes that a rarity draws from together.
    pub(crate) struct AffixPool: "pool";
    /// The affixes of which an item has at most one.
    pub(crate) struct AffixGroup: "group";
}

/// Whoever has containers: a player, a chest, an account. When an inventory is used by itself,
/// the game chooses the number. With an ability system, it is the number of an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(
    feature = "reflect",
    reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)
)]
pub struct OwnerId(#[serde(with = "json::id")] u64);

impl OwnerId {
    /// The owner of this number.
    #[inline]
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// Its number.
    #[inline]
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for OwnerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "owner {}", self.0)
    }
}

/// One pile, wherever it goes. Ids count up from 1 and are never reused, so a lower one is older.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(
    feature = "reflect",
    reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)
)]
pub struct ItemId(#[serde(with = "json::id")] u64);

impl ItemId {
    /// The id of this number.
    #[inline]
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// Its number.
    #[inline]
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "item {}", self.0)
    }
}

/// A container, identified by the owner or item that has it. The id stays valid after a load, and
/// in a fork.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, PartialEq, Hash))]
pub struct ContainerId {
    // These fields encode a `Holder`. Unlike that enum, they compare and hash without a branch.
    pub(crate) number: u64,
    pub(crate) name: ContainerName,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Holder {
    Owner(OwnerId, ContainerName),
    Item(ItemId),
}

/// Stands for the name of a container that an item holds.
const CONTENTS: ContainerName = ContainerName(u32::MAX);

impl ContainerId {
    /// The container that an owner has under a name.
    #[inline]
    pub const fn named(owner: OwnerId, name: ContainerName) -> Self {
        Self { number: owner.0, name }
    }

    /// The container that an item holds.
    #[inline]
    pub const fn contents_of(item: ItemId) -> Self {
        Self { number: item.0, name: CONTENTS }
    }

    #[inline]
    pub(crate) const fn holder(self) -> Holder {
        match self.name {
            CONTENTS => Holder::Item(ItemId(self.number)),
            name => Holder::Owner(OwnerId(self.number), name),
        }
    }

    /// The owner and name, unless an item holds it.
    #[inline]
    pub const fn owner_and_name(self) -> Option<(OwnerId, ContainerName)> {
        match self.holder() {
            Holder::Owner(owner, name) => Some((owner, name)),
            Holder::Item(_) => None,
        }
    }

    /// The item that holds it, if one does.
    #[inline]
    pub const fn host(self) -> Option<ItemId> {
        match self.holder() {
            Holder::Owner(..) => None,
            Holder::Item(item) => Some(item),
        }
    }
}

impl fmt::Debug for ContainerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ContainerId").field(&self.holder()).finish()
    }
}

impl fmt::Display for ContainerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.holder() {
            Holder::Owner(owner, _) => write!(f, "a container of {owner}"),
            Holder::Item(item) => write!(f, "the contents of {item}"),
        }
    }
}
