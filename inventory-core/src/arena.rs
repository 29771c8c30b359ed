//! Values under small keys that are used again.
//!
//! A slot map would check a version at every access. These keys never leave the crate, and none
//! outlives its value.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// One more than an index, which leaves room for `None`.
pub(crate) struct Key<T>(NonZeroU32, PhantomData<fn() -> T>);

#[derive(Clone, Debug)]
pub(crate) struct Arena<T> {
    /// A freed value stays until its key is used again.
    values: Vec<T>,
    free: Vec<Key<T>>,
}

impl<T> Arena<T> {
    #[inline]
    pub(crate) fn insert(&mut self, value: T) -> Key<T> {
        if let Some(key) = self.free.pop() {
            self[key] = value;
            return key;
        }
        if self.values.len() == self.values.capacity() {
            self.values.reserve_exact(8 + self.values.len() / 4);
        }
        self.values.push(value);
        let number = u32::try_from(self.values.len()).ok().and_then(NonZeroU32::new);
        Key(number.expect("memory runs out before keys do"), PhantomData)
    }

    /// Frees a key, and lends its value one last time, to let go of what that holds.
    #[inline]
    pub(crate) fn free(&mut self, key: Key<T>) -> &mut T {
        self.free.push(key);
        &mut self[key]
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { values: Vec::new(), free: Vec::new() }
    }
}

impl<T> Index<Key<T>> for Arena<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, key: Key<T>) -> &T {
        &self.values[key.0.get() as usize - 1]
    }
}

impl<T> IndexMut<Key<T>> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, key: Key<T>) -> &mut T {
        &mut self.values[key.0.get() as usize - 1]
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
