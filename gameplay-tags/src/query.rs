//! Conditions over tags.

use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use crate::{BadTag, MAX_DEPTH, Tag, TagTable};

/// Anything that holds tags, and so can be tested by a [`TagQuery`].
pub trait HasTags {
    /// Whether it holds this tag or one of its children.
    fn has_tag(&self, tag: Tag) -> bool;
}

/// A pair holds the tags of both.
impl<A: HasTags, B: HasTags> HasTags for (&A, &B) {
    fn has_tag(&self, tag: Tag) -> bool {
        self.0.has_tag(tag) || self.1.has_tag(tag)
    }
}

/// A query with its tags given by name, in the lists `all`, `any` and `none`. Empty lists pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a tag query: a table of `all`, `any` or `none`")]
#[must_use]
pub struct TagQueryDef {
    all: Vec<TagTerm>,
    any: Vec<TagTerm>,
    none: Vec<TagTerm>,
}

/// An entry in a list of a [`TagQueryDef`]: a tag's name, or a nested query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct TagTerm(Term<String, TagQueryDef>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Term<T, Q> {
    Tag(T),
    Query(Box<Q>),
}

impl From<&str> for TagTerm {
    fn from(name: &str) -> Self {
        Self(Term::Tag(name.into()))
    }
}

impl From<TagQueryDef> for TagTerm {
    fn from(query: TagQueryDef) -> Self {
        Self(Term::Query(Box::new(query)))
    }
}

impl<'de> Deserialize<'de> for TagTerm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a tag or a further query")
            .string(|name| Ok(name.into()))
            .map(|map| map.deserialize::<TagQueryDef>().map(Self::from))
            .deserialize(deserializer)
    }
}

impl TagQueryDef {
    /// An empty query, which always matches.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each of these must match.
    pub fn all(mut self, terms: impl IntoIterator<Item: Into<TagTerm>>) -> Self {
        self.all.extend(terms.into_iter().map(Into::into));
        self
    }

    /// At least one of these must match.
    pub fn any(mut self, terms: impl IntoIterator<Item: Into<TagTerm>>) -> Self {
        self.any.extend(terms.into_iter().map(Into::into));
        self
    }

    /// None of these may match.
    pub fn none(mut self, terms: impl IntoIterator<Item: Into<TagTerm>>) -> Self {
        self.none.extend(terms.into_iter().map(Into::into));
        self
    }

    /// Interns the names in `table`, and returns a query that is ready to match.
    pub fn compile(&self, table: &TagTable) -> Result<TagQuery, BadTag> {
        let mut first_error = None;
        let query = self.compile_with(table, |_, tag| {
            tag.map_err(|error| _ = first_error.get_or_insert(error)).ok()
        });
        first_error.map_or(Ok(query), Err)
    }

