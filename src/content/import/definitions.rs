//! A table of items, affixes, effects, abilities or actors, made into the tree that TOML would give.

mod columns;
mod key_column;

use columns::{Branch, Step};
use ecow::EcoString;
use gameplay_tags::__private::same_name;
pub(in crate::content) use key_column::KEY_COLUMNS;
pub(super) use key_column::find_header;

use super::number::{Notation, is_number};
use super::sheet::{QUOTE_IT, Record};
use super::table::{self, Cell};
use super::{heading, totals};
use crate::content::file::File;
use crate::content::format::{Document, toml};
use crate::content::tree::{Entry, Fate, Node, Span, Value};
use crate::content::untyped::{self, Untyped};
use crate::content::{Diagnostic, templates};

/// In these, `1,5` may be a name or a list, so it says nothing of how the table writes numbers.
const NOT_OF_NUMBERS: [&str; 6] = ["name", "description", "size", "levels", "rolls", "units"];

/// `records` starts with the header. A workbook has no `delimiter`.
pub(super) fn read(
    file: &File,
    records: &[Record],
    delimiter: Option<u8>,
) -> Result<Document, Diagnostic> {
    let (header, rows) = (&records[0], &records[1..]);
    let (key_column, kind) = key_column::only(file, header)?;
    let is_read = Vec::from_iter(header.cells.iter().map(|it| !columns::is_notes(&it.text)));
    let tree = columns::tree(file, header, key_column);
    let mut table = Table { file, header, key_column, is_read, notation: Notation::OF_WORKBOOKS };

    let rows = Vec::from_iter(rows.iter().filter(|row| !table.passes_over(row)));
    if let Some(delimiter) = delimiter {
        let is_of_numbers = |heading: &Cell| {
            !heading.text.split('.').any(|key| NOT_OF_NUMBERS.iter().any(|it| same_name(it, key)))
        };
        let counts = Vec::from_iter(header.cells.iter().map(is_of_numbers));
        let cells = rows.iter().flat_map(|row| table.filled(row));
        let cells = cells.filter(|&(at, _)| at != key_column && counts.get(at) == Some(&true));
        table.notation = Notation::of(delimiter, cells.map(|(_, cell)| &*cell.text));
    }
    if rows.is_empty() {
        table::empty(file);
    }
    table.warn_of_totals(&rows);
    let shortest = rows.iter().map(|row| row.written).min().unwrap_or(0);
    let definitions = rows.iter().filter_map(|row| {
        if let Err(error) = table.check_width(row, shortest) {
            file.report(error);
        }
        table.definition(row, &tree).map_err(|error| file.report(error)).ok()
    });
    let pack = |entries| Node::under(kind, Node::new(Value::table(entries), Span::default()));
    let trials = tree.children.iter().filter(|it| !templates::KEYS.iter().any(|key| it.is(key)));
    let trials = trials.flat_map(Branch::trials).enumerate().map(|(number, entry)| {
        let definition = Node::new(Value::Table(vec![entry]), Span::default());
        Entry::new(&number.to_string(), Span::default(), definition)
    });
    Ok(Document::Definitions { pack: pack(definitions.collect()), trials: pack(trials.collect()) })
}

struct Table<'a> {
    file: &'a File,
    header: &'a Record,
    key_column: usize,
    /// For each column, whether it is more than notes.
    is_read: Vec<bool>,
    notation: Notation,
}

