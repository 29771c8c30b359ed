//! Large packs in each format, for the benchmark of loading and the test of its memory.

use std::fmt::Write;

/// What the items refer to.
pub(crate) const BASE: &str = r#"
[attribute_sets.Combat]
Armor = 0
Attack = 10
Strength = 10

[containers.paperdoll]
type = "Container.Equipment"
state = "Equipped"
slots = [{ tag = "Slot.Head" }, { tag = "Slot.Hand" }]
"#;

fn toml_pack(items: u64) -> String {
    let mut pack = String::new();
    for n in 0..items {
        let family = n % 100;
        write!(
            pack,
            r#"
[effects.boon_{n}]
duration = "infinite"
grants_tags = ["Boon.Family{family}"]
modifiers = [
    {{ attribute = "Armor", value = {n} }},
    {{ attribute = "Attack", value = "target.Strength / 2 + level" }},
]

[items.relic_{n}]
name = "Relic {n}"
tags = ["Item.Relic.Family{family}"]
weight = 1.5
counters = {{ Durability = 100 }}
grants = [{{ effect = "boon_{n}", states = ["Equipped"] }}]
"#
        )
        .expect("a string takes any text");
    }
    pack
}

/// The same definitions as in [`toml_pack`].
fn json_pack(items: u64) -> String {
    let effect = |n| {
        let family = n % 100;
        format!(
            r#""boon_{n}": {{
    "duration": "infinite",
    "grants_tags": ["Boon.Family{family}"],
    "modifiers": [
        {{ "attribute": "Armor", "value": {n} }},
        {{ "attribute": "Attack", "value": "target.Strength / 2 + level" }}
    ]
}}"#
        )
    };
    let item = |n| {
        let family = n % 100;
        format!(
            r#""relic_{n}": {{
    "name": "Relic {n}",
    "tags": ["Item.Relic.Family{family}"],
    "weight": 1.5,
    "counters": {{ "Durability": 100 }},
    "grants": [{{ "effect": "boon_{n}", "states": ["Equipped"] }}]
}}"#
        )
    };
    let effects = (0..items).map(effect).collect::<Vec<_>>().join(",\n");
    let items = (0..items).map(item).collect::<Vec<_>>().join(",\n");
    format!(r#"{{ "effects": {{ {effects} }}, "items": {{ {items} }} }}"#)
}

/// Curves of 50 levels, each a name and its values. They have one to three digits.
fn curves(rows: u64) -> impl Iterator<Item = (String, impl Iterator<Item = (u64, u64)>)> {
    let values = |row| (1..=50).map(move |level| (level, (row + level * level) % 200));
    (0..rows).map(move |row| (format!("curve_{row}"), values(row)))
}

fn curve_table(rows: u64) -> String {
    let levels = String::from_iter((1..=50).map(|level| format!(",{level}")));
    let rows = curves(rows).map(|(name, keys)| {
        name + &String::from_iter(keys.map(|(_, value)| format!(",{value}"))) + "\n"
    });
    format!("Name{levels}\n{}", String::from_iter(rows))
}

/// The same curves as Unreal exports them to JSON.
fn curve_list(rows: u64) -> String {
    let rows = curves(rows).map(|(name, keys)| {
        let keys = keys.map(|(level, value)| format!(r#", "{level}": {value}"#));
        format!(r#"{{ "Name": "{name}"{} }}"#, String::from_iter(keys))
    });
    format!("[{}]", Vec::from_iter(rows).join(",\n"))
}

/// A file's name, and what writes it with so many definitions.
pub(crate) type Pack = (&'static str, fn(u64) -> String);

/// An item grants an effect of its own.
pub(crate) const ALL: &[Pack] = &[
    ("items.toml", toml_pack),
    ("items.json", json_pack),
    ("curves.csv", curve_table),
    ("curves.json", curve_list),
];
