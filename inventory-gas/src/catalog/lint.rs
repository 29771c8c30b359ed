//! Warnings about grants that are legal but surely not what was meant.

use std::collections::{BTreeMap, BTreeSet};

use ability_system::__private::{Grantable, LintEffect};
use definition_kit::__private::Advise;
use definition_kit::{Checker, ValueName, nearest};
use gameplay_tags::Tag;
use inventory_core::{InventoryCatalog, ItemDefinition};
use rustc_hash::FxHashSet;

use super::grant::{Filter, Level};
use super::{Consume, Grant, Granted, Tables};
use crate::__private::Grants;
use crate::definition::StackMode;

pub(super) fn everything(checker: &mut Checker, tables: &Tables) {
    let items = tables.inventory.items();
    let counters = items.iter().flat_map(|(_, item)| item.counters()).map(|counter| counter.0);
    let lint =
        Lint { tables, offers: Offers::of(&tables.inventory), counters_set: counters.collect() };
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
    offers: Offers,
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
        if can_be_split && grant.stack_mode == StackMode::Once && effect.stack_limit().is_none() {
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
        let (inventory, place) = (&self.tables.inventory, &filter.place);
        let Offers { by_type, everywhere } = &self.offers;
        if by_type.is_empty() {
            return;
        }
        let table = inventory.tags();
        let full_name = |tag| table.name(tag);

        let fitting: Vec<&Offer> = match place.containers() {
            [] => vec![everywhere],
            types => types.iter().filter_map(|tag| by_type.get(tag)).collect(),
        };
        if fitting.is_empty() {
            return doubt(checker, "containers", place.containers(), by_type.keys(), full_name);
        }
        let is_offered = |wanted: &[Tag], part: fn(&Offer) -> &BTreeSet<Tag>| {
            let offers_one = |offer: &&Offer| wanted.iter().any(|tag| part(offer).contains(tag));
            wanted.is_empty() || fitting.iter().any(offers_one)
        };

        let is_like_a_slot = |&tag| table.lineage(tag).any(|tag| everywhere.slots.contains(&tag));
        if !is_offered(place.slots(), |offer| &offer.slots)
            && place.slots().iter().all(is_like_a_slot)
        {
            doubt(checker, "slots", place.slots(), everywhere.slots.iter(), full_name);
        }
        if !is_offered(place.states(), |offer| &offer.states) {
            let short_name = |tag| inventory.state_name(tag);
            doubt(checker, "states", place.states(), everywhere.states.iter(), short_name);
        }
    }
}

fn doubt<'a>(
    checker: &mut Checker,
    key: &str,
    wanted: &[Tag],
    known: impl Iterator<Item = &'a Tag>,
    name: impl Fn(Tag) -> &'a str,
) {
    let wanted = name(wanted[0]);
    let near = checker.wants_suggestions().then(|| nearest(wanted, known.map(|&tag| name(tag))));
    checker.at(key, |checker| {
        let problem = checker.warn(format!("no container can pass this filter on `{wanted}`"));
        if let Some(near) = near.flatten().filter(|&near| near != wanted) {
            problem.advise(format!("did you mean `{near}`?"));
        }
    });
}

/// What the layouts have, gathered once so that no filter looks at each of them.
#[derive(Default)]
struct Offers {
    /// Under each type tag and each of its parents.
    by_type: BTreeMap<Tag, Offer>,
    everywhere: Offer,
}

/// The slot tags and the states of some layouts, with their parents.
#[derive(Default)]
struct Offer {
    slots: BTreeSet<Tag>,
    states: BTreeSet<Tag>,
}

impl Offers {
    fn of(inventory: &InventoryCatalog) -> Self {
        let (table, mut offers) = (inventory.tags(), Self::default());
        for (_, layout) in inventory.layouts().iter() {
            let add = |offer: &mut Offer| {
                let state = layout.state().unwrap_or(inventory.stored_state());
                let states = layout.selected_state().into_iter().chain([state]);
                offer.states.extend(states.flat_map(|state| table.lineage(state)));
                offer
                    .slots
                    .extend(layout.slots().iter().flat_map(|slot| table.lineage(slot.tag())));
            };
            add(&mut offers.everywhere);
            for tag in table.lineage(layout.type_tag()) {
                add(offers.by_type.entry(tag).or_default());
            }
        }
        offers
    }
}
