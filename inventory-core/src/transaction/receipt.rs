//! What a committed transaction did.

use smallvec::SmallVec;

use crate::{ExtractedItem, ItemId};

/// The result of each operation of a committed transaction. They are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    pub(crate) outcomes: SmallVec<[Outcome; 2]>,
    pub(crate) extracted: Vec<(usize, ExtractedItem)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub(crate) item: Option<ItemId>,
    pub(crate) rest: u64,
}

impl Receipt {
    /// The pile that an operation left its units in, or changed.
    ///
    /// | Operation | Pile |
    /// |---|---|
    /// | give | the first new one, else the first that was topped up |
    /// | transfer | the one that moved, or if that was used up, the first that was topped up |
    /// | split, merge | the one that got the units |
    /// | swap | the first |
    /// | take, destroy, extract, select | none |
    #[inline]
    pub fn item(&self, operation: usize) -> Option<ItemId> {
        self.outcomes.get(operation)?.item
    }

    /// The units that a partial give had no room for.
    pub fn rest(&self, operation: usize) -> u64 {
        self.outcomes.get(operation).map_or(0, |outcome| outcome.rest)
    }

    /// The pile that an extract removed.
    pub fn extracted(&self, operation: usize) -> Option<&ExtractedItem> {
        let at = self.extracted.binary_search_by_key(&operation, |entry| entry.0).ok()?;
        Some(&self.extracted[at].1)
    }

    /// Every pile that was extracted, in order.
    pub fn into_extracted(self) -> impl Iterator<Item = ExtractedItem> {
        self.extracted.into_iter().map(|(_, item)| item)
    }
}
