//! Content that cannot be used.

use std::fmt;

use super::{Diagnostic, Severity};

/// Every mistake in content that has at least one error. Both `Display` and `Debug` print them as
/// a compiler would, so `?` in `main` gives a readable report.
#[derive(Clone)]
pub struct ContentError {
    diagnostics: Vec<Diagnostic>,
}

impl ContentError {
    pub(super) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }

    /// The errors and warnings, in the order of the files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether a file or folder could not be read, as opposed to a mistake in what one says.
    pub fn is_unreadable(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_unreadable)
    }

    /// What `Display` prints, with a terminal's colour codes.
    pub fn colored(&self) -> String {
        self.report(Diagnostic::colored)
    }

    fn report(&self, render: fn(&Diagnostic) -> String) -> String {
        let errors = self.diagnostics.iter().filter(|d| d.severity() == Severity::Error).count();
        let count = match errors {
            1 => "the content has 1 error".into(),
            _ => format!("the content has {errors} errors"),
        };
        let parts: Vec<_> = self.diagnostics.iter().map(render).chain([count]).collect();
        parts.join("\n\n")
    }
}

impl fmt::Display for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report(Diagnostic::to_string))
    }
}

impl fmt::Debug for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `main` and `unwrap` print a prefix, so the first diagnostic needs a line of its own.
        write!(f, "the content cannot be used\n\n{self}")
    }
}

impl std::error::Error for ContentError {}
