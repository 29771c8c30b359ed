//! Putting saved containers into an inventory.

use std::sync::Arc;

use definition_kit::saved::Redirect;
use rustc_hash::FxHashSet;

use super::Belongings;
use crate::extracted::PackedContainer;
use crate::{ContainerId, ContainerName, Inventory, InventoryEvent, ItemId, OwnerId};

/// An item that is to come back, or some of its units, lives elsewhere and would be there twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{item} is now with {owner}, and some or all of it would be there twice")]
#[non_exhaustive]
pub struct DuplicateItem {
    /// The item, or the pile that its units have gone to.
    pub item: ItemId,
    /// Who has it.
    pub owner: OwnerId,
}

impl Belongings {
    /// Fails if one of the items is with an owner other than those to be `replaced`.
    pub(super) fn check_ids(
        &self,
        inventory: &Inventory,
        replaced: &FxHashSet<OwnerId>,
    ) -> Result<(), DuplicateItem> {
        let twins = self.piles().filter_map(|pile| inventory.item(pile.id()));
        let mut elsewhere = twins.filter(|twin| !replaced.contains(&twin.owner()));
        elsewhere
            .next()
            .map_or(Ok(()), |twin| Err(DuplicateItem { item: twin.id(), owner: twin.owner() }))
    }
}

impl Inventory {
    /// Adds a container that its owner does not have, and tells of its piles.
    pub(super) fn put_back(
        &mut self,
        owner: OwnerId,
        name: ContainerName,
        packed: &PackedContainer,
    ) {
        let id = ContainerId::named(owner, name);
        self.store.unpack_container(&self.catalog, packed, id, owner);
        self.announce(id, packed);
        self.store.advance_version(owner);
        self.events.trim();
    }

    fn announce(&mut self, id: ContainerId, packed: &PackedContainer) {
        let Some(container) = self.store.container_key(id) else { return };
        self.store.relist(&self.catalog, container);
        self.marks.container(id);
        for (_, pile) in &packed.piles {
            let Some(key) = self.store.pile_key(pile.id()) else { continue };
            let (item, at) = (pile.id(), self.store.location(self.store.piles[key].spot));
            self.marks.item(item);
            self.events.push(InventoryEvent::Added {
                item,
                kind: pile.kind(),
                units: pile.units(),
                at,
            });
            if let Some(contents) = &pile.0.contents {
                self.announce(ContainerId::contents_of(item), contents);
            }
        }
    }
}

/// Putting saved state back.
#[easy_ext::ext(Install)]
pub impl Inventory {
    /// Adds saved containers just as they are, asking no rule. One that its owner has by that name
    /// already is passed over, so [remove](Inventory::remove_owner) owners that are to be replaced.
    /// Provided capacities wait for a [refresh](Inventory::refresh_capacities).
    fn install(&mut self, belongings: &Belongings) -> Result<(), DuplicateItem> {
        belongings.check_ids(self, &FxHashSet::default())?;
        self.store.moment = self.store.moment.max(belongings.moment);
        self.store.last_id = self.store.last_id.max(belongings.last_item);
        self.store.piles.reserve(belongings.piles().count());
        for (&owner, containers) in &belongings.owners {
            for (name, packed) in containers {
                if self.store.container_key(ContainerId::named(owner, *name)).is_none() {
                    self.put_back(owner, *name, packed);
                }
            }
            self.store.advance_version(owner);
        }
        Ok(())
    }

    /// Counts ids and moments on from where `old` had come to, if that is further.
    fn count_on_from(&mut self, old: &Self) {
        self.store.last_id = self.store.last_id.max(old.store.last_id);
        self.store.moment = self.store.moment.max(old.store.moment);
    }

    /// Sets the renames that an insert follows.
    fn set_redirects(&mut self, redirects: Arc<dyn Redirect + Send + Sync>) {
        self.redirects.0 = Some(redirects);
    }

    /// Makes the next new pile get this id. No pile may have it or a higher one.
    fn number_from(&mut self, next: ItemId) {
        self.store.last_id = next.get().saturating_sub(1);
    }
}
