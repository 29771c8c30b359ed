use bevy_ecs::prelude::*;
use bevy_panoply::AccessError;
use bevy_panoply::prelude::*;

use crate::support::Game;

#[test]
fn spawning_an_entity_spawns_its_actor_at_once() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    assert_eq!(game.attribute(hero, "Armor"), Some(5.0));
    let id = game.realm().id(hero).unwrap();
    assert_eq!(game.realm().entity(id), Some(hero));

    game.frame(1);
    let spawned = game.heard::<ActorSpawned>();
    assert_eq!(spawned.iter().map(|it| (it.entity, it.actor)).collect::<Vec<_>>(), [(hero, id)]);
}

#[test]
fn actors_and_commands_from_before_the_pack_wait_for_it_in_order() {
    let mut game = Game::loading();
    let (hero, rat) = (game.spawn("hero"), game.spawn("rat"));
    game.order(hero, |hero| _ = hero.give("worn", "helm").activate("strike", [rat]));
    assert_eq!(game.realm().id(hero), Err(AccessError::NotLoaded));
    assert_eq!(game.realm_mut().authority().err(), Some(AccessError::NotLoaded));

    game.frame(0);
    assert_eq!(game.attribute(hero, "Armor"), Some(15.0));
    assert_eq!(game.attribute(rat, "Health"), Some(90.0));
    assert_eq!(game.refusals(), []);
}

#[test]
fn an_entity_that_is_gone_before_the_pack_loads_leaves_no_actor_and_loses_no_item() {
    let mut game = Game::loading();
    let hero = game.spawn("hero");
    game.order(hero, |hero| hero.give("bag", "helm").despawn());
    game.frame(0);
    assert_eq!(game.actors(), 0);
    assert_eq!(game.heard::<ActorDespawned>()[0].items.len(), 1);
}

#[test]
fn despawning_revokes_grants_and_hands_items_back() {
    let mut game = Game::new();
    let (account, body, heir) = (game.spawn("account"), game.spawn("rat"), game.spawn("hero"));
    let helm = game.give(account, "worn", "helm");
    game.order(account, |account| _ = account.link_to(body));
    assert_eq!(game.attribute(body, "Armor"), Some(15.0));

    game.world().despawn(account);
    assert_eq!(game.attribute(body, "Armor"), Some(5.0));
    game.frame(0);
    let [gone] = &game.heard::<ActorDespawned>()[..] else { panic!("one actor went") };
    assert_eq!((gone.entity, gone.items.len(), gone.items[0].id()), (account, 1, helm));

    game.commit(heir, Transaction::new().insert(&gone.items[0], game.container(heir, "worn")));
    assert_eq!(game.attribute(heir, "Armor"), Some(15.0));
}

#[test]
fn removing_the_component_despawns_the_actor_and_keeps_the_entity() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    game.give(hero, "bag", "helm");
    game.world().entity_mut(hero).remove::<Actor>();
    game.frame(1);
    assert!(game.exists(hero));
    assert_eq!(game.realm().id(hero), Err(AccessError::NotAnActor(hero)));
    assert_eq!((game.actors(), game.heard::<ActorDespawned>()[0].items.len()), (0, 1));
}

#[test]
fn replacing_the_component_replaces_the_actor() {
    let mut game = Game::new();
    let shifter = game.spawn("hero");
    game.give(shifter, "worn", "helm");
    game.insert(shifter, Actor::new("rat"));
    game.frame(1);
    assert_eq!((game.actors(), game.attribute(shifter, "Armor")), (1, Some(5.0)));
    assert_eq!(game.heard::<ActorDespawned>()[0].items.len(), 1);
}

#[test]
fn an_unknown_archetype_is_refused_with_the_nearest_name() {
    let mut game = Game::new();
    let typo = game.spawn("herro");
    game.frame(1);
    let [refused] = &game.heard::<Refused>()[..] else { panic!("one refusal") };
    assert_eq!((refused.entity, game.actors()), (typo, 0));
    assert!(refused.error.to_string().contains("`hero`"), "{}", refused.error);
}

#[test]
fn actors_spawned_and_despawned_in_the_realm_itself_gain_and_lose_entities() {
    let mut game = Game::new();
    let rat = game.authority().spawn("rat").unwrap();
    game.frame(0);
    let entity = game.heard::<ActorSpawned>()[0].entity;
    assert_eq!(game.realm().id(entity), Ok(rat));

    game.authority().despawn(rat).unwrap();
    game.frame(0);
    assert!(!game.exists(entity));
    assert_eq!(game.heard::<ActorDespawned>().len(), 1);
}

#[test]
fn an_entity_can_take_over_an_existing_actor() {
    let mut game = Game::new();
    let old = game.spawn("hero");
    game.give(old, "worn", "helm");
    let actor = game.realm().id(old).unwrap();
    let new = game.world().spawn(Actor::existing(actor)).id();
    game.frame(0);
    assert!(!game.exists(old));
    assert_eq!((game.actors(), game.attribute(new, "Armor")), (1, Some(15.0)));
}

#[test]
fn an_actor_spawned_while_the_realm_is_out_of_the_world_waits_for_it() {
    let mut game = Game::new();
    let spawn = |world: &mut World, _: Mut<GameRealm>| world.spawn(Actor::new("rat")).id();
    let rat = game.world().resource_scope(spawn);
    game.frame(0);
    assert_eq!(game.attribute(rat, "Health"), Some(100.0));
}

#[test]
fn an_observer_of_add_can_command_the_actor() {
    let mut game = Game::new();
    game.app.add_observer(|added: On<Add, Actor>, mut commands: Commands| {
        commands.entity(added.entity).give("worn", "helm");
    });
    let hero = game.spawn("hero");
    assert_eq!(game.attribute(hero, "Armor"), Some(15.0));
}

#[test]
fn an_entity_keeps_the_actor_that_it_is_given_again_and_its_clone_takes_none() {
    let mut game = Game::new();
    let hero = game.spawn("hero");
    let helm = game.give(hero, "bag", "helm");
    let id = game.realm().id(hero).unwrap();
    game.insert(hero, Actor::existing(id));
    let clone = game.world().entity_mut(hero).clone_and_spawn();
    game.frame(1);
    assert_eq!(game.realm().id(hero), Ok(id));
    assert_eq!(game.realm().id(clone), Err(AccessError::NotAnActor(clone)));

    let equip = Transaction::new().equip(helm, game.container(hero, "worn"));
    assert_eq!(game.realm_mut().commit(&equip).unwrap().item(0), Some(helm));
}

#[test]
fn observers_are_not_asked_to_dress_an_entity_that_is_gone() {
    let mut game = Game::new();
    game.app.add_observer(|spawned: On<ActorSpawned>, mut commands: Commands| {
        commands.entity(spawned.entity).insert(ActorTags::default());
    });
    let mayfly = game.spawn("rat");
    game.world().despawn(mayfly);
    game.frame(1);
    assert_eq!((game.heard::<ActorSpawned>().len(), game.heard::<ActorDespawned>().len()), (1, 1));
}
