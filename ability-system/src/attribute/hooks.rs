//! Where a game's own code watches over an attribute set.

use std::fmt;
use std::ops::{Deref, DerefMut};

use gameplay_tags::{Key, TagSet};

use super::cell::Waiting;
use super::{Writing, write_base};
use crate::step::{Step, cut_chain};
use crate::{
    AbilityCatalog, AbilitySystem, ActorError, ActorId, ActorMut, ActorView, AttributeDefinition,
    AttributeId, EffectSpec, Host, NoSuchActor, Op,
};

/// Code that runs for every attribute of one set. Health and stamina are built on this.
pub trait AttributeHooks: Send + Sync + 'static {
    /// Adjusts a base that is about to be written, before its bounds apply.
    fn adjust_base(&self, write: &BaseWrite<'_>) -> f64 {
        write.value()
    }

    /// Adjusts a current value, before its bounds apply: to round it, say. It sees the value
    /// alone, so that the result is still a function of the state.
    fn adjust_current(&self, value: &UnclampedValue<'_>) -> f64 {
        value.value()
    }

    /// Reacts to an executed modifier. For a meta attribute, this is all that the modifier does.
    fn executed(&self, _executed: &mut ExecutedModifier<'_>) {}

    /// Reacts to a current value that has moved, whatever moved it. This runs after each executed
    /// modifier, and at the end of a step.
    fn changed(&self, _change: &mut AttributeChange<'_>) {}
}

/// What [`AttributeHooks::adjust_base`] sees.
#[derive(Debug)]
pub struct BaseWrite<'a> {
    pub(super) actor: ActorView<'a>,
    pub(super) attribute: AttributeId,
    pub(super) value: f64,
}

impl<'a> BaseWrite<'a> {
    /// The actor, still with the old base.
    pub fn actor(&self) -> ActorView<'a> {
        self.actor
    }

    /// The attribute.
    pub fn attribute(&self) -> AttributeId {
        self.attribute
    }

    /// The attribute's name within its set.
    pub fn name(&self) -> &'a str {
        self.actor.catalog().attributes()[self.attribute].own_name()
    }

    /// The base that is about to be written.
    pub fn value(&self) -> f64 {
        self.value
    }
}

/// What [`AttributeHooks::adjust_current`] sees.
#[derive(Debug)]
pub struct UnclampedValue<'a> {
    pub(super) attribute: AttributeId,
    pub(super) definition: &'a AttributeDefinition,
    pub(super) value: f64,
}

impl<'a> UnclampedValue<'a> {
    /// The attribute.
    pub fn attribute(&self) -> AttributeId {
        self.attribute
    }

    /// The attribute's name within its set.
    pub fn name(&self) -> &'a str {
        self.definition.own_name()
    }

    /// The value after the last channel.
    pub fn value(&self) -> f64 {
        self.value
    }
}

/// What a reacting hook can see and do.
pub struct HookContext<'a> {
    pub(crate) system: &'a mut AbilitySystem,
    pub(crate) catalog: &'a AbilityCatalog,
    host: &'a mut dyn Host,
    pub(crate) actor: ActorId,
    attribute: AttributeId,
    writing: Writing,
}

impl<'a> HookContext<'a> {
    #[inline(always)]
    fn new(
        step: &'a mut Step<'_>,
        actor: ActorId,
        attribute: AttributeId,
        writing: Writing,
    ) -> Self {
        let Step { catalog, system, host } = step;
        Self { system, catalog, host: *host, actor, attribute, writing }
    }

    /// The actor whose attribute it is.
    #[inline]
    pub fn actor(&self) -> ActorView<'_> {
        ActorView { system: self.system, state: &self.system.actors[self.actor] }
    }

    /// The attribute.
    pub fn attribute(&self) -> AttributeId {
        self.attribute
    }

    /// The attribute's name within its set.
    pub fn name(&self) -> &str {
        self.system.catalog.attributes()[self.attribute].own_name()
    }

    /// All the attributes of the set, in the order they were written: their ids, with no lookup.
    #[inline]
    pub fn siblings(&self) -> &'a [AttributeId] {
        self.catalog.attribute_sets()[self.catalog.attributes()[self.attribute].set].attributes()
    }

    /// Sets a base of the actor. In [`AttributeHooks::executed`] this counts as a part of the
    /// execution, so a value that is a rounding error away from a bound becomes that bound.
    pub fn set_base(
        &mut self,
        attribute: impl Key<AttributeId>,
        value: f64,
    ) -> Result<(), ActorError> {
        let (attribute, value) = self.actor().check_base(attribute, value)?;
        self.write_base(attribute, |_| value);
        Ok(())
    }

    /// Changes a base, if the actor has the attribute.
    #[inline(always)]
    pub(crate) fn write_base(&mut self, attribute: AttributeId, change: impl FnOnce(f64) -> f64) {
        let (actor, writing) = (self.actor, self.writing);
        self.step(
            #[inline(always)]
            |step| write_base(step, actor, attribute, writing, change),
        );
    }

    /// Does built-in work as a part of this step.
    #[inline(always)]
    pub(crate) fn step<R>(&mut self, work: impl FnOnce(&mut Step<'_>) -> R) -> R {
        Step { catalog: self.catalog, system: self.system, host: self.host }.nest(work)
    }

    /// Any actor, to change as a part of this step.
    pub fn actor_mut(&mut self, actor: ActorId) -> Result<ActorMut<'_>, NoSuchActor> {
        self.system.actor_mut(actor, self.host)
    }
}

