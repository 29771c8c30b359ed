//! The numbers of a pile: its counters, stats and rolls.

use panoply::ItemView;
use serde_json::Value;

use super::attributes::{LAST_CHANNEL, fold_channels, is_close};
use super::{Model, Numbers, formula, list};
use crate::common::{STATS, piles};

/// A number that is not there reads 0.
pub(super) fn number_in(numbers: &Numbers, name: &str) -> f64 {
    numbers.get(&name.replace("caller.", "item.")).copied().unwrap_or(0.0)
}

/// The value of a formula that reads no actor.
pub(super) fn value(text: &str, numbers: &Numbers) -> f64 {
    formula::evaluate(text, &|word, _, _| Some(number_in(numbers, word))).unwrap()
}

fn amount(written: &Value, numbers: &Numbers) -> f64 {
    written.as_f64().unwrap_or_else(|| value(written.as_str().unwrap(), numbers))
}

impl<'a> Model<'a> {
    /// By name.
    pub(super) fn affixes(&self, pile: ItemView<'a>) -> Vec<&'a str> {
        let affixes = self.realm.inventory().catalog().affixes();
        let mut names = Vec::from_iter(pile.affixes().iter().map(|it| affixes.name(it.id())));
        names.sort_unstable();
        names
    }

    /// The counters of a pile and its host, and the rolls of one of its affixes.
    fn stored(&self, pile: ItemView<'a>, affix: Option<&str>) -> Numbers {
        let names = self.realm.inventory().catalog().value_names();
        let host = pile.container().host().map_or(&[][..], ItemView::counters);
        let rolls = affix.map_or(&[][..], |it| pile.affix(it).unwrap().rolls());
        let mut numbers = Numbers::new();
        for (whose, values) in [("item", pile.counters()), ("host", host), ("roll", rolls)] {
            numbers.extend(
                values.iter().map(|it| (format!("{whose}.{}", names.name(it.0)), it.1 as f64)),
            );
        }
        numbers
    }

    /// Those, and its stats.
    pub(super) fn numbers(&self, pile: ItemView<'a>, affix: Option<&str>) -> Numbers {
        let mut numbers = self.stored(pile, affix);
        let Some(stats) = self.pack["items"][self.name(pile)].get("stats") else { return numbers };
        let mut modifiers = Vec::new();
        for affix in self.affixes(pile) {
            let written = list(&self.pack["affixes"][affix]["modifies_item"]).iter();
            modifiers.extend(
                written.map(|it| (it, amount(&it["value"], &self.stored(pile, Some(affix))))),
            );
        }
        for gem in pile.contents().into_iter().flat_map(|it| it.items()) {
            let written = list(&self.pack["items"][self.name(gem)]["modifies_host"]).iter();
            modifiers
                .extend(written.map(|it| (it, amount(&it["value"], &self.numbers(gem, None)))));
        }
        for (stat, base) in STATS.iter().filter_map(|&stat| Some((stat, stats.get(stat)?))) {
            let own = Vec::from_iter(modifiers.iter().copied().filter(|it| it.0["stat"] == stat));
            let value = fold_channels(amount(base, &numbers), &own, LAST_CHANNEL);
            numbers.insert(format!("item.{stat}"), value);
        }
        numbers
    }

    pub(super) fn check_stats(&self) {
        for pile in piles(self.realm) {
            let numbers = self.numbers(pile, None);
            for &stat in STATS {
                let found = self.realm.stat(pile.id(), stat);
                let expected = numbers.get(&format!("item.{stat}")).copied();
                assert!(
                    found.map_or(expected.is_none(), |it| expected.is_some()
                        && is_close(it, expected)),
                    "{stat} of {pile:?} is {found:?}, not {expected:?}"
                );
            }
        }
    }
}
