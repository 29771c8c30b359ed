//! The free slots that lie before a container's last pile.

use std::collections::VecDeque;

/// Lowest first. That is the one that is filled next, and often the one that was freed last.
#[derive(Clone, Debug, Default)]
pub(super) struct Gaps(VecDeque<u32>);

impl Gaps {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The first at or after `from`.
    #[inline(always)]
    pub(super) fn first_from(&self, from: usize) -> Option<usize> {
        self.0.get(self.count_below(from)).map(|&gap| gap as usize)
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, slot: usize) {
        match self.count_below(slot) {
            0 => self.0.push_front(slot as u32),
            at => self.0.insert(at, slot as u32),
        }
    }

    /// Removes one that is there.
    #[inline(always)]
    pub(super) fn remove(&mut self, slot: usize) {
        _ = match self.count_below(slot) {
            0 => self.0.pop_front(),
            at => self.0.remove(at),
        }
    }

    #[inline(always)]
    fn count_below(&self, slot: usize) -> usize {
        #[inline(never)]
        fn search(gaps: &VecDeque<u32>, slot: usize) -> usize {
            gaps.partition_point(|&gap| (gap as usize) < slot)
        }
        self.0
            .front()
            .filter(|&&first| (first as usize) < slot)
            .map_or(0, |_| search(&self.0, slot))
    }
}
