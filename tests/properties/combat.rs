//! Death, targets and renewed buffs, in whatever state random play has left an actor.

use std::collections::BTreeSet;

use panoply::{Activation, ActorEvent, ActorId, Application, Event, Realm};
use proptest::prelude::*;

use crate::common::*;
use crate::model;
use crate::support::*;

fn those(realm: &Realm, are_dead: bool) -> BTreeSet<ActorId> {
    let mortals = realm.system().actors().filter(|it| it.attribute("Health").is_some());
    mortals.filter(|it| it.is_dead() == are_dead).map(|it| it.id()).collect()
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn each_death_is_announced_and_a_revival_repeats_nothing(
        pack in packs(),
        steps in steps_of(vec![Verb::Fate, Verb::Fate, Verb::Tick, Verb::Apply, Verb::Activate, Verb::Learn, Verb::Equip, Verb::SetArchetype], 50),
    ) {
        let mut realm = start(pack.content());
        let death = realm.system().catalog().tags().intern("Event.Death").unwrap();
        for step in &steps {
            let lived = those(&realm, false);
            let _ = play(&mut realm, step);
            let announced = BTreeSet::from_iter(realm.drain_events().filter_map(|event| match event {
                Event::Actor(ActorEvent::Gameplay { actor, event, .. }) if event.tag == death => Some(actor),
                _ => None,
            }));
            assert!((&lived & &those(&realm, true)).is_subset(&announced), "{step:?}");
            assert!(realm.system().actors().all(|it| it.base("Vigils") <= Some(1.0)), "{step:?}");
            model::check(&pack, &realm);
        }
    }

    #[test]
    fn a_target_that_is_named_twice_is_one_target(pack in packs(), steps in steps(40)) {
        let mut once = played(&pack, &steps);
        let (mut twice, all) = (once.clone(), actors(&once));
        let specs = Vec::from_iter(all.iter().flat_map(|&id| {
            once.actor(id).unwrap().abilities().map(move |spec| (id, spec.handle()))
        }));
        for (turn, (actor, spec)) in specs.into_iter().enumerate() {
            let targets = &all[..all.len().min(1 + turn % 3)];
            let activate = |realm: &mut Realm, targets: &[ActorId]| {
                let plain = Activation::by_spec(spec).value("Rank", 1.0);
                realm.actor_mut(actor).unwrap().activate(targets.iter().copied().fold(plain, Activation::target))
            };
            assert_eq!(activate(&mut once, targets), activate(&mut twice, &targets.repeat(2)));
            assert_same_lines(&events(&mut once), &events(&mut twice));
        }
        assert_same(&once, &twice);
    }

    #[test]
    fn a_renewed_buff_is_as_strong_as_a_fresh_one(mut pack in calm_packs(), steps in steps(40)) {
        // The buff may kill, and the tags of a run that this cancels could change other modifiers.
        pack.strip("abilities", &["owned_tags"]);
        // So could gear whose requirement the buff meets.
        pack.strip("items", &["requires"]);
        let mut realm = played(&pack, &steps);
        for id in actors(&realm) {
            let rally = |realm: &mut Realm| {
                let handle = realm.actor_mut(id).unwrap().apply(Application::new("rally").source(id));
                modifier_of(realm.actor(id).unwrap(), handle.ok()??, "Armor")
            };
            realm.actor_mut(id).unwrap().remove_all("rally").unwrap();
            let fresh = rally(&mut realm);
            assert_eq!([(); 3].map(|()| rally(&mut realm)), [fresh; 3]);
        }
    }
}
