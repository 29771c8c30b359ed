//! Abilities, as written.

use definition_kit::Fragments;
use gameplay_tags::__private::same_name;
use gameplay_tags::TagQueryDef;
use indexmap::IndexMap;
use serde::de::{Error as _, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::magnitude::MagnitudeTable;
use super::{ConditionDef, MagnitudeDef, SpanDef, number_or};

/// Whether an ability can overlap itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Instancing {
    /// A spec runs once at a time, and keeps its variables between runs.
    #[default]
    PerActor,
    /// A spec can run many times at once, each run with variables of its own.
    PerExecution,
}

/// How the charges of an ability come back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recharge {
    /// Each end of the cooldown brings back one.
    #[default]
    One,
    /// It brings back all that are missing.
    All,
}

/// Whose events trigger an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TriggerFrom {
    /// It does not matter what sent them.
    #[default]
    Any,
    /// Only those sent by an effect that acts for the spec's own item.
    OwnItem,
}

/// Makes an ability a channel, which applies its `target_effects` again and again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { every = 0.5 }")]
#[must_use]
pub struct PulseDef {
    pub(crate) every: f64,
    pub(crate) cost: Option<CostDef>,
}

impl PulseDef {
    /// A pulse every so many seconds, which costs nothing.
    pub fn every(seconds: f64) -> Self {
        Self { every: seconds, cost: None }
    }

    /// Adds an amount that each pulse takes from an attribute's base.
    pub fn cost(self, attribute: &str, amount: impl Into<MagnitudeDef>) -> Self {
        Self { cost: CostDef::and(self.cost, attribute, amount.into()), ..self }
    }
}

/// Something that an actor can do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an ability: a table")]
#[must_use]
pub struct AbilityDef {
    pub(crate) name: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) cost: Option<CostDef>,
    pub(crate) cooldown: Option<CooldownDef>,
    pub(crate) charges: Option<u32>,
    pub(crate) recharge: Option<Recharge>,
    pub(crate) cast_time: Option<MagnitudeDef>,
    pub(crate) pulse: Option<PulseDef>,
    pub(crate) activate_if: ConditionDef,
    pub(crate) cancel_if: TagQueryDef,
    pub(crate) needs_effect: bool,
    pub(crate) owned_tags: Vec<String>,
    pub(crate) blocks: Vec<String>,
    pub(crate) cancels: Vec<String>,
    pub(crate) triggers: Vec<String>,
    pub(crate) trigger_if: TagQueryDef,
    pub(crate) trigger_from: TriggerFrom,
    pub(crate) retriggers: bool,
    pub(crate) while_dead: bool,
    pub(crate) max_targets: Option<u32>,
    pub(crate) server_only: Option<bool>,
    pub(crate) duration: Option<RunLength>,
    pub(crate) self_effects: Vec<String>,
    pub(crate) target_effects: Vec<String>,
    pub(crate) needs_target: Option<bool>,
    pub(crate) launches: Vec<String>,
    pub(crate) instancing: Instancing,
    pub(crate) activate_on_grant: bool,
    #[serde(deserialize_with = "name_or_number")]
    pub(crate) input: Option<String>,
    pub(crate) behavior: Option<String>,
    #[serde(skip)]
    pub(crate) fragments: Fragments,
}

impl AbilityDef {
    /// An ability that costs nothing, does nothing and ends at once.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name that players see.
    pub fn display_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The text for a tooltip. Braces name a stat, a counter or a roll of the item that grants it.
    pub fn description(self, text: &str) -> Self {
        Self { description: Some(text.into()), ..self }
    }

    definition_kit::name_lists! {
        /// The ability's own tags, by which it is blocked and cancelled.
        tags(tags);
        /// Tags that the actor has while it runs.
        owned_tags(tags);
        /// Abilities with these tags cannot start while it runs.
        blocks(tags);
        /// It cancels the running abilities with these tags as it starts.
        cancels(tags);
        /// Gameplay events that start it.
        triggers(tags);
        /// Effects that it applies to its own actor.
        self_effects(effects);
        /// Effects that it applies to each target.
        target_effects(effects);
        /// Effects that it hands the game as specs, in a [`Launched`](crate::ActorEvent::Launched) event.
        launches(effects);
    }

    /// Adds an amount that a commit takes from an attribute's base. Below 0, it is 0.
    pub fn cost(self, attribute: &str, amount: impl Into<MagnitudeDef>) -> Self {
        Self { cost: CostDef::and(self.cost, attribute, amount.into()), ..self }
    }

    /// The cost is what this instant effect does.
    pub fn cost_effect(self, effect: &str) -> Self {
        Self { cost: Some(CostDef::Effect(effect.into())), ..self }
    }

    /// A cooldown of its own, which grants the tag `Cooldown.<ability>`.
    pub fn cooldown(self, cooldown: impl Into<SpanDef>) -> Self {
        Self { cooldown: Some(CooldownDef::Own(cooldown.into())), ..self }
    }

    /// The cooldown is this effect, and lasts while the actor has any tag that it grants.
    pub fn cooldown_effect(self, effect: &str) -> Self {
        Self { cooldown: Some(CooldownDef::Effect(effect.into())), ..self }
    }

    /// Each commit uses one of this many charges, and the cooldown brings them back.
    pub fn charges(self, charges: u32) -> Self {
        Self { charges: Some(charges), ..self }
    }

    /// How many charges each end of the cooldown brings back.
    pub fn recharge(self, recharge: Recharge) -> Self {
        Self { recharge: Some(recharge), ..self }
    }

