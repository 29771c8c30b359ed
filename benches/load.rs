//! Loads packs of many items, each of which grants an effect of its own.

use std::fmt::Write;
use std::hint::black_box;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use panoply::Content;

const BASE: &str = r#"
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

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for items in [5_000, 50_000] {
        let (mut toml, mut json) = (Content::builder(), Content::builder());
        toml.toml("base.toml", BASE).toml("relics.toml", &toml_pack(items));
        json.toml("base.toml", BASE).json("relics.json", &json_pack(items));
        group.throughput(Throughput::Elements(items));
        for (format, pack) in [("toml", toml), ("json", json)] {
            group.bench_function(BenchmarkId::new(format, items), |bencher| {
                let load = |()| black_box(&pack).build().expect("the pack has no mistakes");
                bencher.iter_batched(|| (), load, BatchSize::PerIteration);
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
