//! Which pile lies in which slot of one container.

mod gaps;
mod hints;

use std::collections::{BTreeMap, BTreeSet};

use gaps::Gaps;
use hints::Hints;

use crate::ItemKind;
use crate::store::{Pile, PileKey, Piles};

/// A pile in a slot below this is always in the lists.
const NEAR: usize = 128;

/// The most free slots that the lists take on in order to reach any other pile.
const LONGEST_GAP: usize = 16;

/// The slots from the first on, in lists. Capacity is the container's concern.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    piles: Vec<Option<PileKey>>,
    hints: Hints,
    /// The slots in `piles` that are free.
    gaps: Gaps,
    /// The piles far past the end of the lists. They are kept apart, so that memory follows the
    /// number of piles, whatever slots a game or a save names.
    far: BTreeMap<usize, (PileKey, ItemKind)>,
    /// Past the first [`NEAR`] slots: those whose piles are short of their `max_stack`, by kind. A give
    /// to a large container then reads none of its full piles.
    short: BTreeSet<(ItemKind, usize)>,
}

impl Slots {
    /// How many piles there are.
    pub(crate) fn len(&self) -> usize {
        self.piles.len() - self.gaps.len() + self.far.len()
    }

    pub(crate) fn get(&self, slot: usize) -> Option<PileKey> {
        self.piles
            .get(slot)
            .copied()
            .unwrap_or_else(|| self.far_from(slot).filter(|far| far.0 == slot).map(|far| far.1))
    }

    #[inline(always)]
    fn listed(&self, slot: usize) -> Option<PileKey> {
        *self.piles.get(slot)?
    }

    /// Fills a slot that is free.
    #[inline(always)]
    pub(crate) fn fill(&mut self, slot: usize, pile: PileKey, kind: ItemKind) {
        if slot < self.piles.len() || slot == self.piles.len() && self.far.is_empty() {
            self.list(slot, pile, kind);
        } else {
            self.fill_past_the_end(slot, pile, kind);
        }
    }

    #[cold]
    fn fill_past_the_end(&mut self, slot: usize, pile: PileKey, kind: ItemKind) {
        if slot >= NEAR.max(self.piles.len() + LONGEST_GAP) {
            self.far.insert(slot, (pile, kind));
            return;
        }
        (self.piles.len()..slot).for_each(|gap| self.gaps.insert(gap));
        self.piles.resize(slot, None);
        self.list(slot, pile, kind);
        while let Some(next) = self.far.first_entry().filter(|it| *it.key() <= self.piles.len()) {
            let (slot, (pile, kind)) = next.remove_entry();
            self.list(slot, pile, kind);
        }
    }

    /// Fills a gap in the lists, or the slot just after them.
    #[inline(always)]
    fn list(&mut self, slot: usize, pile: PileKey, kind: ItemKind) {
        if let Some(gap) = self.piles.get_mut(slot) {
            *gap = Some(pile);
            self.gaps.remove(slot);
        } else {
            self.piles.push(Some(pile));
        }
        self.hints.set(slot, kind);
    }

    /// Frees a slot that is in use.
    #[inline(always)]
    pub(crate) fn clear(&mut self, slot: usize) {
        if slot >= self.piles.len() {
            self.far.remove(&slot);
            return;
        }
        if slot + 1 == self.piles.len() {
            self.piles.pop();
        } else {
            self.piles[slot] = None;
            self.gaps.insert(slot);
        }
        self.hints.clear(slot);
    }

    /// The first far pile at or after `from`, with its slot.
    #[inline]
    fn far_from(&self, from: usize) -> Option<(usize, PileKey)> {
        #[cold]
        fn search(slots: &Slots, from: usize) -> Option<(usize, PileKey)> {
            slots.far.range(from..).next().map(|(&slot, &(pile, _))| (slot, pile))
        }
        if self.far.is_empty() { None } else { search(self, from) }
    }

    #[inline]
    fn far_piles(&self, from: usize) -> impl Iterator<Item = (usize, PileKey)> {
        std::iter::successors(self.far_from(from), |&(slot, _)| self.far_from(slot + 1))
    }

    /// The first free slot at or after `from`.
    #[inline(always)]
    pub(crate) fn next_free(&self, from: usize) -> usize {
        match self.gaps.first_from(from) {
            Some(gap) => gap,
            None if self.far.is_empty() => from.max(self.piles.len()),
            None => self.next_free_far(from.max(self.piles.len())),
        }
    }

    #[cold]
    fn next_free_far(&self, from: usize) -> usize {
        from + (from..).zip(self.far.range(from..)).take_while(|(slot, far)| slot == far.0).count()
    }