    fn compile_at(
        &self,
        table: &TagTable,
        path: &mut Vec<(&'static str, usize)>,
        visit: &mut impl FnMut(&[(&'static str, usize)], Result<Tag, BadTag>) -> Option<Tag>,
    ) -> TagQuery {
        let mut list = |key, terms: &[TagTerm]| {
            let mut compiled = Vec::new();
            for (index, term) in terms.iter().enumerate() {
                path.push((key, index));
                match &term.0 {
                    Term::Tag(name) => {
                        compiled.extend(visit(path, table.intern(name.as_str())).map(Term::Tag));
                    }
                    Term::Query(_) if path.len() >= MAX_DEPTH => {
                        visit(path, Err(BadTag::new("{…}", "queries nest at most 32 deep")));
                    }
                    Term::Query(inner) => {
                        compiled.push(Term::Query(Box::new(inner.compile_at(table, path, visit))));
                    }
                }
                path.pop();
            }
            compiled.into_boxed_slice()
        };
        TagQuery {
            all: list("all", &self.all),
            any: list("any", &self.any),
            none: list("none", &self.none),
        }
    }
}

/// Compiling as one part of larger content.
#[easy_ext::ext(CompileQuery)]
pub impl TagQueryDef {
    /// Compiles the query. `visit` is called for every name, with its path in the query as pairs
    /// of a list's key and an index, and gives the tag to use there, if any.
    fn compile_with(
        &self,
        table: &TagTable,
        mut visit: impl FnMut(&[(&'static str, usize)], Result<Tag, BadTag>) -> Option<Tag>,
    ) -> TagQuery {
        self.compile_at(table, &mut Vec::new(), &mut visit)
    }
}

/// A [`TagQueryDef`] with its names interned. The default is empty, and always matches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TagQuery {
    all: Box<[Term<Tag, TagQuery>]>,
    any: Box<[Term<Tag, TagQuery>]>,
    none: Box<[Term<Tag, TagQuery>]>,
}

impl TagQuery {
    /// Whether the query holds for these tags.
    #[inline]
    pub fn matches(&self, tags: &impl HasTags) -> bool {
        let holds = |term: &Term<Tag, TagQuery>| match term {
            Term::Tag(tag) => tags.has_tag(*tag),
            Term::Query(query) => query.matches(tags),
        };
        self.all.iter().all(holds)
            && (self.any.is_empty() || self.any.iter().any(holds))
            && !self.none.iter().any(holds)
    }

    /// Whether all three lists are empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.any.is_empty() && self.none.is_empty()
    }

    /// The query in words, such as `Fire and (Spell or Trap) and not Slow`.
    pub fn describe(&self, table: &TagTable) -> String {
        let word = |term: &Term<Tag, TagQuery>| match term {
            Term::Tag(tag) => table.name(*tag).into(),
            Term::Query(query) => format!("({})", query.describe(table)),
        };
        let any = Vec::from_iter(self.any.iter().map(word)).join(" or ");
        let any = match self.any.len() {
            0 => None,
            2.. if !(self.all.is_empty() && self.none.is_empty()) => Some(format!("({any})")),
            _ => Some(any),
        };
        let none = self.none.iter().map(|term| format!("not {}", word(term)));
        Vec::from_iter(self.all.iter().map(word).chain(any).chain(none)).join(" and ")
    }

    /// Every tag that the query names, at any depth.
    pub fn tags(&self) -> Vec<Tag> {
        let terms = self.all.iter().chain(&self.any).chain(&self.none);
        terms
            .flat_map(|term| match term {
                Term::Tag(tag) => vec![*tag],
                Term::Query(query) => query.tags(),
            })
            .collect()
    }
}

/// Lets a catalog find what a query can match, without trying everything.
#[easy_ext::ext(IndexQuery)]
pub impl TagQuery {
    /// Whether it names such a tag in `all` or `any`, at any depth outside a `none`.
    fn asks_for(&self, is_such: &dyn Fn(Tag) -> bool) -> bool {
        self.all.iter().chain(&self.any).any(|term| match term {
            Term::Tag(tag) => is_such(*tag),
            Term::Query(query) => query.asks_for(is_such),
        })
    }

    /// Tags of which at least one must be held for the query to match, or `None` if there are no
    /// such tags. A search can look these up in an index instead of testing every candidate.
    fn needs_one_of(&self) -> Option<Vec<Tag>> {
        let needs = |term: &Term<Tag, TagQuery>| match term {
            Term::Tag(tag) => Some(vec![*tag]),
            Term::Query(query) => query.needs_one_of(),
        };
        self.all.iter().find_map(needs).or_else(|| {
            let each: Vec<_> = self.any.iter().map(needs).collect::<Option<_>>()?;
            (!each.is_empty()).then(|| each.concat())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TagSet;

    #[test]
    fn lists_combine_and_nest() {
        let table = TagTable::new();
        let query = TagQueryDef::new()
            .all(["Body"])
            .any([TagTerm::from("Wet"), TagQueryDef::new().all(["Cold", "Night"]).into()])
            .none(["Dead"])
            .compile(&table)
            .unwrap();
        let holds = |names: &[&str]| {
            query.matches(&TagSet::of(&table, names.iter().map(|&n| table.intern(n).unwrap())))
        };
        assert!(holds(&["Body.Soft", "Wet"]));
        assert!(holds(&["Body", "Cold", "Night"]));
        assert!(!holds(&["Body", "Cold"]));
        assert!(!holds(&["Body", "Wet", "Dead.Long"]));
        assert!(TagQuery::default().matches(&TagSet::new()));
    }

    #[test]
    fn a_query_nests_32_deep_and_no_deeper() {
        let nested =
            |depth| (1..depth).fold(TagQueryDef::new(), |q, _| TagQueryDef::new().all([q]));
        assert!(nested(32).compile(&TagTable::new()).is_ok());
        assert!(nested(33).compile(&TagTable::new()).is_err());
    }
}
