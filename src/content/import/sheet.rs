//! Turns the cells of a spreadsheet into named rows, whichever way people have laid them out.

use std::mem;
use std::rc::Rc;

use super::number::{Notation, is_number};
use super::table::{self, Cell, HEADINGS, Row};
use super::{definitions, header, heading};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;

/// A row of the file that is not empty.
pub(super) struct Record {
    /// Without the empty ones at its end.
    pub(super) cells: Vec<Cell>,
    /// How many cells it was written with.
    pub(super) written: usize,
}

impl Record {
    pub(super) fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.is_filled())
    }

    /// How many cells it takes, from its first filled one on.
    pub(super) fn width(&self) -> usize {
        self.cells.len() - self.margin()
    }

    pub(super) fn is_comment(&self) -> bool {
        self.filled().next().is_some_and(|cell| heading::is_comment(&cell.text))
    }

    fn margin(&self) -> usize {
        self.cells.iter().position(Cell::is_filled).unwrap_or(0)
    }

    pub(super) fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// A row may end before the column, and then has an empty cell there.
    pub(super) fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).cloned().unwrap_or_else(|| Cell::new("", self.cells[0].span))
    }
}

/// A workbook has no `delimiter`.
pub(super) fn read(
    file: &File,
    mut records: Vec<Record>,
    delimiter: Option<u8>,
) -> Result<Document, Diagnostic> {
    if let Some(header) = definitions::find_header(&records) {
        return definitions::read(file, &records[header..], delimiter);
    }
    let empty_columns = records.iter().map(Record::margin).min().unwrap_or(0);
    for record in &mut records {
        record.cells.drain(..empty_columns);
        record.written -= empty_columns;
    }
    let Some(found) = header::find(&records) else {
        let Some(first) = records.iter().find(|record| !record.is_comment()) else {
            return Ok(table::empty(file));
        };
        return Err(file.error(first.cells[0].span, "this table has no header").advise(HEADINGS));
    };
    let mut rows = records.split_off(found.row + 1);
    let header = records.swap_remove(found.row);
    // Long sheets repeat their header, so that it stays in sight.
    let repeats = |row: &Record| {
        row.cells.iter().map(|it| &it.text).eq(header.cells.iter().map(|it| &it.text))
    };
    rows.retain(|row| !row.is_comment() && !repeats(row));
    if rows.is_empty() {
        return Ok(table::empty(file));
    }

    // A title or a section's name may stand further left than the table.
    let margin =
        rows.iter().filter(|row| row.width() > 1).chain([&header]).map(Record::margin).min();
    let notes: Vec<_> = header.cells.iter().map(|cell| heading::is_notes(&cell.text)).collect();
    let values = rows.iter().chain([&header]).flat_map(|record| {
        record.cells.iter().enumerate().filter(|&(column, _)| notes.get(column) != Some(&true))
    });
    let values = values.map(|(_, cell)| &*cell.text);
    let notation = delimiter.map_or(Notation::OF_WORKBOOKS, |it| Notation::of(it, values));
    let headings = header.cells.iter().cloned().map(Rc::new).collect();
    Sheet { file, header, headings, rows, margin: margin.unwrap_or(0), notes, notation }
        .document(found.is_certain)
}

struct Sheet<'a> {
    file: &'a File,
    header: Record,
    /// The cells of the header, for all rows to share.
    headings: Vec<Rc<Cell>>,
    /// Those that become curves are freed one by one.
    rows: Vec<Record>,
    /// The table's first column.
    margin: usize,
    /// Whether each column has a heading such as `Notes`.
    notes: Vec<bool>,
    notation: Notation,
}

