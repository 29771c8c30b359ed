//! What the system tells the game.

use gameplay_tags::__private::InPlace;
use gameplay_tags::{Tag, TagSet};

use crate::{
    AbilityId, ActorId, AttributeId, CallerValues, Damage, Data, EffectContext, EffectHandle,
    EffectId, EffectSpec, GameplayEvent, RunHandle, SpecHandle,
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

/// What an ability has let fly, for the game to make a projectile or an area of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The actor, the ability and its activation.
    pub run: RunEvent,
    /// The ability's level.
    pub level: f64,
    /// The activation's targets. On a replica, those that the client sees.
    pub targets: Vec<ActorId>,
    /// Its source, item, location and payload.
    pub context: EffectContext,
    /// What to [apply](crate::ActorMut::apply_spec) to whomever it hits. On a replica there are none.
    pub specs: Vec<EffectSpec>,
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
        #[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
        #[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, PartialEq))]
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
    /// It follows each [`EffectApplied`](Self::EffectApplied) and
    /// [`ImmunityBlocked`](Self::ImmunityBlocked), but only once the game has
    /// [asked for it](crate::AbilitySystem::set_effect_details).
    #[non_exhaustive]
    EffectDetails {
        /// The effect.
        effect: EffectEvent,
        /// Its source, source object, location and payload.
        context: EffectContext,
        /// Its caller values, with those that it has rolled.
        values: CallerValues,
    },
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
        /// Its caller values.
        values: CallerValues,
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
        /// For an executed cue, the damage or healing that was delivered. If there was none, what the
        /// first modifier did. Only attributes that all clients see count. Any other cue has 0.
        magnitude: f64,
        /// For an executed cue, the tags of the hit: the effect's own, and those that an
        /// [`Execution`](crate::Execution) has added. Any other cue has none.
        tags: TagSet,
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
    /// An ability has handed the game its `launches`, or a behavior some specs.
    Launched(Box<Shot>),
    /// A behavior has raised an event of the game's own.
    #[non_exhaustive]
    Signal {
        /// The activation.
        run: RunEvent,
        /// Which event it is.
        tag: Tag,
        /// The game's own values.
        data: Option<Data>,
    },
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
        /// The tags of the hit: the effect's own, and those that an
        /// [`Execution`](crate::Execution) has added.
        tags: TagSet,
        /// The instigator, source object, location and payload.
        context: EffectContext,
    },
    /// Health reached 0.
    #[non_exhaustive]
    OutOfHealth {
        /// The actor.
        actor: ActorId,
    },
    /// An actor has died, and nothing in the same step has revived it. This comes after that step's
    /// other events.
    #[non_exhaustive]
    Died {
        /// The actor.
        actor: ActorId,
        /// The source of the last blow, if that is another actor. It may be gone.
        killer: Option<ActorId>,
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
    /// Whether it is one of the commoner kinds, and dropping it frees nothing. The patterns name every
    /// field, so that a new one is not overlooked.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        const _: () = assert!(!std::mem::needs_drop::<(EffectEvent, RunEvent, Damage)>());
        match self {
            Self::AttributeChanged { actor: _, attribute: _, old: _, new: _ }
            | Self::TagChanged { actor: _, tag: _, old: _, new: _ }
            | Self::StacksChanged { effect: _, old: _, new: _ }
            | Self::EffectApplied(_)
            | Self::EffectAdded(_)
            | Self::EffectExecuted(_)
            | Self::AbilityActivated(_)
            | Self::AbilityCommitted(_)
            | Self::AbilityEnded(_) => true,
            Self::EffectRemoved { effect: _, premature: _, stacks: _, context, values } => {
                context.is_plain() && values.is_plain()
            }
            Self::Cue { actor: _, cue: _, phase: _, level: _, magnitude: _, tags, context }
            | Self::DamageReceived { actor: _, damage: _, effect: _, tags, context } => {
                tags.is_in_place() && context.is_plain()
            }
            Self::Gameplay { actor: _, event } => {
                let GameplayEvent { tag: _, other: _, magnitude: _, tags, payload } = event;
                tags.is_in_place() && payload.is_none()
            }
            _ => false,
        }
    }

    /// The actor that it happened to.
    pub fn actor(&self) -> ActorId {
        match self {
            Self::EffectApplied(effect)
            | Self::EffectAdded(effect)
            | Self::EffectExecuted(effect)
            | Self::EffectSuppressed(effect)
            | Self::EffectResumed(effect)
            | Self::StacksChanged { effect, .. }
            | Self::EffectDetails { effect, .. }
            | Self::EffectRemoved { effect, .. }
            | Self::ImmunityBlocked { effect, .. }
            | Self::ModifierSkipped { effect, .. } => effect.target,
            Self::AbilityGranted(spec) | Self::AbilityRevoked(spec) => spec.actor,
            Self::AbilityActivated(run)
            | Self::AbilityCommitted(run)
            | Self::AbilityEnded(run)
            | Self::AbilityCancelled(run)
            | Self::Signal { run, .. } => run.actor,
            Self::Launched(shot) => shot.run.actor,
            Self::AttributeChanged { actor, .. }
            | Self::TagChanged { actor, .. }
            | Self::Cue { actor, .. }
            | Self::Gameplay { actor, .. }
            | Self::DamageReceived { actor, .. }
            | Self::OutOfHealth { actor }
            | Self::Died { actor, .. }
            | Self::OutOfStamina { actor }
            | Self::ChainCut { actor }
            | Self::Despawned { actor } => *actor,
        }
    }
}
