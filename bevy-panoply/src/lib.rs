//! Panoply for Bevy: one plugin and a folder of assets.
//!
//! ```no_run
//! # use bevy_app::prelude::*;
//! # use bevy_ecs::prelude::*;
//! use bevy_panoply::prelude::*;
//!
//! fn spawn_hero(mut commands: Commands) {
//!     commands.spawn(Actor::new("adventurer")).give("worn", "iron_helm");
//! }
//!
//! App::new()
//!     // After Bevy's own plugins.
//!     .add_plugins(PanoplyPlugin::from_folder("gameplay"))
//!     .add_systems(Startup, spawn_hero)
//!     .run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Make an entity an actor | [`Actor`] |
//! | Read the game, or change it and get the result at once | [`GameRealm`] |
//! | Change it from any system, even before the pack has loaded | [`ActorCommands`], [`Refused`] |
//! | Hear what happened | [`ActorMessage`], [`InventoryMessage`], [`ActorSpawned`], [`ActorDied`], [`ActorDespawned`] |
//! | Drive a HUD | [`ActorAttributes`], [`ActorTags`], [`AttributeGauge`], [`ActorBuffs`], [`ActorCooldowns`], [`ActorCues`] |
//! | Read charges, casts and pools | [`GameRealm::actor`] |
//! | Craft, buy, sell and trade | [`ActorCommands::deal`], [`GameRealm::deal`] |
//! | Show what is worn and held | [`EquipmentVisuals`], [`ItemVisual`] |
//! | Register code and fragments | [`PanoplyApp::configure_content`] |
//! | Check range on a server | [`PanoplyApp::add_guard`] |
//! | Play over a network | [`net`] |

mod actor;
mod backlog;
mod commands;
mod error;
mod events;
mod mirror;
pub mod net;
mod pack;
mod plugin;
mod publish;
mod realm;
mod reflect;
mod roster;
mod visuals;
mod watch;

pub use actor::Actor;
pub use commands::ActorCommands;
pub use error::{AccessError, CommandError};
pub use events::{
    ActorArrived, ActorDespawned, ActorDied, ActorMessage, ActorSpawned, Departure,
    InventoryMessage, Refused,
};
pub use mirror::lists::{ActorBuffs, ActorCooldowns, ActorCues, Buff, Countdown};
pub use mirror::{ActorAttributes, ActorTags, AttributeGauge};
pub use pack::{PackError, PackLoaded, PackRejected, PanoplyApp};
pub use panoply;
pub use plugin::{PanoplyPlugin, PanoplySystems};
pub use realm::{GameRealm, Revision, pack_is_loaded};
pub use visuals::{EquipmentVisuals, ItemVisual};

/// What most systems need. None of it clashes with Bevy's prelude.
pub mod prelude {
    #[doc(no_inline)]
    pub use panoply::{
        Activation, ActorEvent, Application, Craft, Deal, GroundDrop, InventoryEvent, ItemId, Loot,
        NewItem, Purchase, Sale, Transaction,
    };

    #[doc(no_inline)]
    pub use crate::{
        Actor, ActorArrived, ActorAttributes, ActorBuffs, ActorCommands, ActorCooldowns, ActorCues,
        ActorDespawned, ActorDied, ActorMessage, ActorSpawned, ActorTags, AttributeGauge,
        Departure, EquipmentVisuals, GameRealm, InventoryMessage, ItemVisual, PackLoaded,
        PackRejected, PanoplyApp, PanoplyPlugin, PanoplySystems, Refused, pack_is_loaded,
    };
}

/// The Rust in the manual is compiled and run. The file is a link, so that a package has it too.
#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
