//! What runs when.

use bevy_app::{App, FixedUpdate, MainScheduleOrder, Plugin, RunFixedMainLoop};
use bevy_asset::AssetPath;
use bevy_asset::uuid::Uuid;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bevy_time::Time;

use crate::backlog::{self, Backlog};
use crate::pack::{self, Files};
use crate::publish::{self, Outbox};
use crate::roster::Spawner;
use crate::watch::{self, Watch};
use crate::{
    ActorArrived, ActorDespawned, ActorDied, ActorMessage, ActorSpawned, GameRealm,
    InventoryMessage, Refused, mirror, net, pack_is_loaded, reflect, visuals,
};

/// Loads a pack, keeps a [`GameRealm`], and ticks it.
///
/// Add it after Bevy's `AssetPlugin`. The default reads no assets and needs no such plugin: all
/// its content comes from [`configure_content`](crate::PanoplyApp::configure_content).
#[derive(Clone, Debug)]
pub struct PanoplyPlugin {
    files: Option<Files>,
    seed: Option<u64>,
    spawner: Spawner,
    schedule: InternedScheduleLabel,
}

impl Default for PanoplyPlugin {
    fn default() -> Self {
        Self { files: None, seed: None, spawner: Spawner::Plugin, schedule: FixedUpdate.intern() }
    }
}

impl PanoplyPlugin {
    /// The pack is a folder of assets, with the files that
    /// [`Content::load`](panoply::Content::load) would read. The asset source handles symlinks.
    pub fn from_folder(folder: impl Into<AssetPath<'static>>) -> Self {
        Self { files: Some(Files::In(folder.into())), ..Self::default() }
    }

    /// The pack is these assets. This is for where a folder cannot be listed, as on the web.
    pub fn from_files(files: impl IntoIterator<Item: Into<AssetPath<'static>>>) -> Self {
        let files = files.into_iter().map(Into::into).collect();
        Self { files: Some(Files::Named(files)), ..Self::default() }
    }

    /// The seed of the first game, for a run that can be repeated. By default each run has another.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The plugin then spawns no entity for an actor that a load or a server brings, and despawns none
    /// for one that goes. It raises [`ActorArrived`] and [`ActorDespawned`], and the game does the rest.
    #[must_use]
    pub fn leave_entities_to_the_game(self) -> Self {
        Self { spawner: Spawner::Game, ..self }
    }

    /// Runs the [`PanoplySystems`] in this schedule, and not in `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// The schedule that the [`PanoplySystems`] run in.
    pub fn schedule(&self) -> InternedScheduleLabel {
        self.schedule
    }
}

/// The parts of a tick, in order. The plugin's own systems in them wait for the pack.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PanoplySystems {
    /// Takes in what has come over the network.
    Receive,
    /// For the game's own systems. What they ask for here is done before time passes.
    Requests,
    /// Lets the schedule's `Time::delta` pass in the realm.
    Tick,
    /// Brings entities, mirrors and visuals up to date, delivers events, and writes what is to go
    /// over the network.
    ///
    /// The same also happens just before `Update`, except that network bytes wait for the next
    /// tick. So a HUD keeps up in a frame that has no tick, and an inventory screen works while
    /// time is paused.
    Publish,
}

/// Runs in every frame, just before `Update`. As a schedule of its own, it has an order against
/// every system of the game.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct EachFrame;

impl Plugin for PanoplyPlugin {
    fn build(&self, app: &mut App) {
        use PanoplySystems::{Publish, Receive, Requests, Tick};

        let seed = self.seed.unwrap_or_else(|| Uuid::new_v4().as_u64_pair().0);
        app.insert_resource(GameRealm::new(seed, self.spawner))
            .init_resource::<Backlog>()
            .init_resource::<Outbox>()
            .init_resource::<Watch>()
            .init_resource::<Time>()
            .add_message::<ActorSpawned>()
            .add_message::<ActorArrived>()
            .add_message::<ActorDied>()
            .add_message::<ActorDespawned>()
            .add_message::<ActorMessage>()
            .add_message::<InventoryMessage>()
            .add_message::<Refused>();
        net::add_messages(app);
        reflect::register(app);

        let load = pack::install(app, self.files.clone());
        app.add_systems(EachFrame, (load, backlog::run, publishing()).chain());
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_after(RunFixedMainLoop, EachFrame);

        let systems = (
            (net::guard::receive, net::receive).chain().in_set(Receive),
            tick.in_set(Tick),
            (publishing(), net::send).chain().in_set(Publish),
        );
        app.configure_sets(self.schedule, (Receive, Requests, Tick, Publish).chain())
            .add_systems(self.schedule, systems.distributive_run_if(pack_is_loaded));
    }
}

/// Events go out last, so that their observers find mirrors and visuals current.
fn publishing() -> ScheduleConfigs<ScheduleSystem> {
    // Through a new handshake a replica may hold nothing, and a HUD should not blink.
    let follow = (mirror::systems(), visuals::follow)
        .chain()
        .run_if(|realm: Res<GameRealm>| realm.is_current());
    (publish::gather, watch::find_due, follow, publish::deliver).chain()
}

fn tick(time: Res<Time>, mut realm: ResMut<GameRealm>) {
    if let Err(error) = realm.tick(time.delta()) {
        tracing::error!("{error}");
    }
}
