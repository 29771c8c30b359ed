//! How operations name items, containers and slots.

use gameplay_tags::__private::Resolve;
use gameplay_tags::{OwnedKey, Tag};
use serde::{Deserialize, Serialize};

use crate::{Cell, ContainerId, ItemId};

/// A pile that an operation names. An [`ItemId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", expecting = r#"expected an item's id, or {"result_of": N}"#)]
#[non_exhaustive]
pub enum ItemRef {
    /// The [item](crate::Receipt::item) of an earlier operation of the same transaction.
    /// Operations are numbered from 0.
    ResultOf(usize),
    /// The pile of this id.
    #[serde(untagged)]
    Id(ItemId),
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
    /// One of its slots, by number or by exact tag, or a [`Cell`] of its grid.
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
    /// One of its slots, by number or by exact tag, or a [`Cell`] of its grid.
    #[inline]
    pub fn slot(self, slot: impl Into<SlotRef>) -> Place {
        ContainerRef::Id(self).slot(slot)
    }
}

/// A slot of some container. A number, a [`Tag`], a tag's name or a [`Cell`] converts into one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a slot's number or tag, or a cell")]
#[non_exhaustive]
pub enum SlotRef {
    /// The slot of this number, from 0. The cells of a grid are numbered row by row.
    Index(usize),
    /// The first slot with exactly this tag.
    Tag(OwnedKey<Tag>),
    /// A cell of a grid.
    Cell(Cell),
}

impl From<Cell> for SlotRef {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place<Container = ContainerRef> {
    #[serde(flatten)]
    pub(super) container: Container,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) slot: Option<SlotRef>,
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
