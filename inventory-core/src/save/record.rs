//! The records that hold containers and items in a save and on the wire.
//!
//! They are flat: the contents of an item are a container that names that item as its holder.
//! `write.rs` fills the records, and `read.rs` reads them.

use definition_kit::saved::{Name, Reader, Real, SavedData, Whole, Writer};
use serde::{Deserialize, Serialize};

use crate::id::Holder;
use crate::{ContainerId, InventoryCatalog, ItemId, OwnerId};

definition_kit::records! {
    /// The containers of some owners, with all that is in them.
    pub struct SavedInventory {
        pub(super) last_item: Whole,
        /// A save has each container after the one that its host lies in. A load takes any order.
        pub containers: Vec<SavedContainer>,
        /// Whether its piles list their cleared counters, which those of format 1 do not.
        #[serde(default)]
        pub(super) lists_cleared: bool,
        /// The moment of the save, as the past of a pile counts them.
        #[serde(default)]
        pub(super) moment: Whole,
        /// The piles that play had left where they could not enter, which a load does not report.
        #[serde(default)]
        pub(super) outgrown: Option<Vec<Whole>>,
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
        /// The columns and rows of a grid, which also only a replica gets.
        #[serde(default)]
        pub(super) grid: Option<(u16, u16)>,
    }

    /// A load finds a tagged slot by its tag, wherever today's layout has it.
    pub(super) struct SavedSlot {
        pub(super) number: u32,
        pub(super) tag: Option<Name>,
        /// In a grid: the column, the row and the degrees of the turn. The number is then 0.
        #[serde(default)]
        pub(super) cell: Option<(u16, u16, u16)>,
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
        /// The counters that it must not gain from its definition.
        #[serde(default)]
        pub(super) cleared: Vec<Name>,
        /// Where its units may have come from: the first of a run of ids, how many more the run has,
        /// and the latest moment.
        #[serde(default)]
        pub(super) inflows: Vec<(Whole, Whole, Whole)>,
        /// Restores that may have brought its units back: the pile, the moment of the save, and that
        /// of the restore.
        #[serde(default)]
        pub(super) returns: Vec<(Whole, Whole, Whole)>,
        #[serde(default)]
        pub(super) rarity: Option<Name>,
        #[serde(default)]
        pub(super) affixes: Vec<SavedAffix>,
        /// Whether its requirement was unmet. A load starts from this and then judges again. A
        /// replica may not see enough to judge.
        #[serde(default)]
        pub(super) switched_off: bool,
        /// The items that some of its units were, before they were turned into another.
        #[serde(default)]
        pub(super) former_items: Vec<Name>,
    }

    /// One affix of a pile.
    pub(super) struct SavedAffix {
        pub(super) affix: Name,
        #[serde(default)]
        pub(super) rolls: Vec<(Name, Whole<i64>)>,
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

impl SavedHolder {
    /// What a container belongs to, by name.
    pub fn of(container: ContainerId, catalog: &InventoryCatalog, writer: &mut Writer) -> Self {
        match container.holder() {
            Holder::Owner(owner, name) => {
                Self::Owner(Whole(owner.get()), writer.name(catalog.container_names(), name))
            }
            Holder::Item(item) => Self::Item(Whole(item.get())),
        }
    }

    /// The container, which may not exist.
    pub fn read(&self, catalog: &InventoryCatalog, reader: &mut Reader<'_>) -> ContainerId {
        match self {
            Self::Owner(owner, name) => ContainerId::named(
                OwnerId::new(owner.0),
                reader.interned(catalog.container_names(), name),
            ),
            Self::Item(item) => ContainerId::contents_of(ItemId::new(item.0)),
        }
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
