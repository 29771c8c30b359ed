//! Items that grant effects, abilities and attribute sets while they sit somewhere, and take them
//! back when they leave.
//!
//! A [`LinkedInventory`] is an inventory that is also the [`Host`](ability_system::Host) of an
//! ability system. Grants are never fired by events. After any change the bridge works out from the
//! state what should be granted, compares that with what is, and applies the difference.
//!
//! ```
//! use ability_system::*;
//! use inventory_core::*;
//! use inventory_gas::*;
//!
//! let mut gear = GearCatalogBuilder::new();
//! gear.abilities()
//!     .attribute_set("Combat", AttributeSetDef::new().attribute("Armor", 5.0))
//!     .effect("plated", EffectDef::infinite().modifier(ModifierDef::add("Armor", 10.0)))
//!     .archetype("knight", ArchetypeDef::new().attribute_sets(["Combat"]).container("worn", "head"));
//! gear.inventory()
//!     .layout("head", LayoutDef::new("Container.Equipment", 1).state("Equipped"))
//!     .item("helm", ItemDef::new().grant(GrantDef::effect("plated").states(["Equipped"])));
//! let catalog = gear.build()?;
//!
//! let mut system = AbilitySystem::new(catalog.abilities().clone());
//! let mut items = LinkedInventory::new(catalog);
//! let knight = system.spawn("knight", &mut items)?;
//! let worn = items.inventory().find_container(owner_of(knight), "worn").unwrap();
//!
//! items.commit(&mut system, &Transaction::new().give(worn, "helm"))?;
//! assert_eq!(system.attribute(knight, "Armor"), Some(15.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Costs
//!
//! A transaction marks the items that it touched, and only those are looked at. Linking, ending
//! play and a full reconcile look at every item of the owners concerned. An ability that consumes
//! other piles searches what its actor's owners carry.

mod attribute_view;
mod behavior;
mod capacity;
mod catalog;
mod cost;
mod definition;
mod event;
mod host;
mod item_set;
mod ledger;
mod linked;
mod links;
mod preview;
mod reconcile;
mod replica;
mod save;
mod source;
mod weight;
mod why;

pub use {ability_system, inventory_core};

pub use attribute_view::AttributeView;
pub use behavior::ItemAbility;
pub use catalog::{GearCatalog, GearCatalogBuilder, Granted, ItemSetId};
pub use definition::{
    ArchetypeContainers, BonusDef, ConsumeDef, GrantDef, ItemGrants, ItemSetDef, LayoutWeight,
};
pub use event::{Event, EventRef};
pub use linked::LinkedInventory;
pub use links::{Links, actor_of, owner_of};
pub use preview::{Preview, PreviewedAttribute};
pub use save::GearSave;
pub use source::{GearSource, SourceResolver, item_key};
pub use why::{GrantReport, SetReport, Verdict, Why};

/// Plumbing for Panoply's other crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::catalog::{ArchetypeContainers, CompileGear};
    pub use crate::definition::{Containers, EquipIf, Grants, WeightAttribute};
    pub use crate::linked::OwnersIn;
    pub use crate::replica::RebuildGear;
    pub use crate::save::*;
}
