//! Entries listed by the moment when they are due.
//!
//! A game sets its timers at the ends of ticks, so many share a moment. Those are gathered in one
//! list, and only the lists are kept in order. Lists are chains of links from one pool: memory
//! follows the number of entries, however they are spread.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::Phase;
use super::prefetch::prefetch;
use crate::time::Nanos;

/// Ends a list. It is past the end of any vector of links.
const END: u32 = u32::MAX;

/// So many timers fill two cache lines.
const PER_LINK: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub(super) at: Nanos,
    pub(super) phase: Phase,
}

/// The moment of a link and how many entries it has, in parts that leave no padding.
#[derive(Clone, Copy, Debug)]
struct Label {
    at: Nanos,
    /// An unused link has none.
    phase: Option<Phase>,
    len: u8,
}

#[derive(Clone, Debug)]
#[repr(align(64))]
struct Entries<T>([T; PER_LINK]);

#[derive(Clone, Debug)]
pub(super) struct Calendar<T> {
    /// The first link of each list.
    lists: BinaryHeap<Reverse<(Moment, u32)>>,
    /// By the hash of a moment: the link that was last begun for it. This is only a cache. A
    /// moment that has lost its place here begins another list.
    tails: Vec<u32>,
    // The parts of each link. Apart, the small ones stay in the cache, so that following a chain or
    // adding to it never waits for entries.
    next: Vec<u32>,
    labels: Vec<Label>,
    entries: Vec<Entries<T>>,
    /// The head of the list of unused links.
    free: u32,
    in_use: usize,
}

impl<T> Default for Calendar<T> {
    fn default() -> Self {
        let (lists, tails, next, labels, entries) = Default::default();
        Self { lists, tails, next, labels, entries, free: END, in_use: 0 }
    }
}

impl<T: Copy> Calendar<T> {
    /// How many links are in use.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.in_use
    }

    /// The earliest moment.
    #[inline]
    pub(super) fn first(&self) -> Option<Moment> {
        self.lists.peek().map(|first| first.0.0)
    }

    #[inline]
    fn hash(&self, Moment { at, phase }: Moment) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let high = at.wrapping_add(phase as u64).wrapping_mul(GOLDEN) >> 32;
        ((high * self.tails.len() as u64) >> 32) as usize
    }

    /// The last link of a list for this moment, if the cache has one.
    #[inline(always)]
    fn tail(&self, moment: Moment) -> Option<usize> {
        let link = *self.tails.get(self.hash(moment))? as usize;
        let label = self.labels.get(link)?;
        (label.at == moment.at && label.phase == Some(moment.phase)).then_some(link)
    }

    /// Adds an entry if that needs no further link, and says whether it did.
    #[inline(always)]
    pub(super) fn push_within(&mut self, moment: Moment, entry: T) -> bool {
        let Some(link) = self.tail(moment) else { return false };
        let len = &mut self.labels[link].len;
        let Some(room) = self.entries[link].0.get_mut(usize::from(*len)) else { return false };
        *len += 1;
        *room = entry;
        true
    }

    /// Adds an entry in a link of its own.
    pub(super) fn push_link(&mut self, moment: Moment, entry: T) {
        let label = Label { at: moment.at, phase: Some(moment.phase), len: 1 };
        let new = self.free.min(self.next.len() as u32);
        match self.tail(moment) {
            Some(tail) => self.next[tail] = new,
            None => self.lists.push(Reverse((moment, new))),
        }
        if let Some(next) = self.next.get_mut(new as usize) {
            self.free = mem::replace(next, END);
            (self.labels[new as usize], self.entries[new as usize].0[0]) = (label, entry);
        } else {
            self.next.push(END);
            self.labels.push(label);
            self.entries.push(Entries([entry; PER_LINK]));
        }
        self.in_use += 1;
        if self.tails.len() < 4 * self.lists.len() {
            self.tails = vec![END; 8 * self.lists.len().max(8)];
        }
        let hash = self.hash(moment);
        self.tails[hash] = new;
    }

    /// Takes the earliest moment unless it is after `until`, and adds its entries to `taken`.
    pub(super) fn pop(&mut self, until: Nanos, taken: &mut Vec<T>) -> Option<Moment> {
        let moment = self.first().filter(|first| first.at <= until)?;
        while self.first() == Some(moment)
            && let Some(Reverse((_, mut link))) = self.lists.pop()
        {
            let mut ahead = link as usize;
            while let Some((&next, entries)) = self.next.get(ahead).zip(self.entries.get(ahead)) {
                prefetch(entries);
                prefetch(&entries.0[PER_LINK - 1]);
                ahead = next as usize;
            }
            while let Some(next) = self.next.get_mut(link as usize) {
                let label = &mut self.labels[link as usize];
                let len = taken.len() + usize::from(label.len);
                // A copy of a fixed size is a few instructions, and need not wait for the label.
                taken.extend_from_slice(&self.entries[link as usize].0);
                taken.truncate(len);
                label.phase = None;
                link = mem::replace(next, mem::replace(&mut self.free, link));
                self.in_use -= 1;
            }
        }
        Some(moment)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_come_in_order_with_all_their_entries_and_links_are_used_again() {
        let moment = |entry: u64| Moment {
            at: entry * 37 % 101 * 1_000,
            phase: if entry.is_multiple_of(3) { Phase::Period } else { Phase::End },
        };
        let mut expected = Vec::from_iter((0..5_000).map(|entry| (moment(entry), entry)));
        expected.sort_unstable();

        let mut calendar = Calendar::default();
        for _ in 0..5 {
            for entry in 0..5_000 {
                if !calendar.push_within(moment(entry), entry) {
                    calendar.push_link(moment(entry), entry);
                }
            }
            let (mut found, mut taken) = (Vec::new(), Vec::new());
            for until in [49_999, Nanos::MAX] {
                while let Some(moment) = calendar.pop(until, &mut taken) {
                    assert!(moment.at <= until);
                    taken.sort_unstable();
                    found.extend(taken.drain(..).map(|entry| (moment, entry)));
                }
            }
            assert_eq!(found, expected);
        }
        assert_eq!(calendar.size(), 0);
        assert!(calendar.next.len() < 2_500, "{} links", calendar.next.len());
    }
}
