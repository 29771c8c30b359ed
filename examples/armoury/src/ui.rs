//! The screen. Each module draws one part, and keeps it in step with the realm.

mod abilities;
mod arena;
mod bars;
mod drag;
mod lines;
mod log;
mod shapes;
mod slots;
mod stats;
pub mod theme;
mod tooltip;

use bevy::prelude::*;
pub use log::Log;
use theme::{column, row, text};

/// The layout is made for this size, and scaled to fit the window.
pub const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 800.0);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(theme::BACKDROP))
        .insert_resource(UiPickingSettings { require_markers: true })
        .add_plugins((abilities::plugin, arena::plugin, bars::plugin, drag::plugin, lines::plugin))
        .add_plugins((log::plugin, slots::plugin, stats::plugin, tooltip::plugin))
        .add_systems(Startup, lay_out)
        .add_systems(Update, fit_window);
}

fn lay_out(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, UiPickingCamera));
    let side = |width| Node { width: px(width), flex_shrink: 0.0, ..column(12) };
    let padding = UiRect::axes(px(16), px(12));
    commands.spawn((
        Node { width: percent(100), height: percent(100), padding, ..column(12) },
        children![
            header(),
            (
                Node { flex_grow: 1.0, min_height: px(0), column_gap: px(12), ..default() },
                children![
                    (side(290), children![slots::paper_doll(), stats::panel()]),
                    (Node { flex_grow: 1.0, ..column(12) }, children![arena::stage(), actions()]),
                    (side(348), children![slots::bag(), log::panel()]),
                ],
            ),
            key_hints(),
        ],
    ));
}

fn header() -> impl Bundle {
    let motto = "Dress for the fight. The dummy hits back.";
    (row(16), children![text("ARMOURY", 24, theme::GOLD), text(motto, 13, theme::MUTED)])
}

fn actions() -> impl Bundle {
    (
        Node { column_gap: px(12), ..default() },
        children![
            theme::panel("HOTBAR", 1.0, slots::hotbar()),
            theme::panel("ABILITIES", 1.0, abilities::bar()),
        ],
    )
}

fn key_hints() -> impl Bundle {
    let hints = [
        ("Drag", "move"),
        ("Right click", "equip or put away"),
        ("1-4", "hold"),
        ("Q W E R", "abilities"),
        ("F5", "save"),
        ("F9", "load"),
    ];
    let hint = |(key, does)| (row(8), children![theme::key_cap(key), text(does, 12, theme::MUTED)]);
    (
        Node { justify_content: JustifyContent::Center, ..row(28) },
        Children::spawn(SpawnIter(hints.into_iter().map(hint))),
    )
}

fn fit_window(window: Single<&Window, Changed<Window>>, mut scale: ResMut<UiScale>) {
    let fit = (window.size() / DESIGN_SIZE).min_element().max(0.1);
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(fit);
}
