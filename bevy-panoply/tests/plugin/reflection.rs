use bevy_ecs::prelude::*;
use bevy_panoply::panoply::{AbilityId, ActorId, AttributeId, ContainerId, EffectId, Tag};
use bevy_panoply::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_reflect::{FromReflect, PartialReflect, Reflect, TypePath};
use serde::de::DeserializeSeed;

use crate::support::Game;

/// As a scene would carry it.
fn through_text<T: FromReflect>(game: &mut Game, value: &T) -> T {
    let registry = game.world().resource::<AppTypeRegistry>().read();
    let text = serde_json::to_string(&ReflectSerializer::new(value, &registry)).unwrap();
    let read = ReflectDeserializer::new(&registry)
        .deserialize(&mut serde_json::Deserializer::from_str(&text));
    T::from_reflect(&*read.unwrap()).unwrap()
}

#[test]
fn ids_messages_and_components_are_registered() {
    let mut game = Game::new();
    let registry = game.world().resource::<AppTypeRegistry>().read();
    let ids =
        [ActorId::type_path(), ItemId::type_path(), ContainerId::type_path(), Tag::type_path()];
    let definitions = [AttributeId::type_path(), EffectId::type_path(), AbilityId::type_path()];
    let messages = [ActorMessage::type_path(), ActorEvent::type_path(), Refused::type_path()];
    for path in ids.into_iter().chain(definitions).chain(messages) {
        assert!(registry.get_with_type_path(path).is_some(), "{path}");
    }
    for path in [Actor::type_path(), ActorBuffs::type_path(), ItemVisual::type_path()] {
        assert!(
            registry.get_with_type_path(path).unwrap().data::<ReflectComponent>().is_some(),
            "{path}"
        );
    }
}

#[test]
fn a_games_own_type_can_hold_ids_through_a_scene() {
    #[derive(Reflect, Debug, PartialEq)]
    struct Quest(ActorId, ItemId);

    let mut game = Game::new();
    game.app.register_type::<Quest>();
    let hero = game.spawn("hero");
    let quest = Quest(game.realm().id(hero).unwrap(), game.give(hero, "bag", "helm"));
    assert_eq!(through_text(&mut game, &quest), quest);
}

#[test]
fn an_actor_and_its_mirrors_come_back_from_a_scene() {
    let mut game = Game::new();
    let first = game.world().spawn((Actor::new("hero"), ActorAttributes::only(["Armor"]))).id();
    game.frame(0);
    let (actor, mirror) =
        (game.get::<Actor>(first).clone(), game.get::<ActorAttributes>(first).clone());
    assert!(format!("{:?}", mirror.as_partial_reflect()).contains("5.0"));

    let copies = (through_text(&mut game, &actor), through_text(&mut game, &mirror));
    let second = game.world().spawn(copies).id();
    game.frame(0);
    assert_eq!(game.actors(), 2);
    assert_eq!(Vec::from_iter(game.get::<ActorAttributes>(second).iter().map(|it| it.1)), [5.0]);
}
