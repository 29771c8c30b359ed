//! Building large values where they will lie.
//!
//! `push` and `=` have a value built on the stack and then copied, because they must be able to drop
//! it if the vector fails to grow, or if dropping the old value panics.

use std::mem::{self, ManuallyDrop};

/// Adds a value to a vector.
#[inline(always)]
pub(crate) fn push<T>(list: &mut Vec<T>, value: T) {
    let value = ManuallyDrop::new(value);
    while list.len() == list.capacity() {
        list.reserve(1);
    }
    list.push(ManuallyDrop::into_inner(value));
}

/// Fills an option that is `None`.
#[inline(always)]
pub(crate) fn fill<T>(place: &mut Option<T>, value: T) -> &mut T {
    debug_assert!(place.is_none());
    mem::forget(place.replace(value));
    place.as_mut().expect("it has just been filled")
}
