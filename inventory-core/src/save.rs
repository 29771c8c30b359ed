//! Containers and items in the form that saves and replication carry: flat, by name, and apart
//! from the types that the inventory works with, so that those are free to change.

mod describe;
mod install;
mod read;
mod standalone;
mod write;

use definition_kit::Data;
use definition_kit::saved::{Name, Real};
pub use install::DuplicateItem;
pub use read::Belongings;
use serde::{Deserialize, Serialize};
pub use standalone::InventorySave;

use crate::{ItemId, OwnerId};

/// The containers of some owners, with all that is in them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedInventory {
    last_item: u64,
    containers: Vec<SavedContainer>,
}

/// What a saved container belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum SavedHolder {
    /// An owner, under a name.
    Owner(OwnerId, Name),
    /// An item.
    Item(ItemId),
}

/// One container, with the piles directly in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedContainer {
    of: SavedHolder,
    layout: Name,
    #[serde(default)]
    selected: Option<SavedSlot>,
    /// Only for a replica, which cannot always ask the providers itself: slots, and weight.
    #[serde(default)]
    limits: Option<(u16, Option<Real>)>,
    #[serde(default)]
    items: Vec<SavedItem>,
}

/// A tagged slot is found again by its tag, wherever today's layout has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSlot {
    number: u32,
    #[serde(default)]
    tag: Option<Name>,
}

/// One pile, without what it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedItem {
    id: ItemId,
    item: Name,
    units: u32,
    slot: SavedSlot,
    #[serde(default)]
    counters: Vec<(Name, i64)>,
    #[serde(default)]
    tags: Vec<Name>,
    #[serde(default)]
    state: Option<Name>,
    #[serde(default)]
    instance: Option<Data>,
}

impl SavedInventory {
    /// Puts containers back together, in any order.
    pub fn of(containers: Vec<SavedContainer>) -> Self {
        Self { last_item: 0, containers }
    }

    /// Takes it apart. Each container comes after the one that holds its host.
    pub fn into_containers(self) -> Vec<SavedContainer> {
        self.containers
    }

    /// How many piles there are, at any depth.
    pub fn pile_count(&self) -> usize {
        self.containers.iter().map(|container| container.items.len()).sum()
    }
}

impl SavedContainer {
    /// What it belongs to.
    pub fn holder(&self) -> &SavedHolder {
        &self.of
    }

    /// Its piles, to take out or put back.
    pub fn items_mut(&mut self) -> &mut Vec<SavedItem> {
        &mut self.items
    }
}

impl SavedItem {
    /// Its id.
    pub fn id(&self) -> ItemId {
        self.id
    }
}
