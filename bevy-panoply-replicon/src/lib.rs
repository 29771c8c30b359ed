//! Carries Panoply over `bevy_replicon`: its bytes on replicon's channels, its actors on replicon's
//! entities, and each client's sight as replicon's visibility has it.
//!
//! ```
//! # use bevy::{prelude::*, state::app::StatesPlugin};
//! # use bevy_panoply::prelude::*;
//! use bevy_panoply_replicon::{OwnedBy, PanoplyRepliconPlugin};
//! use bevy_replicon::prelude::*;
//!
//! fn welcome(client: On<Add, AuthorizedClient>, mut commands: Commands) {
//!     commands.spawn((Actor::new("hero"), OwnedBy(client.entity)));
//! }
//!
//! // The same on the server and on each client, beside a transport for replicon.
//! App::new()
//! #   .add_plugins((MinimalPlugins, StatesPlugin))
//!     .add_plugins((RepliconPlugins, PanoplyPlugin::default(), PanoplyRepliconPlugin::default()))
//!     .add_observer(welcome);
//! ```

#![allow(clippy::type_complexity, reason = "a system says in its types what it reads")]

mod client;
mod server;

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_panoply::net::{RealmServer, Replica};
use bevy_panoply::panoply::ActorId;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use serde::{Deserialize, Serialize};
pub use server::{OwnedActors, OwnedBy, client_id};

/// Serves the realm while replicon's server runs, and follows a server while its client is connected.
/// Add it after `RepliconPlugins` and `PanoplyPlugin`, at the same place on both sides.
#[derive(Clone)]
pub struct PanoplyRepliconPlugin(Settings);

type Adjust<T> = Arc<dyn Fn(T) -> T + Send + Sync>;
type FindBit = Arc<dyn Fn(&World) -> Option<FilterBit> + Send + Sync>;

#[derive(Resource, Clone)]
struct Settings {
    server: Adjust<RealmServer>,
    replica: Adjust<Replica>,
    /// The filters that hide components, and not whole entities.
    partial_filters: Vec<FindBit>,
}

impl Default for PanoplyRepliconPlugin {
    fn default() -> Self {
        Self(Settings {
            server: Arc::new(|it| it),
            replica: Arc::new(|it| it),
            partial_filters: Vec::new(),
        })
    }
}

impl PanoplyRepliconPlugin {
    /// Adjusts each server that it starts, say with a policy or a budget.
    #[must_use]
    pub fn with_server(
        self,
        adjust: impl Fn(RealmServer) -> RealmServer + Send + Sync + 'static,
    ) -> Self {
        Self(Settings { server: Arc::new(adjust), ..self.0 })
    }

    /// Adjusts each replica that it starts, say with the server's policy.
    #[must_use]
    pub fn with_replica(self, adjust: impl Fn(Replica) -> Replica + Send + Sync + 'static) -> Self {
        Self(Settings { replica: Arc::new(adjust), ..self.0 })
    }

    /// A client sees an actor even while this filter hides something of its entity.
    ///
    /// Replicon does not tell whether a filter hides a whole entity or only some components. So that
    /// nothing leaks, each is taken to hide the actor unless it is named here.
    #[must_use]
    pub fn seeing_past<F: VisibilityFilter>(self) -> Self {
        self.seeing_past_bit(|world| world.resource::<FilterRegistry>().get_bit::<F>())
    }

    /// The same, for a bit that the game sets by hand.
    #[must_use]
    pub fn seeing_past_bit(
        mut self,
        bit: impl Fn(&World) -> Option<FilterBit> + Send + Sync + 'static,
    ) -> Self {
        self.0.partial_filters.push(Arc::new(bit));
        self
    }
}

impl fmt::Debug for PanoplyRepliconPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PanoplyRepliconPlugin").finish_non_exhaustive()
    }
}

impl Plugin for PanoplyRepliconPlugin {
    fn build(&self, app: &mut App) {
        // Replicon holds a server's message back until the entities of its tick have arrived. So an
        // actor's first events find its entity.
        app.insert_resource(self.0.clone())
            .register_type::<(OwnedBy, OwnedActors, Networked)>()
            .replicate::<Networked>()
            .add_server_message::<Begin>(Channel::Ordered)
            .add_server_message::<Down>(Channel::Unreliable)
            .add_client_message::<Up>(Channel::Unreliable)
            .add_plugins((server::plugin, client::plugin));
    }
}

/// One of the games that a server has had. In the next, the same ids and bytes mean other things.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Game(u64);

/// Which actor a replicated entity is.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(immutable, clone_behavior = Ignore)]
#[reflect(Component)]
struct Networked {
    game: Game,
    actor: ActorId,
}

/// The server has a session ready for a new replica.
#[derive(Message, Serialize, Deserialize)]
struct Begin(Game);

/// Panoply's bytes for a client.
#[derive(Message, Serialize, Deserialize)]
struct Down(Game, #[serde(with = "serde_bytes")] Vec<u8>);

/// Panoply's bytes for the server.
#[derive(Message, Serialize, Deserialize)]
struct Up(Game, #[serde(with = "serde_bytes")] Vec<u8>);

/// The Rust in the manual is compiled. The file is a link, so that a package has it too.
#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
