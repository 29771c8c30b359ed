//! The best gear among 200 items for 12 slots, and an exact search near its limit.

use std::fmt::Write;
use std::hint::black_box;

use criterion::Criterion;
use panoply::{ContainerId, Content, Realm};

const GOAL: &str = "target.Attack * (1 + target.Crit / 100) + target.Armor / 4";

/// Every tenth item has a requirement, and there are four sets of five pieces.
fn wardrobe(slots: usize, items: usize) -> (Realm, ContainerId) {
    let slot = |n| format!("{{ tag = 'Slot.S{n}', accepts.any = ['Gear.G{n}'] }}");
    let mut pack = format!(
        "attribute_sets.Combat = {{ Attack = 10, Crit = 5, Armor = 0, Strength = 10 }}
        containers.bag = {{ type = 'Bag', slots = 250 }}
        containers.body = {{ type = 'Body', state = 'Equipped', slots = [{}] }}
        actors.hero = {{ attribute_sets = ['Combat'], containers = {{ bag = 'bag', worn = 'body' }} }}\n",
        Vec::from_iter((0..slots).map(slot)).join(", ")
    );
    for n in 0..items {
        let bonuses = [("Attack", 17), ("Crit", 11), ("Armor", 23), ("Strength", 5)]
            .map(|(name, most)| format!("{name} = {}", n * 7 % most));
        let requires = if n % 10 == 3 { ", requires = 'target.Strength >= 30'" } else { "" };
        let (tag, bonuses) = (n % slots, bonuses.join(", "));
        writeln!(
            pack,
            "items.i{n} = {{ tags = ['Gear.G{tag}'], bonuses = {{ {bonuses} }}{requires} }}"
        )
        .unwrap();
    }
    for set in 0..4 {
        let pieces = Vec::from_iter((0..5).map(|n| format!("'i{}'", set * 9 + n))).join(", ");
        let bonus = "{ pieces = 4, modifiers = [{ attribute = 'Crit', value = 40 }] }";
        writeln!(pack, "item_sets.s{set} = {{ pieces = [{pieces}], states = ['Equipped'], bonuses = [{bonus}] }}").unwrap();
    }
    let mut realm = Realm::new(Content::from_toml(&pack).unwrap());
    let hero = realm.spawn("hero").unwrap();
    let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hero, name).unwrap());
    (0..items).for_each(|n| _ = realm.give(bag, format!("i{n}"), 1).unwrap());
    (realm, worn)
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (slots, items, is_exhaustive) in [(12, 200, false), (5, 45, true)] {
        let (realm, worn) = wardrobe(slots, items);
        criterion.bench_function(&format!("best/{slots}_slots/{items}_items"), |bencher| {
            bencher.iter(|| {
                assert_eq!(realm.best(worn, black_box(GOAL)).unwrap().is_exhaustive, is_exhaustive)
            });
        });
    }
    criterion.final_summary();
}
