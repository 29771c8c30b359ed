//! Places in a grid.

use std::fmt;

use definition_kit::json::is_default;
use serde::{Deserialize, Serialize};

/// Where a pile lies in a grid: the column and row of the top left of its box, from 0, and how it
/// is turned. It prints as `3,2`, or `3,2@90`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    /// Counted from the left.
    pub column: u16,
    /// Counted from the top.
    pub row: u16,
    /// How far it is turned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Turn,
}

impl Cell {
    /// Below any grid. A pile that has found no place lies here, as overflow.
    pub(crate) const NOWHERE: Self = Self::new(0, u16::MAX);

    /// A cell for a pile that is not turned.
    pub const fn new(column: u16, row: u16) -> Self {
        Self { column, row, turn: Turn::None }
    }

    /// The same cell, for a pile that is turned this far.
    #[must_use]
    pub const fn turned(self, turn: Turn) -> Self {
        Self { turn, ..self }
    }

    /// A number that sorts cells row by row, however wide the grid is. It leaves the turn out.
    #[inline]
    pub(crate) fn rank(self) -> usize {
        usize::from(self.row) << 16 | usize::from(self.column)
    }

    pub(crate) fn of_rank(rank: usize) -> Self {
        Self::new(rank as u16, (rank >> 16) as u16)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.column, self.row)?;
        if self.turn == Turn::None { Ok(()) } else { write!(f, "@{}", u16::from(self.turn)) }
    }
}

/// How far a pile is turned clockwise. In serde it is its degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u16", try_from = "u16")]
pub enum Turn {
    /// It is as its definition has it.
    #[default]
    None,
    /// By 90 degrees.
    Quarter,
    /// By 180 degrees.
    Half,
    /// By 270 degrees.
    ThreeQuarters,
}

impl Turn {
    /// Each turn, in the order that a search tries them.
    pub const ALL: [Self; 4] = [Self::None, Self::Quarter, Self::Half, Self::ThreeQuarters];

    /// A quarter further, as when a player presses the key for turning.
    #[must_use]
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }
}

/// Its degrees.
impl From<Turn> for u16 {
    fn from(turn: Turn) -> Self {
        turn as u16 * 90
    }
}

impl TryFrom<u16> for Turn {
    type Error = BadTurn;

    fn try_from(degrees: u16) -> Result<Self, BadTurn> {
        Self::ALL.into_iter().find(|&turn| u16::from(turn) == degrees).ok_or(BadTurn(degrees))
    }
}

/// A number of degrees that is no [`Turn`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a pile is turned by 90, 180 or 270 degrees, and not by {0}")]
pub struct BadTurn(u16);

/// How many columns and rows a grid has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct GridSize {
    /// Its width.
    pub columns: u16,
    /// Its height.
    pub rows: u16,
}

impl GridSize {
    /// Rows are left off until it has no more cells than a container may.
    pub(crate) fn new(columns: u16, rows: u16) -> Self {
        Self { columns, rows: rows.min(u16::MAX / columns.max(1)) }
    }

    /// How many cells it has.
    pub fn cells(self) -> usize {
        usize::from(self.columns) * usize::from(self.rows)
    }

    /// The cell of a slot's number. Those count row by row.
    pub(crate) fn cell(self, slot: usize) -> Cell {
        match usize::from(self.columns) {
            _ if slot >= self.cells() => Cell::NOWHERE,
            columns => Cell::new((slot % columns) as u16, (slot / columns) as u16),
        }
    }

    #[inline]
    pub(crate) fn slot(self, cell: Cell) -> usize {
        usize::from(cell.row) * usize::from(self.columns) + usize::from(cell.column)
    }
}
