//! Firing as fast as a cooldown allows, from far away.

use std::ops::RangeInclusive;
use std::time::Duration;

use panoply::net::{ReplicaEvent, Request, RequestError};
use panoply::{Activation, ActorEvent, ActorId, Content, Realm, Remaining};

use crate::wire::{CLIENT, TICK, Wire};

const PACK: &str = r#"
attribute_sets.Gun = { Shots = 0 }
effects.bang = { modifiers = [{ attribute = "Shots", value = 1 }] }
effects.reload = { duration = 0.5, grants_tags = ["State.Reloading"], stacking = { limit = 1 } }
abilities.rifle = { cooldown = 0.5, self_effects = ["bang"] }
abilities.musket = { cooldown = { effect = "reload" }, self_effects = ["bang"] }
abilities.revolver = { cooldown = 0.5, charges = 3, self_effects = ["bang"] }
abilities.shotgun = { cooldown = 0.5, charges = 2, recharge = "all", self_effects = ["bang"] }
abilities.minigun = { cooldown = 0.125, self_effects = ["bang"] }
abilities.cannon = { cooldown = 0.5, cast_time = 0.5, self_effects = ["bang"] }
actors.gunner = { attribute_sets = ["Gun"], abilities = ["rifle", "musket", "revolver", "shotgun", "minigun", "cannon"] }
"#;

fn gunner() -> (Realm, ActorId) {
    let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
    let gunner = realm.spawn("gunner").unwrap();
    (realm, gunner)
}

/// Fires for 20 s whenever the replica says that it can. The client's clock runs at `speed`.
fn fire(gun: &str, seed: u64, delay: RangeInclusive<u32>, speed: f64) -> (Wire, usize) {
    let (realm, gunner) = gunner();
    let mut wire = Wire::new(realm, gunner, seed, |link| link.delay(delay.clone())).joined();
    for _ in 0..20 * 64 {
        if wire.replica.realm().can_activate(gunner, gun).is_ok() {
            wire.replica.request(Request::activate(gunner, gun)).unwrap();
        }
        wire.server_frame(TICK);
        wire.client_frame(TICK.mul_f64(speed));
    }
    (0..64).for_each(|_| wire.frame());
    let shots = wire.realm.attribute(gunner, "Shots").unwrap() as usize;
    (wire, shots)
}

#[test]
fn an_honest_client_loses_no_shot_to_latency_and_has_none_rejected() {
    for (gun, expected) in [
        ("rifle", 40..=40),
        ("musket", 40..=40),
        ("revolver", 42..=42),
        ("shotgun", 78..=80),
        ("minigun", 160..=160),
    ] {
        for (seed, delay) in (0..).zip([0..=0, 6..=6, 4..=7, 2..=9]) {
            let (wire, shots) = fire(gun, seed, delay.clone(), 1.0);
            assert!(expected.contains(&shots), "{shots} with a {gun} at {delay:?}");
            assert_eq!(wire.rejections(), 0, "{gun} at {delay:?}");
        }
    }
}

#[test]
fn the_two_sides_may_have_different_frame_rates() {
    // The links count 120ths of a second.
    for (server_every, client_every) in [(6, 2), (4, 2), (2, 4), (2, 6), (6, 4), (4, 1)] {
        let (realm, gunner) = gunner();
        let mut wire = Wire::new(realm, gunner, 4, |link| link.delay(9..=15)).joined();
        let time = |steps: u32| Duration::from_nanos(8_333_334) * steps;
        let (mut up, mut down) = (Vec::new(), Vec::new());
        for step in 0..20 * 120 {
            up.extend(wire.up.deliver());
            down.extend(wire.down.deliver());
            if step % server_every == 0 {
                wire.realm.tick(time(server_every)).unwrap();
                for message in up.drain(..) {
                    wire.server.receive(&mut wire.realm, CLIENT, &message).unwrap();
                }
                wire.server.update(&wire.realm).into_iter().for_each(|it| wire.down.send(it.1));
            }
            if step % client_every == 0 {
                down.drain(..).for_each(|message| wire.replica.receive(&message).unwrap());
                if wire.replica.realm().can_activate(gunner, "rifle").is_ok() {
                    wire.replica.request(Request::activate(gunner, "rifle")).unwrap();
                }
                wire.replica.tick(time(client_every));
                wire.replica.outgoing().into_iter().for_each(|message| wire.up.send(message));
            }
        }
        wire.settle();
        let outcome = (wire.realm.attribute(gunner, "Shots"), wire.rejections());
        assert_eq!(outcome, (Some(40.0), 0), "every {server_every} and {client_every} steps");
    }
}

#[test]
fn a_cooldown_begins_and_ends_once_for_each_shot() {
    let (wire, shots) = fire("rifle", 1, 2..=9, 1.0);
    let count = |is_it: fn(&ActorEvent) -> bool| {
        wire.events.iter().filter(|it| matches!(it, ReplicaEvent::Actor(it) if is_it(it))).count()
    };
    assert_eq!(count(|it| matches!(it, ActorEvent::EffectAdded(_))), shots);
    assert_eq!(count(|it| matches!(it, ActorEvent::EffectRemoved { premature: false, .. })), shots);
    assert_eq!(count(|it| matches!(it, ActorEvent::AbilityActivated(_))), shots);
}

#[test]
fn a_clock_that_is_a_little_fast_is_held_back_with_no_rejection() {
    let (wire, shots) = fire("rifle", 2, 5..=7, 1.04);
    assert!((40..=41).contains(&shots) && wire.rejections() == 0, "{shots}");
}

#[test]
fn a_client_that_cheats_is_no_faster_than_the_cooldown() {
    for (gun, most) in [("rifle", 41), ("musket", 41), ("revolver", 43), ("cannon", 21)] {
        let (wire, shots) = fire(gun, 3, 1..=2, 50.0);
        assert!(shots <= most && wire.rejections() > 0, "{shots} with a {gun}");
    }

    let (realm, gunner) = gunner();
    let mut wire = Wire::new(realm, gunner, 0, |link| link).joined();
    let early =
        Request::activate(gunner, Activation::new("rifle").early_by(Duration::from_secs(9)));
    assert_eq!(wire.replica.request(early), Err(RequestError::NotAllowed));
}

#[test]
fn an_early_activation_pays_the_time_back() {
    let ms = Duration::from_millis;
    for (gun, uses, wait) in
        [("rifle", 1, 400), ("musket", 1, 400), ("revolver", 3, 400), ("cannon", 1, 900)]
    {
        let (mut realm, gunner) = gunner();
        (0..uses).for_each(|_| _ = realm.actor_mut(gunner).unwrap().activate(gun).unwrap());
        realm.tick(ms(wait)).unwrap();
        let mut actor = realm.actor_mut(gunner).unwrap();
        let refusal = actor.activate(Activation::new(gun).early_by(ms(99))).unwrap_err();
        assert_eq!(refusal.reason(), "cooldown");
        actor.activate(Activation::new(gun).early_by(ms(100))).unwrap();

        let actor = realm.actor(gunner).unwrap();
        let left = actor.casts().next().map(|cast| Remaining::Finite(cast.remaining));
        assert_eq!(left.or(actor.cooldown(gun)), Some(Remaining::Finite(ms(600))), "{gun}");
    }
}
