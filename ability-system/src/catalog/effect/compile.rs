//! Checks and compiles an effect.

use std::sync::Arc;

use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;
use gameplay_tags::TagSet;

use super::{EffectDefinition, Lifetime, Needs, Overflow, OwnValue, Sequel, Stacking};
use crate::catalog::Modifier;
use crate::catalog::builder::Code;
use crate::catalog::{Magnitude, Span, Tables, condition, is_unnamed, magnitude, modifier, span};
use crate::definition::{DurationDef, Timing};
use crate::formula::{Input, Scope};
use crate::{
    EffectDef, EffectId, EffectQuery, EndsWith, MagnitudeDef, SpanDef, StackBy, StackingDef,
};

pub(in crate::catalog) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    code: &Code,
    name: &str,
    def: &EffectDef,
) -> EffectDefinition {
    let effects = |c: &mut Checker, key, names| {
        c.each(key, names, |c, n: &String| tables.effects.refer(c, n))
    };
    let queries = |c: &mut Checker, key, queries| {
        c.each(key, queries, |c, query| Some(EffectQuery::compile(c, &tables.effects, query)))
    };
    let is_instant = matches!(def.duration, DurationDef::Instant);
    for (key, is_given) in
        [("ends_with", def.ends_with.is_some()), ("absorbs", def.absorbs.is_some())]
    {
        if is_given && is_instant {
            (checker.error_at(key, format!("an instant effect cannot have `{key}`")))
                .advise("add a `duration`");
        }
    }
    let values = checker.at("values", |checker| compile_values(checker, tables, code, def));
    let (lasts, scope) = (def.period.is_none() && !is_instant, Scope::Effect(Timing::Live));
    let (mut modifiers, mut tagged_modifiers) =
        (Vec::with_capacity(def.modifiers.len()), Vec::new());
    for compiled in checker.each("modifiers", &def.modifiers, |checker, modifier| {
        modifier::compile(checker, tables, code, modifier, lasts)
    }) {
        match compiled {
            (modifier, None) => modifiers.push(modifier),
            (modifier, Some(query)) => tagged_modifiers.push((modifier, query)),
        }
    }
    let grants_tags = checker.tags("grants_tags", &def.grants_tags);
    EffectDefinition {
        display_name: def.name.as_deref().unwrap_or(name).into(),
        description: def.description.as_deref().map(Into::into),
        is_unnamed: is_unnamed(name),
        fragments: def.fragments.clone(),
        lifetime: checker.at("duration", |c| compile_lifetime(c, tables, code, &def.duration)),
        period: (def.period.as_ref())
            .map(|it| checker.at("period", |c| compile_period(c, tables, code, it)))
            .filter(|_| !is_instant),
        execute_on_application: def.execute_on_application && def.period.is_some(),
        modifiers,
        tagged_modifiers,
        executions: checker.each("executions", &def.executions, |checker, name| {
            let execution = checker.code("execution", name, &code.executions)?;
            let captures = magnitude::compile_captures(checker, tables, &execution.captures());
            Some((Arc::clone(execution), captures))
        }),
        tags: checker.tag_set("tags", &def.tags),
        granted_set: TagSet::of(tables.vocabulary.tags(), grants_tags.iter().copied()),
        grants_tags,
        grants_abilities: checker.each("grants_abilities", &def.grants_abilities, |c, name| {
            tables.abilities.refer(c, name)
        }),
        blocks_abilities: checker.tags("blocks_abilities", &def.blocks_abilities),
        cancels_abilities: checker.tags("cancels_abilities", &def.cancels_abilities),
        values,
        chance: (def.chance.as_ref())
            .and_then(|it| checker.at("chance", |c| compile_chance(c, tables, code, it))),
        can_apply: checker.each("can_apply", &def.can_apply, |checker, name| {
            checker.code("requirement", name, &code.requirements).cloned()
        }),
        names_can_apply: !def.can_apply.is_empty(),
        apply_if: condition::compile(checker, tables, "apply_if", scope, &def.apply_if),
        active_if: condition::compile_live(checker, tables, "active_if", &def.active_if),
        remove_if: condition::compile_live(checker, tables, "remove_if", &def.remove_if),
        immune_to: queries(checker, "immune_to", &def.immune_to),
        removes: queries(checker, "removes", &def.removes),
        on_apply: checker.each("on_apply", &def.on_apply, |checker, chain| {
            let if_source = checker.query("if_source", &chain.0.if_source);
            let only_if = condition::compile(checker, tables, "if", scope, &chain.0.only_if);
            Some(Sequel {
                effect: tables.effects.refer(checker, &chain.0.effect)?,
                if_source,
                only_if,
            })
        }),
        on_expire: effects(checker, "on_expire", &def.on_expire),
        on_remove: effects(checker, "on_remove", &def.on_remove),
        on_end: effects(checker, "on_end", &def.on_end),
        replicate: def.replicate,
        ends_with: def.ends_with,
        absorbs: def.absorbs.as_ref().map(|absorbs| {
            checker.at("absorbs", |checker| {
                let amount =
                    checker.at("amount", |c| magnitude::compile(c, tables, code, &absorbs.amount));
                (amount, checker.query("tags", &absorbs.tags))
            })
        }),
        sends: checker.tags("sends", &def.sends),
        cues: checker.tags("cues", &def.cues),
        stacking: (def.stacking.as_ref())
            .map(|stacking| checker.at("stacking", |c| compile_stacking(c, tables, stacking))),
        ..EffectDefinition::default()
    }
    .with_needs()
}

