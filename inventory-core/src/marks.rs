//! What may have changed, for code that keeps something in step with an inventory.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::{ContainerId, ItemId};

/// What may have changed since the marks were last [taken](crate::Inventory::take_marks). Keep one
/// and hand it in each time, so that its buffers are used again.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Marks {
    items: Vec<ItemId>,
    containers: Vec<ContainerId>,
}

impl Marks {
    /// No marks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each item whose owner, placement, units, counters, instance object or existence may have
    /// changed: once, lowest id first.
    #[inline]
    pub fn items(&self) -> &[ItemId] {
        &self.items
    }

    /// Each container that has appeared, vanished, or changed its weight or owner: once, in the
    /// order they were marked.
    #[inline]
    pub fn containers(&self) -> &[ContainerId] {
        &self.containers
    }

    /// Whether nothing is marked.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.containers.is_empty()
    }
}

/// The marks that wait inside an inventory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marker {
    pub(crate) is_on: bool,
    items: Distinct<ItemId>,
    containers: Distinct<ContainerId>,
}

impl Marker {
    #[inline]
    pub(crate) fn item(&mut self, item: ItemId) {
        if self.is_on {
            self.items.add(item);
        }
    }

    #[inline]
    pub(crate) fn container(&mut self, container: ContainerId) {
        if self.is_on {
            self.containers.add(container);
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.items.list.is_empty() && self.containers.list.is_empty()
    }

    #[inline]
    pub(crate) fn take(&mut self, marks: &mut Marks) {
        self.items.take(&mut marks.items);
        self.containers.take(&mut marks.containers);
        marks.items.sort_unstable();
    }
}

/// A list without repeats. The usual few entries are searched, which is cheaper than hashing them.
#[derive(Clone, Debug)]
struct Distinct<T> {
    list: Vec<T>,
    /// The entries after the first [`SEARCHED`].
    later: FxHashSet<T>,
}

const SEARCHED: usize = 16;

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { list: Vec::new(), later: FxHashSet::default() }
    }
}

impl<T: Copy + Eq + Hash> Distinct<T> {
    #[inline]
    fn add(&mut self, entry: T) {
        if self.list.len() >= SEARCHED {
            self.add_later(entry);
        } else if !self.list.contains(&entry) {
            self.list.push(entry);
        }
    }

    #[cold]
    fn add_later(&mut self, entry: T) {
        if !self.list[..SEARCHED].contains(&entry) && self.later.insert(entry) {
            self.list.push(entry);
        }
    }

    #[inline]
    fn take(&mut self, into: &mut Vec<T>) {
        if !self.later.is_empty() {
            self.later.clear();
        }
        into.clear();
        std::mem::swap(&mut self.list, into);
    }
}
