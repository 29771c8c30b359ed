//! Tells a table of definitions from one of Unreal's, and finds its header.

use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::import::header::{self, MOST_TITLE_ROWS};
use crate::content::import::heading;
use crate::content::import::sheet::Record;

/// The heading of each key column, and the table of a pack that it stands for.
pub(in crate::content) const KEY_COLUMNS: [(&str, &str); 5] = [
    ("item", "items"),
    ("affix", "affixes"),
    ("effect", "effects"),
    ("ability", "abilities"),
    ("actor", "actors"),
];

fn key_columns(row: &Record) -> impl Iterator<Item = (usize, &'static str)> {
    row.cells.iter().enumerate().filter_map(|(column, cell)| {
        let found =
            KEY_COLUMNS.iter().find(|(heading, _)| heading.eq_ignore_ascii_case(&cell.text));
        Some((column, found?.1))
    })
}

/// The row of the header, if the table holds definitions.
pub(in crate::content::import) fn find_header(records: &[Record]) -> Option<usize> {
    let records = &records[..records.len().min(MOST_TITLE_ROWS)];
    let filled = |row: usize| records[row].filled().count();
    let mut candidates = (0..records.len()).filter(|&it| key_columns(&records[it]).count() > 0);
    let first = candidates.next()?;

    // A title may say `Item` too. It is narrower than the header, and no row of values is wider.
    let row = candidates.find(|&row| filled(row) > filled(first)).unwrap_or(first);
    let belongs_to_unreal = header::find(records).is_some_and(|other| {
        if other.row < row {
            // A curve or a tag may be called `Item`.
            let has_values = records[row].filled().any(|cell| heading::is_level(&cell.text));
            has_values || (other.is_certain && filled(other.row) >= filled(row))
        } else {
            filled(other.row) > filled(row) && (other.is_certain || filled(row) == 1)
        }
    });
    let has_base = records[row].filled().any(|cell| heading::is_base(&cell.text));
    (!belongs_to_unreal && !has_base && !header::has_only_levels(&records[row])).then_some(row)
}

/// The key column of a header that [`find_header`] has found, and the table that it stands for.
pub(super) fn only(file: &File, header: &Record) -> Result<(usize, &'static str), Diagnostic> {
    let mut columns = key_columns(header);
    let first = columns.next().expect("the header was found by its key column");
    let Some((second, _)) = columns.next() else { return Ok(first) };
    let (one, other) = (header.text(first.0), header.text(second));
    let message = format!("this table has two key columns, `{one}` and `{other}`");
    let help =
        "a table defines one kind of thing; start a heading with `#` to pass over its column";
    Err(file.error(header.cells[second].span, message).advise(help))
}
