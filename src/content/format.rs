//! The formats of a pack's files. Each is parsed to the same kind of tree.

mod json;
mod toml;

use std::path::Path;

use super::file::File;
use super::import::{csv, ini};
use super::tree::Node;

/// The keys at the top of a pack.
pub(super) const PACK_KEYS: [&str; 11] = [
    "declared_tags",
    "attribute_sets",
    "curves",
    "effects",
    "abilities",
    "containers",
    "items",
    "item_sets",
    "actors",
    "redirects",
    "$schema",
];

#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    Toml,
    Json,
    Csv,
    Ini,
}

impl Format {
    pub(super) const ADVICE: &str = "content is in files that end in .toml, .json, .csv or .ini";

    pub(super) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "ini" => Some(Self::Ini),
            _ => None,
        }
    }
}

/// What a file turned out to hold.
pub(super) enum Document {
    /// A table of [`PACK_KEYS`]. Curve tables and tag lists are given this shape too.
    Pack(Node),
    /// A table from `Set.Attribute` to its default.
    AttributeTable(Node),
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
