//! Reading a pack's files from an asset source.
//!
//! They are read as plain bytes, and are not assets. Bevy would choose a loader by extension, leave
//! them out of its processed assets, and take no notice of a file that is renamed over another. So
//! while the asset server watches for changes, the files are read again from time to time.

use std::convert::Infallible;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bevy_app::App;
use bevy_asset::{Asset, AssetApp, AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_time::{Real, Time};
use futures_lite::StreamExt;
use panoply::ContentBuilder;
use panoply::content::is_pack_file;

use super::{Candidate, Foundation, PackError};

const BETWEEN_READINGS: Duration = Duration::from_millis(250);

type Path = AssetPath<'static>;
type Contents = Vec<(Path, Arc<[u8]>)>;
type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Which files make up the pack.
#[derive(Clone, Debug)]
pub(crate) enum Files {
    In(Path),
    Named(Vec<Path>),
}

/// Each file with its bytes, or the path that failed and why. It is an asset so that the asset
/// server runs the task that makes it.
#[derive(Asset, TypePath, Clone, PartialEq)]
pub(super) struct Reading(Result<Contents, (Path, String)>);

#[derive(Resource)]
pub(super) struct Reader {
    files: Files,
    under_way: Option<Handle<Reading>>,
    next_at: Duration,
    latest: Option<Reading>,
    tried: Option<Reading>,
}

pub(super) fn install(app: &mut App, files: Files) {
    let reader =
        Reader { files, under_way: None, next_at: Duration::ZERO, latest: None, tried: None };
    app.init_asset::<Reading>().init_resource::<Time<Real>>().insert_resource(reader);
}

pub(super) fn poll(
    mut reader: ResMut<Reader>,
    readings: Res<Assets<Reading>>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
    foundation: Res<Foundation>,
) -> Candidate {
    let Some(handle) = &reader.under_way else {
        let is_wanted = reader.tried.is_none() || server.watching_for_changes();
        if is_wanted && time.elapsed() >= reader.next_at {
            let (source, files) = (server.clone(), reader.files.clone());
            let task = async move { Ok::<_, Infallible>(Reading(read_all(&source, files).await)) };
            reader.under_way = Some(server.add_async(task));
        }
        return None;
    };
    let reading = readings.get(handle)?;
    reader.under_way = None;

    // A file may be half written, and some editors take it away first. So a change must be seen twice.
    let is_steady = reader.latest.replace(reading.clone()).is_none_or(|last| last == *reading);
    reader.next_at =
        time.elapsed() + if is_steady { BETWEEN_READINGS } else { BETWEEN_READINGS / 4 };
    if !is_steady || reader.tried.replace(reading.clone()).as_ref() == Some(reading) {
        return None;
    }
    Some(match (reading.0.clone(), &reader.files) {
        (Err((path, cause)), _) => Err(PackError::Unreadable { path, cause }),
        (Ok(found), Files::In(folder)) if found.is_empty() => {
            Err(PackError::Empty { folder: folder.clone() })
        }
        (Ok(found), files) => {
            let add = if let Files::In(_) = files {
                ContentBuilder::found_file
            } else {
                ContentBuilder::file
            };
            let mut builder = foundation.0.clone();
            found
                .into_iter()
                .for_each(|(path, bytes)| _ = add(&mut builder, path.to_string(), bytes));
            Ok(builder)
        }
    })
}

async fn read_all(server: &AssetServer, files: Files) -> Result<Contents, (Path, String)> {
    let paths = match files {
        Files::Named(paths) => paths,
        Files::In(folder) => {
            list(server, &folder).await.map_err(|cause| (folder, cause.to_string()))?
        }
    };
    let mut contents = Vec::new();
    for path in paths {
        let bytes = read(server, &path).await.map_err(|cause| (path.clone(), cause.to_string()))?;
        contents.push((path, bytes));
    }
    Ok(contents)
}

async fn read(server: &AssetServer, path: &Path) -> Fallible<Arc<[u8]>> {
    let mut bytes = Vec::new();
    server
        .get_source(path.source())?
        .reader()
        .read(path.path())
        .await?
        .read_to_end(&mut bytes)
        .await?;
    Ok(bytes.into())
}

/// The content files of a folder, in name order.
async fn list(server: &AssetServer, root: &Path) -> Fallible<Vec<Path>> {
    let reader = server.get_source(root.source())?.reader();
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
    let in_source = |path: PathBuf| AssetPath::from(path).with_source(root.source().clone_owned());
    Ok(files.into_iter().map(in_source).collect())
}
