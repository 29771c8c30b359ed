//! Which cells of a grid are covered.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Cell, GridSize, Shape, Turn};

const WORD: usize = u64::BITS as usize;

/// One bit for each cell, row by row, so that a search tries 64 places at a time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    pub(crate) size: GridSize,
    /// They reach only as far as any cell has been covered.
    bits: Vec<u64>,
    /// How often a cell is covered beyond once. Only overflow does that.
    again: FxHashMap<usize, u32>,
    covered: usize,
}

impl Cover {
    pub(crate) fn new(size: GridSize) -> Self {
        Self { size, ..Self::default() }
    }

    pub(crate) fn free_cells(&self) -> usize {
        self.size.cells() - self.covered
    }

    /// Whether the box of a shape lies wholly within the grid.
    #[inline]
    pub(crate) fn contains(&self, shape: &Shape, at: Cell) -> bool {
        let ((width, height), GridSize { columns, rows }) = (shape.size(at.turn), self.size);
        u32::from(at.column) + u32::from(width) <= columns.into()
            && u32::from(at.row) + u32::from(height) <= rows.into()
    }

    /// The number of each cell that a shape covers within the grid.
    #[inline]
    pub(crate) fn numbers<'a>(
        &self,
        shape: &'a Shape,
        at: Cell,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let (columns, rows) = (usize::from(self.size.columns), usize::from(self.size.rows));
        shape
            .cells(at)
            .filter(move |&(x, y)| x < columns && y < rows)
            .map(move |(x, y)| y * columns + x)
    }

    pub(crate) fn is_clear(&self, shape: &Shape, at: Cell) -> bool {
        self.numbers(shape, at).all(|number| self.bits_from(number) & 1 == 0)
    }

    /// Covers the cells of a shape, and returns whether it is in place: inside, and on no other.
    pub(crate) fn add(&mut self, shape: &Shape, at: Cell) -> bool {
        let before = self.covered;
        self.numbers(shape, at).for_each(|number| {
            let (word, bit) = (number / WORD, 1 << (number % WORD));
            if word >= self.bits.len() {
                self.bits.resize(word + 1, 0);
            }
            match self.bits[word] & bit {
                0 => (self.bits[word], self.covered) = (self.bits[word] | bit, self.covered + 1),
                _ => *self.again.entry(number).or_default() += 1,
            }
        });
        self.covered == before + shape.area() && self.contains(shape, at)
    }

    pub(crate) fn remove(&mut self, shape: &Shape, at: Cell) {
        self.numbers(shape, at).for_each(|number| match self.again.get_mut(&number) {
            Some(times) if *times > 0 => *times -= 1,
            _ => {
                self.bits[number / WORD] &= !(1 << (number % WORD));
                self.covered -= 1;
            }
        });
    }

    /// The bits of 64 cells, from this one on.
    #[inline]
    fn bits_from(&self, number: usize) -> u64 {
        let word = |at: usize| u128::from(self.bits.get(at).copied().unwrap_or(0));
        ((word(number / WORD + 1) << WORD | word(number / WORD)) >> (number % WORD)) as u64
    }

    /// The first place where a shape fits and that `allows` takes: unturned if that can be, row by
    /// row and from left to right.
    pub(crate) fn first_fit(
        &self,
        shape: &Shape,
        mut allows: impl FnMut(Cell) -> bool,
    ) -> Option<Cell> {
        if shape.area() > self.free_cells() {
            return None;
        }
        let full = WORD * self.bits.iter().take_while(|&&word| word == u64::MAX).count();
        if shape.size(Turn::None) == (1, 1) {
            // Most items are this small, and any free cell fits them.
            let free = full + self.bits_from(full).trailing_ones() as usize..self.size.cells();
            let free = free.filter(|&number| self.bits_from(number) & 1 == 0);
            return free.map(|number| self.size.cell(number)).find(|&cell| allows(cell));
        }
        shape.turns().iter().find_map(|&turn| {
            let corner = Cell::default().turned(turn);
            self.contains(shape, corner).then_some(())?;
            let mut offsets = SmallVec::<[usize; 16]>::new();
            self.numbers(shape, corner).for_each(|offset| offsets.push(offset));
            let last_row = self.size.rows - shape.size(turn).1;
            let start = full.saturating_sub(offsets[0]);
            (start..self.size.slot(Cell::new(0, last_row + 1))).step_by(WORD).find_map(|first| {
                // Each bit that is left stands for a place whose cells are all free.
                let mut open = offsets.iter().try_fold(u64::MAX, |open, offset| {
                    Some(open & !self.bits_from(first + offset)).filter(|&open| open != 0)
                })?;
                while open != 0 {
                    let cell = self.size.cell(first + open.trailing_zeros() as usize).turned(turn);
                    if self.contains(shape, cell) && allows(cell) {
                        return Some(cell);
                    }
                    open &= open - 1;
                }
                None
            })
        })
    }
}
