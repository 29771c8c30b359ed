//! What may enter which cells of a grid.
//!
//! At a named cell the first of these is reported: a turn of an item that does not rotate, sticking
//! out, covering another pile, a game's rule.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Checked, Entry, RuledOut};
use crate::grid::Grid;
use crate::store::{PileKey, Spot};
use crate::{Cell, Refusal, Shape, Turn};

impl Entry<'_> {
    pub(super) fn shape(&self) -> &Shape {
        Shape::of(self.definition)
    }

    fn spot_at(&self, cell: Cell) -> Spot {
        Spot { cell: Some(cell), ..self.spot(self.container.slots.next_free(0)) }
    }

    pub(super) fn check_turn(&self, cell: Cell) -> Checked {
        let is_allowed = cell.turn == Turn::None || self.shape().rotates();
        if is_allowed { Ok(()) } else { Err(self.refuse(Refusal::DoesNotRotate)) }
    }

    /// Checks a cell for a pile, whatever lies there now.
    pub(in crate::commit) fn within_grid(&self, cell: Cell) -> Checked<Spot> {
        self.check_turn(cell)?;
        if self.container.grid.as_ref().is_some_and(|it| it.cover.contains(self.shape(), cell)) {
            return Ok(self.spot_at(cell));
        }
        Err(self.refuse(Refusal::NoSuchSlot).limited_to(self.container.limits.capacity() as f64))
    }

    #[inline(never)]
    pub(super) fn at_cell(&self, cell: Cell, units: u32) -> Checked<Spot> {
        let spot = self.within_grid(cell)?;
        let covered = self.covered_at(cell);
        if covered.is_empty() {
            return self.check_spot(spot, units);
        }
        let error = self.refuse(Refusal::SlotOccupied).at_slot(self.container.number(spot));
        Err(error.because_of(self.commit.ids(covered)))
    }

    /// The other piles that have a cell which the pile would cover, in slot order.
    pub(super) fn covered_at(&self, cell: Cell) -> SmallVec<[PileKey; 2]> {
        let grid = self.container.grid.as_ref();
        let Some(grid) = grid.filter(|grid| !grid.cover.is_clear(self.shape(), cell)) else {
            return SmallVec::new();
        };
        let wanted = FxHashSet::from_iter(grid.cover.numbers(self.shape(), cell));
        let overlaps = |&key: &PileKey| {
            let pile = &self.commit.store.piles[key];
            let mut cells = grid.cover.numbers(pile.shape(self.commit.catalog), pile.cell());
            !self.is_own(key) && cells.any(|number| wanted.contains(&number))
        };
        grid.piles.values().copied().filter(overlaps).collect()
    }

    #[inline(never)]
    pub(super) fn first_cell(&self, grid: &Grid, units: u32) -> Result<Spot, RuledOut> {
        let mut ruled_out = None;
        let found = grid.cover.first_fit(self.shape(), |cell| {
            let slot = grid.cover.size.slot(cell);
            let asked = self.ask_rules(slot, units);
            asked.map_err(|reason| ruled_out.get_or_insert((slot, reason))).is_ok()
        });
        found.map(|cell| self.spot_at(cell)).ok_or(ruled_out)
    }
}
