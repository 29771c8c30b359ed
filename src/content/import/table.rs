//! Unreal's tables of curves, attributes and tags, whether they came as CSV or as JSON.

use std::rc::Rc;

use definition_kit::{KeyPath, Segment};
use ecow::EcoString;
use gameplay_tags::__private::same_name;
use rustc_hash::FxHashSet;

use super::number::{BadNumber, Notation, is_number};
use super::{heading, totals};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;
use crate::content::tree::{Entry, Fate, Node, Span, Value};

/// What stands in for a workbook's cell that has no value of use.
pub(super) const DATE: &str = "(a date)";
pub(super) const NO_STORED_VALUE: &str = "(a formula with no stored value)";

/// Text without the spaces around it. Short text needs no memory of its own, and a clone is cheap.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub(super) text: EcoString,
    pub(super) span: Span,
}

impl Cell {
    pub(super) fn new(text: &str, span: Span) -> Self {
        Self { text: text.trim().into(), span }
    }

    pub(super) fn is_filled(&self) -> bool {
        !self.text.is_empty()
    }

    /// The error for a cell that is a value of no type.
    pub(super) fn flaw(&self, file: &File) -> Option<Diagnostic> {
        let (message, help) = match &*self.text {
            DATE if file.sheet.is_some() => (
                "this cell is a date or a time".into(),
                "a spreadsheet takes `1-3` or `1/2` for a date: format the cell as text or as a \
                 number, and type it again",
            ),
            NO_STORED_VALUE if file.sheet.is_some() => (
                "this formula has no stored value".into(),
                "open the workbook in a spreadsheet program, and save it again",
            ),
            text if heading::is_failed_formula(text) => {
                (format!("this cell has the error `{text}`"), "mend its formula in the spreadsheet")
            }
            _ => return None,
        };
        Some(file.error(self.span, message).advise(help))
    }

    pub(super) fn number(&self, file: &File, notation: Notation) -> Result<f64, Diagnostic> {
        self.flaw(file).filter(|_| file.sheet.is_some()).map_or(Ok(()), Err)?;
        let text = &*self.text;
        notation.read(text).map_err(|bad| match bad {
            BadNumber::NotANumber => file.error(self.span, format!("`{text}` is not a number")),
            BadNumber::Ambiguous => {
                let whole = text.replace(['.', ','], "");
                file.error(self.span, format!("`{text}` could have a fraction, or be thousands"))
                    .advise(format!("write `{text}0` for the first, or `{whole}` for the second"))
            }
        })
    }

    /// The number that heads a column of a curve table. It may follow a word, as in `Level 5`.
    fn level(&self, file: &File, notation: Notation) -> Result<f64, Diagnostic> {
        let (_, number) = heading::split_level(&self.text).ok_or_else(|| self.no_level(file))?;
        notation.read(number).or_else(|_| Self::new(number, self.span).number(file, notation))
    }

    fn no_level(&self, file: &File) -> Diagnostic {
        let message = format!("the heading `{}` is not a level", self.text);
        file.error(self.span, message).advise(HEADINGS)
    }
}

pub(super) const HEADINGS: &str = "a curve table has a level above each column of numbers, an \
    attribute table has a `BaseValue` column, and a tag table has a `Tag` column; a row or a \
    column that starts with `#` is passed over";

pub(super) struct Row {
    pub(super) name: Cell,
    /// Each heading with the cell under it.
    pub(super) values: Vec<(Rc<Cell>, Cell)>,
}

impl Row {
    /// A row with no values names a section, unless its name shows that it should have some.
    fn is_a_section(&self, is_a_value: impl Fn(&Cell, &Cell) -> bool) -> bool {
        !heading::is_dotted_name(&self.name.text)
            && !self
                .values
                .iter()
                .any(|(heading, cell)| cell.is_filled() && is_a_value(heading, cell))
    }
}

/// A failed export leaves such a file, and the defaults that it lacks would go unmissed.
pub(super) fn empty(file: &File) -> Document {
    file.report(Diagnostic::warning("this table has no rows").at(file.whole()));
    Document::EmptyTable
}

/// Declares the tags of a tag table's cells. Unreal writes `None` where a row has no tag.
pub(super) fn tags(cells: impl Iterator<Item = Cell>) -> Document {
    let cells = cells.filter(|cell| cell.is_filled() && &*cell.text != "None");
    let tags = cells.map(|cell| Node::new(Value::Text((*cell.text).into()), cell.span));
    Document::Pack(Node::under(
        "declared_tags",
        Node::new(Value::List(tags.collect()), Span::default()),
    ))
}

