//! Hierarchical gameplay tags: dotted names such as `State.Burning.Badly`.
//!
//! A set that holds `A.B` matches a test for `A`, but one that holds only `A` does not match `A.B`.
//! Names ignore letter case, and keep the spelling with which they were first interned.
//!
//! ```
//! use gameplay_tags::{TagQueryDef, TagSet, TagTable};
//!
//! let table = TagTable::new();
//! let held = TagSet::of(&table, [table.intern("State.Burning.Badly")?]);
//!
//! let on_fire = TagQueryDef::new().any(["state.burning"]).none(["State.Wet"]);
//! assert!(on_fire.compile(&table)?.matches(&held));
//! # Ok::<(), gameplay_tags::BadTag>(())
//! ```
//!
//! Matching compares no strings. A name is interned once into a four-byte [`Tag`], and a [`TagSet`]
//! also stores the parents of its tags, so a match is a search among a few integers.

mod counts;
mod key;
mod name;
mod printable;
mod query;
mod set;
mod short;
mod sorted;
mod table;

pub use counts::TagCounts;
pub use key::{Key, OwnedKey};
pub use name::{NameId, Names};
pub use query::{HasTags, TagQuery, TagQueryDef, TagTerm};
pub use set::TagSet;
pub use table::{BadTag, Tag, TagTable};

/// The most parts that a tag may have, and the deepest that queries may nest.
pub const MAX_DEPTH: usize = 32;

/// Plumbing for Panoply's other crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::counts::ShiftCounts;
    pub use crate::key::Resolve;
    pub use crate::name::{DenseId, NameMap, same_name};
    pub use crate::printable::printable;
    pub use crate::query::{CompileQuery, IndexQuery};
    pub use crate::set::InPlace;
    pub use crate::short::ShortList;
    pub use crate::sorted::{count_below, search};
}
