//! One sheet of a workbook, which may hold a table or anything else.

use super::number::is_number;
use super::sheet::{self, Record};
use super::table::Cell;
use super::{definitions, header, heading};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;
use crate::content::tree::Span;

pub(in crate::content) fn parse(file: &File) -> Result<Document, Diagnostic> {
    let ends = file.cells().skip(1).map(|next| next.offset as usize).chain([file.text.len()]);
    let mut records = Vec::<Record>::new();
    for (start, end) in file.cells().zip(ends) {
        if start.column == 0 {
            records.push(Record { cells: Vec::new(), written: 0 });
        }
        let span = Span::from(start.offset as usize..end);
        if let Some(record) = records.last_mut() {
            record.cells.push(Cell::new(file.written(span), span));
        }
    }
    // No cell of a workbook can have been split in two, so no row counts as longer than another.
    let widest = records.iter().map(|record| record.cells.len()).max().unwrap_or(0);
    records.iter_mut().for_each(|record| record.written = widest);

    let is_a_table = match definitions::find_header(&records) {
        Some(header) => !is_within_a_list(&records, header),
        None => is_one_of_unreals(&records),
    };
    if is_a_table { sheet::read(file, records, None) } else { Ok(Document::Other) }
}

/// Whether a row only has the word `Item` or the like among its values, as in a list of tasks. It
/// then lies right under a row that is as wide, and has nothing else that looks like a key.
fn is_within_a_list(records: &[Record], row: usize) -> bool {
    const USUAL_KEYS: [&str; 8] =
        ["name", "description", "extends", "tags", "weight", "price", "duration", "cooldown"];
    let looks_like_a_key = |text: &str| {
        let is_a_path = text.contains(['.', '_']) && !text.contains(' ') && !is_number(text);
        is_a_path || USUAL_KEYS.iter().any(|key| key.eq_ignore_ascii_case(text))
    };
    let width = records[row].filled().count();
    let is_as_wide = |above: &Record| !above.is_comment() && above.filled().count() >= width;
    width > 2
        && records[..row].last().is_some_and(is_as_wide)
        && !records[row].filled().any(|cell| looks_like_a_key(&cell.text))
}

/// A CSV in a pack must be a table, but a designer's sums and lists share a workbook with the
/// tables. So a sheet counts only if its header leaves no doubt.
fn is_one_of_unreals(records: &[Record]) -> bool {
    let Some(found) = header::find(records) else { return false };
    let header = &records[found.row];
    let has = |is: fn(&str) -> bool| header.filled().any(|cell| is(&cell.text));
    if !found.is_certain {
        let levels = header.filled().filter(|cell| heading::is_level(&cell.text)).count();
        let first = header.filled().next().map_or("", |cell| &cell.text);
        let is_headed = heading::is_corner(first) || first.eq_ignore_ascii_case("item");
        return (header::has_only_levels(header) || levels == header.width())
            && header::rises(&header.cells)
            && (levels > 1 || is_headed);
    }
    if has(heading::is_base) || has(heading::is_level) || !has(heading::is_tag) {
        return true;
    }
    let is_usual = |it: &str| heading::is_tag(it) || heading::is_name(it) || heading::is_notes(it);
    header.filled().all(|cell| is_usual(&cell.text))
}
