//! Entries listed by instant.
//!
//! A game sets its timers at the ends of ticks, so many share an instant, and only the instants
//! need to be kept in order. All lists are linked through one vector: memory follows the number
//! of entries, however they are spread.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::{iter, mem};

use rustc_hash::FxHashMap;

use crate::time::Nanos;

/// Ends a list. It is past the end of any vector of links.
const END: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Calendar<T> {
    instants: BinaryHeap<Reverse<Nanos>>,
    /// The newest link of each instant.
    heads: FxHashMap<Nanos, u32>,
    /// An entry, and the link that follows it.
    links: Vec<(T, u32)>,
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
        let head = self.heads.entry(at).or_insert_with(|| {
            self.instants.push(Reverse(at));
            END
        });
        let link = (entry, *head);
        if let Some(unused) = self.links.get_mut(self.free as usize) {
            *head = mem::replace(&mut self.free, mem::replace(unused, link).1);
        } else {
            *head = self.links.len() as u32;
            self.links.push(link);
        }
        self.len += 1;
    }

    /// Takes the earliest instant unless it is after `until`, with its entries, newest first.
    /// They must all be read.
    pub(super) fn pop(&mut self, until: Nanos) -> Option<(Nanos, impl Iterator<Item = T>)> {
        let at = self.first().filter(|&at| at <= until)?;
        self.instants.pop();
        let mut next = self.heads.remove(&at)?;
        let entries = iter::from_fn(move || {
            let (entry, after) = self.links.get_mut(next as usize)?;
            next = mem::replace(after, mem::replace(&mut self.free, next));
            self.len -= 1;
            Some(*entry)
        });
        Some((at, entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instants_come_in_order_and_their_links_are_used_again() {
        let mut calendar = Calendar::default();
        for _ in 0..3 {
            [(5, 'a'), (2, 'b'), (5, 'c')].into_iter().for_each(|(at, it)| calendar.push(at, it));
            let mut pop = |until| calendar.pop(until).map(|(at, it)| (at, String::from_iter(it)));
            assert_eq!([pop(1), pop(4), pop(4)], [None, Some((2, "b".into())), None]);
            assert_eq!(pop(5), Some((5, "ca".into())));
        }
        assert_eq!((calendar.len(), calendar.links.len()), (0, 3));
    }
}
