//! Sets of tags.

use smallvec::SmallVec;

use crate::{HasTags, Tag, TagTable};

/// A set of tags. It also stores their parents, so that matching does not need the [`TagTable`].
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct TagSet {
    /// Two sorted runs: first the tags that were given, and then the parents that they imply.
    tags: SmallVec<[Tag; 6]>,
}

impl TagSet {
    /// The set with no tags.
    #[inline]
    pub const fn new() -> Self {
        Self { tags: SmallVec::new_const() }
    }

    /// The set of these tags.
    pub fn of(table: &TagTable, tags: impl IntoIterator<Item = Tag>) -> Self {
        let mut tags: SmallVec<[Tag; 6]> = tags.into_iter().collect();
        tags.sort_unstable();
        tags.dedup();
        let mut implied: SmallVec<[Tag; 16]> = (tags.iter())
            .flat_map(|&tag| table.lineage(tag).skip(1))
            .filter(|parent| tags.binary_search(parent).is_err())
            .collect();
        implied.sort_unstable();
        implied.dedup();
        tags.extend(implied);
        Self { tags }
    }

    /// Both lists must be sorted. `implied` must hold exactly the parents that `given` lacks.
    pub(crate) fn from_parts(
        given: impl Iterator<Item = Tag>,
        implied: impl Iterator<Item = Tag>,
    ) -> Self {
        let mut tags: SmallVec<[Tag; 6]> = given.collect();
        tags.extend(implied);
        Self { tags }
    }

    /// Whether the set holds this tag or one of its children.
    #[inline]
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.contains(&tag)
    }

    /// Whether the set [has](Self::has) any of these.
    #[inline]
    pub fn has_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has(tag))
    }

    /// Whether there are no tags.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    /// The tags as given, without their parents, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = Tag> + '_ {
        // A parent has a lower id than its children, so the first drop in id starts the parents.
        self.tags.chunk_by(|a, b| a < b).next().unwrap_or_default().iter().copied()
    }

    /// The names of the tags as given, sorted by name so that the order does not depend on ids.
    pub fn names<'t>(&self, table: &'t TagTable) -> Vec<&'t str> {
        let mut names: Vec<_> = self.iter().map(|tag| table.name(tag)).collect();
        names.sort_unstable();
        names
    }
}

/// Not derived, because a derived clone goes through an iterator, and most sets are empty.
impl Clone for TagSet {
    #[inline]
    fn clone(&self) -> Self {
        if self.is_empty() {
            return Self::new();
        }
        Self { tags: SmallVec::from_slice(&self.tags) }
    }
}

impl HasTags for TagSet {
    #[inline]
    fn has_tag(&self, tag: Tag) -> bool {
        self.has(tag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_are_equal_in_any_order_but_a_given_parent_counts() {
        let table = TagTable::new();
        let [a, ab, c] = ["A", "A.B", "C"].map(|name| table.intern(name).unwrap());
        assert_eq!(TagSet::of(&table, [ab, c, ab]), TagSet::of(&table, [c, ab]));
        assert_ne!(TagSet::of(&table, [ab]), TagSet::of(&table, [a, ab]));
        assert!(TagSet::of(&table, [ab]).has(a));
        assert_eq!(TagSet::of(&table, [c, ab]).names(&table), ["A.B", "C"]);
    }
}
