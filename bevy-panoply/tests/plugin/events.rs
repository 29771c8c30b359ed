use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_panoply::prelude::*;

use crate::support::Game;

#[derive(Resource, Default)]
struct Notes(Vec<&'static str>);

fn is_damage(message: &ActorMessage) -> bool {
    matches!(message.event, ActorEvent::DamageReceived { .. })
}

#[test]
fn damage_names_both_entities_even_if_they_are_gone() {
    let mut game = Game::new();
    let (hero, rat) = (game.spawn("hero"), game.spawn("rat"));
    game.order(hero, |hero| hero.activate("strike", [rat]).despawn());
    game.world().despawn(rat);
    game.frame(0);
    let hits = game.heard::<ActorMessage>().into_iter().filter(is_damage);
    assert_eq!(hits.map(|hit| (hit.entity, hit.source)).collect::<Vec<_>>(), [(rat, Some(hero))]);
}

#[test]
fn a_trade_names_the_new_owner_and_the_old() {
    let mut game = Game::new();
    let (giver, taker) = (game.spawn("hero"), game.spawn("hero"));
    let helm = game.give(giver, "bag", "helm");
    game.commit(giver, Transaction::new().move_to(helm, game.container(taker, "bag")));
    game.frame(0);
    let heard = game.heard::<InventoryMessage>();
    let parties: Vec<_> = heard.iter().map(|it| (it.entity, it.source)).collect();
    assert_eq!(parties, [(giver, None), (taker, Some(giver))]);
}

#[test]
fn an_observer_hears_its_own_entity_in_order_from_spawn_to_despawn() {
    let mut game = Game::new();
    let (hero, other) = (game.spawn("hero"), game.spawn("hero"));
    game.app.init_resource::<Notes>();
    game.world()
        .entity_mut(hero)
        .observe(|_: On<ActorSpawned>, mut notes: ResMut<Notes>| notes.0.push("spawned"))
        .observe(|_: On<InventoryMessage>, mut notes: ResMut<Notes>| notes.0.push("item"))
        .observe(|_: On<Refused>, mut notes: ResMut<Notes>| notes.0.push("refused"))
        .observe(|_: On<ActorDespawned>, mut notes: ResMut<Notes>| notes.0.push("despawned"))
        .observe(|message: On<ActorMessage>, mut notes: ResMut<Notes>| {
            notes.0.extend(is_damage(&message).then_some("hit"));
        });
    game.give(other, "bag", "helm");
    game.order(hero, |hero| _ = hero.give("bag", "helm").apply_effect("blow", None));
    game.order(hero, |hero| _ = hero.give("bag", "nothing").remove::<Actor>());
    game.frame(0);
    let notes = &game.world().resource::<Notes>().0;
    assert_eq!(*notes, ["spawned", "item", "hit", "item", "refused", "despawned"]);
}

#[test]
fn an_observer_can_change_the_game() {
    let mut game = Game::new();
    let rat = game.spawn("rat");
    game.app.add_observer(|message: On<ActorMessage>, mut commands: Commands| {
        if let ActorEvent::OutOfHealth { .. } = message.event {
            commands.entity(message.entity).despawn();
        }
    });
    game.order(rat, |rat| _ = rat.edit_actor(|rat| Ok(rat.set_base("Health", 0.0)?)));
    game.frame(1);
    assert_eq!((game.exists(rat), game.actors()), (false, 0));
    assert_eq!(game.heard::<ActorDespawned>().len(), 1);
}

#[test]
fn no_message_is_lost_or_doubled_however_ticks_fall_in_frames() {
    let mut game = Game::new();
    let in_fixed = |mut messages: MessageReader<ActorMessage>, mut notes: ResMut<Notes>| {
        notes.0.extend(messages.read().filter(|it| is_damage(it)).map(|_| "hit"));
    };
    game.app.init_resource::<Notes>();
    game.app.add_systems(FixedUpdate, in_fixed.after(PanoplySystems::Publish));
    let rat = game.spawn("rat");
    game.order(rat, |rat| _ = rat.apply_effect("bleed", None).apply_effect("blow", None));

    [0, 0, 0, 0, 3, 0, 1, 5, 0, 0, 0, 2].into_iter().for_each(|ticks| game.frame(ticks));
    assert_eq!(game.attribute(rat, "Health"), Some(100.0 - 10.0 - 11.0));
    assert_eq!(game.heard::<ActorMessage>().into_iter().filter(is_damage).count(), 12);
    assert_eq!(game.world().resource::<Notes>().0.len(), 12);
}
