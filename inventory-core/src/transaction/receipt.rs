//! What a committed transaction did.

use thin_vec::ThinVec;

use crate::{ExtractedItem, ItemId};

/// The result of each operation of a committed transaction. They are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// The number of the first operation's pile, or 0. That is all that most receipts have.
    first: u64,
    /// By operation, as far as there is more to tell.
    outcomes: ThinVec<Outcome>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pile: Option<ItemId>,
    pub(crate) rest: u64,
    pub(crate) extracted: Option<ExtractedItem>,
}

impl Receipt {
    /// The pile that an operation left its units in, or changed.
    ///
    /// | Operation | Pile |
    /// |---|---|
    /// | give | the first new one, else the first that was topped up |
    /// | transfer | the one that moved or was made, else the first that was topped up |
    /// | equip | the one in the slot |
    /// | split, merge | the one that got the units |
    /// | swap | the first |
    /// | take, destroy, extract, select, sort, transfer all | none |
    #[inline]
    pub fn item(&self, operation: usize) -> Option<ItemId> {
        match operation {
            0 => (self.first != 0).then_some(ItemId::new(self.first)),
            later => self.outcomes.get(later)?.pile,
        }
    }

    /// The [pile](Self::item) of each operation that has one, in order.
    pub fn items(&self) -> impl Iterator<Item = ItemId> + '_ {
        (0..self.outcomes.len().max(1)).filter_map(|operation| self.item(operation))
    }

    /// The units that a partial give, transfer or equip had no room for.
    pub fn rest(&self, operation: usize) -> u64 {
        self.outcomes.get(operation).map_or(0, |outcome| outcome.rest)
    }

    /// The pile that an extract removed.
    pub fn extracted(&self, operation: usize) -> Option<&ExtractedItem> {
        self.outcomes.get(operation)?.extracted.as_ref()
    }

    /// Every pile that was extracted, in order.
    pub fn into_extracted(self) -> impl Iterator<Item = ExtractedItem> {
        self.outcomes.into_iter().filter_map(|outcome| outcome.extracted)
    }

    /// That of a single operation on this pile.
    #[inline]
    pub(crate) fn of(pile: ItemId) -> Self {
        Self { first: pile.get(), outcomes: ThinVec::new() }
    }

    #[inline]
    pub(crate) fn record_pile(&mut self, operation: usize, pile: ItemId) {
        match operation {
            0 => self.first = pile.get(),
            later => self.outcome(later).pile = Some(pile),
        }
    }

    /// The outcome of the operation that is running, to fill in.
    #[cold]
    pub(crate) fn outcome(&mut self, operation: usize) -> &mut Outcome {
        self.outcomes.resize(operation + 1, Outcome::default());
        &mut self.outcomes[operation]
    }
}
