//! The values that a provider or a container rule can read during one call.

use std::any::Any;

/// Borrowed values that are looked up by type. Providers and container rules keep no state, so the
/// caller passes them whatever they need to read in a context.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a>(&'a [&'a dyn Any]);

impl<'a> Context<'a> {
    /// A context with no values.
    pub const EMPTY: Self = Self(&[]);

    /// A context that holds these values.
    #[inline]
    pub const fn new(values: &'a [&'a dyn Any]) -> Self {
        Self(values)
    }

    /// The first value of type `T`, if there is one.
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
