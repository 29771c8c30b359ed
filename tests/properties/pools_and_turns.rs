//! Pools, turns and rolls, in whatever state random play has left an actor.

use panoply::{ActorId, Application, NewEvent, Realm, Remaining};
use proptest::prelude::*;
use serde_json::Value;

use crate::common::*;
use crate::support::*;

/// The effects that can be applied, as opposed to those that can only be tied to an ability.
fn effects(pack: &Pack) -> impl Iterator<Item = (&String, &Value)> {
    pack.tree["effects"].as_object().unwrap().iter().filter(|it| it.0.starts_with("fx"))
}

/// After some play, every actor is offered every effect, from the actor after it.
fn laden(pack: &Pack, steps: &[Step]) -> Realm {
    let mut realm = played(pack, steps);
    let all = actors(&realm);
    for (&target, &source) in all.iter().zip(all.iter().cycle().skip(1)) {
        for (name, _) in effects(pack) {
            let application = Application::new(name.as_str()).source(source).value("Rank", 1.0);
            let _ = realm.actor_mut(target).unwrap().apply(application);
        }
    }
    realm
}

/// Packs in which a hit or a turn sets off nothing but the clocks and pools themselves.
fn quiet_packs() -> impl Strategy<Value = Pack> {
    calm_packs().prop_map(|mut pack| {
        pack.strip("effects", &["on_expire", "remove_if", "period", "ends_with", "expiration"]);
        pack.strip("abilities", &["behavior"]);
        for effect in pack.tree["effects"].as_object_mut().unwrap().values_mut() {
            if !effect["duration"].is_null() {
                effect["modifiers"] = Value::Array(vec![]);
            }
        }
        pack
    })
}

fn rolls(formula: &Value) -> bool {
    ["rand", "1d"].iter().any(|it| formula.to_string().contains(it))
}

/// What an effect's duration should be after a turn has ended for `whose`, if it counts events.
fn after_a_turn(clock: &Value, left: u64, [target, source, whose]: [ActorId; 3]) -> u64 {
    let counts = ["Event.Turn", "Event.Turn.End"].iter().any(|&it| clock["event"] == it)
        && clock["if"]["none"][0] != "Mood.Calm"
        && whose == if clock["of"] == "source" { source } else { target };
    left - u64::from(counts)
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn a_refusal_uses_up_only_the_numbers_that_the_rules_say(pack in packs(), steps in steps(20)) {
        let mut realm = played(&pack, &steps);
        for (id, level) in actors(&realm).into_iter().zip([1.0, 0.0, 0.0, 2.0]) {
            for (name, definition) in effects(&pack) {
                let next = realm.clone().random();
                let application = Application::new(name.as_str()).level(level).value("Rank", 1.0);
                let Err(error) = realm.actor_mut(id).unwrap().apply(application) else { continue };
                let uses_up = match error.reason() {
                    "stack_full" => continue,
                    "chance" => true,
                    "requirements" => rolls(&definition["values"]["Roll"]) || rolls(&definition["apply_if"]),
                    _ => false,
                };
                assert_eq!(realm.clone().random() != next, uses_up, "{name}: {error}");
            }
        }
    }

    #[test]
    fn damage_drains_the_oldest_pool_first_and_the_shield_last(pack in quiet_packs(), steps in steps(20)) {
        let mut realm = laden(&pack, &steps);
        for id in actors(&realm) {
            let actor = realm.actor(id).unwrap();
            let (Some(shield), false) = (actor.attribute("Shield"), actor.is_dead()) else { continue };
            let (mut damage, mut expected) = (9.0_f64, Vec::new());
            for effect in actor.effects() {
                let Some(pool) = effect.absorb() else { continue };
                // A sting has no tags.
                let query = &pack.tree["effects"][actor.catalog().effects().name(effect.effect())]["absorbs"]["tags"];
                let taken = if effect.is_in_force() && query["any"].is_null() { damage.min(pool) } else { 0.0 };
                damage -= taken;
                // The hit may be the last event that its duration counts.
                if effect.remaining() != Remaining::Events(1) {
                    expected.push((effect.handle(), Some(pool - taken).filter(|&left| left > 1e-9)));
                }
            }
            realm.actor_mut(id).unwrap().apply("sting").unwrap();
            let actor = realm.actor(id).unwrap();
            for (handle, left) in expected {
                assert_eq!(actor.effect(handle).and_then(|it| it.absorb()), left);
            }
            assert!((actor.attribute("Shield").unwrap() - (shield - damage).max(0.0)).abs() < 1e-9);
        }
    }

    #[test]
    fn a_turn_counts_once_for_each_clock_that_waits_for_it(pack in quiet_packs(), steps in steps(20)) {
        let mut realm = laden(&pack, &steps);
        for whose in actors(&realm) {
            let before = realm.clone();
            let turn = NewEvent::new("Event.Turn.End").tagged("Mood.Calm");
            let Ok(_) = realm.actor_mut(whose).unwrap().send_event(turn) else { continue };
            for (id, effect) in before.system().actors().flat_map(|actor| actor.effects().map(move |it| (actor.id(), it))) {
                let name = before.system().catalog().effects().name(effect.effect());
                let clock = &pack.tree["effects"][name]["duration"];
                let (Remaining::Events(left), true) = (effect.remaining(), clock.is_object()) else { continue };
                let source = effect.spec().context().source().filter(|&it| before.actor(it).is_ok());
                let left = after_a_turn(clock, left, [id, source.unwrap_or(id), whose]);
                let found = realm.actor(id).unwrap().effect(effect.handle()).map(|it| it.remaining());
                assert_eq!(found, (left > 0).then_some(Remaining::Events(left)), "{name} at the turn of {whose}");
            }
        }
    }
}
