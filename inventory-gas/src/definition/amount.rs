//! Numbers and formulas of the bridge's own, as written.

use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

/// A number or a formula. An `f64`, an `i32` and a `&str` each convert into one.
#[derive(Clone, Debug, Serialize)]
pub struct AmountDef(pub(crate) Amount);

#[derive(Clone, Debug, Serialize)]
pub(crate) enum Amount {
    Number(f64),
    Formula(String),
}

impl From<f64> for AmountDef {
    fn from(number: f64) -> Self {
        Self(Amount::Number(number))
    }
}

impl From<i32> for AmountDef {
    fn from(number: i32) -> Self {
        f64::from(number).into()
    }
}

impl From<&str> for AmountDef {
    fn from(formula: &str) -> Self {
        Self(Amount::Formula(formula.into()))
    }
}

impl<'de> Deserialize<'de> for AmountDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a number, or a formula in quotes")
            .f64(|number| Ok(number.into()))
            .i64(|number| Ok((number as f64).into()))
            .u64(|number| Ok((number as f64).into()))
            .string(|formula| Ok(formula.into()))
            .deserialize(deserializer)
    }
}
