//! Where the cells of a table are in its text.

/// Where a cell starts in the text, and its row and column from 0.
#[derive(Clone, Copy)]
pub(super) struct CellStart {
    pub(super) offset: u32,
    pub(super) row: u32,
    pub(super) column: u32,
}

/// The starts of all cells, in the order of the text. A row has each of its columns from the first.
#[derive(Default)]
pub(super) struct CellStarts {
    offsets: Vec<u32>,
    /// The number of each row that has cells, and the position of its first among the offsets.
    rows: Vec<(u32, u32)>,
}

impl CellStarts {
    pub(super) fn with_capacity(cells: usize) -> Self {
        Self { offsets: Vec::with_capacity(cells), rows: Vec::new() }
    }

    /// Adds the next cell of a row.
    pub(super) fn push(&mut self, offset: usize, row: u32) {
        if self.rows.last().is_none_or(|&(last, _)| last != row) {
            self.rows.push((row, self.offsets.len() as u32));
        }
        self.offsets.push(offset as u32);
    }

    /// The last cell that starts at or before an offset.
    pub(super) fn around(&self, offset: usize) -> Option<CellStart> {
        let passed = self.offsets.partition_point(|&start| start as usize <= offset);
        Some(self.get(passed.checked_sub(1)?))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = CellStart> {
        (0..self.offsets.len()).map(|position| self.get(position))
    }

    fn get(&self, position: usize) -> CellStart {
        let begun = self.rows.partition_point(|&(_, first)| first as usize <= position);
        let (row, first) = self.rows[begun - 1];
        CellStart { offset: self.offsets[position], row, column: position as u32 - first }
    }
}
