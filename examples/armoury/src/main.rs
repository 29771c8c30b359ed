//! The armoury: dress a hero, and try the gear on a dummy that hits back.
//!
//! The rules are all in `assets/gameplay`. `cast`, `moves`, `fight` and `saves` are the game, and
//! `ui` shows it.

mod cast;
mod fight;
mod look;
mod moves;
mod saves;
mod ui;

use bevy::prelude::*;
use bevy_panoply::prelude::*;

fn main() -> AppExit {
    let window = Window {
        title: "Panoply armoury".into(),
        resolution: ui::DESIGN_SIZE.as_uvec2().into(),
        ..default()
    };
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/assets").into(),
        ..default()
    };
    let window = WindowPlugin { primary_window: Some(window), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(window).set(assets))
        .add_plugins(PanoplyPlugin::from_folder("gameplay"))
        .configure_content(|content| content.fragment::<look::Look>("look"))
        .add_plugins((cast::plugin, fight::plugin, saves::plugin, ui::plugin))
        .run()
}
