//! Telling a store that has gone on from one that has been replaced.

use std::sync::Arc;

/// Marks one value apart from all others, its clones included, whose versions could be the same and
/// mean something else. Whoever has a share keeps the allocation, so no other can get its address.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Lineage(Arc<()>);

impl Lineage {
    /// The same lineage, to compare with later.
    pub fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    /// Whether one was shared from the other.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A clone starts a lineage of its own.
impl Clone for Lineage {
    fn clone(&self) -> Self {
        Self::default()
    }
}
