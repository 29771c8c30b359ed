//! Templates: `extends` and `abstract`.
//!
//! Trees are merged before they are read as definitions, so no definition knows about templates.
//!
//! 1. `family` works out the *lineage* of each definition: its templates, and then itself.
//! 2. Each definition in a lineage is read by itself, and the result is thrown away. That reports
//!    its misspelled keys and wrong types once, in its own file, and marks them in its tree.
//! 3. `merge` copies the trees of a lineage into one, in which each value knows its *layer*: the
//!    position in the lineage of the definition that wrote it.
//! 4. `heirs` keeps the merged trees, so that a problem of compiling can be traced to its layer.

mod family;
mod heirs;
mod merge;
mod names;

pub(super) use family::Family;
pub(super) use heirs::{Heir, Heirs};
pub(super) use names::Names;

use super::tree::Entry;

const EXTENDS: &str = "extends";
const ABSTRACT: &str = "abstract";

/// The keys that every definition in a table with templates may have.
pub(super) const KEYS: [&str; 2] = [EXTENDS, ABSTRACT];

/// A table of a pack that has templates.
#[derive(Clone, Copy)]
pub(super) struct Table {
    /// Such as `items`.
    pub(super) key: &'static str,
    /// Such as `item`.
    pub(super) kind: &'static str,
}

/// Whether a definition has either of the [`KEYS`].
pub(super) fn are_used_by(definition: &Entry) -> bool {
    KEYS.iter().any(|key| definition.node.entry(key).is_some())
}
