//! The formats of a pack's files. Each is parsed to the same kind of tree.

mod json;
mod slips;
pub(super) mod toml;

use std::cell::Cell;
use std::path::Path;

use super::file::File;
use super::import::{csv, ini, worksheet};
use super::tree::Node;

/// The keys at the top of a pack.
pub(super) const PACK_KEYS: [&str; 16] = [
    "declared_tags",
    "attribute_sets",
    "curves",
    "effects",
    "abilities",
    "containers",
    "items",
    "affixes",
    "rarities",
    "loot",
    "recipes",
    "item_sets",
    "actors",
    "redirects",
    "tables",
    "$schema",
];

#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    Toml,
    Json,
    Csv,
    Ini,
    Workbook,
}

impl Format {
    pub(super) const ADVICE: &str =
        "content is in files that end in .toml, .json, .csv, .tsv, .xlsx, .ods or .ini";

    pub(super) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            "csv" | "tsv" => Some(Self::Csv),
            "xlsx" | "ods" => Some(Self::Workbook),
            "ini" => Some(Self::Ini),
            _ => None,
        }
    }
}

/// What a file turned out to hold.
pub(super) enum Document {
    /// A table of [`PACK_KEYS`]. Tag lists are given this shape too.
    Pack(Node),
    /// A spreadsheet's definitions, as a pack. `trials` is a pack too, with a made-up definition for
    /// each column.
    Definitions { pack: Node, trials: Node },
    /// A table that has only `curves`, and the keys of each. A node for every key would take many
    /// times the text, so the tree has only those that were dropped. Loading takes the keys out.
    CurveTable(Node, Cell<Vec<Vec<[f64; 2]>>>),
    /// A table from `Set.Attribute` to its default.
    AttributeTable(Node),
    /// A table with no rows, which could be of any kind.
    EmptyTable,
    /// Something that lies in the pack's folder, but is not content.
    Other,
    /// Nothing that can be used. The cause has been reported.
    Malformed,
}

pub(super) fn parse(file: &File) -> Document {
    let document = match file.format {
        Format::Toml => toml::parse(file),
        Format::Json => json::parse(file),
        Format::Csv => csv::parse(file),
        Format::Workbook => worksheet::parse(file),
        Format::Ini => Ok(ini::parse(file)),
    };
    if matches!(document, Ok(Document::Other)) {
        tracing::debug!(file = file.name(), "passed over, as it is not content");
    }
    document.unwrap_or_else(|error| {
        file.report(error);
        Document::Malformed
    })
}
