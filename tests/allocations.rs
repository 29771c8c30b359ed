//! Once its buffers have grown, a realm allocates nothing to equip, read or tick.
//!
//! This is a program of its own, because it replaces the allocator.

use std::time::Duration;

use panoply::{ActorEvent, Application, Content, Event, Realm, Transaction};

const PACK: &str = r#"
attribute_sets.Combat = { Armor = 5, Strength = 10, Attack = 0 }
containers.backpack = { type = "Container.Bag", slots = 20 }
containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Head" }] }
items.cap = { grants = [{ effect = "mending", states = ["Equipped"] }] }
items.helm = { weight = 2, counters = { Quality = 3 }, grants = [{ effect = "plated", states = ["Equipped"] }] }

[actors.hero]
attribute_sets = ["Combat", "Health"]
containers = { bag = "backpack", worn = "paperdoll" }
effects = ["might"]

[effects]
might = { duration = "infinite", modifiers = [{ attribute = "Attack", value = "2 * target.Strength" }] }
mending = { duration = "infinite", period = 0.5, modifiers = [{ attribute = "IncomingHealing", value = 1 }] }
poison = { duration = "infinite", period = 1, modifiers = [{ attribute = "IncomingDamage", value = 2 }] }
rage = { duration = "level", grants_tags = ["State.Raging"], modifiers = [{ attribute = "Strength", value = 5 }] }

[effects.plated]
duration = "infinite"
grants_tags = ["State.Armored"]
modifiers = [
    { attribute = "Armor", value = 10 },
    { attribute = "Strength", value = 2 },
    { attribute = "MaxHealth", op = "multiply_additive", value = 1.5 },
]
"#;

fn realm() -> Realm {
    Realm::new(Content::from_toml(PACK).unwrap())
}

fn allocations_once_warm(rounds: usize, mut round: impl FnMut()) -> u64 {
    let mut run = || (0..rounds).for_each(|_| round());
    assert!(allocation_counter::measure(&mut run).count_total > 0, "nothing is counted");
    allocation_counter::measure(run).count_total
}

#[test]
fn equipping_swapping_and_reading_allocate_nothing() {
    let mut realm = realm();
    let hero = realm.spawn("hero").unwrap();
    let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hero, name).unwrap());
    let [cap, helm] = ["cap", "helm"].map(|name| realm.give(bag, name, 1).unwrap());
    let attack = realm.system().catalog().attributes().id("Attack").unwrap();

    let round = || {
        realm.equip(cap, worn).unwrap();
        realm.equip(helm, worn).unwrap();
        assert_eq!(realm.attribute(hero, attack), Some(24.0));
        realm.commit(&Transaction::new().move_to(helm, bag)).unwrap();
        assert_eq!(realm.attribute(hero, attack), Some(20.0));
        realm.drain_events().for_each(drop);
    };
    assert_eq!(allocations_once_warm(1_000, round), 0);
}

#[test]
fn ticking_and_renewing_buffs_allocate_nothing() {
    const TICK: Duration = Duration::from_micros(15_625);
    let mut realm = realm();
    let rage = realm.system().catalog().effects().id("rage").unwrap();
    for number in 0..100 {
        let hero = realm.spawn("hero").unwrap();
        let mut hero = realm.actor_mut(hero).unwrap();
        hero.apply("poison").unwrap();
        hero.apply("mending").unwrap();
        hero.apply(Application::new(rage).level(f64::from(1 + number % 2))).unwrap();
        realm.tick(TICK).unwrap();
    }

    let (mut expired, mut renewed) = (Vec::new(), 0);
    let round = || {
        realm.tick(TICK).unwrap();
        expired.extend(realm.drain_events().filter_map(|event| match event {
            Event::Actor(ActorEvent::EffectRemoved { effect, .. }) => Some(effect),
            _ => None,
        }));
        for effect in expired.drain(..) {
            let again = Application::new(rage).level(effect.level);
            realm.actor_mut(effect.target).unwrap().apply(again).unwrap();
            renewed += 1;
        }
    };
    assert_eq!(allocations_once_warm(640, round), 0);
    assert!(renewed > 1_000);
}
