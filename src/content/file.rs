//! The text of one file, and the mistakes found in it so far.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use super::Diagnostic;
use super::diagnostic::{Excerpt, Place, Position};
use super::format::Format;
use super::tree::Span;

/// Minified JSON is one long line, so positions are counted from checkpoints this many bytes
/// apart rather than from the start of a line.
const CHECKPOINT_BYTES: usize = 1024;

/// A diagnostic shows at most this much of its line.
const EXCERPT_BYTES: usize = 400;

pub(super) struct File {
    name: Arc<str>,
    pub(super) text: String,
    pub(super) format: Format,
    /// A file that was only found in a folder may turn out not to be content.
    pub(super) is_from_folder: bool,
    first_line: usize,
    checkpoints: OnceCell<Vec<Position>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

impl File {
    pub(super) fn new(name: &str, format: Format, first_line: usize, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        // Spreadsheets on a Mac can still end lines with a carriage return alone.
        let text = if text.contains('\n') { text.into() } else { text.replace('\r', "\n") };
        Self {
            name: name.into(),
            text,
            format,
            is_from_folder: false,
            // The upper limit keeps line numbers from overflowing.
            first_line: first_line.clamp(1, usize::MAX / 2),
            checkpoints: OnceCell::new(),
            diagnostics: RefCell::default(),
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// The span of a slice of [`text`](Self::text).
    pub(super) fn span_of(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        (start..start + slice.len()).into()
    }

    /// An error at a span, still to be [reported](Self::report).
    pub(super) fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(span))
    }

    pub(super) fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    /// All that was reported, from the top of the file down.
    pub(super) fn take_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.take();
        diagnostics.sort_by_key(Diagnostic::position);
        diagnostics
    }

    pub(super) fn place(&self, span: Span) -> Place {
        let start = self.text.floor_char_boundary(span.start());
        let (position, excerpt) = (self.position(start), self.excerpt(start, span.end()));
        Place { file: Arc::clone(&self.name), position: Some(position), excerpt }
    }

    fn position(&self, offset: usize) -> Position {
        let bytes = self.text.as_bytes();
        let checkpoints = self.checkpoints.get_or_init(|| {
            let mut checkpoints = vec![Position { line: self.first_line, column: 1 }];
            for chunk in bytes.chunks(CHECKPOINT_BYTES) {
                checkpoints.push(advance(checkpoints[checkpoints.len() - 1], chunk));
            }
            checkpoints
        });
        let passed = offset / CHECKPOINT_BYTES;
        advance(checkpoints[passed], &bytes[passed * CHECKPOINT_BYTES..offset])
    }

    /// Nothing, if `start` is too far into its line to show.
    fn excerpt(&self, start: usize, end: usize) -> Option<Excerpt> {
        let earliest = self.text.ceil_char_boundary(start.saturating_sub(EXCERPT_BYTES / 2));
        let line_start = match self.text[earliest..start].rfind('\n') {
            Some(newline) => earliest + newline + 1,
            None if earliest == 0 => 0,
            None => return None,
        };
        let rest = &self.text[line_start..];
        let line = rest[..rest.floor_char_boundary(EXCERPT_BYTES)].lines().next().unwrap_or("");
        let [start, end] =
            [start, end.max(start)].map(|offset| line.floor_char_boundary(offset - line_start));
        Some(Excerpt { line: line.into(), marked: start..end })
    }
}

fn advance(from: Position, bytes: &[u8]) -> Position {
    bytes.iter().fold(from, |Position { line, column }, byte| match byte {
        b'\n' => Position { line: line + 1, column: 1 },
        // These continue a character.
        0x80..0xc0 => Position { line, column },
        _ => Position { line, column: column + 1 },
    })
}
