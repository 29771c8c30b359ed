//! The table that interns tags and knows their parents.

use std::sync::Arc;

use crate::__private::{DenseId, printable};
use crate::{Key, MAX_DEPTH, Names, name_id};

name_id! {
    /// A dotted name, interned in a [`TagTable`].
    pub struct Tag: "tag";
}

/// The error for text that is not a valid tag.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is not a tag: {cause}", printable(text))]
pub struct BadTag {
    text: Box<str>,
    cause: &'static str,
}

impl BadTag {
    pub(crate) fn new(text: &str, cause: &'static str) -> Self {
        Self { text: text.into(), cause }
    }
}

/// Every tag interned so far. Like [`Names`], the table only grows, and its clones all share it.
#[derive(Clone, Debug, Default)]
pub struct TagTable {
    names: Names<Tag>,
    parents: Arc<boxcar::Vec<Option<Tag>>>,
}

impl TagTable {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tag for a name. A new name is added to the table, along with its parents.
    pub fn intern(&self, key: impl Key<Tag>) -> Result<Tag, BadTag> {
        match key.id_or_name() {
            Ok(tag) if self.parents.get(tag.index()).is_some() => Ok(tag),
            Ok(tag) => Err(BadTag::new(&format!("{tag:?}"), "it comes from another table")),
            Err(name) => self.names.get(name).map_or_else(|| self.add(name), Ok),
        }
    }

    fn add(&self, name: &str) -> Result<Tag, BadTag> {
        if let Some(cause) = fault(name) {
            return Err(BadTag::new(name, cause));
        }
        let parent = name.rsplit_once('.').map(|(parent, _)| self.intern(parent)).transpose()?;
        Ok(self.names.intern_with(name, || {
            self.parents.push(parent);
        }))
    }

    /// The tag for a name, if the name is already in the table.
    #[inline]
    pub fn get(&self, key: impl Key<Tag>) -> Option<Tag> {
        key.find_in(&self.names)
    }

    /// The full dotted name.
    pub fn name(&self, tag: Tag) -> &str {
        self.names.name(tag)
    }

    /// The tag and then each of its parents: `A.B.C`, `A.B`, `A`.
    #[inline]
    pub fn lineage(&self, tag: Tag) -> impl Iterator<Item = Tag> + '_ {
        std::iter::successors(Some(tag), |tag| *self.parents.get(tag.index())?)
    }

    /// Whether `held` is `wanted` or one of its children.
    #[inline]
    pub fn matches(&self, held: Tag, wanted: Tag) -> bool {
        // A parent is interned before its children, so only a tag with a higher id can be a child.
        held == wanted || held > wanted && self.is_child(held, wanted)
    }

    /// Every tag interned so far, in no order that is promised.
    pub fn iter(&self) -> impl Iterator<Item = Tag> + '_ {
        self.parents.iter().map(|(index, _)| Tag::from_index(index as u32))
    }

    #[cold]
    fn is_child(&self, held: Tag, parent: Tag) -> bool {
        self.lineage(held).find(|&tag| tag <= parent) == Some(parent)
    }
}

fn fault(name: &str) -> Option<&'static str> {
    if name.split('.').any(str::is_empty) {
        Some("each part between dots needs a name")
    } else if name.split('.').any(|part| part.trim() != part) {
        Some("a part starts or ends with a space")
    } else if name.contains(|c: char| c.is_control() || c == ',') {
        Some("it has a comma or a control character")
    } else if name.split('.').count() > MAX_DEPTH {
        Some("it is more than 32 parts deep")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_matches_its_parent_but_not_the_other_way() {
        let table = TagTable::new();
        let child = table.intern("A.B").unwrap();
        let parent = table.get("a").unwrap();
        assert!(table.matches(child, parent));
        assert!(!table.matches(parent, child));
        assert!(!table.matches(table.intern("AB").unwrap(), parent));
    }

    #[test]
    fn malformed_text_is_refused_and_leaves_nothing() {
        let table = TagTable::new();
        for text in ["", "A.", ".A", "A..B", "A. B", "A,B", &["A"; 33].join(".")] {
            assert!(table.intern(text).is_err(), "{text:?}");
        }
        assert_eq!(table.get("A"), None);
    }
}
