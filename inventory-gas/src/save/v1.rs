//! Format 1 of both stores. The types are frozen: released saves depend on every detail.
//!
//! The conversion leaves each field that came later at its default, so it need not change either.

#![allow(clippy::needless_update)]

use ability_system::__private::v1::{SavedActor, SavedSystem};
use definition_kit::saved::v1::pairs;
use inventory_core::__private::v1::SavedInventory;
use serde::Deserialize;

/// Every actor, item and link.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedWorld {
    system: SavedSystem,
    inventory: SavedInventory,
    links: Vec<(u64, u64)>,
}

/// One actor with its containers.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedCharacter {
    actor: SavedActor,
    inventory: SavedInventory,
}

// The conversion to the present records.

impl From<SavedWorld> for super::SavedWorld {
    fn from(old: SavedWorld) -> Self {
        Self {
            system: old.system.into(),
            inventory: old.inventory.into(),
            links: pairs(old.links),
            ..Self::default()
        }
    }
}

impl From<SavedCharacter> for super::SavedCharacter {
    fn from(old: SavedCharacter) -> Self {
        Self { actor: old.actor.into(), inventory: old.inventory.into(), ..Self::default() }
    }
}
