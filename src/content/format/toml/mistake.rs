//! What can be wrong with TOML.

use toml_parser::{ErrorSink, Expected, ParseError};

use crate::content::tree::Span;

pub(super) struct Mistake {
    pub(super) span: Span,
    pub(super) cause: Cause,
}

pub(super) enum Cause {
    Syntax(String),
    /// A key has a value already, or its table has been closed.
    Repeat {
        first: Span,
    },
    TooLarge,
}

/// Where the text nests past the limit. Nothing is read after that.
pub(super) struct TooDeep(pub(super) Span);

/// The first mistakes that were found.
#[derive(Default)]
pub(super) struct Mistakes(pub(super) Vec<Mistake>);

impl Mistakes {
    /// More than are shown, because they are not found in the order of the text.
    const MOST: usize = 1_000;

    pub(super) fn add(&mut self, span: Span, cause: Cause) {
        if !self.is_full() {
            self.0.push(Mistake { span, cause });
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() == Self::MOST
    }
}

impl ErrorSink for Mistakes {
    fn report_error(&mut self, error: ParseError) {
        let words = |expected: &Expected| match *expected {
            Expected::Literal("\n") => "newline".into(),
            Expected::Literal(text) if text.contains(char::is_control) => {
                format!("`{}`", text.escape_debug())
            }
            Expected::Literal(text) => format!("`{text}`"),
            Expected::Description(text) => text.into(),
            _ => "etc".into(),
        };
        let expected = match error.expected() {
            None => String::new(),
            Some([]) => ", expected nothing".into(),
            Some(all) => format!(", expected {}", Vec::from_iter(all.iter().map(words)).join(", ")),
        };
        let span = error.unexpected().or(error.context()).unwrap_or_default();
        self.add(span.into(), Cause::Syntax(format!("{}{expected}", error.description())));
    }
}

impl From<toml_parser::Span> for Span {
    fn from(span: toml_parser::Span) -> Self {
        (span.start()..span.end()).into()
    }
}
