//! Conditions, as written.

use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

/// A condition. A [`TagQueryDef`] is one on the actor's tags. A `&str` is a formula, which holds
/// when it is a number other than 0.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ConditionDef {
    pub(crate) tags: TagQueryDef,
    pub(crate) formula: Option<String>,
}

impl From<TagQueryDef> for ConditionDef {
    fn from(tags: TagQueryDef) -> Self {
        Self { tags, formula: None }
    }
}

impl From<&str> for ConditionDef {
    fn from(formula: &str) -> Self {
        Self { tags: TagQueryDef::new(), formula: Some(formula.into()) }
    }
}

impl<'de> Deserialize<'de> for ConditionDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a formula in quotes, or a tag query: a table of `all`, `any` or `none`")
            .string(|formula| Ok(formula.into()))
            .map(|map| map.deserialize::<TagQueryDef>().map(Self::from))
            .deserialize(deserializer)
    }
}
