//! Unreal's tables as it exports them to JSON: a list of rows.

use super::heading;
use super::number::Notation;
use super::table::{self, Cell, Row};
use crate::content::Diagnostic;
use crate::content::file::File;
use crate::content::format::Document;
use crate::content::tree::{Entry, Node, Value};

/// Whether it has levels, a base or a tag. A list with no such row belongs to another tool.
pub(in crate::content) fn is_table_row(row: &Node) -> bool {
    let count = |is: fn(&str) -> bool| row.entries().iter().filter(|it| is(it.key.trim())).count();
    let levels = count(heading::is_level);
    // Without its name, or with that key misspelled, it must still be reported.
    let has_little_else = row.entries().len() <= levels + count(heading::is_notes) + 1;
    count(heading::is_base) > 0
        || (levels > 0 && (name(row).is_some() || has_little_else))
        || is_tag_row(row)
}

/// Other tools have a `tag` too, but not with Unreal's capital and only these keys beside it.
fn is_tag_row(row: &Node) -> bool {
    let is_usual = |key| heading::is_tag(key) || heading::is_name(key) || heading::is_notes(key);
    let keys = || row.entries().iter().map(|entry| &*entry.key);
    tag(row).is_some_and(|tag| {
        row.entry("DevComment").is_some() || (&*tag.key == "Tag" && keys().all(is_usual))
    })
}

fn name(row: &Node) -> Option<&Entry> {
    let entry = row.entries().iter().find(|entry| heading::is_name(&entry.key));
    entry.filter(|entry| !matches!(entry.node.value, Value::Null))
}

/// The tag of a row that is no curve and no attribute.
fn tag(row: &Node) -> Option<&Entry> {
    let has_values = |entry: &Entry| heading::is_level(&entry.key) || heading::is_base(&entry.key);
    row.entry("Tag")
        .filter(|tag| tag.node.text().is_some() && !row.entries().iter().any(has_values))
}

pub(in crate::content) fn table(file: &File, rows: &[Node]) -> Result<Document, Diagnostic> {
    // Some versions of Unreal put their numbers in quotes.
    let cell = |node: &Node| Cell::new(node.text().unwrap_or(file.written(node.span)), node.span);
    let lacks = |row: &Node, key: &str| {
        file.error(row.span, format!("this row has no `{key}`"))
            .advise("JSON that is a list is read as an Unreal table of curves, attributes or tags")
    };
    if rows.iter().any(|row| tag(row).is_some()) {
        let tags =
            rows.iter().map(|row| Ok(cell(&tag(row).ok_or_else(|| lacks(row, "Tag"))?.node)));
        return Ok(table::tags(tags.collect::<Result<Vec<_>, Diagnostic>>()?.into_iter()));
    }
    let row = |row: &Node| {
        let name = name(row).ok_or_else(|| lacks(row, "Name"))?;
        let others = row.entries().iter().filter(|&entry| !std::ptr::eq(entry, name));
        let values =
            others.map(|entry| (Cell::new(&entry.key, entry.key_span).into(), cell(&entry.node)));
        Ok(Row { name: cell(&name.node), values: values.collect() })
    };
    let mut rows = rows.iter().map(row).collect::<Result<Vec<_>, Diagnostic>>()?;
    rows.retain(|row| !heading::is_comment(&row.name.text));
    table::document(file, rows, Notation::POINT)
}
