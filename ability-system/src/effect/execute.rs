//! Executing: how an instant effect, or one period, changes bases.

use std::borrow::Cow;
use std::iter;

use definition_kit::Visibility;
use gameplay_tags::{Tag, TagSet};

use super::{Active, EffectKey, EffectSpec, Inputs, Moment, apply};
use crate::ability::Sender;
use crate::attribute::Writing;
use crate::catalog::{Magnitude, Modifier, Needs};
use crate::code::{Order, Outputs};
use crate::formula::Read;
use crate::role::Duty;
use crate::save::Audiences;
use crate::step::Step;
use crate::values::is_finite;
use crate::{
    ActorEvent, ActorEventKind, ActorId, AttributeDefinition, AttributeId, Calculation, CuePhase,
    EffectDefinition, EffectEvent, Execution, ExecutionContext, GameplayEvent, Op, attribute,
    in_place,
};

/// One execution of an effect.
pub(crate) struct Executing<'a> {
    event: EffectEvent,
    stacks: u32,
    /// An active effect's spec is large and often not needed, so it is copied on first use.
    spec: Option<Cow<'a, EffectSpec>>,
    /// Where that effect is likely to be.
    place: u8,
}

/// What an execution has come to, for its cues and events.
#[derive(Default)]
struct Hit {
    /// The effect's own tags with those that executions have added, once they have added any.
    tags: Option<TagSet>,
    /// What has been delivered to meta attributes, such as damage.
    delivered: Option<f64>,
    /// What the first modifier did.
    first: Option<f64>,
}

impl Hit {
    fn note(&mut self, attribute: &AttributeDefinition, amount: f64) {
        // Cues reach other clients, who must not learn of a hidden attribute.
        if attribute.visibility() == Visibility::All && is_finite(amount) {
            self.first.get_or_insert(amount);
            if attribute.meta {
                *self.delivered.get_or_insert(0.0) += amount;
            }
        }
    }
}

impl<'a> Executing<'a> {
    #[inline]
    pub(crate) fn of_instant(target: ActorId, spec: &'a EffectSpec) -> Self {
        let (event, spec) = (spec.event(target, None), Some(Cow::Borrowed(spec)));
        Self { event, stacks: 1, spec, place: 0 }
    }

    #[inline]
    pub(super) fn of_active(target: ActorId, active: &Active) -> Self {
        Self { event: active.event(target), stacks: active.stacks, spec: None, place: 0 }
    }

    /// Says where the active effect is, which saves a search.
    #[inline]
    pub(super) fn at(self, key: EffectKey) -> Self {
        Self { place: key.place(), ..self }
    }

