//! Abilities, compiled.

use std::sync::Arc;

use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, Fragments};
use gameplay_tags::{Tag, TagQuery, TagSet};

use super::builder::Code;
use super::{EffectDefinition, Lifetime, Modifier, Tables, magnitude, refer_to_attribute};
use crate::definition::{CooldownDef, CostDef, RunLength};
use crate::time::{self, Nanos};
use crate::{AbilityDef, Behavior, EffectId, InputId, Instancing, Op};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) effect: EffectId,
    /// -1 where the modifiers are amounts to take, as in `cost = { Mana = 20 }`; else 1.
    pub(crate) sign: f64,
}

/// A compiled ability.
#[derive(Debug)]
pub struct AbilityDefinition {
    display_name: Box<str>,
    fragments: Fragments,
    pub(crate) tags: TagSet,
    pub(crate) cost: Option<Cost>,
    pub(crate) cooldown: Option<EffectId>,
    pub(crate) activate_if: TagQuery,
    pub(crate) owned_tags: Vec<Tag>,
    pub(crate) blocks: Vec<Tag>,
    pub(crate) cancels: Vec<Tag>,
    pub(crate) triggers: Vec<Tag>,
    pub(crate) trigger_if: TagQuery,
    server_only: bool,
    /// `None` runs until something ends it.
    pub(crate) duration: Option<Nanos>,
    pub(crate) self_effects: Vec<EffectId>,
    pub(crate) target_effects: Vec<EffectId>,
    pub(crate) instancing: Instancing,
    pub(crate) activate_on_grant: bool,
    pub(crate) input: Option<InputId>,
    pub(crate) behavior: Option<Arc<dyn Behavior>>,
}

impl AbilityDefinition {
    /// The name that players see; without one, the name that it was defined by.
    pub fn display_name(&self) -> &str {
        &self.display_name
    }

    /// Its own tags.
    pub fn tags(&self) -> &TagSet {
        &self.tags
    }

    /// Whether clients may not ask for it.
    pub fn is_server_only(&self) -> bool {
        self.server_only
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
    let cost = (def.cost.as_ref())
        .and_then(|cost| checker.at("cost", |c| compile_cost(c, tables, code, name, cost)));
    let cooldown = def.cooldown.as_ref().and_then(|cooldown| {
        checker.at("cooldown", |c| compile_cooldown(c, tables, code, name, cooldown))
    });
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
    AbilityDefinition {
        display_name: def.name.as_deref().unwrap_or(name).into(),
        fragments: def.fragments.clone(),
        tags: checker.tag_set("tags", &def.tags),
        cost,
        cooldown,
        activate_if: checker.query("activate_if", &def.activate_if),
        owned_tags: checker.tags("owned_tags", &def.owned_tags),
        blocks: checker.tags("blocks", &def.blocks),
        cancels: checker.tags("cancels", &def.cancels),
        triggers: checker.tags("triggers", &def.triggers),
        trigger_if: checker.query("trigger_if", &def.trigger_if),
        server_only: def.server_only.unwrap_or(!def.triggers.is_empty()),
        // A behavior ends its own run, so for it a duration is only an upper limit.
        duration: duration.filter(|&duration| duration > 0 || def.behavior.is_none()),
        self_effects: effects(checker, "self_effects", &def.self_effects),
        target_effects: effects(checker, "target_effects", &def.target_effects),
        instancing: def.instancing,
        activate_on_grant: def.activate_on_grant,
        input: def.input.as_ref().map(|input| tables.inputs.intern(input)),
        behavior: def.behavior.as_ref().and_then(|name| {
            checker.at("behavior", |c| c.code("behavior", name, &code.behaviors).cloned())
        }),
    }
}

fn compile_cost(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    ability: &str,
    def: &CostDef,
) -> Option<Cost> {
    match def {
        CostDef::Effect(name) => {
            let effect = tables.effects.refer(checker, name)?;
            if !matches!(tables.effects.get(effect)?.lifetime, Lifetime::Instant) {
                checker.error(format!("a cost must be an instant effect, and `{name}` is not"));
            }
            Some(Cost { effect, sign: 1.0 })
        }
        CostDef::Amounts(amounts) => {
            let modifiers = amounts.iter().filter_map(|(attribute, amount)| {
                checker.at(attribute.as_str(), |checker| {
                    let amount = magnitude::compile(checker, tables, code, amount);
                    let attribute = refer_to_attribute(checker, &tables.attributes, attribute)?;
                    Some(Modifier::new(attribute, Op::AddBase, amount))
                })
            });
            let effect = EffectDefinition { modifiers: modifiers.collect(), ..Default::default() };
            Some(Cost { effect: define(checker, tables, "cost", ability, effect)?, sign: -1.0 })
        }
    }
}

fn compile_cooldown(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    ability: &str,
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
        CooldownDef::Seconds(seconds) => {
            let tag = checker.builtin_tag(&format!("Cooldown.{ability}"))?;
            let effect = EffectDefinition {
                lifetime: Lifetime::Timed(magnitude::compile(checker, tables, code, seconds)),
                grants_tags: vec![tag],
                granted_set: TagSet::of(tables.vocabulary.tags(), [tag]),
                ..Default::default()
            };
            define(checker, tables, "cooldown", ability, effect)
        }
    }
}

/// An ability's own cost and cooldown are effects like any other, with names that saves can keep.
fn define(
    checker: &mut Checker,
    tables: &mut Tables,
    role: &str,
    ability: &str,
    effect: EffectDefinition,
) -> Option<EffectId> {
    let name = format!("{role}:{ability}");
    let id = tables.effects.declare(checker, &name)?;
    tables
        .effects
        .define(id, EffectDefinition { display_name: name.into(), ..effect }.with_needs());
    Some(id)
}
