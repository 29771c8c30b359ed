//! Warnings about effects that are legal but surely not what was meant, and the facts from which a
//! host can warn about its grants.

use definition_kit::__private::Advise;
use definition_kit::{Checker, ValueName};

use super::{EffectDefinition, Lifetime, Magnitude, Tables};
use crate::formula::Input;
use crate::time::{self, SHORTEST};
use crate::{AbilityCatalog, EffectDef, Op, vitals};

pub(super) fn effect(
    checker: &mut Checker,
    tables: &Tables,
    def: &EffectDef,
    effect: &EffectDefinition,
) {
    let mut warn = |key: &str, message: String, help: &str| {
        checker.at(key, |checker| checker.warn(message).advise(help));
    };
    match &effect.lifetime {
        Lifetime::Instant => {
            let idle = [
                ("period", def.period.is_some()),
                ("grants_tags", !def.grants_tags.is_empty()),
                ("grants_abilities", !def.grants_abilities.is_empty()),
                ("blocks_abilities", !def.blocks_abilities.is_empty()),
                ("active_if", !effect.active_if.is_empty()),
                ("immune_to", !def.immune_to.is_empty()),
                ("on_expire", !def.on_expire.is_empty()),
                ("on_remove", !def.on_remove.is_empty()),
                ("on_end", !def.on_end.is_empty()),
                ("stacking", def.stacking.is_some()),
            ];
            for (key, _) in idle.into_iter().filter(|&(_, given)| given) {
                warn(key, format!("`{key}` does nothing on an instant effect"), "add a `duration`");
            }
            return;
        }
        Lifetime::Timed(Magnitude::Constant(seconds))
            if time::from_seconds(*seconds).is_none_or(|duration| duration < SHORTEST) =>
        {
            let message = format!("an effect that lasts {seconds} s is always refused");
            warn("duration", message, "the shortest is 0.001; or write \"instant\"");
        }
        _ => {}
    }
    if def.period.is_none() {
        let idle = [
            ("executions", !def.executions.is_empty()),
            ("execute_on_application", def.execute_on_application),
        ];
        for (key, _) in idle.into_iter().filter(|&(_, given)| given) {
            warn(key, format!("`{key}` does nothing on a lasting effect"), "add a `period`");
        }
    }
    for modifier in effect.lasting_modifiers() {
        let attribute = &tables.attributes[modifier.attribute];
        if attribute.meta || vitals::POOLS.contains(&tables.attributes.name(modifier.attribute)) {
            let message = format!("a lasting modifier on `{}` is never used up", attribute.name());
            warn(
                "modifiers",
                message,
                "modify its maximum, or make the effect instant or periodic",
            );
        }
    }
}

/// What the warnings about an item's grants look at.
#[easy_ext::ext(LintEffect)]
pub impl EffectDefinition {
    /// The caller values that its magnitudes read.
    fn caller_values(&self) -> &[ValueName] {
        &self.needed_values
    }

    /// Whether its level can make any difference: to itself, or to what it hands its level on to.
    fn uses_level(&self) -> bool {
        self.inputs().iter().any(|input| matches!(input, Input::Level | Input::Curve(_)))
            || self.magnitudes().any(|magnitude| matches!(magnitude, Magnitude::Custom(..)))
            || !(self.executions.is_empty() && self.grants_abilities.is_empty())
            || !self.on_apply.is_empty()
            || self.acts_on_ending()
    }

    /// The name of a curve that it adds to an attribute, and that is not 0 at level 0.
    fn curve_above_nothing<'a>(&self, catalog: &'a AbilityCatalog) -> Option<&'a str> {
        let adding = self.modifiers.iter().filter(|m| matches!(m.op, Op::AddBase | Op::AddFinal));
        adding.flat_map(|modifier| modifier.magnitude.inputs()).find_map(|input| match input {
            Input::Curve(curve) if catalog.0.curves.get(curve)?.at(0.0) != 0.0 => {
                Some(catalog.0.curves.name(curve))
            }
            _ => None,
        })
    }

    /// Whether each application changes bases for good, itself or through `on_apply`.
    fn executes_when_applied(&self, catalog: &AbilityCatalog) -> bool {
        let executes = |effect: &Self| {
            (effect.execute_on_application || matches!(effect.lifetime, Lifetime::Instant))
                && !(effect.modifiers.is_empty() && effect.executions.is_empty())
        };
        let mut chained = self.on_apply.iter().filter_map(|&(id, _)| catalog.effects().get(id));
        executes(self) || chained.any(executes)
    }
}