    /// It commits and applies its effects only after this long.
    pub fn cast_time(self, seconds: impl Into<MagnitudeDef>) -> Self {
        Self { cast_time: Some(seconds.into()), ..self }
    }

    /// It applies its `target_effects` again at each pulse of its `duration`.
    pub fn pulse(self, pulse: PulseDef) -> Self {
        Self { pulse: Some(pulse), ..self }
    }

    /// It starts only if this holds. In a formula, `source` and `target` are both the actor.
    pub fn activate_if(self, condition: impl Into<ConditionDef>) -> Self {
        Self { activate_if: condition.into(), ..self }
    }

    /// While the actor's tags pass, it does not start, and its runs are cancelled.
    pub fn cancel_if(self, cancel_if: TagQueryDef) -> Self {
        Self { cancel_if, ..self }
    }

    /// It starts, and goes on, with no target for its `target_effects`: a swing at the air.
    pub fn needs_no_target(self) -> Self {
        Self { needs_target: Some(false), ..self }
    }

    /// It is refused if every target is sure to refuse every one of its `target_effects`.
    pub fn needs_effect(self) -> Self {
        Self { needs_effect: true, ..self }
    }

    /// Whose events trigger it.
    pub fn trigger_from(self, trigger_from: TriggerFrom) -> Self {
        Self { trigger_from, ..self }
    }

    /// An event starts it only if the tags that the event carries pass.
    pub fn trigger_if(self, trigger_if: TagQueryDef) -> Self {
        Self { trigger_if, ..self }
    }

    /// An event may start it although the ability is among that event's causes.
    pub fn retriggers(self) -> Self {
        Self { retriggers: true, ..self }
    }

    /// The dead can start it, and death does not cancel it.
    pub fn while_dead(self) -> Self {
        Self { while_dead: true, ..self }
    }

    /// An activation with more targets than this is refused.
    pub fn max_targets(self, most: u32) -> Self {
        Self { max_targets: Some(most), ..self }
    }

    /// Whether clients may not ask for it. The default is true where there are triggers.
    pub fn server_only(self, server_only: bool) -> Self {
        Self { server_only: Some(server_only), ..self }
    }

    /// It ends after this long.
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(RunLength::Seconds(seconds)), ..self }
    }

    /// It runs until it is cancelled.
    pub fn infinite(self) -> Self {
        Self { duration: Some(RunLength::Infinite), ..self }
    }

    /// Whether it can overlap itself.
    pub fn instancing(self, instancing: Instancing) -> Self {
        Self { instancing, ..self }
    }

    /// It tries to start, once, when its spec is given. If it was running, it starts again after a
    /// revival, a restore or an import.
    pub fn activate_on_grant(self) -> Self {
        Self { activate_on_grant: true, ..self }
    }

    /// The input that its specs are bound to.
    pub fn input(self, input: &str) -> Self {
        Self { input: Some(input.into()), ..self }
    }

    /// The game's [`Behavior`](crate::Behavior), which decides when it commits and ends.
    pub fn behavior(self, name: &str) -> Self {
        Self { behavior: Some(name.into()), ..self }
    }

    definition_kit::fragment_methods!();
}

/// A `cost`, as it is written.
#[derive(Clone, Debug, Serialize)]
pub enum CostDef {
    /// So much of each attribute.
    Amounts(Vec<(String, MagnitudeDef)>),
    /// Whatever this instant effect does.
    Effect(String),
}

impl CostDef {
    /// A cost with one more amount.
    pub fn and(cost: Option<Self>, attribute: &str, amount: MagnitudeDef) -> Option<Self> {
        let mut amounts =
            if let Some(Self::Amounts(amounts)) = cost { amounts } else { Vec::new() };
        amounts.push((attribute.into(), amount));
        Some(Self::Amounts(amounts))
    }
}

impl<'de> Deserialize<'de> for CostDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a table such as { Mana = 20 }, or an instant effect's name")
            .string(|effect| Ok(Self::Effect(effect.into())))
            .map(|map| {
                Ok(Self::Amounts(map.deserialize::<IndexMap<_, _>>()?.into_iter().collect()))
            })
            .deserialize(deserializer)
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) enum CooldownDef {
    Own(SpanDef),
    Effect(String),
}

impl<'de> Deserialize<'de> for CooldownDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(|seconds| Self::Own(seconds.into()))
            .expecting("a magnitude in seconds, { event = \"Tag\" }, or { effect = \"name\" }")
            .string(|formula| Ok(Self::Own(formula.into())))
            .map(|map| {
                let mut table: MagnitudeTable = map.deserialize()?;
                match table.effect.take() {
                    Some(effect) => table.nothing_beside("effect").map(|()| Self::Effect(effect)),
                    None => table.span().map(Self::Own),
                }
            })
            .deserialize(deserializer)
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum RunLength {
    Seconds(f64),
    Infinite,
}

impl<'de> Deserialize<'de> for RunLength {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "a number of seconds, or \"infinite\"";
        number_or(Self::Seconds)
            .expecting(EXPECTED)
            .string(|text| match same_name(text, "infinite") {
                true => Ok(Self::Infinite),
                false => {
                    Err(serde_untagged::de::Error::invalid_value(Unexpected::Str(text), &EXPECTED))
                }
            })
            .deserialize(deserializer)
    }
}

fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    number_or(|number| Some(number.to_string()))
        .expecting("an input's name or number")
        .string(|name| Ok(Some(name.into())))
        .deserialize(deserializer)
}