impl Sheet<'_> {
    fn document(mut self, is_certain: bool) -> Result<Document, Diagnostic> {
        let has_levels = self.column(heading::is_level).is_some();
        let rows = if let Some(base) = self.column(heading::is_base) {
            self.attribute_rows(base)?
        } else if let Some(tags) =
            self.column(heading::is_tag).filter(|_| is_certain && !has_levels)
        {
            return Ok(table::tags(self.rows.iter().map(|row| row.cell(tags))));
        } else if let Some(levels) = self.level_column() {
            self.columns_as_rows(levels)?
        } else {
            self.curve_rows(is_certain)?
        };
        table::document(self.file, rows, self.notation)
    }

    /// The first column whose heading passes a test.
    fn column(&self, is_wanted: fn(&str) -> bool) -> Option<usize> {
        self.columns().find(|&column| is_wanted(self.header.text(column)))
    }

    fn columns(&self) -> std::ops::Range<usize> {
        self.margin..self.header.cells.len()
    }

    /// The rows that have more in them than a section's name.
    fn full_rows(&self) -> impl Iterator<Item = &Record> {
        self.rows.iter().filter(|row| row.width() > 1)
    }

    fn attribute_rows(&self, base: usize) -> Result<Vec<Row>, Diagnostic> {
        let likelihood = |&column: &usize| {
            let has_names = self.full_rows().any(|row| heading::is_dotted_name(row.text(column)));
            let heading = self.header.text(column);
            (!heading::is_notes(heading), has_names, heading::is_name(heading))
        };
        // Among equals the last is the maximum, and the leftmost is wanted.
        let names = self.columns().rev().filter(|&column| column != base).max_by_key(likelihood);

        // Unreal ignores the columns after the base, so a number that a comma has split would lose
        // its fraction there. A spreadsheet writes rows of one length, and quotes such a number.
        let shortest = self.full_rows().map(|row| row.written).min().unwrap_or(0);
        for row in self.full_rows().filter(|_| names != Some(base + 1)) {
            let ends_early = row.written == base + 2 && row.written < self.header.cells.len();
            if (row.written > shortest || ends_early)
                && let Some(error) = self.split_number(row, base, "the rows have different lengths")
            {
                return Err(error);
            }
        }
        self.rows.iter().map(|row| self.row(row, names.unwrap_or(self.margin))).collect()
    }

    /// Whether a column has text in it, and is not headed as notes.
    fn has_names(&self, column: usize) -> bool {
        let is_a_name = |text: &str| !text.is_empty() && !is_number(text);
        self.notes.get(column) != Some(&true)
            && self.full_rows().any(|row| is_a_name(row.text(column)))
    }

    fn curve_rows(&mut self, is_certain: bool) -> Result<Vec<Row>, Diagnostic> {
        let has_names = |column: &usize| self.has_names(*column);
        let names = self.column(heading::is_name).filter(has_names).or_else(|| {
            self.columns()
                .find(has_names)
                .filter(|&column| !heading::is_level(self.header.text(column)))
        });
        let names = names.unwrap_or(self.margin);
        let corner = self.header.cell(names);

        let is_short = |row: &Record| row.cells.len() < self.header.cells.len();
        let starts_with_values = self.full_rows().all(|row| is_number(row.text(names)))
            && (heading::is_level(&corner.text) || self.full_rows().all(is_short));
        if self.full_rows().next().is_some()
            && (self.full_rows().all(|row| row.text(names).is_empty()) || starts_with_values)
        {
            let error = self.file.error(corner.span, "the rows of this curve table have no names");
            return Err(error.advise("add a first column that has the name of each curve"));
        }
        if let Some(second) =
            self.full_rows().find(|row| heading::is_name(row.text(names)) && is_certain)
        {
            let error = self
                .file
                .error(second.cell(names).span, "this is a second header, with other levels");
            return Err(error.advise("put each table in a file of its own"));
        }
        let levels = &self.header.cells[self.margin..];
        let has_fractions = levels
            .iter()
            .any(|it| self.notation.read(&it.text).is_ok_and(|level| level.fract() != 0.0));
        if self.column(heading::is_level).is_some()
            && !heading::is_corner(&corner.text)
            && (has_fractions || !header::rises(levels))
        {
            let warning = self
                .file
                .warning(corner.span, "this row is read as the levels, but looks like a curve");
            self.file.report(warning.advise(
                "add a header such as `Name,1,5,10`; if this is one, start it with `Name`",
            ));
        }
        mem::take(&mut self.rows).into_iter().map(|row| self.curve_row(&row, names)).collect()
    }

    /// The column of levels, if they run down the table and the curves are its columns.
    fn level_column(&self) -> Option<usize> {
        let named = self.column(heading::is_level_word);
        let column = named.unwrap_or(self.margin);
        let is_a_level =
            |text| if named.is_some() { is_number(text) } else { heading::is_level(text) };
        let starts_with_a_level = heading::is_level(self.full_rows().next()?.text(column));
        // In `Gear,Level,Price` the rows have names, and the level is only one of their values.
        let has_names = (self.margin..column).any(|left| self.has_names(left));
        let has_levels = self.header.filled().any(|cell| is_a_level(&cell.text));
        (starts_with_a_level && !has_names && !has_levels).then_some(column)
    }

    fn columns_as_rows(&mut self, levels: usize) -> Result<Vec<Row>, Diagnostic> {
        let empty = |name: &Cell| Row { name: name.clone(), values: Vec::new() };
        let mut curves: Vec<_> = self.header.cells.iter().map(empty).collect();
        for record in mem::take(&mut self.rows).into_iter().filter(|row| row.width() > 1) {
            let level = Rc::new(self.curve_row(&record, levels)?.name);
            for (curve, cell) in curves.iter_mut().zip(&record.cells) {
                // All curves grow at once, so doubling would double the whole table.
                if curve.values.len() == curve.values.capacity() {
                    curve.values.reserve_exact(1 + curve.values.len() / 8);
                }
                curve.values.push((level.clone(), cell.clone()));
            }
        }
        curves.remove(levels);
        let has_numbers = |curve: &Row| curve.values.iter().any(|(_, cell)| is_number(&cell.text));
        curves.retain(|curve| has_numbers(curve) && !heading::is_notes(&curve.name.text));
        Ok(curves)
    }

    /// A comma that splits a number pushes the last value into the notes, where it would be lost.
    fn curve_row(&self, record: &Record, names: usize) -> Result<Row, Diagnostic> {
        let is_pushed =
            |column: usize| self.notes.get(column) == Some(&true) && is_number(record.text(column));
        if let Some(notes) = (names + 1..record.cells.len()).find(|&column| is_pushed(column))
            && let Some(error) = (names + 1..notes).find_map(|column| {
                self.split_number(record, column, "this row has a number among its notes")
            })
        {
            return Err(error);
        }
        self.row(record, names)
    }

    /// A cell with no heading fails the whole table, since its columns may not be what they seem.
    fn row(&self, record: &Record, names: usize) -> Result<Row, Diagnostic> {
        let (name, mut values) = (record.cell(names), Vec::with_capacity(record.cells.len()));
        for (column, cell) in record.cells.iter().enumerate().filter(|&(column, _)| column != names)
        {
            let is_a_section = record.width() == 1 && !is_number(&cell.text);
            match self.headings.get(column).filter(|heading| heading.is_filled()) {
                _ if is_a_section => {}
                Some(heading) => values.push((heading.clone(), cell.clone())),
                // What stands left of the names is the number of the row.
                None if cell.is_filled() && column > names => {
                    let message =
                        format!("`{}` has `{}` in a column with no heading", name.text, cell.text);
                    let is_split = column >= self.header.cells.len()
                        && is_number(&cell.text)
                        && self.follows_a_comma(cell);
                    let help = if is_split {
                        QUOTE_IT
                    } else {
                        "give the column a heading, such as `Notes`"
                    };
                    return Err(self.file.error(cell.span, message).advise(help));
                }
                None => {}
            }
        }
        Ok(Row { name, values })
    }

    /// The error for a cell that, with the next, could be one number with a comma in it.
    fn split_number(&self, record: &Record, column: usize, evidence: &str) -> Option<Diagnostic> {
        let (first, second) = (record.cells.get(column)?, record.cells.get(column + 1)?);
        let span = (first.span.start()..second.span.end()).into();
        let written = self.file.written(span).trim();
        let (_, rest) = written.split_once(',')?;
        let is_thousands = rest.split('.').next()?.len() == 3;
        let changes_it =
            is_thousands || !self.notation.has_points() && rest.bytes().any(|digit| digit != b'0');
        (self.follows_a_comma(second) && is_number(&first.text) && is_number(written) && changes_it)
            .then(|| {
                let message =
                    format!("{evidence}, so `{written}` may be one number with a decimal comma");
                self.file
                    .error(span, message)
                    .advise(format!("{QUOTE_IT}; if they are two numbers, put each in quotes"))
            })
    }

    fn follows_a_comma(&self, cell: &Cell) -> bool {
        self.file.text.get(..cell.span.start()).is_some_and(|before| before.ends_with(','))
    }
}

pub(super) const QUOTE_IT: &str =
    "a decimal comma splits its cell: write a point, or put the number in quotes";
