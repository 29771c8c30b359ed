//! The answer to a query, with a scenario's labels in place of ids.

use std::cmp::Ordering;
use std::fmt;

use gameplay_tags::__private::same_name;
use panoply::command::Value;
use panoply::{Realm, SourceObject};

use super::labels::Labels;

/// How far a number may be from what is expected: absolutely up to 1, relatively above.
const TOLERANCE: f64 = 1e-6;

const INFINITE: &str = "infinite";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Answer {
    Number(f64),
    /// A count, a capacity or a counter, which must match exactly.
    Whole(i128),
    Infinite,
    /// Spellings of one thing, of which the first is printed. Without any it is `none`.
    Names(Vec<String>),
}

impl Answer {
    pub(crate) fn of(value: Value, realm: &Realm, labels: &Labels) -> Self {
        let catalog = realm.inventory().catalog();
        Self::Names(match value {
            Value::Number(number) => return Self::Number(number),
            Value::Whole(number) => return Self::Whole(number.into()),
            Value::Infinite => return Self::Infinite,
            Value::Name(name) => vec![name],
            Value::Tag(state) => {
                let short = catalog.tags().get(&state).map(|tag| catalog.state_name(tag).into());
                short.into_iter().chain([state]).collect()
            }
            Value::Source(key) => labels.source_names(realm, Some(&SourceObject::new(key, None))),
            Value::Place { container, slot, slot_tag, cell } => {
                let name = slot_tag.or(cell.map(|cell| cell.to_string()));
                labels.place_names(realm, &container, &name.unwrap_or(slot.to_string()))
            }
            _ => Vec::new(),
        })
    }

    pub(crate) fn matches(&self, expected: &str) -> bool {
        match self {
            Self::Number(number) => expected.parse().is_ok_and(|it| is_near(*number, it)),
            Self::Whole(number) => whole(expected) == Some(*number),
            Self::Infinite => same_name(INFINITE, expected),
            Self::Names(names) if names.is_empty() => same_name("none", expected),
            Self::Names(names) => names.iter().any(|name| same_name(name, expected)),
        }
    }

    /// How it stands to a value, unless one of the two is `none` or a name. What matches is equal.
    pub(crate) fn order(&self, other: &str) -> Option<Ordering> {
        let own = match self {
            Self::Infinite => f64::INFINITY,
            Self::Whole(own) if let Some(other) = whole(other) => return Some(own.cmp(&other)),
            _ => self.number()?,
        };
        let infinite = || same_name(INFINITE, other).then_some(f64::INFINITY);
        let other = other.parse().ok().or_else(infinite)?;
        if matches!(self, Self::Number(_)) && is_near(own, other) {
            return Some(Ordering::Equal);
        }
        own.partial_cmp(&other)
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number + 0.0).filter(|it| it.is_finite()),
            Self::Whole(number) => Some(number as f64),
            Self::Infinite | Self::Names(_) => None,
        }
    }
}

fn is_near(actual: f64, expected: f64) -> bool {
    let slack = TOLERANCE * expected.abs().max(1.0);
    actual == expected || (expected.is_finite() && (actual - expected).abs() <= slack)
}

/// A whole number, also when it is written as `3.0` or `1e3`.
fn whole(text: &str) -> Option<i128> {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < EXACT;
    text.parse().ok().or_else(|| text.parse().ok().filter(is_exact).map(|number| number as i128))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Infinite => INFINITE.fmt(f),
            Self::Names(names) => names.first().map_or("none", String::as_str).fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_match_within_a_millionth_that_is_relative_above_one() {
        assert!(Answer::Number(0.000_000_9).matches("0"));
        assert!(!Answer::Number(0.000_001_1).matches("0"));
        assert!(Answer::Number(1_000.000_9).matches("1000"));
        assert!(!Answer::Number(1_000.001_1).matches("1000"));
        assert!(!Answer::Number(5.0).matches("inf"));
        assert!(!Answer::Whole(0).matches("none"));
    }

    #[test]
    fn numbers_print_in_their_shortest_exact_form() {
        let printed = [15.0, 0.5, -0.0, 0.1 + 0.2].map(|number| Answer::Number(number).to_string());
        assert_eq!(printed, ["15", "0.5", "0", "0.30000000000000004"]);
    }
}
