use bevy_app::Startup;
use bevy_ecs::prelude::*;
use bevy_panoply::AccessError;
use bevy_panoply::panoply::save::{ActorSave, Format, RealmSave};
use bevy_panoply::prelude::*;

use crate::support::Game;

#[test]
fn a_load_keeps_the_entities_of_survivors_and_settles_the_rest() {
    let mut game = Game::new();
    let (hero, slain) = (game.spawn("hero"), game.spawn("rat"));
    game.insert(hero, (ActorAttributes::default(), EquipmentVisuals::default()));
    let helm = game.give(hero, "worn", "helm");
    let slain_id = game.realm().id(slain).unwrap();
    let save = RealmSave::of(game.realm(), Format::Binary);

    game.world().despawn(slain);
    let newborn = game.spawn("rat");
    game.commit(hero, Transaction::new().destroy(helm));
    game.frame(1);
    game.heard::<ActorSpawned>();

    save.load_into(game.authority()).unwrap();
    game.frame(0);
    assert_eq!(game.get::<ActorAttributes>(hero).get("Armor"), Some(15.0));
    assert_eq!(game.meshes(hero), ["helm.glb"]);
    assert!(!game.exists(newborn));
    let [risen] = &game.heard::<ActorSpawned>()[..] else { panic!("one actor came back") };
    assert_eq!((game.realm().id(risen.entity), game.actors()), (Ok(slain_id), 2));
}

#[test]
fn after_a_restart_every_actor_of_a_save_gets_a_new_entity() {
    let mut yesterday = Game::new();
    let hero = yesterday.spawn("hero");
    yesterday.give(hero, "worn", "helm");
    let bytes = RealmSave::of(yesterday.realm(), Format::Json).to_bytes();

    let mut game = Game::new();
    let rat_with_the_same_id = game.spawn("rat");
    let content = game.realm().content().clone();
    let (loaded, _) = RealmSave::from_bytes(&bytes).unwrap().load(content).unwrap();
    game.realm_mut().restart_with(loaded);
    game.frame(0);
    assert!(!game.exists(rat_with_the_same_id));
    let hero = game.heard::<ActorSpawned>().pop().unwrap().entity;
    assert_eq!((game.attribute(hero, "Armor"), game.actors()), (Some(15.0), 1));
}

#[test]
fn an_observer_can_tell_the_archetype_of_each_actor_that_a_save_brings() {
    let mut yesterday = Game::new();
    yesterday.spawn("hero");
    yesterday.spawn("rat");
    let save = RealmSave::of(yesterday.realm(), Format::Binary);

    let mut game = Game::new();
    game.name_by_archetype();
    let (loaded, _) = save.load(game.realm().content().clone()).unwrap();
    game.realm_mut().restart_with(loaded);
    game.frame(0);
    let spawned = game.heard::<ActorSpawned>();
    let names = Vec::from_iter(spawned.iter().map(|it| game.get::<Name>(it.entity).as_str()));
    assert_eq!(names, ["hero", "rat"]);
}

#[test]
fn a_clone_put_back_is_a_rollback_that_mirrors_follow() {
    let mut game = Game::new();
    let rat = game.spawn("rat");
    game.insert(rat, ActorAttributes::default());
    let mut other_future = game.authority().clone();
    other_future.actor_mut(game.realm().id(rat).unwrap()).unwrap().set_base("Health", 1.0).unwrap();
    game.order(rat, |rat| _ = rat.edit_actor(|rat| Ok(rat.set_base("Health", 2.0)?)));
    game.frame(0);

    *game.authority() = other_future;
    game.frame(0);
    assert_eq!(game.get::<ActorAttributes>(rat).get("Health"), Some(1.0));
}

#[test]
fn an_actor_save_is_imported_onto_an_entity() {
    let mut game = Game::new();
    let (hero, twin) = (game.spawn("hero"), game.spawn("hero"));
    game.give(hero, "worn", "helm");
    let [hero_id, twin_id] = [hero, twin].map(|entity| game.realm().id(entity).unwrap());
    let save = ActorSave::of(game.realm(), hero_id, Format::Binary).unwrap();
    save.import(game.authority(), twin_id).unwrap();
    assert_eq!(game.attribute(twin, "Armor"), Some(15.0));
}

#[test]
fn a_load_before_the_pack_is_refused_and_works_once_the_pack_is_there() {
    let mut yesterday = Game::new();
    let hero = yesterday.spawn("hero");
    yesterday.give(hero, "worn", "helm");
    let save = RealmSave::of(yesterday.realm(), Format::Binary);

    let (mut game, early, late) = (Game::loading(), save.clone(), save.clone());
    game.app.add_systems(Startup, move |mut realm: ResMut<GameRealm>| {
        assert_eq!(early.load(realm.content().clone()).unwrap_err().reason(), "not_loaded");
        // Both `load_into` and the `restore` and `import` of an actor save need this.
        assert_eq!(realm.authority().unwrap_err(), AccessError::NotLoaded);
    });
    game.app.add_observer(move |_: On<PackLoaded>, mut realm: ResMut<GameRealm>| {
        let (loaded, _) = late.load(realm.content().clone()).unwrap();
        realm.restart_with(loaded);
    });
    game.frame(0);
    assert_eq!(RealmSave::of(game.realm(), Format::Binary), save);
    assert_eq!(game.actors(), 1);
}
