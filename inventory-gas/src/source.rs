//! What an effect or an ability can learn of the item behind it.

use std::fmt;

use ability_system::__private::{ReferToAbilities, TagObject};
use ability_system::{SourceKey, SourceObject};
use definition_kit::Data;
use inventory_core::{ItemId, ItemView};

use crate::GearCatalog;

/// Chooses the value that stands for an item in the source objects of its grants. A closure will
/// do.
///
/// It is asked whenever the item changes, and must answer from the item alone.
pub trait SourceResolver: Send + Sync + 'static {
    /// The game's value for this item. With `None`, the item's instance object stands for it.
    fn resolve(&self, item: ItemView<'_>) -> Option<Data>;
}

impl<F: Fn(ItemView<'_>) -> Option<Data> + Send + Sync + 'static> SourceResolver for F {
    fn resolve(&self, item: ItemView<'_>) -> Option<Data> {
        self(item)
    }
}

impl fmt::Debug for dyn SourceResolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SourceResolver")
    }
}

/// A [`SourceObject`] in the inventory's words. Its [`data`](SourceObject::data) is what the
/// [`SourceResolver`] gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GearSource<'a> {
    /// An item, which may be gone by now.
    Item(ItemId),
    /// The item set of this name.
    ItemSet(&'a str),
    /// Something of the game's own.
    Other,
}

impl<'a> GearSource<'a> {
    /// What a source object stands for.
    pub fn of(object: &'a SourceObject) -> Self {
        match object.key() {
            SourceKey::Number(number) => Self::Item(ItemId::new(*number)),
            SourceKey::Name(name) => Self::ItemSet(name),
            _ => Self::Other,
        }
    }

    /// The item, if it is one.
    pub fn item(self) -> Option<ItemId> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }
}

/// The key of an item's source object, as
/// [`Activation::source_key`](ability_system::Activation::source_key) takes it.
#[inline]
pub fn item_key(item: ItemId) -> SourceKey {
    SourceKey::Number(item.get())
}

impl GearCatalog {
    /// The source object that an item's grants name. An effect applied by hand can name it too.
    #[inline]
    pub fn source_object(&self, item: ItemView<'_>) -> SourceObject {
        let resolved = self.resolver().and_then(|resolver| resolver.resolve(item));
        let data = resolved.or_else(|| item.instance().cloned());
        let mut object = SourceObject::new(item_key(item.id()), data);
        self.tag_object(&mut object, item);
        object
    }

    #[inline]
    pub(crate) fn tag_object(&self, object: &mut SourceObject, item: ItemView<'_>) {
        if self.abilities().reads_with_tags()
            && let Some(definition) = item.definition()
        {
            object.set_tags(definition.tags());
        }
    }
}
