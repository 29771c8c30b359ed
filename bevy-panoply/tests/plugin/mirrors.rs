use bevy_panoply::panoply::ActorEventKind;
use bevy_panoply::prelude::*;

use crate::support::Game;

#[test]
fn attributes_are_changed_only_when_a_value_is() {
    let mut game = Game::new();
    game.watch::<ActorAttributes>();
    let hero = game.spawn("hero");
    game.insert(hero, ActorAttributes::default());
    game.frame(0);
    assert_eq!(game.get::<ActorAttributes>(hero).get("armor"), Some(5.0));
    assert_eq!(game.changes::<ActorAttributes>(), 1);

    let helm = game.give(hero, "worn", "helm");
    game.commit(hero, Transaction::new().move_to(helm, game.container(hero, "bag")));
    game.order(hero, |hero| _ = hero.apply_effect("stunned", None));
    game.frame(3);
    assert_eq!(game.changes::<ActorAttributes>(), 0);

    game.commit(hero, Transaction::new().equip(helm, game.container(hero, "worn")));
    game.frame(0);
    assert_eq!(game.get::<ActorAttributes>(hero).get("Combat.Armor"), Some(15.0));
    assert_eq!(game.changes::<ActorAttributes>(), 1);
}

#[test]
fn a_mirror_of_some_attributes_sleeps_through_the_others() {
    let mut game = Game::new();
    game.watch::<ActorAttributes>();
    let hero = game.spawn("hero");
    game.insert(hero, ActorAttributes::only(["Armor"]));
    game.order(hero, |hero| _ = hero.apply_effect("bleed", None));
    (0..4).for_each(|_| game.frame(1));
    let mirror = game.get::<ActorAttributes>(hero);
    assert_eq!((mirror.get("Armor"), mirror.get("Health")), (Some(5.0), None));
    assert_eq!(game.changes::<ActorAttributes>(), 1);
}

#[test]
fn tags_follow_an_effect_even_with_events_muted() {
    let mut game = Game::new();
    game.authority().set_muted_events(ActorEventKind::ALL.iter().copied());
    game.watch::<ActorTags>();
    let rat = game.spawn("rat");
    game.insert(rat, ActorTags::default());
    game.order(rat, |rat| _ = rat.apply_effect("stunned", None).apply_effect("bleed", None));
    (0..9).for_each(|_| game.frame(1));
    assert!(game.get::<ActorTags>(rat).has("State"));
    assert_eq!(game.changes::<ActorTags>(), 1);

    game.frame(1);
    assert!(!game.get::<ActorTags>(rat).has("State.Stunned"));
    assert_eq!(game.changes::<ActorTags>(), 1);
}

#[test]
fn mirrors_are_empty_once_their_actor_is_gone() {
    let mut game = Game::new();
    let rat = game.spawn("rat");
    game.insert(rat, ActorAttributes::default());
    game.frame(0);
    game.world().entity_mut(rat).remove::<Actor>();
    game.frame(0);
    assert_eq!(game.get::<ActorAttributes>(rat).iter().count(), 0);
}

#[test]
fn a_gauge_follows_its_owner_from_body_to_body() {
    let mut game = Game::new();
    game.watch::<AttributeGauge>();
    let account = game.spawn("account");
    let bar = game.world().spawn(AttributeGauge::of_body(account, "Health")).id();
    let fraction = |game: &Game| game.get::<AttributeGauge>(bar).get().map(|it| it.fraction());

    for _ in 0..2 {
        game.frame(1);
        assert_eq!((fraction(&game), game.changes::<AttributeGauge>()), (None, 1));
        let body = game.spawn("rat");
        game.order(account, |account| _ = account.link_to(body));
        game.order(body, |body| _ = body.apply_effect("blow", None));
        (0..3).for_each(|_| game.frame(1));
        assert_eq!((fraction(&game), game.changes::<AttributeGauge>()), (Some(0.9), 1));
        game.world().despawn(body);
    }
}

#[test]
fn a_gauge_can_take_its_maximum_from_another_attribute() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    let bar = game.world().spawn(AttributeGauge::of_actor(hero, "Armor").out_of("Attack")).id();
    game.frame(0);
    assert_eq!(game.get::<AttributeGauge>(bar).get().unwrap().fraction(), 0.5);
}
