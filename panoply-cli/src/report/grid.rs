//! A grid, drawn as text.

use std::collections::BTreeMap;

use panoply::{ContainerView, GridSize, ItemId, ItemView};

use super::{Text, line, paint, style};

/// The most columns, and the most rows, that are drawn.
const WINDOW: usize = 64;

/// The most columns that have a space between them.
const MOST_SPACED: usize = 36;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const FREE: char = '.';
const OVERFLOW: char = '!';

/// The top left of a grid, with a mark for each pile.
pub(super) struct Drawing {
    size: GridSize,
    rows: Vec<Vec<char>>,
    marks: BTreeMap<ItemId, char>,
}

impl Drawing {
    /// `None` if the container is no grid.
    pub(super) fn of(container: ContainerView<'_>) -> Option<Self> {
        let size = container.grid()?;
        let [columns, rows] = [size.columns, size.rows].map(|it| WINDOW.min(it.into()));
        let rows = vec![vec![FREE; columns]; rows];
        let mut drawing = Self { size, rows, marks: BTreeMap::new() };
        let (overflow, placed): (Vec<_>, Vec<_>) =
            container.items().partition(|pile| pile.is_overflow());
        overflow.into_iter().for_each(|pile| drawing.draw(pile, OVERFLOW));

        // Letters come round again, but never for piles that touch.
        let mut letters = LETTERS.chars().cycle();
        for pile in placed {
            let around = Vec::from_iter(pile.cells().flat_map(|cell| drawing.around(cell)));
            let letter = letters.by_ref().take(LETTERS.len()).find(|it| !around.contains(it));
            drawing.draw(pile, letter.unwrap_or('#'));
        }
        Some(drawing)
    }

    /// The mark of a pile, unless none of it is drawn.
    pub(super) fn mark(&self, pile: ItemId) -> Option<char> {
        self.marks.get(&pile).copied()
    }

    /// Its lines, under the last digit of each column's number.
    pub(super) fn text(&self) -> String {
        let columns = WINDOW.min(self.size.columns.into());
        if self.size.cells() == 0 {
            return String::new();
        }
        let gap = if columns > MOST_SPACED { "" } else { " " };
        let spaced = |marks: &[char]| Vec::from_iter(marks.iter().map(char::to_string)).join(gap);
        let faint = |text: String| paint(style::FAINT, text);

        let digits = Vec::from_iter(('0'..='9').cycle().take(columns));
        let mut text = line(faint(format!("      {}", spaced(&digits))));
        let is_free = |row: &Vec<char>| row.iter().all(|&mark| mark == FREE);
        let mut first = 0;
        for run in self.rows.chunk_by(|above, below| is_free(above) && is_free(below)) {
            let is_cut = run.len() > 4;
            for (number, row) in (first..).zip(if is_cut { &run[..1] } else { run }) {
                text += &line(faint(format!("  {number:2}  ")) + Text::from(spaced(row)));
            }
            if is_cut {
                let last = first + run.len() - 1;
                text += &line(faint(format!("      and the same down to row {last}")));
            }
            first += run.len();
        }
        if self.size.cells() > columns * first {
            text += &line(faint(format!("      only the top left {columns} by {first} is drawn")));
        }
        text
    }

    fn draw(&mut self, pile: ItemView<'_>, mark: char) {
        for (column, row) in pile.cells() {
            if let Some(cell) = self.rows.get_mut(row).and_then(|row| row.get_mut(column)) {
                *cell = mark;
                self.marks.insert(pile.id(), mark);
            }
        }
    }

    fn around(&self, (column, row): (usize, usize)) -> impl Iterator<Item = char> {
        let (left, above) = (column.wrapping_sub(1), row.wrapping_sub(1));
        let cells = [(left, row), (column + 1, row), (column, above), (column, row + 1)];
        cells.into_iter().filter_map(|(column, row)| self.rows.get(row)?.get(column).copied())
    }
}
