//! From a pack's files to the realm's content, at first and after each edit.

mod files;
mod listing;

use bevy_app::App;
use bevy_asset::{AssetPath, AssetServer};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use panoply::ContentBuilder;
use panoply::save::{ReloadError, Report};

use crate::events::announce;
use crate::{GameRealm, backlog};

/// The realm has new content: the first, or that of a hot reload. It comes as a message, and to
/// global observers. Actors that waited for it are there by now.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub struct PackLoaded {
    /// What had to be adjusted to carry the running game over to the new content.
    pub report: Report,
}

/// A pack cannot be used. The game keeps the previous pack, or goes on waiting for its first. The
/// cause has been logged. This comes as a message, and to global observers.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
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
}

impl PanoplyApp for App {
    fn configure_content(
        &mut self,
        configure: impl FnOnce(&mut ContentBuilder) -> &mut ContentBuilder,
    ) -> &mut Self {
        configure(&mut self.world_mut().get_resource_or_init::<Foundation>().0);
        self
    }
}

/// What each pack's files are added to.
#[derive(Resource, Default)]
struct Foundation(ContentBuilder);

/// Where a pack comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Code,
    Folder(AssetPath<'static>),
    Files(Vec<AssetPath<'static>>),
}

/// A pack that is ready to compile, or why there is none. It is `None` while nothing is new.
type Candidate = Option<Result<ContentBuilder, PackError>>;

/// Returns the systems that are to run in every frame.
pub(crate) fn install(app: &mut App, origin: &Origin) -> ScheduleConfigs<ScheduleSystem> {
    app.init_resource::<Foundation>().add_message::<PackLoaded>().add_message::<PackRejected>();
    let has_assets = app.world().contains_resource::<AssetServer>();
    match origin {
        Origin::Code => {
            (|code: Res<Foundation>| Some(Ok(code.0.clone()))).pipe(adopt).run_if(run_once)
        }
        _ if !has_assets => (|| Some(Err(PackError::NoAssetServer))).pipe(adopt).run_if(run_once),
        Origin::Files(paths) => {
            files::install(app, Some(paths.clone()));
            files::assemble.pipe(adopt).into_configs()
        }
        Origin::Folder(folder) => {
            files::install(app, None);
            listing::install(app, folder.clone());
            (listing::poll, files::assemble.pipe(adopt)).chain()
        }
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
