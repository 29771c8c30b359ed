//! Telling an inventory that has changed from one that has been replaced.

use std::sync::Arc;

/// The identity of one inventory. Versions can be compared only within one lineage, because a clone
/// or a loaded inventory may reach the same version with other contents.
#[derive(Debug, Default)]
pub struct Lineage(Arc<()>);

impl Lineage {
    /// The same lineage, to compare with later. While it is kept, no other can get its address.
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
