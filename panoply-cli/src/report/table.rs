//! Rows in columns.

use std::fmt;

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

use super::{Text, paint, style};

const GAP: usize = 2;

/// Indented rows whose cells line up. A column with nothing in it takes no room, and a table with
/// no rows prints nothing, not even its title.
#[derive(Debug, Default)]
pub(crate) struct Table {
    title: Option<String>,
    rows: Vec<Vec<Text>>,
}

impl Table {
    pub(crate) fn titled(title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), rows: Vec::new() }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item: Into<Text>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    fn column_widths(&self) -> Vec<usize> {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let cells = |column| self.rows.iter().filter_map(move |row: &Vec<Text>| row.get(column));
        (0..columns).map(|column: usize| cells(column).map(width).max().unwrap_or(0)).collect()
    }
}

/// On a terminal, where colour codes take no room and some letters take two cells.
fn width(cell: &Text) -> usize {
    strip_str(cell.as_str()).map(UnicodeWidthStr::width).sum()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(title) = self.title.as_ref().filter(|_| !self.rows.is_empty()) {
            writeln!(f, "{}", paint(style::STRONG, title))?;
        }
        let widths = self.column_widths();
        for row in &self.rows {
            // Spaces wait for the next cell with something in it, so that no line ends in them.
            let mut owed = GAP;
            for (cell, &column) in row.iter().zip(&widths).filter(|&(_, &column)| column > 0) {
                if width(cell) > 0 {
                    write!(f, "{}{cell}", " ".repeat(std::mem::take(&mut owed)))?;
                }
                owed += column - width(cell) + GAP;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_line_up_whatever_their_colour_or_script() {
        let mut table = Table::default();
        table.row(["長剣", "", "1"]);
        table.row([paint(style::GOOD, "épée"), "".into(), "2".into()]);
        table.row(["longsword", "", ""]);
        let printed = strip_str(&table.to_string()).to_string();
        assert_eq!(printed, "  長剣       1\n  épée       2\n  longsword\n");
    }
}
