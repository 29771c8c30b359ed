//! One mistake, with its place, for people and for tools.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use definition_kit::__private::Segments;
use definition_kit::{KeyPath, Problem, Severity};
use gameplay_tags::__private::printable;
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) file: Arc<str>,
    pub(super) sheet: Option<Arc<str>>,
    pub(super) cell: Option<String>,
    /// In a sheet of a workbook, it only puts places in order.
    pub(super) position: Option<Position>,
    pub(super) excerpt: Option<Excerpt>,
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) column: usize,
}

/// The text of a line, and the bytes of it to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    pub(super) line: String,
    pub(super) marked: Range<usize>,
}

/// An error or a warning about content. `Display` prints it as a compiler would, with its line.
///
/// It serializes as `severity` (`"error"` or `"warning"`), `file`, `line`, `column`, `sheet`,
/// `cell`, `key_path`, `message` and `help`, with null for what it lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    message: String,
    help: Option<String>,
    key_path: Option<String>,
    place: Option<Place>,
    /// Where a name that is defined twice was defined first.
    first: Option<Place>,
    /// For a mistake in a template, a sentence on which definitions it shows in.
    heirs: Option<String>,
    is_unreadable: bool,
}

impl Diagnostic {
    /// Whether it stops the content from being used.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The file. A definition built in Rust has none.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| &*place.file)
    }

    /// The sheet, if the file is a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.0.place.as_ref()?.sheet.as_deref()
    }

    /// The cell, such as `D7`, if the file is a workbook, a CSV or a TSV.
    pub fn cell(&self) -> Option<&str> {
        self.0.place.as_ref()?.cell.as_deref()
    }

    /// The line, from 1. A workbook has no lines.
    pub fn line(&self) -> Option<usize> {
        self.position().filter(|_| self.sheet().is_none()).map(|position| position.line)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.position().filter(|_| self.sheet().is_none()).map(|position| position.column)
    }

    /// The keys that lead to it, such as `effects.poison.modifiers[0].value`. A mistake in a file
    /// as a whole has none.
    pub fn key_path(&self) -> Option<&str> {
        self.0.key_path.as_deref()
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The nearest known name, or how to fix the mistake.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// What `Display` prints, with a terminal's colour codes.
    pub fn colored(&self) -> String {
        self.render(&Renderer::styled())
    }

    pub(super) fn position(&self) -> Option<Position> {
        self.0.place.as_ref()?.position
    }

    pub(super) fn is_unreadable(&self) -> bool {
        self.0.is_unreadable
    }

    pub(super) fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub(super) fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    pub(super) fn unreadable(file: &str, cause: impl fmt::Display) -> Self {
        let mut diagnostic = Self::error(format!("this cannot be read: {cause}")).in_file(file);
        diagnostic.0.is_unreadable = true;
        diagnostic
    }

    pub(super) fn of_problem(problem: &Problem) -> Self {
        let diagnostic = Self::new(problem.severity(), problem.message().into());
        diagnostic.under(problem.path()).advise_if(problem.help())
    }

    fn new(severity: Severity, message: String) -> Self {
        Self(Box::new(Details {
            severity,
            message,
            help: None,
            key_path: None,
            place: None,
            first: None,
            heirs: None,
            is_unreadable: false,
        }))
    }

    pub(super) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        self.at(Place { file: file.into(), ..Place::default() })
    }

    pub(super) fn under(mut self, path: &KeyPath) -> Self {
        self.0.key_path = (!path.segments().is_empty()).then(|| path.to_string());
        self
    }

    pub(super) fn advise(self, help: impl Into<String>) -> Self {
        self.advise_if(Some(help))
    }

    pub(super) fn advise_if(mut self, help: Option<impl Into<String>>) -> Self {
        self.0.help = help.map(Into::into);
        self
    }

    pub(super) fn first_defined_at(mut self, first: Place) -> Self {
        self.0.first = Some(first);
        self
    }

    /// Notes the definitions in which a value of a template is at fault.
    pub(super) fn inherited_by(mut self, heirs: &[&str]) -> Self {
        self.0.heirs = match heirs {
            [] => None,
            [only] => Some(format!("as inherited by `{only}`")),
            [first, second] => Some(format!("as inherited by `{first}` and `{second}`")),
            [first, rest @ ..] => {
                Some(format!("as inherited by `{first}` and {} more", rest.len()))
            }
        };
        self
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.severity() == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(self.message())));
        let key_path = self.key_path().map(|path| format!("in {}", printable(path)));
        group = match &self.0.place {
            Some(place) => place.show(group, AnnotationKind::Primary, key_path),
            None => group.elements(key_path.map(|path| Level::NOTE.message(path))),
        };
        if let Some(first) = &self.0.first {
            group = first.show(group, AnnotationKind::Context, Some("first defined here".into()));
        }
        group = group.elements(self.0.heirs.iter().map(|it| Level::NOTE.message(printable(it))));
        group = group.elements(self.help().map(|help| Level::HELP.message(printable(help))));
        renderer.render(&[group])
    }
}

impl Place {
    fn show<'a>(&'a self, to: Group<'a>, kind: AnnotationKind, label: Option<String>) -> Group<'a> {
        if let Some(sheet) = &self.sheet {
            let cell = self.cell.as_ref().map(|cell| format!("!{cell}")).unwrap_or_default();
            let path = printable(&format!("{}, {sheet}{cell}", self.file)).into_owned();
            return to
                .element(Origin::path(path))
                .elements(label.map(|it| Level::NOTE.message(it)));
        }
        let label = match (&self.cell, label) {
            (Some(cell), Some(label)) => Some(format!("cell {cell}, {label}")),
            (cell, label) => label.or(cell.as_ref().map(|cell| format!("cell {cell}"))),
        };
        if let (Some(position), Some(excerpt)) = (self.position, &self.excerpt) {
            let Excerpt { line, marked } = excerpt.printable();
            let snippet = Snippet::source(line).path(printable(&self.file));
            let annotation = kind.span(marked).label(label);
            return to.element(snippet.line_start(position.line).annotation(annotation));
        }
        let mut origin = Origin::path(printable(&self.file));
        if let Some(Position { line, column }) = self.position {
            origin = origin.line(line).char_column(column);
        }
        to.element(origin).elements(label.map(|label| Level::NOTE.message(label)))
    }
}

impl Excerpt {
    /// With its control characters escaped. Tabs stay, because the renderer turns them into spaces.
    fn printable(&self) -> Self {
        let escape = |text: &str| Vec::from_iter(text.split('\t').map(printable)).join("\t");
        let [start, end] =
            [self.marked.start, self.marked.end].map(|offset| escape(&self.line[..offset]).len());
        Self { line: escape(&self.line), marked: start..end }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let severity = if self.severity() == Severity::Error { "error" } else { "warning" };
        let mut fields = serializer.serialize_struct("Diagnostic", 9)?;
        fields.serialize_field("severity", severity)?;
        fields.serialize_field("file", &self.file())?;
        fields.serialize_field("line", &self.line())?;
        fields.serialize_field("column", &self.column())?;
        fields.serialize_field("sheet", &self.sheet())?;
        fields.serialize_field("cell", &self.cell())?;
        fields.serialize_field("key_path", &self.key_path())?;
        fields.serialize_field("message", self.message())?;
        fields.serialize_field("help", &self.help())?;
        fields.end()
    }
}
