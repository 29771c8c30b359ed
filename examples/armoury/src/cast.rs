//! The player, the hero that wears the player's gear, and the dummy.

use bevy::prelude::*;
use bevy_panoply::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, new_game)
        .add_systems(FixedUpdate, respawn.after(PanoplySystems::Publish))
        .add_observer(recognise);
}

/// Owns the containers.
#[derive(Component)]
pub struct Player;

/// The player's present body.
#[derive(Component)]
pub struct Hero;

#[derive(Component)]
pub struct Dummy;

/// One of the player's containers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Bag,
    Worn,
    Hotbar,
}

impl Holder {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bag => "bag",
            Self::Worn => "worn",
            Self::Hotbar => "hotbar",
        }
    }
}

const IN_THE_BAG: [&str; 8] = [
    "warden_helm",
    "warden_plate",
    "ox_girdle",
    "giants_axe",
    "oak_shield",
    "trail_boots",
    "blood_amulet",
    "ember_staff",
];

/// This runs before the pack has loaded, and its commands wait.
fn new_game(mut commands: Commands) {
    commands.spawn(Actor::new("dummy"));
    let player = commands.spawn(Actor::new("player")).id();
    let potions = |units| NewItem::new("healing_potion").units(units);

    let mut kit = commands.entity(player);
    for item in IN_THE_BAG {
        kit.give("bag", item);
    }
    kit.give("bag", potions(4)).give("hotbar", "arming_sword").give("hotbar", potions(3));
    kit.give("worn", "iron_helm").give("worn", "leather_jerkin").give("worn", "moon_amulet");
    spawn_hero(&mut commands, player);
}

fn spawn_hero(commands: &mut Commands, player: Entity) {
    let hero = commands.spawn(Actor::new("hero")).id();
    commands.entity(player).link_to(hero);
    // The gear has raised the maximums by now.
    commands.entity(hero).edit_actor(|hero| {
        for pool in ["Health", "Shield", "Stamina"] {
            if let Some(maximum) = hero.view().gauge(pool).and_then(|gauge| gauge.max()) {
                hero.set_base(pool, maximum)?;
            }
        }
        Ok(())
    });
}

/// Gives an actor its components, whether the game spawned it or a load brought it.
fn recognise(spawned: On<ActorSpawned>, realm: Res<GameRealm>, mut commands: Commands) {
    let Ok(actor) = realm.actor(spawned.entity) else { return };
    let mut entity = commands.entity(spawned.entity);
    let mirrors = (ActorAttributes::only(["Health"]), ActorTags::default());
    if actor.tag_count("Role.Hero") > 0 {
        entity.insert((Hero, Name::new("Hero"), mirrors));
    } else if actor.tag_count("Role.Dummy") > 0 {
        entity.insert((Dummy, Name::new("Dummy"), mirrors));
    } else {
        entity.insert((Player, EquipmentVisuals::default()));
    }
}

/// Replaces whoever is dead and has lain long enough. Nothing is given again: the new hero is
/// linked to the same gear.
fn respawn(
    fighters: Query<(Entity, &ActorAttributes, &ActorTags, Has<Hero>), Changed<ActorTags>>,
    player: Single<Entity, With<Player>>,
    mut commands: Commands,
) {
    for (fighter, attributes, tags, is_hero) in fighters {
        if attributes.get("Health") == Some(0.0) && !tags.has("State.Fallen") {
            if is_hero {
                spawn_hero(&mut commands, *player);
            } else {
                commands.spawn(Actor::new("dummy"));
            }
            commands.entity(fighter).despawn();
        }
    }
}
