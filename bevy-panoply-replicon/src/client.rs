//! The client's side: a replica whose actors have the entities that replicon brings.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy_panoply::net::{self, Replica};
use bevy_panoply::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::replication::registry::ctx::DespawnCtx;
use bevy_replicon::shared::replication::registry::{DespawnFn, ReplicationRegistry};

use crate::{Begin, Down, Game, Networked, Settings, Up};

/// How long an entity waits for the last news of its actor. One that the client owns never has any.
const LONGEST_FAREWELL: Duration = Duration::from_secs(1);

pub(crate) fn plugin(app: &mut App) {
    let mut registry = app.world_mut().resource_mut::<ReplicationRegistry>();
    let despawn = Despawn(std::mem::replace(&mut registry.despawn, despawn_after_actor));
    let is_connected = in_state(ClientState::Connected);
    let take_in = (begin, bind, receive, despawn_the_late).chain().after(ClientSystems::Receive);
    app.insert_resource(despawn)
        .init_resource::<Followed>()
        .add_systems(PreUpdate, take_in.run_if(is_connected.clone()))
        .add_systems(PostUpdate, send.before(ClientSystems::Send).run_if(is_connected))
        .add_systems(OnExit(ClientState::Connected), leave)
        .add_observer(see_off)
        .add_observer(take_back);
}

/// The server's game that the replica follows.
#[derive(Resource, Default)]
struct Followed(Option<Game>);

/// How replicon despawned entities before this plugin came.
#[derive(Resource)]
struct Despawn(DespawnFn);

/// Replicon has lost this entity, and Panoply has yet to tell of its actor's end.
#[derive(Component)]
struct Leaving(Timer);

fn begin(
    mut begins: MessageReader<Begin>,
    (mut realm, settings): (ResMut<GameRealm>, Res<Settings>),
    mut followed: ResMut<Followed>,
) {
    if let Some(&Begin(game)) = begins.read().last() {
        let replica = (settings.replica)(Replica::new(realm.content().clone()));
        realm.join_leaving_entities_to_the_game(replica);
        followed.0 = Some(game);
    }
}

/// An entity may come before the `Begin` of its game, and then waits for that.
fn bind(
    followed: Res<Followed>,
    entities: Query<(Entity, Ref<Networked>), (With<Remote>, Allow<Disabled>)>,
    mut parted: RemovedComponents<Networked>,
    mut commands: Commands,
) {
    for entity in parted.read().filter(|&it| !entities.contains(it)) {
        commands.get_entity(entity).into_iter().for_each(|mut it| _ = it.try_remove::<Actor>());
    }
    for (entity, networked) in entities {
        if followed.0 == Some(networked.game) && (networked.is_changed() || followed.is_changed()) {
            commands.entity(entity).insert(Actor::existing(networked.actor));
        }
    }
}

fn receive(
    followed: Res<Followed>,
    mut from_replicon: MessageReader<Down>,
    mut to_realm: MessageWriter<net::FromServer>,
) {
    let current = from_replicon.read().filter(|it| Some(it.0) == followed.0);
    to_realm.write_batch(current.map(|it| net::FromServer::new(it.1.clone())));
}

fn send(
    followed: Res<Followed>,
    mut from_realm: MessageReader<net::ToServer>,
    mut to_replicon: MessageWriter<Up>,
) {
    to_replicon
        .write_batch(from_realm.read().filter_map(|it| Some(Up(followed.0?, it.bytes.clone()))));
}

/// An actor's last events, such as its death, come just after replicon has lost its entity.
fn despawn_after_actor(context: &DespawnCtx, mut entity: EntityWorldMut) {
    if entity.resource::<GameRealm>().actor(entity.id()).is_ok() {
        entity.insert(Leaving(Timer::new(LONGEST_FAREWELL, TimerMode::Once)));
    } else {
        (entity.resource::<Despawn>().0)(context, entity);
    }
}

/// Replicon still knows an entity that is leaving, and writes to it if it comes into sight again.
fn take_back(written: On<Insert, Networked>, mut commands: Commands) {
    commands.entity(written.entity).try_remove::<Leaving>();
}

fn see_off(
    gone: On<ActorDespawned>,
    leaving: Query<(), (With<Leaving>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if leaving.contains(gone.entity) {
        commands.entity(gone.entity).try_despawn();
    }
}

fn despawn_the_late(
    time: Res<Time<Real>>,
    leaving: Query<(Entity, &mut Leaving), Allow<Disabled>>,
    mut commands: Commands,
) {
    for (entity, mut leaving) in leaving {
        if leaving.0.tick(time.delta()).is_finished() {
            commands.entity(entity).try_despawn();
        }
    }
}

/// The realm is empty and the client's own again, and the server's actors are gone with their entities.
fn leave(
    (mut realm, mut followed): (ResMut<GameRealm>, ResMut<Followed>),
    entities: Query<Entity, (With<Networked>, With<Remote>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if followed.0.take().is_some() {
        realm.restart();
    }
    entities.iter().for_each(|entity| commands.entity(entity).try_despawn());
}
