//! Which pile lies in which slot of one container.

use std::collections::VecDeque;

use crate::ItemKind;
use crate::store::{PileKey, Piles};
use gameplay_tags::__private::DenseId;

/// The slots up to the last that is in use, or further. Capacity is the container's concern.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    piles: Vec<Option<PileKey>>,
    /// The low byte of each pile's kind. A search for a kind scans these, and reads few piles.
    kinds: Vec<u8>,
    /// The slots in `piles` that are free, lowest first.
    gaps: VecDeque<u32>,
}

impl Slots {
    /// How many piles there are.
    pub(crate) fn len(&self) -> usize {
        self.piles.len() - self.gaps.len()
    }

    pub(crate) fn get(&self, slot: usize) -> Option<PileKey> {
        *self.piles.get(slot)?
    }

    /// Fills a slot that is free.
    #[inline(always)]
    pub(crate) fn fill(&mut self, slot: usize, pile: PileKey, kind: ItemKind) {
        if slot == self.piles.len() {
            self.piles.push(Some(pile));
            self.kinds.push(kind.index() as u8);
        } else {
            self.fill_gap(slot, pile, kind);
        }
    }

    fn fill_gap(&mut self, slot: usize, pile: PileKey, kind: ItemKind) {
        if slot > self.piles.len() {
            self.gaps.extend(self.piles.len() as u32..=slot as u32);
            self.piles.resize(slot + 1, None);
            self.kinds.resize(slot + 1, 0);
        }
        (self.piles[slot], self.kinds[slot]) = (Some(pile), kind.index() as u8);
        self.gaps.remove(self.gaps_below(slot));
    }

    /// Frees a slot that is in use.
    #[inline(always)]
    pub(crate) fn clear(&mut self, slot: usize) {
        if slot + 1 == self.piles.len() {
            self.piles.pop();
            self.kinds.pop();
        } else {
            self.piles[slot] = None;
            self.gaps.insert(self.gaps_below(slot), slot as u32);
        }
    }

    fn gaps_below(&self, slot: usize) -> usize {
        self.gaps.partition_point(|&gap| (gap as usize) < slot)
    }

    /// The first free slot at or after `from`.
    #[inline]
    pub(crate) fn next_free(&self, from: usize) -> usize {
        let gap = if from == 0 { self.gaps.front() } else { self.gaps.get(self.gaps_below(from)) };
        gap.map_or(from.max(self.piles.len()), |&slot| slot as usize)
    }

    /// The piles at or after `from`, in order and each with its slot.
    pub(crate) fn iter_from(&self, from: usize) -> impl Iterator<Item = (usize, PileKey)> {
        self.piles.iter().enumerate().skip(from).filter_map(|(slot, &pile)| Some((slot, pile?)))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, PileKey)> {
        self.iter_from(0)
    }

    /// The piles of one kind at or after `from`, in order and each with its slot.
    pub(crate) fn of_kind(
        &self,
        piles: &Piles,
        kind: ItemKind,
        from: usize,
    ) -> impl Iterator<Item = (usize, PileKey)> {
        memchr::memchr_iter(kind.index() as u8, self.kinds.get(from..).unwrap_or_default())
            .filter_map(move |offset| Some((from + offset, self.piles[from + offset]?)))
            .filter(move |&(_, pile)| piles[pile].goods.kind == kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_free_slot_is_found_however_slots_were_filled_and_cleared() {
        let (mut slots, mut is_used) = (Slots::default(), [false; 40]);
        for turn in 0..400 {
            let slot = turn * turn % 37;
            is_used[slot] = !is_used[slot];
            match is_used[slot] {
                true => slots.fill(slot, PileKey::default(), ItemKind::from_index(0)),
                false => slots.clear(slot),
            }
            for from in 0..40 {
                assert_eq!(Some(slots.next_free(from)), (from..40).find(|&slot| !is_used[slot]));
            }
            assert!(slots.iter().map(|(slot, _)| slot).eq((0..40).filter(|&slot| is_used[slot])));
            assert_eq!(slots.iter().count(), slots.len());
        }
    }
}
