//! No drift: grants and values are a function of the present state.

use panoply::{ModifierOrigin, Realm};
use proptest::prelude::*;

use crate::common::*;
use crate::model;
use crate::support::*;

/// Every current value, after giving each attribute the same base.
pub(crate) fn values_over_equal_bases(realm: &mut Realm) -> Vec<String> {
    for id in actors(realm) {
        // A base is clamped as it is written, so each round settles one more link of the bounds.
        // A round may also meet the `requires` of an item that brings more attributes.
        let mut rounds = 0;
        while rounds < realm.actor(id).unwrap().attributes().count() {
            for (attribute, _) in Vec::from_iter(realm.actor(id).unwrap().attributes()) {
                let _ = realm.actor_mut(id).unwrap().set_base(attribute, 7.3);
            }
            rounds += 1;
        }
    }
    state(realm).into_iter().filter(|line| line.contains(" = ")).collect()
}

proptest! {
    #![proptest_config(config(14))]

    #[test]
    fn grants_force_and_values_are_what_the_state_calls_for(pack in packs(), steps in steps(60)) {
        let mut realm = start(pack.content());
        model::check(&pack, &realm);
        for step in &steps {
            let _ = play(&mut realm, step);
            model::check(&pack, &realm);
        }
    }

    #[test]
    fn a_full_reconcile_finds_nothing_to_do(pack in packs(), steps in steps(40)) {
        let mut realm = start(pack.content());
        for steps in steps.chunks(4) {
            play_on(&mut realm, steps);
            let mut reconciled = realm.clone();
            for actor in actors(&realm) {
                reconciled.reconcile(actor).unwrap();
            }
            assert_same_lines(&events(&mut reconciled), &[]);
            assert_same(&realm, &reconciled);
        }
    }

    #[test]
    fn gear_gained_bit_by_bit_gives_the_same_bits_as_all_at_once(
        mut pack in calm_packs(),
        steps in steps_of([Verb::ON_ITEMS, &[Verb::Trade, Verb::Link, Verb::Tag]].concat(), 60),
    ) {
        // What a passing tag removes, or a grown pouch lets in, would make the two states differ.
        pack.strip("actors", &["effects"]);
        pack.fix_room("pouch", 3);
        let mut gradual = start(pack.content());
        let mut sudden = gradual.clone();
        for actor in actors(&sudden) {
            sudden.actor_mut(actor).unwrap().end_play();
        }
        play_on(&mut gradual, &steps);
        play_on(&mut sudden, &steps);
        for actor in actors(&sudden) {
            sudden.actor_mut(actor).unwrap().begin_play();
        }
        assert_same_lines(&values_over_equal_bases(&mut gradual), &values_over_equal_bases(&mut sudden));
    }

    #[test]
    fn end_play_leaves_nothing_behind(pack in packs(), steps in steps(60)) {
        let mut realm = played(&pack, &steps);
        for id in actors(&realm) {
            realm.actor_mut(id).unwrap().end_play();
            let actor = realm.actor(id).unwrap();
            assert!(actor.effects().all(|effect| !effect.is_granted()));
            assert!(actor.abilities().all(|spec| !spec.is_granted()));
            assert_eq!(actor.attribute("Focus"), None);
            for modifier in actor.attributes().flat_map(|(it, _)| actor.explain(it).unwrap().modifiers) {
                match modifier.origin {
                    ModifierOrigin::Effect { handle, .. } => assert!(actor.effect(handle).is_some(), "{modifier:?}"),
                    origin => assert_eq!(origin, ModifierOrigin::Follows),
                }
            }
        }
        model::check(&pack, &realm);
    }
}
