//! Abilities, compiled.

use std::sync::Arc;

use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, Fragments};
use gameplay_tags::{Tag, TagQuery, TagSet};

use super::builder::Code;
use super::effect::Stacking;
use super::{
    EffectDefinition, Lifetime, Modifier, Span, Tables, Test, condition, magnitude,
    refer_to_attribute, span,
};
use crate::definition::{CooldownDef, CostDef, RunLength};
use crate::formula::Scope;
use crate::time::{self, Nanos, SHORTEST};
use crate::{
    AbilityDef, Behavior, DurationPolicy, EffectId, ExpirationPolicy, InputId, Instancing, Op,
    PulseDef, Recharge, TriggerFrom,
};

/// The parent of the tags of cooldowns that name no effect.
pub(crate) const COOLDOWN: &str = "Cooldown";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cost {
    /// The effect's modifiers are amounts to take, as in `cost = { Mana = 20 }`.
    Amounts(EffectId),
    /// The cost is whatever the effect does.
    Effect(EffectId),
}

impl Cost {
    /// How much one of its modifiers takes, if it has this value and is an amount at all.
    pub(crate) fn taken(self, op: Op, value: Option<f64>) -> Option<f64> {
        match self {
            Self::Amounts(_) => value.map(|amount| amount.max(0.0)),
            Self::Effect(_) => value.filter(|_| op == Op::AddBase).map(|change| 0.0 - change),
        }
    }

