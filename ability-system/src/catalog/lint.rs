//! Warnings about effects and archetypes that are legal but surely not what was meant, and the
//! facts from which a host can warn about its own definitions.

use definition_kit::__private::Advise;
use definition_kit::{Checker, ValueName};

use super::attribute::Bound;
use super::{ArchetypeDefinition, EffectDefinition, Lifetime, Magnitude, Span, Tables};
use crate::formula::Input;
use crate::time::{self, SHORTEST};
use crate::timer::Phase;
use crate::{
    AbilityCatalog, ArchetypeDef, AttributeId, AttributeSetId, EffectDef, Op, StackBy, vitals,
};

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
        Lifetime::Timed(Span::Seconds(Magnitude::Constant(seconds)))
            if time::from_seconds(*seconds).is_none_or(|duration| duration < SHORTEST) =>
        {
            let message = format!("an effect that lasts {seconds} s is always refused");
            warn("duration", message, "the shortest is 0.001; or write \"instant\"");
        }
        _ => {}
    }
    for (key, phase) in [("duration", Phase::Expiry), ("period", Phase::Period)] {
        if let Some(span @ Span::Events(_)) = effect.span(phase)
            && let Some(count) =
                span.magnitude().constant().filter(|&it| span.as_period(it).is_none())
        {
            warn(
                key,
                format!("an effect that counts {count} events is always refused"),
                "the least is 1",
            );
        }
    }
    if let Some(amount) =
        effect.absorbs.as_ref().and_then(|it| it.0.constant()).filter(|&it| it <= 0.0)
    {
        warn(
            "absorbs",
            format!("an effect that absorbs {amount} is always refused"),
            "make the amount more than 0",
        );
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

pub(super) fn archetype(
    checker: &mut Checker,
    tables: &Tables,
    def: &ArchetypeDef,
    archetype: &ArchetypeDefinition,
) {
    for (name, &base) in &def.attributes {
        let Some(id) = tables.attributes.id(name.as_str()) else { continue };
        let start = starting_value(tables, archetype, id, 0);
        let is_clamped = start < base || start > base && tables.attributes[id].follows.is_none();
        if is_clamped && given_base(archetype, id) == Some(base) && base.is_finite() {
            let attribute = &tables.attributes[id];
            let (key, bound) =
                if start < base { ("max", attribute.max) } else { ("min", attribute.min) };
            let message =
                format!("the base {base} of `{name}` is clamped to its `{key}` of {start}");
            let help = match bound {
                Some(Bound::Attribute(other)) => {
                    format!("give the actor a base for `{}` too", tables.attributes[other].name())
                }
                _ => format!("change the base, or the attribute's `{key}`"),
            };
            checker.within("attributes", name, |checker| checker.warn(message).advise(help));
        }
    }
}

fn given_base(archetype: &ArchetypeDefinition, id: AttributeId) -> Option<f64> {
    archetype.bases.iter().rfind(|entry| entry.0 == id).map(|entry| entry.1)
}

/// An attribute's base as a spawn clamps it, which is before any effect is applied.
fn starting_value(
    tables: &Tables,
    archetype: &ArchetypeDefinition,
    id: AttributeId,
    depth: usize,
) -> f64 {
    // Bounds that form a loop have not been refused yet.
    const DEEPEST: usize = 8;
    let attribute = &tables.attributes[id];
    let value = |bound| match bound {
        Bound::Fixed(value) => Some(value),
        Bound::Attribute(other) => {
            let set = tables.attributes[other].set;
            let is_present = set == attribute.set || archetype.gifts.sets.contains(&set);
            (is_present && depth < DEEPEST)
                .then(|| starting_value(tables, archetype, other, depth + 1))
        }
    };
    let base = given_base(archetype, id).unwrap_or(attribute.base);
    let base = attribute.max.and_then(value).map_or(base, |max| base.min(max));
    attribute.min.and_then(value).map_or(base, |min| base.max(min))
}

/// What the warnings about an archetype's containers look at.
#[easy_ext::ext(LintArchetype)]
pub impl ArchetypeDefinition {
    /// The sets that it always has, or `None` if it has no ability system.
    fn innate_sets(&self) -> Option<&[AttributeSetId]> {
        self.has_ability_system.then_some(&self.gifts.sets)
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
            || !(self.on_apply.is_empty() && self.sends.is_empty())
            || self.stacks_by() == Some(StackBy::Strongest)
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
        let mut chained = self.on_apply.iter().filter_map(|it| catalog.effects().get(it.effect));
        executes(self) || chained.any(executes)
    }
}
