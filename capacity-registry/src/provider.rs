//! The traits that a game implements to supply a capacity.

use std::fmt;

use crate::CapacityQuery;

/// Why a provider cannot use an argument, in words for the designer who wrote it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BindError(String);

impl BindError {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// A way to work out a capacity, which definitions refer to by name. A closure that turns the
/// argument into a [`CapacitySource`] implements this trait.
pub trait CapacityProvider: Send + Sync + 'static {
    /// Parses an argument. This runs when definitions are compiled, once for each use in them.
    fn bind(&self, argument: &str) -> Result<Box<dyn CapacitySource>, BindError>;
}

impl<F, S> CapacityProvider for F
where
    F: Fn(&str) -> Result<S, BindError> + Send + Sync + 'static,
    S: CapacitySource,
{
    fn bind(&self, argument: &str) -> Result<Box<dyn CapacitySource>, BindError> {
        Ok(Box::new(self(argument)?))
    }
}

/// Answers queries for one provider and argument. A closure that takes the query implements this.
pub trait CapacitySource: Send + Sync + 'static {
    /// The capacity. If this is `None` or is not finite, the caller uses its fallback.
    fn capacity(&self, query: &CapacityQuery) -> Option<f64>;
}

impl<F> CapacitySource for F
where
    F: Fn(&CapacityQuery) -> Option<f64> + Send + Sync + 'static,
{
    fn capacity(&self, query: &CapacityQuery) -> Option<f64> {
        self(query)
    }
}

impl fmt::Debug for dyn CapacityProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CapacityProvider")
    }
}

impl fmt::Debug for dyn CapacitySource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CapacitySource")
    }
}
