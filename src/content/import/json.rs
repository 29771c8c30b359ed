//! Unreal's curve tables and attribute tables as it exports them to JSON: a list of rows.

use super::number::Notation;
use super::table::{self, Cell, Row};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;
use crate::content::tree::{Node, Value};

/// The key under which Unreal exports the name of a row.
const ROW_NAME: &str = "Name";

/// Whether it has a name, and levels or a base. A list with no such row belongs to another tool.
pub(in crate::content) fn is_table_row(row: &Node) -> bool {
    let has_levels = row.entries().iter().any(|entry| entry.key.trim().parse::<f64>().is_ok());
    let has_base = row.entries().iter().any(|entry| table::is_base_column(&entry.key));
    row.entry(ROW_NAME).is_some() && (has_levels || has_base)
}

pub(in crate::content) fn table(file: &File, rows: &[Node]) -> Result<Document, Diagnostic> {
    // Some versions of Unreal put their numbers in quotes.
    let cell = |node: &Node| {
        let written = &file.text[node.span.start()..node.span.end()];
        Cell::new(node.text().unwrap_or(written), node.span)
    };
    let row = |row: &Node| {
        let name = row.entry(ROW_NAME).filter(|name| !matches!(name.node.value, Value::Null));
        let name = name.ok_or_else(|| {
            file.error(row.span, format!("this row has no `{ROW_NAME}`"))
                .advise("JSON that is a list is read as an Unreal curve table or attribute table")
        })?;
        let others = row.entries().iter().filter(|&entry| !std::ptr::eq(entry, name));
        let values = others.map(|entry| (Cell::new(&entry.key, entry.key_span), cell(&entry.node)));
        Ok(Row { name: cell(&name.node), values: values.collect() })
    };
    let rows = rows.iter().map(row).collect::<Result<Vec<_>, Diagnostic>>()?;
    Ok(table::document(file, &rows, Notation::POINT))
}
