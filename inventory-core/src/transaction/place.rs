//! How operations name items, containers and slots.

use gameplay_tags::{Key, OwnedKey, Tag};

use crate::{ContainerId, ItemId};

/// A pile that an operation names. An [`ItemId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemRef {
    /// The pile of this id.
    Id(ItemId),
    /// The [item](crate::Receipt::item) of an earlier operation of the same transaction, which are
    /// numbered from 0.
    ResultOf(usize),
}

impl ItemRef {
    /// The container that this pile holds.
    #[inline]
    pub fn contents(self) -> ContainerRef {
        match self {
            Self::Id(item) => ContainerRef::Id(ContainerId::contents_of(item)),
            Self::ResultOf(operation) => ContainerRef::ContentsOfResult(operation),
        }
    }

    /// The id, unless it is only known once the transaction runs.
    pub fn id(self) -> Option<ItemId> {
        match self {
            Self::Id(item) => Some(item),
            Self::ResultOf(_) => None,
        }
    }
}

impl From<ItemId> for ItemRef {
    #[inline]
    fn from(item: ItemId) -> Self {
        Self::Id(item)
    }
}

/// A container that an operation names. A [`ContainerId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContainerRef {
    /// The container of this id.
    Id(ContainerId),
    /// The one held by the [result](ItemRef::ResultOf) of an earlier operation.
    ContentsOfResult(usize),
}

impl ContainerRef {
    /// One of its slots, by number or by exact tag.
    #[inline]
    pub fn slot(self, slot: impl Into<SlotRef>) -> Place {
        Place { container: self, slot: Some(slot.into()) }
    }

    /// The id, unless it is only known once the transaction runs.
    pub fn id(self) -> Option<ContainerId> {
        match self {
            Self::Id(container) => Some(container),
            Self::ContentsOfResult(_) => None,
        }
    }
}

impl From<ContainerId> for ContainerRef {
    #[inline]
    fn from(container: ContainerId) -> Self {
        Self::Id(container)
    }
}

impl ContainerId {
    /// One of its slots, by number or by exact tag.
    #[inline]
    pub fn slot(self, slot: impl Into<SlotRef>) -> Place {
        ContainerRef::Id(self).slot(slot)
    }
}

/// A slot of some container. A number, a [`Tag`] or a tag's name converts into one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotRef {
    /// The slot of this number, from 0.
    Index(usize),
    /// The first slot with exactly this tag.
    Tag(OwnedKey<Tag>),
}

impl From<usize> for SlotRef {
    #[inline]
    fn from(slot: usize) -> Self {
        Self::Index(slot)
    }
}

impl From<Tag> for SlotRef {
    #[inline]
    fn from(tag: Tag) -> Self {
        Self::Tag(tag.to_ref())
    }
}

impl From<&str> for SlotRef {
    fn from(tag: &str) -> Self {
        Self::Tag(tag.to_ref())
    }
}

/// A container, and perhaps one of its slots: `bag`, `bag.slot(2)`, `worn.slot("Slot.Head")`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    container: ContainerRef,
    slot: Option<SlotRef>,
}

impl Place {
    /// The container.
    #[inline]
    pub fn container(&self) -> ContainerRef {
        self.container
    }

    /// The slot, if one is named.
    #[inline]
    pub fn slot(&self) -> Option<&SlotRef> {
        self.slot.as_ref()
    }
}

impl From<ContainerRef> for Place {
    #[inline]
    fn from(container: ContainerRef) -> Self {
        Self { container, slot: None }
    }
}

impl From<ContainerId> for Place {
    #[inline]
    fn from(container: ContainerId) -> Self {
        ContainerRef::Id(container).into()
    }
}
