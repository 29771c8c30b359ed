//! The hero, the foes who come one by one, and what becomes of the fallen.

use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_ui::prelude::*;

/// They take turns, and are stronger in each round.
const FOES: [(&str, &str); 3] = [("goblin", "Goblin"), ("skeleton", "Skeleton"), ("ogre", "Ogre")];

pub fn plugin(app: &mut App) {
    let rules = (hit_back, carry_off).in_set(PanoplySystems::Requests);
    app.add_systems(Startup, new_game)
        .add_systems(FixedUpdate, rules)
        .add_observer(recognise)
        .add_observer(challenge)
        .add_observer(win);
}

#[derive(Component)]
pub struct Hero;

#[derive(Component)]
pub struct Foe;

#[derive(Component)]
pub struct Smith;

/// The player calls for the next foe.
#[derive(Event)]
pub struct Challenge;

fn new_game(mut commands: Commands) {
    commands.spawn(Actor::new("hero"));
    commands.spawn(Actor::new("smith"));
}

/// Gives an actor its components, whether the game spawned it or a load brought it.
fn recognise(spawned: On<ActorSpawned>, realm: Res<GameRealm>, mut commands: Commands) -> Result {
    let actor = realm.actor(spawned.entity)?;
    let archetype = actor.archetype().map(|it| actor.catalog().archetypes().name(it));
    let fighter = (ActorTags::default(), EquipmentVisuals::default().states(["Equipped"]));
    let mut entity = commands.entity(spawned.entity);
    if let Ok(belt) = realm.container(spawned.entity, "belt")
        && realm.inventory().container(belt).is_some_and(|belt| belt.selected().is_none())
    {
        entity.commit(Transaction::new().select(belt.slot(0)));
    }
    match (archetype, FOES.iter().find(|foe| Some(foe.0) == archetype)) {
        (Some("hero"), _) => entity.insert((Name::new("Hero"), fighter, Hero, Viewer)),
        (Some("smith"), _) => entity.insert((Name::new("Smith"), Smith)),
        (_, Some(&(_, name))) => entity.insert((Name::new(name), fighter, Foe)),
        _ => &mut entity,
    };
    Ok(())
}

/// The number of the next fight. It is an attribute of the hero's, so a save keeps it.
pub fn round(realm: &GameRealm, hero: Entity) -> u32 {
    realm.attribute(hero, "Victories").unwrap_or(0.0) as u32 + 1
}

fn challenge(
    _: On<Challenge>,
    hero: Single<Entity, With<Hero>>,
    foes: Query<(), With<Foe>>,
    realm: Res<GameRealm>,
    mut commands: Commands,
) {
    if foes.is_empty() {
        let round = round(&realm, *hero);
        commands
            .spawn(Actor::new(FOES[(round as usize - 1) % FOES.len()].0))
            .apply_effect(Application::new("seasoned").level(round.into()), None)
            .apply_effect("rested", None);
    }
}

fn hit_back(
    hero: Single<(Entity, Option<&Aim>), With<Hero>>,
    foe: Single<Entity, With<Foe>>,
    realm: Res<GameRealm>,
    mut commands: Commands,
) {
    let (hero, aim) = *hero;
    if aim.is_none_or(|aim| aim.0 != [*foe]) {
        commands.entity(hero).insert(Aim(vec![*foe]));
    }
    let (Ok(target), Ok(attacker)) = (realm.actor(hero), realm.id(*foe)) else { return };
    if !target.is_dead()
        && realm.can_activate(attacker, Activation::new("maul").target(target.id())).is_ok()
    {
        commands.entity(*foe).activate("maul", [hero]);
    }
}

fn win(
    died: On<ActorDied>,
    hero: Single<Entity, With<Hero>>,
    realm: Res<GameRealm>,
    mut commands: Commands,
) {
    if died.entity != *hero {
        let spoils = GroundDrop::loot(Loot::new("spoils").level(round(&realm, *hero)));
        commands.entity(*hero).drop_on_ground(spoils).apply_effect("victory", None);
    }
}

/// The dead lie for as long as their effect `fallen` lasts. Then the foe leaves, and the hero gets up.
fn carry_off(
    hero: Single<Entity, With<Hero>>,
    foe: Single<Entity, With<Foe>>,
    realm: Res<GameRealm>,
    mut commands: Commands,
) {
    let has_lain = |it| realm.actor(it).is_ok_and(|it| it.is_dead() && !it.has_tag("State.Fallen"));
    if has_lain(*hero) {
        commands.entity(*hero).respawn(None);
    }
    if has_lain(*hero) || has_lain(*foe) {
        commands.entity(*foe).despawn();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::time::TimeUpdateStrategy;

    use super::*;

    fn one<C: Component>(app: &mut App) -> Option<Entity> {
        app.world_mut().query_filtered::<Entity, With<C>>().single(app.world()).ok()
    }

    /// Gives the next round and the heaps of spoils, once the foe has left.
    fn fight(app: &mut App, ability: Option<&str>) -> (u32, usize) {
        app.world_mut().trigger(Challenge);
        app.update();
        let hero = one::<Hero>(app).unwrap();
        for _ in 0..600 {
            let Some(foe) = one::<Foe>(app) else { break };
            if let Some(ability) = ability {
                app.world_mut().commands().entity(hero).activate(ability, [foe]);
            }
            app.update();
        }
        assert_eq!(one::<Foe>(app), None);
        let realm = app.world().resource::<GameRealm>();
        assert!(!realm.actor(hero).unwrap().is_dead());
        (round(realm, hero), realm.grounds().count())
    }

    #[test]
    fn a_win_leaves_spoils_and_a_loss_is_tried_again() {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, PanoplyPlugin::default().with_seed(1), plugin))
            .configure_content(|content| {
                content.path(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/gameplay"))
            })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)))
            .update();
        assert_eq!(fight(&mut app, Some("strike")), (2, 1));
        assert_eq!(fight(&mut app, None), (2, 1));
        assert_eq!(fight(&mut app, Some("strike")), (3, 2));
    }
}
