//! Values under small keys, which can also be found by their ids.
//!
//! This does the work of a slot map and a hash map in half the instructions and less memory. No key
//! outlives its value, so keys need no versions. The index holds only keys, as each value has its id.

use std::hash::{Hash, Hasher};
use std::iter::successors;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::{fmt, mem};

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
    /// The key of no value.
    pub(crate) const NONE: Self = Self(NonZeroU32::MAX, PhantomData);

    #[inline(always)]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The values, and an index of those that are *listed*.
#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    entries: Vec<Entry<T>>,
    /// By the hash of an id: the first listed value that has it. There are no fewer than entries.
    buckets: Vec<Option<Key<T>>>,
    /// The first entry with no value.
    free: Option<Key<T>>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    value: Option<T>,
    /// The next in the same bucket or, if this one has no value, the next that has none.
    next: Option<Key<T>>,
}

impl<T: Row> Table<T> {
    #[inline(always)]
    fn bucket(&self, id: T::Id) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = u128::from(T::number(id).wrapping_mul(GOLDEN));
        ((hash * self.buckets.len() as u128) >> 64) as usize
    }

    /// The key of the listed value that has this id.
    #[inline(always)]
    pub(crate) fn find(&self, id: T::Id) -> Option<Key<T>> {
        let mut key = (*self.buckets.get(self.bucket(id))?)?;
        while self[key].id() != id {
            key = self.entries[key.index()].next?;
        }
        Some(key)
    }

    /// The value of a key, unless it has been freed.
    pub(crate) fn get_mut(&mut self, key: Key<T>) -> Option<&mut T> {
        self.entries.get_mut(key.index())?.value.as_mut()
    }

    /// The values of two keys, unless those are the same.
    #[inline(always)]
    pub(crate) fn pair_mut(&mut self, first: Key<T>, second: Key<T>) -> Option<(&mut T, &mut T)> {
        let [first, second] =
            self.entries.get_disjoint_mut([first.index(), second.index()]).ok()?;
        first.value.as_mut().zip(second.value.as_mut())
    }

    /// Every listed value with its key, in an order that no result may depend on.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key<T>, &T)> {
        let chain = |&first| successors(first, |key: &Key<T>| self.entries[key.index()].next);
        self.buckets.iter().flat_map(chain).map(|key| (key, &self[key]))
    }

    /// Makes room for so many more values.
    pub(crate) fn reserve(&mut self, more: usize) {
        self.entries.reserve(more);
        let wanted = self.entries.len() + more;
        if wanted > self.buckets.len() {
            let buckets = vec![None; (2 * wanted).next_power_of_two()];
            for mut first in mem::replace(&mut self.buckets, buckets) {
                while let Some(key) = first {
                    first = self.entries[key.index()].next;
                    self.list(key);
                }
            }
        }
    }

    /// Adds and lists a value, whose id no listed one may have.
    #[inline(always)]
    pub(crate) fn insert(&mut self, value: T) -> (Key<T>, &mut T) {
        let key = self.free.unwrap_or_else(|| self.grow());
        let bucket = self.bucket(value.id());
        let entry = &mut self.entries[key.index()];
        self.free = mem::replace(&mut entry.next, self.buckets[bucket].replace(key));
        (key, entry.value.insert(value))
    }

    /// Adds an entry with no value.
    #[inline(never)]
    fn grow(&mut self) -> Key<T> {
        self.reserve(1);
        self.entries.push(Entry { value: None, next: None });
        let number = u32::try_from(self.entries.len()).ok().and_then(NonZeroU32::new);
        Key(number.expect("memory runs out before keys do"), PhantomData)
    }

    /// Lets a value that is not listed be found.
    pub(crate) fn list(&mut self, key: Key<T>) {
        let bucket = self.bucket(self[key].id());
        self.entries[key.index()].next = self.buckets[bucket].replace(key);
    }

    /// Keeps a value from being found by its id. Its key still works.
    #[inline(always)]
    pub(crate) fn unlist(&mut self, key: Key<T>) {
        let (bucket, after) = (self.bucket(self[key].id()), self.entries[key.index()].next);
        let mut link = &mut self.buckets[bucket];
        while let Some(other) = *link {
            if other == key {
                *link = after;
                return;
            }
            link = &mut self.entries[other.index()].next;
        }
    }

    /// Unlists and frees a value.
    #[inline(always)]
    pub(crate) fn remove(&mut self, key: Key<T>) {
        self.unlist(key);
        self.free(key);
    }

    /// Drops a value that is not listed.
    #[inline(always)]
    pub(crate) fn free(&mut self, key: Key<T>) {
        let entry = &mut self.entries[key.index()];
        entry.next = self.free.replace(key);
        entry.value = None;
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: Vec::new(), free: None }
    }
}

const OUTLIVED: &str = "no key outlives its value";

impl<T> Index<Key<T>> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, key: Key<T>) -> &T {
        self.entries[key.index()].value.as_ref().expect(OUTLIVED)
    }
}

impl<T> IndexMut<Key<T>> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, key: Key<T>) -> &mut T {
        self.entries[key.index()].value.as_mut().expect(OUTLIVED)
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

impl<T> Hash for Key<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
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
        let hidden = table.insert(1_000).0;
        table.unlist(hidden);
        for turn in 0..2_000_u64 {
            let id = turn * turn % 211;
            if let Some(key) = model.remove(&id) {
                table.remove(key);
                assert_eq!(table.get_mut(key), None);
            } else {
                model.insert(id, table.insert(id).0);
            }
            assert!((0..211).all(|id| table.find(id) == model.get(&id).copied()));
        }
        assert!(table.entries.len() <= 107);
        assert_eq!(table.iter().count(), model.len());
        assert_eq!(table.find(1_000), None);
        table.list(hidden);
        assert_eq!(table.find(1_000), Some(hidden));
    }
}
