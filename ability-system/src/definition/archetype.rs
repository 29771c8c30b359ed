//! What actors are spawned from, as written.

use definition_kit::Fragments;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// Which clients an actor's active effects reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReplicationMode {
    /// Every client is sent them.
    Full,
    /// The actor's owners.
    #[default]
    Mixed,
    /// No client is sent them.
    Minimal,
}

/// What an actor starts with: sets, then bases, tags, effects and abilities, in that order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an actor: a table")]
#[must_use]
pub struct ArchetypeDef {
    pub(crate) attribute_sets: Vec<String>,
    pub(crate) attributes: IndexMap<String, f64>,
    pub(crate) tags: Vec<String>,
    pub(crate) effects: Vec<String>,
    pub(crate) abilities: Vec<String>,
    pub(crate) replication: ReplicationMode,
    pub(crate) ability_system: Option<bool>,
    #[serde(skip)]
    pub(crate) fragments: Fragments,
}

impl ArchetypeDef {
    /// An actor with an ability system and nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// An actor with no ability system: a chest, or an account that outlives its body.
    pub fn without_ability_system() -> Self {
        Self { ability_system: Some(false), ..Self::default() }
    }

    definition_kit::name_lists! {
        /// Sets that it always has.
        attribute_sets(sets);
        /// Loose tags, which reach every client that sees the actor.
        tags(tags);
        /// Effects that are applied to it.
        effects(effects);
        /// Abilities that it has learned.
        abilities(abilities);
    }

    /// A base in place of the set's default. Bases are clamped once all are set.
    pub fn attribute(mut self, attribute: &str, base: f64) -> Self {
        self.attributes.insert(attribute.into(), base);
        self
    }

    /// Which clients its active effects reach.
    pub fn replication(self, replication: ReplicationMode) -> Self {
        Self { replication, ..self }
    }

    definition_kit::fragment_methods!();
}
