//! Executing: how an instant effect, or one period, changes bases.

use std::borrow::Cow;

use gameplay_tags::Tag;

use super::{Active, EffectSpec, Inputs, Moment};
use crate::catalog::{Magnitude, Modifier};
use crate::code::Outputs;
use crate::role::Duty;
use crate::save::CueEntry;
use crate::step::Step;
use crate::{
    ActorEvent, ActorId, AttributeId, Calculation, CuePhase, EffectDefinition, EffectEvent,
    ExecutionContext, Op, attribute,
};

/// Works out a magnitude once, with random numbers if it asks for them.
pub(super) fn calculate(
    step: &mut Step<'_>,
    target: ActorId,
    spec: &EffectSpec,
    magnitude: &Magnitude,
) -> f64 {
    let mut random = step.system.random.clone();
    let inputs = Inputs::new(step.system, &step.system.actors[target], spec, Moment::OnTheSpot);
    let value = inputs.evaluate(magnitude, Some(&mut random));
    step.system.random = random;
    value
}

/// One execution of an effect.
pub(crate) struct Executing<'a> {
    event: EffectEvent,
    stacks: u32,
    /// An active effect's spec is large and often not needed, so it is copied on first use.
    spec: Option<Cow<'a, EffectSpec>>,
}

impl<'a> Executing<'a> {
    pub(crate) fn of_instant(target: ActorId, spec: &'a EffectSpec) -> Self {
        Self { event: spec.event(target, None), stacks: 1, spec: Some(Cow::Borrowed(spec)) }
    }

    #[inline]
    pub(super) fn of_active(target: ActorId, active: &Active) -> Self {
        Self { event: active.event(target), stacks: active.stacks, spec: None }
    }

    #[inline(never)]
    fn spec(&mut self, step: &Step<'_>) -> &EffectSpec {
        self.spec.get_or_insert_with(|| {
            let active = self.event.handle.and_then(|it| step.view(it.actor).effect(it));
            Cow::Owned(active.expect("the spec is copied before a hook can run").spec().clone())
        })
    }

    /// Executes each modifier by itself, so that the next sees its result, and then finishes.
    #[inline(always)]
    pub(super) fn run(&mut self, step: &mut Step<'_>, def: &EffectDefinition) {
        for modifier in &def.modifiers {
            let value = match &modifier.magnitude {
                Magnitude::Constant(value) => *value,
                _ => match self.calculate(step, modifier) {
                    Some(value) => value,
                    None => continue,
                },
            };
            self.modify(step, (modifier.attribute, modifier.op, value));
        }
        self.finish(step, def);
    }

    /// `None` if the target lacks the attribute, so that such a modifier uses up no random number.
    #[inline(never)]
    fn calculate(&mut self, step: &mut Step<'_>, modifier: &Modifier) -> Option<f64> {
        step.system.actors[self.event.target].attributes.present(modifier.attribute)?;
        Some(calculate(step, self.event.target, self.spec(step), &modifier.magnitude))
    }

    /// Changes one base, and tells hooks.
    #[inline(always)]
    pub(crate) fn modify(
        &mut self,
        step: &mut Step<'_>,
        (attribute, op, value): (AttributeId, Op, f64),
    ) {
        let target = self.event.target;
        if !value.is_finite() {
            if step.view(target).base(attribute).is_some() {
                skip_modifier(step, self.event, attribute);
            }
            return;
        }
        let change = |old| attribute::execute(old, op, value, self.stacks);
        let Some(write) = attribute::write_base(step, target, attribute, change) else { return };
        if write.has_hooks || step.system.scratch.values.has_untold() {
            attribute::tell_executed(step, target, attribute, self.spec(step), (op, write.amount));
            attribute::tell_hooks(step);
        }
    }

    /// What follows the effect's own modifiers: its executions, its event, and its cues.
    #[inline(always)]
    pub(crate) fn finish(&mut self, step: &mut Step<'_>, def: &EffectDefinition) {
        let target = self.event.target;
        if !def.executions.is_empty() && step.system.actors[target].role.does(Duty::Execute) {
            self.run_executions(step, def);
        }
        step.emit(ActorEvent::EffectExecuted(self.event));
        for &cue in &def.cues {
            raise_cue(step, target, cue, CuePhase::Executed, self.spec(step));
        }
    }

    #[inline(never)]
    fn run_executions(&mut self, step: &mut Step<'_>, def: &EffectDefinition) {
        for (execution, captures) in &def.executions {
            let (mut random, stacks) = (step.system.random.clone(), self.stacks);
            let target = &step.system.actors[self.event.target];
            let inputs = Inputs::new(step.system, target, self.spec(step), Moment::OnTheSpot);
            let calculation = Calculation { inputs: &inputs, captures };
            let mut context = ExecutionContext {
                calculation,
                stacks,
                random: &mut random,
                outputs: Outputs::new(),
            };
            execution.execute(&mut context);
            let outputs = context.outputs;
            step.system.random = random;
            outputs.into_iter().for_each(|output| self.modify(step, output));
        }
    }
}

#[inline(never)]
pub(super) fn raise_cue(
    step: &mut Step<'_>,
    actor: ActorId,
    cue: Tag,
    phase: CuePhase,
    spec: &EffectSpec,
) {
    let (level, context) = (spec.level, spec.context.clone());
    if phase == CuePhase::Executed {
        let (source, location) = (context.source, context.location());
        step.system.cues.push(CueEntry { actor, cue, level, source, location });
    }
    step.emit(ActorEvent::Cue { actor, cue, phase, level, context });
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
