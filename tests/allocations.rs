//! Once its buffers have grown, a realm allocates nothing to equip, read or tick. What a server and a
//! replica allocate follows what has changed.
//!
//! This is a program of its own, because it replaces the allocator.

use std::time::Duration;

use panoply::net::{ClientId, Replica, Server};
use panoply::{ActorEvent, ActorId, Application, Content, Event, Realm, Transaction};

const PACK: &str = r#"
attribute_sets.Combat = { Armor = 5, Strength = 10, Attack = 0 }
containers.backpack = { type = "Container.Bag", slots = 20 }
containers.paperdoll = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Head" }] }
items.cap = { grants = [{ effect = "mending", states = ["Equipped"] }] }
items.helm = { weight = 2, counters = { Quality = 3 }, grants = [{ effect = "plated", states = ["Equipped"] }] }

containers.vault = { type = "Container.Bag", slots = 10_000 }
items.pebble = {}
actors.hoarder = { attribute_sets = ["Combat", "Health"], containers = { bag = "vault", worn = "paperdoll" } }
actors.troll = { attribute_sets = ["Health", "Stamina"], effects = ["health_regen", "stamina_regen"], attributes = { HealthRegenRate = 5, StaminaRegenRate = 5 } }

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

const CLIENT: ClientId = ClientId::new(1);

/// A server and a replica that has caught up with it.
fn connect(realm: &mut Realm, own: ActorId, seen: &[ActorId]) -> (Server, Replica) {
    let (mut server, mut replica) = (Server::new(realm), Replica::new(realm.content().clone()));
    server.connect(CLIENT).own(own).see_only(seen.iter().copied());
    while !server.is_up_to_date(CLIENT) {
        server.update(realm).iter().for_each(|(_, bytes)| replica.receive(bytes).unwrap());
        replica
            .outgoing()
            .iter()
            .for_each(|bytes| _ = server.receive(realm, CLIENT, bytes).unwrap());
    }
    replica.drain_events().for_each(drop);
    (server, replica)
}

#[test]
fn a_server_works_only_for_what_is_seen_and_has_changed() {
    let mut realm = realm();
    let trolls = Vec::from_iter((0..10_000).map(|_| realm.spawn("troll").unwrap()));
    let (mut server, _) = connect(&mut realm, trolls[0], &trolls[..50]);
    let mut update = |realm: &mut Realm| {
        realm.tick(Duration::from_millis(500)).unwrap();
        allocation_counter::measure(|| drop(server.update(realm))).count_total
    };
    // All of them regenerate at full health.
    assert_eq!(update(&mut realm), 0);

    let hurt =
        |realm: &mut Realm, actor| _ = realm.actor_mut(actor).unwrap().set_base("Health", 50.0);
    trolls[50..].iter().for_each(|&unseen| hurt(&mut realm, unseen));
    assert_eq!(update(&mut realm), 0);
    hurt(&mut realm, trolls[1]);
    assert!((1..100).contains(&update(&mut realm)));
}

#[test]
fn a_change_of_health_costs_both_sides_the_same_with_any_number_of_piles() {
    let [few, many] = [10, 10_000].map(|piles| {
        let mut realm = realm();
        let hoarder = realm.spawn("hoarder").unwrap();
        let [bag, worn] = ["bag", "worn"].map(|name| realm.container(hoarder, name).unwrap());
        realm.give(bag, "pebble", piles).unwrap();
        realm.give(worn, "helm", 1).unwrap();
        let (mut server, mut replica) = connect(&mut realm, hoarder, &[]);
        realm
            .actor_mut(hoarder)
            .unwrap()
            .apply(Application::new("damage").value("Damage", 1.0))
            .unwrap();
        let counted = allocation_counter::measure(|| {
            server.update(&realm).iter().for_each(|(_, bytes)| replica.receive(bytes).unwrap());
        });
        let seen = ["Health", "Armor"].map(|name| replica.realm().attribute(hoarder, name));
        assert_eq!(seen, [Some(99.0), Some(15.0)]);
        counted.bytes_total
    });
    assert!(many < few + few / 4, "{few} bytes became {many}");
}
