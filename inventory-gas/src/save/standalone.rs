//! Saving both stores, for a game that does without the `panoply` crate.

use ability_system::{AbilitySystem, Inconsistent, Report};
use definition_kit::saved::{NameTable, Reader, Version, Writer};
use serde::{Deserialize, Serialize};

use crate::save::SavedWorld;
use crate::{GearCatalog, LinkedInventory};

/// Every actor, item and link, by name, for any serde format. It carries its format's version.
/// Grants are not saved, but derived again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GearSave {
    version: Version,
    world: SavedWorld,
}

impl GearSave {
    /// Saves both stores. Waiting events are not a part of it.
    pub fn of(system: &AbilitySystem, items: &LinkedInventory) -> Self {
        Self { version: Version, world: items.save(system, &mut Writer::spelling()) }
    }

    /// Makes both stores again. No load fails over content: the report lists whatever today's
    /// could not take as it was.
    pub fn load(
        &self,
        catalog: GearCatalog,
    ) -> Result<(AbilitySystem, LinkedInventory, Report), Inconsistent> {
        let names = NameTable::default();
        let mut reader = Reader::new(&names, &());
        let (system, items) = self.world.load(&catalog, &mut reader)?;
        Ok((system, items, reader.into_report()))
    }
}
