//! The cells that an item covers.

use definition_kit::__private::Advise;
use definition_kit::Checker;

use super::{Cell, Turn};
use crate::{ItemDefinition, MAX_SLOTS};

/// The cells that an item covers in a grid. Elsewhere it does not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    width: u16,
    height: u16,
    /// The column and the row of each cell that is covered, row by row. A full box has none.
    drawn: Option<Box<[(u16, u16)]>>,
    area: u16,
    rotates: bool,
}

static ONE_CELL: Shape = Shape { width: 1, height: 1, drawn: None, area: 1, rotates: false };

impl Shape {
    /// An item whose definition is gone covers one cell.
    #[inline]
    pub(crate) fn of(item: Option<&ItemDefinition>) -> &Self {
        item.map_or(&ONE_CELL, ItemDefinition::shape)
    }

    pub(crate) fn compile(
        checker: &mut Checker,
        size: Option<[i64; 2]>,
        rows: Option<&[String]>,
        rotates: bool,
    ) -> Self {
        let shape = match (rows, size) {
            (Some(rows), _) => checker.at("shape", |checker| Self::drawn(checker, rows)),
            (None, Some([width, height])) => checker.at("size", |c| Self::full(c, width, height)),
            (None, None) => None,
        };
        let shape = Self { rotates, ..shape.unwrap_or_else(|| ONE_CELL.clone()) };
        if rows.is_some() && size.is_some_and(|it| it != [shape.width, shape.height].map(i64::from))
        {
            checker.at("size", |checker| {
                checker
                    .warn("`size` does nothing beside a `shape`")
                    .advise("leave one of them out");
            });
        }
        shape
    }

    fn full(checker: &mut Checker, width: i64, height: i64) -> Option<Self> {
        let area = width.checked_mul(height).and_then(|area| u16::try_from(area).ok());
        let Some(area) = area.filter(|_| width > 0 && height > 0) else {
            let message = format!("an item cannot be {width} wide and {height} high");
            checker.error(message).advise(format!("its box has from 1 to {MAX_SLOTS} cells"));
            return None;
        };
        Some(Self { width: width as u16, height: height as u16, area, ..ONE_CELL.clone() })
    }

    fn drawn(checker: &mut Checker, rows: &[String]) -> Option<Self> {
        const HELP: &str =
            "draw each row with `#` for a cell that is covered, and `.` for one that is not";
        if let Some(other) = rows.iter().flat_map(|row| row.chars()).find(|c| !"#. ".contains(*c)) {
            checker.error(format!("a shape cannot have `{other}`")).advise(HELP);
            return None;
        }
        let area = rows.iter().map(|row| row.matches('#').count()).sum::<usize>();
        if area == 0 {
            checker.error("this shape covers no cell").advise(HELP);
            return None;
        }
        let width = rows.iter().map(String::len).max().unwrap_or(0);
        let full = Self::full(checker, width as i64, rows.len() as i64)?;
        let cells = rows
            .iter()
            .enumerate()
            .flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (x as u16, y as u16)));
        Some(Self { drawn: Some(cells.collect()), area: area as u16, ..full })
    }

    /// The width and the height of its box, when it is turned so.
    #[inline]
    pub fn size(&self, turn: Turn) -> (u16, u16) {
        match turn {
            Turn::None | Turn::Half => (self.width, self.height),
            Turn::Quarter | Turn::ThreeQuarters => (self.height, self.width),
        }
    }

    /// How many cells it covers.
    #[inline]
    pub fn area(&self) -> usize {
        self.area.into()
    }

    /// Whether it may be turned.
    pub fn rotates(&self) -> bool {
        self.rotates
    }

    /// The column and the row of each cell that it covers, when it lies at `at`.
    #[inline]
    pub fn cells(&self, at: Cell) -> impl Iterator<Item = (usize, usize)> + '_ {
        let (width, height) = (self.width, self.height);
        (0..self.area).map(move |n| {
            let (x, y) =
                self.drawn.as_ref().map_or_else(|| (n % width, n / width), |it| it[usize::from(n)]);
            let (x, y) = match at.turn {
                Turn::None => (x, y),
                Turn::Quarter => (height - 1 - y, x),
                Turn::Half => (width - 1 - x, height - 1 - y),
                Turn::ThreeQuarters => (y, width - 1 - x),
            };
            (usize::from(at.column) + usize::from(x), usize::from(at.row) + usize::from(y))
        })
    }

    /// The turns that a search tries. A full box looks the same upside down.
    pub(crate) fn turns(&self) -> &'static [Turn] {
        match (self.rotates, &self.drawn) {
            (true, Some(_)) => &Turn::ALL,
            (true, None) if self.width != self.height => &Turn::ALL[..2],
            _ => &Turn::ALL[..1],
        }
    }
}
