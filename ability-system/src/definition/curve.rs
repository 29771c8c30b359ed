//! Curves, as written.

use serde::{Deserialize, Serialize};

/// How a curve gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Interpolation {
    /// In a straight line.
    #[default]
    Linear,
    /// Each key's value holds until the next key.
    Constant,
    /// In a smooth line. Its slope at a key is that of the straight line between the key's two
    /// neighbours, and 0 at the first and the last key.
    Cubic,
}

/// A value for each level. Beyond its first and last keys a curve holds their values.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a curve: a table with `keys`")]
#[must_use]
pub struct CurveDef {
    pub(crate) keys: Vec<(f64, f64)>,
    #[serde(default)]
    pub(crate) interpolation: Interpolation,
}

impl CurveDef {
    /// A curve through these `(level, value)` keys.
    pub fn new(keys: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { keys: keys.into_iter().collect(), interpolation: Interpolation::default() }
    }

    /// How it gets from one key to the next.
    pub fn interpolation(mut self, interpolation: Interpolation) -> Self {
        self.interpolation = interpolation;
        self
    }
}
