//! Warnings about grants that are legal but surely not what was meant.

use definition_kit::{Checker, ValueName, nearest};
use gameplay_tags::Tag;
use inventory_core::{ItemDefinition, LayoutDefinition};
use rustc_hash::FxHashSet;

use super::grant::{Filter, Level};
use super::{Consume, Grant, Granted, Tables};
use crate::Grants;
use crate::definition::StackMode;

pub(super) fn everything(checker: &mut Checker, tables: &Tables) {
    let items = tables.inventory.items();
    let counters = items.iter().flat_map(|(_, item)| item.counters()).map(|counter| counter.0);
    let lint = Lint {
        tables,
        layouts: tables.inventory.layouts().iter().map(|(_, layout)| layout).collect(),
        counters_set: counters.collect(),
    };
    for (kind, item) in items.iter() {
        let Some(rules) = tables.items.get(kind) else { continue };
        // With a grant left out for an error, the positions would point at the wrong ones.
        if item
            .fragments()
            .get::<Grants>()
            .is_some_and(|written| written.0.len() == rules.grants.len())
        {
            checker.within("items", item.name(), |checker| {
                checker.each("grants", &rules.grants, |checker, grant| {
                    lint.grant(checker, item, grant);
                    None::<()>
                })
            });
        }
    }
    for (id, set) in tables.sets.iter() {
        checker
            .within("item_sets", tables.sets.name(id), |checker| lint.filter(checker, &set.filter));
    }
}

struct Lint<'a> {
    tables: &'a Tables,
    layouts: Vec<&'a LayoutDefinition>,
    counters_set: FxHashSet<ValueName>,
}

impl Lint<'_> {
    fn grant(&self, checker: &mut Checker, item: &ItemDefinition, grant: &Grant) {
        self.filter(checker, &grant.filter);
        if let Level::Counter(counter) = grant.level {
            checker.at("level", |checker| self.counter(checker, counter));
        }
        for consume in &grant.consumes {
            if let Consume::Counter(counter, _) = *consume {
                checker.at("consumes", |checker| self.counter(checker, counter));
            }
        }

        let catalog = &self.tables.abilities;
        let Granted::Effect(id) = grant.granted else { return };
        let (name, effect) = (catalog.effects().name(id), &catalog.effects()[id]);
        if effect.obstacle_to_granting().is_some() {
            return;
        }
        for &counter in effect.caller_values() {
            checker.at("effect", |checker| self.counter(checker, counter));
        }
        if grant.stack_mode == StackMode::PerUnit && !effect.uses_level() {
            (checker.warn(format!("`per_unit` multiplies the level, which `{name}` ignores")))
                .advise("use `level` in its magnitudes");
        }
        if let (Level::Counter(_), Some(curve)) = (grant.level, effect.curve_above_nothing(catalog))
        {
            (checker
                .warn(format!("an item without the counter still gets something from `{curve}`")))
            .advise("it grants at level 0: give the curve the key [0, 0]");
        }
        if effect.executes_when_applied(catalog) {
            (checker.warn(format!("`{name}` executes each time that the item is equipped")))
                .advise("players can repeat that at will");
        }
        let can_be_split = item.max_stack() > 1 && grant.filter.place.slots().is_empty();
        if can_be_split && grant.stack_mode == StackMode::Once && effect.limit().is_none() {
            (checker.warn(format!("each pile grants `{name}`, so splitting a pile multiplies it")))
                .advise("give the effect stacking = { limit = 1 }, or the grant stack_mode = \"per_unit\"");
        }
    }

    fn counter(&self, checker: &mut Checker, counter: ValueName) {
        if !self.counters_set.contains(&counter) {
            let name = checker.vocabulary().values().name(counter).to_owned();
            (checker
                .warn(format!("the counter `{name}` is read here, and no item starts with it")))
            .advise(format!("if the game sets it, say so with counters = {{ {name} = 0 }}"));
        }
    }

    /// The game can give an item any dynamic tag or state, so those are doubted only where they
    /// look like a slip.
    fn filter(&self, checker: &mut Checker, filter: &Filter) {
        for counter in filter.when.iter().flat_map(|when| when.counters()) {
            checker.at("when", |checker| self.counter(checker, counter));
        }
        if self.layouts.is_empty() {
            return;
        }
        let (inventory, place) = (&self.tables.inventory, &filter.place);
        let table = inventory.vocabulary().tags();
        let passes = |held: Tag, wanted: &[Tag]| {
            wanted.is_empty() || wanted.iter().any(|&w| table.matches(held, w))
        };
        let mut doubt =
            |key: &str, wanted: &[Tag], known: Vec<Tag>, name: &dyn Fn(Tag) -> String| {
                let known: Vec<String> = known.into_iter().map(name).collect();
                let wanted = name(wanted[0]);
                checker.at(key, |checker| {
                    let problem =
                        checker.warn(format!("no container can pass this filter on `{wanted}`"));
                    if let Some(near) =
                        nearest(&wanted, known.iter().map(String::as_str)).filter(|&n| n != wanted)
                    {
                        problem.advise(format!("did you mean `{near}`?"));
                    }
                });
            };
        let full_name = |tag| table.name(tag).to_owned();

        let all = || self.layouts.iter().copied();
        let fitting = || all().filter(|layout| passes(layout.type_tag(), place.containers()));
        if fitting().next().is_none() {
            return doubt(
                "containers",
                place.containers(),
                all().map(|l| l.type_tag()).collect(),
                &full_name,
            );
        }

        let root = |tag| table.lineage(tag).last();
        let slot_tags = |layout: &'_ LayoutDefinition| {
            layout.slots().iter().map(|slot| slot.tag()).collect::<Vec<_>>()
        };
        if !place.slots().is_empty()
            && !fitting().flat_map(slot_tags).any(|slot| passes(slot, place.slots()))
            && place
                .slots()
                .iter()
                .all(|&tag| all().flat_map(slot_tags).any(|slot| root(slot) == root(tag)))
        {
            doubt("slots", place.slots(), all().flat_map(slot_tags).collect(), &full_name);
        }

        let states = |layout: &LayoutDefinition| {
            [layout.state().or(Some(inventory.stored_state())), layout.selected_state()]
                .into_iter()
                .flatten()
        };
        if !fitting().flat_map(states).any(|state| passes(state, place.states())) {
            let short_name = |tag| inventory.state_name(tag).to_owned();
            doubt("states", place.states(), all().flat_map(states).collect(), &short_name);
        }
    }
}
