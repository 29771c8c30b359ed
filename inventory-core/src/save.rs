//! Containers and items as saves and replication carry them. They refer to content by name, and
//! use none of the types that the inventory works with, so those types are free to change.

mod affixes;
mod describe;
mod install;
mod misfit;
mod pile;
mod read;
mod record;
mod restore;
pub mod v1;
mod write;

use definition_kit::saved::{NameTable, Reader, State, Versioned, Writer};
pub use install::{DuplicateItem, Install};
pub(crate) use pile::Redirects;
pub use read::Belongings;
use record::{SavedAffix, SavedSlot};
pub use record::{SavedContainer, SavedHolder, SavedInventory, SavedItem};
use serde::{Deserialize, Serialize};
pub use write::SaveItems;

use crate::{Context, Inconsistent, Inventory, InventoryCatalog, Report};

/// Every container and item, for the game to encode in any serde format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct InventorySave(Versioned<SavedInventory>);

impl State for SavedInventory {
    const NAME: &str = "InventorySave";
    const VERSION: u32 = 2;
    type V1 = v1::SavedInventory;
}

impl InventorySave {
    /// Saves an inventory, without the events that wait to be drained.
    pub fn of(inventory: &Inventory) -> Self {
        Self(Versioned(inventory.save(inventory.owners(), None, &mut Writer::spelling())))
    }

    /// Makes the inventory again, lending `context` to capacity providers. A change of content
    /// never fails the load: the report lists what had to be adjusted.
    pub fn load(
        &self,
        catalog: InventoryCatalog,
        context: Context,
    ) -> Result<(Inventory, Report), Inconsistent> {
        let names = NameTable::default();
        let mut reader = Reader::new(&names, &());
        let mut inventory = self.0.0.load(catalog, &mut reader)?;
        for owner in inventory.owners() {
            inventory.refresh_capacities(owner, context);
        }
        inventory.events = Default::default();
        self.0.0.report_misfits(&inventory, inventory.owners(), None, |id| id, &mut reader);
        Ok((inventory, reader.into_report()))
    }
}

impl SavedInventory {
    /// Makes the inventory again. The caller must refresh its provided capacities, and reset its
    /// event queue, which is left with a limit of 0.
    pub fn load(
        &self,
        catalog: InventoryCatalog,
        reader: &mut Reader<'_>,
    ) -> Result<Inventory, Inconsistent> {
        let mut inventory = Inventory::new(catalog.clone());
        inventory.set_event_limit(0);
        (inventory.store.last_id, inventory.store.moment) = (self.last_item.0, self.moment.0);
        inventory.store.piles.reserve(self.pile_count());
        inventory.store.containers.reserve(self.containers.len());
        self.read_each(&catalog, reader, |owner, name, it| inventory.put_back(owner, name, &it))?;
        Ok(inventory)
    }
}
