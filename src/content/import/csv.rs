//! CSV, as Unreal and spreadsheets save it: finds the delimiter, the header and the rows.

use csv::ReaderBuilder;

use super::number::{Notation, is_number};
use super::table::{self, Cell, HEADINGS, Row, is_base_column};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;

/// The comma is last, because under any other delimiter it may be a decimal mark.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// The header is among the first so many rows that are not empty.
const MOST_TITLE_ROWS: usize = 50;

pub(in crate::content) fn parse(file: &File) -> Result<Document, Diagnostic> {
    let (delimiter, text) = match declared_delimiter(&file.text) {
        Some(declared) => declared,
        None => (likely_delimiter(file), file.text.as_str()),
    };
    let mut records: Vec<_> = records(file, text, delimiter).collect();
    if records.is_empty() {
        return Ok(table::document(file, &[], Notation::POINT));
    }
    let margin = records.iter().filter_map(|cells| cells.iter().position(Cell::is_filled)).min();
    records.iter_mut().for_each(|cells| drop(cells.drain(..margin.unwrap_or(0))));

    let header_at = find_header(file, &records)?;
    let (header, records) = (&records[header_at], &records[header_at + 1..]);
    let is_attribute_table = header.iter().any(|heading| is_base_column(&heading.text));
    let cells = records.iter().chain([header]).flat_map(|cells| &cells[1..]);
    let notation = Notation::of(delimiter, cells.map(|cell| &*cell.text));
    if !is_attribute_table {
        // Check the headings once here, or a bad one would be reported again for each row.
        for heading in header[1..].iter().filter(|heading| heading.is_filled()) {
            heading.level(file, notation)?;
        }
    }
    let rows: Result<Vec<_>, _> = records.iter().map(|cells| row(file, header, cells)).collect();
    Ok(table::document(file, &rows?, notation))
}

/// The delimiter of Excel's `sep=` line, and the text after that line.
fn declared_delimiter(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once('\n')?;
    let (key, value) = line.trim_start_matches('"').split_once('=')?;
    let delimiter = value.bytes().next().filter(|byte| byte.is_ascii() && *byte != b'\r')?;
    key.eq_ignore_ascii_case("sep").then_some((delimiter, rest))
}

/// The delimiter under which a heading appears soonest.
fn likely_delimiter(file: &File) -> u8 {
    let first_heading = |delimiter| {
        let mut records = records(file, &file.text, delimiter).take(MOST_TITLE_ROWS);
        let cells = records.find(|cells| has_heading(cells))?;
        Some((cells[0].span.start(), delimiter))
    };
    let candidates = DELIMITERS.into_iter().filter(|byte| file.text.as_bytes().contains(byte));
    candidates.filter_map(first_heading).min_by_key(|&(start, _)| start).map_or(b',', |(_, d)| d)
}

/// The records of a slice of the file's text, without empty rows or empty cells at a row's end.
fn records(file: &File, text: &str, delimiter: u8) -> impl Iterator<Item = Vec<Cell>> {
    let mut format = ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(delimiter);
    // Text that is split at an ASCII delimiter gives no errors.
    let records = format.from_reader(text.as_bytes()).into_records().flatten();
    records.filter_map(move |record| {
        let rest = text.get(record.position()?.byte() as usize..)?;
        let mut rest = rest.trim_start_matches(['\r', '\n']);
        let cell = |field| Cell::new(unquoted(field), file.span_of(take_field(&mut rest, field)));
        let mut cells: Vec<_> = record.iter().map(cell).collect();
        cells.truncate(cells.iter().rposition(Cell::is_filled)? + 1);
        Some(cells)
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

fn has_heading(cells: &[Cell]) -> bool {
    cells.iter().skip(1).any(|cell| is_number(&cell.text) || is_base_column(&cell.text))
}

/// Passes over titles. A row as wide as the table is never one: if a faulty header were passed
/// over, the first curve would be taken for the levels.
fn find_header(file: &File, records: &[Vec<Cell>]) -> Result<usize, Diagnostic> {
    let Some(found) = records.iter().take(MOST_TITLE_ROWS).position(|cells| has_heading(cells))
    else {
        let start = records.first().and_then(|cells| cells.first()).map(|cell| cell.span);
        let error = file.error(start.unwrap_or_default(), "this table has no header");
        return Err(error.advise(HEADINGS));
    };
    let is_as_wide = |cells: &Vec<Cell>| cells.len() >= records[found].len();
    Ok(records[..found].iter().rposition(is_as_wide).unwrap_or(found))
}

/// A cell with no heading fails the whole table, since its columns may not be what they seem.
fn row(file: &File, header: &[Cell], cells: &[Cell]) -> Result<Row, Diagnostic> {
    let (name, mut values) = (cells[0].clone(), Vec::new());
    for (column, cell) in cells.iter().enumerate().skip(1) {
        match header.get(column).filter(|heading| heading.is_filled()) {
            Some(heading) => values.push((heading.clone(), cell.clone())),
            None if cell.is_filled() => {
                let message =
                    format!("`{}` has `{}` in a column with no heading", name.text, cell.text);
                let help = "if its comma is a decimal mark, put the number in quotes";
                let is_split = column >= header.len()
                    && file.text.get(..cell.span.start()).is_some_and(|text| text.ends_with(','));
                return Err(file.error(cell.span, message).advise_if(is_split.then_some(help)));
            }
            None => {}
        }
    }
    Ok(Row { name, values })
}
