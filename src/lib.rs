//! An inventory whose items grant effects, abilities and attribute sets while they sit somewhere,
//! and take them back when they leave.
//!
//! [`Content`] is what designers write, and a [`Realm`] is one game played with it. Start with the
//! [`prelude`]. All else that a game may need from the crates below is re-exported here.

pub mod command;
pub mod content;
pub mod net;
mod realm;
pub mod save;

pub use ability_system::{
    AbilityCatalog, AbilityDef, AbilityDefinition, AbilityId, AbilityRun, AbilitySpec,
    AbilitySystem, Activation, ActivationAttempt, ActivationError, ActiveEffect, ActorError,
    ActorEvent, ActorEventKind, ActorId, ActorMut, ActorView, Application, ApplyError,
    ArchetypeDef, ArchetypeDefinition, ArchetypeId, Attempt, AttributeChange, AttributeDef,
    AttributeDefinition, AttributeHooks, AttributeId, AttributeMagnitude, AttributeSetDef,
    AttributeSetDefinition, AttributeSetId, BaseWrite, Behavior, BoundDef, Calculation,
    CallerValues, Capture, Cast, Cause, ConditionDef, Cooldown, CueInForce, CuePhase, CurveDef,
    CustomMagnitude, Damage, Data, DurationPolicy, EffectContext, EffectDef, EffectDefinition,
    EffectError, EffectEvent, EffectHandle, EffectId, EffectKind, EffectQuery, EffectQueryDef,
    EffectSpec, EndsWith, EventClockDef, ExecutedModifier, Execution, ExecutionContext,
    ExpirationPolicy, ExplainedModifier, Explanation, GameplayEvent, Gauge, HealthPools,
    HookContext, Host, InputId, Instancing, Interpolation, Key, Learning, MagnitudeDef,
    ModifierDef, ModifierOrigin, NewEvent, NoSuchActor, Op, PeriodPolicy, Problems, PulseDef,
    Recharge, Remaining, ReplicationMode, Requirement, RunEvent, RunHandle, Shot, SourceKey,
    SourceObject, SpanDef, SpecEvent, SpecHandle, StackBy, StackingDef, Suppression, Tag,
    TagQueryDef, TagSet, TickError, TriggerFrom, UnclampedValue, UnknownName, ValueName, Variable,
    VariableType, Visibility,
};
pub use content::{Content, ContentBuilder, ContentError};
pub use definition_kit::{DataError, Definitions, Fragments, KeyPath, Problem};
pub use gameplay_tags::{BadTag, HasTags, NameId, Names, OwnedKey, TagQuery, TagTable, TagTerm};
pub use inventory_core::{
    AddContainerError, Affix, AffixDef, AffixDefinition, AffixId, BadTurn, BindError, CapacityDef,
    CapacityProvider, CapacityQuery, CapacitySource, Cell, ContainerId, ContainerName,
    ContainerRef, ContainerRule, ContainerView, Context, Dice, ExtractedItem, FilterMiss, GridSize,
    Inventory, InventoryCatalog, InventoryEvent, ItemDef, ItemDefinition, ItemId, ItemKind,
    ItemQuery, ItemRef, ItemView, LayoutDef, LayoutDefinition, LayoutId, Location, MAX_NESTING,
    MAX_SLOTS, Measure, NewAffix, NewItem, Observer, ObserverHandler, Operation, OwnerId,
    PileChange, Place, Placement, PlacementFilter, PlacementFilterDef, RarityDef, RarityDefinition,
    RarityId, Receipt, Refusal, RuleQuery, Shape, SlotDef, SlotDefinition, SlotRef, Transaction,
    TransactionError, Turn, UnitLimit, WholeRange,
};
pub use inventory_gas::{
    AffixGrants, AmountDef, ArchetypeContainers, AttributeView, BestError, BestOutfit, BonusDef,
    ChangeDef, ConsumeDef, Craft, Deal, DealError, Dealt, Dropped, Event, EventRef, Fact,
    GearCatalog, GearSource, GrantDef, GrantReport, Granted, Ground, GroundDrop, GroundError,
    Interval, ItemAbility, ItemChange, ItemGrants, ItemSetDef, ItemSetId, LayoutShop, LayoutWeight,
    Line, LineOrigin, Links, Loot, LootDef, LootEntryDef, LootError, LootId, Odds, Piles, Preview,
    PreviewedAttribute, Purchase, RecipeDef, RecipeDefinition, RecipeId, Sale, SetReport, ShopDef,
    Shortage, SourceResolver, StatModifierDef, Subject, ToolDef, ToolDefinition, Tooltip,
    TradeVersion, TradeView, Unmet, UseOutcome, Verdict, Ware, Why, Workbench, actor_of, item_key,
    owner_of,
};
pub use realm::{FindContainerError, Realm};

/// What nearly every game needs. The rest is at the crate's root and in its modules.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Activation, ActorEvent, ActorId, Application, ContainerId, Content, Event, InventoryEvent,
        ItemId, NewItem, Realm, Transaction,
    };
}

/// Plumbing for Panoply's command line and its Bevy plugin. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::net::replica::WatchReplica;
    pub use crate::net::server::ReceiveInSteps;
    pub use crate::realm::{ExcerptRealm, WatchRealm};
    pub use ability_system::__private::Hosted;
    pub use gameplay_tags::__private::Resolve;

    pub use crate::command::query::unknown_name;
    pub use crate::content::listing::{Listing, keep_listing, listing_of};
    pub use crate::content::source::read_text;
    pub use crate::save::file::is_other_file;
    pub use crate::save::realm::stand_in_content;
}

/// The Rust in the README and the manual is compiled and run.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/inventory.md")]
    struct Inventory;
    #[doc = include_str!("../docs/gear.md")]
    struct Gear;
    #[doc = include_str!("../docs/economy.md")]
    struct Economy;
    #[doc = include_str!("../docs/effects.md")]
    struct Effects;
    #[doc = include_str!("../docs/abilities.md")]
    struct Abilities;
    #[doc = include_str!("../docs/combat.md")]
    struct Combat;
    #[doc = include_str!("../docs/action.md")]
    struct Action;
    #[doc = include_str!("../docs/saves.md")]
    struct Saves;
    #[doc = include_str!("../docs/multiplayer.md")]
    struct Multiplayer;
    #[doc = include_str!("../docs/commands.md")]
    struct Commands;
}
