//! Multiplayer, with the bytes left to the game's transport.
//!
//! | | Becomes one by | Writes what arrives as | Sends each |
//! |---|---|---|---|
//! | Server | inserting a [`RealmServer`] | [`FromClient`] | [`ToClient`] |
//! | Client | [`GameRealm::join`] | [`FromServer`] | [`ToServer`] |
//!
//! Any unreliable channel will do: bytes may be lost, doubled or overtaken.

pub(crate) mod guard;

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
pub use guard::Asked;
pub(crate) use guard::Guards;
use panoply::net::{Answer, ClientMut, ClientStats, MessageError, Policy, ReplicaEvent, Server};
#[doc(no_inline)]
pub use panoply::net::{ClientId, Replica};

use crate::GameRealm;
use crate::realm::Side;

/// While this resource is there, the [`GameRealm`] is served to its clients. It is removed when
/// the realm [restarts](GameRealm::restart_with): insert a new one, and have clients join again.
#[derive(Resource, Debug)]
pub struct RealmServer {
    server: Server,
    /// Which of the realm's games its clients' rights are for.
    game: u64,
}

impl RealmServer {
    /// A server with no clients, whether or not the pack has loaded.
    pub fn new(realm: &GameRealm) -> Self {
        Self { server: Server::new(realm), game: realm.games }
    }

    /// Lets the game allow requests that would otherwise be refused.
    #[must_use]
    pub fn with_policy(self, policy: impl Policy) -> Self {
        Self { server: self.server.with_policy(policy), ..self }
    }

    /// The [most bytes in a message](Server::with_message_size), which is 1,200 by default.
    #[must_use]
    pub fn with_message_size(self, bytes: usize) -> Self {
        Self { server: self.server.with_message_size(bytes), ..self }
    }

    /// The [most bytes for a client](Server::with_budget) in each publish.
    #[must_use]
    pub fn with_budget(self, bytes_per_update: usize) -> Self {
        Self { server: self.server.with_budget(bytes_per_update), ..self }
    }

    /// How [early](Server::with_leeway) an activation may arrive.
    #[must_use]
    pub fn with_leeway(self, leeway: Duration) -> Self {
        Self { server: self.server.with_leeway(leeway), ..self }
    }

    /// Starts a handshake with a client that owns nothing yet and sees every actor.
    pub fn connect(&mut self, client: ClientId) -> ClientMut<'_> {
        self.server.connect(client)
    }

    /// Forgets a client. Its actors stay as they are.
    pub fn disconnect(&mut self, client: ClientId) {
        self.server.disconnect(client);
    }

    /// A connected client, to say what it owns and sees.
    pub fn client_mut(&mut self, client: ClientId) -> Option<ClientMut<'_>> {
        self.server.client_mut(client)
    }

    /// Whether a client has acknowledged all that it was to know as of the last publish.
    pub fn is_up_to_date(&self, client: ClientId) -> bool {
        self.server.is_up_to_date(client)
    }

    /// How a connected client's connection is doing.
    pub fn stats(&self, client: ClientId) -> Option<ClientStats> {
        self.server.stats(client)
    }
}

/// Bytes that a server's transport has received.
#[derive(Message, Reflect, Clone, Debug)]
pub struct FromClient {
    client: ClientId,
    bytes: Vec<u8>,
}

impl FromClient {
    /// What this client has sent.
    pub fn new(client: ClientId, bytes: impl Into<Vec<u8>>) -> Self {
        Self { client, bytes: bytes.into() }
    }
}

/// Bytes that a client's transport has received.
#[derive(Message, Reflect, Clone, Debug)]
pub struct FromServer {
    bytes: Vec<u8>,
}

impl FromServer {
    /// What the server has sent.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into() }
    }
}

/// Bytes for a server's transport to send.
#[derive(Message, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ToClient {
    /// Whom to send them to.
    pub client: ClientId,
    /// What to send.
    pub bytes: Vec<u8>,
}

/// Bytes for a client's transport to send.
#[derive(Message, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct ToServer {
    /// What to send.
    pub bytes: Vec<u8>,
}

/// News of a connection.
#[derive(Message, Reflect, Clone, Debug)]
#[non_exhaustive]
#[reflect(opaque, Clone, Debug)]
pub enum NetMessage {
    /// The server has carried out or refused a client's request.
    #[non_exhaustive]
    Answered {
        /// Who asked.
        client: ClientId,
        /// What for, and with what outcome.
        answer: Answer,
    },
    /// Bytes were refused. A server may want to disconnect their sender.
    #[non_exhaustive]
    BadBytes {
        /// Who sent them, unless the server did.
        client: Option<ClientId>,
        /// What was wrong.
        error: MessageError,
    },
    /// The replica has connected, or a request has been answered. Its other events come as
    /// [`ActorMessage`](crate::ActorMessage)s and [`InventoryMessage`](crate::InventoryMessage)s.
    Replica(ReplicaEvent),
}

pub(crate) fn add_messages(app: &mut App) {
    app.add_message::<FromClient>()
        .add_message::<FromServer>()
        .add_message::<ToClient>()
        .add_message::<ToServer>()
        .add_message::<NetMessage>();
}

pub(crate) fn receive(
    mut realm: ResMut<GameRealm>,
    mut from_server: MessageReader<FromServer>,
    mut news: MessageWriter<NetMessage>,
) {
    for FromServer { bytes } in from_server.read() {
        let Side::Replica { replica, .. } = &mut realm.side else { continue };
        if let Err(error) = replica.receive(bytes) {
            news.write(NetMessage::BadBytes { client: None, error });
        }
        realm.epoch += 1;
    }
}

pub(crate) fn send(
    mut realm: ResMut<GameRealm>,
    server: Option<ResMut<RealmServer>>,
    mut to_clients: MessageWriter<ToClient>,
    mut to_server: MessageWriter<ToServer>,
    mut commands: Commands,
) {
    if server.as_ref().is_some_and(|server| server.game != realm.games) {
        return commands.remove_resource::<RealmServer>();
    }
    match (&mut realm.bypass_change_detection().side, server) {
        (Side::Authority(realm), Some(mut server)) => {
            let updates = server.server.update(realm).into_iter();
            to_clients.write_batch(updates.map(|(client, bytes)| ToClient { client, bytes }));
        }
        (Side::Authority(_), None) => {}
        (Side::Replica { replica, .. }, _) => {
            to_server.write_batch(replica.outgoing().map(|bytes| ToServer { bytes }));
        }
    }
}
