//! Values under small keys, which can also be found by their ids.
//!
//! This does the work of a slot map and a hash map in half the instructions and less memory. The
//! keys never leave the crate and none outlives its value, so they need no versions, and the index
//! holds only keys, as each value has its id.

use std::fmt;
use std::marker::PhantomData;
use std::mem;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// A value with an id that never changes.
pub(crate) trait Row {
    type Id: Copy + Eq;

    fn id(&self) -> Self::Id;

    /// A number that few other ids have.
    fn number(id: Self::Id) -> u64;
}

/// One more than an index, which leaves room for `None`.
pub(crate) struct Key<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Key<T> {
    #[inline(always)]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    /// A freed value stays until its key is used again.
    values: Vec<T>,
    /// By the hash of an id: the first listed value that has it. There is one for each value.
    buckets: Vec<Option<Key<T>>>,
    /// Beside `values`: the next in the same bucket or, after a freed one, the next that is freed.
    next: Vec<Option<Key<T>>>,
    free: Option<Key<T>>,
}

impl<T: Row> Table<T> {
    #[inline(always)]
    fn bucket(&self, id: T::Id) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let high = T::number(id).wrapping_mul(GOLDEN) >> 32;
        ((high * self.buckets.len() as u64) >> 32) as usize
    }

    /// The listed value that has this id.
    #[inline(always)]
    pub(crate) fn find(&self, id: T::Id) -> Option<Key<T>> {
        let mut key = (*self.buckets.get(self.bucket(id))?)?;
        while self[key].id() != id {
            key = self.next[key.index()]?;
        }
        Some(key)
    }

    /// Adds and lists a value, whose id no listed one may have.
    #[inline(always)]
    pub(crate) fn insert(&mut self, value: T) -> Key<T> {
        let key = match self.free {
            Some(key) => {
                self.free = self.next[key.index()];
                self[key] = value;
                key
            }
            None => {
                let key = self.add_key();
                self.values.push(value);
                key
            }
        };
        self.list(key);
        key
    }

    /// Makes room for one more value.
    #[inline(never)]
    fn add_key(&mut self) -> Key<T> {
        let len = self.values.len();
        if len == self.values.capacity() {
            self.values.reserve_exact(8 + len / 8);
            self.next.reserve_exact(8 + len / 8);
        }
        if len == self.buckets.len() {
            for mut first in mem::replace(&mut self.buckets, vec![None; 2 * len.max(4)]) {
                while let Some(key) = first {
                    first = self.next[key.index()];
                    self.list(key);
                }
            }
        }
        self.next.push(None);
        let number = u32::try_from(len + 1).ok().and_then(NonZeroU32::new);
        Key(number.expect("memory runs out before keys do"), PhantomData)
    }

    /// Lets a value that is not listed be found.
    #[inline(always)]
    pub(crate) fn list(&mut self, key: Key<T>) {
        let bucket = self.bucket(self[key].id());
        self.next[key.index()] = self.buckets[bucket].replace(key);
    }

    /// Keeps a listed value from being found. Its key still works.
    #[inline(always)]
    pub(crate) fn unlist(&mut self, key: Key<T>) {
        let (bucket, after) = (self.bucket(self[key].id()), self.next[key.index()]);
        let mut link = &mut self.buckets[bucket];
        while let Some(other) = link.filter(|&other| other != key) {
            link = &mut self.next[other.index()];
        }
        *link = after;
    }

    /// Frees a key that is not listed, and lends its value one last time, to let go of what that
    /// holds.
    #[inline(always)]
    pub(crate) fn free(&mut self, key: Key<T>) -> &mut T {
        self.next[key.index()] = self.free.replace(key);
        &mut self[key]
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { values: Vec::new(), buckets: Vec::new(), next: Vec::new(), free: None }
    }
}

impl<T> Index<Key<T>> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, key: Key<T>) -> &T {
        &self.values[key.index()]
    }
}

impl<T> IndexMut<Key<T>> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, key: Key<T>) -> &mut T {
        &mut self.values[key.index()]
    }
}

// Derived, these would ask the same of `T`.

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Key<T> {}

/// The key of nothing.
impl<T> Default for Key<T> {
    fn default() -> Self {
        Self(NonZeroU32::MAX, PhantomData)
    }
}

impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Every eight ids collide.
    impl Row for u64 {
        type Id = u64;

        fn id(&self) -> u64 {
            *self
        }

        fn number(id: u64) -> u64 {
            id / 8
        }
    }

    #[test]
    fn just_the_listed_values_are_found_as_the_table_grows_and_keys_are_used_again() {
        let (mut table, mut model) = (Table::default(), BTreeMap::new());
        let hidden = table.insert(1_000);
        table.unlist(hidden);
        for turn in 0..2_000_u64 {
            let id = turn * turn % 211;
            match model.remove(&id) {
                Some(key) => {
                    table.unlist(key);
                    assert_eq!(*table.free(key), id);
                }
                None => _ = model.insert(id, table.insert(id)),
            }
            assert!((0..211).all(|id| table.find(id) == model.get(&id).copied()));
        }
        assert!(table.values.len() <= 107);
        assert_eq!(table.find(1_000), None);
        table.list(hidden);
        assert_eq!(table.find(1_000), Some(hidden));
    }
}
