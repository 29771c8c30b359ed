//! Saving an ability system that is used by itself.

use definition_kit::saved::{NameTable, Reader, Version, Writer};
use serde::{Deserialize, Serialize};

use crate::save::SavedSystem;
use crate::{AbilityCatalog, AbilitySystem, Inconsistent, Report};

/// Every actor, the clock and the random state, by name, for any serde format. It carries its
/// format's version. For a system with an inventory, use the `GearSave` of `inventory-gas`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AbilitySave {
    version: Version,
    system: SavedSystem,
}

impl AbilitySave {
    /// Saves a system. Waiting events are not a part of it.
    pub fn of(system: &AbilitySystem) -> Self {
        Self { version: Version, system: system.save(&mut Writer::spelling()) }
    }

    /// Makes the system again. No load fails over content: the report lists whatever today's
    /// could not take as it was.
    pub fn load(&self, catalog: AbilityCatalog) -> Result<(AbilitySystem, Report), Inconsistent> {
        let names = NameTable::default();
        let mut reader = Reader::new(&names, &());
        let system = self.system.load(catalog, &mut reader, &mut ())?;
        Ok((system, reader.into_report()))
    }
}
