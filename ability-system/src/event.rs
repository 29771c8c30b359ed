//! What the system tells the game.

use gameplay_tags::Tag;

use crate::{
    AbilityId, ActorId, AttributeId, Damage, EffectContext, EffectHandle, EffectId, GameplayEvent,
    RunHandle, SpecHandle,
};

/// Which effect an event is about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectEvent {
    /// The actor that it is applied to.
    pub target: ActorId,
    /// The actor that it comes from.
    pub source: ActorId,
    /// Its definition.
    pub effect: EffectId,
    /// Its level.
    pub level: f64,
    /// The active effect. An instant or a refused one has none.
    pub handle: Option<EffectHandle>,
}

/// Which spec an event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecEvent {
    /// The actor that holds it.
    pub actor: ActorId,
    /// Its definition.
    pub ability: AbilityId,
    /// The spec.
    pub spec: SpecHandle,
}

/// Which activation an event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunEvent {
    /// The actor that runs it.
    pub actor: ActorId,
    /// Its definition.
    pub ability: AbilityId,
    /// The activation.
    pub run: RunHandle,
}

/// When a cue is raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CuePhase {
    /// Its effect executed: play something once.
    Executed,
    /// Its effect came into force: start something.
    Added,
    /// Its effect ended or was suppressed: stop that.
    Removed,
}

