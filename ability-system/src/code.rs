//! Where a game's own code works out numbers for an effect.
//!
//! Such code is registered by name, keeps no state, and sees only what it declares. That is what
//! lets the catalog check it for loops, and a save be invisible to it.

use std::fmt;

use definition_kit::ValueName;
use gameplay_tags::{Key, Tag};
use smallvec::SmallVec;

use crate::definition::Timing;
use crate::effect::{EffectSpec, Inputs, Moment};
use crate::formula::{Input, Read};
use crate::{
    ActorId, ActorView, Application, AttributeId, Capture, EffectContext, GameplayEvent, NewEvent,
    Op, Side,
};

/// Works out a magnitude. Content names it with `{ custom = "name" }`.
pub trait CustomMagnitude: Send + Sync + 'static {
    /// The attributes that it reads. [`Calculation::captured`] gives them by position.
    fn captures(&self) -> Vec<Capture> {
        Vec::new()
    }

    /// The magnitude. In a lasting modifier this is asked again whenever a live capture changes.
    fn calculate(&self, calculation: &Calculation<'_>) -> f64;
}

/// Changes any number of attributes when an effect executes. Content names it in `executions`.
pub trait Execution: Send + Sync + 'static {
    /// The attributes that it reads. [`Calculation::captured`] gives them by position.
    fn captures(&self) -> Vec<Capture> {
        Vec::new()
    }

    /// Works out the modifiers, which are then executed in order.
    fn execute(&self, execution: &mut ExecutionContext<'_>);
}

/// Decides whether an effect may be applied. Content names it in `can_apply`.
pub trait Requirement: Send + Sync + 'static {
    /// Whether it may.
    fn allows(&self, attempt: &Attempt<'_>) -> bool;
}

/// What a [`CustomMagnitude`] or an [`Execution`] can see.
pub struct Calculation<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) captures: &'a [Read],
}

impl Calculation<'_> {
    /// The capture at this position of `captures()`. A missing attribute reads 0, and a position
    /// that was not declared reads NaN, so that the result is skipped and reported.
    pub fn captured(&self, position: usize) -> f64 {
        self.captures
            .get(position)
            .map_or(f64::NAN, |&read| self.inputs.get(Input::Attribute(read)))
    }

    /// The effect's level.
    pub fn level(&self) -> f64 {
        self.inputs.spec.level
    }

    /// A caller value.
    pub fn value(&self, name: impl Key<ValueName>) -> Option<f64> {
        self.inputs.spec.values.get(name.find_in(self.inputs.catalog.value_names())?)
    }

    /// Where the effect comes from.
    pub fn context(&self) -> &EffectContext {
        &self.inputs.spec.context
    }

    /// Whether the effect has a tag of its own.
    pub fn effect_has(&self, tag: impl Key<Tag>) -> bool {
        let tags = &self.inputs.catalog.effects()[self.inputs.spec.effect].tags;
        self.inputs.catalog.tags().get(tag).is_some_and(|tag| tags.has(tag))
    }

    /// Whether the source had a tag when the spec was made. A grant has none.
    pub fn source_has(&self, tag: impl Key<Tag>) -> bool {
        self.has(Side::Source, tag, Timing::Snapshot)
    }

    /// Whether the target has a tag as the effect executes or, in a lasting modifier, had it as
    /// the effect was applied. For a grant's lasting modifier it has none.
    pub fn target_has(&self, tag: impl Key<Tag>) -> bool {
        let timing = match self.inputs.moment {
            Moment::OnTheSpot => Timing::Live,
            Moment::Lasting => Timing::Snapshot,
        };
        self.has(Side::Target, tag, timing)
    }

    fn has(&self, side: Side, tag: impl Key<Tag>, timing: Timing) -> bool {
        self.inputs.catalog.tags().get(tag).is_some_and(|tag| self.inputs.has(side, tag, timing))
    }
}

pub(crate) type Outputs = SmallVec<[(AttributeId, Op, f64); 4]>;

