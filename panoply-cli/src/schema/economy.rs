//! Recipes, shops, and what is given or changed. Each key has one line.

use serde_json::Value;

use super::abilities::{condition, cost};
use super::gear::units;
use super::rolled::loot_entry;
use super::shapes::*;

/// The most entries in `takes` and in `tools`.
const MOST_ENTRIES: usize = 32;

#[rustfmt::skip]
pub(super) fn recipe() -> Value {
    let entries = |key: Key| at_most(MOST_ENTRIES, list(requiring_one(&["item", "tag"], table([
        ("item", "An item of this definition.", text()),
        ("tag", "Any item that has this tag.", text()),
        key,
    ]))));
    table([
        display_name(),
        ("takes", "What each craft uses up.", entries(("units", "How many units.", or_else(1, units())))),
        ("tools", "What it needs, and does not use up.", entries(("wear", "What each craft takes from the tool's counters, such as { Durability = 1 }.", by_name(whole_within(0, u32::MAX))))),
        ("cost", "What the linked actor pays, written as an ability's `cost` is.", cost()),
        ("craft_if", "A tag query or a formula over the linked actor, which must hold.", condition()),
        ("gives", "What each craft makes.", given()),
        ("on", "It is done to an item whose tags pass this query.", shared("tag_query")),
        ("changes", "What it does to that item.", changes()),
    ])
}

/// A list of items, each a name or an entry as in a loot table.
pub(super) fn given() -> Value {
    list(either([text(), requiring_one(&["item", "loot"], loot_entry())]))
}

#[rustfmt::skip]
pub(super) fn changes() -> Value {
    list(requiring_one(&["set", "add", "becomes", "roll", "add_affix"], table([
        ("counter", "The counter to `set`, or to `add` to.", text()),
        ("set", "The counter's new value.", whole()),
        ("add", "What is added to the counter.", whole()),
        ("max", "Limits the sum of an `add`. It never lowers the counter.", whole()),
        ("becomes", "The item's new definition. It keeps its id, place, units, affixes and counters.", text()),
        ("roll", "Rolls the item for this rarity.", text()),
        ("level", "The level of a `roll`.", or_else(1, whole_within(0, u32::MAX))),
        ("add_affix", "Adds this affix.", text()),
    ])))
}

#[rustfmt::skip]
pub(super) fn shop() -> Value {
    let currency = requiring_one(&["item", "attribute"], table([
        ("item", "The money is units of this item.", text()),
        ("attribute", "The money is the base of this attribute.", text()),
    ]));
    requiring(&["currency"], table([
        ("currency", "Its money, such as { item = \"coin\" } or { attribute = \"Gold\" }.", currency),
        ("sells", "Items that it has an endless stock of.", texts()),
        ("markup", "What it multiplies a price by when it sells. `target` is the customer.", or_else(1, shared("magnitude"))),
        ("pays", "What it multiplies a price by when it buys. `target` is the customer.", or_else(0.5, shared("magnitude"))),
        ("buys", "It buys only items whose tags pass this query.", shared("tag_query")),
        ("keeps", "If false, what it buys vanishes.", or_else(true, boolean())),
    ]))
}
