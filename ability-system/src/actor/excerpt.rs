//! The actors of a fork: copies of a few, and a note of the others that were looked for.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Actor;

#[derive(Debug, Default)]
pub(super) struct Excerpt {
    /// Sorted by index.
    copies: Vec<(u32, Box<Actor>)>,
    /// Above every index here, and in the system that this was copied from.
    pub(super) end: u32,
    /// Even a read can look for an actor, and a system must be `Sync`.
    missed: Mutex<BTreeSet<u32>>,
}

impl Excerpt {
    pub(super) fn ending_at(end: u32) -> Self {
        Self { end, ..Self::default() }
    }

    /// The indices that were looked for in vain.
    pub(super) fn missed(&self) -> MutexGuard<'_, BTreeSet<u32>> {
        self.missed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn search(&self, index: u32) -> Result<usize, usize> {
        self.copies.binary_search_by_key(&index, |copy| copy.0)
    }

    fn position(&self, index: u32) -> Option<usize> {
        self.search(index).inspect_err(|_| _ = self.missed().insert(index)).ok()
    }

    pub(super) fn at(&self, index: u32) -> Option<&Actor> {
        Some(&self.copies[self.position(index)?].1)
    }

    pub(super) fn at_mut(&mut self, index: u32) -> Option<&mut Actor> {
        let at = self.position(index)?;
        Some(&mut self.copies[at].1)
    }

    pub(super) fn put(&mut self, actor: Box<Actor>) {
        let index = actor.id.index();
        self.end = self.end.max(index + 1);
        match self.search(index) {
            Ok(at) => self.copies[at].1 = actor,
            Err(at) => self.copies.insert(at, (index, actor)),
        }
    }

    pub(super) fn clear(&mut self, index: u32) {
        self.copies.retain(|copy| copy.0 != index);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Actor> {
        self.copies.iter().map(|copy| &*copy.1)
    }
}

impl Clone for Excerpt {
    fn clone(&self) -> Self {
        Self { copies: self.copies.clone(), end: self.end, missed: self.missed().clone().into() }
    }
}
