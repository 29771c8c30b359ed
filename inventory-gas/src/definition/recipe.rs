//! Recipes, as written.

use std::collections::BTreeMap;

use ability_system::__private::CostDef;
use ability_system::{ConditionDef, MagnitudeDef};
use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Serialize};

use super::{GivenDef, LootEntryDef};

/// Something that can be made, or done to an item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a recipe: a table of `takes`, `gives` and so on"
)]
#[must_use]
pub struct RecipeDef {
    pub(crate) name: Option<String>,
    pub(crate) takes: Vec<IngredientDef>,
    pub(crate) tools: Vec<ToolDef>,
    pub(crate) cost: Option<CostDef>,
    pub(crate) craft_if: ConditionDef,
    pub(crate) gives: Vec<GivenDef>,
    pub(crate) on: Option<TagQueryDef>,
    pub(crate) changes: Vec<ChangeDef>,
}

impl RecipeDef {
    /// A recipe that takes nothing and gives nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name that players see.
    pub fn display_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// It uses up so many units of an item.
    pub fn takes(mut self, item: &str, units: u32) -> Self {
        self.takes.push(IngredientDef { item: Some(item.into()), tag: None, units: Some(units) });
        self
    }

    /// It uses up so many units of any items that have a tag.
    pub fn takes_tagged(mut self, tag: &str, units: u32) -> Self {
        self.takes.push(IngredientDef { item: None, tag: Some(tag.into()), units: Some(units) });
        self
    }

    /// It needs a tool, which is not used up.
    pub fn tool(mut self, tool: ToolDef) -> Self {
        self.tools.push(tool);
        self
    }

    /// It takes this much of an attribute of the linked actor.
    pub fn cost(self, attribute: &str, amount: impl Into<MagnitudeDef>) -> Self {
        Self { cost: CostDef::and(self.cost, attribute, amount.into()), ..self }
    }

    /// A tag query or a formula over the linked actor, which must hold.
    pub fn craft_if(self, condition: impl Into<ConditionDef>) -> Self {
        Self { craft_if: condition.into(), ..self }
    }

    /// Adds something that it gives.
    pub fn gives(mut self, entry: impl Into<LootEntryDef>) -> Self {
        self.gives.push(GivenDef(entry.into()));
        self
    }

    /// It is done to an item whose tags pass.
    pub fn on(self, tags: TagQueryDef) -> Self {
        Self { on: Some(tags), ..self }
    }

    /// Adds something that it does to that item.
    pub fn change(mut self, change: ChangeDef) -> Self {
        self.changes.push(change);
        self
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { item = \"ingot\", units = 2 }"
)]
pub(crate) struct IngredientDef {
    pub(crate) item: Option<String>,
    pub(crate) tag: Option<String>,
    pub(crate) units: Option<u32>,
}

/// Something that a recipe needs and does not use up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { tag = \"Tool.Hammer\" }")]
#[must_use]
pub struct ToolDef {
    pub(crate) item: Option<String>,
    pub(crate) tag: Option<String>,
    pub(crate) wear: BTreeMap<String, u32>,
}

impl ToolDef {
    /// An item of this definition.
    pub fn item(name: &str) -> Self {
        Self { item: Some(name.into()), ..Self::default() }
    }

    /// Any item that has this tag.
    pub fn tag(tag: &str) -> Self {
        Self { tag: Some(tag.into()), ..Self::default() }
    }

    /// Each craft takes this much from one of its counters.
    pub fn wear(mut self, counter: &str, amount: u32) -> Self {
        self.wear.insert(counter.into(), amount);
        self
    }
}

/// Something that a recipe or a granted ability does to an item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a change such as { counter = \"Durability\", add = 20 }"
)]
#[must_use]
pub struct ChangeDef {
    pub(crate) counter: Option<String>,
    pub(crate) set: Option<i64>,
    pub(crate) add: Option<i64>,
    pub(crate) max: Option<i64>,
    pub(crate) becomes: Option<String>,
    pub(crate) roll: Option<String>,
    pub(crate) level: Option<u32>,
    pub(crate) add_affix: Option<String>,
}

impl ChangeDef {
    /// Sets a counter.
    pub fn set(counter: &str, value: i64) -> Self {
        Self { counter: Some(counter.into()), set: Some(value), ..Self::default() }
    }

    /// Adds to a counter.
    pub fn add(counter: &str, amount: i64) -> Self {
        Self { counter: Some(counter.into()), add: Some(amount), ..Self::default() }
    }

    /// Limits the sum of an [`add`](Self::add). It never lowers the counter.
    pub fn max(self, max: i64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Gives the item another definition.
    pub fn becomes(item: &str) -> Self {
        Self { becomes: Some(item.into()), ..Self::default() }
    }

    /// Rolls the item for a rarity, at this level.
    pub fn roll(rarity: &str, level: u32) -> Self {
        Self { roll: Some(rarity.into()), level: Some(level), ..Self::default() }
    }

    /// Adds an affix.
    pub fn add_affix(affix: &str) -> Self {
        Self { add_affix: Some(affix.into()), ..Self::default() }
    }
}
