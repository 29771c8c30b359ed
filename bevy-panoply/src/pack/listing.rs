//! Finding the files in a pack's folder.
//!
//! Bevy's `load_folder` will not do: it loads whatever else lies there, chooses loaders by
//! extension, and takes no notice of a renamed file. So while the asset server watches for changes,
//! the folder is listed again from time to time.

use std::convert::Infallible;
use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use bevy_app::App;
use bevy_asset::{Asset, AssetApp, AssetPath, AssetServer, AssetServerMode, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_time::{Real, Time};
use futures_lite::StreamExt;
use panoply::content::is_pack_file;

use super::PackError;
use super::files::PackFiles;

const BETWEEN_LISTINGS: Duration = Duration::from_millis(250);

/// The paths in name order, or why they cannot be had. It is an asset so that the asset server
/// runs the task that makes it.
#[derive(Asset, TypePath, Clone, PartialEq)]
pub(super) struct Listing(Result<Vec<PathBuf>, String>);

#[derive(Resource)]
pub(super) struct Folder {
    path: AssetPath<'static>,
    under_way: Option<Handle<Listing>>,
    next_at: Duration,
    latest: Option<Listing>,
    accepted: Option<Listing>,
}

pub(super) fn install(app: &mut App, path: AssetPath<'static>) {
    let folder =
        Folder { path, under_way: None, next_at: Duration::ZERO, latest: None, accepted: None };
    app.init_asset::<Listing>().init_resource::<Time<Real>>().insert_resource(folder);
}

pub(super) fn poll(
    mut folder: ResMut<Folder>,
    mut files: ResMut<PackFiles>,
    listings: Res<Assets<Listing>>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
) {
    let Some(handle) = &folder.under_way else {
        let is_wanted = folder.accepted.is_none() || server.watching_for_changes();
        if is_wanted && time.elapsed() >= folder.next_at {
            let (source, path) = (server.clone(), folder.path.clone());
            folder.under_way = Some(server.add_async(async move {
                let paths = list(&source, &path).await;
                Ok::<_, Infallible>(Listing(paths.map_err(|cause| cause.to_string())))
            }));
        }
        return;
    };
    let Some(listing) = listings.get(handle) else { return };
    (folder.under_way, folder.next_at) = (None, time.elapsed() + BETWEEN_LISTINGS);

    // Some editors save a file by taking it away first, so a change must be seen twice.
    let is_steady = folder.latest.replace(listing.clone()).is_none_or(|last| last == *listing);
    if is_steady && folder.accepted.as_ref() != Some(listing) {
        folder.accepted = Some(listing.clone());
        files.set(listing.files_of(&folder.path), &server);
    }
}

impl Listing {
    fn files_of(&self, folder: &AssetPath<'static>) -> Result<Vec<AssetPath<'static>>, PackError> {
        let in_source = |path: &PathBuf| {
            AssetPath::from(path.clone()).with_source(folder.source().clone_owned())
        };
        match &self.0 {
            Ok(paths) if paths.is_empty() => Err(PackError::Empty { folder: folder.clone() }),
            Ok(paths) => Ok(paths.iter().map(in_source).collect()),
            Err(cause) => Err(PackError::Unreadable { path: folder.clone(), cause: cause.clone() }),
        }
    }
}

async fn list(
    server: &AssetServer,
    root: &AssetPath<'static>,
) -> Result<Vec<PathBuf>, Box<dyn Error + Send + Sync>> {
    let source = server.get_source(root.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let (mut folders, mut files) = (vec![root.path().to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let mut entries = reader.read_directory(&folder).await?;
        while let Some(path) = entries.next().await {
            // An editor's lock file can be a link to nowhere, which is no reason to fail.
            if reader.is_directory(&path).await.unwrap_or(false) {
                let is_hidden =
                    path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
                if !is_hidden {
                    folders.push(path);
                }
            } else if is_pack_file(path.strip_prefix(root.path()).unwrap_or(&path)) {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
