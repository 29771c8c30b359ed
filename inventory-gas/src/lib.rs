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
//! other piles searches what its actor's owners carry. Each round of judging requirements copies
//! the actor that wears such items.

mod attribute_view;
mod behavior;
mod best;
mod capacity;
mod catalog;
mod cost;
mod deal;
mod definition;
mod event;
mod fork;
mod ground;
mod host;
mod item_set;
mod ledger;
mod linked;
mod links;
mod loot;
mod preview;
mod reconcile;
mod replica;
mod requirement;
mod save;
mod sheet;
mod source;
mod starting;
mod subject;
mod tooltip;
mod trade;
mod weight;
mod why;

pub use {ability_system, inventory_core};

pub use attribute_view::AttributeView;
pub use behavior::ItemAbility;
pub use best::{BestError, BestOutfit};
pub use catalog::{
    GearCatalog, GearCatalogBuilder, Granted, ItemChange, ItemSetId, LootId, Piles,
    RecipeDefinition, RecipeId, ToolDefinition,
};
pub use deal::{
    Craft, Deal, DealError, Dealt, NamedDeal, Purchase, Sale, Shortage, Ware, Workbench,
};
pub use definition::{
    AffixGrants, AmountDef, ArchetypeContainers, BonusDef, ChangeDef, ConsumeDef, GrantDef,
    ItemGrants, ItemSetDef, LayoutShop, LayoutWeight, LootDef, LootEntryDef, RecipeDef, ShopDef,
    StatModifierDef, ToolDef,
};
pub use event::{Event, EventRef};
pub use ground::{Ground, GroundDrop, GroundError};
pub use linked::LinkedInventory;
pub use links::{Links, actor_of, owner_of};
pub use loot::{Dropped, Loot, LootError, Odds};
pub use preview::{Preview, PreviewedAttribute};
pub use save::GearSave;
pub use source::{GearSource, SourceResolver, item_key};
pub use subject::Subject;
pub use tooltip::{Fact, Interval, Line, LineOrigin, Tooltip, UseOutcome};
pub use trade::{TradeVersion, TradeView};
pub use why::{GrantReport, SetReport, Unmet, Verdict, Why};

/// Plumbing for Panoply's other crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::catalog::{ArchetypeContainers, CompileGear};
    pub use crate::definition::{
        Bonuses, BuiltFrom, Containers, Contents, EquipIf, Grants, ItemPrice, ModifiesHost,
        ModifiesItem, Requires, StartingItems, Stats, WeightAttribute,
    };
    pub use crate::fork::excerpt_for;
    pub use crate::ground::{PlainDrop, SendGround};
    pub use crate::linked::OwnersIn;
    pub use crate::replica::RebuildGear;
    pub use crate::save::*;
    pub use crate::trade::{SavedTrade, SendTrades};
}
