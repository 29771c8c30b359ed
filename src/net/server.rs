//! The side that decides.

mod backlog;
mod client;
mod compose;
mod published;
mod reach;
mod requests;
mod session;
mod stats;
mod updates;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use client::Client;
pub use client::{Access, ClientMut};
use definition_kit::saved::Writer;
use inventory_core::__private::{Follow, Lineage};
use published::Published;
pub use requests::{Answer, ReceiveInSteps};
use serde::{Deserialize, Serialize};
use session::Session;
pub use stats::ClientStats;
use stats::UpdateRate;

use super::message::{MESSAGE_SIZES, SessionId};
use super::{Policy, update};
use crate::Realm;

/// A connection. The game chooses the number, which is usually its transport's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(
    feature = "reflect",
    reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)
)]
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
    rate: UpdateRate,
    settings: Settings,
}

#[derive(Clone, Debug)]
struct Settings {
    policy: Option<Arc<dyn Policy>>,
    message_size: usize,
    budget: usize,
    leeway: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: None,
            message_size: 1_200,
            budget: 48_000,
            leeway: Duration::from_millis(250),
        }
    }
}

impl Server {
    /// A server for this realm, with no clients.
    pub fn new(realm: &Realm) -> Self {
        Self {
            lineage: realm.inventory().lineage().share(),
            content: realm.content().fingerprint(),
            names: update::dictionary(realm.content()),
            published: Published::new(realm),
            clients: BTreeMap::new(),
            last_session: 0,
            rate: UpdateRate::default(),
            settings: Settings::default(),
        }
    }

    /// Lets the game allow requests that would otherwise be refused.
    #[must_use]
    pub fn with_policy(mut self, policy: impl Policy) -> Self {
        self.settings.policy = Some(Arc::new(policy));
        self
    }

    /// The most bytes in a message, either way, for clients that connect from now on. It is 1,200 by
    /// default, and is kept between 128 and 65,536.
    #[must_use]
    pub fn with_message_size(mut self, bytes: usize) -> Self {
        self.settings.message_size = bytes.clamp(*MESSAGE_SIZES.start(), *MESSAGE_SIZES.end());
        self
    }

    /// The [budget](ClientMut::budget) of clients that connect from now on. It is 48,000 by default.
    #[must_use]
    pub fn with_budget(mut self, bytes_per_update: usize) -> Self {
        self.settings.budget = bytes_per_update;
        self
    }

    /// How [early](crate::Activation::early_by) an activation may arrive, because of jitter, and
    /// still be carried out. It is 250 ms by default. With none, a replica does not run a confirmed
    /// cooldown ahead of the server's.
    #[must_use]
    pub fn with_leeway(mut self, leeway: Duration) -> Self {
        self.settings.leeway = leeway;
        self
    }

    /// Starts a handshake with a client that owns nothing yet and sees every actor. Connecting it
    /// again starts over.
    pub fn connect(&mut self, client: ClientId) -> ClientMut<'_> {
        self.last_session += 1;
        let new = Client::new(Session::new(self.last_session, self.settings.message_size));
        let client = self.clients.entry(client).insert_entry(new).into_mut();
        ClientMut(client).budget(self.settings.budget);
        ClientMut(client)
    }

    /// Forgets a client. Its actors stay as they are.
    pub fn disconnect(&mut self, client: ClientId) {
        self.clients.remove(&client);
    }

    /// A connected client, to say what it owns and sees.
    pub fn client_mut(&mut self, client: ClientId) -> Option<ClientMut<'_>> {
        self.clients.get_mut(&client).map(ClientMut)
    }

    /// Whether a client has acknowledged all that it was to know as of the last update.
    pub fn is_up_to_date(&self, client: ClientId) -> bool {
        self.clients.get(&client).is_some_and(|client| client.session.is_up_to_date())
    }

    /// Starts over if the realm has been replaced since the last call, as by a load.
    fn follow(&mut self, realm: &Realm) {
        if self.lineage.is(realm.inventory().lineage()) {
            return;
        }
        let Self { clients, last_session, settings, .. } =
            std::mem::replace(self, Self::new(realm));
        (self.clients, self.last_session, self.settings) = (clients, last_session, settings);
        for client in self.clients.values_mut() {
            self.last_session += 1;
            client.session = Session::new(self.last_session, self.settings.message_size);
            client.grounds.clear();
            let gone = client.named().into_iter().filter(|&actor| realm.actor(actor).is_err());
            gone.for_each(|actor| client.forget(actor));
        }
    }
}
