//! What a caller lends to the game's code for the length of one call.

use std::any::Any;

/// Borrowed values, found by their type. Providers and rules keep no state, so whatever they read
/// comes to them this way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a>(&'a [&'a dyn Any]);

impl<'a> Context<'a> {
    /// The context that lends nothing.
    pub const EMPTY: Self = Self(&[]);

    /// Lends these values.
    #[inline]
    pub const fn new(values: &'a [&'a dyn Any]) -> Self {
        Self(values)
    }

    /// The first value of a type.
    #[inline]
    pub fn get<T: Any>(self) -> Option<&'a T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_value_of_a_type_is_found() {
        let context = Context::new(&[&1_u8, &2_u32, &3_u32]);
        assert_eq!(context.get::<u32>(), Some(&2));
        assert_eq!(context.get::<i64>(), None);
    }
}
