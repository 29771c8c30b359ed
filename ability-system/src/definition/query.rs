//! Queries over effects, as written.

use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Serialize};

use super::strings;

/// Picks out effects. All parts that are given must hold, so an empty query matches every effect
/// but the `cooldown` of an ability that names none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an effect query, such as { effects = [\"a\"] }")]
#[must_use]
pub struct EffectQueryDef {
    pub(crate) tags: TagQueryDef,
    pub(crate) grants: TagQueryDef,
    pub(crate) owns: TagQueryDef,
    pub(crate) source: TagQueryDef,
    pub(crate) effects: Vec<String>,
}

impl EffectQueryDef {
    /// The empty query.
    pub fn new() -> Self {
        Self::default()
    }

    /// The effect's own tags must pass this query.
    pub fn tags(self, tags: TagQueryDef) -> Self {
        Self { tags, ..self }
    }

    /// The tags that it grants must pass this query.
    pub fn grants(self, grants: TagQueryDef) -> Self {
        Self { grants, ..self }
    }

    /// Its own tags and the tags that it grants must together pass this query.
    pub fn owns(self, owns: TagQueryDef) -> Self {
        Self { owns, ..self }
    }

    /// The tags that its source had when the spec was made must pass this query. A grant has none.
    pub fn source(self, source: TagQueryDef) -> Self {
        Self { source, ..self }
    }

    /// It must be one of these.
    pub fn effects(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.effects.extend(strings(names));
        self
    }
}
