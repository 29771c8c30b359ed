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
    AbilitySystem, Activation, ActivationError, ActiveEffect, ActorError, ActorEvent,
    ActorEventKind, ActorId, ActorMut, ActorView, Application, ApplyError, ArchetypeDef,
    ArchetypeDefinition, ArchetypeId, Attempt, AttributeChange, AttributeDef, AttributeDefinition,
    AttributeHooks, AttributeId, AttributeMagnitude, AttributeSetDef, AttributeSetDefinition,
    AttributeSetId, BaseWrite, Behavior, BoundDef, Calculation, Capture, Cause, CuePhase, CurveDef,
    CustomMagnitude, Damage, Data, DurationPolicy, EffectContext, EffectDef, EffectDefinition,
    EffectError, EffectEvent, EffectHandle, EffectId, EffectQuery, EffectQueryDef, EffectSpec,
    ExecutedModifier, Execution, ExecutionContext, ExpirationPolicy, ExplainedModifier,
    Explanation, GameplayEvent, Gauge, HealthPools, HookContext, Host, InputId, Instancing,
    Interpolation, Key, Learning, MagnitudeDef, ModifierDef, ModifierOrigin, NewEvent, NoSuchActor,
    Op, PeriodPolicy, Problems, Remaining, ReplicationMode, Requirement, RunEvent, RunHandle,
    SourceKey, SourceObject, SpecEvent, SpecHandle, StackBy, StackingDef, Suppression, Tag,
    TagQueryDef, TagSet, TickError, UnclampedValue, UnknownName, ValueName, Variable, VariableType,
    Visibility,
};
pub use content::{Content, ContentBuilder, ContentError};
pub use definition_kit::{DataError, Definitions, Fragments, KeyPath, Problem};
pub use gameplay_tags::{BadTag, HasTags, NameId, Names, OwnedKey, TagQuery, TagTable, TagTerm};
pub use inventory_core::{
    AddContainerError, BindError, CapacityDef, CapacityProvider, CapacityQuery, CapacitySource,
    ContainerId, ContainerName, ContainerRef, ContainerRule, ContainerView, Context, ExtractedItem,
    FilterMiss, Inventory, InventoryCatalog, InventoryEvent, ItemDef, ItemDefinition, ItemId,
    ItemKind, ItemQuery, ItemRef, ItemView, LayoutDef, LayoutDefinition, LayoutId, Location,
    MAX_NESTING, MAX_SLOTS, Measure, NewItem, Observer, ObserverHandler, Operation, OwnerId,
    PileChange, Place, Placement, PlacementFilter, PlacementFilterDef, Receipt, Refusal, RuleQuery,
    SlotDef, SlotDefinition, SlotRef, Transaction, TransactionError,
};
pub use inventory_gas::{
    ArchetypeContainers, AttributeView, BonusDef, ConsumeDef, Event, EventRef, GearCatalog,
    GearSource, GrantDef, GrantReport, Granted, ItemAbility, ItemGrants, ItemSetDef, ItemSetId,
    LayoutWeight, Links, Preview, PreviewedAttribute, SetReport, SourceResolver, Verdict, Why,
    actor_of, item_key, owner_of,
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
    pub use ability_system::__private::Hosted;
    pub use gameplay_tags::__private::Resolve;

    pub use crate::content::source::read_text;
}

/// The Rust in the README and the manual is compiled and run.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/inventory.md")]
    struct Inventory;
    #[doc = include_str!("../docs/effects.md")]
    struct Effects;
    #[doc = include_str!("../docs/abilities.md")]
    struct Abilities;
    #[doc = include_str!("../docs/saves.md")]
    struct Saves;
    #[doc = include_str!("../docs/multiplayer.md")]
    struct Multiplayer;
    #[doc = include_str!("../docs/commands.md")]
    struct Commands;
}