    /// The spec, for as long as nothing changes.
    #[inline(always)]
    fn peek<'s>(&'s self, step: &'s Step<'_>) -> &'s EffectSpec {
        if let Some(spec) = &self.spec {
            return spec;
        }
        let effects = &step.view(self.event.target).state.effects;
        let active = effects.get_likely_at(self.place, self.event.handle.map_or(0, |it| it.serial));
        &active.expect("the spec is copied before a hook can run").spec
    }

    #[inline(always)]
    fn spec(&mut self, step: &Step<'_>) -> &EffectSpec {
        if self.spec.is_none() {
            self.copy_spec(step);
        }
        self.spec.as_deref().expect("it has just been copied")
    }

    #[inline(never)]
    fn copy_spec(&mut self, step: &Step<'_>) {
        let spec = self.peek(step).clone();
        in_place::fill(&mut self.spec, Cow::Owned(spec));
    }

    /// Executes each modifier by itself, so that the next sees its result, and then finishes.
    #[inline(always)]
    pub(super) fn run(&mut self, step: &mut Step<'_>, def: &EffectDefinition) {
        if def.needs.contains(Needs::FINISHING) {
            return self.run_in_full(step, def);
        }
        self.run_modifiers(step, def, None);
        self.announce(step);
    }

    #[inline(always)]
    pub(super) fn announce(&self, step: &mut Step<'_>) {
        // An iterator has the event copied straight to its place.
        let event = iter::once_with(|| ActorEvent::EffectExecuted(self.event));
        step.system.events.emit_all(ActorEventKind::EffectExecuted, event);
    }

    #[inline(never)]
    fn run_in_full(&mut self, step: &mut Step<'_>, def: &EffectDefinition) {
        let mut hit = Hit::default();
        self.run_modifiers(step, def, Some(&mut hit));
        self.finish(step, def, &mut hit);
    }

    /// Executes modifiers that have been worked out already, and then finishes.
    pub(crate) fn run_these(
        &mut self,
        step: &mut Step<'_>,
        def: &EffectDefinition,
        modifiers: &Outputs,
    ) {
        let mut hit = Hit::default();
        self.modify_each(step, modifiers, &mut hit);
        if def.needs.contains(Needs::FINISHING) {
            return self.finish(step, def, &mut hit);
        }
        self.announce(step);
    }

    #[inline(always)]
    fn run_modifiers(
        &mut self,
        step: &mut Step<'_>,
        def: &EffectDefinition,
        mut hit: Option<&mut Hit>,
    ) {
        for modifier in &def.modifiers {
            let value = match &modifier.magnitude {
                Magnitude::Constant(value) => *value,
                _ => match self.calculate(step, modifier) {
                    Some(value) => value,
                    None => continue,
                },
            };
            self.modify(step, (modifier.attribute, modifier.op, value), hit.as_deref_mut());
        }
    }

    /// `None` if the value is not finite, or if the target lacks the attribute. Such a modifier uses up
    /// no random number.
    #[inline(never)]
    fn calculate(&mut self, step: &mut Step<'_>, modifier: &Modifier) -> Option<f64> {
        let (view, mut random) = (step.view(self.event.target), step.system.random.clone());
        view.state.attributes.present(modifier.attribute)?;
        let value = view.calculate(self.peek(step), &modifier.magnitude, &mut random);
        step.system.random = random;
        self.unless_skipped(step, modifier.attribute, value)
    }

    /// The value of a modifier, if it is finite.
    #[inline(always)]
    fn unless_skipped(
        &self,
        step: &mut Step<'_>,
        attribute: AttributeId,
        value: f64,
    ) -> Option<f64> {
        if is_finite(value) {
            return Some(value);
        }
        if step.view(self.event.target).base(attribute).is_some() {
            // Or a period would go idle, and report this no more.
            step.system.actors.touch(self.event.target);
            skip_modifier(step, self.event, attribute);
        }
        None
    }

    /// Executes modifiers whose values are at hand.
    #[inline(always)]
    fn modify_each(&mut self, step: &mut Step<'_>, modifiers: &Outputs, hit: &mut Hit) {
        for &(attribute, op, value) in modifiers {
            if self.unless_skipped(step, attribute, value).is_some() {
                self.modify(step, (attribute, op, value), Some(hit));
            }
        }
    }

    /// Changes one base by a finite value, and tells hooks.
    #[inline(always)]
    fn modify(
        &mut self,
        step: &mut Step<'_>,
        (attribute, op, value): (AttributeId, Op, f64),
        mut hit: Option<&mut Hit>,
    ) {
        let target = self.event.target;
        let change = |old| attribute::execute(old, op, value, self.stacks);
        let Some(write) = attribute::write_base(step, target, attribute, Writing::Executed, change)
        else {
            return;
        };
        if let Some(hit) = &mut hit {
            hit.note(&step.catalog.attributes()[attribute], write.amount);
        }
        if write.has_hooks || step.system.scratch.values.has_untold() {
            self.tell_hooks(
                step,
                attribute,
                (op, write.amount),
                hit.and_then(|hit| hit.tags.as_ref()),
            );
        }
    }

    #[inline(always)]
    fn tell_hooks(
        &mut self,
        step: &mut Step<'_>,
        attribute: AttributeId,
        done: (Op, f64),
        tags: Option<&TagSet>,
    ) {
        let own = || &step.catalog.effects()[self.event.effect].tags;
        let (target, tags) = (self.event.target, tags.unwrap_or_else(own));
        let spec = self.spec(step);
        step.midway(|step| {
            attribute::tell_executed(step, target, attribute, (spec, tags), done);
            attribute::tell_hooks(step);
        });
    }

    /// What follows the effect's own modifiers: its executions, its events, and its cues.
    fn finish(&mut self, step: &mut Step<'_>, def: &EffectDefinition, hit: &mut Hit) {
        let (target, mut orders) = (self.event.target, Vec::new());
        if step.system.actors[target].role.does(Duty::Execute) {
            for (execution, captures) in &def.executions {
                self.run_execution(step, (&**execution, captures), hit, &mut orders);
            }
        }
        self.announce(step);
        let (spec, tags) = (self.spec(step), hit.tags.as_ref().unwrap_or(&def.tags));
        let magnitude = hit.delivered.or(hit.first).unwrap_or(0.0).clamp(f64::MIN, f64::MAX);
        for &cue in &def.cues {
            raise_executed_cue(step, target, cue, spec, (magnitude, tags));
        }
        if !def.sends.is_empty() {
            send_events(step, target, spec, tags);
        }
        if !orders.is_empty() {
            orders.into_iter().for_each(|order| carry_out(step, spec, order));
        }
    }

    /// Adds to `orders` what the execution has asked for, beside its modifiers.
    fn run_execution(
        &mut self,
        step: &mut Step<'_>,
        (execution, captures): (&dyn Execution, &[Read]),
        hit: &mut Hit,
        orders: &mut Vec<Order>,
    ) {
        let (mut random, stacks) = (step.system.random.clone(), self.stacks);
        let (target, def) = (self.event.target, &step.catalog.effects()[self.event.effect]);
        let inputs = Inputs::new(
            step.system,
            &step.system.actors[target],
            self.spec(step),
            Moment::OnTheSpot,
        );
        let calculation = Calculation { inputs: &inputs, captures };
        let (mut outputs, mut tags) = Default::default();
        execution.execute(&mut ExecutionContext {
            calculation,
            target,
            stacks,
            random: &mut random,
            outputs: &mut outputs,
            tags: &mut tags,
            orders,
        });
        step.system.random = random;
        if !tags.is_empty() {
            let so_far = hit.tags.as_ref().unwrap_or(&def.tags);
            hit.tags = Some(TagSet::of(step.catalog.tags(), so_far.iter().chain(tags)));
        }
        self.modify_each(step, &outputs, hit);
    }
}

