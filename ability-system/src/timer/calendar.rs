//! Entries listed by the moment when they are due.
//!
//! A game sets its timers at the ends of ticks, so many share a moment. Those are gathered in one
//! list, and only the lists are kept in order. All are linked through one vector: memory follows
//! the number of entries, however they are spread.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::Phase;
use crate::time::Nanos;

/// Ends a list. It is past the end of any vector of links.
const END: u32 = u32::MAX;

/// So many timers make a link two cache lines long.
const PER_LINK: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub(super) at: Nanos,
    pub(super) phase: Phase,
}

#[derive(Clone, Debug)]
#[repr(C, align(128))]
struct Link<T> {
    // The moment, in parts that leave no padding. An unused link has no phase.
    at: Nanos,
    phase: Option<Phase>,
    len: u8,
    next: u32,
    entries: [T; PER_LINK],
}

#[derive(Clone, Debug)]
pub(super) struct Calendar<T> {
    /// The first link of each list.
    lists: BinaryHeap<Reverse<(Moment, u32)>>,
    /// By the hash of a moment: the link that was last begun for it. This is only a cache. A
    /// moment that has lost its place here begins another list.
    tails: Vec<u32>,
    links: Vec<Link<T>>,
    /// The head of the list of unused links.
    free: u32,
    in_use: usize,
}

impl<T> Default for Calendar<T> {
    fn default() -> Self {
        let (lists, tails, links) = Default::default();
        Self { lists, tails, links, free: END, in_use: 0 }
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
    fn tail(&mut self, moment: Moment) -> Option<&mut Link<T>> {
        let link = *self.tails.get(self.hash(moment))?;
        let link = self.links.get_mut(link as usize)?;
        (link.at == moment.at && link.phase == Some(moment.phase)).then_some(link)
    }

    /// Adds an entry if that needs no further link, and says whether it did.
    #[inline(always)]
    pub(super) fn push_within(&mut self, moment: Moment, entry: T) -> bool {
        let Some(link) = self.tail(moment) else { return false };
        let Some(room) = link.entries.get_mut(usize::from(link.len)) else { return false };
        *room = entry;
        link.len += 1;
        true
    }

    /// Adds an entry in a link of its own.
    pub(super) fn push_link(&mut self, moment: Moment, entry: T) {
        let (at, phase) = (moment.at, Some(moment.phase));
        let new = self.free.min(self.links.len() as u32);
        match self.tail(moment) {
            Some(tail) => tail.next = new,
            None => self.lists.push(Reverse((moment, new))),
        }
        if let Some(link) = self.links.get_mut(new as usize) {
            self.free = mem::replace(&mut link.next, END);
            (link.at, link.phase, link.len, link.entries[0]) = (at, phase, 1, entry);
        } else {
            self.links.push(Link { at, phase, len: 1, next: END, entries: [entry; PER_LINK] });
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
            && let Some(Reverse((_, mut next))) = self.lists.pop()
        {
            while let Some(link) = self.links.get_mut(next as usize) {
                taken.extend_from_slice(&link.entries[..link.len.into()]);
                link.phase = None;
                next = mem::replace(&mut link.next, mem::replace(&mut self.free, next));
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
        assert!(calendar.links.len() < 2_500, "{} links", calendar.links.len());
    }
}
