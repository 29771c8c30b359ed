//! The server's side: a session for each client, with what it owns and sees.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy_panoply::net::{self, RealmServer};
use bevy_panoply::panoply::ActorId;
use bevy_panoply::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;

use crate::{Begin, Down, Game, Networked, Settings, Up};

/// With our own header and a transport's, this still fits a packet of 1,200 bytes.
const MESSAGE_SIZE: usize = 1_160;

pub(crate) fn plugin(app: &mut App) {
    let is_running = in_state(ServerState::Running);
    let take_in = (serve.run_if(not(resource_exists::<RealmServer>)), connect, receive);
    app.add_systems(OnEnter(ServerState::Running), mark_all)
        .add_systems(
            PreUpdate,
            take_in.chain().after(ServerSystems::Receive).run_if(is_running.clone()),
        )
        .add_systems(PostUpdate, send.before(ServerSystems::Send).run_if(is_running.clone()))
        .add_systems(OnExit(ServerState::Running), |mut commands: Commands| {
            commands.remove_resource::<RealmServer>();
        })
        .add_observer(mark)
        .add_observer(unmark)
        .add_observer(disconnect);

    let schedule = app.get_added_plugins::<PanoplyPlugin>().first().map(|it| it.schedule());
    let rights = partial_filters
        .pipe(follow_rights)
        .after(PanoplySystems::Tick)
        .before(PanoplySystems::Publish);
    let schedule = schedule.expect("add `PanoplyPlugin` before `PanoplyRepliconPlugin`");
    app.add_systems(schedule, rights.run_if(is_running.and_then(resource_exists::<RealmServer>)));
}

/// Makes a client the owner of this entity's actor: it may move its items and start its abilities.
/// The client is its entity on the server, which has `AuthorizedClient`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = OwnedActors)]
#[reflect(Component)]
pub struct OwnedBy(pub Entity);

/// The entities that are [`OwnedBy`] a client. They stay when it leaves.
#[derive(Component, Reflect, Debug, Default, Deref)]
#[relationship_target(relationship = OwnedBy)]
#[reflect(Component)]
pub struct OwnedActors(Vec<Entity>);

/// What the [`RealmServer`] calls the client that has this entity, as for opening a chest to it.
pub fn client_id(client: Entity) -> net::ClientId {
    net::ClientId::new(client.to_bits())
}

/// A client that the [`RealmServer`] knows, and the rights that it was last given.
#[derive(Component)]
struct Session {
    game: Game,
    owned: Vec<ActorId>,
    seen: Vec<ActorId>,
}

/// There is no server at first, nor after the realm has restarted.
fn serve(realm: Res<GameRealm>, settings: Res<Settings>, mut commands: Commands) {
    commands.insert_resource((settings.server)(
        RealmServer::new(&realm).with_message_size(MESSAGE_SIZE),
    ));
}

fn connect(
    (realm, mut server): (Res<GameRealm>, ResMut<RealmServer>),
    clients: Query<Entity, With<AuthorizedClient>>,
    mut begins: MessageWriter<ToClients<Begin>>,
    mut commands: Commands,
) {
    let game = Game(realm.restarts());
    for client in clients {
        if server.client_mut(client_id(client)).is_none() {
            server.connect(client_id(client)).see_only([]);
            commands.entity(client).insert(Session { game, owned: Vec::new(), seen: Vec::new() });
            begins.write(ToClients {
                targets: SendTargets::Single(client.into()),
                message: Begin(game),
            });
        }
    }
}

fn disconnect(
    gone: On<Remove, AuthorizedClient>,
    server: Option<ResMut<RealmServer>>,
    mut commands: Commands,
) {
    server.into_iter().for_each(|mut server| server.disconnect(client_id(gone.entity)));
    commands.entity(gone.entity).try_remove::<Session>();
}

fn networked(realm: &GameRealm, entity: Entity) -> Option<(Networked, Replicated)> {
    Some((Networked { game: Game(realm.restarts()), actor: realm.id(entity).ok()? }, Replicated))
}

fn mark_all(
    realm: Res<GameRealm>,
    actors: Query<Entity, (With<Actor>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    commands.insert_batch(Vec::from_iter(
        actors.iter().filter_map(|it| Some((it, networked(&realm, it)?))),
    ));
}

fn mark(
    spawned: On<ActorSpawned>,
    (realm, state): (Res<GameRealm>, Res<State<ServerState>>),
    mut commands: Commands,
) {
    if let Some(marks) =
        networked(&realm, spawned.entity).filter(|_| *state == ServerState::Running)
    {
        commands.entity(spawned.entity).try_insert(marks);
    }
}

/// An entity can outlive its actor.
fn unmark(
    gone: On<ActorDespawned>,
    realm: Res<GameRealm>,
    local: Query<(), (Without<Remote>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if local.contains(gone.entity) && realm.actor(gone.entity).is_err() {
        commands.entity(gone.entity).try_remove::<Networked>();
    }
}

/// The bits of the filters that the plugin is to see past.
fn partial_filters(world: &World) -> Vec<FilterBit> {
    world.resource::<Settings>().partial_filters.iter().filter_map(|bit| bit(world)).collect()
}

fn follow_rights(
    In(partial): In<Vec<FilterBit>>,
    clients: Query<(Entity, &mut Session, &ClientVisibility, Option<&OwnedActors>)>,
    actors: Query<(Entity, &Networked), (With<Replicated>, Allow<Disabled>)>,
    (realm, mut server): (Res<GameRealm>, ResMut<RealmServer>),
) {
    for (client, mut session, visibility, owned) in clients {
        let Some(mut rights) = server.client_mut(client_id(client)) else { continue };
        let owned =
            Vec::from_iter(owned.into_iter().flat_map(|it| &it.0).flat_map(|&it| realm.id(it)));
        if owned != session.owned {
            session
                .owned
                .iter()
                .filter(|it| !owned.contains(it))
                .for_each(|&it| _ = rights.disown(it));
            owned.iter().for_each(|&it| _ = rights.own(it));
            session.owned = owned;
        }
        let is_seen = |entity| visibility.get(entity).iter().all(|bit| partial.contains(&bit));
        let game = session.game;
        let seen =
            || actors.iter().filter(|it| it.1.game == game && is_seen(it.0)).map(|it| it.1.actor);
        if !seen().eq(session.seen.iter().copied()) {
            session.seen = seen().collect();
            rights.see_only(session.seen.iter().copied());
        }
    }
}

fn receive(
    mut from_replicon: MessageReader<FromClient<Up>>,
    sessions: Query<&Session>,
    mut to_realm: MessageWriter<net::FromClient>,
) {
    for FromClient { client_id: sender, message: Up(game, bytes) } in from_replicon.read() {
        if let Some(client) =
            sender.entity().filter(|&it| sessions.get(it).is_ok_and(|it| it.game == *game))
        {
            to_realm.write(net::FromClient::new(client_id(client), bytes.clone()));
        }
    }
}

fn send(
    mut from_realm: MessageReader<net::ToClient>,
    sessions: Query<&Session>,
    mut to_replicon: MessageWriter<ToClients<Down>>,
) {
    for net::ToClient { client, bytes, .. } in from_realm.read() {
        let client = Entity::try_from_bits(client.get());
        if let Some((client, session)) = client.and_then(|it| Some((it, sessions.get(it).ok()?))) {
            let (targets, message) =
                (SendTargets::Single(client.into()), Down(session.game, bytes.clone()));
            to_replicon.write(ToClients { targets, message });
        }
    }
}