    pub(crate) fn effect(self) -> EffectId {
        let (Self::Amounts(effect) | Self::Effect(effect)) = self;
        effect
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulse {
    pub(crate) every: Nanos,
    pub(crate) cost: Option<Cost>,
}

/// A compiled ability.
#[derive(Debug)]
pub struct AbilityDefinition {
    display_name: Box<str>,
    description: Option<Box<str>>,
    fragments: Fragments,
    pub(crate) tags: TagSet,
    pub(crate) cost: Option<Cost>,
    pub(crate) cooldown: Option<EffectId>,
    /// An effect that is never applied, and whose duration is the cast time.
    pub(crate) cast_time: Option<EffectId>,
    pub(crate) pulse: Option<Pulse>,
    pub(crate) activate_if: Test,
    pub(crate) cancel_if: TagQuery,
    pub(crate) needs_effect: bool,
    charges: u32,
    pub(crate) owned_tags: Vec<Tag>,
    pub(crate) blocks: Vec<Tag>,
    pub(crate) cancels: Vec<Tag>,
    pub(crate) triggers: Vec<Tag>,
    pub(crate) trigger_if: TagQuery,
    pub(crate) trigger_from: TriggerFrom,
    pub(crate) retriggers: bool,
    pub(crate) while_dead: bool,
    pub(crate) max_targets: Option<u32>,
    server_only: bool,
    /// `None` runs until something ends it.
    pub(crate) duration: Option<Nanos>,
    pub(crate) self_effects: Vec<EffectId>,
    pub(crate) target_effects: Vec<EffectId>,
    pub(crate) needs_target: bool,
    pub(crate) launches: Vec<EffectId>,
    /// Its effects read caller values, and it has no behavior that could supply them.
    pub(crate) needs_values: bool,
    pub(crate) instancing: Instancing,
    pub(crate) activate_on_grant: bool,
    pub(crate) input: Option<InputId>,
    pub(crate) behavior: Option<Arc<dyn Behavior>>,
}

impl AbilityDefinition {
    /// The effects that it applies or launches.
    pub(crate) fn own_effects(&self) -> impl Iterator<Item = EffectId> {
        self.self_effects.iter().chain(&self.target_effects).chain(&self.launches).copied()
    }

    /// The name that players see; without one, the name that it was defined by.
    pub fn display_name(&self) -> &str {
        &self.display_name
    }

    /// Its text for a tooltip as it is written, braces and all.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Its own tags.
    pub fn tags(&self) -> &TagSet {
        &self.tags
    }

    /// Whether clients may not ask for it.
    pub fn is_server_only(&self) -> bool {
        self.server_only
    }

    /// How many charges it has when none is missing. That is 1 if it has no `charges`.
    pub fn charges(&self) -> u32 {
        self.charges
    }

    /// The most targets that an activation may have.
    pub fn max_targets(&self) -> Option<u32> {
        self.max_targets
    }

    /// The game's own values.
    pub fn fragments(&self) -> &Fragments {
        &self.fragments
    }
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    name: &str,
    def: &AbilityDef,
) -> AbilityDefinition {
    let cost = (def.cost.as_ref()).and_then(|cost| {
        checker.at("cost", |c| compile_cost(c, tables, code, ("cost", name), cost))
    });
    let cooldown = def.cooldown.as_ref().and_then(|cooldown| {
        checker.at("cooldown", |c| compile_cooldown(c, tables, code, name, def, cooldown))
    });
    let cast_time = def.cast_time.as_ref().and_then(|seconds| {
        checker.at("cast_time", |checker| {
            let lifetime =
                Lifetime::Timed(Span::Seconds(magnitude::compile(checker, tables, code, seconds)));
            define(
                checker,
                tables,
                ("cast", name),
                EffectDefinition { lifetime, ..Default::default() },
            )
        })
    });
    let pulse = def
        .pulse
        .as_ref()
        .and_then(|it| checker.at("pulse", |c| compile_pulse(c, tables, code, name, it)));
    check_keys(checker, def);
    let effects = |c: &mut Checker, key, names| {
        c.each(key, names, |c, n: &String| tables.effects.refer(c, n))
    };
    let duration = match def.duration {
        None => Some(0),
        Some(RunLength::Infinite) => None,
        Some(RunLength::Seconds(seconds)) => time::from_seconds(seconds).or_else(|| {
            let message = format!("the duration is {seconds}, and must be finite and at least 0");
            checker.error_at("duration", message);
            None
        }),
    };
    let duration =
        duration.map(|it| pulse.map_or(it, |pulse| time::cover_last_period(it, pulse.every)));
    AbilityDefinition {
        display_name: def.name.as_deref().unwrap_or(name).into(),
        description: def.description.as_deref().map(Into::into),
        fragments: def.fragments.clone(),
        tags: checker.tag_set("tags", &def.tags),
        cost,
        cooldown,
        cast_time,
        pulse,
        charges: def.charges.unwrap_or(1),
        activate_if: condition::compile(
            checker,
            tables,
            "activate_if",
            Scope::Activation,
            &def.activate_if,
        ),
        cancel_if: checker.query("cancel_if", &def.cancel_if),
        needs_effect: def.needs_effect,
        trigger_from: def.trigger_from,
        owned_tags: checker.tags("owned_tags", &def.owned_tags),
        blocks: checker.tags("blocks", &def.blocks),
        cancels: checker.tags("cancels", &def.cancels),
        triggers: checker.tags("triggers", &def.triggers),
        trigger_if: checker.query("trigger_if", &def.trigger_if),
        retriggers: def.retriggers,
        while_dead: def.while_dead,
        max_targets: def.max_targets,
        server_only: def.server_only.unwrap_or(!def.triggers.is_empty()),
        // A behavior ends its own run, so for it a duration is only an upper limit.
        duration: duration.filter(|&duration| duration > 0 || def.behavior.is_none()),
        self_effects: effects(checker, "self_effects", &def.self_effects),
        target_effects: effects(checker, "target_effects", &def.target_effects),
        needs_target: def.needs_target.unwrap_or(!def.target_effects.is_empty()),
        launches: effects(checker, "launches", &def.launches),
        needs_values: false,
        instancing: def.instancing,
        activate_on_grant: def.activate_on_grant,
        input: def.input.as_ref().map(|input| tables.inputs.intern(input)),
        behavior: def.behavior.as_ref().and_then(|name| {
            checker.at("behavior", |c| c.code("behavior", name, &code.behaviors).cloned())
        }),
    }
}

/// Refuses keys that do not go together.
fn check_keys(checker: &mut Checker, def: &AbilityDef) {
    let has_own_cooldown = matches!(def.cooldown, Some(CooldownDef::Own(_)));
    let is_instant = matches!(def.duration, None | Some(RunLength::Seconds(0.0)));
    let (aims, has_behavior) = (!def.target_effects.is_empty(), def.behavior.is_some());
    let mut refuse = |is_wrong: bool, key: &str, message: &str, help: &str| {
        if is_wrong {
            checker.error_at(key, message).advise(help);
        }
    };
    let no_limit = "leave `max_targets` out for no limit";
    let message = "it has `target_effects`, and may have no target";
    refuse(def.max_targets == Some(0) && aims, "max_targets", message, no_limit);
    let needs_any = def.needs_target == Some(true) && def.max_targets == Some(0) && !aims;
    refuse(needs_any, "max_targets", "it needs a target, and may have none", no_limit);
    let help = "add `target_effects`, or leave the key out";
    refuse(
        def.needs_effect && !aims,
        "needs_effect",
        "`needs_effect` needs `target_effects`",
        help,
    );
    refuse(
        def.charges == Some(0),
        "charges",
        "with 0 `charges` it can never start",
        "the least is 1",
    );
    let help = "give it a `cooldown` in seconds or events, and not { effect = \"…\" }";
    let message = "`charges` need a cooldown of the ability's own";
    refuse(def.charges.is_some() && !has_own_cooldown, "charges", message, help);
    let is_idle = def.recharge.is_some() && def.charges.is_none();
    refuse(
        is_idle,
        "recharge",
        "`recharge` needs `charges`",
        "add `charges`, or leave the key out",
    );
    let help = "say how long the channel lasts, in seconds or as \"infinite\"";
    refuse(
        def.pulse.is_some() && is_instant && !has_behavior,
        "pulse",
        "`pulse` needs a `duration`",
        help,
    );
    for (key, is_given) in [("cast_time", def.cast_time.is_some()), ("pulse", def.pulse.is_some())]
    {
        let message = format!("`{key}` does not go with a `behavior`");
        refuse(
            is_given && has_behavior,
            key,
            &message,
            "let the behavior `wait`, and then `commit`",
        );
    }
}

fn compile_pulse(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    ability: &str,
    &PulseDef { every: seconds, ref cost }: &PulseDef,
) -> Option<Pulse> {
    let cost = (cost.as_ref()).and_then(|cost| {
        checker.at("cost", |c| compile_cost(c, tables, code, ("pulse", ability), cost))
    });
    let every = time::period_from_seconds(seconds).filter(|&every| every >= SHORTEST);
    if every.is_none() {
        let message = format!("`every` is {seconds}, and must be finite and at least 1 ms (0.001)");
        checker.error_at("every", message);
    }
    Some(Pulse { every: every?, cost })
}

pub(super) fn compile_cost(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    role: Role<'_>,
    def: &CostDef,
) -> Option<Cost> {
    match def {
        CostDef::Effect(name) => {
            let effect = tables.effects.refer(checker, name)?;
            if !matches!(tables.effects.get(effect)?.lifetime, Lifetime::Instant) {
                checker.error(format!("a cost must be an instant effect, and `{name}` is not"));
            }
            Some(Cost::Effect(effect))
        }
        CostDef::Amounts(amounts) => {
            let modifiers = amounts.iter().filter_map(|(attribute, amount)| {
                checker.at(attribute.as_str(), |checker| {
                    if let Some(literal) = amount.literal().filter(|&it| it < 0.0) {
                        (checker
                            .error(format!("a cost cannot be negative, and this is {literal}")))
                        .advise("to give the actor something, put an effect in `self_effects`");
                    }
                    let amount = magnitude::compile(checker, tables, code, amount);
                    let attribute = refer_to_attribute(checker, &tables.attributes, attribute)?;
                    Some(Modifier::new(attribute, Op::AddBase, amount))
                })
            });
            let effect = EffectDefinition { modifiers: modifiers.collect(), ..Default::default() };
            define(checker, tables, role, effect).map(Cost::Amounts)
        }
    }
}

fn compile_cooldown(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    ability: &str,
    owner: &AbilityDef,
    def: &CooldownDef,
) -> Option<EffectId> {
    match def {
        CooldownDef::Effect(name) => {
            let id = tables.effects.refer(checker, name)?;
            let effect = tables.effects.get(id)?;
            if matches!(effect.lifetime, Lifetime::Instant) || effect.grants_tags.is_empty() {
                (checker
                    .error(format!("a cooldown must last and grant a tag, and `{name}` does not")))
                .advise("give it a `duration` and `grants_tags`");
            }
            Some(id)
        }
        CooldownDef::Own(cooldown) => {
            let tag = checker.builtin_tag(&format!("{COOLDOWN}.{ability}"))?;
            let effect = EffectDefinition {
                lifetime: Lifetime::Timed(span::compile(checker, tables, code, cooldown)),
                is_own_cooldown: true,
                charges: owner.charges.unwrap_or(0),
                stacking: owner.charges.map(|charges| Stacking {
                    limit: Some(charges),
                    duration: DurationPolicy::Keep,
                    expiration: match owner.recharge.unwrap_or_default() {
                        Recharge::One => ExpirationPolicy::RemoveOne,
                        Recharge::All => ExpirationPolicy::Clear,
                    },
                    ..Stacking::default()
                }),
                grants_tags: vec![tag],
                granted_set: TagSet::of(tables.vocabulary.tags(), [tag]),
                ..Default::default()
            };
            define(checker, tables, ("cooldown", ability), effect)
        }
    }
}

/// What an effect is to an ability, and the name of that.
type Role<'a> = (&'a str, &'a str);

/// An ability's own cost and cooldown are effects like any other, with names that saves can keep.
pub(super) fn define(
    checker: &mut Checker,
    tables: &mut Tables,
    (role, ability): Role<'_>,
    effect: EffectDefinition,
) -> Option<EffectId> {
    let name = format!("{role}:{ability}");
    let id = tables.effects.declare(checker, &name)?;
    tables
        .effects
        .define(id, EffectDefinition { display_name: name.into(), ..effect }.with_needs());
    Some(id)
}
