//! The ways in which a command, and so a scenario, can fail.

use std::fmt;
use std::path::{Path, PathBuf};

use anstream::adapter::strip_str;
use panoply::command::CommandError;
use panoply::save::{ActorSaveError, RestoreError};
use panoply::{ContentError, TickError};

use super::parse::Step;
use crate::report::style::{DOUBTFUL, ERROR, MARGIN, STRONG};
use crate::report::{Text, paint};

/// What kind of thing went wrong. Later kinds are worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An expectation failed, a command was refused, or the content has an error.
    Failed,
    /// The scenario is not well-formed, so none of it ran.
    Malformed,
    /// A file could not be read or written.
    Io,
    /// Whoever reads what the scenario prints has stopped reading.
    OutputClosed,
}

/// One thing that went wrong.
#[derive(Clone, Debug)]
pub struct Failure {
    kind: ErrorKind,
    /// Its number and text.
    line: Option<(usize, String)>,
    message: String,
    details: String,
}

impl Failure {
    /// What kind of thing it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line, from 1, unless it concerns the whole file.
    pub fn line(&self) -> Option<usize> {
        self.line.as_ref().map(|line| line.0)
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, line: None, message: message.into(), details: String::new() }
    }

    pub(crate) fn at(self, number: usize, text: &str) -> Self {
        Self { line: Some((number, text.into())), ..self }
    }

    pub(crate) fn with_details(self, details: String) -> Self {
        Self { details, ..self }
    }

    /// As a compiler would print it, in colour. What is typed at a prompt has no `file`.
    pub(crate) fn render(&self, file: Option<&Path>) -> String {
        let line = self.line.as_ref().map(|(number, text)| (*number, &**text));
        let mut parts = vec![headline(paint(ERROR, "error"), &self.message, file, line)];
        if !self.details.is_empty() {
            parts.push(self.details.trim_end().into());
        }
        parts.join("\n")
    }
}

/// Something that a command did in silence, and that is probably not what was meant.
#[derive(Clone, Debug)]
pub(crate) struct Warning(pub(crate) String);

impl Warning {
    /// In colour, with the file and the step that it comes from, unless it was typed at a prompt.
    pub(crate) fn render(&self, place: Option<(&Path, &Step)>) -> String {
        let (file, line) = place.map(|(file, step)| (file, (step.line, &*step.text))).unzip();
        headline(paint(DOUBTFUL.bold(), "warning"), &self.0, file, line)
    }
}

fn headline(
    level: Text,
    message: &str,
    file: Option<&Path>,
    line: Option<(usize, &str)>,
) -> String {
    let (title, arrow) = (paint(STRONG, format!(": {message}")), paint(MARGIN, "-->"));
    match (file.map(|file| Text::from(file.display().to_string())), line) {
        (Some(file), Some((number, ""))) => format!("{level}{title}\n {arrow} {file}:{number}"),
        (Some(file), Some((number, text))) => {
            let (indent, margin) =
                (" ".repeat(number.to_string().len()), paint(MARGIN, format!("{number} |")));
            let text = Text::from(text.replace('\t', " "));
            format!("{level}{title}\n{indent}{arrow} {file}:{number}\n{margin} {text}")
        }
        (Some(file), None) => format!("{level}{title}\n {arrow} {file}"),
        (None, _) => format!("{level}{title}"),
    }
}

/// Everything that went wrong in one scenario. Both `Display` and `Debug` print it as a compiler
/// would, so `unwrap` in a test gives a readable report.
#[derive(Clone)]
pub struct ScenarioError {
    path: PathBuf,
    failures: Vec<Failure>,
}

impl ScenarioError {
    /// The worst kind among its failures.
    pub fn kind(&self) -> ErrorKind {
        self.failures.iter().map(Failure::kind).max().unwrap_or(ErrorKind::Failed)
    }

    /// The failures, in the order they were met.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    pub(crate) fn new(path: &Path, failures: Vec<Failure>) -> Self {
        Self { path: path.into(), failures }
    }

    pub(crate) fn unreadable(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(path, vec![Failure::new(ErrorKind::Io, cause.to_string())])
    }

    pub(crate) fn colored(&self) -> String {
        let rendered = self.failures.iter().map(|failure| failure.render(Some(&self.path)));
        rendered.collect::<Vec<_>>().join("\n\n")
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        strip_str(&self.colored()).fmt(f)
    }
}

impl fmt::Debug for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the scenario does not pass\n\n{self}")
    }
}

impl std::error::Error for ScenarioError {}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        strip_str(format!("{}\n{}", self.message, self.details).trim_end()).fmt(f)
    }
}

impl std::error::Error for Failure {}

/// Why the realm refused a command, under the name that `refuse` expects.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) reason: &'static str,
    message: String,
}

impl Refusal {
    pub(crate) fn new(reason: &'static str, message: impl fmt::Display) -> Self {
        Self { reason, message: message.to_string() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`: {}", self.reason, self.message)
    }
}

macro_rules! refusals {
    ($($error:ty),+) => {$(
        impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                Self::new(error.reason(), error)
            }
        }
    )+};
}

refusals!(CommandError, TickError, ActorSaveError, RestoreError);

/// Why one command did not go as written.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The realm refused it. The scenario stops, unless `refuse` expects this.
    Refused(Refusal),
    /// An expectation is not met. The scenario goes on.
    Unmet(Failure),
    /// The scenario cannot go on.
    Fatal(Failure),
}

impl Fault {
    /// The same fault, with what a loop had printed before it.
    pub(super) fn after(self, printed: &str) -> Self {
        let kind = if matches!(self, Self::Unmet(_)) { Self::Unmet } else { Self::Fatal };
        let failure = self.into_failure();
        let details = format!("{}{printed}", failure.details);
        kind(failure.with_details(details))
    }

    pub(crate) fn into_failure(self) -> Failure {
        match self {
            Self::Refused(refusal) => {
                Failure::new(ErrorKind::Failed, format!("refused for {refusal}"))
            }
            Self::Unmet(failure) | Self::Fatal(failure) => failure,
        }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<ContentError> for Fault {
    fn from(error: ContentError) -> Self {
        let kind = if error.is_unreadable() { ErrorKind::Io } else { ErrorKind::Failed };
        let details = format!("\n{}", error.colored());
        Self::Fatal(Failure::new(kind, "this content cannot be used").with_details(details))
    }
}
