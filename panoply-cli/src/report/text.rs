//! Text that is safe to print, and may be in colour.

use std::fmt;
use std::ops::Add;

use gameplay_tags::__private::printable;

/// A line, or part of one. Its only control characters are the colour codes of [`paint`]: those of
/// any string that it is made from are escaped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text(String);

pub(crate) fn paint(style: anstyle::Style, text: impl fmt::Display) -> Text {
    Text(format!("{style}{}{style:#}", printable(&text.to_string())))
}

/// The parts that are not empty, with commas.
pub(super) fn list(parts: impl IntoIterator<Item: Into<Text>>) -> Text {
    let parts = parts.into_iter().map(|part| part.into().0).filter(|part| !part.is_empty());
    Text(parts.collect::<Vec<_>>().join(", "))
}

/// A whole line, with its end.
pub(crate) fn line(text: impl Into<Text>) -> String {
    text.into().0 + "\n"
}

impl Text {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(printable(text).into())
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Add for Text {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + &other.0)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
