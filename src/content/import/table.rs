//! Unreal's curve tables and attribute tables, whether they came as CSV or as JSON.

use std::rc::Rc;

use definition_kit::{KeyPath, Segment};

use super::number::{BadNumber, Notation};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;
use crate::content::tree::{Entry, Fate, Node, Span, Value};

/// Text without the spaces around it. A clone is cheap, as every row shares the headings.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub(super) text: Rc<str>,
    pub(super) span: Span,
}

impl Cell {
    pub(super) fn new(text: &str, span: Span) -> Self {
        Self { text: text.trim().into(), span }
    }

    pub(super) fn is_filled(&self) -> bool {
        !self.text.is_empty()
    }

    pub(super) fn number(&self, file: &File, notation: Notation) -> Result<f64, Diagnostic> {
        let text = &self.text;
        notation.read(text).map_err(|bad| match bad {
            BadNumber::NotANumber => file.error(self.span, format!("`{text}` is not a number")),
            BadNumber::Ambiguous => {
                let whole = text.replace(['.', ','], "");
                file.error(self.span, format!("`{text}` could have a fraction, or be thousands"))
                    .advise(format!("write `{text}0` for the first, or `{whole}` for the second"))
            }
        })
    }

    /// The number that heads a column of a curve table.
    pub(super) fn level(&self, file: &File, notation: Notation) -> Result<f64, Diagnostic> {
        match notation.read(&self.text) {
            Err(BadNumber::NotANumber) => {
                let message = format!("the heading `{}` is not a level", self.text);
                Err(file.error(self.span, message).advise(HEADINGS))
            }
            _ => self.number(file, notation),
        }
    }
}

pub(super) const HEADINGS: &str = "a curve table has a number above each column but the first, \
                                   and an attribute table has a `BaseValue` column";

pub(super) struct Row {
    pub(super) name: Cell,
    /// Each heading with the cell under it.
    pub(super) values: Vec<(Cell, Cell)>,
}

/// Unreal's editor shows the column as "Base Value".
pub(super) fn is_base_column(heading: &str) -> bool {
    heading.replace([' ', '_'], "").eq_ignore_ascii_case("BaseValue")
}

pub(super) fn document(file: &File, rows: &[Row], notation: Notation) -> Document {
    if rows.is_empty() {
        // A failed export leaves such a file, and the defaults that it lacks would go unmissed.
        file.report(Diagnostic::warning("this table has no rows").in_file(file.name()));
    }
    let table = Table { file, notation };
    let mut headings = rows.iter().flat_map(|row| &row.values).map(|(heading, _)| heading);
    if headings.any(|heading| is_base_column(&heading.text)) {
        Document::AttributeTable(table.by_name(rows, Table::base))
    } else {
        Document::Pack(Node::under("curves", table.by_name(rows, Table::curve)))
    }
}

struct Table<'a> {
    file: &'a File,
    notation: Notation,
}

impl Table<'_> {
    fn by_name(&self, rows: &[Row], value: fn(&Self, &Row) -> Node) -> Node {
        let entry = |row: &Row| Entry::new(&row.name.text, row.name.span, value(self, row));
        Node::new(Value::Table(rows.iter().map(entry).collect()), Span::default())
    }

    /// Unreal ignores `MinValue` and `MaxValue`, and exports 0 and 1 where nobody set them.
    fn base(&self, row: &Row) -> Node {
        let cell = row.values.iter().find(|(heading, _)| is_base_column(&heading.text));
        let base = match cell.filter(|(_, cell)| cell.is_filled()) {
            Some((_, cell)) => cell.number(self.file, self.notation).map(|base| (base, cell.span)),
            None => Err(self.file.error(row.name.span, "this row has no `BaseValue`")),
        };
        let (base, span) = self.reported(base, &[&row.name.text]).unwrap_or((0.0, row.name.span));
        Node::new(Value::Float(base), span)
    }

    /// An empty cell is no key, so the curve runs straight across it.
    fn curve(&self, row: &Row) -> Node {
        let key = |(heading, cell): &(Cell, Cell)| {
            let level = heading.level(self.file, self.notation);
            let pair = level.and_then(|level| Ok([level, cell.number(self.file, self.notation)?]));
            let Some(pair) = self.reported(pair, &["curves", &row.name.text]) else {
                let dropped = Node::new(Value::Null, cell.span);
                dropped.fate.set(Fate::Dropped);
                return dropped;
            };
            let pair = pair.map(|number| Node::new(Value::Float(number), cell.span));
            Node::new(Value::List(pair.into()), cell.span)
        };
        let keys = row.values.iter().filter(|(_, cell)| cell.is_filled()).map(key);
        Node::under("keys", Node::new(Value::List(keys.collect()), row.name.span))
    }

    fn reported<T>(&self, result: Result<T, Diagnostic>, path: &[&str]) -> Option<T> {
        let path = || path.iter().map(|&key| Segment::from(key)).collect::<KeyPath>();
        result.map_err(|error| self.file.report(error.under(&path()))).ok()
    }
}
