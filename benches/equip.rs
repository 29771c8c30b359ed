//! Equips an item with three modifiers, reads them, takes it off and reads them again, beside few
//! unrelated items and beside many. Events are drained, and ids are resolved beforehand.

use std::hint::black_box;

use criterion::Criterion;
use panoply::{Content, Realm, Transaction};

const PACK: &str = r#"
attribute_sets.Combat = { Armor = 5, Attack = 10, Speed = 100 }
containers.backpack = { type = "Container.Bag", slots = 20000 }
containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Head" }] }
items.pebble = {}
items.helm = { grants = [{ effect = "plated", states = ["Equipped"] }] }
actors.hero = { attribute_sets = ["Combat"], containers = { bag = "backpack", worn = "paperdoll" } }

[effects.plated]
duration = "infinite"
modifiers = [
    { attribute = "Armor", value = 10 },
    { attribute = "Attack", value = 2 },
    { attribute = "Speed", op = "multiply_additive", value = 0.5 },
]
"#;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for unrelated in [10, 10_000] {
        let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
        let hero = realm.spawn("hero").unwrap();
        let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hero, name).unwrap());
        realm.give(bag, "pebble", unrelated).unwrap();
        let helm = realm.give(bag, "helm", 1).unwrap();
        let ids = ["Armor", "Attack", "Speed"]
            .map(|name| realm.system().catalog().attributes().id(name).unwrap());

        let mut round = || {
            realm.equip(helm, worn).unwrap();
            let on = ids.map(|id| realm.attribute(hero, id));
            realm.commit(&Transaction::new().move_to(helm, bag)).unwrap();
            let off = ids.map(|id| realm.attribute(hero, id));
            realm.drain_events().for_each(|event| _ = black_box(event));
            (on, off)
        };
        assert_eq!(round(), ([15.0, 12.0, 50.0].map(Some), [5.0, 10.0, 100.0].map(Some)));
        criterion.bench_function(&format!("equip_and_unequip/beside_{unrelated}"), |bencher| {
            bencher.iter(&mut round)
        });
    }
    criterion.final_summary();
}
