//! Entries listed by instant.
//!
//! A game sets its timers at the ends of ticks, so many share an instant, and only the instants
//! need to be kept in order. All lists are linked through one vector: memory follows the number
//! of entries, however they are spread.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use rustc_hash::FxHashMap;

use crate::time::Nanos;

/// Ends a list. It is past the end of any vector of links.
const END: u32 = u32::MAX;

/// Up to four entries of one instant, which then cost one wait for memory and not four.
#[derive(Clone, Copy, Debug)]
struct Link<T> {
    entries: [T; 4],
    len: u32,
    next: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Calendar<T> {
    instants: BinaryHeap<Reverse<Nanos>>,
    /// The newest link of each instant.
    heads: FxHashMap<Nanos, u32>,
    links: Vec<Link<T>>,
    /// The head of the list of unused links.
    free: u32,
    len: usize,
}

impl<T> Default for Calendar<T> {
    fn default() -> Self {
        let (instants, heads, links) = Default::default();
        Self { instants, heads, links, free: END, len: 0 }
    }
}

impl<T: Copy> Calendar<T> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The earliest instant.
    #[inline]
    pub(super) fn first(&self) -> Option<Nanos> {
        self.instants.peek().map(|first| first.0)
    }

    #[inline]
    pub(super) fn push(&mut self, at: Nanos, entry: T) {
        self.len += 1;
        let head = self.heads.entry(at).or_insert_with(|| {
            self.instants.push(Reverse(at));
            END
        });
        if let Some(link) = self.links.get_mut(*head as usize)
            && let Some(room) = link.entries.get_mut(link.len as usize)
        {
            *room = entry;
            link.len += 1;
            return;
        }
        let link = Link { entries: [entry; 4], len: 1, next: *head };
        if let Some(unused) = self.links.get_mut(self.free as usize) {
            *head = mem::replace(&mut self.free, mem::replace(unused, link).next);
        } else {
            *head = self.links.len() as u32;
            self.links.push(link);
        }
    }

    /// Takes the earliest instant unless it is after `until`, and adds its entries to `taken`,
    /// newest first.
    pub(super) fn pop(&mut self, until: Nanos, taken: &mut Vec<T>) -> Option<Nanos> {
        let at = self.first().filter(|&at| at <= until)?;
        self.instants.pop();
        let mut next = self.heads.remove(&at)?;
        while let Some(link) = self.links.get_mut(next as usize) {
            taken.extend(link.entries[..link.len as usize].iter().rev());
            self.len -= link.len as usize;
            next = mem::replace(&mut link.next, mem::replace(&mut self.free, next));
        }
        Some(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instants_come_in_order_and_their_links_are_used_again() {
        let mut calendar = Calendar::default();
        for _ in 0..3 {
            "abcdef".chars().zip([5, 2, 5, 5, 5, 5]).for_each(|(it, at)| calendar.push(at, it));
            let mut taken = Vec::new();
            let instants = [1, 4, 4, 5].map(|until| calendar.pop(until, &mut taken));
            assert_eq!(instants, [None, Some(2), None, Some(5)]);
            assert_eq!(String::from_iter(taken), "bfedca");
        }
        assert_eq!((calendar.len(), calendar.links.len()), (0, 3));
    }
}
