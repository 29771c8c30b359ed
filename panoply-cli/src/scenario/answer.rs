//! The answer to a query, with a scenario's labels in place of ids.

use std::fmt;

use gameplay_tags::__private::same_name;
use panoply::command::Value;
use panoply::{Realm, SourceObject};

use super::labels::Labels;

/// How far a number may be from what is expected: absolutely up to 1, relatively above.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Answer {
    Number(f64),
    /// Apart, because a counter has more digits than a float.
    Whole(i128),
    /// Spellings of one thing, of which the first is printed. Without any it is `none`.
    Names(Vec<String>),
}

impl Answer {
    pub(crate) fn of(value: Value, realm: &Realm, labels: &Labels) -> Self {
        let catalog = realm.inventory().catalog();
        Self::Names(match value {
            Value::Number(number) => return Self::Number(number),
            Value::Whole(number) => return Self::Whole(number.into()),
            Value::Infinite => vec!["infinite".into()],
            Value::Tag(state) => {
                let short = catalog.tags().get(&state).map(|tag| catalog.state_name(tag).into());
                short.into_iter().chain([state]).collect()
            }
            Value::Source(key) => labels.source_names(realm, Some(&SourceObject::new(key, None))),
            Value::Place { container, slot, slot_tag } => {
                labels.place_names(realm, &container, &slot_tag.unwrap_or(slot.to_string()))
            }
            _ => Vec::new(),
        })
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

impl fmt::Display for Answer {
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
