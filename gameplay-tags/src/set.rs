//! Sets of tags.

use std::fmt;

use smallvec::SmallVec;

use crate::name::DenseId;
use crate::short::ShortList;
use crate::sorted::count_below;
use crate::{HasTags, Tag, TagTable};

/// A set of tags. It also stores their parents, so that matching does not need the [`TagTable`].
#[derive(PartialEq, Eq, Hash)]
pub struct TagSet {
    /// Sorted.
    pub(crate) members: ShortList<Member, 7>,
}

/// A tag, and in the lowest bit whether it is there only as a parent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Member(u32);

impl Member {
    #[inline]
    pub(crate) fn new(tag: Tag, is_given: bool) -> Self {
        Self((tag.index() as u32) << 1 | u32::from(!is_given))
    }

    #[inline]
    pub(crate) fn tag(self) -> Tag {
        Tag::from_index(self.0 >> 1)
    }

    #[inline]
    fn is_given(self) -> bool {
        self.0 & 1 == 0
    }
}

impl TagSet {
    /// The set with no tags.
    #[inline]
    pub const fn new() -> Self {
        Self { members: ShortList::new(Member(0)) }
    }

    /// The set of these tags.
    pub fn of(table: &TagTable, tags: impl IntoIterator<Item = Tag>) -> Self {
        let with_parents = |tag| table.lineage(tag).map(move |each| Member::new(each, each == tag));
        let mut members: SmallVec<[Member; 16]> = tags.into_iter().flat_map(with_parents).collect();
        members.sort_unstable();
        members.dedup_by_key(|member| member.tag());
        let mut set = Self::new();
        members.into_iter().for_each(|member| set.members.push(member));
        set
    }

    #[inline(always)]
    pub(crate) fn position(&self, tag: Tag) -> Result<usize, usize> {
        // Each member is compared as it is, with the lowest that the tag can be.
        let (members, lowest) = (&*self.members, Member::new(tag, true));
        let at = count_below(members, |&member| member < lowest);
        if members.get(at).is_some_and(|member| member.tag() == tag) { Ok(at) } else { Err(at) }
    }

    /// Whether the set holds this tag or one of its children.
    #[inline]
    pub fn has(&self, tag: Tag) -> bool {
        self.position(tag).is_ok()
    }

    /// Whether the set [has](Self::has) any of these.
    #[inline]
    pub fn has_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has(tag))
    }

    /// Whether there are no tags.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// The tags as given, without their parents, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = Tag> + '_ {
        self.members.iter().filter(|member| member.is_given()).map(|member| member.tag())
    }

    /// The names of the tags as given, sorted by name so that the order does not depend on ids.
    pub fn names<'t>(&self, table: &'t TagTable) -> Vec<&'t str> {
        let mut names: Vec<_> = self.iter().map(|tag| table.name(tag)).collect();
        names.sort_unstable();
        names
    }
}

impl Clone for TagSet {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { members: self.members.clone() }
    }
}

impl fmt::Debug for TagSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl Default for TagSet {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

/// What a queue of events asks, so that it need not drop each.
#[easy_ext::ext(InPlace)]
pub impl TagSet {
    /// Whether dropping it frees nothing.
    #[inline]
    fn is_in_place(&self) -> bool {
        self.members.is_in_place()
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
