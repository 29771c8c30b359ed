//! Typed additions to a definition.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// Values that a definition carries for others to interpret, at most one of each type: an icon, a
/// price, what an item grants.
#[derive(Clone, Default)]
pub struct Fragments(Vec<Arc<dyn Any + Send + Sync>>);

impl Fragments {
    /// Adds a fragment, in place of any other of its type.
    pub fn insert<T: Any + Send + Sync>(&mut self, fragment: T) {
        self.0.retain(|other| !other.is::<T>());
        self.0.push(Arc::new(fragment));
    }

    /// The fragment of a type.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|fragment| fragment.downcast_ref())
    }
}

impl fmt::Debug for Fragments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fragments").finish_non_exhaustive()
    }
}
