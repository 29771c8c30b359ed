//! Warnings about a name in the braces of a `description` that could never have a number.

use std::collections::BTreeSet;

use definition_kit::__private::Advise;
use definition_kit::{Checker, ValueName, nearest};

use super::Tables;
use crate::tooltip::placeholders;

pub(super) fn lint(checker: &mut Checker, tables: &Tables) {
    let (inventory, abilities) = (&tables.inventory, &tables.abilities);
    let of_item = |kind| {
        let stats = tables.items.get(kind).into_iter().flat_map(|rules| &rules.stats);
        inventory.items()[kind].counters().iter().map(|it| it.0).chain(stats.map(|stat| stat.name))
    };
    let rolls = inventory.affixes().iter().flat_map(|(_, affix)| affix.rolls());
    let rolls = BTreeSet::from_iter(rolls.map(|roll| roll.0));
    let of_any = BTreeSet::from_iter(inventory.items().iter().flat_map(|(kind, _)| of_item(kind)));

    for (kind, item) in inventory.items().iter() {
        let Some(text) = item.description() else { continue };
        check(checker, ["items", item.name()], text, [&of_item(kind).collect(), &rolls]);
    }
    let affixes =
        inventory.affixes().iter().map(|(_, it)| (["affixes", it.name()], it.description()));
    let effects = abilities.effects();
    let effects = effects.iter().map(|(id, it)| (["effects", effects.name(id)], it.description()));
    let abilities = abilities.abilities();
    let abilities =
        abilities.iter().map(|(id, it)| (["abilities", abilities.name(id)], it.description()));
    for (place, text) in affixes.chain(effects).chain(abilities) {
        check(checker, place, text.unwrap_or_default(), [&of_any, &rolls]);
    }
}

fn check(
    checker: &mut Checker,
    [table, key]: [&str; 2],
    text: &str,
    known: [&BTreeSet<ValueName>; 2],
) {
    let names = checker.vocabulary().values().clone();
    for (_, name) in placeholders(text) {
        if names.get(name).is_some_and(|name| known.iter().any(|it| it.contains(&name))) {
            continue;
        }
        let known = known.into_iter().flatten().map(|&it| names.name(it));
        let near = checker.wants_suggestions().then(|| nearest(name, known)).flatten();
        let help = near
            .map_or("it is shown as it is written".into(), |it| format!("did you mean `{it}`?"));
        let message = format!("`{name}` is no stat, counter or roll that this could show");
        checker.within(table, key, |c| c.at("description", |c| c.warn(message).advise(help)));
    }
}
