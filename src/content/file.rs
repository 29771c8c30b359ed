//! The text of one file, and the mistakes found in it so far.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use super::Diagnostic;
use super::cell_starts::{CellStart, CellStarts};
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
    /// Each sheet of a workbook is a file, whose text is its cells laid end to end.
    pub(super) sheet: Option<Arc<str>>,
    cells: OnceCell<CellStarts>,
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
            sheet: None,
            cells: OnceCell::new(),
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

    /// Makes each place in the file name its cell.
    pub(super) fn set_cells(&self, cells: CellStarts) {
        _ = self.cells.set(cells);
    }

    /// In the order of the text. There are none unless the file is a table.
    pub(super) fn cells(&self) -> impl Iterator<Item = CellStart> {
        self.cells.get().into_iter().flat_map(CellStarts::iter)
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

    /// A warning at a span, still to be [reported](Self::report).
    pub(super) fn warning(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self.place(span))
    }

    /// The text of a span, as it is written.
    pub(super) fn written(&self, span: Span) -> &str {
        self.text.get(span.start()..span.end()).unwrap_or_default()
    }

    pub(super) fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    /// Runs `read`, and of what that reports keeps only what `sift` gives back.
    pub(super) fn keep_reports(
        &self,
        sift: fn(Diagnostic) -> Option<Diagnostic>,
        read: impl FnOnce(),
    ) {
        let earlier = self.diagnostics.take();
        read();
        let reported = self.diagnostics.replace(earlier);
        self.diagnostics.borrow_mut().extend(reported.into_iter().filter_map(sift));
    }

    /// All that was reported, from the top of the file down.
    pub(super) fn take_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.take();
        diagnostics.sort_by_key(Diagnostic::position);
        // A mistake in a heading is found again in each row below it.
        diagnostics.dedup_by(|a, b| {
            a.cell().is_some() && a.position() == b.position() && a.message() == b.message()
        });
        diagnostics
    }

    pub(super) fn place(&self, span: Span) -> Place {
        let start = self.text.floor_char_boundary(span.start());
        let cell = self.cells.get().and_then(|cells| cells.around(start));
        let cell = cell.map(|cell| address(cell.row, cell.column));
        let excerpt = self.excerpt(start, span.end()).filter(|_| self.sheet.is_none());
        Place { position: Some(self.position(start)), excerpt, cell, ..self.whole() }
    }

    /// The place of what concerns all of the file.
    pub(super) fn whole(&self) -> Place {
        Place { file: Arc::clone(&self.name), sheet: self.sheet.clone(), ..Place::default() }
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

/// A cell as a spreadsheet calls it, such as `D7` or `AB12`.
fn address(row: u32, column: u32) -> String {
    let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters = Vec::from_iter(places.map(|column| char::from(b'A' + (column % 26) as u8)));
    format!("{}{}", String::from_iter(letters.iter().rev()), row + 1)
}

fn advance(from: Position, bytes: &[u8]) -> Position {
    bytes.iter().fold(from, |Position { line, column }, byte| match byte {
        b'\n' => Position { line: line + 1, column: 1 },
        // These continue a character.
        0x80..0xc0 => Position { line, column },
        _ => Position { line, column: column + 1 },
    })
}
