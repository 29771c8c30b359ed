//! Tags that can be held more than once.

use crate::{HasTags, Tag, TagSet, TagTable};

/// How many times each tag is held. A tag's count includes its children's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagCounts {
    /// Sorted by tag. An entry is removed when its total reaches 0.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    tag: Tag,
    own: u64,
    total: u64,
}

impl TagCounts {
    /// Counts with no tag held.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn position(&self, tag: Tag) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&tag, |entry| entry.tag)
    }

    /// How many times this tag and its children are held.
    #[inline]
    pub fn count(&self, tag: Tag) -> u64 {
        self.position(tag).map_or(0, |at| self.entries[at].total)
    }

    /// Whether no tag is held.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Raises a tag's count by `times`.
    pub fn add(&mut self, table: &TagTable, tag: Tag, times: u32) {
        if times == 0 {
            return;
        }
        for each in table.lineage(tag) {
            let at = self.position(each).unwrap_or_else(|at| {
                self.entries.insert(at, Entry { tag: each, own: 0, total: 0 });
                at
            });
            self.entries[at].total += u64::from(times);
            self.entries[at].own += if each == tag { u64::from(times) } else { 0 };
        }
    }

    /// Removes a tag `times` times, or as often as it is held if that is fewer. Its children stay.
    pub fn remove(&mut self, table: &TagTable, tag: Tag, times: u32) {
        let Ok(at) = self.position(tag) else { return };
        let times = self.entries[at].own.min(times.into());
        self.entries[at].own -= times;
        for each in table.lineage(tag) {
            let Ok(at) = self.position(each) else { continue };
            self.entries[at].total -= times;
            if self.entries[at].total == 0 {
                self.entries.remove(at);
            }
        }
    }

    /// Each tag that is held directly, with a count that leaves out its children.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64)> + '_ {
        self.entries.iter().filter(|entry| entry.own > 0).map(|entry| (entry.tag, entry.own))
    }

    /// The tags that are held, as a set without counts.
    pub fn to_set(&self) -> TagSet {
        let implied = self.entries.iter().filter(|entry| entry.own == 0).map(|entry| entry.tag);
        TagSet::from_parts(self.iter().map(|(tag, _)| tag), implied)
    }
}

impl HasTags for TagCounts {
    #[inline]
    fn has_tag(&self, tag: Tag) -> bool {
        self.position(tag).is_ok()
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
