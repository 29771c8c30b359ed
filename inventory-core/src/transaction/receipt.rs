//! What a committed transaction did.

use thin_vec::ThinVec;

use crate::{ExtractedItem, ItemId};

/// The result of each operation of a committed transaction. They are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// Apart, as most transactions have one operation.
    first: Outcome,
    later: ThinVec<Outcome>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Outcome {
    #[default]
    Nothing,
    Pile(ItemId),
    Given {
        pile: Option<ItemId>,
        rest: u64,
    },
    Extracted(ExtractedItem),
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
        match *self.outcome(operation)? {
            Outcome::Pile(item) => Some(item),
            Outcome::Given { pile, .. } => pile,
            _ => None,
        }
    }

    /// The units that a partial give had no room for.
    pub fn rest(&self, operation: usize) -> u64 {
        if let Some(&Outcome::Given { rest, .. }) = self.outcome(operation) { rest } else { 0 }
    }

    /// The pile that an extract removed.
    pub fn extracted(&self, operation: usize) -> Option<&ExtractedItem> {
        if let Outcome::Extracted(item) = self.outcome(operation)? { Some(item) } else { None }
    }

    /// Every pile that was extracted, in order.
    pub fn into_extracted(self) -> impl Iterator<Item = ExtractedItem> {
        std::iter::once(self.first).chain(self.later).filter_map(|outcome| {
            if let Outcome::Extracted(item) = outcome { Some(item) } else { None }
        })
    }

    #[inline]
    fn outcome(&self, operation: usize) -> Option<&Outcome> {
        operation.checked_sub(1).map_or(Some(&self.first), |later| self.later.get(later))
    }

    #[inline]
    pub(crate) fn record(&mut self, operation: usize, outcome: Outcome) {
        if operation == 0 { self.first = outcome } else { self.later.push(outcome) }
    }
}
