//! The code that answers.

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

/// A kind of capacity that definitions can name. A closure from the argument to a
/// [`CapacitySource`] is one.
pub trait CapacityProvider: Send + Sync + 'static {
    /// Resolves an argument. This runs once for each use, when the definitions are compiled.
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

/// A provider with its argument resolved. A closure over the query is one.
pub trait CapacitySource: Send + Sync + 'static {
    /// How much fits. For `None`, or a number that is not finite, the asker uses its fallback.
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
