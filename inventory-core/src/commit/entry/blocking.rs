//! Slots that a pile in another slot keeps empty, as a two-handed sword does.

use super::Entry;
use crate::ItemDefinition;
use crate::store::{ContainerKey, PileKey, Spot};
use crate::view::Reader;

impl Reader<'_> {
    /// Whether the pile at `spot` keeps another slot of its container empty.
    fn blocks(self, spot: Spot, other: usize) -> bool {
        let container = self.container(spot.container);
        let slots = container.layout().map_or(&[][..], |layout| layout.slots());
        let blocker = container.item_at(spot.slot).and_then(|item| item.definition());
        spot.slot != other
            && spot.slot < slots.len()
            && (blocker.zip(slots.get(other)))
                .is_some_and(|(blocker, other)| other.matches_any(blocker.blocks_slots()))
    }

    /// The piles that block the slot of this one or lie in a slot that it blocks, in slot order.
    pub(crate) fn conflicts(self, spot: Spot) -> impl Iterator<Item = PileKey> {
        self.rivals(spot.container)
            .filter(move |&(other, _)| {
                self.blocks(spot, other.slot) || self.blocks(other, spot.slot)
            })
            .map(|(_, pile)| pile)
    }

    /// The piles of a container, if any of them could block another.
    fn rivals(self, key: ContainerKey) -> impl Iterator<Item = (Spot, PileKey)> {
        let container = &self.store.containers[key];
        let layout = self.catalog.layouts().get(container.layout);
        let can_block = container.blockers > 0 && layout.is_some_and(|it| !it.slots().is_empty());
        let piles = can_block.then(|| container.slots.iter()).into_iter().flatten();
        piles.map(move |(slot, pile)| (Spot::new(key, slot), pile))
    }
}

impl Entry<'_> {
    #[cold]
    pub(super) fn would_block(&self, slot: usize) -> bool {
        let blocked = self.definition.map_or(&[][..], ItemDefinition::blocks_slots);
        let mut others = self.layout.slots().iter().enumerate().filter(|other| other.0 != slot);
        others
            .any(|(at, other)| other.matches_any(blocked) && self.container.slots.get(at).is_some())
    }

    #[cold]
    pub(super) fn is_blocked(&self, slot: usize) -> bool {
        let reader = self.commit.reader();
        reader.rivals(self.key).any(|(other, _)| reader.blocks(other, slot))
    }
}
