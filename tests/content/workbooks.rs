//! Tables in `.xlsx` and `.ods`.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use spreadsheet_ods::{Sheet, Value, WorkBook};
use zip::write::SimpleFileOptions;

use crate::definition_tables::{SWORDS, defined, faults, read};
use crate::support::{curve_at, item_names, load};

/// What a cell of either kind of workbook holds.
#[derive(Clone, Copy)]
enum Cell {
    Empty,
    Text(&'static str),
    Number(f64),
    Percent(f64),
    Flag(bool),
    /// A formula with its stored value.
    Sum(f64),
}
use Cell::{Empty, Flag, Number, Percent, Sum, Text};

type Sheets<'a> = &'a [(&'a str, &'a [&'a [Cell]])];

fn cells<'a>(rows: &'a [&[Cell]]) -> impl Iterator<Item = (u32, u16, Cell)> + 'a {
    (0..).zip(rows).flat_map(|(row, cells)| (0..).zip(*cells).map(move |(at, it)| (row, at, *it)))
}

fn xlsx_with(sheets: Sheets, edit: impl Fn(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, column, cell) in cells(rows) {
            let percent = Format::new().set_num_format("0.0%");
            match cell {
                Empty => continue,
                Text(text) => sheet.write(row, column, text),
                Number(number) => sheet.write(row, column, number),
                Percent(number) => sheet.write_with_format(row, column, number, &percent),
                Flag(flag) => sheet.write(row, column, flag),
                Sum(sum) => {
                    sheet.write(row, column, Formula::new("=1+2").set_result(sum.to_string()))
                }
            }
            .unwrap();
        }
        edit(sheet);
    }
    book.save_to_buffer().unwrap()
}

fn ods_with(sheets: Sheets, edit: impl Fn(&mut Sheet)) -> Vec<u8> {
    let mut book = WorkBook::new_empty();
    for (name, rows) in sheets {
        let mut sheet = Sheet::new(*name);
        for (row, column, cell) in cells(rows) {
            let value = match cell {
                Empty => continue,
                Text(text) => Value::from(text),
                Number(number) | Sum(number) => Value::Number(number),
                Percent(number) => Value::Percentage(number),
                Flag(flag) => Value::Boolean(flag),
            };
            sheet.set_value(row, column.into(), value);
            if let Sum(_) = cell {
                sheet.set_formula(row, column.into(), "of:=1+2");
            }
        }
        edit(&mut sheet);
        book.push_sheet(sheet);
    }
    spreadsheet_ods::write_ods_buf(&mut book, Vec::new()).unwrap()
}

fn both(sheets: Sheets) -> [(&'static str, Vec<u8>); 2] {
    [("items.xlsx", xlsx_with(sheets, |_| {})), ("items.ods", ods_with(sheets, |_| {}))]
}

/// A workbook with some XML taken out, which the writer would not leave out.
fn without(book: Vec<u8>, xml: &str) -> Vec<u8> {
    let mut from = zip::ZipArchive::new(Cursor::new(book)).unwrap();
    let mut to = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..from.len() {
        let part = from.by_index(index).unwrap();
        to.start_file(String::from_utf8_lossy(part.name_raw()), SimpleFileOptions::default())
            .unwrap();
        to.write_all(std::io::read_to_string(part).unwrap().replace(xml, "").as_bytes()).unwrap();
    }
    to.finish().unwrap().into_inner()
}

const AXE: Sheets = &[("Axes", &[&[Text("item"), Text("weight")], &[Text("axe")]])];

#[test]
fn a_workbook_gives_the_same_items_as_toml() {
    let header = [
        "",
        "Stats.Crit",
        "ITEM",
        "extends",
        "name",
        "weight",
        "tags",
        "size",
        "rotates",
        "stats.Damage",
        "bonuses.Armor",
        "Notes",
    ];
    let header = header.map(|text| if text.is_empty() { Empty } else { Text(text) });
    #[rustfmt::skip]
    let sheets: Sheets = &[
        ("Sums", &[&[Text("Name"), Text("Price")], &[Text("Total"), Sum(3.0)]]),
        ("#old", &[&[Text("item")], &[Text("iron_sword")]]),
        ("Blank", &[]),
        ("Tasks", &[&[Text("Task"), Text("Kind"), Text("Who")], &[Text("Paint"), Text("Item"), Text("Ann")]]),
        ("Iron", &[&[Text("Our swords")], &[], &header, &[], &[
            Empty, Percent(0.125), Text("iron_sword"), Text("sword"), Text("Épée, of iron"),
            Text("3,5"), Text("Item.Iron\nItem.Blade"), Text("1x3"), Flag(true), Sum(1200.0),
            Number(1.0), Number(7.0),
        ]]),
        ("Ghosts", &[&header, &[
            Empty, Text("10%"), Text("ghost_blade"), Text("sword"), Text("007"), Empty, Empty, Empty,
            Flag(false), Text("2 * item.Speed"),
        ]]),
    ];
    for (name, bytes) in both(sheets) {
        assert_eq!(defined(read(name, bytes)), defined(read("a.toml", SWORDS)), "{name}");
    }
}

#[test]
fn a_sheet_can_be_one_of_unreals_tables() {
    let levels: &[Cell] = &[Text("Item"), Number(1.0), Number(5.0)];
    let sheets: Sheets = &[("Knight", &[levels, &[Text("Health"), Number(1.125), Sum(3.125)]])];
    for (name, bytes) in both(sheets) {
        for key in [format!("{name}!Knight"), name.into()] {
            let mut pack = panoply::Content::builder();
            pack.file(name, &*bytes).toml("a.toml", &format!("tables.'{key}'.prefix = 'K'"));
            assert_eq!(curve_at(pack, "K.Health", &[3.0]), [2.125]);
        }
    }
}

#[test]
fn a_mistake_names_the_file_the_sheet_and_the_cell() {
    let header: &[Cell] = &[Empty, Text("item"), Empty, Text("weight")];
    let sheets: Sheets = &[("Swords", &[&[], header, &[], &[Empty, Text("a"), Empty, Text("x")]])];
    for (name, bytes) in both(sheets) {
        let error = read(name, bytes).unwrap_err();
        assert!(error.to_string().contains(&format!("{name}, Swords!D4")), "{error}");
        let [only] = error.diagnostics() else { panic!("{error}") };
        assert_eq!((only.sheet(), only.cell(), only.line()), (Some("Swords"), Some("D4"), None));
    }
}

#[test]
fn a_date_a_failed_formula_and_one_with_no_value_are_errors() {
    let date = xlsx_with(AXE, |sheet| {
        let (day, format) = (ExcelDateTime::from_ymd(2024, 1, 3).unwrap(), Format::new());
        sheet.write_with_format(1, 1, &day, &format.set_num_format("d-mmm")).unwrap();
    });
    assert_eq!(faults(read("a.xlsx", date)), ["B2: this cell is a date or a time"]);

    let failed = xlsx_with(AXE, |sheet| {
        sheet.write(1, 0, Formula::new("=1/0").set_result("#DIV/0!")).unwrap();
    });
    assert_eq!(faults(read("a.xlsx", failed)), ["A2: this cell has the error `#DIV/0!`"]);

    let ods = ods_with(AXE, |sheet| sheet.set_formula(1, 1, "of:=1+2"));
    let xlsx = xlsx_with(AXE, |sheet| {
        sheet.write(1, 1, Formula::new("=1+2").set_result("3")).unwrap();
    });
    let xlsx = without(xlsx, "<v>3</v>");
    for (name, bytes) in [("a.ods", ods), ("a.xlsx", xlsx)] {
        assert_eq!(faults(read(name, bytes)), ["B2: this formula has no stored value"]);
    }
}

#[test]
fn a_folder_reads_workbooks_but_not_their_lock_files() {
    let files = [("Items.XLSX", xlsx_with(AXE, |_| {})), ("~$Items.XLSX", b"Ann".to_vec())];
    assert_eq!(item_names(&load(&files).unwrap()), ["axe"]);
    assert!(faults(read("a.xlsx", "item\naxe"))[0].contains("not a workbook that can be read"));
}

#[test]
fn a_workbook_that_spans_too_many_cells_is_refused() {
    let far = xlsx_with(AXE, |sheet| _ = sheet.write(1_048_575, 16_383, 1).unwrap());
    let repeated = ods_with(AXE, |sheet| {
        sheet.set_value(2, 0, 1);
        sheet.set_cell_repeat(2, 0, 16_000);
        sheet.set_row_repeat(2, 5_000);
    });
    for (name, bytes) in [("a.xlsx", far), ("a.ods", repeated)] {
        let faults = faults(read(name, bytes));
        assert!(faults[0].contains("`Axes`, this workbook spans more cells"), "{faults:?}");
    }
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    // One compressed mebibyte is copied many times, which is much quicker than packing them all.
    let mut part = zip::ZipWriter::new(Cursor::new(Vec::new()));
    part.start_file("part", SimpleFileOptions::default()).unwrap();
    part.write_all(&vec![b' '; 1 << 20]).unwrap();
    let mut part = part.finish_into_readable().unwrap();
    let mut book = zip::ZipWriter::new_append(Cursor::new(xlsx_with(AXE, |_| {}))).unwrap();
    for number in 0..65 {
        book.raw_copy_file_rename(part.by_index(0).unwrap(), format!("part{number}")).unwrap();
    }
    let long_repeats = ods_with(AXE, |sheet| {
        sheet.set_value(2, 0, "long ".repeat(2_000));
        sheet.set_row_repeat(2, 1_000_000);
    });
    for (name, bytes) in [("a.xlsx", book.finish().unwrap().into_inner()), ("a.ods", long_repeats)]
    {
        let expected = "-: this workbook unpacks to more than the limit of 64 MiB";
        assert_eq!(faults(read(name, bytes)), [expected]);
    }
}
