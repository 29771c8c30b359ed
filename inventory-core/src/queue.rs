//! Events that wait for the game.

use crate::InventoryEvent;

/// The events that have not been drained, oldest first. Each has a stamp, by which `inventory-gas`
/// puts it in order among the events of an ability system.
#[derive(Clone, Debug)]
pub struct StampedEvents {
    /// Only the newest `limit` are waiting. Older ones count as dropped, and are removed in bulk.
    pub(crate) raised: Vec<(u64, InventoryEvent)>,
    /// The stamp that the next events get.
    pub stamp: u64,
    limit: usize,
    removed: u64,
}

impl StampedEvents {
    /// The push never has to grow, so the compiler builds the event in the vector.
    #[inline(always)]
    pub(crate) fn push(&mut self, event: InventoryEvent) {
        let event = std::mem::ManuallyDrop::new(event);
        while self.raised.len() == self.raised.capacity() {
            self.raised.reserve(1);
        }
        self.raised.push((self.stamp, std::mem::ManuallyDrop::into_inner(event)));
    }

    /// The waiting events, each after its stamp.
    #[inline]
    pub fn waiting(&mut self) -> &mut Vec<(u64, InventoryEvent)> {
        if self.raised.len() > self.limit {
            self.remove_dropped();
        }
        &mut self.raised
    }

    #[cold]
    fn remove_dropped(&mut self) {
        self.removed += self.raised.drain(..self.excess()).len() as u64;
    }

    /// Frees the dropped events, once there are enough to be worth moving the others. Call this
    /// only when a change is final, so that a refused transaction pushes no event out.
    #[inline]
    pub(crate) fn trim(&mut self) {
        if self.raised.len() > self.limit && self.excess() > self.limit / 4 {
            self.remove_dropped();
        }
    }

    pub(crate) fn set_limit(&mut self, limit: usize) {
        self.waiting();
        self.limit = limit;
    }

    pub(crate) fn dropped(&self) -> u64 {
        self.removed + self.excess() as u64
    }

    #[inline]
    fn excess(&self) -> usize {
        self.raised.len().saturating_sub(self.limit)
    }
}

impl Default for StampedEvents {
    fn default() -> Self {
        Self { raised: Vec::new(), stamp: 0, limit: 65_536, removed: 0 }
    }
}
