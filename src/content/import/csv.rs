//! CSV and TSV, as Unreal and spreadsheets save them: finds the delimiter, and splits the cells.

use csv::ReaderBuilder;

use super::definitions;
use super::header::{self, MOST_TITLE_ROWS};
use super::number::is_number;
use super::sheet::{self, Record};
use super::table::Cell;
use crate::content::Diagnostic;
use crate::content::cell_starts::CellStarts;
use crate::content::file::File;
use crate::content::format::Document;

/// The comma is last, because under any other delimiter it may be a decimal mark.
const DELIMITERS: [u8; 4] = *b"\t;|,";

pub(in crate::content) fn parse(file: &File) -> Result<Document, Diagnostic> {
    let (delimiter, text) = match declared_delimiter(&file.text) {
        Some(declared) => declared,
        None => (likely_delimiter(file), file.text.as_str()),
    };
    let records: Vec<_> = records(file, text, delimiter).collect();
    file.set_cells(cell_starts(file, file.span_of(text).start(), &records));
    // Such a cell has swallowed the rows below it, which would be lost if it is only a note.
    let is_unclosed = |cell: &&Cell| {
        let written = file.written(cell.span);
        written.starts_with('"') && !written.trim_end().ends_with('"') && cell.text.contains('\n')
    };
    if let Some(cell) = records.iter().flat_map(|record| &record.cells).find(is_unclosed) {
        let error = file.error(cell.span, "the quote that opens this cell is never closed");
        return Err(error.advise("close it, and write a quote within the cell as \"\""));
    }
    sheet::read(file, records, Some(delimiter))
}

/// Numbers the cells as a spreadsheet would: an empty line is a row, and a line break within a cell
/// starts none.
fn cell_starts(file: &File, mut end: usize, records: &[Record]) -> CellStarts {
    let count = records.iter().map(|record| record.cells.len()).sum();
    let (mut starts, mut row) = (CellStarts::with_capacity(count), 0);
    for cell in records.iter().flat_map(|record| &record.cells) {
        row += line_breaks(file.written((end..cell.span.start()).into()));
        starts.push(cell.span.start(), row);
        end = cell.span.end();
    }
    starts
}

/// A row may end with a carriage return alone.
fn line_breaks(text: &str) -> u32 {
    (text.matches(['\r', '\n']).count() - text.matches("\r\n").count()) as u32
}

/// The delimiter of Excel's `sep=` line, and the text after that line.
fn declared_delimiter(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once('\n')?;
    let (key, value) = line.trim_start_matches('"').split_once('=')?;
    let delimiter = value.bytes().next().filter(|byte| byte.is_ascii() && *byte != b'\r')?;
    key.eq_ignore_ascii_case("sep").then_some((delimiter, rest))
}

/// The delimiter that gives the most convincing header, or else the one that gives it soonest.
fn likely_delimiter(file: &File) -> u8 {
    let doubts = |delimiter| {
        let records: Vec<_> = records(file, &file.text, delimiter).take(MOST_TITLE_ROWS).collect();
        if let Some(header) = definitions::find_header(&records) {
            let is_narrow = records[header].width() == 1;
            return Some((is_narrow, is_narrow, false, records[header].cells[0].span.start()));
        }
        let header = header::find(&records)?;
        let (cells, below) = (&records[header.row].cells, &records[header.row + 1..]);
        let has_numbers = below.iter().flat_map(|it| &it.cells).any(|cell| is_number(&cell.text));
        Some((!header.is_certain, cells.len() == 1, !has_numbers, cells[0].span.start()))
    };
    let candidates = DELIMITERS.into_iter().filter(|byte| file.text.as_bytes().contains(byte));
    let judged = candidates.filter_map(|delimiter| Some((doubts(delimiter)?, delimiter)));
    judged.min_by_key(|&(doubts, _)| doubts).map_or(b',', |(_, delimiter)| delimiter)
}

/// The records of a slice of the file's text, without empty rows or empty cells at a row's end.
fn records(file: &File, text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut format = ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(delimiter);
    // Text that is split at an ASCII delimiter gives no errors.
    let records = format.from_reader(text.as_bytes()).into_records().flatten();
    records.filter_map(move |record| {
        let rest = text.get(record.position()?.byte() as usize..)?;
        let mut rest = rest.trim_start_matches(['\r', '\n']);
        let cell = |field| Cell::new(unquoted(field), file.span_of(take_field(&mut rest, field)));
        let mut cells = Vec::with_capacity(record.len());
        cells.extend(record.iter().map(cell));
        cells.truncate(cells.iter().rposition(Cell::is_filled)? + 1);
        Some(Record { cells, written: record.len() })
    })
}

/// The reader tells only where a record starts, so this steps over each field as it was written.
fn take_field<'a>(rest: &mut &'a str, field: &str) -> &'a str {
    let quotes = if rest.starts_with('"') { 2 + field.matches('"').count() } else { 0 };
    let (written, after) = rest.split_at(rest.floor_char_boundary(field.len() + quotes));
    *rest = after.get(1..).unwrap_or(after);
    written
}

/// The reader leaves the quotes on a cell that has a space before them.
fn unquoted(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|field| field.strip_suffix('"')).unwrap_or(field)
}
