//! Remembers where each name was defined.

use std::collections::BTreeMap;

use gameplay_tags::__private::NameMap;

use super::cursor::Cursor;
use super::file::File;
use super::format::PACK_KEYS;
use super::tree::Entry;

/// The table that the rows of attribute tables are listed under, as `Set.Attribute`.
pub(super) const ATTRIBUTE_ROWS: &str = "attribute rows";

/// The table that the rows of an archetype's attribute tables are listed under.
pub(super) fn rows_of(archetype: &str) -> String {
    format!("rows of {archetype}")
}

#[derive(Clone, Copy)]
pub(super) struct Origin<'tree> {
    pub(super) file: &'tree File,
    pub(super) entry: &'tree Entry,
}

impl<'tree> Origin<'tree> {
    /// Calls `visit` with the definition, which lies in the `table` of a pack.
    pub(super) fn visit(self, table: &'static str, visit: impl FnOnce(Cursor<'tree, '_>)) {
        Cursor::visit(self.file, table, self.entry, visit);
    }
}

/// By table and then by name. Redirects are under `redirects.items` and so on.
#[derive(Default)]
pub(super) struct Origins<'tree>(BTreeMap<String, NameMap<Origin<'tree>>>);

impl<'tree> Origins<'tree> {
    pub(super) fn get(&self, table: &str, name: &str) -> Option<Origin<'tree>> {
        self.0.get(table)?.get(name).copied()
    }

    /// Every name that a table has.
    pub(super) fn names(&self, table: &str) -> impl Iterator<Item = &str> {
        self.0.get(table).into_iter().flat_map(|names| names.iter().map(|(name, _)| name))
    }

    /// The first table of a pack that defines this name.
    pub(super) fn table_that_has(&self, name: &str) -> Option<&'static str> {
        PACK_KEYS.into_iter().find(|table| self.get(table, name).is_some())
    }

    /// Notes where a name comes from, whether or not it has been claimed.
    pub(super) fn insert(&mut self, table: &str, name: &str, origin: Origin<'tree>) {
        self.0.entry(table.into()).or_default().insert(name, origin);
    }

    /// Notes an entry of `parent` as the definition of its name. If the name has one already, this
    /// one is reported and the answer is false.
    pub(super) fn claim(
        &mut self,
        table: &str,
        kind: &str,
        parent: &Cursor<'tree, '_>,
        entry: &'tree Entry,
    ) -> bool {
        self.claim_as(table, &entry.key, kind, parent, entry, None)
    }

    /// [Claims](Self::claim) a name that need not be the entry's key. `help` is for a repeat.
    pub(super) fn claim_as(
        &mut self,
        table: &str,
        name: &str,
        kind: &str,
        parent: &Cursor<'tree, '_>,
        entry: &'tree Entry,
        help: Option<&str>,
    ) -> bool {
        if let Some(first) = self.get(table, name) {
            let place = first.file.place(first.entry.key_span);
            parent.refuse_repeat(entry, kind, &first.entry.key, place, help);
            return false;
        }
        self.insert(table, name, Origin { file: parent.file, entry });
        true
    }
}
