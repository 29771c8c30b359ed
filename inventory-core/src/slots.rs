//! Which pile lies in which slot of one container.

use gameplay_tags::NameId;

use crate::ItemKind;
use crate::store::{Pile, PileKey, Piles};

const WORD: usize = u64::BITS as usize;

/// A group has a byte of one word for each slot.
const GROUP: usize = WORD / 8;
const LOW_BITS: u64 = u64::from_ne_bytes([0x01; GROUP]);
const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; GROUP]);

/// One byte for a kind of item, with its high bit set. Every 128th kind has the same.
#[inline]
fn hint(kind: ItemKind) -> u64 {
    u64::from(kind.index() as u8 | 0x80)
}

/// Slots that are searched at once. A selection of them has the high bit of each one's byte.
#[derive(Clone, Debug, Default)]
struct Group {
    /// The hint of each pile, and 0 for a free slot. So a search reads few piles of another kind.
    hints: u64,
    piles: [Option<PileKey>; GROUP],
}

impl Group {
    #[inline(always)]
    fn used(&self) -> u64 {
        self.hints & HIGH_BITS
    }

    #[inline(always)]
    fn free(&self) -> u64 {
        !self.hints & HIGH_BITS
    }

    /// The slots with this kind's hint, and perhaps others that are in use.
    #[inline(always)]
    fn hinting_at(&self, kind: ItemKind) -> u64 {
        let differences = self.hints ^ (hint(kind) * LOW_BITS);
        differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS
    }
}

/// The first slot of a selection.
#[inline(always)]
fn first(selection: u64) -> usize {
    selection.trailing_zeros() as usize / 8
}

