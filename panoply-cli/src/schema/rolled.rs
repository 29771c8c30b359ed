//! Affixes, rarities and loot tables. Each key has one line.

use serde_json::Value;

use super::gear::{bonuses, grants, stat_modifier};
use super::shapes::*;

fn counts() -> Value {
    range(whole_within(0, u32::MAX))
}

#[rustfmt::skip]
pub(super) fn affix() -> Value {
    table([
        display_name(),
        description(),
        ("pool", "The pool that rarities draw it from, such as prefix. Without one, it can only be added by name.", text()),
        ("group", "An item has at most one affix of a group. By default it is the affix's own name.", text()),
        ("on", "It suits only items whose tags pass this query.", shared("tag_query")),
        ("levels", "It is drawn only at these levels, such as [1, 40].", range(whole())),
        ("weight", "How likely it is beside the others of its pool.", or_else(1, number_within(0.0, 1e15))),
        ("rolls", "Whole numbers that are drawn as it is added, such as { Percent = [40, 49] }. Its formulas read `roll.Percent`.", by_name(range(whole()))),
        ("modifies_item", "Changes to the stats of its item.", list(stat_modifier())),
        bonuses(),
        grants(),
        fragments(),
    ])
}

#[rustfmt::skip]
pub(super) fn rarity() -> Value {
    table([
        ("affixes", "How many affixes a roll draws from each pool, such as { prefix = [1, 3], suffix = 2 }.", by_name(range(whole_within(0, 100)))),
        ("name", "The pattern of its items' names, such as `{prefix} {item} {suffix}`.", or_else("{item}", text())),
        fragments(),
    ])
}

#[rustfmt::skip]
pub(super) fn loot_entry() -> Value {
    table([
        ("item", "The item that it gives. With neither this nor `loot`, it gives nothing.", text()),
        ("loot", "Another table that it uses.", text()),
        ("units", "How many units of the item, or uses of the table: a number or a range.", or_else(1, counts())),
        ("rarity", "Each unit is rolled for this rarity, at the level of the drop.", text()),
        ("levels", "Only in drops of these levels, such as [10, 99].", range(whole())),
        ("weight", "How likely it is beside the others: a number, or a formula over `level` and the finder, who is `target`.", or_else(1, amount())),
    ])
}

#[rustfmt::skip]
pub(super) fn loot() -> Value {
    table([
        ("rolls", "How many times each use picks one of the `entries`: a number or a range.", or_else(1, counts())),
        ("always", "What each use gives once.", list(loot_entry())),
        ("entries", "What a roll picks from, by weight.", list(loot_entry())),
    ])
}
