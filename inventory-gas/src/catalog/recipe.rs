//! Recipes, compiled.

use std::collections::BTreeSet;

use ability_system::__private::{Gate, Price, ReferToAbilities};
use ability_system::AttributeId;
use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, ValueName, nearest};
use gameplay_tags::TagQuery;
use inventory_core::ItemKind;

use super::{Given, ItemChange, Piles, Tables};
use crate::definition::IngredientDef;
use crate::{RecipeDef, ToolDef};

/// The most entries in `takes`, each of which is one bit of a mask, and in `tools`.
const MOST_ENTRIES: usize = 32;

/// A compiled [`RecipeDef`].
#[derive(Debug)]
pub struct RecipeDefinition {
    display_name: Box<str>,
    pub(crate) takes: Vec<(Piles, u32)>,
    pub(crate) tools: Vec<ToolDefinition>,
    pub(crate) cost: Option<Price>,
    plain_cost: Vec<(AttributeId, Option<f64>)>,
    pub(crate) craft_if: Gate,
    pub(crate) gives: Given,
    /// It is there if the recipe needs an item to act on.
    pub(crate) on: Option<TagQuery>,
    pub(crate) changes: Vec<ItemChange>,
}

/// A compiled [`ToolDef`].
#[derive(Debug)]
pub struct ToolDefinition {
    pub(crate) piles: Piles,
    pub(crate) wear: Vec<(ValueName, u32)>,
}

impl ToolDefinition {
    /// The piles that will do.
    pub fn piles(&self) -> Piles {
        self.piles
    }

    /// What one craft takes from each of the tool's counters.
    pub fn wear(&self) -> &[(ValueName, u32)] {
        &self.wear
    }
}

impl RecipeDefinition {
    /// The name that players see; without one, the name that it was defined by.
    pub fn display_name(&self) -> &str {
        &self.display_name
    }

    /// What one craft uses up, each with its units.
    pub fn takes(&self) -> &[(Piles, u32)] {
        &self.takes
    }

    /// The tools that it needs.
    pub fn tools(&self) -> &[ToolDefinition] {
        &self.tools
    }

    /// The attributes that one craft takes from, each with its amount if that is a plain number.
    /// [`Workbench::cost`](crate::Workbench::cost) also works out formulas.
    pub fn cost(&self) -> &[(AttributeId, Option<f64>)] {
        &self.plain_cost
    }

    /// The units that one craft is sure to give. It may roll for more.
    pub fn gives(&self) -> &[(ItemKind, u32)] {
        &self.gives.fixed
    }

    /// What it asks of the item that it acts on, if it needs one.
    pub fn on(&self) -> Option<&TagQuery> {
        self.on.as_ref()
    }

    /// What one craft does to that item, in order.
    pub fn changes(&self) -> &[ItemChange] {
        &self.changes
    }
}

pub(super) fn compile(checker: &mut Checker, tables: &mut Tables, name: &str, def: &RecipeDef) {
    let Some(id) = tables.recipes.declare(checker, name) else { return };
    for (key, count) in [("takes", def.takes.len()), ("tools", def.tools.len())] {
        if count > MOST_ENTRIES {
            checker.error_at(
                key,
                format!("`{key}` has {count} entries, and the limit is {MOST_ENTRIES}"),
            );
        }
    }
    let on = def.on.as_ref().map(|on| checker.query("on", on));
    let cost = tables.abilities.price(&["recipes", name, "cost"]);
    let recipe = RecipeDefinition {
        display_name: def.name.as_deref().unwrap_or(name).into(),
        takes: checker.each("takes", &def.takes, |c, it| compile_ingredient(c, tables, it)),
        tools: checker.each("tools", &def.tools, |c, it| compile_tool(c, tables, it)),
        cost,
        plain_cost: cost.map_or_else(Vec::new, |it| it.plain_amounts(&tables.abilities)),
        craft_if: Gate::compile(checker, &tables.abilities, "craft_if", &def.craft_if),
        gives: Given::compile(checker, tables, "gives", &def.gives),
        on: on.or_else(|| (!def.changes.is_empty()).then(TagQuery::default)),
        changes: ItemChange::compile_all(checker, &tables.inventory, &def.changes),
    };
    if def.gives.is_empty() && def.changes.is_empty() {
        checker
            .warn("this recipe gives nothing and changes nothing")
            .advise("add `gives` or `changes`");
    }
    tables.recipes.define(id, recipe);
}

fn compile_ingredient(
    checker: &mut Checker,
    tables: &Tables,
    def: &IngredientDef,
) -> Option<(Piles, u32)> {
    if def.units == Some(0) {
        checker.error_at("units", "this takes nothing: the least is 1");
    }
    Some((compile_piles(checker, tables, &def.item, &def.tag)?, def.units.unwrap_or(1)))
}

fn compile_tool(checker: &mut Checker, tables: &Tables, def: &ToolDef) -> Option<ToolDefinition> {
    let wear = def
        .wear
        .iter()
        .map(|(name, &amount)| (tables.inventory.value_names().intern(name), amount));
    Some(ToolDefinition {
        piles: compile_piles(checker, tables, &def.item, &def.tag)?,
        wear: wear.collect(),
    })
}

fn compile_piles(
    checker: &mut Checker,
    tables: &Tables,
    item: &Option<String>,
    tag: &Option<String>,
) -> Option<Piles> {
    match (item, tag) {
        (Some(item), None) => {
            checker.at("item", |c| tables.inventory.items().refer(c, item)).map(Piles::Of)
        }
        (None, Some(tag)) => checker.at("tag", |checker| checker.tag(tag)).map(Piles::Tagged),
        _ => {
            checker.error("this needs exactly one of `item` and `tag`");
            None
        }
    }
}

/// Warns of a tag that no item has, and of wear on a counter that no item starts with.
pub(super) fn lint(checker: &mut Checker, tables: &Tables) {
    let (items, table) = (tables.inventory.items(), tables.inventory.tags());
    if tables.recipes.iter().next().is_none() {
        return;
    }
    let tags =
        items.iter().flat_map(|(_, item)| item.tags().iter()).flat_map(|it| table.lineage(it));
    let tags = BTreeSet::from_iter(tags);
    let counters =
        BTreeSet::from_iter(items.iter().flat_map(|(_, it)| it.counters()).map(|it| it.0));
    for (id, recipe) in tables.recipes.iter() {
        let mut warn = |key, message: String, name: &str, known: &mut dyn Iterator<Item = &str>| {
            let near = checker.wants_suggestions().then(|| nearest(name, known)).flatten();
            checker.within("recipes", tables.recipes.name(id), |checker| {
                checker.at(key, |checker| {
                    let problem = checker.warn(message);
                    near.into_iter().for_each(|it| problem.advise(format!("did you mean `{it}`?")));
                });
            });
        };
        let takes = recipe.takes.iter().map(|it| ("takes", it.0));
        for (key, piles) in takes.chain(recipe.tools.iter().map(|it| ("tools", it.piles))) {
            if let Piles::Tagged(tag) = piles
                && !tags.contains(&tag)
            {
                let (name, known) = (table.name(tag), &mut tags.iter().map(|&it| table.name(it)));
                warn(key, format!("no item has the tag `{name}`"), name, known);
            }
        }
        let names = tables.inventory.value_names();
        for (counter, _) in
            recipe.tools.iter().flat_map(|it| &it.wear).filter(|it| !counters.contains(&it.0))
        {
            let (name, known) =
                (names.name(*counter), &mut counters.iter().map(|&it| names.name(it)));
            warn("tools", format!("no item starts with the counter `{name}`"), name, known);
        }
    }
}
