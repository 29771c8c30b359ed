//! Warnings about items, affixes and sets that are legal but surely not what was meant.

pub(super) mod capacities;
mod filters;

use std::collections::BTreeSet;

use ability_system::__private::{Formula, Grantable, LintEffect, Operand, is_roll_alias};
use definition_kit::__private::Advise;
use definition_kit::{Checker, ValueName, nearest};
use filters::Offers;
use rustc_hash::FxHashSet;

use super::grant::{Filter, Giver, Level};
use super::{AffixRules, Consume, Grant, Granted, ItemRules, StatModifier, Tables};
use crate::definition::StackMode;

pub(super) fn everything(checker: &mut Checker, tables: &Tables) {
    let items = tables.inventory.items();
    let counters = items.iter().flat_map(|(_, item)| item.counters()).map(|counter| counter.0);
    let stats = tables.items.0.iter().flatten().flat_map(|it| &it.stats).map(|stat| stat.name);
    let lint = Lint {
        tables,
        offers: Offers::of(&tables.inventory),
        counters_set: counters.collect(),
        stats: stats.collect(),
    };
    for (kind, item) in items.iter() {
        let Some(rules) = tables.items.get(kind) else { continue };
        checker.within("items", item.name(), |checker| {
            lint.grants(checker, Giver::Item(item), &rules.grants);
            lint.item(checker, rules);
        });
    }
    for (id, affix) in tables.inventory.affixes().iter() {
        let Some(rules) = tables.affixes.get(id) else { continue };
        checker.within("affixes", affix.name(), |checker| {
            lint.grants(checker, Giver::Affix(id, affix), &rules.grants);
            lint.affix(checker, rules);
        });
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
    stats: FxHashSet<ValueName>,
}

impl Lint<'_> {
    fn item(&self, checker: &mut Checker, rules: &ItemRules) {
        for stat in &rules.stats {
            let name = self.tables.inventory.value_names().name(stat.name);
            checker.within("stats", name, |checker| self.formula(checker, &stat.base));
        }
        if let Some(price) = &rules.price {
            checker.at("price", |checker| self.formula(checker, price));
        }
        if let Some(requires) = &rules.requires {
            checker.at("requires", |checker| self.formula(checker, &requires.formula));
        }
        self.modifiers(checker, "modifies_host", &rules.modifies_host, |checker, value| {
            self.formula(checker, value);
        });
    }

    fn affix(&self, checker: &mut Checker, rules: &AffixRules) {
        self.modifiers(checker, "modifies_item", &rules.modifies_item, |checker, value| {
            self.formula(checker, value);
            for operand in value.operands() {
                if let Operand::Item(name) = operand
                    && self.stats.contains(&name)
                    && !self.counters_set.contains(&name)
                {
                    let name = self.tables.inventory.value_names().name(name);
                    (checker.error(format!("`modifies_item` cannot read the stat `{name}`")))
                        .advise("it can read rolls and counters; to scale a stat, multiply it");
                }
            }
        });
    }

    fn modifiers(
        &self,
        checker: &mut Checker,
        key: &str,
        modifiers: &[StatModifier],
        value: impl Fn(&mut Checker, &Formula),
    ) {
        checker.each(key, modifiers, |checker, modifier| {
            if !self.stats.contains(&modifier.stat) {
                let name = self.tables.inventory.value_names().name(modifier.stat);
                let help = self.suggestion(checker, name, &self.stats);
                checker.at("stat", |checker| {
                    (checker.warn(format!("no item has the stat `{name}`, so this does nothing")))
                        .advise(
                            help.unwrap_or_else(|| {
                                format!("give an item stats = {{ {name} = 0 }}")
                            }),
                        );
                });
            }
            checker.at("value", |checker| value(checker, &modifier.value));
            None::<()>
        });
    }

    fn suggestion(
        &self,
        checker: &Checker,
        name: &str,
        known: &FxHashSet<ValueName>,
    ) -> Option<String> {
        let names = self.tables.inventory.value_names();
        let known = checker.wants_suggestions().then(|| known.iter().map(|&it| names.name(it)))?;
        nearest(name, BTreeSet::from_iter(known)).map(|near| format!("did you mean `{near}`?"))
    }

    fn grants(&self, checker: &mut Checker, giver: Giver<'_>, grants: &[Grant]) {
        let written = giver.written_grants().len();
        // With a grant left out for an error, the positions would point at the wrong ones.
        if grants.len() != written + usize::from(giver.has_bonuses()) {
            return;
        }
        checker.each("grants", &grants[..written], |checker, grant| {
            self.grant(checker, giver, grant);
            None::<()>
        });
        for bonuses in &grants[written..] {
            checker.at("bonuses", |checker| self.grant(checker, giver, bonuses));
        }
    }

    fn grant(&self, checker: &mut Checker, giver: Giver<'_>, grant: &Grant) {
        let affix = grant.affix.and_then(|affix| self.tables.affixes.get(affix));
        let aliases = affix.map_or(&[][..], |affix| &affix.aliases);
        let is_roll = |name| aliases.iter().any(|it| it.1 == name);
        self.filter(checker, &grant.filter);
        if let Level::Counter(counter) = grant.level
            && !is_roll(counter)
        {
            checker.at("level", |checker| self.number(checker, counter));
        }
        for consume in &grant.consumes {
            checker.at("consumes", |checker| match consume {
                Consume::Counter(counter, _) => self.counter(checker, *counter),
                Consume::OtherUnits(supply, _) => {
                    self.offers.lint(checker, &self.tables.inventory, &supply.place)
                }
                Consume::OwnUnits(_) => {}
            });
        }

        let catalog = &self.tables.abilities;
        let Granted::Effect(id) = grant.granted else { return };
        let (name, effect) = (catalog.effects().name(id), &catalog.effects()[id]);
        if effect.obstacle_to_granting().is_some() {
            return;
        }
        for &value in effect.caller_values() {
            match effect.is_unnamed() {
                true => self.number(checker, value),
                false if !is_roll(value) => checker.at("effect", |c| self.number(c, value)),
                _ => {}
            }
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
        let stacks = giver.item().is_some_and(|item| item.max_stack() > 1);
        let can_be_split = stacks && grant.filter.place.slots().is_empty() && !effect.is_unnamed();
        if can_be_split && grant.stack_mode == StackMode::Once && effect.stack_limit().is_none() {
            (checker.warn(format!("each pile grants `{name}`, so splitting a pile multiplies it")))
                .advise("give the effect stacking = { limit = 1 }, or the grant stack_mode = \"per_unit\"");
        }
    }

    fn counter(&self, checker: &mut Checker, counter: ValueName) {
        if !self.counters_set.contains(&counter) {
            let name = checker.vocabulary().values().name(counter).to_owned();
            let stat = self
                .suggestion(checker, &name, &self.stats)
                .filter(|_| !self.stats.contains(&counter));
            (checker
                .warn(format!("the counter `{name}` is read here, and no item starts with it")))
            .advise(stat.unwrap_or_else(|| {
                format!("if the game sets it, say so with counters = {{ {name} = 0 }}")
            }));
        }
    }

    /// A counter or a stat. A `roll.X` has been checked as its formula was compiled.
    fn number(&self, checker: &mut Checker, name: ValueName) {
        let is_roll = is_roll_alias(self.tables.inventory.value_names().name(name));
        if !is_roll && !self.stats.contains(&name) {
            self.counter(checker, name);
        }
    }

    fn formula(&self, checker: &mut Checker, formula: &Formula) {
        for operand in formula.operands() {
            match operand {
                Operand::Item(name) => self.number(checker, name),
                Operand::Host(name) => self.counter(checker, name),
                Operand::Level => {}
            }
        }
    }

    fn filter(&self, checker: &mut Checker, filter: &Filter) {
        if let Some(when) = &filter.when {
            checker.at("when", |checker| self.formula(checker, when));
        }
        self.offers.lint(checker, &self.tables.inventory, &filter.place);
    }
}
