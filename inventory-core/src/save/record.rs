//! The records that hold containers and items in a save and on the wire.
//!
//! They are flat: the contents of an item are a container that names that item as its holder.
//! `write.rs` fills the records, and `read.rs` reads them.

use definition_kit::saved::{Name, Real, SavedData, Whole};
use serde::{Deserialize, Serialize};

use crate::ItemId;

definition_kit::records! {
    /// The containers of some owners, with all that is in them.
    pub struct SavedInventory {
        pub(super) last_item: Whole,
        /// A save has each container after the one that its host lies in. A load takes any order.
        pub containers: Vec<SavedContainer>,
    }

    /// One container, with the piles directly in it.
    pub struct SavedContainer {
        /// What it belongs to.
        pub of: SavedHolder,
        pub(super) layout: Name,
        pub(super) selected: Option<SavedSlot>,
        /// The limits of slots and weight. Only a replica gets them, as it cannot ask every
        /// provider.
        pub(super) limits: Option<(u16, Option<Real>)>,
        /// Its piles.
        #[serde(default)]
        pub items: Vec<SavedItem>,
    }

    /// A load finds a tagged slot by its tag, wherever today's layout has it.
    pub(super) struct SavedSlot {
        pub(super) number: u32,
        pub(super) tag: Option<Name>,
    }

    /// One pile, without what it holds.
    pub struct SavedItem {
        pub(super) id: Whole,
        pub(super) item: Name,
        pub(super) units: u32,
        pub(super) slot: SavedSlot,
        #[serde(default)]
        pub(super) counters: Vec<(Name, Whole<i64>)>,
        #[serde(default)]
        pub(super) tags: Vec<Name>,
        pub(super) state: Option<Name>,
        pub(super) instance: Option<SavedData>,
    }
}

/// What a saved container belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SavedHolder {
    /// An owner, who has it under this name.
    Owner(Whole, Name),
    /// An item.
    Item(Whole),
}

impl Default for SavedHolder {
    fn default() -> Self {
        Self::Item(Whole(0))
    }
}

impl SavedInventory {
    /// How many piles there are, at any depth.
    pub fn pile_count(&self) -> usize {
        self.containers.iter().map(|container| container.items.len()).sum()
    }
}

impl SavedItem {
    /// Its id.
    pub fn id(&self) -> ItemId {
        ItemId::new(self.id.0)
    }
}
