//! Abilities, as written.

use definition_kit::Fragments;
use gameplay_tags::__private::same_name;
use gameplay_tags::TagQueryDef;
use indexmap::IndexMap;
use serde::de::{Error as _, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::magnitude::MagnitudeTable;
use super::{MagnitudeDef, number_or};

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

/// Something that an actor can do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an ability: a table")]
#[must_use]
pub struct AbilityDef {
    pub(crate) name: Option<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) cost: Option<CostDef>,
    pub(crate) cooldown: Option<CooldownDef>,
    pub(crate) activate_if: TagQueryDef,
    pub(crate) owned_tags: Vec<String>,
    pub(crate) blocks: Vec<String>,
    pub(crate) cancels: Vec<String>,
    pub(crate) triggers: Vec<String>,
    pub(crate) trigger_if: TagQueryDef,
    pub(crate) server_only: Option<bool>,
    pub(crate) duration: Option<RunLength>,
    pub(crate) self_effects: Vec<String>,
    pub(crate) target_effects: Vec<String>,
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
    }

    /// Adds an amount that a commit takes from an attribute's base.
    pub fn cost(mut self, attribute: &str, amount: impl Into<MagnitudeDef>) -> Self {
        let mut amounts = match self.cost.take() {
            Some(CostDef::Amounts(amounts)) => amounts,
            _ => Vec::new(),
        };
        amounts.push((attribute.into(), amount.into()));
        Self { cost: Some(CostDef::Amounts(amounts)), ..self }
    }

    /// The cost is what this instant effect does.
    pub fn cost_effect(self, effect: &str) -> Self {
        Self { cost: Some(CostDef::Effect(effect.into())), ..self }
    }

    /// A cooldown of its own, which grants the tag `Cooldown.<ability>`.
    pub fn cooldown(self, seconds: impl Into<MagnitudeDef>) -> Self {
        Self { cooldown: Some(CooldownDef::Seconds(seconds.into())), ..self }
    }

    /// The cooldown is this effect, and lasts while the actor has any tag that it grants.
    pub fn cooldown_effect(self, effect: &str) -> Self {
        Self { cooldown: Some(CooldownDef::Effect(effect.into())), ..self }
    }

    /// It starts only if the actor's tags pass.
    pub fn activate_if(self, activate_if: TagQueryDef) -> Self {
        Self { activate_if, ..self }
    }

    /// An event starts it only if the tags that the event carries pass.
    pub fn trigger_if(self, trigger_if: TagQueryDef) -> Self {
        Self { trigger_if, ..self }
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

    /// It tries to start, once, when its spec is given.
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

#[derive(Clone, Debug, Serialize)]
pub(crate) enum CostDef {
    Amounts(Vec<(String, MagnitudeDef)>),
    Effect(String),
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
    Seconds(MagnitudeDef),
    Effect(String),
}

impl<'de> Deserialize<'de> for CooldownDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(|seconds| Self::Seconds(seconds.into()))
            .expecting("a magnitude in seconds, or { effect = \"name\" }")
            .string(|formula| Ok(Self::Seconds(formula.into())))
            .map(|map| {
                let mut table: MagnitudeTable = map.deserialize()?;
                match table.effect.take() {
                    Some(effect) => table.nothing_beside("effect").map(|()| Self::Effect(effect)),
                    None => table.magnitude().map(Self::Seconds),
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
