//! Names that ignore letter case, and the dense ids that stand for them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::fast::RandomState;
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
        #[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
        #[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, PartialEq, Hash))]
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
    a == b || unicase::eq(a, b)
}

/// A map whose keys are names that ignore letter case. It keeps the order of insertion.
#[derive(Clone, Debug)]
pub struct NameMap<T>(IndexMap<Caseless<Box<str>>, T, RandomState>);

/// A name that is hashed and compared without regard to letter case.
#[derive(Clone, Debug)]
struct Caseless<S>(S);

impl<S: AsRef<str>> Hash for Caseless<S> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let name = self.0.as_ref();
        if name.is_ascii() {
            hash_lowercase(name, hasher);
        } else {
            hash_lowercase(&UniCase::new(name).to_folded_case(), hasher);
        }
    }
}

/// A hasher takes many bytes at once far sooner than one by one.
#[inline(always)]
fn hash_lowercase(name: &str, hasher: &mut impl Hasher) {
    for part in name.as_bytes().chunks(16) {
        let mut bytes = [0; 16];
        bytes[..part.len()].copy_from_slice(part);
        bytes.make_ascii_lowercase();
        hasher.write_u128(u128::from_le_bytes(bytes));
    }
}

impl PartialEq for Caseless<Box<str>> {
    fn eq(&self, other: &Self) -> bool {
        same_name(&self.0, &other.0)
    }
}

impl Eq for Caseless<Box<str>> {}

impl Equivalent<Caseless<Box<str>>> for Caseless<&str> {
    fn equivalent(&self, key: &Caseless<Box<str>>) -> bool {
        same_name(self.0, &key.0)
    }
}

impl<T> NameMap<T> {
    /// An empty map.
    pub fn new() -> Self {
        Self(IndexMap::default())
    }

    /// The value under a name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&Caseless(name))
    }

    /// Stores a value and returns the one that it replaces. The name keeps its first spelling.
    pub fn insert(&mut self, name: &str, value: T) -> Option<T> {
        self.0.insert(Caseless(name.into()), value)
    }

    /// Every name with its value.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (&*name.0, value))
    }
}

impl<T: Default> NameMap<T> {
    /// The value under a name, which is added if it is not there yet.
    pub fn get_or_default(&mut self, name: &str) -> &mut T {
        self.0.entry(Caseless(name.into())).or_default()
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
        let long = "A_name_that_is_hashed_in_more_than_one_part";
        for (first, other) in [
            ("Iron_Helm", "IRON_helm"),
            ("Épée", "éPÉE"),
            ("Меч", "МЕЧ"),
            ("Maße", "MASSE"),
            (long, &long.to_uppercase()),
        ] {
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
