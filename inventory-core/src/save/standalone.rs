//! Saving an inventory that is used by itself.

use definition_kit::saved::{NameTable, Reader, Version, Writer};
use serde::{Deserialize, Serialize};

use crate::save::SavedInventory;
use crate::{Context, Inconsistent, Inventory, InventoryCatalog, Report};

/// Every container and item, by name, for any serde format. It carries its format's version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InventorySave {
    version: Version,
    inventory: SavedInventory,
}

impl InventorySave {
    /// Saves an inventory. Waiting events are not a part of it.
    pub fn of(inventory: &Inventory) -> Self {
        let inventory = inventory.save(inventory.owners(), &mut Writer::spelling());
        Self { version: Version, inventory }
    }

    /// Makes the inventory again, lending `context` to capacity providers. No load fails over
    /// content: the report lists whatever today's could not take as it was.
    pub fn load(
        &self,
        catalog: InventoryCatalog,
        context: Context,
    ) -> Result<(Inventory, Report), Inconsistent> {
        let names = NameTable::default();
        let mut reader = Reader::new(&names, &());
        let mut inventory = self.inventory.load(catalog, &mut reader)?;
        for owner in inventory.owners() {
            inventory.refresh_capacities(owner, context);
        }
        inventory.events = Default::default();
        Ok((inventory, reader.into_report()))
    }
}

impl SavedInventory {
    /// Makes the inventory again, with its provided capacities yet to be asked for, and with an
    /// event limit of 0.
    pub fn load(
        &self,
        catalog: InventoryCatalog,
        reader: &mut Reader<'_>,
    ) -> Result<Inventory, Inconsistent> {
        let belongings = self.read(&catalog, reader)?;
        let mut inventory = Inventory::new(catalog);
        inventory.set_event_limit(0);
        inventory.install(&belongings).map_err(|error| Inconsistent::new(error.to_string()))?;
        Ok(inventory)
    }
}
