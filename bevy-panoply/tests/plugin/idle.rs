//! Mirrors are read again only when something concerns them. These are the ways in which that can come
//! about while their actor stays as it is.

use bevy_ecs::prelude::*;
use bevy_panoply::panoply::command::Command;
use bevy_panoply::panoply::{Realm, owner_of};
use bevy_panoply::prelude::*;
use proptest::prelude::*;

use crate::support::Game;

fn shown(game: &Game, bar: Entity) -> Option<f64> {
    game.get::<AttributeGauge>(bar).get().map(|gauge| gauge.value())
}

fn hurt(game: &mut Game, entity: Entity) {
    game.order(entity, |it| _ = it.apply_effect("blow", None));
}

#[test]
fn a_gauge_that_is_overwritten_in_place_follows_its_new_actor() {
    let mut game = Game::new();
    let (hale, wounded) = (game.spawn("rat"), game.spawn("rat"));
    hurt(&mut game, wounded);
    let bar = game.world().spawn(AttributeGauge::of_actor(hale, "Health")).id();
    (0..3).for_each(|_| game.frame(1));

    *game.world().get_mut(bar).unwrap() = AttributeGauge::of_actor(wounded, "Health");
    game.frame(0);
    assert_eq!(shown(&game, bar), Some(90.0));
    hurt(&mut game, wounded);
    game.frame(0);
    assert_eq!(shown(&game, bar), Some(80.0));
}

#[test]
fn a_gauge_follows_a_link_that_grants_nothing() {
    let mut game = Game::new();
    let (account, rat) = (game.spawn("account"), game.spawn("rat"));
    let bar = game.world().spawn(AttributeGauge::of_body(account, "Health")).id();
    (0..3).for_each(|_| game.frame(1));
    game.order(account, |it| _ = it.link_to(rat));
    game.frame(0);
    assert_eq!(shown(&game, bar), Some(100.0));

    let unlink = Command::Unlink(game.realm().id(account).unwrap());
    game.realm_mut().run(account, unlink).unwrap();
    game.frame(0);
    assert_eq!(shown(&game, bar), None);
}

#[test]
fn a_revision_stays_while_only_time_passes_or_others_change() {
    let mut game = Game::new();
    let (account, body, other) = (game.spawn("account"), game.spawn("hero"), game.spawn("rat"));
    game.order(account, |it| _ = it.link_to(body));
    game.frame(1);
    let before = game.realm().revision(account);
    hurt(&mut game, other);
    game.frame(5);
    assert_eq!(game.realm().revision(account), before);

    hurt(&mut game, body);
    let after_blow = game.realm().revision(account);
    assert_ne!(after_blow, before);
    game.give(account, "worn", "coin");
    assert_ne!(game.realm().revision(account), after_blow);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_mirror_equals_the_realm_after_each_frame(
        steps in prop::collection::vec((0..10_u8, 0..6_usize, 0..6_usize, 0..3_u32), 1..40),
    ) {
        let mut game = Game::new();
        let mirrors = || (ActorAttributes::default(), ActorTags::default(), EquipmentVisuals::default());
        let cast = ["hero", "hero", "hero", "account", "account", "rat"];
        let entities = cast.map(|it| game.world().spawn((Actor::new(it), mirrors())).id());
        let bars = entities.map(|it| game.world().spawn(AttributeGauge::of_body(it, "Armor")).id());

        for (step, first, second, ticks) in steps {
            let (one, other) = (entities[first], entities[second]);
            game.order(one, |one| _ = match step {
                0 => one.give("worn", "helm"),
                1 => one.apply_effect("stunned", None),
                2 => one.apply_effect("bleed", Some(other)),
                3 => one.link_to(other),
                4 => one.activate("flare", [other]),
                5 => one.remove::<Actor>(),
                6 => one.insert(Actor::new(cast[first])),
                7 => one.insert(mirrors()),
                8 => one.edit_actor(|it| Ok(it.set_base("Attack", 3.0)?)),
                _ => one.respawn(None),
            });
            game.frame(ticks);

            let realm = game.realm();
            for (entity, bar) in entities.into_iter().zip(bars) {
                let (actor, body) = (realm.actor(entity).ok(), realm.body(entity));
                let values = actor.into_iter().flat_map(|it| it.attributes());
                prop_assert!(game.get::<ActorAttributes>(entity).iter().eq(values));
                let tags = actor.into_iter().flat_map(|it| it.tags());
                prop_assert!(game.get::<ActorTags>(entity).iter().eq(tags));
                prop_assert_eq!(shown(&game, bar), body.and_then(|it| realm.attribute(it, "Armor")));

                let wearers = entities.into_iter().filter(|&it| realm.body(it) == Some(entity));
                let helms = |it| Realm::inventory(realm).items(owner_of(realm.id(it).unwrap())).count();
                prop_assert_eq!(game.visuals(entity).len(), wearers.map(helms).sum::<usize>());
            }
        }
    }
}
