//! An item that a tooltip is about, wherever it is.

use inventory_core::__private::{Follow, FollowItem};
use inventory_core::{
    Context, ExtractedItem, ItemId, ItemKind, NewItem, Refusal, TransactionError,
};

use crate::LinkedInventory;

/// An item to look at or try on. Each of these converts into one:
///
/// | From | It is |
/// |---|---|
/// | [`ItemId`] | A pile in the inventory |
/// | `&`[`ExtractedItem`] | A pile in the game's hands, as an import would leave it |
/// | [`NewItem`], [`ItemKind`] or a name | What a give would make. A roll that is not fixed has its lowest value, and `contents` that are rolled are left out |
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Subject {
    /// A pile in the inventory.
    Pile(ItemId),
    /// A pile in the game's hands.
    Extracted(ExtractedItem),
    /// What a give would make.
    New(NewItem),
}

impl From<ItemId> for Subject {
    fn from(item: ItemId) -> Self {
        Self::Pile(item)
    }
}

impl From<&ExtractedItem> for Subject {
    fn from(item: &ExtractedItem) -> Self {
        Self::Extracted(item.clone())
    }
}

impl From<NewItem> for Subject {
    fn from(item: NewItem) -> Self {
        Self::New(item)
    }
}

impl From<ItemKind> for Subject {
    fn from(kind: ItemKind) -> Self {
        Self::New(kind.into())
    }
}

impl From<&str> for Subject {
    fn from(kind: &str) -> Self {
        Self::New(kind.into())
    }
}

impl LinkedInventory {
    /// A copy of the item, with the ids of this content.
    pub(crate) fn copy_of(&self, subject: &Subject) -> Result<ExtractedItem, TransactionError> {
        match subject {
            Subject::Pile(id) => {
                Ok(self.inventory.item(*id).ok_or(Refusal::NoSuchItem)?.to_extracted())
            }
            Subject::Extracted(item) => self.inventory.adopt(item),
            Subject::New(item) => {
                let mut sample = self.inventory.sample(item)?;
                let contents = &self.catalog.rules_or_none(sample.kind()).contents;
                let items = Vec::from_iter(contents.fixed_items());
                self.inventory.stock_sample(&mut sample, &items, Context::new(&[&self.catalog]));
                Ok(sample)
            }
        }
    }
}
