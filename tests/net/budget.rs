//! A client that can be sent less than changes.

use panoply::net::{LossyLink, ReplicaEvent, Status};
use panoply::{
    ActorEvent, ActorId, Application, Content, Deal, ItemId, Realm, Transaction, owner_of,
};
use proptest::prelude::*;

use crate::busy;
use crate::common::{self, Dice};
use crate::sight::sight;
use crate::wire::{CLIENT, Wire};

#[test]
fn own_actors_go_first_and_nothing_starves() {
    let (realm, actors) = busy::crowd("mixed", 200);
    let mut wire = Wire::new(realm, actors[0], 0, |link| link.delay(2..=2)).joined();
    wire.server.client_mut(CLIENT).unwrap().budget(300);
    for tick in 0..300 {
        busy::stir(&mut wire.realm, &actors, tick);
        for &actor in &actors {
            wire.realm.actor_mut(actor).unwrap().set_base("Stat22", tick as f64 + 100.0).unwrap();
        }
        wire.frame();
        let lag = |actor| {
            let base = wire.replica.realm().actor(actor).unwrap().base("Stat22").unwrap();
            tick as f64 - (base - 100.0).max(-1.0)
        };
        assert!(lag(actors[0]) <= 5.0, "{} ticks behind", lag(actors[0]));
        assert!(actors.iter().all(|&actor| lag(actor) < 150.0));
    }
    assert!(wire.sent.iter().all(|update| update.iter().sum::<usize>() <= 300));
    assert!(wire.bytes_sent() > 300 * 200, "only {} bytes", wire.bytes_sent());
    assert!(wire.stats().actors_waiting > 100);
}

#[test]
fn more_events_than_fit_hold_up_no_actor_and_come_later() {
    let pack = "actors.person = { attribute_sets = ['Health'] }";
    let mut realm = Realm::new(Content::from_toml(pack).unwrap());
    let people = Vec::from_iter((0..60).map(|_| realm.spawn("person").unwrap()));
    let mut wire = Wire::new(realm, people[0], 0, |link| link.delay(2..=2)).joined();
    wire.server.client_mut(CLIENT).unwrap().budget(300);
    let (mut dice, mut healths) = (Dice::new(1), Vec::new());
    for _ in 0..80 {
        for &person in &people {
            let amount = 0.1 + (dice.roll() % 100_000) as f64 / 1e6;
            let blow = Application::new("damage").value("Damage", amount);
            wire.realm.actor_mut(person).unwrap().apply(blow).unwrap();
        }
        healths.push(Vec::from_iter(people.iter().map(|&it| wire.realm.attribute(it, "Health"))));
        wire.frame();
        for (at, &person) in people.iter().enumerate() {
            let shown = wire.replica.realm().attribute(person, "Health");
            let lag = healths.iter().filter(|then| then[at] < shown).count();
            assert!(lag <= if at == 0 { 6 } else { 30 }, "{person} is {lag} ticks behind");
        }
    }
    wire.server.client_mut(CLIENT).unwrap().budget(4_000);
    wire.settle();
    let is_blow = |it: &&_| matches!(it, ReplicaEvent::Actor(ActorEvent::DamageReceived { .. }));
    assert_eq!(wire.events.iter().filter(is_blow).count(), 60 * 80);
}

const PACK: &str = r#"
attribute_sets.Body = { Armor = 0, Noise = 0 }
containers.pouch = { type = "Container.Bag", slots = 200, replicate = "all" }
items.coin = { max_stack = 1000 }
items.gem = { counters = { Flaws = 0 } }
items.plate = { grants = [{ modifiers = [{ attribute = "Armor", value = 1 }] }] }
actors.person = { attribute_sets = ["Body"], containers = { bag = "pouch" } }
"#;

const PEOPLE: usize = 24;

fn count(realm: &Realm, actor: ActorId, item: &str) -> u64 {
    realm
        .inventory()
        .query(owner_of(actor))
        .kind(item)
        .items()
        .map(|it| u64::from(it.units()))
        .sum()
}

/// Each actor has the same worth, with a gem at 10 coins, and every trade is fair.
fn trade(realm: &mut Realm, dice: &mut Dice, [seller, buyer]: [ActorId; 2]) {
    let pile = |actor, kind| realm.inventory().query(owner_of(actor)).kind(kind).items().next();
    let bag = |actor| realm.container(actor, "bag").unwrap();
    let Some(gem) = pile(seller, "gem").map(|it| it.id()) else { return };
    let paid = Transaction::new()
        .take(bag(buyer), "coin", 10)
        .give(bag(seller), panoply::NewItem::new("coin").units(10));
    let sale = if dice.one_in(2) {
        paid.move_to(gem, bag(buyer))
    } else {
        paid.destroy(gem).give(bag(buyer), "gem")
    };
    let _ = realm.commit(&sale);
}

