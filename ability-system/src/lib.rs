//! Attributes, effects, abilities, cues, health and stamina, for any engine or none.
//!
//! An [`AbilityCatalog`] holds the definitions, and an [`AbilitySystem`] the actors and their
//! timers. The game passes time in and drains [`ActorEvent`]s out. When a call returns, all that
//! follows from it has been worked out.
//!
//! ```
//! use std::time::Duration;
//! use ability_system::*;
//!
//! let poison = EffectDef::timed(3.0).period(1.0).modifier(ModifierDef::add("IncomingDamage", "5 * level"));
//! let catalog = AbilityCatalog::builder()
//!     .effect("poison", poison)
//!     .archetype("rat", ArchetypeDef::new().attribute_sets(["Health"]))
//!     .build()?;
//!
//! // `()` is the host of a system that has no inventory around it.
//! let mut system = AbilitySystem::new(catalog);
//! let rat = system.spawn("rat", &mut ())?;
//! system.actor_mut(rat, &mut ())?.apply(Application::new("poison").level(2.0))?;
//! system.tick(Duration::from_secs(10), &mut ())?;
//! assert_eq!(system.attribute(rat, "Health"), Some(70.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Costs
//!
//! Values are worked out when something changes, so a read by id is a few array lookups. A change
//! refolds only the attributes that it reaches. A tick costs a short sort of the timers that are
//! due, and nothing for any other actor.

mod ability;
mod actor;
mod attribute;
mod catalog;
mod code;
mod definition;
mod effect;
mod error;
mod event;
mod formula;
mod grant;
mod host;
mod id;
mod in_place;
mod queue;
mod role;
mod rounding;
mod save;
mod source;
mod step;
mod system;
mod time;
mod timer;
mod values;
mod vitals;

pub use ability::{
    AbilityRun, AbilitySpec, Activation, ActivationAttempt, ActivationError, Behavior, Cast, Cause,
    GameplayEvent, Learning, NewEvent, Variable, VariableType,
};
pub use actor::{ActorMut, ActorView, Cooldown, CueInForce, EffectKind};
pub use attribute::{
    AttributeChange, AttributeHooks, BaseWrite, ExecutedModifier, ExplainedModifier, Explanation,
    Gauge, HookContext, ModifierOrigin, UnclampedValue,
};
pub use catalog::{
    AbilityCatalog, AbilityCatalogBuilder, AbilityDefinition, ArchetypeDefinition,
    AttributeDefinition, AttributeSetDefinition, EffectDefinition,
};
pub use code::{Attempt, Calculation, CustomMagnitude, Execution, ExecutionContext, Requirement};
use definition::Side;
pub use definition::{
    AbilityDef, ArchetypeDef, AttributeDef, AttributeMagnitude, AttributeSetDef, BoundDef, Capture,
    ConditionDef, CurveDef, DurationPolicy, EffectDef, EffectQueryDef, EndsWith, EventClockDef,
    ExpirationPolicy, Instancing, Interpolation, MagnitudeDef, ModifierDef, Op, PeriodPolicy,
    PulseDef, Recharge, ReplicationMode, SpanDef, StackBy, StackingDef, TriggerFrom,
};
#[doc(inline)]
pub use definition_kit::saved::{Adjustment, AdjustmentKind, Inconsistent, Report};
pub use definition_kit::{
    Data, DataError, Definitions, Fragments, KeyPath, Problem, Problems, Severity, UnknownName,
    ValueName, Visibility,
};
pub use effect::{
    ActiveEffect, Application, ApplyError, EffectContext, EffectError, EffectQuery, EffectSpec,
    Suppression,
};
pub use error::{ActorError, NoSuchActor, TickError};
pub use event::{ActorEvent, ActorEventKind, CuePhase, EffectEvent, RunEvent, Shot, SpecEvent};
pub use gameplay_tags::{
    BadTag, HasTags, Key, NameId, Names, OwnedKey, Tag, TagQuery, TagQueryDef, TagSet, TagTable,
    TagTerm,
};
pub use host::Host;
pub use id::{
    AbilityId, ActorId, ArchetypeId, AttributeId, AttributeSetId, EffectHandle, EffectId, InputId,
    RunHandle, SpecHandle,
};
pub use save::{AbilitySave, SpecSave};
pub use source::{SourceKey, SourceObject};
pub use system::AbilitySystem;
pub use time::Remaining;
pub use values::CallerValues;
pub use vitals::{Damage, HealthPools};

/// Plumbing for Panoply's other crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::ability::{Bill, BillError, HasValues, RunHost, ServerOnly};
    pub use crate::actor::WatchActors;
    pub use crate::attribute::{Term, fold_terms};
    pub use crate::catalog::{
        CompileAbilities, Dependencies, Grantable, LintArchetype, LintEffect, Price, PriceDef,
        ReferToAbilities, UnnamedEffect, check_channel, list, unnamed_effect,
    };
    pub use crate::definition::CostDef;
    pub use crate::formula::{Formula, FormulaScope, Gate, Operand, is_roll_alias, roll_alias};
    pub use crate::grant::{
        Appraisal, AppraisedModifier, AppraisedSpan, Change, Grant, ModifierHandle,
    };
    pub use crate::host::{Claim, HostProtocol, Stocking};
    pub use crate::save::*;
    pub use crate::source::TagObject;
    pub use crate::system::Hosted;
}

/// The most applied effects, and the most running activations, on one actor.
const MOST_PER_ACTOR: usize = 4096;
