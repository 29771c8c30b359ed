//! What may have changed, for code that keeps something in step with an inventory.

use crate::{ContainerId, ItemId};

/// What may have changed since the marks were last [taken](crate::__private::Follow::take_marks).
#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub(crate) is_on: bool,
    pub(crate) reach: MarkReach,
    items: Vec<ItemId>,
    containers: Vec<ContainerId>,
}

/// Which piles are marked beside the one that has changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct MarkReach {
    /// Any change in a container marks the items that it is inside of.
    pub hosts: bool,
    /// A change of a counter marks the piles that lie directly in its item.
    pub contents: bool,
}

impl Marks {
    /// Each item whose owner, placement, units, counters, affixes, instance object or existence may
    /// have changed: once, lowest id first.
    #[inline]
    pub fn items(&self) -> &[ItemId] {
        &self.items
    }

    /// Each container that has appeared, vanished, or changed its weight or owner, in the order
    /// they were marked. One may come more than once.
    #[inline]
    pub fn containers(&self) -> &[ContainerId] {
        &self.containers
    }

    #[inline]
    pub(crate) fn item(&mut self, item: ItemId) {
        if self.is_on {
            self.items.push(item);
        }
    }

    #[inline]
    pub(crate) fn container(&mut self, container: ContainerId) {
        if self.is_on {
            self.containers.push(container);
        }
    }

    /// How many there are of each kind, to [go back to](Self::truncate).
    #[inline]
    pub(crate) fn lengths(&self) -> (usize, usize) {
        (self.items.len(), self.containers.len())
    }

    pub(crate) fn truncate(&mut self, (items, containers): (usize, usize)) {
        self.items.truncate(items);
        self.containers.truncate(containers);
    }

    #[inline]
    pub(crate) fn sort(&mut self) {
        if self.items.len() > 1 {
            self.items.sort_unstable();
            self.items.dedup();
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.items.clear();
        self.containers.clear();
    }
}
