//! A spreadsheet's cell, which has no type until the key above it asks for one.

use std::cell::OnceCell;

use ecow::EcoString;
use serde::de::{Error as _, Expected};

use super::import::number::{BadNumber, Notation, is_number};
use super::mismatch::Mismatch;
use super::tree::{Node, Span, Value};

/// What a key's type asks a cell to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Text,
    Flag,
    Number,
    NumberOrText,
    List,
    /// A list of a fixed length, which may be written `2x3`.
    Size,
    /// One number, or a list of two.
    Range,
    Table,
}

impl Wanted {
    /// A type that has several forms asks serde for anything, so only its own account of those
    /// forms tells whether `3,9` is a number, a range or a name.
    pub(super) fn by(visitor: &dyn Expected) -> Self {
        let forms = visitor.to_string();
        if forms.contains("a range") {
            Self::Range
        } else if forms.contains("number") || forms.contains("magnitude") {
            Self::NumberOrText
        } else {
            Self::Text
        }
    }
}

#[derive(Debug)]
pub(super) struct Untyped {
    pub(super) text: EcoString,
    notation: Notation,
    /// Why it is no TOML value, if it starts like one. It can then only be text.
    bad_toml: Option<Box<EcoString>>,
    typed: OnceCell<Value>,
}

impl Untyped {
    pub(super) fn value(
        text: EcoString,
        notation: Notation,
        bad_toml: Option<Box<EcoString>>,
    ) -> Value {
        Value::Cell(Box::new(Self { text, notation, bad_toml, typed: OnceCell::new() }))
    }

    /// The same cell, before it was given a type.
    pub(super) fn copy(&self) -> Value {
        Self::value(self.text.clone(), self.notation, self.bad_toml.clone())
    }

    pub(super) fn typed(&self) -> Option<&Value> {
        self.typed.get()
    }

    /// Gives it a type for good. What cannot have that type becomes text, which the key refuses.
    pub(super) fn settle(&self, wanted: Wanted, span: Span) -> Result<(), Mismatch> {
        if self.typed().is_none() {
            _ = self.typed.set(self.read(wanted, span)?);
        }
        Ok(())
    }

    fn read(&self, wanted: Wanted, span: Span) -> Result<Value, Mismatch> {
        let text = &*self.text;
        if let Some(cause) = self.bad_toml.as_ref().filter(|_| wanted != Wanted::Text) {
            return Err(Mismatch::custom(cause));
        }
        let is_one_of = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        let list = |is_separator: fn(char) -> bool| {
            let parts = text.split(is_separator).filter(|part| !part.is_empty());
            let part = |it: &str| Node::new(Self::value(it.into(), self.notation, None), span);
            Value::List(parts.map(part).collect())
        };
        let value = match wanted {
            Wanted::Flag if is_one_of(&["true", "yes", "x"]) => Some(Value::Bool(true)),
            Wanted::Flag if is_one_of(&["false", "no"]) => Some(Value::Bool(false)),
            Wanted::Flag => {
                let message = format!("`{text}` is not one of TRUE, yes, x, FALSE and no");
                return Err(Mismatch::custom(message));
            }
            Wanted::Text | Wanted::Table => None,
            Wanted::List => Some(list(is_separator)),
            Wanted::Size => Some(list(|c| is_separator(c) || "xX×".contains(c))),
            Wanted::Range if text.contains(is_separator) => Some(list(is_separator)),
            _ if is_date(text) => return Err(Mismatch::custom(format!("`{text}` is a date"))),
            _ if is_in_brackets(text) => {
                let message =
                    format!("`{text}` may mean a negative number: write it with no brackets");
                return Err(Mismatch::custom(message));
            }
            _ => number(text, self.notation).map_err(Mismatch::custom)?,
        };
        Ok(value.unwrap_or_else(|| Value::Text(text.into())))
    }
}

/// Whether it separates the entries of a list.
pub(super) fn is_separator(c: char) -> bool {
    c == ',' || c == ';' || c.is_whitespace()
}

/// The number that text is, if any. The error is for one that could be read in two ways.
pub(super) fn number(text: &str, notation: Notation) -> Result<Option<Value>, String> {
    if let Ok(whole) =
        text.parse().map(Value::Signed).or_else(|_| text.parse().map(Value::Unsigned))
    {
        return Ok(Some(whole));
    }
    match notation.read(text) {
        Ok(number) => Ok(Some(Value::Float(number))),
        Err(BadNumber::NotANumber) => Ok(None),
        Err(BadNumber::Ambiguous) => {
            let (digits, sign) = text.split_at(text.trim_end_matches(['%', ' ']).len());
            let whole = text.replace(['.', ','], "");
            Err(format!(
                "`{text}` could have a fraction, or be thousands: write `{digits}0{sign}` or `{whole}`"
            ))
        }
    }
}

/// Accountants write -3 as `(3)`, which as a formula would quietly be 3.
pub(super) fn is_in_brackets(text: &str) -> bool {
    text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).is_some_and(is_number)
}

/// Whether it is a date as a CSV has it. As a formula, `2024-01-05` would quietly be 2018.
pub(super) fn is_date(text: &str) -> bool {
    let day = text.split([' ', 'T']).next().unwrap_or_default();
    let has_only_a_time_more = day.len() == text.len() || text.contains(':');
    has_only_a_time_more
        && ['-', '/', '.'].into_iter().any(|mark| {
            let digits =
                |it: &str| if it.bytes().all(|b| b.is_ascii_digit()) { it.len() } else { 0 };
            let lengths = Vec::from_iter(day.split(mark).map(digits));
            matches!(lengths[..], [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4])
        })
}
