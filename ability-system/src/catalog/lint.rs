//! Warnings about effects that are legal but surely not what was meant.

use definition_kit::Checker;

use super::{EffectDefinition, Lifetime, Magnitude, Tables};
use crate::time::{self, SHORTEST};
use crate::{EffectDef, vitals};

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
