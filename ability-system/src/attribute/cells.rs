//! Where one actor's cells are kept.

use gameplay_tags::__private::DenseId;
use prefetch_index::prefetch_index;
use thin_vec::ThinVec;

use super::cell::Cell;
use crate::{AbilityCatalog, AttributeId};

/// So many ids that the actor has no use for are filled in, to keep those around them in one block.
const LONGEST_GAP: usize = 16;

/// The cells of attributes whose ids follow each other, as those of a set do.
#[derive(Clone, Debug, Default)]
struct Block {
    lowest: usize,
    cells: Box<[Cell]>,
}

impl Block {
    #[inline(always)]
    fn position(&self, id: AttributeId) -> usize {
        id.index().wrapping_sub(self.lowest)
    }

    fn ids(&self) -> impl Iterator<Item = AttributeId> + use<> {
        (self.lowest as u32..).map(AttributeId::from_index)
    }
}

/// Cells by attribute. Memory follows what the actor has, and most reads are one index.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    longest: Block,
    /// Sorted.
    others: ThinVec<Block>,
}

impl Cells {
    #[inline(always)]
    pub(super) fn get(&self, id: AttributeId) -> Option<&Cell> {
        self.longest.cells.get(self.longest.position(id)).or_else(|| self.other(id))
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, id: AttributeId) -> Option<&mut Cell> {
        let at = self.longest.position(id);
        if at < self.longest.cells.len() {
            return Some(&mut self.longest.cells[at]);
        }
        self.other_mut(id)
    }

    /// The cell of an attribute, which is made if need be.
    #[inline(always)]
    pub(super) fn entry(&mut self, id: AttributeId, catalog: &AbilityCatalog) -> &mut Cell {
        let at = self.longest.position(id);
        if at < self.longest.cells.len() {
            return &mut self.longest.cells[at];
        }
        self.other_entry(id, catalog)
    }

    /// Asks memory for the first cells, which are those of health if the actor has any.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        [1, 3].into_iter().for_each(|at| prefetch_index(&self.longest.cells, at));
    }

    fn block_of(&self, id: AttributeId) -> Option<usize> {
        self.others.partition_point(|block| block.lowest <= id.index()).checked_sub(1)
    }

    #[cold]
    fn other(&self, id: AttributeId) -> Option<&Cell> {
        let block = &self.others[self.block_of(id)?];
        block.cells.get(block.position(id))
    }

    #[cold]
    fn other_mut(&mut self, id: AttributeId) -> Option<&mut Cell> {
        let at = self.block_of(id)?;
        let block = &mut self.others[at];
        block.cells.get_mut(block.position(id))
    }

    #[cold]
    fn other_entry(&mut self, id: AttributeId, catalog: &AbilityCatalog) -> &mut Cell {
        self.make_room_for([id].into_iter(), catalog);
        self.get_mut(id).expect("room has been made")
    }

    /// In an order that no result may depend on.
    pub(super) fn iter(&self) -> impl Iterator<Item = (AttributeId, &Cell)> {
        let blocks = [&self.longest].into_iter().chain(&self.others);
        blocks.flat_map(|block| block.ids().zip(&block.cells))
    }

    pub(super) fn make_room_for(
        &mut self,
        attributes: impl Iterator<Item = AttributeId>,
        catalog: &AbilityCatalog,
    ) {
        let lacking = attributes.filter(|&id| self.get(id).is_none());
        let mut needed = Vec::from_iter(lacking.map(AttributeId::index));
        if needed.is_empty() {
            return;
        }
        needed.extend(self.iter().map(|(id, _)| id.index()));
        needed.sort_unstable();
        let mut old = std::mem::take(self);
        for ids in needed.chunk_by(|a, b| b - a <= LONGEST_GAP + 1) {
            let cell = |index| {
                let id = AttributeId::from_index(index as u32);
                let new = Cell::new(catalog.attributes().get(id).map_or(0.0, |def| def.base));
                match old.get_mut(id) {
                    Some(old) => std::mem::replace(old, new),
                    None => new,
                }
            };
            let cells = (ids[0]..ids[ids.len() - 1] + 1).map(cell).collect();
            let mut block = Block { lowest: ids[0], cells };
            if block.cells.len() > self.longest.cells.len() {
                std::mem::swap(&mut block, &mut self.longest);
            }
            self.others.extend(Some(block).filter(|block| !block.cells.is_empty()));
        }
        self.others.sort_unstable_by_key(|block| block.lowest);
    }
}
