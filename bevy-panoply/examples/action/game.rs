//! The game's own code, which the server and its clients share. Its world is a line.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_panoply::net::{Asked, RealmServer};
use bevy_panoply::panoply::{AbilityRun, Behavior, EffectSpec};
use bevy_panoply::prelude::*;

const REACH: f64 = 3.0;

#[derive(Component, Clone, Copy)]
pub(crate) struct Position(pub(crate) f64);

#[derive(Component)]
pub(crate) struct Projectile {
    pub(crate) aim: f64,
    /// On a client there are none, and the projectile is only for show.
    pub(crate) specs: Vec<EffectSpec>,
}

#[derive(Component, Default)]
pub(crate) struct Flashes(pub(crate) u32);

struct Roar;

impl Behavior for Roar {
    fn activate(&self, run: &mut AbilityRun<'_>) {
        run.signal("Camera.Shake", None).expect("the tag is well formed");
        run.end();
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.configure_content(|content| {
        content.toml("pack.toml", include_str!("pack.toml")).behavior("roar", Roar)
    })
    .add_guard(within_reach)
    .add_observer(dress)
    .add_observer(show)
    .add_observer(bury_monsters)
    .add_observer(spill);
}

fn dress(spawned: On<ActorSpawned>, realm: Res<GameRealm>, mut commands: Commands) {
    let mut entity = commands.entity(spawned.entity);
    entity.insert((
        Flashes::default(),
        ActorCues::default(),
        ActorBuffs::default(),
        ActorCooldowns::default(),
    ));
    if let Some(ground) = realm.ground(spawned.actor) {
        let place = ground.location().map_or(0.0, |[x, ..]| x);
        entity.insert(Position(place));
    }
}

fn within_reach(In(asked): In<Asked>, positions: Query<&Position>) -> Result<(), &'static str> {
    let is_near =
        |own: &Position| positions.iter_many(&asked.others).all(|it| (it.0 - own.0).abs() <= REACH);
    if !asked.own.is_empty() && positions.iter_many(&asked.own).all(is_near) {
        Ok(())
    } else {
        Err("out_of_range")
    }
}

fn show(
    message: On<ActorMessage>,
    mut flashes: Query<&mut Flashes>,
    mut commands: Commands,
) -> Result {
    match &message.event {
        ActorEvent::Launched(shot) => {
            let aim = shot.context.location().map_or(0.0, |[x, ..]| x);
            commands.spawn(Projectile { aim, specs: shot.specs.clone() });
        }
        // The entity is still there for the killing blow.
        ActorEvent::DamageReceived { .. } => flashes.get_mut(message.entity)?.0 += 1,
        _ => {}
    }
    Ok(())
}

/// Lands each projectile on whoever stands where it was aimed.
pub(crate) fn land(
    projectiles: Query<(Entity, &Projectile)>,
    actors: Query<(Entity, &Position)>,
    mut commands: Commands,
) {
    for (entity, projectile) in projectiles {
        for (victim, _) in actors.iter().filter(|(_, at)| at.0 == projectile.aim) {
            projectile
                .specs
                .iter()
                .for_each(|spec| _ = commands.entity(victim).apply_spec(spec.clone()));
        }
        commands.entity(entity).despawn();
    }
}

fn bury_monsters(
    died: On<ActorDied>,
    realm: Res<GameRealm>,
    _: If<Res<RealmServer>>,
    mut commands: Commands,
) {
    if realm.attribute(died.entity, "Experience").is_none() {
        commands.entity(died.entity).bury();
    }
    if let Some((killer, had)) =
        died.killer.and_then(|it| Some((it, realm.attribute(it, "Experience")?)))
    {
        commands.entity(killer).edit_actor(move |it| Ok(it.set_base("Experience", had + 10.0)?));
    }
}

/// An entity that is buried still has its position. One that was despawned drops nothing.
fn spill(
    gone: On<ActorDespawned>,
    positions: Query<&Position>,
    mut realm: ResMut<GameRealm>,
) -> Result {
    if let (Ok(at), false) = (positions.get(gone.entity), gone.items.is_empty()) {
        let drop = GroundDrop::items(gone.items.clone()).at([at.0, 0.0, 0.0]);
        realm.authority()?.drop_on_ground(&drop)?;
    }
    Ok(())
}
