//! Names in a save, and the writer that makes them from ids.

use std::any::TypeId;
use std::borrow::Cow;

use gameplay_tags::__private::printable;
use gameplay_tags::{NameId, Names, Tag, TagSet, TagTable};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A saved name: its text, or in a binary format its place in a [`NameTable`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(pub(super) Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Form {
    Listed(u32),
    Text(Box<str>),
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(Form::Text(text.into()))
    }
}

impl Default for Name {
    fn default() -> Self {
        Self(Form::Listed(0))
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Form::Text(text) if serializer.is_human_readable() => serializer.serialize_str(text),
            form => form.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Name {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Box::deserialize(deserializer).map(|text| Self(Form::Text(text)))
        } else {
            Form::deserialize(deserializer).map(Self)
        }
    }
}

/// The names that a binary format refers to by number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NameTable(pub(super) Vec<Box<str>>);

impl NameTable {
    /// The text of a name, unless it refers past the table's end.
    pub fn get<'a>(&'a self, name: &'a Name) -> Option<&'a str> {
        match &name.0 {
            Form::Listed(index) => self.0.get(*index as usize).map(|text| &**text),
            Form::Text(text) => Some(text),
        }
    }

    /// The text of a name, or `?`.
    pub fn text<'a>(&'a self, name: &'a Name) -> &'a str {
        self.get(name).unwrap_or("?")
    }

    /// The [text](Self::text) of a name, with its control characters escaped.
    pub fn printed<'a>(&'a self, name: &'a Name) -> Cow<'a, str> {
        printable(self.text(name))
    }
}

/// Turns ids into [`Name`]s.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    table: NameTable,
    listed: FxHashMap<(TypeId, usize), u32>,
    is_listing: bool,
}

impl Writer {
    /// A writer that spells every name out.
    pub fn spelling() -> Self {
        Self::default()
    }

    /// A writer that lists each name in a table as it first meets it.
    pub fn listing() -> Self {
        Self { is_listing: true, ..Self::default() }
    }

    /// Lists no further names: those that are new from now on are spelled out.
    pub fn close_table(&mut self) {
        self.is_listing = false;
    }

    /// The names listed so far.
    pub fn table(&self) -> &NameTable {
        &self.table
    }

    /// The name of an id.
    #[inline]
    pub fn name<I: NameId>(&mut self, names: &Names<I>, id: I) -> Name {
        self.write(id, || names.name(id))
    }

    /// The name of a tag.
    #[inline]
    pub fn tag(&mut self, table: &TagTable, tag: Tag) -> Name {
        self.write(tag, || table.name(tag))
    }

    /// The names of some tags, sorted by their text.
    pub fn tags(&mut self, table: &TagTable, tags: &TagSet) -> Vec<Name> {
        let mut tags: Vec<Tag> = tags.iter().collect();
        tags.sort_unstable_by_key(|&tag| table.name(tag));
        tags.into_iter().map(|tag| self.tag(table, tag)).collect()
    }

    /// Named values, sorted by the text of their names.
    pub fn values<I: NameId, T>(
        &mut self,
        names: &Names<I>,
        values: impl Iterator<Item = (I, T)>,
    ) -> Vec<(Name, T)> {
        let mut values: Vec<_> = values.collect();
        values.sort_unstable_by_key(|value| names.name(value.0));
        values.into_iter().map(|(id, value)| (self.name(names, id), value)).collect()
    }

    fn write<'a, I: NameId>(&mut self, id: I, text: impl FnOnce() -> &'a str) -> Name {
        let key = (TypeId::of::<I>(), id.index());
        Name(match self.listed.get(&key) {
            Some(&index) => Form::Listed(index),
            None if self.is_listing => {
                let index = self.table.0.len() as u32;
                self.table.0.push(text().into());
                self.listed.insert(key, index);
                Form::Listed(index)
            }
            None => Form::Text(text().into()),
        })
    }
}