impl Table<'_> {
    /// The filled cells of a row with their columns, but for notes.
    fn filled<'r>(&self, row: &'r Record) -> impl Iterator<Item = (usize, &'r Cell)> {
        let cells = row.cells.iter().enumerate();
        cells.filter(|&(at, cell)| cell.is_filled() && self.is_read.get(at) != Some(&false))
    }

    fn passes_over(&self, row: &Record) -> bool {
        let mut filled = self.filled(row);
        let Some((_, first)) = filled.next() else { return true };
        // Long sheets repeat their header, so that it stays in sight.
        let repeats = || {
            let is_same = |(at, cell): (usize, &Cell)| same_name(&cell.text, self.header.text(at));
            self.filled(row).all(is_same)
                && self.filled(row).count() == self.filled(self.header).count()
        };
        heading::is_comment(row.text(self.key_column))
            || (filled.next().is_none() && heading::is_comment(&first.text))
            || repeats()
    }

    fn warn_of_totals(&self, rows: &[&Record]) {
        let numbers = |row| {
            let cells = self.filled(row).filter(|&(at, _)| at != self.key_column);
            let number =
                |(at, it): (usize, &Cell)| Some([at as f64, self.notation.read(&it.text).ok()?]);
            cells.filter_map(number).collect()
        };
        let rows =
            rows.iter().filter_map(|row| Some((row.cells.get(self.key_column)?, numbers(row))));
        totals::warn(self.file, "a definition", &Vec::from_iter(rows));
    }

    /// A decimal comma that is not in quotes moves all later cells under the wrong headings.
    fn check_width(&self, row: &Record, shortest: usize) -> Result<(), Diagnostic> {
        let stray = self.filled(row).find(|&(at, _)| self.header.text(at).is_empty());
        let has_number_in_notes = (row.cells.iter().zip(&self.is_read))
            .any(|(cell, is_read)| !is_read && is_number(&cell.text));
        let is_too_long = row.written > self.header.written
            && (stray.is_some() || row.written > shortest || has_number_in_notes);
        let mut pairs = row.cells.windows(2).filter(|_| is_too_long).map(|pair| {
            let span = Span::from(pair[0].span.start()..pair[1].span.end());
            (span, self.file.written(span), pair[0].is_filled() && pair[1].is_filled())
        });
        let split =
            pairs.find(|&(_, it, is_filled)| is_filled && it.contains(',') && is_number(it));
        match (split, stray) {
            (Some((span, written, _)), _) => {
                let message = format!(
                    "this row is longer than the header, so `{written}` may be one number with a \
                     decimal comma"
                );
                Err(self.file.error(span, message).advise(QUOTE_IT))
            }
            (_, Some((_, cell))) => {
                let message = format!("`{}` is in a column with no heading", cell.text);
                let help = "give the column a heading, such as `Notes`; in a CSV, put a cell that \
                            has a comma in quotes";
                Err(self.file.error(cell.span, message).advise(help))
            }
            _ => Ok(()),
        }
    }

    fn definition(&self, row: &Record, tree: &Branch) -> Result<Entry, Diagnostic> {
        let key = row.cell(self.key_column);
        if !key.is_filled() {
            let heading = self.header.text(self.key_column);
            let error = self.file.error(key.span, format!("this row has no key under `{heading}`"));
            return Err(error.advise("give it one, or write `#` there to pass over the row"));
        }
        let name = Node::new(self.value(&key, false)?, key.span);
        let value = self.within(row, tree).map_or(Value::Table(Vec::new()), |node| node.value);
        Ok(Entry::new(name.text().unwrap_or(&key.text), key.span, Node::new(value, key.span)))
    }

    /// What a row has under a path: in the path's own column, or in those that go on from it.
    fn node(&self, row: &Record, branch: &Branch) -> Option<Node> {
        let within = self.within(row, branch);
        let cell = branch.column.and_then(|column| row.cells.get(column));
        let Some(cell) = cell.filter(|cell| cell.is_filled()) else { return within };
        let value = match within {
            None => self.value(cell, branch.is_fragment),
            Some(part) => {
                let message = "another cell of this row gives a part of the same value";
                let error = self.file.error(cell.span, message).advise("leave one of them empty");
                Err(error.first_defined_at(self.file.place(part.span)))
            }
        };
        Some(value.map(|value| Node::new(value, cell.span)).unwrap_or_else(|error| {
            self.file.report(error);
            let dropped = Node::new(Value::Null, cell.span);
            dropped.fate.set(Fate::Dropped);
            dropped
        }))
    }

    fn within(&self, row: &Record, branch: &Branch) -> Option<Node> {
        let reached = branch.children.iter().filter(|child| child.first_column < row.cells.len());
        let children = Vec::from_iter(reached.filter_map(|it| Some((it, self.node(row, it)?))));
        let (first, span) = children.first().map(|(first, node)| (*first, node.span))?;
        let children = children.into_iter();
        let value = match first.step {
            Step::Index(_) => Value::List(children.map(|(_, node)| node).collect()),
            Step::Key(_) => Value::table(children.map(|(it, node)| it.entry(node)).collect()),
        };
        Some(Node::new(value, span))
    }

    /// Nothing tells the type of a fragment, so its cell is taken for what it looks like.
    fn value(&self, cell: &Cell, is_fragment: bool) -> Result<Value, Diagnostic> {
        if let Some(flaw) = cell.flaw(self.file) {
            return Err(flaw);
        }
        let (text, mut bad_toml) = (self.text(cell), None);
        if text.starts_with(['[', '{']) {
            match toml::parse_cell(&text, cell.span) {
                Ok(node) => {
                    let exact = match node.entries() {
                        [only] if &*only.key == "text" && !is_fragment => only.node.text(),
                        _ => None,
                    };
                    return Ok(exact.map(|text| Value::Text(text.into())).unwrap_or(node.value));
                }
                Err(cause) if is_fragment => return Err(self.file.error(cell.span, cause)),
                Err(cause) => bad_toml = Some(Box::new(cause.into())),
            }
        }
        if !is_fragment {
            return Ok(Untyped::value(text, self.notation, bad_toml));
        }
        if let Ok(flag) = text.to_ascii_lowercase().parse() {
            return Ok(Value::Bool(flag));
        }
        let number = untyped::number(&text, self.notation);
        let number = number.map_err(|cause| self.file.error(cell.span, cause))?;
        Ok(number.unwrap_or_else(|| Value::Text((*text).into())))
    }

    /// A cell's text as it was typed.
    fn text(&self, cell: &Cell) -> EcoString {
        let (text, written) = (&cell.text, self.file.written(cell.span));
        let bare = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
        let text = match text.strip_prefix('\'') {
            // The apostrophe keeps a spreadsheet from taking the cell for a formula.
            Some(guarded) if bare.starts_with(['=', '+', '-', '@']) => guarded.into(),
            // Unreal's tables have no use for quotes that belong to the text, so they were taken off.
            _ if self.file.sheet.is_none()
                && written.starts_with("\"\"\"")
                && written.ends_with("\"\"\"")
                && written.len() > 4 =>
            {
                format!("\"{text}\"").into()
            }
            _ => text.clone(),
        };
        if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
    }
}
