//! What the sibling crates need of an inventory, and a game does not.

use std::collections::BTreeSet;

use capacity_registry::Context;
use definition_kit::__private::Log;

use super::Inventory;
use crate::__private::{Lineage, MarkReach, Marks, StampedEvents};
use crate::commit::{Parcel, StartingItem};
use crate::{
    ContainerId, ContainerView, ExtractedItem, ItemId, NewItem, OwnerId, Place, Receipt, Refusal,
    TransactionError,
};

/// What code that keeps in step with an inventory needs.
#[easy_ext::ext(Follow)]
pub impl Inventory {
    /// A number that changes whenever the [version](Inventory::version) of any owner does.
    fn latest_version(&self) -> u64 {
        self.store.last_version
    }

    /// Whether any container of an owner, at any depth, has a capacity from a provider.
    #[inline]
    fn has_provided_capacities(&self, owner: OwnerId) -> bool {
        self.store.owners.get(&owner).is_some_and(|owner| !owner.provided.is_empty())
    }

    /// A copy with only these owners, to try a transaction on. It gives the ids that this one
    /// would, and marks if this one does, but starts with no marks or events.
    fn fork(&self, owners: impl IntoIterator<Item = OwnerId>) -> Self {
        let owners = BTreeSet::from_iter(owners);
        let containers = owners.iter().flat_map(|&owner| self.containers(owner));
        let mut fork = self.copy_of(containers.map(ContainerView::id));
        (fork.marks.is_on, fork.marks.reach) = (self.marks.is_on, self.marks.reach);
        for owner in owners {
            for &(_, key) in self.store.owners.get(&owner).into_iter().flat_map(|it| &it.provided) {
                if let Some(copy) = fork.store.container_key(self.store.containers[key].id) {
                    fork.store.relist(&self.catalog, copy);
                }
            }
            fork.store.advance_version(owner);
        }
        fork
    }

    /// Starts recording [`Marks`]. That is off at first, so that nothing grows unread.
    fn start_marking(&mut self, reach: MarkReach) {
        (self.marks.is_on, self.marks.reach) = (true, reach);
    }

    /// Notes whether a pile's requirement is unmet, and returns whether that is news. The note
    /// means nothing here. It is saved and sent with the pile.
    fn set_switched_off(&mut self, item: ItemId, is_off: bool) -> bool {
        let Some(pile) = self.store.pile_key(item).map(|key| &mut self.store.piles[key]) else {
            return false;
        };
        let (is_news, container) = (pile.is_switched_off != is_off, pile.spot.container);
        if is_news {
            pile.is_switched_off = is_off;
            self.store.advance_version_of(container);
        }
        is_news
    }

    /// For a [fork](Self::fork): lays a pile in a place, and destroys what is in the way. Room and
    /// rules do not matter. The pile must have the ids of this catalog.
    fn force_on(
        &mut self,
        item: &ExtractedItem,
        place: &Place,
        context: Context,
    ) -> Result<Receipt, TransactionError> {
        self.begin(context).force_on(item, place).map(Receipt::of)
    }

    /// Puts in what a container starts with, and asks no rule. `is_trial` also has weight, `limits`
    /// and blocked slots judged.
    fn stock(
        &mut self,
        container: ContainerId,
        items: &[StartingItem],
        is_trial: bool,
        context: Context,
    ) -> Result<(), TransactionError> {
        self.begin(context).stock(container, items, is_trial)
    }

    /// Moves all the parcels, or none. Room is judged with all of them lifted.
    fn exchange(
        &mut self,
        parcels: &[Parcel],
        context: Context,
    ) -> Result<Receipt, TransactionError> {
        self.begin(context).exchange(parcels)
    }

    /// Pairs of owners that one transaction has changed. A client must be shown both at once.
    fn dealings(&self) -> &Log<(OwnerId, OwnerId)> {
        &self.store.dealings
    }

    /// Marks what has not changed, to have it looked at again.
    fn mark(&mut self, items: &[ItemId], containers: &[ContainerId]) {
        items.iter().for_each(|&item| self.marks.item(item));
        containers.iter().for_each(|&container| self.marks.container(container));
    }

    /// Advances an owner's [version](Inventory::version), for a change that is kept elsewhere.
    fn advance_version(&mut self, owner: OwnerId) {
        self.store.advance_version(owner);
    }

    /// The id that the next new pile gets.
    fn next_id(&self) -> ItemId {
        ItemId::new(self.store.last_id + 1)
    }

    /// What a give would make, as one pile with the next id. A roll that is not fixed takes its
    /// lowest value.
    fn sample(&self, new: &NewItem) -> Result<ExtractedItem, TransactionError> {
        new.sample(&self.catalog, self.next_id()).map_err(Refusal::error)
    }

    /// Puts into a [sample](Self::sample) what it starts with. It stays empty if that is refused.
    fn stock_sample(&self, sample: &mut ExtractedItem, items: &[StartingItem], context: Context) {
        let Some(layout) = self.catalog.items()[sample.kind()].holds() else { return };
        let mut scratch = Inventory::new(self.catalog.clone());
        scratch.store.last_id = sample.id().get();
        if let Ok(id) = scratch.add_container(OwnerId::new(0), "", layout, Context::EMPTY)
            && scratch.stock(id, items, false, context).is_ok()
        {
            let pack = |key| scratch.store.pack_container(&self.catalog, key);
            sample.edit().contents = scratch.store.container_key(id).map(pack);
        }
    }

    /// An extracted pile as an import would leave it, with the next ids.
    fn adopt(&self, item: &ExtractedItem) -> Result<ExtractedItem, TransactionError> {
        let adapted = item.adapted(&self.catalog, &self.redirects);
        let mut item = adapted.map_err(|_| Refusal::NoSuchItem.error())?;
        self.store.give_next_ids(&mut item);
        Ok(item)
    }

    /// Lends `read` the marks that were recorded since the last call, and then forgets them.
    #[inline]
    fn take_marks<R>(&mut self, read: impl FnOnce(&Self, &Marks) -> R) -> R {
        self.marks.sort();
        let result = read(self, &self.marks);
        self.marks.clear();
        result
    }

    /// Its identity, by which to tell it from a clone or a loaded one.
    fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// The queue of events, to merge with those of an ability system.
    #[inline]
    fn events_mut(&mut self) -> &mut StampedEvents {
        &mut self.events
    }
}
