//! Fills records from the inventory.

use definition_kit::saved::{Real, SavedData, Whole, Writer};

use super::{SavedContainer, SavedHolder, SavedInventory, SavedItem, SavedSlot};
use crate::id::Holder;
use crate::{ContainerView, Inventory, ItemView, OwnerId};

/// Saving as one part of a larger save, or for a client.
#[easy_ext::ext(SaveItems)]
pub impl Inventory {
    /// Everything that these owners have.
    fn save(
        &self,
        owners: impl IntoIterator<Item = OwnerId>,
        writer: &mut Writer,
    ) -> SavedInventory {
        let mut saving = Saving { writer, containers: Vec::new(), shown: None };
        for owner in owners {
            self.containers(owner).for_each(|container| saving.container(container));
        }
        SavedInventory { last_item: Whole(self.store.last_id), containers: saving.containers }
    }

    /// For a replica: the containers of an owner that are `shown` and lie in no hidden one, with
    /// their present capacities.
    fn show(
        &self,
        owner: OwnerId,
        writer: &mut Writer,
        shown: &dyn Fn(ContainerView<'_>) -> bool,
    ) -> Vec<SavedContainer> {
        let mut saving = Saving { writer, containers: Vec::new(), shown: Some(shown) };
        self.containers(owner).for_each(|container| saving.container(container));
        saving.containers
    }
}

struct Saving<'a> {
    writer: &'a mut Writer,
    containers: Vec<SavedContainer>,
    shown: Option<&'a dyn Fn(ContainerView<'_>) -> bool>,
}

impl Saving<'_> {
    fn container(&mut self, container: ContainerView<'_>) {
        if self.shown.is_some_and(|shown| !shown(container)) {
            return;
        }
        let catalog = container.catalog();
        let saved = SavedContainer {
            of: match container.id().holder() {
                Holder::Owner(owner, name) => SavedHolder::Owner(
                    Whole(owner.get()),
                    self.writer.name(catalog.container_names(), name),
                ),
                Holder::Item(item) => SavedHolder::Item(Whole(item.get())),
            },
            layout: self.writer.name(catalog.layouts().names(), container.layout_id()),
            selected: container.selected().map(|slot| self.slot(container, slot)),
            limits: self
                .shown
                .map(|_| (container.capacity() as u16, container.max_weight().map(Real))),
            items: container.items().map(|item| self.item(item)).collect(),
        };
        self.containers.push(saved);
        container
            .items()
            .filter_map(ItemView::contents)
            .for_each(|contents| self.container(contents));
    }

    fn item(&mut self, item: ItemView<'_>) -> SavedItem {
        let catalog = item.container().catalog();
        SavedItem {
            id: Whole(item.id().get()),
            item: self.writer.name(catalog.items().names(), item.kind()),
            units: item.units(),
            slot: self.slot(item.container(), item.slot()),
            counters: self.writer.values(
                catalog.value_names(),
                item.counters().iter().map(|&(name, n)| (name, Whole(n))),
            ),
            tags: self.writer.tags(catalog.tags(), item.dynamic_tags()),
            state: item.own_state().map(|state| self.writer.tag(catalog.tags(), state)),
            instance: item.instance().cloned().map(SavedData),
        }
    }

    fn slot(&mut self, container: ContainerView<'_>, slot: usize) -> SavedSlot {
        let lost = &container.container.lost_slots;
        let lost = || Some(lost[lost.binary_search_by_key(&slot, |lost| lost.0).ok()?].1);
        let tag = container.slot_tag(slot).or_else(lost);
        SavedSlot {
            number: slot as u32,
            tag: tag.map(|tag| self.writer.tag(container.catalog().tags(), tag)),
        }
    }
}
