//! Walks a tree, and reports mistakes where they are.

use definition_kit::{KeyPath, Segment, nearest};
use gameplay_tags::__private::{NameMap, same_name};

use super::Diagnostic;
use super::diagnostic::Place;
use super::file::File;
use super::mismatch::{self, Mismatch};
use super::tree::{Entry, Fate, Node, Value};

/// How the message for an unknown key starts.
pub(super) const UNKNOWN_KEY: &str = "there is no key";

/// A node, with the path to it from the top of its file.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'tree, 'path> {
    pub(super) file: &'tree File,
    pub(super) node: &'tree Node,
    pub(super) part: Part,
    from: Option<(&'path Cursor<'tree, 'path>, Step<'tree>)>,
}

/// What a node is to templates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// Anything but a definition in a table that has templates.
    None,
    /// Such a definition, with all its keys. `extends` and `abstract` are left unread in it.
    Whole,
    /// Such a definition by itself. Keys that it must have may be in others of its lineage.
    Partial,
}

#[derive(Clone, Copy)]
enum Step<'tree> {
    Entry(&'tree Entry),
    Index(usize),
    /// The key of a table whose entry is not at hand.
    Key(&'static str),
}

impl<'tree> Cursor<'tree, '_> {
    pub(super) fn root(file: &'tree File, node: &'tree Node) -> Self {
        Self { file, node, part: Part::None, from: None }
    }

    /// Calls `visit` with a definition that lies in the `table` of a pack.
    pub(super) fn visit<R>(
        file: &'tree File,
        table: &'static str,
        definition: &'tree Entry,
        visit: impl FnOnce(Cursor<'tree, '_>) -> R,
    ) -> R {
        let root = Cursor::root(file, &definition.node);
        visit(root.step(root.node, Step::Key(table)).at(definition))
    }

    pub(super) fn as_part(&self, part: Part) -> Self {
        Self { part, ..*self }
    }

    fn step(&self, node: &'tree Node, step: Step<'tree>) -> Cursor<'tree, '_> {
        Cursor { file: self.file, node, part: Part::None, from: Some((self, step)) }
    }

    pub(super) fn at(&self, entry: &'tree Entry) -> Cursor<'tree, '_> {
        self.step(&entry.node, Step::Entry(entry))
    }

    /// The value under a key, in any letter case.
    pub(super) fn get(&self, key: &str) -> Option<Cursor<'tree, '_>> {
        self.node.entry(key).map(|entry| self.at(entry))
    }

    /// The entries that are still kept.
    pub(super) fn entries(&self) -> impl Iterator<Item = &'tree Entry> + use<'tree> {
        self.node.entries().iter().filter(|entry| entry.node.is_kept())
    }

    /// The elements that are still kept.
    pub(super) fn elements(&self) -> impl Iterator<Item = Cursor<'tree, '_>> {
        let kept = self.node.elements().iter().enumerate().filter(|(_, node)| node.is_kept());
        kept.map(move |(index, node)| self.step(node, Step::Index(index)))
    }

    /// The entries of what must be a table; anything else is reported.
    pub(super) fn table(&self, expected: &str) -> impl Iterator<Item = &'tree Entry> + use<'tree> {
        if !matches!(self.node.value, Value::Table(_)) {
            self.refuse(expected);
        }
        self.entries()
    }

    /// Reports and drops a value of the wrong type, unless that has been done.
    pub(super) fn refuse(&self, expected: &str) {
        if !self.node.is_kept() {
            return;
        }
        let mismatch = Mismatch::of(&self.node.value, expected);
        self.file.report(self.error(mismatch.to_string()));
        self.node.fate.set(Fate::Dropped);
    }

    fn path(&self) -> KeyPath {
        let steps = std::iter::successors(self.from, |(parent, _)| parent.from);
        let segments = steps.map(|(_, step)| match step {
            Step::Entry(entry) => Segment::from(&*entry.key),
            Step::Index(index) => Segment::from(index),
            Step::Key(key) => Segment::from(key),
        });
        segments.collect::<Vec<_>>().into_iter().rev().collect()
    }

    /// An error about this value, still to be reported.
    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        let span = match self.from {
            Some((_, Step::Entry(entry))) => entry.mark(),
            _ => self.node.span,
        };
        self.file.error(span, message).under(&self.path())
    }

    /// An error about the key of one of its entries, still to be reported.
    pub(super) fn key_error(&self, entry: &'tree Entry, message: String) -> Diagnostic {
        self.file.error(entry.key_mark(), message).under(&self.at(entry).path())
    }

    /// Whether this is, or lies within, the value of a misspelled key.
    pub(super) fn is_guessed(&self) -> bool {
        let mut steps = std::iter::successors(self.from, |(parent, _)| parent.from);
        steps.any(|(_, step)| matches!(step, Step::Entry(entry) if entry.guess().is_some()))
    }

    /// Which of `known` the key of one of its entries is. Any other key is reported.
    pub(super) fn recognize(
        &self,
        entry: &'tree Entry,
        known: impl Iterator<Item = &'static str> + Clone,
    ) -> Option<&'static str> {
        find_word(entry.read_as(), known.clone()).or_else(|| {
            self.file.report(self.unknown_key(entry, known));
            entry.guess()
        })
    }

    /// The error for a key that is none of `known`. The entry is taken for the nearest key from
    /// now on, so that its absence causes no further errors, or else it is passed over.
    pub(super) fn unknown_key(
        &self,
        entry: &'tree Entry,
        known: impl Iterator<Item = &'static str> + Clone,
    ) -> Diagnostic {
        let guess = nearest(&entry.key, known.clone());
        match guess.filter(|guess| self.node.entry(guess).is_none()) {
            Some(guess) => _ = entry.guess.set(guess.into()),
            None => entry.node.fate.set(Fate::Stray),
        }
        let message = format!("{UNKNOWN_KEY} `{}` here", entry.key);
        self.key_error(entry, message).advise(mismatch::advice(guess, known))
    }

    /// Reports each key that the table has had already, and passes over it from now on.
    pub(super) fn refuse_repeats(&self, case: Case) {
        /// Up to this many keys, comparing each pair is quicker than hashing.
        const FEW: usize = 12;
        let entries = self.node.entries();
        let repeats = |(at, entry): (usize, &Entry)| {
            entries[..at].iter().any(|earlier| same_name(&earlier.key, &entry.key))
        };
        if entries.len() <= FEW && !entries.iter().enumerate().any(repeats) {
            return;
        }
        let (mut exact, mut folded) = (std::collections::HashMap::new(), NameMap::new());
        for entry in self.entries() {
            let first = match case {
                Case::Matters => exact.insert(&entry.key, entry),
                Case::Ignored => folded.insert(&entry.key, entry),
            };
            if let Some(first) = first {
                let place = self.file.place(first.key_span);
                self.refuse_repeat(entry, "key", &first.key, place, None);
            }
        }
    }

    /// Reports an entry whose name was `first` defined elsewhere, and passes over it from now on.
    pub(super) fn refuse_repeat(
        &self,
        entry: &'tree Entry,
        kind: &str,
        first: &str,
        at: Place,
        help: Option<&str>,
    ) {
        let case = (*entry.key != *first && same_name(&entry.key, first))
            .then(|| format!("names ignore letter case, so it is the same as `{first}`"));
        let help =
            case.into_iter().chain(help.map(String::from)).reduce(|a, b| format!("{a}; {b}"));
        let error = self.key_error(entry, format!("the {kind} `{}` is defined twice", entry.key));
        self.file.report(error.first_defined_at(at).advise_if(help));
        entry.node.fate.set(Fate::Stray);
    }
}

/// Whether keys that differ only in letter case count as different keys.
#[derive(Clone, Copy)]
pub(super) enum Case {
    Matters,
    Ignored,
}

/// The known word that `written` is, exactly or else as the only one in any letter case.
pub(super) fn find_word(
    written: &str,
    known: impl Iterator<Item = &'static str> + Clone,
) -> Option<&'static str> {
    known.clone().find(|&word| word == written).or_else(|| {
        let mut alike = known.filter(|word| same_name(word, written));
        alike.next().filter(|_| alike.next().is_none())
    })
}
