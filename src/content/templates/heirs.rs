//! The merged definitions of a pack, and the names of its abstract ones.

use std::cell::Cell;
use std::collections::BTreeMap;

use gameplay_tags::__private::NameMap;

use super::merge::merge;
use super::{Family, Table};
use crate::content::Diagnostic;
use crate::content::origins::Origin;
use crate::content::tree::{Entry, Fate, Layer, Node};

/// The most values that all of a pack's definitions may inherit together. A small file could
/// otherwise fill the memory, with a large template that many definitions extend.
const MOST_INHERITED: usize = 4_000_000;

/// Text counts as one more value for each this many bytes.
const BYTES_PER_VALUE: usize = 64;

/// A definition that has been merged with its templates.
pub(in crate::content) struct Heir<'tree> {
    /// Each of its values has a layer, which is a position in `lineage`.
    pub(in crate::content) merged: Entry,
    /// Its templates in the order they were merged, and then itself.
    pub(in crate::content) lineage: Vec<Origin<'tree>>,
}

/// What templates have made of a pack.
#[derive(Default)]
pub(in crate::content) struct Heirs<'tree> {
    /// By table and then by name.
    merged: BTreeMap<&'static str, NameMap<Heir<'tree>>>,
    /// By kind and then by name.
    abstracts: BTreeMap<&'static str, NameMap<()>>,
    /// How many values have been inherited so far.
    inherited: Cell<usize>,
}

impl<'tree> Heirs<'tree> {
    /// Whether no definition has been merged.
    pub(in crate::content) fn is_empty(&self) -> bool {
        self.merged.is_empty()
    }

    pub(in crate::content) fn get(&self, table: &str, name: &str) -> Option<&Heir<'tree>> {
        self.merged.get(table)?.get(name)
    }

    pub(in crate::content) fn is_abstract(&self, kind: &str, name: &str) -> bool {
        self.abstracts.get(kind).is_some_and(|names| names.get(name).is_some())
    }

    pub(in crate::content) fn add_abstract(&mut self, table: Table, name: &str) {
        self.abstracts.entry(table.kind).or_default().insert(name, ());
    }

    pub(in crate::content) fn add(&mut self, table: Table, heir: Heir<'tree>) {
        let name = heir.merged.key.clone();
        self.merged.entry(table.key).or_default().insert(&name, heir);
    }

    /// Counts what a family will inherit, so that too much is refused before any of it is copied.
    pub(in crate::content) fn count(&self, family: &Family) {
        for (heir, templates) in family.heirs() {
            if !self.can_inherit(heir, || templates.map(|it| size(&it.entry.node)).sum()) {
                return;
            }
        }
    }

    fn is_past_limit(&self) -> bool {
        self.inherited.get() > MOST_INHERITED
    }

    /// Merges a definition with its templates. If any of them is unknown or cannot be read, the
    /// result is a dropped value, so that nothing is reported for what it then lacks.
    pub(in crate::content) fn merge(
        &self,
        origin: Origin<'tree>,
        lineage: Option<Vec<Origin<'tree>>>,
    ) -> Heir<'tree> {
        let Entry { key, key_span, node: own, .. } = origin.entry;
        let lineage = lineage.filter(|lineage| {
            !self.is_past_limit() && lineage.iter().all(|layer| layer.entry.node.is_kept())
        });
        let fate = if lineage.is_some() { Fate::Kept } else { Fate::Dropped };
        let lineage = lineage.unwrap_or_else(|| vec![origin]);
        let value = merge(lineage.iter().map(|layer| &layer.entry.node));
        let layer = (lineage.len() - 1) as Layer;
        let node = Node { value, span: own.span, fate: fate.into(), layer };
        Heir { merged: Entry::new(key, *key_span, node), lineage }
    }

    /// Counts values that a definition inherits. The one that goes past the limit is reported.
    pub(in crate::content) fn can_inherit(
        &self,
        heir: Origin,
        values: impl FnOnce() -> usize,
    ) -> bool {
        if self.is_past_limit() {
            return false;
        }
        self.inherited.set(self.inherited.get() + values());
        let fits = !self.is_past_limit();
        if !fits {
            let message = format!(
                "with `{}`, the pack inherits more values than the limit of {MOST_INHERITED}",
                heir.entry.key
            );
            let error = heir.file.error(heir.entry.key_span, message);
            heir.file
                .report(error.advise("a template counts once for each definition that has it"));
        }
        fits
    }

    /// A better error than "there is no item `x`", if that is the message and `x` is abstract.
    pub(in crate::content) fn explain_unknown(&self, message: &str) -> Option<Diagnostic> {
        let unknown = message.strip_prefix("there is no ")?.strip_suffix('`')?;
        let (kind, name) = unknown.split_once(" `")?;
        // Compiling calls an entry of `containers` a container layout.
        self.is_abstract(kind.trim_end_matches(" layout"), name).then(|| {
            Diagnostic::error(format!(
                "the {kind} `{name}` is abstract, so it can only be extended"
            ))
            .advise("name one that extends it, or take away its `abstract = true`")
        })
    }
}

/// How many values a node counts as.
fn size(node: &Node) -> usize {
    let entries = node.entries().iter().map(|it| it.key.len() / BYTES_PER_VALUE + size(&it.node));
    let within: usize = entries.chain(node.elements().iter().map(size)).sum();
    1 + within + node.text().map_or(0, |text| text.len() / BYTES_PER_VALUE)
}