/// What an execution asks for, to be done once its effect has executed.
pub(crate) enum Order {
    Send(ActorId, GameplayEvent),
    Apply(ActorId, Application),
}

/// A [`Calculation`] that also takes an [`Execution`]'s results.
pub struct ExecutionContext<'a> {
    pub(crate) calculation: Calculation<'a>,
    pub(crate) target: ActorId,
    pub(crate) stacks: u32,
    pub(crate) random: &'a mut definition_kit::Random,
    pub(crate) outputs: &'a mut Outputs,
    pub(crate) tags: &'a mut SmallVec<[Tag; 2]>,
    pub(crate) orders: &'a mut Vec<Order>,
}

impl ExecutionContext<'_> {
    /// Executes a modifier on the target once the execution returns. Like the effect's own
    /// modifiers it counts once for each stack, and is skipped if the target lacks the attribute.
    pub fn modify(&mut self, attribute: impl Key<AttributeId>, op: Op, value: f64) {
        match self.calculation.inputs.catalog.attributes().find(attribute) {
            Ok((attribute, _)) => self.outputs.push((attribute, op, value)),
            Err(error) => tracing::warn!(%error, "an execution's modifier is skipped"),
        }
    }

    /// Adds a tag such as `Hit.Crit` to the hit. It reaches the damage that this execution and later
    /// ones deal, the events of that damage, and the effect's cues and `sends`.
    pub fn tag_hit(&mut self, tag: impl Key<Tag>) {
        match self.calculation.inputs.catalog.tags().intern(tag) {
            Ok(tag) => self.tags.push(tag),
            Err(error) => tracing::warn!(%error, "an execution's tag is skipped"),
        }
    }

    /// Sends an actor a gameplay event, once the effect has executed.
    pub fn send_event(&mut self, actor: ActorId, event: impl Into<NewEvent>) {
        match event.into().resolve(self.calculation.inputs.catalog) {
            Ok(event) => self.orders.push(Order::Send(actor, event)),
            Err(error) => tracing::warn!(%error, "an execution's event is skipped"),
        }
    }

    /// Applies an effect, once this one has executed. Like a chained effect, it gets this one's
    /// level, source, source object and caller values, except where the application gives its own.
    pub fn apply(&mut self, target: ActorId, effect: impl Into<Application>) {
        self.orders.push(Order::Apply(target, effect.into()));
    }

    /// The actor that the effect executes on.
    pub fn target(&self) -> ActorId {
        self.target
    }

    /// How many stacks the effect has.
    pub fn stacks(&self) -> u32 {
        self.stacks
    }

    /// The next of the system's seeded random numbers, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        self.random.fraction()
    }
}

impl<'a> std::ops::Deref for ExecutionContext<'a> {
    type Target = Calculation<'a>;

    fn deref(&self) -> &Self::Target {
        &self.calculation
    }
}

/// What a [`Requirement`] can see.
#[derive(Debug)]
pub struct Attempt<'a> {
    pub(crate) spec: &'a EffectSpec,
    pub(crate) target: ActorView<'a>,
}

impl<'a> Attempt<'a> {
    /// The effect that is about to be applied.
    pub fn spec(&self) -> &'a EffectSpec {
        self.spec
    }

    /// The actor that it would be applied to.
    pub fn target(&self) -> ActorView<'a> {
        self.target
    }

    /// The actor that it comes from, unless that is gone.
    pub fn source(&self) -> Option<ActorView<'a>> {
        self.target.system.actor(self.spec.context.source?).ok()
    }
}

impl fmt::Debug for Calculation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Calculation").field("spec", self.inputs.spec).finish_non_exhaustive()
    }
}

impl fmt::Debug for ExecutionContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.calculation.fmt(f)
    }
}

macro_rules! opaque_debug {
    ($($code:ident),+) => {$(
        impl fmt::Debug for dyn $code {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($code))
            }
        }
    )+};
}

use crate::{AttributeHooks, Behavior};
opaque_debug!(CustomMagnitude, Execution, Requirement, AttributeHooks, Behavior);