/// Grows to the highest slot that was ever used. It knows nothing of capacity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    groups: Vec<Group>,
    /// A bit for each group that has no free slot.
    full: Vec<u64>,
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
        self.groups.get(slot / GROUP)?.piles[slot % GROUP]
    }

    /// Fills a slot that is free.
    #[inline(always)]
    pub(crate) fn fill(&mut self, slot: usize, pile: PileKey, kind: ItemKind) {
        let (number, at) = (slot / GROUP, slot % GROUP);
        let group = match self.groups.get_mut(number) {
            Some(group) => group,
            None => self.grow(number),
        };
        group.piles[at] = Some(pile);
        group.hints |= hint(kind) << (8 * at);
        if group.free() == 0 {
            self.full[number / WORD] |= 1 << (number % WORD);
        }
        self.len += 1;
    }

    /// Makes the groups up to this one.
    #[cold]
    fn grow(&mut self, number: usize) -> &mut Group {
        // Most containers are small, and a vector would start with four.
        if number < 4 {
            self.groups.reserve_exact(number + 1 - self.groups.len());
            self.full.reserve_exact(1 - self.full.len());
        }
        self.groups.resize(number + 1, Group::default());
        self.full.resize(number / WORD + 1, 0);
        &mut self.groups[number]
    }

    /// Frees a slot that is in use.
    #[inline(always)]
    pub(crate) fn clear(&mut self, slot: usize) {
        let (number, at) = (slot / GROUP, slot % GROUP);
        let group = &mut self.groups[number];
        if group.free() == 0 {
            self.full[number / WORD] &= !(1 << (number % WORD));
        }
        group.piles[at] = None;
        group.hints &= !(0xff << (8 * at));
        self.len -= 1;
    }

    /// The first free slot.
    #[inline(always)]
    pub(crate) fn first_free(&self) -> usize {
        let number = self.full.first().map_or(0, |full| full.trailing_ones() as usize);
        match self.groups.get(number).map_or(HIGH_BITS, Group::free) {
            0 => self.next_free(number * GROUP),
            free => number * GROUP + first(free),
        }
    }

    /// The first free slot at or after `from`.
    pub(crate) fn next_free(&self, from: usize) -> usize {
        let free = |number| self.groups.get(number).map_or(HIGH_BITS, Group::free);
        let mut number = from / GROUP;
        if !from.is_multiple_of(GROUP) {
            match free(number) >> (8 * (from % GROUP)) {
                0 => number += 1,
                here => return from + first(here),
            }
        }
        number = self.next_not_full(number);
        number * GROUP + first(free(number))
    }

    #[inline(always)]
    fn next_not_full(&self, mut number: usize) -> usize {
        loop {
            match !self.full.get(number / WORD).copied().unwrap_or(0) >> (number % WORD) {
                0 => number = (number / WORD + 1) * WORD,
                open => return number + open.trailing_zeros() as usize,
            }
        }
    }

    /// The first pile at or after `from` in the selection that `select` makes, with its slot.
    #[inline(always)]
    fn next(&self, from: usize, select: impl Fn(&Group) -> u64) -> Option<(usize, PileKey)> {
        let (mut number, mut wanted) = (from / GROUP, u64::MAX << (8 * (from % GROUP)));
        loop {
            let group = self.groups.get(number)?;
            match select(group) & wanted {
                0 => (number, wanted) = (number + 1, u64::MAX),
                found => return Some((number * GROUP + first(found), group.piles[first(found)]?)),
            }
        }
    }

    /// The first pile at or after `from`, with its slot.
    #[inline]
    pub(crate) fn next_pile(&self, from: usize) -> Option<(usize, PileKey)> {
        self.next(from, Group::used)
    }

    /// Whether there may be a pile of this kind.
    #[inline(always)]
    pub(crate) fn may_have(&self, kind: ItemKind) -> bool {
        self.groups.iter().any(|group| group.hinting_at(kind) != 0)
    }

    /// The first pile of a kind at or after `from`, with its slot.
    pub(crate) fn next_of_kind(
        &self,
        piles: &Piles,
        kind: ItemKind,
        mut from: usize,
    ) -> Option<(usize, PileKey)> {
        loop {
            let (slot, pile) = self.next(from, |group| group.hinting_at(kind))?;
            if piles[pile].goods.kind == kind {
                return Some((slot, pile));
            }
            from = slot + 1;
        }
    }

    /// The piles at or after `from`, in slot order.
    pub(crate) fn iter_from(&self, from: usize) -> impl Iterator<Item = (usize, PileKey)> {
        std::iter::successors(self.next_pile(from), |&(slot, _)| self.next_pile(slot + 1))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, PileKey)> {
        self.iter_from(0)
    }

    /// The pile of a kind that has the lowest id.
    #[inline(always)]
    pub(crate) fn oldest_of_kind(&self, piles: &Piles, kind: ItemKind) -> Option<PileKey> {
        let mut oldest = None;
        self.for_each_of_kind(piles, kind, |key, pile| {
            if oldest.is_none_or(|(_, id)| pile.id < id) {
                oldest = Some((key, pile.id));
            }
        });
        oldest.map(|(key, _)| key)
    }

    /// Visits the piles of a kind, in slot order.
    #[inline(always)]
    pub(crate) fn for_each_of_kind(
        &self,
        piles: &Piles,
        kind: ItemKind,
        mut visit: impl FnMut(PileKey, &Pile),
    ) {
        for group in &self.groups {
            let mut selection = group.hinting_at(kind);
            while selection != 0 {
                let found = group.piles[first(selection)].map(|key| (key, &piles[key]));
                if let Some((key, pile)) = found.filter(|(_, pile)| pile.goods.kind == kind) {
                    visit(key, pile);
                }
                selection &= selection - 1;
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
            assert_eq!((slots.first_free(), slots.next_free(0)), (slot, slot));
            slots.fill(slot, pile, kind);
        }
        for hole in [8_191, 4_096, 4_095, 64, 63, 0] {
            slots.clear(hole);
            assert_eq!((slots.first_free(), slots.next_free(hole)), (hole, hole));
        }
        assert_eq!(slots.next_free(65), 4_095);
        assert_eq!(slots.iter().count(), slots.len());
        assert_eq!(slots.next_pile(4_095).map(|(slot, _)| slot), Some(4_097));
    }
}
