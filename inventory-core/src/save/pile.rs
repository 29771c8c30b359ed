//! One pile by name, which is how it passes from one catalog to another.

use std::fmt;
use std::sync::Arc;

use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{NameTable, Reader, Redirect, Versioned, Writer};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{InventorySave, SaveItems, SavedInventory};
use crate::extracted::PackedContainer;
use crate::{ContainerId, ExtractedItem, Inconsistent, Inventory, InventoryCatalog, OwnerId};

/// The owner of the only container in the save of a pile.
const NOBODY: OwnerId = OwnerId::new(0);

/// The renames that an inventory follows when it takes in a pile of other content.
#[derive(Clone, Default)]
pub(crate) struct Redirects(pub(crate) Option<Arc<dyn Redirect + Send + Sync>>);

impl Redirect for Redirects {
    fn follow(&self, kind: &'static str, name: &str) -> Option<&str> {
        self.0.as_ref()?.follow(kind, name)
    }
}

impl fmt::Debug for Redirects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Redirects")
    }
}

impl ExtractedItem {
    /// The pile as the save of an inventory that has nothing else. This is what serde writes.
    pub fn to_save(&self) -> InventorySave {
        InventorySave(Versioned(self.record()))
    }

    /// The pile that [`to_save`](Self::to_save) has saved, with the ids of `catalog` for its names.
    pub fn from_save(
        save: &InventorySave,
        catalog: &InventoryCatalog,
    ) -> Result<Self, Inconsistent> {
        Self::from_record(&save.0.0, catalog, &())
    }

    /// The pile as a load over `catalog` would leave it.
    pub(crate) fn adapted(
        &self,
        catalog: &InventoryCatalog,
        redirects: &Redirects,
    ) -> Result<Self, Inconsistent> {
        match self.catalog().is(catalog) {
            true => Ok(self.clone()),
            false => Self::from_record(&self.record(), catalog, redirects),
        }
    }

    /// Reads it into a catalog of its own. That defines nothing, so every name is kept as it is.
    pub(crate) fn detached(save: &InventorySave) -> Result<Self, Inconsistent> {
        let blank = InventoryCatalog::builder().build();
        Self::from_save(save, &blank.expect("a catalog with no definitions has no mistakes"))
    }

    fn record(&self) -> SavedInventory {
        let catalog = self.catalog();
        let mut container = PackedContainer::empty(catalog, catalog.layouts().names().intern(""));
        container.piles.push_mut((0, self.clone())).1.edit().cell = None;
        let id = ContainerId::named(NOBODY, catalog.container_names().intern(""));
        let mut inventory = Inventory::new(catalog.clone());
        inventory.store.unpack_container(catalog, &container, id, NOBODY);
        let mut saved = inventory.save([NOBODY], None, &mut Writer::spelling());
        let piles = saved.containers.iter_mut().flat_map(|container| &mut container.items);
        piles.for_each(|pile| pile.switched_off = false);
        SavedInventory { outgrown: None, ..saved }
    }

    fn from_record(
        saved: &SavedInventory,
        catalog: &InventoryCatalog,
        redirects: &dyn Redirect,
    ) -> Result<Self, Inconsistent> {
        let belongings = saved.read(catalog, &mut Reader::new(&NameTable::default(), redirects))?;
        let containers: Vec<_> = belongings.owners.values().flatten().collect();
        match containers[..] {
            [(_, only)] if only.piles.len() == 1 => Ok(only.piles[0].1.clone()),
            _ => Err(Inconsistent::new("the save is not that of one pile")),
        }
    }
}

impl Serialize for ExtractedItem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_save().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ExtractedItem {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::detached(&InventorySave::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// Two are equal if they are by name.
impl PartialEq for ExtractedItem {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.record() == other.record()
    }
}

impl Eq for ExtractedItem {}

impl fmt::Debug for ExtractedItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let described = self.record().describe(&NameTable::default());
        // The first line is that of the container around it.
        let lines = described.values().flat_map(|text| text.lines().skip(1));
        f.debug_list().entries(lines.map(str::trim)).finish()
    }
}
