//! Sharing piles out among the entries of a recipe, where several could use one.
//!
//! Piles are offered in the order that they are to be spent, and each gives as much as can be put to
//! use. To use a pile, units of earlier ones may pass to other entries, but none comes back. So a
//! way to pay is found whenever there is one, and it spends as much of the earliest piles as any.

use smallvec::SmallVec;

/// A set of entries, one bit for each.
pub(super) type Entries = u32;

type PerEntry<T> = SmallVec<[T; 4]>;

pub(super) struct Matching {
    /// How many units each entry still needs.
    pub(super) needed: PerEntry<u64>,
    /// For the piles that suit just these entries: how many of their units each entry has.
    given: SmallVec<[(Entries, PerEntry<u64>); 4]>,
}

/// How a search has come to an entry: units of this class can go to it, from that entry or from the
/// new pile.
#[derive(Clone, Copy)]
struct Way {
    class: usize,
    from: Option<usize>,
}

impl Matching {
    pub(super) fn new(needed: impl Iterator<Item = u64>) -> Self {
        Self { needed: needed.collect(), given: SmallVec::new() }
    }

    pub(super) fn is_met(&self) -> bool {
        self.needed.iter().all(|&units| units == 0)
    }

    /// Offers the units of a pile that suits these entries, and returns how many are used.
    pub(super) fn offer(&mut self, suits: Entries, units: u32) -> u32 {
        let class = self.given.iter().position(|class| class.0 == suits).unwrap_or_else(|| {
            self.given.push((suits, smallvec::smallvec![0; self.needed.len()]));
            self.given.len() - 1
        });
        let mut left = u64::from(units);
        while left > 0
            && let Some((last, ways)) = self.search(class)
        {
            let path = || {
                std::iter::successors(Some(last), |&entry| ways[entry]?.from)
                    .filter_map(|it| Some((it, ways[it]?)))
            };
            let movable = path().filter_map(|(_, way)| Some(self.given[way.class].1[way.from?]));
            let moved = movable.fold(left.min(self.needed[last]), u64::min);
            for (entry, Way { class, from }) in path() {
                self.given[class].1[entry] += moved;
                from.into_iter().for_each(|from| self.given[class].1[from] -= moved);
            }
            self.needed[last] -= moved;
            left -= moved;
        }
        units - left as u32
    }

    /// The nearest entry that still needs units and can be reached from a class, and the way there.
    fn search(&self, class: usize) -> Option<(usize, PerEntry<Option<Way>>)> {
        let mut ways: PerEntry<Option<Way>> = smallvec::smallvec![None; self.needed.len()];
        let (mut waiting, mut next) =
            (SmallVec::<[_; 8]>::from_slice(&[Way { class, from: None }]), 0);
        while let Some(&way) = waiting.get(next) {
            for entry in 0..self.needed.len() {
                if self.given[way.class].0 >> entry & 1 == 0 || ways[entry].is_some() {
                    continue;
                }
                ways[entry] = Some(way);
                if self.needed[entry] > 0 {
                    return Some((entry, ways));
                }
                let givers = (0..self.given.len()).filter(|&class| self.given[class].1[entry] > 0);
                waiting.extend(givers.map(|class| Way { class, from: Some(entry) }));
            }
            next += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_pass_along_a_chain_of_entries_to_make_room_for_a_later_pile() {
        let mut matching = Matching::new([2, 2, 2].into_iter());
        let used =
            [(0b011, 2), (0b110, 2), (0b001, 5), (0b111, 1)].map(|(to, it)| matching.offer(to, it));
        assert_eq!(used, [2, 2, 2, 0]);
        assert!(matching.is_met());
    }
}