/// Does what an execution has asked for. A refused effect holds up no other.
fn carry_out(step: &mut Step<'_>, parent: &EffectSpec, order: Order) {
    step.catch_up();
    match order {
        Order::Send(actor, event) => step.system.queue_event(actor, event, Sender::of(parent)),
        Order::Apply(target, effect) => {
            let system = &*step.system;
            match system.resolve_over(effect, |effect| system.sequel_of(parent, effect)) {
                Ok(mut spec) => _ = apply(step, target, &mut spec),
                Err(error) => tracing::warn!(%error, "an execution's effect is skipped"),
            }
        }
    }
}

/// Sends an effect's target the events in its `sends`.
#[inline]
pub(super) fn send_events(step: &mut Step<'_>, target: ActorId, spec: &EffectSpec, tags: &TagSet) {
    for &tag in &step.catalog.effects()[spec.effect].sends {
        let other = spec.context.source.filter(|&source| step.system.actor(source).is_ok());
        let (tags, payload) = (tags.clone(), spec.context.payload().cloned());
        let event = GameplayEvent { tag, other, magnitude: spec.level, tags, payload };
        step.system.queue_event(target, event, Sender::of(spec));
    }
}

fn raise_executed_cue(
    step: &mut Step<'_>,
    actor: ActorId,
    cue: Tag,
    spec: &EffectSpec,
    (magnitude, tags): (f64, &TagSet),
) {
    let (level, phase) = (spec.level, CuePhase::Executed);
    let (context, tags) = (spec.context.clone(), tags.clone());
    let event = ActorEvent::Cue { actor, cue, phase, level, magnitude, tags, context };
    let reach = |_: &_| Audiences::just(step.catalog.effects()[spec.effect].visibility());
    step.system.emit_and_pass_on(event, reach);
}

#[inline(never)]
pub(super) fn raise_lasting_cue(
    step: &mut Step<'_>,
    actor: ActorId,
    cue: Tag,
    phase: CuePhase,
    spec: &EffectSpec,
) {
    let (level, context, tags) = (spec.level, spec.context.clone(), TagSet::new());
    step.emit(ActorEvent::Cue { actor, cue, phase, level, magnitude: 0.0, tags, context });
}

/// Reports a modifier whose value is not finite.
#[cold]
pub(crate) fn skip_modifier(step: &mut Step<'_>, effect: EffectEvent, attribute: AttributeId) {
    tracing::warn!(
        effect = step.catalog.effects().name(effect.effect),
        attribute = step.catalog.attributes().name(attribute),
        "a modifier is skipped: its value is not finite",
    );
    step.emit(ActorEvent::ModifierSkipped { effect, attribute });
}
