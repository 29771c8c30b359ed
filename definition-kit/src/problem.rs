//! What can be wrong with definitions, and where.

use std::fmt;

use gameplay_tags::__private::printable;

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Legal, but surely not meant.
    Warning,
    /// The definitions cannot be used.
    Error,
}

/// One part of a [`KeyPath`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    /// A key of a table.
    Key(Box<str>),
    /// A position in a list, from 0.
    Index(usize),
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A place among definitions, spelled as a pack spells it: `effects.poison.modifiers[0].value`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyPath(pub(crate) Vec<Segment>);

/// Tracing a path back to a file.
#[easy_ext::ext(Segments)]
pub impl KeyPath {
    /// The parts, outermost first.
    fn segments(&self) -> &[Segment] {
        &self.0
    }
}

impl FromIterator<Segment> for KeyPath {
    fn from_iter<T: IntoIterator<Item = Segment>>(segments: T) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => write!(f, ".{key}")?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

/// One mistake in the definitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) severity: Severity,
    pub(crate) path: KeyPath,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl Problem {
    /// Whether it stops the definitions from being used.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Where it is.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The nearest known name, or the way out.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

/// Adding to a problem as it is noted.
#[easy_ext::ext(Advise)]
pub impl Problem {
    /// Sets the [help](Problem::help).
    fn advise(&mut self, help: impl Into<String>) {
        self.help = Some(help.into());
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.to_string();
        let colon = if path.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", printable(&path), printable(&self.message))?;
        self.help.iter().try_for_each(|help| write!(f, " ({})", printable(help)))
    }
}

/// Every problem of definitions that have at least one error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problems(pub(crate) Vec<Problem>);

impl Problems {
    /// The errors and warnings, in the order they were found.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Problem::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Problems {}
