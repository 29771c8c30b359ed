//! Refuses a small workbook that would take much memory or time, before it does.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::Outcome;
use crate::content::source::{MOST_BYTES, MOST_MEBIBYTES};

/// The most cells that all sheets may span together, each from `A1` to its last row and column.
const MOST_CELLS: u64 = 4_000_000;

#[derive(Debug, thiserror::Error)]
pub(super) enum TooLarge {
    #[error("this workbook unpacks to more than the limit of {MOST_MEBIBYTES} MiB")]
    Bytes,
    #[error("with the sheet `{0}`, this workbook spans more cells than the limit of {MOST_CELLS}")]
    Cells(String),
}

/// What the sheets have taken so far.
#[derive(Default)]
pub(super) struct Budget {
    bytes: u64,
    cells_of_earlier_sheets: u64,
    sheet: String,
    rows: u64,
    columns: u64,
}

impl Budget {
    pub(super) fn start(&mut self, sheet: &str) {
        self.cells_of_earlier_sheets += self.rows * self.columns;
        (self.sheet, self.rows, self.columns) = (sheet.into(), 0, 0);
    }

    /// Counts text that reaches this row and column, both from 1.
    pub(super) fn spend(&mut self, row: u64, column: u64, bytes: u64) -> Result<(), TooLarge> {
        (self.rows, self.columns) = (self.rows.max(row), self.columns.max(column));
        self.bytes = self.bytes.saturating_add(bytes);
        if self.rows.saturating_mul(self.columns) > MOST_CELLS - self.cells_of_earlier_sheets {
            return Err(TooLarge::Cells(self.sheet.clone()));
        }
        if self.bytes > MOST_BYTES { Err(TooLarge::Bytes) } else { Ok(()) }
    }
}

/// The sizes that an archive states are quick to add up. They may be false, so it is also unpacked.
pub(super) fn check_unpacked(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Outcome<()> {
    if archive.decompressed_size().is_some_and(|stated| stated > MOST_BYTES.into()) {
        return Err(TooLarge::Bytes.into());
    }
    let mut left = MOST_BYTES;
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index)?.take(left + 1), &mut io::sink())?;
        left = left.checked_sub(size).ok_or(TooLarge::Bytes)?;
    }
    Ok(())
}

/// An `.ods` says how often a row, a cell or a space is repeated, and `calamine` writes all of
/// them out as it opens the workbook.
pub(super) fn check_repeats(content: impl Read) -> Outcome<()> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let (mut budget, mut buffer) = (Budget::default(), Vec::new());
    // Where the present cell's repeats end, and how many there are each way.
    let (mut row, mut column, mut down, mut across) = (0_u64, 0_u64, 1, 1);
    let mut is_filled = false;
    loop {
        buffer.clear();
        let bytes = match xml.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) => match tag.name().0 {
                "table:table" => {
                    let name = tag.try_get_attribute("table:name")?;
                    budget.start(name.as_ref().map_or("", |name| &name.value));
                    (row, is_filled) = (0, false);
                    continue;
                }
                "table:table-row" => {
                    down = count(&tag, "table:number-rows-repeated")?;
                    (row, column, is_filled) = (row.saturating_add(down), 0, false);
                    continue;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    across = count(&tag, "table:number-columns-repeated")?;
                    column = column.saturating_add(across);
                    let attributes = tag.attributes_raw();
                    is_filled = ["office:value", "-value", "table:formula"]
                        .iter()
                        .any(|it| attributes.contains(it));
                    attributes.len() as u64
                }
                "text:s" => count(&tag, "text:c")?,
                _ => 1,
            },
            Event::Text(text) => text.len() as u64,
            Event::GeneralRef(_) => 1,
            _ => continue,
        };
        if is_filled {
            budget.spend(row, column, bytes.saturating_mul(down).saturating_mul(across))?;
        }
    }
}

fn count(tag: &BytesStart, attribute: &str) -> Outcome<u64> {
    let count = tag.try_get_attribute(attribute)?.map(|it| it.value.parse::<u64>()).transpose()?;
    Ok(count.unwrap_or(1).max(1))
}
