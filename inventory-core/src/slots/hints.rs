//! A byte for each slot that hints at the kind of its pile. A search for a kind scans these, and
//! reads few piles.

use gameplay_tags::__private::DenseId;

use crate::ItemKind;

/// So many slots are compared at once.
const BLOCK: usize = size_of::<u64>();
const ONES: u64 = u64::from_le_bytes([1; BLOCK]);

const FREE: u8 = 0;

#[derive(Clone, Debug, Default)]
pub(super) struct Hints(Vec<[u8; BLOCK]>);

impl Hints {
    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, kind: ItemKind) {
        match self.0.as_flattened_mut().get_mut(slot) {
            Some(place) => *place = hint(kind),
            None => self.grow_to(slot, kind),
        }
    }

    #[cold]
    fn grow_to(&mut self, slot: usize, kind: ItemKind) {
        self.0.resize(slot / BLOCK + 1, [FREE; BLOCK]);
        self.0.as_flattened_mut()[slot] = hint(kind);
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, slot: usize) {
        self.0.as_flattened_mut()[slot] = FREE;
    }

    /// The slots that may have a pile of this kind, in order, and a few free ones.
    /// `end` is rounded up to a block.
    #[inline(always)]
    pub(super) fn matching(&self, kind: ItemKind, end: usize) -> impl Iterator<Item = usize> {
        let blocks = &self.0[..self.0.len().min(end.div_ceil(BLOCK))];
        let (wanted, mut read, mut found) = (ONES * u64::from(hint(kind)), 0, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while found == 0 {
                    let differences = u64::from_le_bytes(*blocks.get(read)?) ^ wanted;
                    // The high bit of each byte that is 0, and perhaps of some bytes after it.
                    found = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
                    read += 1;
                }
                let at = found.trailing_zeros() as usize / 8;
                found &= found - 1;
                Some((read - 1) * BLOCK + at)
            },
        )
    }
}

#[inline(always)]
fn hint(kind: ItemKind) -> u8 {
    (kind.index() as u8).max(FREE + 1)
}