impl fmt::Debug for HookContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.name(), self.actor)
    }
}

/// What [`AttributeHooks::executed`] sees, beside the [`HookContext`].
#[derive(Debug)]
pub struct ExecutedModifier<'a> {
    context: HookContext<'a>,
    spec: &'a EffectSpec,
    tags: &'a TagSet,
    op: Op,
    amount: f64,
}

impl<'a> ExecutedModifier<'a> {
    /// The effect that executed.
    pub fn spec(&self) -> &'a EffectSpec {
        self.spec
    }

    /// The tags of the hit: the effect's own, and those that an [`Execution`](crate::Execution) has
    /// added.
    pub fn tags(&self) -> &'a TagSet {
        self.tags
    }

    /// What the modifier did.
    pub fn op(&self) -> Op {
        self.op
    }

    /// How far it would move the base, were there no bounds. For a meta attribute, this is what
    /// was delivered.
    pub fn amount(&self) -> f64 {
        self.amount
    }
}

/// What [`AttributeHooks::changed`] sees, beside the [`HookContext`].
#[derive(Debug)]
pub struct AttributeChange<'a> {
    context: HookContext<'a>,
    before: f64,
    after: f64,
}

impl AttributeChange<'_> {
    /// The current value as the hooks last knew it.
    pub fn old_value(&self) -> f64 {
        self.before
    }

    /// The current value now.
    pub fn new_value(&self) -> f64 {
        self.after
    }
}

macro_rules! with_context {
    ($($name:ident),+) => {$(
        impl<'a> Deref for $name<'a> {
            type Target = HookContext<'a>;

            fn deref(&self) -> &Self::Target {
                &self.context
            }
        }

        impl DerefMut for $name<'_> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.context
            }
        }
    )+};
}

with_context!(ExecutedModifier, AttributeChange);

/// Tells an attribute's hooks that a modifier has been executed on it.
#[inline]
pub(crate) fn tell_executed(
    step: &mut Step<'_>,
    actor: ActorId,
    attribute: AttributeId,
    (spec, tags): (&EffectSpec, &TagSet),
    (op, amount): (Op, f64),
) {
    for hooks in &step.catalog.attributes()[attribute].hooks.executed {
        let context = HookContext::new(step, actor, attribute, Writing::Executed);
        hooks.executed(&mut ExecutedModifier { context, spec, tags, op, amount });
    }
}

/// Tells hooks of the current values that have changed, and returns whether any had.
#[inline]
pub(crate) fn tell_hooks(step: &mut Step<'_>) -> bool {
    let any = step.system.scratch.values.has_untold();
    if any {
        tell_changed(step);
    }
    any
}

fn tell_changed(step: &mut Step<'_>) {
    /// Hooks that answer each change with another are stopped after this many rounds.
    const MOST_ROUNDS: u32 = 100_000;

    step.system.scratch.chain.hook_rounds += 1;
    let mut untold = std::mem::take(&mut step.system.scratch.values.untold);
    for &(actor, attribute, old) in &untold {
        let state = step.system.actors.get_mut(actor);
        let Some(cell) = state.and_then(|it| it.attributes.cell_mut(attribute)) else { continue };
        cell.waiting.remove(Waiting::HOOKS);
        let Some((before, after)) = old.get().zip(cell.current.get()) else { continue };
        if before == after || step.is_loading() {
            continue;
        }
        if step.system.scratch.chain.hook_rounds > MOST_ROUNDS {
            cut_chain(step, actor);
            continue;
        }
        for hooks in &step.catalog.attributes()[attribute].hooks.changed {
            let context = HookContext::new(step, actor, attribute, Writing::Exact);
            hooks.changed(&mut AttributeChange { context, before, after });
        }
    }
    // The list goes back, so that its memory is kept, unless the hooks have begun another.
    if !step.system.scratch.values.has_untold() {
        untold.clear();
        step.system.scratch.values.untold = untold;
    }
}
