//! Limits on how many units of some items a container holds.

use definition_kit::Checker;
use gameplay_tags::{TagQuery, TagQueryDef};
use serde::{Deserialize, Serialize};

use super::passes;
use crate::ItemDefinition;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a limit such as `{ tags = { any = [\"Item.Ring\"] }, max = 2 }`"
)]
pub(super) struct LimitDef {
    #[serde(default)]
    pub(super) tags: TagQueryDef,
    pub(super) max: u32,
}

impl LimitDef {
    pub(super) fn compile(&self, checker: &mut Checker) -> UnitLimit {
        UnitLimit { tags: checker.query("tags", &self.tags), max: self.max }
    }
}

/// The most units of some items that may lie directly in a container.
#[derive(Debug)]
pub struct UnitLimit {
    tags: TagQuery,
    max: u32,
}

impl UnitLimit {
    /// What the tags of an item must pass for it to count.
    pub fn tags(&self) -> &TagQuery {
        &self.tags
    }

    /// The most units.
    pub fn max(&self) -> u32 {
        self.max
    }

    pub(crate) fn counts(&self, item: Option<&ItemDefinition>) -> bool {
        passes(item, &self.tags)
    }
}
