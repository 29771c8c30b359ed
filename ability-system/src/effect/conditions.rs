//! Whether an effect's conditions hold.

use super::{EffectSpec, Inputs, Moment};
use crate::catalog::Test;
use crate::formula::{Input, is_true};
use crate::role::Duty;
use crate::{ActorView, EffectDefinition, Side};
use definition_kit::Random;

impl ActorView<'_> {
    /// Whether a condition holds for an effect on this actor. No condition at all holds.
    #[inline(always)]
    pub(crate) fn passes(
        self,
        test: &Test,
        spec: &EffectSpec,
        random: Option<&mut Random>,
    ) -> bool {
        test.is_empty() || self.holds(test, spec, random)
    }

    fn holds(self, test: &Test, spec: &EffectSpec, random: Option<&mut Random>) -> bool {
        match &test.formula {
            None => test.tags.matches(&self),
            Some(formula) => is_true(
                Inputs::new(self.system, self.state, spec, Moment::OnTheSpot).run(formula, random),
            ),
        }
    }

    /// Whether an effect's `remove_if` holds. A replica leaves that to the server if it cannot know.
    #[inline(always)]
    pub(crate) fn must_remove(self, def: &EffectDefinition, spec: &EffectSpec) -> bool {
        !def.remove_if.is_empty()
            && self.holds(&def.remove_if, spec, None)
            && def.remove_if.inputs().all(|input| self.knows(input, spec))
    }

    /// Whether an effect's `apply_if`, and the `values` that it must work out, can be known here.
    pub(super) fn knows_gates(self, def: &EffectDefinition, spec: &EffectSpec) -> bool {
        let values = def.values.iter().filter(|value| spec.values.get(value.name).is_none());
        let mut inputs = def.apply_if.inputs().chain(values.flat_map(|it| it.magnitude.inputs()));
        !self.is_replica() || inputs.all(|input| self.knows(input, spec))
    }

    /// Whether an input of an effect on this actor can be known here. On the server all can.
    pub(crate) fn knows(self, input: Input, spec: &EffectSpec) -> bool {
        let role = &self.state.role;
        let sees = |side| {
            side == Side::Target
                || spec.context.source == Some(self.id())
                || role.does(Duty::FollowOthers)
        };
        match input {
            Input::Random => role.does(Duty::Roll),
            Input::Attribute(read) => {
                sees(read.side) && role.knows(&self.catalog().attributes()[read.attribute])
            }
            Input::HasTag(side, ..) => sees(side),
            Input::Level | Input::Curve(_) | Input::Value(_) | Input::HostValue(_) => true,
        }
    }

    /// Whether this actor is sure to refuse an effect, whatever is rolled.
    pub(crate) fn is_sure_to_refuse(self, spec: &EffectSpec) -> bool {
        let def = &self.catalog().effects()[spec.effect];
        let is_sure = |test: &Test| {
            test.inputs().all(|input| match input {
                Input::Random => false,
                Input::Value(name) => def.values.iter().all(|value| value.name != name),
                _ => self.knows(input, spec),
            })
        };
        !self.has_ability_system()
            || self.immunity_to(spec, None).is_some()
            || is_sure(&def.apply_if) && !self.passes(&def.apply_if, spec, None)
            || is_sure(&def.remove_if) && self.must_remove(def, spec)
    }
}