    /// The piles at or after `from`, in order and each with its slot.
    pub(crate) fn iter_from(&self, from: usize) -> impl Iterator<Item = (usize, PileKey)> {
        let listed = self.piles.iter().enumerate().skip(from);
        listed.filter_map(|(slot, &pile)| Some((slot, pile?))).chain(self.far_piles(from))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, PileKey)> {
        self.iter_from(0)
    }

    /// The piles of one kind, in order and each with its slot.
    pub(crate) fn of_kind(
        &self,
        piles: &Piles,
        kind: ItemKind,
    ) -> impl Iterator<Item = (usize, PileKey)> {
        let listed = self.hints.matching(kind, self.piles.len());
        (listed.filter_map(|slot| Some((slot, self.listed(slot)?))).chain(self.far_piles(0)))
            .filter(move |&(_, pile)| piles[pile].goods.kind == kind)
    }

    /// The pile of a kind that has the lowest id.
    #[inline(always)]
    pub(crate) fn oldest(&self, piles: &Piles, kind: ItemKind) -> Option<PileKey> {
        let older = |oldest: Option<PileKey>, key| {
            let pile: &Pile = &piles[key];
            let wins = pile.goods.kind == kind && oldest.is_none_or(|it| pile.id < piles[it].id);
            if wins { Some(key) } else { oldest }
        };
        let mut oldest = None;
        for slot in self.hints.matching(kind, self.piles.len()) {
            oldest = self.listed(slot).map_or(oldest, |key| older(oldest, key));
        }
        if self.far.is_empty() {
            oldest
        } else {
            self.far.values().map(|it| it.0).fold(oldest, older)
        }
    }

    /// Notes how many units a pile in one of these slots has, or with 0 that it has left.
    #[inline(always)]
    pub(crate) fn note_units(&mut self, pile: &Pile, units: u32) {
        if pile.spot.slot >= NEAR {
            self.list_short(pile, 0 < units && units < pile.max_stack);
        }
    }

    #[inline(never)]
    fn list_short(&mut self, pile: &Pile, is_short: bool) {
        let entry = (pile.goods.kind, pile.spot.slot);
        _ = if is_short { self.short.insert(entry) } else { self.short.remove(&entry) };
    }

    /// The piles of one kind at or after `from`, in order. It may leave out those that are at their
    /// `max_stack`.
    pub(crate) fn to_top_up(
        &self,
        piles: &Piles,
        kind: ItemKind,
        from: usize,
    ) -> impl Iterator<Item = PileKey> {
        let near = self.hints.matching(kind, NEAR).filter(move |&slot| slot >= from);
        (near.chain(self.short_from(kind, from)).filter_map(|slot| self.get(slot)))
            .filter(move |&pile| piles[pile].goods.kind == kind)
    }

    /// Whether there is any pile [to top up](Self::to_top_up).
    #[inline(always)]
    pub(crate) fn has_to_top_up(&self, piles: &Piles, kind: ItemKind) -> bool {
        #[inline(never)]
        fn search(slots: &Slots, piles: &Piles, kind: ItemKind) -> bool {
            slots.to_top_up(piles, kind, 0).next().is_some()
        }
        (self.hints.matching(kind, NEAR).next().is_some() || !self.short.is_empty())
            && search(self, piles, kind)
    }

    fn short_from(&self, kind: ItemKind, from: usize) -> impl Iterator<Item = usize> {
        self.short.range((kind, from)..=(kind, usize::MAX)).map(|&(_, slot)| slot)
    }
}

#[cfg(test)]
mod tests {
    use gameplay_tags::__private::DenseId;

    use super::*;

    #[test]
    fn the_next_free_slot_is_found_however_slots_were_filled_and_cleared() {
        let (mut slots, mut is_used) = (Slots::default(), [false; 400]);
        for turn in 0..600 {
            let slot = if turn % 3 == 0 { turn * turn % 397 } else { turn / 2 + turn % 3 * 40 };
            is_used[slot] = !is_used[slot];
            match is_used[slot] {
                true => slots.fill(slot, PileKey::NONE, ItemKind::from_index(0)),
                false => slots.clear(slot),
            }
            for from in 0..400 {
                assert_eq!(Some(slots.next_free(from)), (from..400).find(|&slot| !is_used[slot]));
                assert_eq!(slots.get(from).is_some(), is_used[from]);
            }
            assert!(slots.iter().map(|(slot, _)| slot).eq((0..400).filter(|&slot| is_used[slot])));
            assert_eq!(slots.iter().count(), slots.len());
        }
    }
}
