//! TOML's rules for which tables a header or a key may add to.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::mistake::{Cause, Mistake};
use crate::content::tree::{Entry, Node, Span, Value};

/// Up to so many keys, a table is searched from its start, and has no room to spare.
const FEW: usize = 8;

/// One part of a dotted key.
pub(super) struct Key {
    pub(super) text: EcoString,
    pub(super) span: Span,
}

/// How a table that can still be added to has come about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// A header has named it on the way to another.
    Implied,
    /// By a header of its own. This is also the origin of a list of such tables.
    Header,
    Dotted,
}

/// What is known of the tables of a tree that is being built. Each goes by the end of its span.
#[derive(Default)]
pub(super) struct Tables {
    /// An inline table has none.
    origins: FxHashMap<u32, Origin>,
    /// Where the keys after the first few of a table are.
    positions: FxHashMap<(u32, EcoString), u32>,
}

impl Tables {
    /// Gives a key that the table does not have yet its value.
    pub(super) fn assign(
        &mut self,
        table: &mut Node,
        key: &Key,
        node: Node,
    ) -> Result<(), Mistake> {
        match self.entry(table, key, node) {
            (_, true) => Ok(()),
            (first, false) => Err(repeat(key, first)),
        }
    }

    /// The table that a key leads through, in a header or else in a dotted key.
    pub(super) fn pass<'a>(
        &mut self,
        table: &'a mut Node,
        key: &Key,
        by: Origin,
    ) -> Result<&'a mut Node, Mistake> {
        let (entry, is_new) = self.entry(table, key, empty_table(key.span));
        if is_new {
            self.origins.insert(id(&entry.node), by);
        }
        match self.origins.get_mut(&id(&entry.node)) {
            None => return Err(closed(key, &entry.node)),
            Some(Origin::Header) if by == Origin::Dotted => return Err(repeat(key, entry)),
            Some(origin) if by == Origin::Dotted => *origin = by,
            Some(_) => {}
        }
        Ok(latest(&mut entry.node))
    }

    /// The table that a `[header]` with this last key starts.
    pub(super) fn start<'a>(
        &mut self,
        table: &'a mut Node,
        key: &Key,
        header: Span,
    ) -> Result<&'a mut Node, Mistake> {
        let (entry, is_new) = self.entry(table, key, empty_table(header));
        if !is_new && self.origins.get(&id(&entry.node)) != Some(&Origin::Implied) {
            return Err(repeat(key, entry));
        }
        entry.key_span = key.span;
        self.origins.insert(id(&entry.node), Origin::Header);
        Ok(&mut entry.node)
    }

    /// The table that a `[[header]]` with this last key adds to its list.
    pub(super) fn append<'a>(
        &mut self,
        table: &'a mut Node,
        key: &Key,
        header: Span,
    ) -> Result<&'a mut Node, Mistake> {
        let (entry, is_new) = self.entry(table, key, Node::new(Value::List(Vec::new()), header));
        if is_new {
            self.origins.insert(id(&entry.node), Origin::Header);
        }
        let (is_open, mistake) = (self.origins.contains_key(&id(&entry.node)), repeat(key, entry));
        match &mut entry.node.value {
            Value::List(list) if is_open => Ok(push(list, empty_table(header))),
            _ => Err(mistake),
        }
    }

    /// The entry of a key, and whether it has just been made with the value `new`.
    fn entry<'a>(&mut self, table: &'a mut Node, key: &Key, new: Node) -> (&'a mut Entry, bool) {
        let place = (id(table), key.text.clone());
        let Value::Table(entries) = &mut table.value else { unreachable!("keys lie in tables") };
        let found = entries.iter().take(FEW).position(|entry| entry.key == key.text);
        let next = entries.len();
        let at = match found {
            Some(at) => at,
            None if next < FEW => next,
            None => *self.positions.entry(place).or_insert(next as u32) as usize,
        };
        if at == next {
            push(entries, Entry::new(&key.text, key.span, new));
        }
        (&mut entries[at], at == next)
    }
}

pub(super) fn empty_table(span: Span) -> Node {
    Node::new(Value::Table(Vec::new()), span)
}

/// Adds to a list. Most stay short, and those get no room to spare.
pub(super) fn push<T>(list: &mut Vec<T>, new: T) -> &mut T {
    if list.len() < FEW {
        list.reserve_exact(1);
    }
    list.push_mut(new)
}

fn id(table: &Node) -> u32 {
    table.span.end() as u32
}

/// The table itself, or the last in a list of tables.
fn latest(node: &mut Node) -> &mut Node {
    match node {
        Node { value: Value::List(list), .. } => list.last_mut().expect("a header has added one"),
        table => table,
    }
}

fn repeat(key: &Key, first: &Entry) -> Mistake {
    Mistake { span: key.span, cause: Cause::Repeat { first: first.key_span } }
}

fn closed(key: &Key, node: &Node) -> Mistake {
    let kind = match node.value {
        Value::Table(_) => "inline table",
        Value::List(_) => "array",
        Value::Bool(_) => "boolean",
        Value::Signed(_) | Value::Unsigned(_) => "integer",
        Value::Float(_) => "float",
        _ => "string",
    };
    let cause = format!("cannot extend value of type {kind} with a dotted key");
    Mistake { span: key.span, cause: Cause::Syntax(cause) }
}
