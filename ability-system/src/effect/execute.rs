//! Executing: how an instant effect, or one period, changes bases.

use gameplay_tags::Tag;

use super::{EffectSpec, Inputs, Moment};
use crate::catalog::Magnitude;
use crate::code::Outputs;
use crate::save::CueEntry;
use crate::step::Step;
use crate::{
    ActorEvent, ActorId, AttributeId, Calculation, CuePhase, EffectDefinition, EffectEvent,
    ExecutionContext, Op, attribute,
};

impl Step<'_> {
    /// Evaluates a magnitude that may use random numbers.
    #[inline]
    pub(crate) fn on_the_spot(
        &mut self,
        target: ActorId,
        spec: &EffectSpec,
        magnitude: &Magnitude,
    ) -> f64 {
        match magnitude {
            Magnitude::Constant(value) => *value,
            _ => self.calculate(target, spec, magnitude),
        }
    }

    #[inline(never)]
    fn calculate(&mut self, target: ActorId, spec: &EffectSpec, magnitude: &Magnitude) -> f64 {
        let mut random = self.system.random.clone();
        let inputs = Inputs::new(self.system, &self.system.actors[target], spec, Moment::OnTheSpot);
        let value = inputs.evaluate(magnitude, Some(&mut random));
        self.system.random = random;
        value
    }

    /// Executes each modifier from `first` on by itself, so that the next sees it, and then the
    /// executions.
    pub(crate) fn execute_from(
        &mut self,
        first: usize,
        event: &EffectEvent,
        def: &EffectDefinition,
        spec: &EffectSpec,
        stacks: u32,
    ) {
        let target = event.target;
        for modifier in &def.modifiers[first..] {
            let value = match &modifier.magnitude {
                Magnitude::Constant(value) => *value,
                // A modifier that is skipped uses up no random number.
                _ if self.system.actors[target]
                    .attributes
                    .present(modifier.attribute)
                    .is_none() =>
                {
                    continue;
                }
                magnitude => self.calculate(target, spec, magnitude),
            };
            self.execute_modifier(event, spec, (modifier.attribute, modifier.op, value), stacks);
        }
        self.finish_executing(event, def, spec, stacks);
    }

    /// The part of executing that follows the effect's own modifiers.
    #[inline(always)]
    pub(crate) fn finish_executing(
        &mut self,
        event: &EffectEvent,
        def: &EffectDefinition,
        spec: &EffectSpec,
        stacks: u32,
    ) {
        if !def.executions.is_empty() && !self.is_predicting(event.target) {
            self.run_executions(event, def, spec, stacks);
        }
        self.emit(ActorEvent::EffectExecuted(*event));
        for &cue in &def.cues {
            self.play_cue(event.target, cue, spec);
        }
    }

    #[inline(never)]
    fn play_cue(&mut self, actor: ActorId, cue: Tag, spec: &EffectSpec) {
        let (level, context) = (spec.level, spec.context.clone());
        let (source, location) = (context.source, context.location());
        self.system.cues.push(CueEntry { actor, cue, level, source, location });
        self.emit(ActorEvent::Cue { actor, cue, phase: CuePhase::Executed, level, context });
    }

    #[inline(never)]
    fn run_executions(
        &mut self,
        event: &EffectEvent,
        def: &EffectDefinition,
        spec: &EffectSpec,
        stacks: u32,
    ) {
        for (execution, captures) in &def.executions {
            let mut random = self.system.random.clone();
            let target = &self.system.actors[event.target];
            let inputs = Inputs::new(self.system, target, spec, Moment::OnTheSpot);
            let calculation = Calculation { inputs: &inputs, captures };
            let mut context = ExecutionContext {
                calculation,
                stacks,
                random: &mut random,
                outputs: Outputs::new(),
            };
            execution.execute(&mut context);
            let outputs = context.outputs;
            self.system.random = random;
            for output in outputs {
                self.execute_modifier(event, spec, output, stacks);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn execute_modifier(
        &mut self,
        event: &EffectEvent,
        spec: &EffectSpec,
        (attribute, op, value): (AttributeId, Op, f64),
        stacks: u32,
    ) {
        let target = event.target;
        let Some(cell) = self.system.actors[target].attributes.present(attribute) else { return };
        if !value.is_finite() {
            return self.skip_modifier(*event, attribute);
        }
        let (old, def) = (cell.base, &self.catalog.attributes()[attribute]);
        let new = attribute::execute(old, op, value, stacks);
        if !def.meta {
            self.write_base(target, attribute, new);
        }
        if !def.hooks.is_empty() {
            self.tell_executed(target, attribute, spec, (op, new - old));
        }
        self.notice();
    }

    #[cold]
    pub(crate) fn skip_modifier(&mut self, effect: EffectEvent, attribute: AttributeId) {
        tracing::warn!(
            effect = self.catalog.effects().name(effect.effect),
            attribute = self.catalog.attributes().name(attribute),
            "a modifier is skipped: its value is not finite",
        );
        self.emit(ActorEvent::ModifierSkipped { effect, attribute });
    }
}
