//! Where a game's own code watches over an attribute set.

use std::fmt;
use std::ops::{Deref, DerefMut};

use gameplay_tags::Key;

use super::cell::Current;
use crate::step::Step;
use crate::{
    AbilitySystem, ActorError, ActorId, ActorMut, ActorView, AttributeDefinition, AttributeId,
    EffectSpec, Host, NoSuchActor, Op,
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
    host: &'a mut dyn Host,
    actor: ActorId,
    attribute: AttributeId,
}

impl HookContext<'_> {
    /// The actor whose attribute it is.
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
    pub fn siblings(&self) -> &[AttributeId] {
        let catalog = &self.system.catalog;
        catalog.attribute_sets()[catalog.attributes()[self.attribute].set].attributes()
    }

    /// Sets a base of the actor.
    pub fn set_base(
        &mut self,
        attribute: impl Key<AttributeId>,
        value: f64,
    ) -> Result<(), ActorError> {
        ActorMut { system: self.system, host: self.host, id: self.actor }.set_base(attribute, value)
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
    op: Op,
    amount: f64,
}

impl<'a> ExecutedModifier<'a> {
    /// The effect that executed.
    pub fn spec(&self) -> &'a EffectSpec {
        self.spec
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

/// A current value that has moved since its set's hooks last heard, and what it was then.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unnoticed {
    pub(super) actor: ActorId,
    pub(super) attribute: AttributeId,
    pub(super) old: Current,
}

impl Step<'_> {
    fn hook_context(&mut self, actor: ActorId, attribute: AttributeId) -> HookContext<'_> {
        HookContext { system: self.system, host: self.host, actor, attribute }
    }

    #[inline(never)]
    pub(crate) fn tell_executed(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        spec: &EffectSpec,
        (op, amount): (Op, f64),
    ) {
        for hooks in &self.catalog.attributes()[attribute].hooks {
            let context = self.hook_context(actor, attribute);
            hooks.executed(&mut ExecutedModifier { context, spec, op, amount });
        }
    }

    /// Tells hooks of the values that have moved, and says whether any had.
    #[inline]
    pub(crate) fn notice(&mut self) -> bool {
        let any = !self.system.work.unnoticed.is_empty();
        if any {
            self.tell_changed();
        }
        any
    }

    #[inline(never)]
    fn tell_changed(&mut self) {
        /// Hooks that answer each change with another are stopped after this many rounds.
        const MOST_ROUNDS: u32 = 100_000;

        self.system.work.notices += 1;
        let mut moved = std::mem::take(&mut self.system.work.unnoticed);
        for Unnoticed { actor, attribute, old } in moved.drain(..) {
            let state = self.system.actors.get_mut(actor);
            let Some(cell) = state.and_then(|actor| actor.attributes.cell_mut(attribute)) else {
                continue;
            };
            cell.noticed();
            let Some((before, after)) = old.get().zip(cell.current.get()).filter(|(a, b)| a != b)
            else {
                continue;
            };
            if self.is_quiet() {
                continue;
            }
            if self.system.work.notices > MOST_ROUNDS {
                self.cut(actor);
                continue;
            }
            for hooks in &self.catalog.attributes()[attribute].hooks {
                let context = self.hook_context(actor, attribute);
                hooks.changed(&mut AttributeChange { context, before, after });
            }
        }
        moved.append(&mut self.system.work.unnoticed);
        self.system.work.unnoticed = moved;
    }
}
