//! What serde can find wrong with a value, in a designer's words.

use std::fmt;

use definition_kit::nearest;
use serde::de::{self, Expected, Unexpected};

use super::tree::Value;

#[derive(Debug)]
pub(super) enum Mismatch {
    UnknownKey { known: &'static [&'static str] },
    UnknownWord { word: String, known: &'static [&'static str] },
    MissingKey(&'static str),
    Other(String),
}

impl Mismatch {
    /// `found` is not what was expected.
    pub(super) fn of(found: &Value, expected: &str) -> Self {
        de::Error::invalid_type(unexpected(found), &expected)
    }

    pub(super) fn help(&self) -> Option<String> {
        let Self::UnknownWord { word, known } = self else { return None };
        Some(advice(nearest(word, known.iter().copied()), known.iter().copied()))
    }
}

/// The nearest word if there is one, or else all of them.
pub(super) fn advice<'a>(nearest: Option<&str>, known: impl Iterator<Item = &'a str>) -> String {
    match nearest {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("choose from `{}`", known.collect::<Vec<_>>().join("`, `")),
    }
}

/// Whether `written` is `word`, or so close to it that it can hardly be another word.
pub(super) fn is_near_miss(written: &str, word: &str) -> bool {
    let most_slips = if word.len() < 9 { 1 } else { 2 };
    written.len().abs_diff(word.len()) <= 4 * most_slips
        && strsim::osa_distance(&written.to_lowercase(), &word.to_lowercase()) <= most_slips
}

pub(super) fn unexpected(value: &Value) -> Unexpected<'_> {
    match value.typed() {
        Value::Cell(cell) => Unexpected::Str(&cell.text),
        Value::Null => Unexpected::Unit,
        Value::Bool(value) => Unexpected::Bool(*value),
        Value::Signed(number) => Unexpected::Signed(*number),
        Value::Unsigned(number) => Unexpected::Unsigned(*number),
        Value::Float(number) => Unexpected::Float(*number),
        Value::Text(text) => Unexpected::Str(text),
        Value::List(_) => Unexpected::Seq,
        Value::Table(_) => Unexpected::Map,
    }
}

fn describe_found(found: Unexpected) -> String {
    const LONGEST: usize = 60;
    match found {
        Unexpected::Unit => "null".into(),
        Unexpected::Bool(value) => value.to_string(),
        Unexpected::Signed(number) => number.to_string(),
        Unexpected::Unsigned(number) => number.to_string(),
        Unexpected::Float(number) => format!("{number:?}"),
        Unexpected::Str(text) if text.len() <= LONGEST => format!("the text {text:?}"),
        Unexpected::Str(_) => "text".into(),
        Unexpected::Seq => "a list".into(),
        Unexpected::Map => "a table".into(),
        other => other.to_string(),
    }
}

/// Serde's own visitors name Rust's types.
fn describe_expected(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let plain = match expected.as_str() {
        "f32" | "f64" => "a number",
        "i64" | "i128" | "isize" => "a whole number",
        "u64" | "u128" | "usize" => "a whole number of 0 or more",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "i8" => "a whole number from -128 to 127",
        "i16" => "a whole number from -32768 to 32767",
        "i32" => "a whole number from -2147483648 to 2147483647",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in square brackets",
        "a map" => "a table",
        other if other.starts_with("struct ") => "a table",
        other => return other.replace("a tuple of size", "a list of"),
    };
    plain.into()
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let (expected, found) = (describe_expected(expected), describe_found(found));
        Self::Other(format!("found {found}, but expected {expected}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::invalid_type(Unexpected::Other(&format!("a list of {length}")), expected)
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownWord { word: word.into(), known }
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownKey { known }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::MissingKey(key)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownKey { .. } => f.write_str("this has a key that does not belong"),
            Self::UnknownWord { word, .. } => write!(f, "`{word}` is not one of the choices here"),
            Self::MissingKey(key) => write!(f, "the key `{key}` is missing"),
            Self::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Mismatch {}
