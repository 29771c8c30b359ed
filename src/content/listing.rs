//! A pack's definitions as they are written, with their templates merged in. `panoply list` prints it.

mod columns;
mod plain;

use ability_system::Interpolation;
use gameplay_tags::__private::same_name;
use plain::Plain;
use serde::{Serialize, Serializer};

use super::format::PACK_KEYS;
use super::import::definitions::KEY_COLUMNS;
use super::tree::{Entry, Node};
use super::{Content, ContentBuilder};

/// Makes the content that this builds keep a [`Listing`].
pub fn keep_listing(builder: &mut ContentBuilder) -> &mut ContentBuilder {
    builder.recipe.keeps_listing = true;
    builder
}

/// What the files of content define, if it was built after [`keep_listing`].
pub fn listing_of(content: &Content) -> Option<&Listing> {
    content.listing.as_deref()
}

/// The definitions under each top-level key. It serializes as a pack.
#[derive(Clone, Debug, Default)]
pub struct Listing([Vec<(String, Plain)>; PACK_KEYS.len()]);

const TAGS: &str = "declared_tags";

impl Listing {
    /// Each top-level key that can be listed.
    pub fn all_kinds() -> impl Iterator<Item = &'static str> + Clone {
        PACK_KEYS.into_iter().filter(|key| *key != "$schema")
    }

    /// Those of them that have anything under them.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        Self::all_kinds().filter(|kind| !self.of(kind).is_empty())
    }

    /// The same with just one kind.
    pub fn only(&self, kind: &str) -> Self {
        let mut only = Self::default();
        *only.of_mut(kind) = self.of(kind).to_vec();
        only
    }

    /// A header, and a row for each definition. If the kind has a key column, a spreadsheet with
    /// these cells holds the same definitions.
    pub fn rows(&self, kind: &str) -> Vec<Vec<String>> {
        let key_column = KEY_COLUMNS.iter().find(|(_, table)| *table == kind).map(|it| it.0);
        columns::rows(key_column.unwrap_or(if kind == TAGS { "tag" } else { "key" }), self.of(kind))
    }

    fn of(&self, kind: &str) -> &[(String, Plain)] {
        PACK_KEYS.iter().position(|key| *key == kind).map_or(&[], |at| &self.0[at])
    }

    fn of_mut(&mut self, kind: &str) -> &mut Vec<(String, Plain)> {
        let at = PACK_KEYS.iter().position(|key| *key == kind);
        &mut self.0[at.unwrap_or(PACK_KEYS.len() - 1)]
    }

    pub(super) fn add(&mut self, kind: &str, definition: &Entry) {
        let mut value = Plain::of(&definition.node);
        if let Plain::Table(entries) = &mut value {
            entries.retain(|(_, value)| !matches!(value, Plain::Null));
            // The keys of a set are the names of its attributes.
            if kind != "attribute_sets" {
                entries.iter_mut().for_each(|(key, _)| key.make_ascii_lowercase());
            }
        }
        self.of_mut(kind).push((definition.key.to_string(), value));
    }

    /// Adds what a file has under a top-level key, if that is one that holds no definitions.
    pub(super) fn add_settings(&mut self, kind: &str, node: &Node) {
        if kind == TAGS {
            let tags = node.elements().iter().filter_map(Node::text);
            self.of_mut(kind).extend(tags.map(|tag| (tag.into(), Plain::Table(Vec::new()))));
        } else if ["redirects", "tables"].contains(&kind) {
            for entry in node.entries() {
                let values = entry.node.entries().iter();
                let values = values.map(|it| (it.key.to_string(), Plain::of(&it.node)));
                if let Plain::Table(known) = slot(self.of_mut(kind), &entry.key) {
                    known.extend(values);
                }
            }
        }
    }

    pub(super) fn add_curve(&mut self, name: &str, keys: &[[f64; 2]], how: Option<Interpolation>) {
        let keys = keys.iter().map(|key| Plain::List(key.map(Plain::Float).into()));
        let mut entries = vec![("keys".into(), Plain::List(keys.collect()))];
        let how = how.map(|how| Plain::Text(format!("{how:?}").to_lowercase()));
        entries.extend(how.map(|how| ("interpolation".into(), how)));
        self.of_mut("curves").push((name.into(), Plain::Table(entries)));
    }

    /// Adds the rows of an attribute table to their sets.
    pub(super) fn add_bases(&mut self, rows: &Node) {
        for row in rows.entries() {
            let Some((set, attribute)) = row.key.rsplit_once('.') else { continue };
            let Plain::Table(set) = slot(self.of_mut("attribute_sets"), set.trim()) else {
                continue;
            };
            match slot(set, attribute.trim()) {
                Plain::Table(keys) if !keys.is_empty() => {
                    *slot(keys, "base") = Plain::of(&row.node)
                }
                base => *base = Plain::of(&row.node),
            }
        }
    }
}

/// The value under a name, which is an empty table if there was none.
fn slot<'a>(entries: &'a mut Vec<(String, Plain)>, name: &str) -> &'a mut Plain {
    let at = entries.iter().position(|(key, _)| same_name(key, name)).unwrap_or_else(|| {
        entries.push((name.into(), Plain::Table(Vec::new())));
        entries.len() - 1
    });
    &mut entries[at].1
}

impl Serialize for Listing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = |kind| match self.of(kind) {
            tags if kind == TAGS => {
                Plain::List(tags.iter().map(|(tag, _)| Plain::Text(tag.clone())).collect())
            }
            definitions => Plain::Table(definitions.to_vec()),
        };
        serializer.collect_map(self.kinds().map(|kind| (kind, value(kind))))
    }
}
