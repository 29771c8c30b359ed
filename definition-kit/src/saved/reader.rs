//! Turns the names in a save back into ids.

use std::any::TypeId;
use std::fmt;

use gameplay_tags::{NameId, Names, Tag, TagSet, TagTable};

use super::name::Form;
use super::{AdjustmentKind, Name, NameTable, Report};
use crate::Definitions;

/// A save that contradicts itself. Panoply never writes one, so it has been edited or damaged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Inconsistent(String);

/// Making the error.
#[easy_ext::ext(NewInconsistent)]
pub impl Inconsistent {
    /// An error with this cause.
    fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }

    /// Fails with `cause` unless the condition holds.
    fn unless(holds: bool, cause: impl FnOnce() -> String) -> Result<(), Inconsistent> {
        if holds { Ok(()) } else { Err(Self(cause())) }
    }
}

/// Knows what has been renamed. `()` knows of nothing.
pub trait Redirect {
    /// Today's name for an old one. `kind` is a [`DenseId::KIND`](gameplay_tags::__private::DenseId::KIND).
    fn follow(&self, kind: &'static str, name: &str) -> Option<&str>;
}

impl Redirect for () {
    fn follow(&self, _: &'static str, _: &str) -> Option<&str> {
        None
    }
}

/// Turns [`Name`]s into today's ids, and keeps the [`Report`].
pub struct Reader<'a> {
    table: &'a NameTable,
    redirects: &'a dyn Redirect,
    /// For each listed name that has come back unchanged, its kind of id and the id.
    known: Vec<Option<(TypeId, u32)>>,
    report: Report,
    is_past_table: bool,
}

impl<'a> Reader<'a> {
    /// A reader of names that refer to `table`.
    pub fn new(table: &'a NameTable, redirects: &'a dyn Redirect) -> Self {
        Self {
            table,
            redirects,
            known: Vec::new(),
            report: Report::default(),
            is_past_table: false,
        }
    }

    /// A name as it was saved.
    pub fn text<'n>(&mut self, name: &'n Name) -> &'n str
    where
        'a: 'n,
    {
        self.is_past_table |= self.table.get(name).is_none();
        self.table.text(name)
    }

    /// Today's name for an old one, if it has been renamed.
    pub fn redirect<I: NameId>(&self, name: &str) -> Option<&'a str> {
        self.redirects.follow(I::KIND, name)
    }

    /// Adds a line to the report.
    pub fn note(&mut self, kind: AdjustmentKind, name: &str) {
        self.report.note(kind, name);
    }

    /// Looks a name up with `find`, unless it has been found before. `find` also returns whether
    /// it had nothing to report. Only then is its answer cached, so that the report counts every
    /// use.
    #[inline]
    pub fn cached<I: NameId>(
        &mut self,
        name: &Name,
        find: impl FnOnce(&mut Self, &str) -> (Option<I>, bool),
    ) -> Option<I> {
        let listed = if let Form::Listed(index) = name.0 { Some(index as usize) } else { None };
        if let Some(&Some((kind, id))) = listed.and_then(|index| self.known.get(index))
            && kind == TypeId::of::<I>()
        {
            return Some(I::from_index(id));
        }
        let text = self.text(name);
        let (id, is_plain) = find(self, text);
        if let (Some(id), true, Some(index)) =
            (id, is_plain, listed.filter(|&at| at < self.table.0.len()))
        {
            self.known.resize(self.known.len().max(index + 1), None);
            self.known[index] = Some((TypeId::of::<I>(), id.index() as u32));
        }
        id
    }

    fn renamed<'n, I: NameId>(&mut self, name: &'n str) -> (&'n str, bool)
    where
        'a: 'n,
    {
        let new = self.redirect::<I>(name);
        new.inspect(|_| self.note(AdjustmentKind::Redirected, name))
            .map_or((name, true), |new| (new, false))
    }

    /// The definition of a name. A name that is still defined is not redirected, so content can
    /// reuse an old name. An unknown name is reported as `missing`.
    pub fn defined<I: NameId, T>(
        &mut self,
        definitions: &Definitions<I, T>,
        name: &Name,
        missing: AdjustmentKind,
    ) -> Option<I> {
        self.cached(name, |reader, text| {
            if let Some(id) = definitions.id(text) {
                return (Some(id), true);
            }
            let id = definitions.id(reader.renamed::<I>(text).0);
            if id.is_none() {
                reader.note(missing, text);
            }
            (id, false)
        })
    }

    /// Like [`defined`](Self::defined), but an unknown name gets an id too, to be saved again.
    pub fn kept<I: NameId, T>(
        &mut self,
        definitions: &Definitions<I, T>,
        name: &Name,
        missing: AdjustmentKind,
    ) -> I {
        self.defined(definitions, name, missing).unwrap_or_else(|| {
            let text = self.text(name);
            definitions.names().intern(self.redirect::<I>(text).unwrap_or(text))
        })
    }

    /// The id of a name that needs no definition.
    pub fn interned<I: NameId>(&mut self, names: &Names<I>, name: &Name) -> I {
        let id = self.cached(name, |reader, text| {
            let (text, is_plain) = reader.renamed::<I>(text);
            (Some(names.intern(text)), is_plain)
        });
        id.unwrap_or_else(|| names.intern(""))
    }

    /// A tag, unless the text is not one.
    pub fn tag(&mut self, table: &TagTable, name: &Name) -> Option<Tag> {
        self.cached(name, |reader, text| {
            let (new, is_plain) = reader.renamed::<Tag>(text);
            let tag = table
                .intern(new)
                .inspect_err(|_| reader.note(AdjustmentKind::ImpossibleValue, text));
            (tag.ok(), is_plain)
        })
    }

    /// The tags with these names. A malformed name is reported and left out.
    #[inline]
    pub fn tags(&mut self, table: &TagTable, names: &[Name]) -> TagSet {
        if names.is_empty() {
            return TagSet::new();
        }
        TagSet::of(table, names.iter().filter_map(|name| self.tag(table, name)))
    }

    /// Fails if any name so far has referred past the end of the table.
    pub fn check(&self) -> Result<(), Inconsistent> {
        Inconsistent::unless(!self.is_past_table, || {
            "a name refers past the end of the list of names".into()
        })
    }

    /// All that has been noted.
    pub fn into_report(self) -> Report {
        self.report
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("report", &self.report).finish_non_exhaustive()
    }
}
