//! The armoury: fight one foe after another, and make the most of what they leave.
//!
//! The rules are all in `assets/gameplay`. `fight` and `saves` are the game, and the rest shows it.

#![allow(clippy::type_complexity, reason = "a system says in its types what it reads")]

mod arena;
mod fight;
mod herald;
mod saves;
mod screen;
mod shapes;
mod style;

use bevy::prelude::*;
use bevy_panoply::prelude::*;
use bevy_panoply_inspector::InspectorPlugin;
use bevy_panoply_ui::prelude::*;

fn main() -> AppExit {
    let window = Window {
        title: "Panoply armoury".into(),
        resolution: screen::DESIGN_SIZE.as_uvec2().into(),
        ..default()
    };
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/assets").into(),
        ..default()
    };
    let window = WindowPlugin { primary_window: Some(window), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(window).set(assets))
        .add_plugins((
            PanoplyPlugin::from_folder("gameplay"),
            PanoplyUiPlugin,
            InspectorPlugin::default(),
        ))
        .add_plugins((fight::plugin, saves::plugin))
        .add_plugins((screen::plugin, arena::plugin, herald::plugin, shapes::plugin))
        .run()
}