/// In two transactions, so that only the pile's id connects them.
fn hand_over_plate(realm: &mut Realm, [from, to]: [ActorId; 2]) {
    let Some(plate) = realm.inventory().query(owner_of(from)).kind("plate").items().next() else {
        return;
    };
    let receipt = realm.commit(&Transaction::new().extract(plate.id())).unwrap();
    let bag = realm.container(to, "bag").unwrap();
    realm.commit(&Transaction::new().insert(receipt.extracted(0).unwrap(), bag)).unwrap();
}

/// A client that is far behind with all but its own actor, which is the first. The last one has
/// a gem.
fn far_behind() -> (Wire, Vec<ActorId>, ItemId) {
    let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
    let people = Vec::from_iter((0..100).map(|_| realm.spawn("person").unwrap()));
    let gem = realm.give(realm.container(people[99], "bag").unwrap(), "gem", 1).unwrap();
    let mut wire = Wire::new(realm, people[0], 0, |link| link).joined();
    wire.server.client_mut(CLIENT).unwrap().budget(128);
    for &person in &people {
        wire.realm.actor_mut(person).unwrap().set_base("Noise", 0.1).unwrap();
    }
    wire.frame();
    (wire, people, gem)
}

#[test]
fn an_actor_is_not_gone_before_what_it_gave_away_has_arrived() {
    let (mut wire, people, gem) = far_behind();
    let bag = wire.realm.container(people[97], "bag").unwrap();
    wire.realm.commit(&Transaction::new().move_to(gem, bag)).unwrap();
    wire.realm.despawn(people[99]).unwrap();
    while !wire.server.is_up_to_date(CLIENT) {
        wire.frame();
        assert!(wire.replica.realm().inventory().item(gem).is_some());
    }
}

#[test]
fn an_offered_pile_is_shown_as_it_is_now() {
    let (mut wire, people, gem) = far_behind();
    let [own, other] = [people[0], people[99]].map(|it| wire.realm.container(it, "bag").unwrap());
    wire.realm.commit(&Transaction::new().set_counter(gem, "Flaws", 9)).unwrap();
    wire.realm.deal(Deal::Trade(own, other)).unwrap();
    wire.realm.deal(Deal::offer(gem)).unwrap();
    while wire.replica.realm().trade(people[0]).is_none() {
        wire.frame();
    }
    assert_eq!(wire.replica.realm().inventory().item(gem).unwrap().counter("Flaws"), Some(9));
}

proptest! {
    #![proptest_config(common::config(8))]

    #[test]
    fn no_client_shows_half_a_transaction(seed: u64) {
        let (mut realm, dice) = (Realm::new(Content::from_toml(PACK).unwrap()), &mut Dice::new(seed));
        let people = Vec::from_iter((0..PEOPLE).map(|_| realm.spawn("person").unwrap()));
        for &person in &people {
            let bag = realm.container(person, "bag").unwrap();
            for (item, units) in [("coin", 100), ("gem", 3), ("plate", 1)] {
                realm.give(bag, item, units).unwrap();
            }
        }
        // Two of them carry for another.
        let (porters, bodies) = ([people[4], people[5]], [people[6], people[7]]);
        porters.iter().zip(bodies).for_each(|(&porter, body)| realm.link(porter, body).unwrap());
        let link = |link: LossyLink| link.loss(0.2).delay(0..=3);
        let mut wire = Wire::new(realm, people[0], seed, link).joined();
        wire.server.client_mut(CLIENT).unwrap().budget(200);

        let mut was_behind = false;
        for tick in 0..200 {
            let mut pair = || [(); 2].map(|()| dice.pick(&people));
            let (traders, givers) = (pair(), pair());
            match tick % 3 {
                0 => trade(&mut wire.realm, dice, traders),
                1 => hand_over_plate(&mut wire.realm, givers),
                _ if dice.one_in(8) => {
                    let seen = Vec::from_iter(people.iter().copied().filter(|_| !dice.one_in(5)));
                    wire.server.client_mut(CLIENT).unwrap().see_only(seen.into_iter().chain(porters).chain(bodies));
                }
                _ => {}
            }
            for &person in &people {
                wire.realm.actor_mut(person).unwrap().set_base("Noise", dice.roll() as f64).unwrap();
            }
            wire.frame();
            was_behind |= wire.stats().actors_waiting > 0;

            let seen = wire.replica.realm();
            prop_assert_eq!(wire.replica.status(), Status::Connected);
            for actor in seen.system().actors().map(|it| it.id()) {
                prop_assert_eq!(count(seen, actor, "coin") + 10 * count(seen, actor, "gem"), 130);
                let feeding = wire.realm.links().owners(actor).iter();
                let plates: u64 = feeding.map(|&it| count(seen, panoply::actor_of(it), "plate")).sum();
                prop_assert_eq!(seen.attribute(actor, "Armor"), Some(plates as f64));
            }
        }
        prop_assert!(was_behind);
        wire.server.client_mut(CLIENT).unwrap().see_all();
        wire.settle();
        prop_assert_eq!(sight(wire.replica.realm(), None), sight(&wire.realm, Some(&people[..1])));
    }
}
