//! Widgets for Panoply on `bevy_ui`: bags, paper dolls, hotbars, shops, tooltips, bars and ability
//! buttons. They work by pointer, keyboard and gamepad, and on a client as in a single-player game.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_panoply::prelude::*;
//! use bevy_panoply_ui::prelude::*;
//!
//! fn set_up(mut commands: Commands) {
//!     let hero = commands.spawn((Actor::new("hero"), Viewer)).id();
//!     let widgets = children![ContainerWidget::new(hero, "worn"), ContainerWidget::new(hero, "bag")];
//!     commands.spawn((Node { column_gap: px(24), ..default() }, widgets));
//!     commands.spawn(Camera2d);
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, PanoplyPlugin::from_folder("gameplay"), PanoplyUiPlugin))
//!     .add_systems(Startup, set_up)
//!     .run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Show items, and let the player move, buy and sell them | [`ContainerWidget`], [`Viewer`] |
//! | Craft | [`RecipeBook`] |
//! | Show an actor | [`Bar`], [`StatLine`], [`BuffIcons`] |
//! | Start abilities | [`AbilityButton`], [`Aim`] |
//! | Restyle | [`Theme`], [`Icon`], [`Part`] |
//! | Change the keys and buttons | [`Controls`], [`Action`] |
//! | Give a node of your own a tooltip and the focus | [`Tip`], [`Activated`] |

#![allow(clippy::type_complexity, reason = "a system says in its types what it reads")]

// A widget is a function from the realm to a `sketch`, and one system paints all sketches. Input
// becomes an `Action`, which the `hand` turns into a request by asking `gesture` what it means.
mod ability;
mod attention;
mod attribute;
mod buffs;
mod container;
mod controls;
mod gesture;
mod hand;
mod icon;
mod recipes;
mod screen;
mod sketch;
mod theme;
mod tile;
mod tooltip;
mod words;

pub use ability::{AbilityButton, Aim};
pub use attention::{Activated, Attention};
pub use attribute::{Bar, StatLine};
use bevy::camera::visibility::VisibilitySystems;
use bevy::input_focus::directional_navigation::{AutoNavigationConfig, DirectionalNavigationMap};
use bevy::prelude::*;
use bevy::ui::UiSystems;
pub use buffs::BuffIcons;
pub use container::{ContainerWidget, Slot, Spot};
pub use controls::{Action, Controls};
pub use icon::{Depicted, Icon};
pub use recipes::RecipeBook;
pub use screen::Viewer;
pub use sketch::{Part, PartOf};
pub use theme::Theme;
pub use tooltip::Tip;

/// What most screens need. None of it clashes with Bevy's prelude.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        AbilityButton, Activated, Aim, Bar, BuffIcons, ContainerWidget, Controls, Icon,
        PanoplyUiPlugin, RecipeBook, StatLine, Theme, Tip, Viewer,
    };
}

/// Draws the widgets, and lets the player use them. It needs Bevy's UI, picking and input focus,
/// which `DefaultPlugins` has, and `PanoplyPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct PanoplyUiPlugin;

/// When the widgets run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WidgetSystems {
    /// Reads keys and gamepads, in `Update`.
    Input,
    /// Brings the widgets' nodes up to date, in `PostUpdate` and before they are laid out.
    Draw,
}

impl Plugin for PanoplyUiPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Theme>()
            .init_resource::<Controls>()
            .init_resource::<Attention>()
            .init_resource::<hand::Hand>()
            .init_resource::<sketch::Styling>()
            .init_resource::<DirectionalNavigationMap>()
            .init_resource::<AutoNavigationConfig>()
            .register_type::<(ContainerWidget, RecipeBook, Bar, StatLine, BuffIcons, Viewer)>()
            .register_type::<(AbilityButton, Aim, Slot, Icon, Part, PartOf, Tip)>()
            .register_type::<(Theme, Controls, Attention, Action, Activated)>()
            .add_plugins((attention::plugin, hand::plugin, ability::pressing::plugin))
            .add_observer(sketch::erase::<ContainerWidget>)
            .add_observer(sketch::erase::<RecipeBook>)
            .add_observer(sketch::erase::<Bar>)
            .add_observer(sketch::erase::<StatLine>)
            .add_observer(sketch::erase::<BuffIcons>)
            .add_observer(sketch::erase::<AbilityButton>);

        let input = (attention::follow, controls::read, ability::pressing::follow_buttons);
        let draw = (
            (sketch::notice_restyling, hand::let_go_of_what_is_gone),
            (container::sketch, recipes::sketch, buffs::sketch, ability::sketch),
            (attribute::sketch_bars, attribute::sketch_stats, hand::ghost::sketch),
            (tooltip::sketch, tooltip::place, sketch::paint).chain(),
            (icon::finish, attention::outline),
        );
        let before_layout = WidgetSystems::Draw
            .before(UiSystems::Prepare)
            .before(VisibilitySystems::VisibilityPropagate);
        app.configure_sets(PostUpdate, before_layout)
            .add_systems(Update, input.chain().in_set(WidgetSystems::Input))
            .add_systems(PostUpdate, draw.chain().in_set(WidgetSystems::Draw));
    }
}

/// The Rust in the manual is compiled. The files are links, so that a package has them too.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../manual.md")]
    struct Widgets;
    #[doc = include_str!("../tutorial.md")]
    struct Tutorial;
}
