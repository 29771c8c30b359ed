//! Item sets, as written.

use ability_system::ModifierDef;
use serde::{Deserialize, Serialize};

use super::{GiftDef, PlaceDef, strings};

/// Items that give more together. Each distinct piece that passes the filters counts once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "an item set: a table with `pieces` and `bonuses`"
)]
#[must_use]
pub struct ItemSetDef {
    pub(crate) pieces: Vec<String>,
    containers: Vec<String>,
    slots: Vec<String>,
    states: Vec<String>,
    when: Option<String>,
    pub(crate) bonuses: Vec<BonusDef>,
}

impl ItemSetDef {
    /// A set of these items.
    pub fn new(pieces: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { pieces: strings(pieces).collect(), ..Self::default() }
    }

    /// A piece counts only in containers of these types.
    pub fn containers(self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { containers: strings(tags).collect(), ..self }
    }

    /// A piece counts only in slots with these tags, or with one as a dynamic tag.
    pub fn slots(self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { slots: strings(tags).collect(), ..self }
    }

    /// A piece counts only in these equipment states.
    pub fn states(self, states: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { states: strings(states).collect(), ..self }
    }

    /// A piece counts only while a formula over its counters holds.
    pub fn when(self, formula: &str) -> Self {
        Self { when: Some(formula.into()), ..self }
    }

    /// Adds a bonus.
    pub fn bonus(mut self, bonus: BonusDef) -> Self {
        self.bonuses.push(bonus);
        self
    }

    pub(crate) fn place(&self) -> PlaceDef<'_> {
        let Self { containers, slots, states, when, .. } = self;
        PlaceDef { containers, slots, states, when: when.as_deref() }
    }
}

/// What an item set gives from some number of pieces on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a bonus, such as { pieces = 2, effect = \"name\" }")]
#[must_use]
pub struct BonusDef {
    pub(crate) pieces: u32,
    effect: Option<String>,
    ability: Option<String>,
    attribute_set: Option<String>,
    modifiers: Option<Vec<ModifierDef>>,
    pub(crate) level: Option<f64>,
}

impl BonusDef {
    fn at(pieces: u32) -> Self {
        Self {
            pieces,
            effect: None,
            ability: None,
            attribute_set: None,
            modifiers: None,
            level: None,
        }
    }

    /// An infinite effect.
    pub fn effect(pieces: u32, name: &str) -> Self {
        Self { effect: Some(name.into()), ..Self::at(pieces) }
    }

    /// These modifiers, as an infinite effect that has no name of its own.
    pub fn modifiers(pieces: u32, modifiers: impl IntoIterator<Item = ModifierDef>) -> Self {
        Self { modifiers: Some(modifiers.into_iter().collect()), ..Self::at(pieces) }
    }

    /// An ability.
    pub fn ability(pieces: u32, name: &str) -> Self {
        Self { ability: Some(name.into()), ..Self::at(pieces) }
    }

    /// An attribute set.
    pub fn attribute_set(pieces: u32, name: &str) -> Self {
        Self { attribute_set: Some(name.into()), ..Self::at(pieces) }
    }

    /// At this level, in place of 1.
    pub fn level(self, level: f64) -> Self {
        Self { level: Some(level), ..self }
    }

    pub(crate) fn gift(&self) -> GiftDef<'_> {
        GiftDef {
            effect: self.effect.as_deref(),
            ability: self.ability.as_deref(),
            attribute_set: self.attribute_set.as_deref(),
            modifiers: self.modifiers.as_deref(),
        }
    }
}
