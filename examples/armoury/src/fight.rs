//! Keys to abilities, and the dummy's answer.

use bevy::prelude::*;
use bevy_panoply::panoply::{AbilitySpec, ActorView};
use bevy_panoply::prelude::*;

use crate::cast::{Dummy, Hero};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, press_keys)
        .add_systems(FixedUpdate, hit_back.before(PanoplySystems::Requests))
        .add_observer(use_input);
}

/// Each key, with the name that the pack gives it as an ability's `input`.
pub const INPUTS: [(KeyCode, &str); 4] =
    [(KeyCode::KeyQ, "Q"), (KeyCode::KeyW, "W"), (KeyCode::KeyE, "E"), (KeyCode::KeyR, "R")];

/// The player has pressed an ability's key, or its button.
#[derive(Event)]
pub struct UseInput(pub &'static str);

/// The ability on an input. One from an item goes before one that the hero was born with.
pub fn ability_on<'a>(hero: ActorView<'a>, input: &str) -> Option<AbilitySpec<'a>> {
    let input = hero.catalog().inputs().get(input)?;
    hero.abilities().filter(|spec| spec.input() == Some(input)).max_by_key(|spec| spec.is_granted())
}

fn press_keys(keys: Res<ButtonInput<KeyCode>>, mut commands: Commands) {
    for (_, input) in INPUTS.into_iter().filter(|&(key, _)| keys.just_pressed(key)) {
        commands.trigger(UseInput(input));
    }
}

fn use_input(
    input: On<UseInput>,
    realm: Res<GameRealm>,
    hero: Single<Entity, With<Hero>>,
    dummy: Single<Entity, With<Dummy>>,
    mut commands: Commands,
) {
    if let Some(spec) = realm.actor(*hero).ok().and_then(|hero| ability_on(hero, input.0)) {
        commands.entity(*hero).activate(spec.ability(), [*dummy]);
    }
}

fn hit_back(
    realm: Res<GameRealm>,
    hero: Single<(Entity, &ActorTags), With<Hero>>,
    dummy: Single<Entity, With<Dummy>>,
    mut commands: Commands,
) {
    let (hero, tags) = *hero;
    let (Ok(target), Ok(actor)) = (realm.id(hero), realm.actor(*dummy)) else { return };
    let swing = Activation::new("swing").target(target);
    if !tags.has("State.Fallen") && realm.can_activate(actor.id(), swing).is_ok() {
        commands.entity(*dummy).activate("swing", [hero]);
    }
}
