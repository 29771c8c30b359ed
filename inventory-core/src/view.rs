//! Read-only views of piles and containers.

mod container;
mod item;
mod makeup;

pub use container::ContainerView;
pub use item::{FollowItem, ItemView};
pub use makeup::Makeup;
pub(crate) use makeup::Whereabouts;

use crate::InventoryCatalog;
use crate::store::{ContainerKey, PileKey, Store};

/// What every view reads from.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) catalog: &'a InventoryCatalog,
    pub(crate) store: &'a Store,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn item(self, key: PileKey) -> ItemView<'a> {
        ItemView { reader: self, pile: &self.store.piles[key] }
    }

    #[inline]
    pub(crate) fn container(self, key: ContainerKey) -> ContainerView<'a> {
        ContainerView { reader: self, container: &self.store.containers[key] }
    }
}
