//! The name tables that catalogs are compiled against.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use gameplay_tags::{NameId, Names, TagTable, name_id};

name_id! {
    /// The name of an item's counter or of an effect's caller value. They share one table, because
    /// an item's counters are the caller values of what it grants.
    pub struct ValueName: "value";
}

/// One table of names for each kind of id.
///
/// A clone is a handle to the same tables, which only grow. Catalogs compiled against one
/// vocabulary agree on every id, and that is what keeps a cached id valid through a hot reload.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    tags: TagTable,
    values: Names<ValueName>,
    others: Arc<Mutex<Vec<Box<dyn Any + Send>>>>,
}

impl Vocabulary {
    /// A vocabulary with no names yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether both are handles to the same tables.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.others, &other.others)
    }

    /// The tags.
    #[inline]
    pub fn tags(&self) -> &TagTable {
        &self.tags
    }

    /// The names of counters and caller values.
    #[inline]
    pub fn values(&self) -> &Names<ValueName> {
        &self.values
    }

    /// The table for any other kind of id. This takes a lock: keep the result.
    pub fn names<I: NameId>(&self) -> Names<I> {
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(names) = others.iter().find_map(|names| names.downcast_ref::<Names<I>>()) {
            return names.clone();
        }
        let names = Names::new();
        others.push(Box::new(names.clone()));
        names
    }
}
