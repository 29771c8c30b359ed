//! Finds a table's header among the titles and comments above it.

use super::heading;
use super::sheet::Record;
use super::table::Cell;

/// The header is among the first so many rows that are not empty.
pub(super) const MOST_TITLE_ROWS: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) row: usize,
    /// Whether its words leave no doubt. Otherwise it is only the first row with numbers.
    pub(super) is_certain: bool,
}

pub(super) fn find(records: &[Record]) -> Option<Header> {
    let records = &records[..records.len().min(MOST_TITLE_ROWS)];
    if let Some(row) = (0..records.len()).find(|&row| is_certain(records, row)) {
        return Some(Header { row, is_certain: true });
    }
    let numbered = records.iter().position(|row| has_levels(row) && !row.is_comment());
    let first = numbered.or_else(|| records.iter().position(has_levels))?;

    // A title such as `Version,3` has a number too. Decimal commas can make a row of values twice
    // as wide as its header, so only a row that is wider still shows that it was a title.
    let mut wider = (first + 1..records.len())
        .filter(|&row| records[row].cells.len() >= 2 * records[first].cells.len());
    let found = wider.next().filter(|&row| {
        let is_widest = records[row..].iter().all(|it| it.cells.len() <= records[row].cells.len());
        let is_alone = records[first..row].iter().all(|it| it.width() <= records[first].width());
        let could_head = rises(&records[row].cells) || !has_levels(&records[row]);
        is_widest && is_alone && could_head && !heading::is_corner(&records[first].cells[0].text)
    });

    // A row as wide as the table is never a title: if a faulty header were passed over, the first
    // curve would be taken for the levels.
    let is_as_wide = |row: &Record| {
        let is_prose = row.is_comment() && !has_levels(row);
        row.cells.len() >= records[first].cells.len() && !is_prose
    };
    let above = || {
        let row = records[..first].iter().rposition(is_as_wide)?;
        // A comment is the header only where it names the columns, as `#,1,5` does.
        (!records[row].is_comment() || row == 0 && rises(&records[row].cells)).then_some(row)
    };
    Some(Header { row: found.or_else(above).unwrap_or(first), is_certain: false })
}

/// Whether a row's words show that it is the header.
fn is_certain(records: &[Record], row: usize) -> bool {
    let record = &records[row];
    let has = |is: fn(&str) -> bool| record.filled().any(|cell| is(&cell.text));
    if has(heading::is_base) {
        return record.width() > 1;
    }
    // A row of values may be called `Name` too, so no table may have started above.
    let is_a_title = |(above, it): (usize, &Record)| {
        let is_narrow = it.width() < record.width() || it.width() == 2;
        it.is_comment() || !has_levels(it) || is_narrow || above + 1 == row
    };
    if record.is_comment() || !records[..row].iter().enumerate().all(is_a_title) {
        return false;
    }
    if has(heading::is_level) {
        return has(heading::is_name) && has_levels(record);
    }
    let has_numbers_below = records[row..].iter().any(has_levels);
    let is_of_tags = has(heading::is_tag)
        && (has(heading::is_notes) || has(heading::is_name) || !has_numbers_below);

    let levels = record.cells.iter().position(|cell| heading::is_level_word(&cell.text));
    let levels_run_down = levels.zip(records.get(row + 1)).is_some_and(|(column, next)| {
        record.width() > 1
            && heading::is_level(next.text(column))
            && !heading::is_name(next.text(0))
    });
    is_of_tags || levels_run_down
}

/// Whether it has levels after its first heading, and at most notes beside them.
pub(super) fn has_only_levels(record: &Record) -> bool {
    // `Wave 2` may be a level, but `tags.2` is a key path.
    let is_level = |text: &str| {
        heading::is_level(text) || (heading::split_level(text).is_some() && !text.contains('.'))
    };
    let rest = record.filled().skip(1).filter(|cell| !heading::is_notes(&cell.text));
    let mut rest = rest.peekable();
    rest.peek().is_some() && rest.all(|cell| is_level(&cell.text))
}

fn has_levels(record: &Record) -> bool {
    record.cells.iter().skip(1).any(|cell| heading::is_level(&cell.text))
}

/// Whether the numbers after the first cell could be levels: there are some, and each is higher.
pub(super) fn rises(cells: &[Cell]) -> bool {
    let numbers = cells.iter().skip(1).filter_map(|cell| heading::split_level(&cell.text));
    let levels: Vec<f64> =
        numbers.filter_map(|(_, it)| it.replace(',', ".").parse().ok()).collect();
    !levels.is_empty() && levels.is_sorted_by(|a, b| a < b)
}
