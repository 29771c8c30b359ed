//! Names that ignore letter case, and the dense ids that stand for them.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::{Arc, PoisonError, RwLock};

use indexmap::{Equivalent, IndexMap};
use unicase::UniCase;

/// An id that stands for a name: its index in a [`Names`] table. Games do not implement this.
pub trait NameId: DenseId + Copy + Eq + Hash + fmt::Debug + Send + Sync + 'static {}

/// What Panoply does with a [`NameId`].
pub trait DenseId {
    /// What messages call this kind of thing, such as "item" or "attribute set".
    const KIND: &'static str;

    /// The id at a position of its table.
    fn from_index(index: u32) -> Self;

    /// The position of this id in its table.
    fn index(self) -> usize;
}

/// Declares a [`NameId`].
///
/// ```
/// gameplay_tags::name_id! {
///     /// A kind of weather.
///     pub struct Weather: "weather";
/// }
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! name_id {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident: $kind:literal;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(u32);

        impl $crate::NameId for $name {}
        impl $crate::__private::DenseId for $name {
            const KIND: &'static str = $kind;

            #[inline]
            fn from_index(index: u32) -> Self {
                Self(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

/// Whether two names are equal, ignoring letter case.
pub fn same_name(a: &str, b: &str) -> bool {
    unicase::eq(a, b)
}

/// A map whose keys are names that ignore letter case. It keeps the order of insertion.
#[derive(Clone, Debug)]
pub struct NameMap<T>(IndexMap<UniCase<Box<str>>, T>);

#[derive(Hash)]
struct Borrowed<'a>(UniCase<&'a str>);

impl Equivalent<UniCase<Box<str>>> for Borrowed<'_> {
    fn equivalent(&self, key: &UniCase<Box<str>>) -> bool {
        self.0 == *key
    }
}

impl<T> NameMap<T> {
    /// An empty map.
    pub fn new() -> Self {
        Self(IndexMap::new())
    }

    /// The value under a name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&Borrowed(UniCase::new(name)))
    }

    /// Stores a value and returns the one that it replaces. The name keeps its first spelling.
    pub fn insert(&mut self, name: &str, value: T) -> Option<T> {
        self.0.insert(UniCase::new(name.into()), value)
    }

    /// Every name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_ref(), value))
    }
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// A table that gives each name a permanent id.
///
/// The table only grows, and its clones all share it, so an id means the same in every clone. A
/// name can be added through a shared reference. Ids depend on the order in which names were
/// added, so never save an id or let a result depend on the order of ids.
pub struct Names<I> {
    table: Arc<Table>,
    id: PhantomData<I>,
}

#[derive(Default)]
struct Table {
    spellings: boxcar::Vec<Box<str>>,
    indices: RwLock<NameMap<u32>>,
}

impl<I: NameId> Names<I> {
    /// An empty table.
    pub fn new() -> Self {
        Self { table: Arc::default(), id: PhantomData }
    }

    /// The id of a name. A new name is added to the table.
    pub fn intern(&self, name: &str) -> I {
        self.intern_with(name, || ())
    }

    /// Interns a name. If it is new, `on_new` runs before any other thread can see its id.
    pub(crate) fn intern_with(&self, name: &str, on_new: impl FnOnce()) -> I {
        if let Some(id) = self.get(name) {
            return id;
        }
        let mut indices = self.table.indices.write().unwrap_or_else(PoisonError::into_inner);
        let index = indices.get(name).copied().unwrap_or_else(|| {
            on_new();
            let index = self.table.spellings.push(name.into()) as u32;
            indices.insert(name, index);
            index
        });
        I::from_index(index)
    }

    /// The id of a name, if the name is already in the table.
    pub fn get(&self, name: &str) -> Option<I> {
        let indices = self.table.indices.read().unwrap_or_else(PoisonError::into_inner);
        indices.get(name).copied().map(I::from_index)
    }

    /// The name of an id, or `?` if the table has no such id.
    pub fn name(&self, id: I) -> &str {
        self.table.spellings.get(id.index()).map_or("?", |name| name)
    }
}

impl<I> Clone for Names<I> {
    fn clone(&self) -> Self {
        Self { table: Arc::clone(&self.table), id: PhantomData }
    }
}

impl<I: NameId> Default for Names<I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: NameId> fmt::Debug for Names<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Names({} {})", self.table.spellings.count(), I::KIND)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tag;

    #[test]
    fn names_ignore_case_in_any_script_and_keep_their_first_spelling() {
        let names = Names::<Tag>::new();
        for (first, other) in [("Iron_Helm", "IRON_helm"), ("Épée", "éPÉE"), ("Меч", "МЕЧ")]
        {
            let id = names.intern(first);
            assert_eq!(names.intern(other), id);
            assert_eq!(names.name(id), first);
        }
    }

    #[test]
    fn a_clone_shares_the_table() {
        let names = Names::<Tag>::new();
        let id = names.clone().intern("late");
        assert_eq!(names.get("late"), Some(id));
    }
}
