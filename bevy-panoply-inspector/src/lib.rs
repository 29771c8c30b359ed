//! A window that looks inside a running Panoply realm, on `bevy_egui`. Pick an actor, and see its
//! attributes, effects, tags, abilities, items and recent events. A line takes scenario commands.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_panoply::prelude::*;
//! use bevy_panoply_inspector::InspectorPlugin;
//!
//! App::new()
//!     // F12 opens it.
//!     .add_plugins((DefaultPlugins, PanoplyPlugin::from_folder("gameplay"), InspectorPlugin::default()))
//!     .run();
//! ```

mod actors;
mod history;
mod pages;
mod prompt;

use bevy::prelude::*;
pub use bevy_egui;
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};
use bevy_panoply::prelude::*;
use history::History;
use pages::Page;
use prompt::Prompt;

/// Adds the inspector, and `EguiPlugin` if the app does not have that yet.
#[derive(Clone, Copy, Debug)]
pub struct InspectorPlugin {
    window: Housing,
}

#[derive(Clone, Copy, Debug)]
enum Housing {
    OpenedBy(KeyCode),
    Embedded,
}

/// F12 opens and closes the window.
impl Default for InspectorPlugin {
    fn default() -> Self {
        Self::opened_by(KeyCode::F12)
    }
}

impl InspectorPlugin {
    /// This key opens and closes the window.
    pub fn opened_by(key: KeyCode) -> Self {
        Self { window: Housing::OpenedBy(key) }
    }

    /// With no window and no `EguiPlugin`. The game calls [`show`] in a panel of its own.
    pub fn embedded() -> Self {
        Self { window: Housing::Embedded }
    }
}

/// What the inspector shows. A game can set it, say to pick the actor that is clicked.
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Clone, Default)]
#[non_exhaustive]
pub struct Inspector {
    /// Whether its window is open.
    pub is_open: bool,
    /// The actor that is picked.
    pub actor: Option<Entity>,
}

/// What has been typed and chosen.
#[derive(Resource, Default)]
struct Desk {
    filter: String,
    page: Page,
    prompt: Prompt,
    /// The realm's restarts when the prompt's labels were given.
    restarts: u64,
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Inspector>()
            .init_resource::<Desk>()
            .register_type::<Inspector>()
            .add_plugins(history::plugin);

        let Housing::OpenedBy(key) = self.window else { return };
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        let toggle = move |keys: Res<ButtonInput<KeyCode>>, mut inspector: ResMut<Inspector>| {
            if keys.just_pressed(key) {
                inspector.is_open ^= true;
            }
        };
        // What is typed into the inspector must not play the game.
        let absorb = bevy_egui::input::absorb_bevy_input_system.run_if(is_open);
        let after_egui = bevy_egui::EguiPreUpdateSet::ProcessInput;
        app.add_systems(PreUpdate, (toggle, absorb).chain().after(after_egui))
            .add_systems(EguiPrimaryContextPass, window.run_if(is_open));
    }
}

fn is_open(inspector: Res<Inspector>) -> bool {
    inspector.is_open
}

fn window(world: &mut World) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(context) = contexts.single_mut(world).map(|mut it| it.get_mut().clone()) else { return };
    let mut is_open = true;
    let window = egui::Window::new("Panoply").default_size([720.0, 560.0]).open(&mut is_open);
    window.show(&context, |ui| show(ui, world));
    if !is_open {
        world.resource_mut::<Inspector>().is_open = false;
    }
}

/// Draws the inspector in all the room that `ui` has. The app must have the [`InspectorPlugin`].
pub fn show(ui: &mut egui::Ui, world: &mut World) {
    if !world.resource::<GameRealm>().is_loaded() {
        ui.label("The pack has not loaded.");
        return;
    }
    let mut desk = std::mem::take(&mut *world.resource_mut::<Desk>());
    let restarts = world.resource::<GameRealm>().restarts();
    if std::mem::replace(&mut desk.restarts, restarts) != restarts {
        desk.prompt.console = default();
    }
    egui::Panel::bottom("prompt")
        .resizable(true)
        .default_size(150.0)
        .show(ui, |ui| desk.prompt.show(ui, world));
    egui::Panel::left("actors")
        .default_size(170.0)
        .show(ui, |ui| actors::show(ui, world, &mut desk.filter));
    egui::CentralPanel::default().show(ui, |ui| pages::show(ui, world, &mut desk));
    *world.resource_mut::<Desk>() = desk;
}

/// The Rust in the manual is compiled. The file is a link, so that a package has it too.
#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
