//! What the example `action` does not show.

use bevy_ecs::entity_disabling::Disabled;
use bevy_panoply::prelude::*;

use crate::packs::Disk;
use crate::support::Game;

#[test]
fn no_two_runs_or_games_roll_alike_unless_they_are_given_a_seed() {
    let rolls = |plugin: PanoplyPlugin| {
        let mut game = Disk::with_pack().game(plugin);
        game.await_pack().unwrap();
        let first = game.authority().random();
        game.realm_mut().restart();
        [first, game.authority().random()]
    };
    let plugin = PanoplyPlugin::from_folder("pack");
    let ([a, b], [c, _]) = (rolls(plugin.clone()), rolls(plugin.clone()));
    assert!(a != b && a != c);
    assert_eq!(rolls(plugin.clone().with_seed(3)), rolls(plugin.with_seed(3)));
}

#[test]
fn the_mirrors_of_a_disabled_entity_follow_its_actor() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    game.insert(hero, (ActorAttributes::default(), Disabled));
    game.give(hero, "worn", "helm");
    game.frame(0);
    assert_eq!(game.get::<ActorAttributes>(hero).get("Armor"), Some(15.0));
}

#[test]
fn an_entity_that_is_gone_is_passed_over_as_a_target_and_refuses_nothing_as_a_source() {
    let mut game = Game::new();
    let [hero, gone, rat] = ["hero", "rat", "rat"].map(|it| game.spawn(it));
    let before = game.attribute(rat, "Health").unwrap();
    game.world().despawn(gone);
    game.order(hero, |it| _ = it.activate("flare", [gone, rat]));
    game.order(rat, |it| {
        _ = it.apply_effect(Application::new("damage").value("Damage", 1.0), Some(gone))
    });
    game.frame(64);
    assert_eq!((game.refusals(), game.attribute(rat, "Health")), (vec![], Some(before - 13.0)));

    game.order(hero, |it| _ = it.activate("flare", [gone]));
    game.frame(0);
    assert_eq!(
        game.heard::<Refused>()[0].ability,
        game.realm().system().catalog().abilities().id("flare")
    );
}

#[test]
fn an_entity_that_is_despawned_while_it_waits_binds_nothing() {
    let mut game = Game::new();
    let next = game.authority().clone().spawn("hero").unwrap();
    let waiting = game.world().spawn(Actor::existing(next)).id();
    game.frame(0);
    game.world().despawn(waiting);
    game.authority().spawn("hero").unwrap();
    game.frame(0);
    let entity = game.realm().entity(next).unwrap();
    assert!(game.exists(entity) && game.refusals().is_empty());
}
