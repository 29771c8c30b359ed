//! Items, containers, slots and all-or-nothing transactions for games.
//!
//! Definitions are compiled once into an [`InventoryCatalog`]. One [`Inventory`] holds the
//! containers of every owner, so a trade is an ordinary [`Transaction`]: all of it happens, or
//! none.
//!
//! ```
//! use inventory_core::*;
//!
//! let catalog = InventoryCatalogBuilder::new()
//!     .item("helm", ItemDef::new().tags(["Item.Helm"]).weight(2.5))
//!     .layout("backpack", LayoutDef::new("Container.Bag", 20).max_weight(50))
//!     .layout(
//!         "paperdoll",
//!         LayoutDef::tagged("Container.Equipment", [SlotDef::new("Slot.Head")]).state("Equipped"),
//!     )
//!     .build()?;
//!
//! let mut inventory = Inventory::new(catalog);
//! let hero = OwnerId::new(1);
//! let bag = inventory.add_container(hero, "bag", "backpack", Context::EMPTY)?;
//! let worn = inventory.add_container(hero, "worn", "paperdoll", Context::EMPTY)?;
//!
//! let helm = inventory.commit(&Transaction::new().give(bag, "helm"))?.item(0).unwrap();
//! inventory.commit(&Transaction::new().equip(helm, worn))?;
//! assert_eq!(inventory.query(hero).state("Equipped").units(), 1);
//!
//! let too_many = Transaction::new().give(bag, NewItem::new("helm").units(21));
//! assert_eq!(inventory.commit(&too_many).unwrap_err().reason(), "no_room");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Costs
//!
//! | Call | Cost follows |
//! |---|---|
//! | move, equip, swap, split, merge, set, select | the tagged slots of the containers, never their other piles |
//! | give, transfer, take | one byte comparison for each slot up to the last one in use |
//! | a search for a place in a grid | the cells of the item, for each 64 cells of the grid |
//! | a pile with contents | the same; its contents too if it goes deeper or to another owner |
//! | a refusal | what the transaction had done until then |
//! | a view, a weight, an [`Observer`] whose owner has not changed | nothing |
//!
//! With ids in place of names no text is touched, and once its buffers have grown a transaction
//! that only moves piles allocates nothing. A container's memory follows the most piles that it
//! has held, not its capacity.

mod affix;
mod catalog;
mod commit;
mod definition;
mod event;
mod extracted;
mod goods;
mod grid;
mod id;
mod inventory;
mod lineage;
mod marks;
mod observer;
mod past;
mod placement;
mod query;
mod queue;
mod rule;
mod save;
mod shown;
mod slots;
mod state;
mod store;
mod transaction;
mod view;
mod weight;

pub use capacity_registry::{
    BindError, CapacityProvider, CapacityQuery, CapacitySource, Context, Measure,
};
#[doc(inline)]
pub use definition_kit::saved::{Adjustment, AdjustmentKind, Inconsistent, Report};
pub use definition_kit::{
    Data, DataError, Definitions, Fragments, KeyPath, Problem, Problems, Severity, UnknownName,
    ValueName, Visibility,
};
pub use gameplay_tags::{
    BadTag, HasTags, Key, NameId, Names, OwnedKey, Tag, TagQuery, TagQueryDef, TagSet, TagTable,
    TagTerm,
};

pub use affix::{Affix, Dice, NewAffix};
pub use catalog::{InventoryCatalog, InventoryCatalogBuilder};
pub use definition::{
    AffixDef, AffixDefinition, CapacityDef, ItemDef, ItemDefinition, LayoutDef, LayoutDefinition,
    RarityDef, RarityDefinition, SlotDef, SlotDefinition, UnitLimit, WholeRange,
};
pub use event::{InventoryEvent, Location, PileChange};
pub use extracted::ExtractedItem;
pub use grid::{BadTurn, Cell, GridSize, Shape, Turn};
pub use id::{AffixId, ContainerId, ContainerName, ItemId, ItemKind, LayoutId, OwnerId, RarityId};
pub use inventory::{AddContainerError, Inventory};
pub use observer::{Observer, ObserverHandler};
pub use placement::{FilterMiss, Placement, PlacementFilter, PlacementFilterDef};
pub use query::ItemQuery;
pub use rule::{ContainerRule, RuleQuery};
pub use save::InventorySave;
pub use transaction::{
    ContainerPath, ContainerRef, ItemRef, NamedOperation, NewItem, Operation, Place, Receipt,
    Refusal, SlotRef, Transaction, TransactionError,
};
pub use view::{ContainerView, ItemView};

/// Plumbing for Panoply's other crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::affix::{LendRandom, RollItems};
    pub use crate::catalog::{CompileItems, ItemVocabulary};
    pub use crate::commit::{Parcel, StartingItem, Stocker};
    pub use crate::definition::{
        ProvidedCapacity, ProviderArguments, RollNames, UseRange, WrittenName,
    };
    pub use crate::inventory::Follow;
    pub use crate::lineage::Lineage;
    pub use crate::marks::{MarkReach, Marks};
    pub use crate::placement::CompileFilter;
    pub use crate::queue::StampedEvents;
    pub use crate::save::*;
    pub use crate::shown::ShownItems;
    pub use crate::state::state_tag;
    pub use crate::view::{FollowItem, Makeup};
}

/// The most slots that a container can have, and the most cells of a grid.
pub const MAX_SLOTS: usize = 65_535;

/// How many containers that items hold may lie one inside the other.
pub const MAX_NESTING: usize = 16;