macro_rules! events {
    ($($(#[$meta:meta])+ $name:ident $(($payload:ty))? $({ $($fields:tt)* })?,)+) => {
        /// Something that happened. Events are for showing: nothing in the system depends on
        /// whether they are read.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        // A plain tag is quicker to read than one packed into a field. The docs leave this out,
        // because games must not rely on the layout.
        #[cfg_attr(not(doc), repr(u64))]
        pub enum ActorEvent {
            $($(#[$meta])+ $name $(($payload))? $({ $($fields)* })?,)+
        }

        /// A variant of [`ActorEvent`], by which it can be muted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ActorEventKind {
            $(#[doc = concat!("[`ActorEvent::", stringify!($name), "`].")] $name,)+
        }

        impl ActorEventKind {
            /// Every kind, in no order that is promised.
            pub const ALL: &[Self] = &[$(Self::$name),+];
        }

        impl ActorEvent {
            /// Which variant this is.
            #[inline]
            pub fn kind(&self) -> ActorEventKind {
                match self {
                    $(Self::$name { .. } => ActorEventKind::$name,)+
                }
            }
        }
    };
}

events! {
    /// A current value differs from what it was before the step.
    #[non_exhaustive]
    AttributeChanged {
        /// The actor.
        actor: ActorId,
        /// The attribute.
        attribute: AttributeId,
        /// The value before, unless the set has just arrived.
        old: Option<f64>,
        /// The value now, unless the set has left.
        new: Option<f64>,
    },
    /// A tag's count differs from what it was before the step. Parents are reported too.
    #[non_exhaustive]
    TagChanged {
        /// The actor.
        actor: ActorId,
        /// The tag.
        tag: Tag,
        /// The count before.
        old: u64,
        /// The count now.
        new: u64,
    },
    /// An effect passed its checks, or was granted.
    EffectApplied(EffectEvent),
    /// A lasting effect became a new instance.
    EffectAdded(EffectEvent),
    /// An instant effect, or one period, changed bases.
    EffectExecuted(EffectEvent),
    /// An effect gained or lost stacks, and goes on.
    #[non_exhaustive]
    StacksChanged {
        /// The effect.
        effect: EffectEvent,
        /// Its stacks before.
        old: u32,
        /// Its stacks now.
        new: u32,
    },
    /// An effect is no longer in force, or was suppressed from the start.
    EffectSuppressed(EffectEvent),
    /// A suppressed effect is in force again.
    EffectResumed(EffectEvent),
    /// An effect ended.
    #[non_exhaustive]
    EffectRemoved {
        /// The effect.
        effect: EffectEvent,
        /// It was removed or revoked, and did not run out.
        premature: bool,
        /// The stacks that it had.
        stacks: u32,
        /// Where it came from.
        context: EffectContext,
    },
    /// An immunity refused an effect.
    #[non_exhaustive]
    ImmunityBlocked {
        /// The effect that was refused.
        effect: EffectEvent,
        /// The effect that gives the immunity.
        by: EffectEvent,
    },
    /// A modifier was left out because its value is not finite.
    #[non_exhaustive]
    ModifierSkipped {
        /// The effect.
        effect: EffectEvent,
        /// The attribute that it would have changed.
        attribute: AttributeId,
    },
    /// Something for the game to show or play.
    #[non_exhaustive]
    Cue {
        /// The actor that it is on.
        actor: ActorId,
        /// The cue's tag.
        cue: Tag,
        /// Whether to play, start or stop it.
        phase: CuePhase,
        /// The level of the effect that has the cue.
        level: f64,
        /// Where that came from. On a replica it has only the source and the location.
        context: EffectContext,
    },
    /// An actor gained a spec.
    AbilityGranted(SpecEvent),
    /// An actor lost a spec.
    AbilityRevoked(SpecEvent),
    /// An ability started.
    AbilityActivated(RunEvent),
    /// An ability paid its costs and started its cooldown.
    AbilityCommitted(RunEvent),
    /// An ability ran to its end.
    AbilityEnded(RunEvent),
    /// An ability was cut short.
    AbilityCancelled(RunEvent),
    /// A gameplay event is being handled.
    #[non_exhaustive]
    Gameplay {
        /// The actor that it was sent to.
        actor: ActorId,
        /// The event.
        event: GameplayEvent,
    },
    /// A living actor took damage.
    #[non_exhaustive]
    DamageReceived {
        /// The actor.
        actor: ActorId,
        /// What the damage did.
        damage: Damage,
        /// The effect that dealt it.
        effect: EffectId,
        /// The instigator, source object, location and payload.
        context: EffectContext,
    },
    /// Health reached 0.
    #[non_exhaustive]
    OutOfHealth {
        /// The actor.
        actor: ActorId,
    },
    /// Stamina reached 0.
    #[non_exhaustive]
    OutOfStamina {
        /// The actor.
        actor: ActorId,
    },
    /// A chain went past 32 deep, or 10,000 applications and activations. Raised once for a cause.
    #[non_exhaustive]
    ChainCut {
        /// The actor that the first refused application or activation was for.
        actor: ActorId,
    },
    /// An actor is gone.
    #[non_exhaustive]
    Despawned {
        /// The actor.
        actor: ActorId,
    },
}

impl ActorEvent {
    /// The actor that it happened to.
    pub fn actor(&self) -> ActorId {
        match self {
            Self::EffectApplied(effect)
            | Self::EffectAdded(effect)
            | Self::EffectExecuted(effect)
            | Self::EffectSuppressed(effect)
            | Self::EffectResumed(effect)
            | Self::StacksChanged { effect, .. }
            | Self::EffectRemoved { effect, .. }
            | Self::ImmunityBlocked { effect, .. }
            | Self::ModifierSkipped { effect, .. } => effect.target,
            Self::AbilityGranted(spec) | Self::AbilityRevoked(spec) => spec.actor,
            Self::AbilityActivated(run)
            | Self::AbilityCommitted(run)
            | Self::AbilityEnded(run)
            | Self::AbilityCancelled(run) => run.actor,
            Self::AttributeChanged { actor, .. }
            | Self::TagChanged { actor, .. }
            | Self::Cue { actor, .. }
            | Self::Gameplay { actor, .. }
            | Self::DamageReceived { actor, .. }
            | Self::OutOfHealth { actor }
            | Self::OutOfStamina { actor }
            | Self::ChainCut { actor }
            | Self::Despawned { actor } => *actor,
        }
    }
}
