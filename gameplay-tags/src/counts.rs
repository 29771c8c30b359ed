//! Tags that can be held more than once.

use crate::set::Member;
use crate::{HasTags, Tag, TagSet, TagTable};

/// How many times each tag is held. A tag's count includes its children's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagCounts {
    /// The tags whose total is above 0.
    set: TagSet,
    /// One for each member of that set, in its order.
    counts: Vec<Count>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Count {
    own: u64,
    total: u64,
}

impl TagCounts {
    /// Counts with no tag held.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many times this tag and its children are held.
    #[inline]
    pub fn count(&self, tag: Tag) -> u64 {
        self.set.position(tag).map_or(0, |at| self.counts[at].total)
    }

    /// Whether no tag is held.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// Raises a tag's count by `times`.
    pub fn add(&mut self, table: &TagTable, tag: Tag, times: u32) {
        self.shift(table, tag, times.into(), |_, _, _| {});
    }

    /// Removes a tag `times` times, or as often as it is held if that is fewer. Its children stay.
    pub fn remove(&mut self, table: &TagTable, tag: Tag, times: u32) {
        self.shift(table, tag, -i64::from(times), |_, _, _| {});
    }

    /// Each tag that is held directly, with a count that leaves out its children.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64)> + '_ {
        let all = self.set.members.iter().zip(&self.counts);
        all.filter(|(_, count)| count.own > 0).map(|(member, count)| (member.tag(), count.own))
    }

    /// The tags that are held, as a set without counts.
    #[inline(always)]
    pub fn to_set(&self) -> TagSet {
        self.set.clone()
    }
}

/// Changing counts, for code that reports the changes.
#[easy_ext::ext(ShiftCounts)]
pub impl TagCounts {
    /// Adds a tag so many `times`, or removes it if that is negative. `note` is given the tag and
    /// then each of its parents, with the count before and after.
    #[inline]
    fn shift(
        &mut self,
        table: &TagTable,
        tag: Tag,
        mut times: i64,
        mut note: impl FnMut(Tag, u64, u64),
    ) {
        for each in table.lineage(tag) {
            let position = self.set.position(each);
            let held = position.map_or(Count::default(), |at| self.counts[at]);
            let mut own = held.own;
            if each == tag {
                own = own.saturating_add_signed(times);
                times = own.wrapping_sub(held.own) as i64;
            }
            let total = held.total.saturating_add_signed(times);
            let (member, count) = (Member::new(each, own > 0), Count { own, total });
            match (position, total) {
                (Ok(at), 0) => {
                    self.set.members.remove(at);
                    self.counts.remove(at);
                }
                (Ok(at), _) => (self.set.members.edit()[at], self.counts[at]) = (member, count),
                (Err(_), 0) => {}
                (Err(at), _) => {
                    self.set.members.insert(at, member);
                    self.counts.insert(at, count);
                }
            }
            note(each, held.total, total);
        }
    }
}

impl HasTags for TagCounts {
    #[inline]
    fn has_tag(&self, tag: Tag) -> bool {
        self.set.has(tag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_includes_children_which_removing_the_parent_leaves_alone() {
        let table = TagTable::new();
        let [parent, child] = ["A", "A.B"].map(|name| table.intern(name).unwrap());
        let mut counts = TagCounts::new();
        counts.add(&table, child, 2);
        counts.add(&table, parent, 1);
        assert_eq!((counts.count(parent), counts.count(child)), (3, 2));

        counts.remove(&table, parent, 5);
        assert_eq!((counts.count(parent), counts.count(child)), (2, 2));
        assert_eq!(counts.to_set(), TagSet::of(&table, [child]));

        counts.remove(&table, child, 2);
        assert_eq!(counts, TagCounts::new());
    }
}
