//! A pack's files as assets.

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetLoadFailedEvent, AssetLoader, AssetPath, AssetServer, Assets,
    Handle, LoadContext, LoadState,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use panoply::ContentBuilder;

use super::{Candidate, Foundation, PackError};

/// One file, unparsed: only a whole pack can be checked.
#[derive(Asset, TypePath)]
pub(super) struct PackFile(Arc<[u8]>);

/// It claims no extension, so a game's own loaders keep `.toml` and `.json`.
#[derive(TypePath)]
struct PackFileLoader;

impl AssetLoader for PackFileLoader {
    type Asset = PackFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<PackFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(PackFile(bytes.into()))
    }
}

type Contents = Vec<(AssetPath<'static>, Arc<[u8]>)>;

/// The files that make up the pack.
#[derive(Resource)]
pub(super) struct PackFiles {
    /// The files, or the reason why they could not be listed.
    handles: Result<Vec<(AssetPath<'static>, Handle<PackFile>)>, PackError>,
    add: fn(&mut ContentBuilder, String, Arc<[u8]>) -> &mut ContentBuilder,
    is_stale: bool,
    /// What was last tried, or why it could not be. One edit often raises several events.
    tried: Option<Result<Contents, String>>,
}

impl PackFiles {
    pub(super) fn set(
        &mut self,
        paths: Result<Vec<AssetPath<'static>>, PackError>,
        server: &AssetServer,
    ) {
        let load = |path: AssetPath<'static>| (path.clone(), server.load(path));
        self.handles = paths.map(|paths| paths.into_iter().map(load).collect());
        self.is_stale = true;
    }

    /// `None` while any is still loading.
    fn contents(
        &self,
        server: &AssetServer,
        assets: &Assets<PackFile>,
    ) -> Option<Result<Contents, PackError>> {
        let handles = match &self.handles {
            Ok(handles) => handles,
            Err(error) => return Some(Err(error.clone())),
        };
        let files = handles.iter().map(|(path, handle)| {
            let unreadable = |cause| PackError::Unreadable { path: path.clone(), cause };
            match server.load_state(handle) {
                LoadState::Loaded => Some(Ok((path.clone(), Arc::clone(&assets.get(handle)?.0)))),
                LoadState::Loading => None,
                LoadState::Failed(cause) => Some(Err(unreadable(cause.to_string()))),
                LoadState::NotLoaded => Some(Err(unreadable("Bevy would not load it".into()))),
            }
        });
        files.collect()
    }
}

/// Without `named` files, it waits for those that a listing finds.
pub(super) fn install(app: &mut App, named: Option<Vec<AssetPath<'static>>>) {
    app.init_asset::<PackFile>().register_asset_loader(PackFileLoader);
    let add = if named.is_some() { ContentBuilder::file } else { ContentBuilder::found_file };
    let mut files = PackFiles { handles: Ok(Vec::new()), add, is_stale: false, tried: None };
    if let Some(paths) = named {
        files.set(Ok(paths), app.world().resource());
    }
    app.insert_resource(files);
}

pub(super) fn assemble(
    mut files: ResMut<PackFiles>,
    mut changes: MessageReader<AssetEvent<PackFile>>,
    mut failures: MessageReader<AssetLoadFailedEvent<PackFile>>,
    server: Res<AssetServer>,
    assets: Res<Assets<PackFile>>,
    foundation: Res<Foundation>,
) -> Candidate {
    files.is_stale |= changes.read().count() + failures.read().count() > 0;
    if !files.is_stale {
        return None;
    }
    let contents = files.contents(&server, &assets)?;
    files.is_stale = false;

    let attempt = Some(contents.clone().map_err(|error| error.to_string()));
    if files.tried == attempt {
        return None;
    }
    files.tried = attempt;
    Some(contents.map(|contents| {
        let mut builder = foundation.0.clone();
        for (path, bytes) in contents {
            (files.add)(&mut builder, path.to_string(), bytes);
        }
        builder
    }))
}
