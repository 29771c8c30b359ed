//! The side that decides.

mod client;
mod published;
mod requests;
mod updates;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use client::{Access, ClientMut};
use client::{Client, Session};
use definition_kit::saved::Writer;
use inventory_core::__private::{Follow, Lineage};
use published::Published;
pub use requests::Answer;
use serde::{Deserialize, Serialize};

use super::Policy;
use super::message::{self, SessionId};
use crate::Realm;

/// A connection. The game chooses the number, which is usually its transport's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ClientId(u64);

impl ClientId {
    /// The client of this number.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "client {}", self.0)
    }
}

/// Keeps clients' replicas in step with one realm, and runs their requests on it.
///
/// In each tick, hand it what has [arrived](Self::receive), tick the realm, and send what
/// [`update`](Self::update) gives. After a load, a hot reload or a rollback to a clone it notices
/// by itself, and every client shakes hands again.
#[derive(Debug)]
pub struct Server {
    /// Identifies the realm that was last seen, so that a load or a rollback is noticed.
    lineage: Lineage,
    content: u64,
    names: Writer,
    published: Published,
    clients: BTreeMap<ClientId, Client>,
    last_session: SessionId,
    policy: Option<Arc<dyn Policy>>,
}

impl Server {
    /// A server for this realm, with no clients.
    pub fn new(realm: &Realm) -> Self {
        Self {
            lineage: realm.inventory().lineage().share(),
            content: realm.content().fingerprint(),
            names: message::dictionary(realm.content()),
            published: Published::new(realm),
            clients: BTreeMap::new(),
            last_session: 0,
            policy: None,
        }
    }

    /// Lets the game allow requests that would otherwise be refused.
    #[must_use]
    pub fn with_policy(self, policy: impl Policy) -> Self {
        Self { policy: Some(Arc::new(policy)), ..self }
    }

    /// Starts a handshake with a client that owns nothing yet and sees every actor. Connecting it
    /// again starts over.
    pub fn connect(&mut self, client: ClientId) -> ClientMut<'_> {
        self.last_session += 1;
        let new = Client::new(Session::new(self.last_session));
        let client = self.clients.entry(client).insert_entry(new).into_mut();
        ClientMut { client, published: &self.published }
    }

    /// Forgets a client. Its actors stay as they are.
    pub fn disconnect(&mut self, client: ClientId) {
        self.clients.remove(&client);
    }

    /// A connected client, to say what it owns and sees.
    pub fn client_mut(&mut self, client: ClientId) -> Option<ClientMut<'_>> {
        Some(ClientMut { client: self.clients.get_mut(&client)?, published: &self.published })
    }

    /// Whether a client has acknowledged all that it was to know as of the last update.
    pub fn is_up_to_date(&self, client: ClientId) -> bool {
        self.clients
            .get(&client)
            .is_some_and(|client| client.session.acknowledged == Some(self.published.stamp))
    }

    /// Starts over if the realm has been replaced since the last call, as by a load.
    fn follow(&mut self, realm: &Realm) {
        if self.lineage.is(realm.inventory().lineage()) {
            return;
        }
        let Self { clients, last_session, policy, .. } = std::mem::replace(self, Self::new(realm));
        (self.clients, self.last_session, self.policy) = (clients, last_session, policy);
        for client in self.clients.values_mut() {
            self.last_session += 1;
            client.session = Session::new(self.last_session);
            let gone = client.named().into_iter().filter(|&actor| realm.actor(actor).is_err());
            gone.for_each(|actor| client.forget(actor));
        }
    }
}
