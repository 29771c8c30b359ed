//! Values under small keys, which can also be found by their ids.
//!
//! This does the work of a slot map and a hash map in half the instructions and less memory. A game
//! never sees a key and none outlives its value, so they need no versions, and the index
//! holds only keys, as each value has its id.

use std::fmt;
use std::iter::successors;
use std::marker::PhantomData;
use std::mem;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// A value with an id that never changes.
pub trait Row {
    /// What it is found by.
    type Id: Copy + Eq;

    /// Its id.
    fn id(&self) -> Self::Id;

    /// A number that few other ids have.
    fn number(id: Self::Id) -> u32;
}

/// One more than an index, which leaves room for `None`.
pub struct Key<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Key<T> {
    #[inline(always)]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The values, and an index of those that are *listed*.
#[derive(Clone, Debug)]
pub struct Table<T> {
    /// A freed value stays until its key is used again.
    values: Vec<T>,
    /// By the hash of an id: the first listed value that has it. There are no fewer than values.
    buckets: Vec<Option<Key<T>>>,
    /// Beside `values`: the next in the same bucket or, after a freed one, the next that is freed.
    next: Vec<Option<Key<T>>>,
    free: Option<Key<T>>,
}

impl<T: Row> Table<T> {
    #[inline(always)]
    fn bucket(&self, id: T::Id) -> usize {
        const GOLDEN: u32 = 0x9e37_79b9;
        let hash = u64::from(T::number(id).wrapping_mul(GOLDEN));
        ((hash * self.buckets.len() as u64) >> 32) as usize
    }

    /// The listed value that has this id.
    #[inline(always)]
    pub fn find(&self, id: T::Id) -> Option<Key<T>> {
        let first = (*self.buckets.get(self.bucket(id))?)?;
        if self[first].id() == id { Some(first) } else { self.find_after(first, id) }
    }

    #[cold]
    fn find_after(&self, first: Key<T>, id: T::Id) -> Option<Key<T>> {
        self.chain(self.next[first.index()]).find(|&key| self[key].id() == id)
    }

    fn chain(&self, first: Option<Key<T>>) -> impl Iterator<Item = Key<T>> {
        successors(first, |key| self.next[key.index()])
    }

    /// The same, as the value.
    #[inline(always)]
    pub fn get(&self, id: T::Id) -> Option<&T> {
        self.find(id).map(|key| &self[key])
    }

    /// Every listed value, in an order that no result may depend on.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.buckets.iter().flat_map(|&first| self.chain(first)).map(|key| &self[key])
    }

    /// Adds and lists a value, whose id no listed one may have. It is made where it stays.
    #[inline(always)]
    pub fn insert_with(&mut self, make: impl FnOnce() -> T) -> Key<T> {
        let Some(key) = self.free else { return self.append(make()) };
        let place = &mut self[key];
        *place = make();
        let id = place.id();
        let bucket = self.bucket(id);
        self.free = mem::replace(&mut self.next[key.index()], self.buckets[bucket].replace(key));
        key
    }

    #[cold]
    fn append(&mut self, value: T) -> Key<T> {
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
        let key = Key(number.expect("memory runs out before keys do"), PhantomData);
        self.values.push(value);
        self.list(key);
        key
    }

    /// Lets a value that is not listed be found.
    pub fn list(&mut self, key: Key<T>) {
        let bucket = self.bucket(self[key].id());
        self.next[key.index()] = self.buckets[bucket].replace(key);
    }

    /// Keeps a listed value from being found. Its key still works.
    #[inline(always)]
    pub fn unlist(&mut self, key: Key<T>) {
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
    pub fn free(&mut self, key: Key<T>) -> &mut T {
        self.next[key.index()] = self.free.replace(key);
        &mut self[key]
    }

    /// Unlists and frees the value that has this id, and lends it one last time.
    pub fn remove(&mut self, id: T::Id) -> Option<&mut T> {
        let key = self.find(id)?;
        self.unlist(key);
        Some(self.free(key))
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

        fn number(id: u64) -> u32 {
            id as u32 / 8
        }
    }

    #[test]
    fn just_the_listed_values_are_found_as_the_table_grows_and_keys_are_used_again() {
        let (mut table, mut model) = (Table::default(), BTreeMap::new());
        let hidden = table.insert_with(|| 1_000);
        table.unlist(hidden);
        for turn in 0..2_000_u64 {
            let id = turn * turn % 211;
            match model.remove(&id) {
                Some(_) => assert_eq!(table.remove(id).copied(), Some(id)),
                None => _ = model.insert(id, table.insert_with(|| id)),
            }
            assert!((0..211).all(|id| table.find(id) == model.get(&id).copied()));
        }
        assert!(table.values.len() <= 107);
        assert_eq!(table.iter().count(), model.len());
        assert_eq!(table.find(1_000), None);
        table.list(hidden);
        assert_eq!(table.find(1_000), Some(hidden));
    }
}
