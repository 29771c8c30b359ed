//! What a file of any format is parsed to: values that know where they were written.

use std::cell::Cell;
use std::ops::Range;

/// How many tables and lists may lie within each other.
pub(super) const MAX_DEPTH: usize = 32;

pub(super) fn too_deep() -> String {
    format!("this nests deeper than the limit of {MAX_DEPTH}")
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
    Text(Box<str>),
    List(Vec<Node>),
    /// In the order of the file. A key may be there twice.
    Table(Vec<Entry>),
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

#[derive(Debug)]
pub(super) struct Node {
    pub(super) value: Value,
    pub(super) span: Span,
    pub(super) fate: Cell<Fate>,
}

impl Node {
    pub(super) fn new(value: Value, span: Span) -> Self {
        Self { value, span, fate: Cell::new(Fate::Kept) }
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
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Empty, unless it is a table.
    pub(super) fn entries(&self) -> &[Entry] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// Empty, unless it is a list.
    pub(super) fn elements(&self) -> &[Node] {
        if let Value::List(elements) = &self.value { elements } else { &[] }
    }

    /// The first entry under a key, in any letter case.
    pub(super) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()
            .iter()
            .find(|entry| gameplay_tags::__private::same_name(entry.read_as(), key))
    }

    /// Whether a value directly in it was dropped.
    pub(super) fn has_lost_a_value(&self) -> bool {
        let mut children = self.entries().iter().map(|entry| &entry.node).chain(self.elements());
        children.any(|child| child.fate.get() == Fate::Dropped)
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) key: Box<str>,
    pub(super) key_span: Span,
    /// The known key that a misspelled one is taken for, once that has been reported.
    pub(super) guess: Cell<Option<&'static str>>,
    pub(super) node: Node,
}

impl Entry {
    pub(super) fn new(key: &str, key_span: Span, node: Node) -> Self {
        Self { key: key.into(), key_span, guess: Cell::new(None), node }
    }

    pub(super) fn read_as(&self) -> &str {
        self.guess.get().unwrap_or(&self.key)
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
