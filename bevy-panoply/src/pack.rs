//! From a pack's files to the realm's content, at first and after each edit.

mod files;

use bevy_app::App;
use bevy_asset::{AssetPath, AssetServer};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_reflect::Reflect;
pub(crate) use files::Files;
use panoply::ContentBuilder;
use panoply::save::{ReloadError, Report};

use crate::events::announce;
use crate::net::{Asked, Guards};
use crate::{GameRealm, backlog};

/// The realm has new content: the first, or that of a hot reload. It comes as a message, and to
/// global observers. Actors that waited for it are there by now.
#[derive(Message, Event, Reflect, Clone, Debug)]
#[non_exhaustive]
#[reflect(opaque, Clone, Debug)]
pub struct PackLoaded {
    /// What had to be adjusted to carry the running game over to the new content.
    pub report: Report,
}

/// A pack cannot be used. The game keeps the previous pack, or goes on waiting for its first. The
/// cause has been logged. This comes as a message, and to global observers.
#[derive(Message, Event, Reflect, Clone, Debug)]
#[non_exhaustive]
#[reflect(opaque, Clone, Debug)]
pub struct PackRejected {
    /// Why the pack was not used.
    pub error: PackError,
}

/// Why a pack cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// It has mistakes.
    #[error(transparent)]
    Content(#[from] panoply::ContentError),
    /// A file or the folder cannot be read.
    #[error("cannot read `{path}`: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// The path that failed.
        path: AssetPath<'static>,
        /// What the asset source said.
        cause: String,
    },
    /// The folder has no content, or this platform cannot list a folder.
    #[error(
        "found no content in `{folder}`; where a folder cannot be listed, \
         use `PanoplyPlugin::from_files`"
    )]
    #[non_exhaustive]
    Empty {
        /// The folder.
        folder: AssetPath<'static>,
    },
    /// The app had no asset server when the plugin was added.
    #[error("the pack is an asset, so add `AssetPlugin` before `PanoplyPlugin`")]
    NoAssetServer,
    /// The running game cannot be carried over to it.
    #[error("the running game cannot take the pack: {cause}")]
    #[non_exhaustive]
    Reload {
        /// What stands in the way.
        cause: String,
    },
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}

/// What Panoply adds to an `App`.
pub trait PanoplyApp: sealed::Sealed {
    /// Registers the game's code and fragment types, or adds definitions. They are part of the
    /// first pack and of every hot reload. Any plugin may call this while the app is built, before
    /// or after [`PanoplyPlugin`](crate::PanoplyPlugin).
    ///
    /// ```
    /// # use bevy_app::App;
    /// # use bevy_panoply::prelude::*;
    /// #[derive(serde::Deserialize)]
    /// struct Price(u32);
    ///
    /// App::new().configure_content(|content| content.fragment::<Price>("price"));
    /// ```
    fn configure_content(
        &mut self,
        configure: impl FnOnce(&mut ContentBuilder) -> &mut ContentBuilder,
    ) -> &mut Self;

    /// Adds a system that a server asks just before each allowed request of a client runs. It can
    /// refuse the request with a reason of the game's. A guard that cannot run refuses it too.
    ///
    /// ```
    /// # use bevy_app::App;
    /// # use bevy_ecs::prelude::*;
    /// # use bevy_panoply::{net::Asked, prelude::*};
    /// #[derive(Component)]
    /// struct Sleeping;
    ///
    /// App::new().add_guard(|In(asked): In<Asked>, sleepers: Query<(), With<Sleeping>>| {
    ///     if asked.own.iter().any(|&actor| sleepers.contains(actor)) { Err("asleep") } else { Ok(()) }
    /// });
    /// ```
    fn add_guard<M>(
        &mut self,
        guard: impl IntoSystem<In<Asked>, Result<(), &'static str>, M> + 'static,
    ) -> &mut Self;
}

impl PanoplyApp for App {
    fn configure_content(
        &mut self,
        configure: impl FnOnce(&mut ContentBuilder) -> &mut ContentBuilder,
    ) -> &mut Self {
        configure(&mut self.world_mut().get_resource_or_init::<Foundation>().0);
        self
    }

    fn add_guard<M>(
        &mut self,
        guard: impl IntoSystem<In<Asked>, Result<(), &'static str>, M> + 'static,
    ) -> &mut Self {
        let guard = self.world_mut().register_system(guard);
        self.world_mut().get_resource_or_init::<Guards>().0.push(guard);
        self
    }
}

/// What each pack's files are added to.
#[derive(Resource, Default)]
struct Foundation(ContentBuilder);

/// A pack that is ready to compile, or why there is none. It is `None` while nothing is new.
type Candidate = Option<Result<ContentBuilder, PackError>>;

/// Returns the system that is to run in every frame. With no files, all content comes from code.
pub(crate) fn install(app: &mut App, files: Option<Files>) -> ScheduleConfigs<ScheduleSystem> {
    app.init_resource::<Foundation>().add_message::<PackLoaded>().add_message::<PackRejected>();
    match files {
        None => (|code: Res<Foundation>| Some(Ok(code.0.clone()))).pipe(adopt).run_if(run_once),
        Some(files) if app.world().contains_resource::<AssetServer>() => {
            files::install(app, files);
            files::poll.pipe(adopt).into_configs()
        }
        Some(_) => (|| Some(Err(PackError::NoAssetServer))).pipe(adopt).run_if(run_once),
    }
}

fn adopt(In(candidate): In<Candidate>, world: &mut World) {
    let Some(candidate) = candidate else { return };
    match candidate.and_then(|builder| compile(&builder, &mut world.resource_mut())) {
        Ok(report) => {
            if !report.is_empty() {
                tracing::warn!("the new pack could not take everything as it was:\n{report}");
            }
            backlog::run(world);
            announce(world, PackLoaded { report });
        }
        Err(error) => {
            tracing::error!("the pack is not used:\n{error}");
            announce(world, PackRejected { error });
        }
    }
}

fn compile(builder: &ContentBuilder, realm: &mut GameRealm) -> Result<Report, PackError> {
    let content = builder.build()?;
    content.warnings().iter().for_each(|warning| tracing::warn!("\n{warning}"));
    realm.set_content(&content).map_err(|error| match error {
        ReloadError::Content(error) => error.into(),
        error => PackError::Reload { cause: error.to_string() },
    })
}