fn compile_lifetime(c: &mut Checker, tables: &Tables, code: &Code, def: &DurationDef) -> Lifetime {
    match def {
        DurationDef::Instant => Lifetime::Instant,
        DurationDef::Infinite => Lifetime::Infinite,
        DurationDef::Timed(duration) => Lifetime::Timed(span::compile(c, tables, code, duration)),
    }
}

fn compile_period(checker: &mut Checker, tables: &Tables, code: &Code, def: &SpanDef) -> Span {
    let period = span::compile(checker, tables, code, def);
    if let Span::Seconds(Magnitude::Constant(seconds)) = period
        && period.plain_period().is_none()
    {
        checker.error(format!(
            "the period is {seconds}, and must be finite and at least 1 ms (0.001)"
        ));
        return Span::Seconds(Magnitude::Constant(1.0));
    }
    period
}

fn compile_chance(
    checker: &mut Checker,
    tables: &Tables,
    code: &Code,
    def: &MagnitudeDef,
) -> Option<Magnitude> {
    let chance = magnitude::compile(checker, tables, code, def);
    if let Some(chance) = chance.constant().filter(|chance| !(0.0..=1.0).contains(chance)) {
        checker.error(format!("the chance is {chance}, and must be from 0 to 1"));
    }
    Some(chance).filter(|chance| chance.constant() != Some(1.0))
}

fn compile_values(
    checker: &mut Checker,
    tables: &Tables,
    code: &Code,
    def: &EffectDef,
) -> Vec<OwnValue> {
    let names = tables.vocabulary.values();
    let mut written =
        Vec::from_iter(def.values.iter().map(|(name, it)| (name, names.intern(name), it)));
    written.sort_by_cached_key(|value| value.0.to_lowercase());
    let mut values = Vec::<OwnValue>::new();
    for &(key, name, value) in &written {
        checker.at(key.as_str(), |checker| {
            let magnitude = magnitude::compile(checker, tables, code, value);
            let needed_values =
                Vec::from_iter(magnitude.inputs().into_iter().filter_map(Input::value));
            if let Some((sibling, ..)) = written.iter().find(|it| needed_values.contains(&it.1)) {
                (checker
                    .error(format!("`{key}` reads `{sibling}`, which is among the same `values`")))
                .advise("work it out in an effect that this one sets off with `on_apply`");
            }
            if values.iter().any(|other| other.name == name) {
                checker.error(format!("`{key}` is among the `values` twice"));
            }
            values.push(OwnValue { name, magnitude, needed_values });
        });
    }
    values
}

