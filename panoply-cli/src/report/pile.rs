//! What several reports tell of a pile.

use panoply::{Fact, ItemView, Realm, Verdict};

use super::number;

/// Its counters, by name.
pub(super) fn counters<'a>(realm: &'a Realm, item: ItemView<'_>) -> Vec<(&'a str, i64)> {
    let names = realm.system().catalog().value_names();
    let named = item.counters().iter().map(|&(name, value)| (names.name(name), value));
    let mut counters: Vec<_> = named.collect();
    counters.sort_unstable();
    counters
}

/// The name and the value of each stat, in the order they were written.
pub(crate) fn stats(realm: &Realm, item: ItemView<'_>) -> Vec<(String, String)> {
    let lines = realm.describe(item.id()).into_iter().flat_map(|tooltip| tooltip.lines);
    let stat = |fact| match fact {
        Fact::Stat { stat, value, .. } => Some((stat, number(value))),
        _ => None,
    };
    lines.filter_map(|line| stat(line.fact)).collect()
}

pub(super) fn rarity<'a>(realm: &'a Realm, item: ItemView<'_>) -> Option<&'a str> {
    item.rarity().map(|rarity| realm.inventory().catalog().rarities().name(rarity))
}

/// The key of each affix, and its rolls as `Percent=45`.
pub(super) fn affixes<'a>(realm: &'a Realm, item: ItemView<'_>) -> Vec<(&'a str, String)> {
    let catalog = realm.inventory().catalog();
    let affixes = item.affixes().iter().map(|affix| {
        let roll = |&(name, value)| format!("{}={value}", catalog.value_names().name(name));
        let mut rolls = Vec::from_iter(affix.rolls().iter().map(roll));
        rolls.sort_unstable();
        (catalog.affixes().name(affix.id()), rolls.join(" "))
    });
    affixes.collect()
}

/// Its rarity, affixes, stats and counters: `rare`, `heavy(Percent=45)`, `Damage=29`, `Wear=2`.
pub(super) fn traits(realm: &Realm, item: ItemView<'_>) -> Vec<String> {
    let affixes = affixes(realm, item).into_iter().map(|(affix, rolls)| match &*rolls {
        "" => affix.into(),
        rolls => format!("{affix}({rolls})"),
    });
    (rarity(realm, item).map(String::from).into_iter().chain(affixes))
        .chain(stats(realm, item).into_iter().map(|(name, value)| format!("{name}={value}")))
        .chain(counters(realm, item).into_iter().map(|(name, value)| format!("{name}={value}")))
        .collect()
}

/// Whether only an unmet `requires` keeps it from granting. A pile in a bag is seldom that.
pub(super) fn is_switched_off(realm: &Realm, item: ItemView<'_>) -> bool {
    let is_off = |item: ItemView<'_>| {
        let why = realm.why(item.id()).unwrap_or_default();
        let of_sets = why.sets.iter().map(|set| set.verdict);
        why.grants.iter().map(|it| it.verdict).chain(of_sets).any(|it| it == Verdict::SwitchedOff)
    };
    // A sword may grant nothing itself, and still hold back its gems.
    let heirs = item.contents().into_iter().flat_map(|contents| contents.items());
    let mut heirs = heirs.filter(|heir| heir.inherits_from().is_some());
    is_off(item) || realm.is_usable(item.id()) == Some(false) && heirs.any(is_off)
}
