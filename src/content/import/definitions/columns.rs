//! The headings of a table of definitions, as a tree of key paths.

use gameplay_tags::__private::same_name;
use gameplay_tags::MAX_DEPTH;

use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::import::heading;
use crate::content::import::sheet::Record;
use crate::content::import::table::Cell;
use crate::content::tree::{Entry, Node, Span, Value, too_deep};

/// No spreadsheet has more, and each heading is compared with those before it.
const MOST_COLUMNS: usize = 16_384;

#[derive(PartialEq)]
pub(super) enum Step {
    Key(Box<str>),
    /// An entry of a list, from 1.
    Index(usize),
}

/// A path that one or more headings start with.
pub(super) struct Branch {
    /// The end of the path.
    pub(super) step: Step,
    /// The column that has just this path.
    pub(super) column: Option<usize>,
    /// Either keys in the order of their columns, or indices in their own order.
    pub(super) children: Vec<Branch>,
    /// Whether it is `fragments`, or lies under that.
    pub(super) is_fragment: bool,
    /// The first column that starts with the path, and its heading.
    pub(super) first_column: usize,
    heading: Span,
}

pub(super) fn is_notes(heading: &str) -> bool {
    heading::is_comment(heading) || same_name(heading, "notes") || same_name(heading, "comment")
}

/// The paths of all columns but the key's and the notes. A bad heading is reported and left out.
pub(super) fn tree(file: &File, header: &Record, key_column: usize) -> Branch {
    let mut root = Branch::new(Step::Key("".into()), false, 0, Span::default());
    for (column, cell) in header.cells.iter().enumerate() {
        if column == MOST_COLUMNS {
            let message = format!("this table has more columns than the limit of {MOST_COLUMNS}");
            file.report(file.error(cell.span, message));
            break;
        }
        if column != key_column && cell.is_filled() && !is_notes(&cell.text) {
            root.add(file, header, column).unwrap_or_else(|error| file.report(error));
        }
    }
    root
}

/// The steps of a heading. Quotes keep a name whole, as in `bonuses."Combat.Armor"`.
fn path(file: &File, heading: &Cell) -> Result<Vec<Step>, Diagnostic> {
    let refuse = |message: String| file.error(heading.span, message);
    let mut is_quoted = false;
    let parts = heading.text.split(|c| {
        is_quoted ^= "\"“”".contains(c);
        c == '.' && !is_quoted
    });
    let step = |part: &str| match part.trim().parse() {
        Ok(0) => Err(refuse("the entries of a list count from 1".into())),
        Ok(index) => Ok(Step::Index(index)),
        Err(_) => match part.trim().trim_matches(['"', '“', '”']) {
            "" => Err(refuse(format!("the heading `{}` has an empty key", heading.text))),
            key => Ok(Step::Key(key.into())),
        },
    };
    let path = parts.map(step).collect::<Result<Vec<_>, _>>()?;
    match path[..] {
        [Step::Index(_), ..] => Err(refuse(format!("the heading `{}` is not a key", heading.text))
            .advise("a curve table has only levels and notes after its first heading")),
        _ if path.len() > MAX_DEPTH => Err(refuse(too_deep())),
        _ => Ok(path),
    }
}

impl Branch {
    fn new(step: Step, is_fragment: bool, first_column: usize, heading: Span) -> Self {
        Self { step, column: None, children: Vec::new(), is_fragment, first_column, heading }
    }

    pub(super) fn is(&self, key: &str) -> bool {
        matches!(&self.step, Step::Key(own) if same_name(own, key))
    }

    fn add(&mut self, file: &File, header: &Record, column: usize) -> Result<(), Diagnostic> {
        let cell = &header.cells[column];
        cell.flaw(file).map_or(Ok(()), Err)?;
        let mut at = self;
        for (depth, step) in path(file, cell)?.into_iter().enumerate() {
            let is_index = |step: &Step| matches!(step, Step::Index(_));
            if let Some(other) = at.children.first()
                && is_index(&other.step) != is_index(&step)
            {
                let other = header.text(other.first_column);
                let message =
                    format!("`{}` and `{other}` make one key both a list and a table", cell.text);
                return Err(file.error(cell.span, message));
            }
            let known = at.children.iter().position(|child| match &step {
                Step::Key(key) if !at.is_fragment => child.is(key),
                _ => child.step == step,
            });
            let position = known.unwrap_or_else(|| {
                let position = at.children.partition_point(|child| match (&child.step, &step) {
                    (Step::Index(earlier), Step::Index(index)) => earlier < index,
                    _ => true,
                });
                let mut child = Self::new(step, at.is_fragment, column, cell.span);
                child.is_fragment |= depth == 0 && child.is("fragments");
                at.children.insert(position, child);
                position
            });
            at = &mut at.children[position];
        }
        if let Some(first) = at.column {
            let error = file.error(cell.span, format!("the column `{}` is repeated", cell.text));
            return Err(error.first_defined_at(file.place(header.cells[first].span)));
        }
        at.column = Some(column);
        Ok(())
    }

    /// A value under this branch's key.
    pub(super) fn entry(&self, node: Node) -> Entry {
        let key = if let Step::Key(key) = &self.step { &**key } else { "" };
        Entry { heading: self.heading, ..Entry::new(key, node.span, node) }
    }

    /// For each of its columns, an entry that has just that path and no value. Reading them finds
    /// an unknown column even if all its cells are empty.
    pub(super) fn trials(&self) -> Vec<Entry> {
        let node = |value| Node::new(value, Span::default());
        let own = self.column.map(|_| Value::Null);
        let within = self.children.iter().flat_map(|child| {
            child.trials().into_iter().map(|entry| match child.step {
                Step::Index(_) => Value::List(vec![entry.node]),
                Step::Key(_) => Value::Table(vec![entry]),
            })
        });
        own.into_iter().chain(within).map(|value| self.entry(node(value))).collect()
    }
}
