//! Tagged slots.

use definition_kit::Checker;
use gameplay_tags::{Tag, TagQuery, TagQueryDef, TagSet};
use serde::{Deserialize, Serialize};

/// A tagged slot, as it is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a slot such as `{ tag = \"Slot.Head\" }`")]
#[must_use]
pub struct SlotDef {
    tag: String,
    #[serde(default)]
    accepts: TagQueryDef,
    max_stack: Option<i64>,
}

impl SlotDef {
    /// A slot that takes any pile.
    pub fn new(tag: impl Into<String>) -> Self {
        Self { tag: tag.into(), accepts: TagQueryDef::new(), max_stack: None }
    }

    /// Takes only items whose definition's tags pass this query.
    pub fn accepts(mut self, query: TagQueryDef) -> Self {
        self.accepts = query;
        self
    }

    /// Holds at most this many units, however high the item stacks.
    pub fn max_stack(mut self, units: u32) -> Self {
        self.max_stack = Some(units.into());
        self
    }

    pub(super) fn compile(&self, checker: &mut Checker) -> Option<SlotDefinition> {
        let tag = checker.at("tag", |checker| checker.tag(&self.tag));
        let accepts = checker.query("accepts", &self.accepts);
        let max_stack = self.max_stack.map(|written| super::max_stack(checker, written));
        let lineage = TagSet::of(checker.vocabulary().tags(), tag);
        Some(SlotDefinition { tag: tag?, lineage, accepts, max_stack })
    }
}

/// A compiled [`SlotDef`].
#[derive(Debug)]
pub struct SlotDefinition {
    tag: Tag,
    lineage: TagSet,
    accepts: TagQuery,
    max_stack: Option<u32>,
}

impl SlotDefinition {
    /// Its tag.
    #[inline]
    pub fn tag(&self) -> Tag {
        self.tag
    }

    /// What it asks of an item definition's tags.
    #[inline]
    pub fn accepts(&self) -> &TagQuery {
        &self.accepts
    }

    /// The most units that it holds, if it has a limit of its own.
    #[inline]
    pub fn max_stack(&self) -> Option<u32> {
        self.max_stack
    }

    /// Whether its tag is one of these, or a child of one.
    pub(crate) fn matches_any(&self, tags: &[Tag]) -> bool {
        self.lineage.has_any(tags)
    }
}