fn compile_stacking(checker: &mut Checker, tables: &Tables, def: &StackingDef) -> Stacking {
    let is_strongest = def.by == StackBy::Strongest;
    let keys = [
        ("duration", def.duration.is_some()),
        ("period", def.period.is_some()),
        ("expiration", def.expiration.is_some()),
        ("overflow", def.overflow.is_some()),
        ("deny_overflow", def.deny_overflow.is_some()),
        ("clear_on_overflow", def.clear_on_overflow.is_some()),
    ];
    for (key, _) in keys.into_iter().filter(|&(_, is_given)| is_given && is_strongest) {
        (checker.error_at(key, format!("`{key}` does not go with by = \"strongest\"")))
            .advise("each application has its own clock and no stacks, so leave the key out");
    }
    let overflow = def.overflow.as_deref().unwrap_or_default();
    Stacking {
        by: def.by,
        limit: def.limit.or(is_strongest.then_some(1)).filter(|&limit| limit > 0),
        duration: def.duration.unwrap_or_default(),
        period: def.period.unwrap_or_default(),
        expiration: def.expiration.unwrap_or_default(),
        on_overflow: checker.each("overflow", overflow, |c, name| tables.effects.refer(c, name)),
        overflow: match (def.clear_on_overflow, def.deny_overflow) {
            (Some(true), _) => Overflow::Clear,
            (_, Some(true)) => Overflow::Deny,
            _ => Overflow::Refresh,
        },
    }
}

/// Marks the effects that must know their activation, or hand it on. Content that neither reads
/// with tags nor ties an effect to an activation has none.
pub(in crate::catalog) fn note_activators(tables: &mut Tables) {
    let reads_with_tags = |def: &EffectDefinition| def.inputs().into_iter().any(Input::is_tagged);
    let asks = |def: &EffectDefinition| {
        reads_with_tags(def) || def.ends_with.is_some_and(|cause| cause != EndsWith::Source)
    };
    tables.reads_with_tags = tables.effects.iter().any(|(_, def)| reads_with_tags(def));
    if !tables.effects.iter().any(|(_, def)| asks(def)) {
        return;
    }
    let hands_on =
        |def: &EffectDefinition| def.sequels().next().is_some() || !def.executions.is_empty();
    let marked = tables.effects.iter().filter(|(_, def)| asks(def) || hands_on(def));
    for id in marked.map(|(id, _)| id).collect::<Vec<EffectId>>() {
        tables.effects.get_mut(id).into_iter().for_each(|def| def.needs |= Needs::ACTIVATOR);
    }
}

/// Marks the effects whose period, once it has changed nothing, will change nothing again for as long
/// as its target stays as it is.
pub(in crate::catalog) fn note_idlers(tables: &mut Tables) {
    let is_steady = |input: Input| input != Input::Random && !input.is_tagged();
    let is_plain = |modifier: &Modifier| {
        let attribute = tables.attributes.get(modifier.attribute);
        attribute.is_some_and(|attribute| attribute.hooks.adjusting.is_empty())
            && !matches!(modifier.magnitude, Magnitude::Custom(..))
            && modifier.magnitude.inputs().into_iter().all(is_steady)
    };
    let idlers = tables.effects.iter().filter(|(_, def)| {
        def.period.is_some()
            && !def.needs.intersects(Needs::SOURCE | Needs::FINISHING)
            && def.modifiers.iter().all(is_plain)
    });
    for id in Vec::from_iter(idlers.map(|(id, _)| id)) {
        tables.effects.get_mut(id).into_iter().for_each(|def| def.needs |= Needs::IDLING);
    }
}
