//! Multiplayer, with the bytes left to the game's transport.
//!
//! | | Becomes one by | Writes what arrives as | Sends each |
//! |---|---|---|---|
//! | Server | inserting a [`RealmServer`] | [`FromClient`] | [`ToClient`] |
//! | Client | [`GameRealm::join`] | [`FromServer`] | [`ToServer`] |
//!
//! Any unreliable channel will do: bytes may be lost, doubled or overtaken.

use std::ops::{Deref, DerefMut};

use bevy_app::App;
use bevy_ecs::prelude::*;
use panoply::net::{Answer, MessageError, ReplicaEvent};
#[doc(no_inline)]
pub use panoply::net::{ClientId, Replica, Server};

use crate::GameRealm;
use crate::realm::Side;

/// While this resource is there, the [`GameRealm`] is served to its clients. It dereferences to the
/// [`Server`], to connect them and to say what they own.
#[derive(Resource, Debug)]
pub struct RealmServer(Server);

impl RealmServer {
    /// Takes a server that was made for the [`GameRealm`], whether or not the pack has loaded.
    pub fn new(server: Server) -> Self {
        Self(server)
    }
}

impl Deref for RealmServer {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.0
    }
}

impl DerefMut for RealmServer {
    fn deref_mut(&mut self) -> &mut Server {
        &mut self.0
    }
}

/// Bytes that a server's transport has received.
#[derive(Message, Clone, Debug)]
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
#[derive(Message, Clone, Debug)]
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
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ToClient {
    /// Whom to send them to.
    pub client: ClientId,
    /// What to send.
    pub bytes: Vec<u8>,
}

/// Bytes for a client's transport to send.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ToServer {
    /// What to send.
    pub bytes: Vec<u8>,
}

/// News of a connection.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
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
    /// The replica has connected, or a request has been answered. Its actors' events come as
    /// [`ActorMessage`](crate::ActorMessage)s instead.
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
    mut server: Option<ResMut<RealmServer>>,
    mut from_clients: MessageReader<FromClient>,
    mut from_server: MessageReader<FromServer>,
    mut news: MessageWriter<NetMessage>,
) {
    for &FromClient { client, ref bytes } in from_clients.read() {
        let (Some(server), Ok(realm)) = (&mut server, realm.own()) else { continue };
        match server.receive(realm, client, bytes) {
            Ok(answers) => {
                let answered = |answer| NetMessage::Answered { client, answer };
                news.write_batch(answers.into_iter().map(answered));
            }
            Err(error) => _ = news.write(NetMessage::BadBytes { client: Some(client), error }),
        }
    }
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
) {
    match (&mut realm.bypass_change_detection().side, server) {
        (Side::Authority(realm), Some(mut server)) => {
            let updates = server.update(realm).into_iter();
            to_clients.write_batch(updates.map(|(client, bytes)| ToClient { client, bytes }));
        }
        (Side::Authority(_), None) => {}
        (Side::Replica { replica, .. }, _) => {
            to_server.write_batch(replica.outgoing().map(|bytes| ToServer { bytes }));
        }
    }
}
