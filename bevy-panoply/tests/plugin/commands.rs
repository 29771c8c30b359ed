use bevy_panoply::prelude::*;

use crate::support::Game;

#[test]
fn commands_change_the_actors_of_their_entities() {
    let mut game = Game::new();
    let (hero, rat) = (game.spawn("hero"), game.spawn("rat"));
    let helm = game.give(hero, "bag", "helm");
    game.commit(hero, Transaction::new().equip(helm, game.container(hero, "worn")));
    game.order(hero, |hero| _ = hero.edit_actor(|hero| Ok(hero.set_base("Attack", 30.0)?)));
    game.order(rat, |rat| _ = rat.apply_effect("blow", Some(hero)).apply_effect("blow", None));
    assert_eq!(game.attribute(hero, "Armor"), Some(15.0));
    assert_eq!(game.attribute(rat, "Health"), Some(60.0));
}

#[test]
fn releasing_an_input_ends_the_ability_that_waits_for_it() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    let guards = |game: &Game| game.realm().actor(hero).unwrap().tag_count("State.Guarding");
    game.order(hero, |hero| _ = hero.activate(Activation::by_input("Guard"), []));
    assert_eq!(guards(&game), 1);
    game.order(hero, |hero| _ = hero.release_input("Guard"));
    assert_eq!(guards(&game), 0);
}

#[test]
fn each_refusal_reaches_the_game_with_its_reason() {
    let mut game = Game::new();
    let (hero, rat) = (game.spawn("hero"), game.spawn("rat"));
    game.order(hero, |hero| {
        hero.activate("strike", [rat]).activate("strike", [rat]);
        hero.give("worn", "helm").give("worn", "helm").give("boot", "helm");
        hero.apply_effect("nonsense", None);
    });
    game.frame(0);
    let reasons = ["cooldown", "no_room", "no_such_container", "unknown_name"];
    assert_eq!(game.refusals(), reasons.map(|reason| (hero, reason.into())));
    assert_eq!(game.attribute(rat, "Health"), Some(90.0));
}

#[test]
fn a_stale_entity_is_refused_as_subject_and_is_no_target() {
    let mut game = Game::new();
    let (hero, rat) = (game.spawn("hero"), game.spawn("rat"));
    game.world().despawn(rat);
    game.order(rat, |rat| _ = rat.apply_effect("stunned", None));
    game.order(hero, |hero| _ = hero.activate("strike", [rat]));
    game.frame(0);
    assert_eq!(game.refusals(), [(rat, "no_such_actor".into()), (hero, "no_target".into())]);
}

#[test]
fn a_system_with_the_resource_gets_its_result_at_once() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    let refusal = game.realm_mut().actor_mut(hero).unwrap().activate("strike").unwrap_err();
    assert_eq!(refusal.reason(), "no_target");
}
