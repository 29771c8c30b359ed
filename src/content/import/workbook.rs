//! Opens `.xlsx` and `.ods` workbooks. Each sheet becomes a file of its own.

mod limits;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, Xlsx};
use limits::Budget;
use unicode_normalization::UnicodeNormalization;

use super::table::{DATE, NO_STORED_VALUE};
use crate::content::Diagnostic;
use crate::content::cell_starts::CellStarts;
use crate::content::file::File;
use crate::content::format::Format;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The filled cells of a sheet, by row and column from 0.
type Cells = BTreeMap<(u32, u32), String>;

pub(in crate::content) fn open(name: &str, bytes: &[u8]) -> Result<Vec<File>, Diagnostic> {
    let sheets = sheets(bytes).map_err(|cause| match cause.downcast::<limits::TooLarge>() {
        Ok(limit) => Diagnostic::error(limit.to_string())
            .advise("split it, and delete what lies far outside its tables"),
        Err(cause) => {
            Diagnostic::error(format!("this is not a workbook that can be read: {cause}"))
                .advise("save it again as .xlsx or .ods, with no password")
        }
    });
    let sheets = sheets.map_err(|error| error.in_file(name))?;
    Ok(sheets.into_iter().map(|(sheet, cells)| file(name, &sheet, cells)).collect())
}

fn sheets(bytes: &[u8]) -> Outcome<Vec<(String, Cells)>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    limits::check_unpacked(&mut archive)?;
    if let Ok(content) = archive.by_name("content.xml") {
        limits::check_repeats(content)?;
        let mut book = Ods::new(Cursor::new(bytes))?;
        return each_sheet(&mut book, ods_cells);
    }
    each_sheet(&mut Xlsx::new(Cursor::new(bytes))?, xlsx_cells)
}

fn each_sheet<'a, Book: Reader<Cursor<&'a [u8]>>>(
    book: &mut Book,
    read: fn(&mut Book, &str, &mut Budget) -> Outcome<Cells>,
) -> Outcome<Vec<(String, Cells)>> {
    let mut budget = Budget::default();
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|it| it.typ == SheetType::WorkSheet && !it.name.trim_start().starts_with('#'));
    let read = |sheet: calamine::Sheet| {
        budget.start(&sheet.name);
        let cells = read(book, &sheet.name, &mut budget)?;
        Ok((sheet.name, cells))
    };
    sheets.into_iter().map(read).collect()
}

/// Cell by cell, because a whole range takes memory for each empty cell within it.
fn xlsx_cells(book: &mut Xlsx<Cursor<&[u8]>>, sheet: &str, budget: &mut Budget) -> Outcome<Cells> {
    let (mut reader, mut cells) = (book.worksheet_cells_reader(sheet)?, Cells::new());
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        add(&mut cells, cell.pos, &cell.value.into(), cell.formula.is_some(), budget)?;
    }
    Ok(cells)
}

fn ods_cells(book: &mut Ods<Cursor<&[u8]>>, sheet: &str, budget: &mut Budget) -> Outcome<Cells> {
    let (formulas, values) = (book.worksheet_formula(sheet)?, book.worksheet_range(sheet)?);
    let place = |start: Option<(u32, u32)>, row: usize, column: usize| {
        let (top, left) = start.unwrap_or_default();
        (top + row as u32, left + column as u32)
    };
    let mut cells = Cells::new();
    for (row, column, _) in formulas.used_cells() {
        add(&mut cells, place(formulas.start(), row, column), &Data::Empty, true, budget)?;
    }
    for (row, column, value) in values.used_cells() {
        add(&mut cells, place(values.start(), row, column), value, false, budget)?;
    }
    Ok(cells)
}

fn add(
    cells: &mut Cells,
    at: (u32, u32),
    value: &Data,
    has_formula: bool,
    budget: &mut Budget,
) -> Outcome<()> {
    let text = match value {
        Data::Empty if has_formula => NO_STORED_VALUE.into(),
        Data::Empty => return Ok(()),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.into(),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        Data::Error(error) => Some(error.to_string())
            .filter(|text| super::heading::is_failed_formula(text))
            .unwrap_or_else(|| "#VALUE!".into()),
        Data::String(text) => text.nfc().collect(),
        number => number.to_string(),
    };
    if text.trim().is_empty() {
        cells.remove(&at);
        return Ok(());
    }
    budget.spend(u64::from(at.0) + 1, u64::from(at.1) + 1, text.len() as u64)?;
    cells.insert(at, text);
    Ok(())
}

/// Lays the cells end to end, so that a span of the text tells its cell. Each row has its empty
/// cells too, up to its last filled one.
fn file(name: &str, sheet: &str, cells: Cells) -> File {
    // An empty span at the very start stands for no place, so no cell begins there.
    let (mut text, mut starts) = (String::from("\n"), CellStarts::default());
    for ((row, last), filling) in cells {
        let before = starts.around(text.len()).filter(|before| before.row == row);
        for column in before.map_or(0, |before| before.column + 1)..=last {
            starts.push(text.len(), row);
            text.extend([if column == last { &*filling } else { "" }, "\n"]);
        }
    }
    let mut file = File::new(name, Format::Workbook, 1, &text);
    file.sheet = Some(sheet.into());
    file.set_cells(starts);
    file
}