pub(super) fn document(
    file: &File,
    mut rows: Vec<Row>,
    notation: Notation,
) -> Result<Document, Diagnostic> {
    let table = Table { file, notation };
    let mut headings = rows.iter().flat_map(|row| &row.values).map(|(heading, _)| heading);
    let is_of_attributes = headings.any(|heading| heading::is_base(&heading.text));
    if is_of_attributes {
        rows.retain(|row| !row.is_a_section(|heading, _| heading::is_base(&heading.text)));
    } else {
        table.keep_levels(&mut rows)?;
        rows.retain(|row| !row.is_a_section(|_, _| true));
    }
    Ok(if rows.is_empty() {
        empty(file)
    } else if is_of_attributes {
        Document::AttributeTable(by_name(rows.iter().map(|row| (&row.name, table.base(row)))))
    } else {
        table.curves(rows)
    })
}

fn by_name<'a>(rows: impl Iterator<Item = (&'a Cell, Node)>) -> Node {
    let entries = rows.map(|(name, node)| Entry::new(&name.text, name.span, node));
    Node::new(Value::Table(entries.collect()), Span::default())
}

struct Table<'a> {
    file: &'a File,
    notation: Notation,
}

impl Table<'_> {
    /// Takes out the columns of notes. Any other heading must be a level, which is checked here so
    /// that a bad one is not reported again for each row.
    fn keep_levels(&self, rows: &mut [Row]) -> Result<(), Diagnostic> {
        let (mut levels, mut first_word) = (FxHashSet::default(), None);
        for (heading, cell) in rows.iter().flat_map(|row| &row.values) {
            let has_values = || heading::is_level(&heading.text) || is_number(&cell.text);
            if !levels.contains(&heading.text) && has_values() && !heading::is_notes(&heading.text)
            {
                heading.level(self.file, self.notation)?;
                // `Damage 1` beside `Range 2` are not two levels.
                let word = heading::split_level(&heading.text).map_or("", |(word, _)| word);
                if !same_name(first_word.get_or_insert(word), word)
                    && !heading::is_level(&heading.text)
                {
                    return Err(heading.no_level(self.file));
                }
                levels.insert(heading.text.clone());
            }
        }
        if let Some((heading, _)) =
            rows.iter().flat_map(|row| &row.values).next().filter(|_| levels.is_empty())
        {
            return Err(heading.no_level(self.file));
        }
        rows.iter_mut().for_each(|row| row.values.retain(|(it, _)| levels.contains(&it.text)));
        Ok(())
    }

    /// Each row is freed as soon as it has been read.
    fn curves(&self, rows: Vec<Row>) -> Document {
        let read = |row: Row| {
            let (node, keys) = self.curve(&row);
            (node, (row.name, keys))
        };
        let (nodes, (names, keys)): (Vec<_>, (Vec<_>, Vec<_>)) = rows.into_iter().map(read).unzip();
        let curves = Vec::from_iter(names.iter().zip(keys));
        totals::warn(self.file, "a curve", &curves);
        let keys = Vec::from_iter(curves.into_iter().map(|(_, keys)| keys));
        Document::CurveTable(Node::under("curves", by_name(names.iter().zip(nodes))), keys.into())
    }

    /// Unreal ignores `MinValue` and `MaxValue`, and exports 0 and 1 where nobody set them.
    fn base(&self, row: &Row) -> Node {
        let cell = row.values.iter().find(|(heading, _)| heading::is_base(&heading.text));
        let base = match cell.filter(|(_, cell)| cell.is_filled()) {
            Some((_, cell)) => cell.number(self.file, self.notation).map(|base| (base, cell.span)),
            None => Err(self.file.error(row.name.span, "this row has no `BaseValue`")),
        };
        let (base, span) = self.reported(base, &[&row.name.text]).unwrap_or((0.0, row.name.span));
        Node::new(Value::Float(base), span)
    }

    /// An empty cell is no key, so the curve runs straight across it.
    fn curve(&self, row: &Row) -> (Node, Vec<[f64; 2]>) {
        let (mut keys, mut dropped) = (Vec::with_capacity(row.values.len()), Vec::new());
        for (heading, cell) in row.values.iter().filter(|(_, cell)| cell.is_filled()) {
            let level = heading.level(self.file, self.notation);
            let key = level.and_then(|level| Ok([level, cell.number(self.file, self.notation)?]));
            match self.reported(key, &["curves", &row.name.text]) {
                Some(key) => keys.push(key),
                None => dropped.push(Node::new(Value::Null, cell.span)),
            }
        }
        dropped.iter().for_each(|node| node.fate.set(Fate::Dropped));
        (Node::under("keys", Node::new(Value::List(dropped), row.name.span)), keys)
    }

    fn reported<T>(&self, result: Result<T, Diagnostic>, path: &[&str]) -> Option<T> {
        let path = || path.iter().map(|&key| Segment::from(key)).collect::<KeyPath>();
        result.map_err(|error| self.file.report(error.under(&path()))).ok()
    }
}
