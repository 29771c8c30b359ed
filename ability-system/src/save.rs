//! Actors as saves and replication carry them. They refer to content by name, and use none of the
//! types that the system works with, so those types are free to change.
//!
//! Only what cannot be derived is saved. A load works out current values, tag counts, suppression
//! and grants again. A grant then gets back its saved age, period clock and variables.

mod appearance;
mod describe;
mod filter;
mod flight;
mod happening;
mod inert;
mod lead;
mod load;
mod mention;
mod merge;
mod part;
mod read;
mod rebirth;
mod received;
mod record;
mod restore;
mod saved_grants;
mod travel;
mod update;
pub mod v1;
mod write;

pub use appearance::{Appear, Appearance};
use definition_kit::saved::{NameTable, Reader, State, Versioned, Writer};
pub use filter::SaveFilter;
pub use flight::{LoadSpec, SpecSave};
pub(crate) use happening::Audiences;
pub use happening::{Happening, Happenings, SentHappening};
pub(crate) use inert::Inert;
pub use lead::RunAhead;
pub use mention::Mentioned;
pub use part::{ActorPart, ActorPartKey, ActorParts};
pub use rebirth::StartOver;
pub use received::{RebuildActors, ReceivedActor};
use record::*;
pub use record::{SavedActor, SavedSystem};
pub use restore::{Missing, Restoration, Tally};
pub(crate) use saved_grants::SavedGrants;
use serde::{Deserialize, Serialize};
pub(crate) use travel::Travel;
pub use write::{SaveActor, SaveSystem};

use crate::{AbilityCatalog, AbilitySystem, Inconsistent, Report};

/// Every actor, the clock and the random state, for the game to encode in any serde format. For a
/// system with an inventory, use the `GearSave` of `inventory-gas`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AbilitySave(Versioned<SavedSystem>);

impl State for SavedSystem {
    const NAME: &str = "AbilitySave";
    const VERSION: u32 = 2;
    type V1 = v1::SavedSystem;
}

impl AbilitySave {
    /// Saves a system, without the events that wait to be drained.
    pub fn of(system: &AbilitySystem) -> Self {
        Self(Versioned(system.save(&mut Writer::spelling())))
    }

    /// Makes the system again. A change of content never fails the load: the report lists what
    /// had to be adjusted.
    pub fn load(&self, catalog: AbilityCatalog) -> Result<(AbilitySystem, Report), Inconsistent> {
        let names = NameTable::default();
        let mut reader = Reader::new(&names, &());
        let system = self.0.0.load(catalog, &mut reader, &mut ())?;
        Ok((system, reader.into_report()))
    }
}
