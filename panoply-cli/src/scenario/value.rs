//! The answer to a query.

use std::fmt;

use gameplay_tags::same_name;
use panoply::Remaining;

/// How far a number may be from what is expected: absolutely up to 1, relatively above.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Number(f64),
    /// Apart, because a counter has more digits than a float.
    Whole(i128),
    /// Spellings of one thing, of which the first is printed. Without any it is `none`.
    Names(Vec<String>),
}

impl Value {
    pub(crate) const NONE: Self = Self::Names(Vec::new());

    pub(crate) fn count(count: usize) -> Self {
        Self::Whole(count as i128)
    }

    pub(crate) fn matches(&self, expected: &str) -> bool {
        let is_near = |actual: f64| {
            expected.parse().is_ok_and(|expected: f64| {
                let slack = TOLERANCE * expected.abs().max(1.0);
                actual == expected || (expected.is_finite() && (actual - expected).abs() <= slack)
            })
        };
        match self {
            Self::Number(number) => is_near(*number),
            Self::Whole(number) => is_near(*number as f64),
            Self::Names(names) if names.is_empty() => same_name("none", expected),
            Self::Names(names) => names.iter().any(|name| same_name(name, expected)),
        }
    }
}

impl From<Remaining> for Value {
    fn from(remaining: Remaining) -> Self {
        match remaining {
            // One division gives the nearest float, where `as_secs_f64` rounds twice.
            Remaining::Finite(time) => Self::Number(time.as_nanos() as f64 / 1e9),
            Remaining::Infinite => Self::Names(vec!["infinite".into()]),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Names(names) => names.first().map_or("none", String::as_str).fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_match_within_a_millionth_that_is_relative_above_one() {
        assert!(Value::Number(0.000_000_9).matches("0"));
        assert!(!Value::Number(0.000_001_1).matches("0"));
        assert!(Value::Number(1_000.000_9).matches("1000"));
        assert!(!Value::Number(1_000.001_1).matches("1000"));
        assert!(!Value::Number(5.0).matches("inf"));
        assert!(!Value::Whole(0).matches("none"));
    }

    #[test]
    fn numbers_print_in_their_shortest_exact_form() {
        let printed = [15.0, 0.5, -0.0, 0.1 + 0.2].map(|number| Value::Number(number).to_string());
        assert_eq!(printed, ["15", "0.5", "0", "0.30000000000000004"]);
    }
}
