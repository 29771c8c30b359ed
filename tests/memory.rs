//! Memory follows what is there: a preview's what it can change, an actor's what it has, and a load's
//! the size of its text.
//!
//! This is a program of its own, because it replaces the allocator.

#[path = "../benches/support/layouts.rs"]
mod layouts;
#[path = "../benches/support/packs.rs"]
mod packs;

use std::fmt::Write;

use panoply::{ActorId, Application, Content, Realm, Transaction};
use panoply_cli::scenario::Console;

/// Each fighter has poisoned the next and been cursed by it, and the last two are also the first's foes.
fn brawl(fighters: usize) -> (Realm, ActorId) {
    let pack = r#"
        attribute_sets.Combat = { Might = 10, Armor = 0 }
        containers.backpack = { type = "Container.Bag", slots = 4 }
        containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = 1 }
        items.belt.bonuses = { Might = 5 }
        effects.poison = { duration = 9, period = 1, modifiers = [{ attribute = "IncomingDamage", value = "source.Might" }] }
        effects.curse = { duration = 9, modifiers = [{ attribute = "Armor", value = "-source.Might" }] }

        [actors.fighter]
        attribute_sets = ["Health", "Combat"]
        containers = { bag = "backpack", worn = "paperdoll" }
        items.bag = [{ item = "belt" }]
    "#;
    let mut realm = Realm::new(Content::from_toml(pack).unwrap());
    let all = Vec::from_iter((0..fighters).map(|_| realm.spawn("fighter").unwrap()));
    for (&one, &next) in all.iter().zip(all.iter().cycle().skip(1)) {
        realm.actor_mut(next).unwrap().apply(Application::new("poison").source(one)).unwrap();
        realm.actor_mut(one).unwrap().apply(Application::new("curse").source(next)).unwrap();
    }
    (realm, all[fighters - 1])
}

#[test]
fn previews_allocate_the_same_in_a_brawl_of_any_size() {
    let bytes = |fighters| {
        let (realm, hero) = brawl(fighters);
        let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hero, name).unwrap());
        let belt = realm.inventory().container(bag).unwrap().item_at(0).unwrap().id();
        let wear = Transaction::new().equip(belt, worn);
        // The hero's Might, and the Armor of the one whom it has cursed.
        let calls: [&dyn Fn(); 3] = [
            &|| assert_eq!(realm.preview(&wear).unwrap().attribute_changes().count(), 2),
            &|| assert_eq!(realm.try_on(belt, worn).unwrap().attribute_changes().count(), 2),
            &|| assert_eq!(realm.best(worn, "target.Might").unwrap().value, Some(15.0)),
        ];
        calls.map(|call| allocation_counter::measure(call).bytes_total)
    };
    assert_eq!(bytes(1_000), bytes(100));
}

#[test]
fn a_scenario_previews_with_the_same_memory_in_a_brawl_of_any_size() {
    let bytes = |fighters| {
        let ((mut realm, hero), mut console) = (brawl(fighters), Console::default());
        console.label("hero", hero);
        console.run(&mut realm, "label hero.bag belt as belt").unwrap();
        let preview = || {
            let told = console.run(&mut realm, "preview equip belt hero.worn").unwrap();
            assert!(told.contains("-10 -> -15"), "{told}");
        };
        allocation_counter::measure(preview).count_total
    };
    assert_eq!(bytes(900), bytes(200));
}

#[test]
fn an_actor_takes_no_memory_for_attributes_that_it_lacks() {
    let bytes = |others: usize| {
        let mut pack = String::from("attribute_sets.A = { First = 1, Second = 2 }\n");
        (0..others).for_each(|n| writeln!(pack, "attribute_sets.B.Other{n} = 0").unwrap());
        pack += "attribute_sets.C = { Last = 3 }\nactors.rat.attribute_sets = ['A', 'C']";
        let mut realm = Realm::new(Content::from_toml(&pack).unwrap());
        let heap = allocation_counter::measure(|| {
            let rat = (0..100).map(|_| realm.spawn("rat").unwrap()).last().unwrap();
            let values = ["Second", "Other0", "Last"].map(|name| realm.attribute(rat, name));
            assert_eq!(values, [Some(2.0), None, Some(3.0)]);
        });
        heap.bytes_current
    };
    assert_eq!(bytes(2_000), bytes(100));
}

#[test]
fn reading_a_pack_peaks_below_thirty_times_its_text() {
    for &(name, write) in packs::ALL.iter().chain(layouts::ALL) {
        let (size, peak) = size_and_peak((name, write));
        assert!(peak < 30 * size, "{name} takes {} times its size", peak / size);
    }
}

#[test]
fn a_definition_of_few_bytes_takes_a_few_kilobytes_at_most() {
    for &(name, write) in layouts::DENSE {
        let each = size_and_peak((name, write)).1 / DEFINITIONS;
        assert!(each < 9_000, "{name} takes {each} bytes for each");
    }
}

const DEFINITIONS: u64 = 2_000;

fn size_and_peak((name, write): packs::Pack) -> (u64, u64) {
    let (text, mut pack) = (write(DEFINITIONS), Content::builder());
    pack.toml("base.toml", packs::BASE).file(name, text.as_bytes());
    let build = || assert_eq!(pack.build().is_err(), name.starts_with("broken"), "{name}");
    (text.len() as u64, allocation_counter::measure(build).bytes_max)
}
