//! What a file of any format is parsed to: values that know where they were written.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use ecow::EcoString;
use gameplay_tags::__private::same_name;
use gameplay_tags::MAX_DEPTH;

use super::untyped::Untyped;

pub(super) fn too_deep() -> String {
    format!("this nests deeper than the limit of {MAX_DEPTH}")
}

/// Collects into a list with no room to spare. A tree has very many short lists.
pub(super) fn gather<T, E>(all: impl ExactSizeIterator<Item = Result<T, E>>) -> Result<Vec<T>, E> {
    let mut gathered = Vec::with_capacity(all.len());
    for each in all {
        gathered.push(each?);
    }
    Ok(gathered)
}

/// How many tables and lists lie around a value. A tag query takes a table and a list for each of
/// its levels, so it is counted apart from what lies around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Depth {
    outside: usize,
    in_query: usize,
}

impl Depth {
    /// The most brackets that may be open at once. It leaves room for the deepest query in any
    /// place of a pack, and is below the limit of TOML's parser.
    pub(super) const MOST_BRACKETS: usize = 2 * MAX_DEPTH + 14;

    /// The depth of an element of a list.
    pub(super) fn in_list(self) -> Self {
        self.under("")
    }

    /// The depth of the value under a key.
    pub(super) fn under(self, key: &str) -> Self {
        if self.in_query > 0 || ["all", "any", "none"].iter().any(|list| same_name(list, key)) {
            Self { in_query: self.in_query + 1, ..self }
        } else {
            Self { outside: self.outside + 1, ..self }
        }
    }

    /// Whether a table or a list here would be past the limit.
    pub(super) fn is_too_deep(self) -> bool {
        self.outside > MAX_DEPTH || self.in_query >= 2 * MAX_DEPTH
    }
}

/// A range of bytes in a file's text. The limit on a file's size keeps offsets small.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span(u32, u32);

impl Span {
    pub(super) fn start(self) -> usize {
        self.0 as usize
    }

    pub(super) fn end(self) -> usize {
        self.1 as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }
}

#[derive(Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Signed(i64),
    /// Only what is too large to be `Signed`.
    Unsigned(u64),
    Float(f64),
    Text(EcoString),
    List(Vec<Node>),
    /// In the order of the file. A key may be there twice.
    Table(Vec<Entry>),
    /// A spreadsheet's cell. Once it has been read, it is [typed](Self::typed) as one of the others.
    Cell(Box<Untyped>),
}

impl Value {
    /// A table with no room to spare.
    pub(super) fn table(mut entries: Vec<Entry>) -> Self {
        entries.shrink_to_fit();
        Self::Table(entries)
    }

    /// Itself, or what a cell has been read as.
    pub(super) fn typed(&self) -> &Self {
        if let Self::Cell(cell) = self { cell.typed().unwrap_or(self) } else { self }
    }
}

/// What reading has made of a node. One that is not kept has been reported, and is passed over
/// from then on so that it hides nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Kept,
    /// It belongs here, but its value is wrong: the definition now lacks something.
    Dropped,
    /// Its key is unknown or repeated: the definition is whole without it.
    Stray,
}

/// In a definition that is merged from templates, which of them wrote a value. Elsewhere it is 0.
pub(super) type Layer = u8;

#[derive(Debug)]
pub(super) struct Node {
    pub(super) value: Value,
    pub(super) span: Span,
    pub(super) fate: Cell<Fate>,
    pub(super) layer: Layer,
}

impl Node {
    pub(super) fn new(value: Value, span: Span) -> Self {
        Self { value, span, fate: Cell::new(Fate::Kept), layer: 0 }
    }

    /// A table of one entry, for a format that does not write out the keys of a pack.
    pub(super) fn under(key: &str, node: Node) -> Self {
        let span = node.span;
        Self::new(Value::Table(vec![Entry::new(key, span, node)]), span)
    }

    pub(super) fn is_kept(&self) -> bool {
        self.fate.get() == Fate::Kept
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self.value.typed() {
            Value::Text(text) => Some(text),
            Value::Cell(cell) => Some(&cell.text),
            _ => None,
        }
    }

    /// Empty, unless it is a table.
    pub(super) fn entries(&self) -> &[Entry] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// Empty, unless it is a list.
    pub(super) fn elements(&self) -> &[Node] {
        if let Value::List(elements) = self.value.typed() { elements } else { &[] }
    }

    /// The first entry under a key, in any letter case.
    pub(super) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| same_name(entry.read_as(), key))
    }

    /// Whether a value directly in it was dropped.
    pub(super) fn has_lost_a_value(&self) -> bool {
        let mut children = self.entries().iter().map(|entry| &entry.node).chain(self.elements());
        children.any(|child| child.fate.get() == Fate::Dropped)
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) key: EcoString,
    pub(super) key_span: Span,
    /// Where the key is written, if `key_span` is in a row of a table of definitions. Else empty.
    pub(super) heading: Span,
    /// The known key that a misspelled one is taken for, once that has been reported.
    #[expect(clippy::redundant_allocation, reason = "half the size, and hardly any entry has one")]
    pub(super) guess: OnceCell<Box<&'static str>>,
    pub(super) node: Node,
}

impl Entry {
    pub(super) fn new(key: &str, key_span: Span, node: Node) -> Self {
        Self { key: key.into(), key_span, heading: Span::default(), guess: OnceCell::new(), node }
    }

    pub(super) fn read_as(&self) -> &str {
        self.guess().unwrap_or(&self.key)
    }

    pub(super) fn guess(&self) -> Option<&'static str> {
        self.guess.get().map(|guess| **guess)
    }

    /// What to underline for a mistake in the key.
    pub(super) fn key_mark(&self) -> Span {
        if self.heading.end() == 0 { self.key_span } else { self.heading }
    }

    /// What to underline for a mistake in the value. A table or a list can be long, or be spread
    /// over the file, so its key stands for it.
    pub(super) fn mark(&self) -> Span {
        match self.node.value {
            Value::List(_) | Value::Table(_) => self.key_span,
            _ => self.node.span,
        }
    }
}
