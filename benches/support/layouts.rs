//! The same few kinds of definition, in each way that people lay them out.

use super::packs::Pack;

/// With those that the base of the packs uses.
fn tags(count: u64, line: impl Fn(&str) -> String) -> String {
    let used = ["Container.Equipment", "Slot.Head", "Slot.Hand"].map(|tag| line(tag) + "\n");
    used.concat() + &lines(count, |n| line(&format!("Place.Area{}.Spot{n}", n % 100)))
}

/// A line for each number.
fn lines(count: u64, line: impl Fn(u64) -> String) -> String {
    String::from_iter((0..count).map(|n| line(n) + "\n"))
}

/// The same, with commas between them and no line breaks.
fn joined(count: u64, each: impl Fn(u64) -> String) -> String {
    Vec::from_iter((0..count).map(each)).join(",")
}

fn item_table(items: u64) -> String {
    let row = |n| {
        let (family, armor, price) = (n % 100, n % 50, n % 900);
        format!("relic_{n},Relic {n},Item.Relic.Family{family},1.5,1,{armor},{price}")
    };
    format!("item,name,tags,weight,max_stack,bonuses.Armor,counters.Worth\n{}", lines(items, row))
}

fn terse_json(items: u64) -> String {
    let item = |n| format!(r#""relic_{n}":{{"weight":1.5,"max_stack":20}}"#);
    format!(r#"{{"items":{{{}}}}}"#, joined(items, item))
}

/// Those that are called broken have one mistake.
pub(crate) const ALL: &[Pack] = &[
    ("tag table.csv", |count| format!("Tag,DevComment\n{}", tags(count, |tag| format!("{tag},")))),
    ("tags.ini", |count| tags(count, |tag| format!(r#"+GameplayTagList=(Tag="{tag}")"#))),
    ("terse items.json", terse_json),
    ("terse items under headers.toml", |items| {
        lines(items, |n| format!("[items.relic_{n}]\nweight = 1.5\nmax_stack = 20"))
    }),
    ("terse items in dotted keys.toml", |items| {
        lines(items, |n| format!("items.relic_{n}.weight = 1.5\nitems.relic_{n}.max_stack = 20"))
    }),
    ("terse items in inline tables.toml", |items| {
        let item = |n| format!("relic_{n} = {{ weight = 1.5, max_stack = 20 }}");
        format!("[items]\n{}", lines(items, item))
    }),
    ("items written in two passes.toml", |items| {
        lines(items, |n| format!("[items.relic_{n}]\nweight = 1.5"))
            + &lines(items, |n| format!("[items.relic_{n}.counters]\nDurability = 100"))
    }),
    ("one list of tags.toml", |count| {
        format!("declared_tags = [\n{}]", tags(count, |tag| format!("    '{tag}',")))
    }),
    ("curves.toml", |curves| {
        let keys =
            |n: u64| joined(10, |level| format!(" [{level}, {}]", (n + level * level) % 200));
        lines(curves, |n| format!("curves.curve_{n}.keys = [{}]", keys(n)))
    }),
    ("curves as columns.csv", |curves| {
        let row =
            |level: u64| format!("{level},{}", joined(curves, |n| ((n + level) % 200).to_string()));
        format!("Level,{}\n{}", joined(curves, |n| format!("curve_{n}")), lines(50, row))
    }),
    ("long curves of one digit.csv", |levels| {
        let row =
            |level: u64| format!("{level},{}", joined(50, |n| ((n + level) % 10).to_string()));
        format!("Level,{}\n{}", joined(50, |n| format!("curve_{n}")), lines(levels, row))
    }),
    ("curves of one digit.csv", |curves| {
        let row =
            |n: u64| format!("curve_{n},{}", joined(50, |level| ((n + level) % 10).to_string()));
        format!("Name,{}\n{}", joined(50, |level| level.to_string()), lines(curves, row))
    }),
    ("broken at the end.toml", |items| {
        lines(items, |n| format!("[items.relic_{n}]\nweight = 1.5\nmax_stack = 20")) + "name = Oops"
    }),
    ("broken by an open bracket.toml", |items| {
        let rest = lines(items, |n| format!("[items.relic_{n}]\nweight = 1.5\nmax_stack = 20"));
        format!("[items.first]\ntags = ['Item'\n{rest}")
    }),
    ("broken by a repeat.toml", |items| {
        lines(items, |n| format!("[items.relic_{n}]\nweight = 1.5\nmax_stack = 20"))
            + "[items.relic_7]"
    }),
];

/// Layouts that spend so few bytes on a definition that reading it takes over thirty times as many.
pub(crate) const DENSE: &[Pack] = &[
    ("item table.csv", item_table),
    ("item table.tsv", |items| item_table(items).replace(',', "\t")),
    ("narrow item table.csv", |items| {
        format!("item,weight,max_stack\n{}", lines(items, |n| format!("relic_{n},1.5,20")))
    }),
    ("attribute table.csv", |rows| {
        let row = |n| format!("Set{}.Stat{n},{},0,1", n / 50, n % 200);
        format!("Name,BaseValue,MinValue,MaxValue\n{}", lines(rows, row))
    }),
    ("table of one attribute set.csv", |rows| {
        format!("Name,BaseValue\n{}", lines(rows, |n| format!("Stats.Stat{n},{}", n % 200)))
    }),
    ("items from a template.toml", |items| {
        let item = |n| format!("relic_{n} = {{ extends = 'relic', name = 'Relic {n}' }}");
        format!("[items]\nrelic = {{ weight = 1.5, max_stack = 20 }}\n{}", lines(items, item))
    }),
    ("items with bonuses.toml", |items| {
        lines(items, |n| {
            format!("[items.relic_{n}]\nbonuses = {{ Armor = {}, Attack = 2 }}", n % 50)
        })
    }),
    ("one attribute set.toml", |count| {
        format!("[attribute_sets.Stats]\n{}", lines(count, |n| format!("Stat{n} = {}", n % 200)))
    }),
];
