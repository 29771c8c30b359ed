//! Putting saved containers into an inventory.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Belongings;
use crate::extracted::{PackedContainer, PackedPile};
use crate::store::Spot;
use crate::{ContainerId, ExtractedItem, Inventory, InventoryEvent, ItemId, OwnerId};

/// An item that is to come back lives elsewhere, and would be there twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{item} is now with {owner}, and would be there twice")]
#[non_exhaustive]
pub struct DuplicateItem {
    /// The item.
    pub item: ItemId,
    /// Who has it.
    pub owner: OwnerId,
}

impl PackedContainer {
    fn for_each_id(&self, visit: &mut impl FnMut(ItemId)) {
        for (_, pile) in &self.piles {
            visit(pile.id());
            pile.0.contents.iter().for_each(|contents| contents.for_each_id(visit));
        }
    }

    /// A copy in which `change` has given each pile its new id, or none to leave it out.
    fn edited(&self, change: &mut impl FnMut(&ExtractedItem) -> Option<ItemId>) -> Self {
        let piles =
            self.piles.iter().filter_map(|(slot, pile)| Some((*slot, pile.edited(change)?)));
        Self { piles: piles.collect(), lost_slots: self.lost_slots.clone(), ..*self }
    }
}

impl ExtractedItem {
    fn edited(&self, change: &mut impl FnMut(&Self) -> Option<ItemId>) -> Option<Self> {
        let id = change(self)?;
        let contents = self.0.contents.as_ref().map(|contents| contents.edited(change));
        Some(Self(Arc::new(PackedPile { id, goods: self.0.goods.clone(), contents, ..*self.0 })))
    }
}

impl Belongings {
    fn ids(&self) -> Vec<ItemId> {
        let mut ids = Vec::new();
        self.owners
            .values()
            .flatten()
            .for_each(|(_, packed)| packed.for_each_id(&mut |id| ids.push(id)));
        ids
    }

    /// Hands each owner's containers to the owner that `new` gives, or drops them if it gives none.
    pub fn reassign(&mut self, new: impl Fn(OwnerId) -> Option<OwnerId>) {
        let owners = std::mem::take(&mut self.owners).into_iter();
        self.owners =
            owners.filter_map(|(owner, containers)| Some((new(owner)?, containers))).collect();
    }

    /// Gives every item one of the inventory's next ids, in their old order, and returns the new
    /// id of each old one.
    pub fn renumber(&mut self, inventory: &Inventory) -> impl Fn(ItemId) -> Option<ItemId> + use<> {
        let mut old = self.ids();
        old.sort_unstable();
        let new: FxHashMap<_, _> =
            old.into_iter().zip((inventory.store.last_id + 1..).map(ItemId::new)).collect();
        for (_, packed) in self.owners.values_mut().flatten() {
            *packed = packed.edited(&mut |pile| new.get(&pile.id()).copied());
        }
        self.last_item = 0;
        move |old| new.get(&old).copied()
    }

    /// Takes these items out of the piles that they replace, so that none is both put back and
    /// handed to the game. What lay in a pile that comes back is handed over by itself.
    pub fn leftovers(&self, mut replaced: Vec<ExtractedItem>) -> Vec<ExtractedItem> {
        let returning: FxHashSet<ItemId> = self.ids().into_iter().collect();
        let mut leftovers = Vec::new();
        replaced.reverse();
        while let Some(pile) = replaced.pop() {
            let mut freed = Vec::new();
            leftovers.extend(pile.edited(&mut |pile| {
                let returns = returning.contains(&pile.id());
                if returns {
                    freed.extend(pile.contents().map(|(_, inner)| inner.clone()));
                }
                (!returns).then(|| pile.id())
            }));
            replaced.extend(freed.into_iter().rev());
        }
        leftovers
    }

    /// Fails if one of the items is with an owner other than those to be `replaced`.
    pub fn check(&self, inventory: &Inventory, replaced: &[OwnerId]) -> Result<(), DuplicateItem> {
        let twins = self.ids().into_iter().filter_map(|id| inventory.item(id));
        let mut elsewhere = twins.filter(|twin| !replaced.contains(&twin.owner()));
        elsewhere
            .next()
            .map_or(Ok(()), |twin| Err(DuplicateItem { item: twin.id(), owner: twin.owner() }))
    }
}

impl Inventory {
    fn announce(&mut self, id: ContainerId, packed: &PackedContainer) {
        let Some(container) = self.store.container_key(id) else { return };
        self.store.relist(&self.catalog, container);
        self.marks.container(id);
        for (slot, pile) in &packed.piles {
            let (item, at) = (pile.id(), self.store.location(Spot { container, slot: *slot }));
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
        belongings.check(self, &[])?;
        self.store.last_id = self.store.last_id.max(belongings.last_item);
        for (&owner, containers) in &belongings.owners {
            for (name, packed) in containers {
                let id = ContainerId::named(owner, *name);
                if self.store.container_key(id).is_none() {
                    self.store.unpack_container(&self.catalog, packed, id, owner);
                    self.announce(id, packed);
                }
            }
            self.store.advance_version(owner);
        }
        self.events.trim();
        Ok(())
    }

    /// The id that the next new pile gets.
    fn next_id(&self) -> ItemId {
        ItemId::new(self.store.last_id + 1)
    }

    /// Makes the next new pile get this id. No pile may have it or a higher one.
    fn number_from(&mut self, next: ItemId) {
        self.store.last_id = next.get().saturating_sub(1);
    }
}
