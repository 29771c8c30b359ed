//! Which pile lies in which slot of one container.

use gameplay_tags::NameId;

use crate::ItemKind;
use crate::store::{PileKey, Piles};

const WORD: usize = u64::BITS as usize;

/// Stands in `hints` for a free slot.
const FREE: u8 = 0;

/// One byte for a kind of item. Every 255th kind has the same.
#[inline]
fn hint(kind: ItemKind) -> u8 {
    (kind.index() as u32 % 255) as u8 + 1
}

/// Grows to the highest slot that was ever used. It knows nothing of capacity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    piles: Vec<Option<PileKey>>,
    /// Beside `piles`, so that a search for one kind reads few piles of another.
    hints: Vec<u8>,
    /// A bit for each slot in use.
    used: Bits,
    /// A bit for each word of `used` that is all ones.
    full: Bits,
    len: usize,
}

impl Slots {
    /// How many piles there are.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, slot: usize) -> Option<PileKey> {
        *self.piles.get(slot)?
    }

    /// Fills a slot that is free.
    #[inline(always)]
    pub(crate) fn fill(&mut self, slot: usize, pile: PileKey, kind: ItemKind) {
        if slot >= self.piles.len() {
            self.grow(slot + 1);
        }
        self.piles[slot] = Some(pile);
        self.hints[slot] = hint(kind);
        self.len += 1;
        if self.used.set(slot) == u64::MAX {
            self.full.set(slot / WORD);
        }
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        self.piles.resize(slots, None);
        self.hints.resize(slots, FREE);
        self.used.grow(slots);
        self.full.grow(slots.div_ceil(WORD));
    }

    /// Frees a slot that is in use.
    #[inline(always)]
    pub(crate) fn clear(&mut self, slot: usize) {
        self.piles[slot] = None;
        self.hints[slot] = FREE;
        self.len -= 1;
        if self.used.clear(slot) == u64::MAX {
            self.full.clear(slot / WORD);
        }
    }

    /// The first free slot at or after `from`.
    #[inline]
    pub(crate) fn next_free(&self, from: usize) -> usize {
        self.used.next_clear_in_word(from).unwrap_or_else(|| self.first_free_after(from / WORD))
    }

    #[inline(never)]
    fn first_free_after(&self, word: usize) -> usize {
        self.used.next_clear(self.full.next_clear(word + 1) * WORD)
    }

    /// The first pile at or after `from`, with its slot.
    #[inline]
    pub(crate) fn next_pile(&self, from: usize) -> Option<(usize, PileKey)> {
        let slot = self.used.next_set(from)?;
        Some((slot, self.get(slot)?))
    }

    /// The first pile of a kind at or after `from`, with its slot.
    #[inline]
    pub(crate) fn next_of_kind(
        &self,
        piles: &Piles,
        kind: ItemKind,
        mut from: usize,
    ) -> Option<(usize, PileKey)> {
        loop {
            let slot = from
                + memchr::memchr(
                    hint(kind),
                    self.hints.get(from..).filter(|rest| !rest.is_empty())?,
                )?;
            match self.get(slot) {
                Some(pile) if piles[pile].goods.kind == kind => return Some((slot, pile)),
                _ => from = slot + 1,
            }
        }
    }

    /// The piles at or after `from`, in slot order.
    pub(crate) fn iter_from(&self, from: usize) -> impl Iterator<Item = (usize, PileKey)> {
        std::iter::successors(self.next_pile(from), |&(slot, _)| self.next_pile(slot + 1))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, PileKey)> {
        self.iter_from(0)
    }

    #[inline]
    pub(crate) fn of_kind(&self, piles: &Piles, kind: ItemKind) -> impl Iterator<Item = PileKey> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let (slot, pile) = self.next_of_kind(piles, kind, from)?;
            from = slot + 1;
            Some(pile)
        })
    }
}

/// Bits past the end read as clear.
#[derive(Clone, Debug, Default)]
struct Bits(Vec<u64>);

impl Bits {
    fn grow(&mut self, bits: usize) {
        // Most containers need one word, where a vector would start with four.
        self.0.reserve_exact(usize::from(self.0.is_empty()));
        self.0.resize(bits.div_ceil(WORD), 0);
    }

    /// Returns the bit's word as it is afterwards.
    #[inline]
    fn set(&mut self, bit: usize) -> u64 {
        let word = &mut self.0[bit / WORD];
        *word |= 1 << (bit % WORD);
        *word
    }

    /// Returns the bit's word as it was before.
    #[inline]
    fn clear(&mut self, bit: usize) -> u64 {
        let word = &mut self.0[bit / WORD];
        std::mem::replace(word, *word & !(1 << (bit % WORD)))
    }

    #[inline]
    fn next_clear_in_word(&self, from: usize) -> Option<usize> {
        let clear = !self.0.get(from / WORD).copied().unwrap_or(0) >> (from % WORD);
        (clear != 0).then(|| from + clear.trailing_zeros() as usize)
    }

    fn next_clear(&self, mut from: usize) -> usize {
        loop {
            match self.next_clear_in_word(from) {
                Some(bit) => return bit,
                None => from = (from / WORD + 1) * WORD,
            }
        }
    }

    #[inline]
    fn next_set(&self, mut from: usize) -> Option<usize> {
        loop {
            match self.0.get(from / WORD)? >> (from % WORD) {
                0 => from = (from / WORD + 1) * WORD,
                set => return Some(from + set.trailing_zeros() as usize),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_slots_are_found_across_full_words() {
        let (pile, kind) = (PileKey::default(), ItemKind::from_index(0));
        let mut slots = Slots::default();
        for slot in 0..8_192 {
            assert_eq!(slots.next_free(0), slot);
            slots.fill(slot, pile, kind);
        }
        for hole in [8_191, 4_096, 4_095, 64, 63, 0] {
            slots.clear(hole);
            assert_eq!((slots.next_free(0), slots.next_free(hole)), (hole, hole));
        }
        assert_eq!(slots.next_free(65), 4_095);
        assert_eq!(slots.iter().count(), slots.len());
        assert_eq!(slots.next_pile(4_095).map(|(slot, _)| slot), Some(4_097));
    }
}
