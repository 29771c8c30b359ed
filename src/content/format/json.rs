//! JSON. Each value is first taken as a slice of the text, which tells where it is.

use std::fmt;
use std::path::Path;

use definition_kit::nearest;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Document, Format, PACK_KEYS, slips};
use crate::content::file::File;
use crate::content::mismatch::is_near_miss;
use crate::content::tree::{Depth, Entry, Node, Value, gather, too_deep};
use crate::content::{Diagnostic, import};

/// The key that every save in JSON has.
const SAVE_KEY: &str = "\"panoply_save\":";

pub(super) fn parse(file: &File) -> Result<Document, Diagnostic> {
    // Asked before parsing, because a save may be cut short, or nest deeper than a pack may.
    if file.is_from_folder && file.text.contains(SAVE_KEY) {
        return Ok(Document::Other);
    }
    let root = node(file, read(file, &file.text)?, Depth::default())?;
    Ok(match root.value {
        Value::List(rows)
            if !file.is_from_folder || rows.iter().any(import::json::is_table_row) =>
        {
            import::json::table(file, &rows)?
        }
        _ if file.is_from_folder && !is_pack(&root) => Document::Other,
        _ => Document::Pack(root),
    })
}

/// Tells a pack from a schema, or from the data of some other tool.
fn is_pack(root: &Node) -> bool {
    let schema = root.entry("$schema").and_then(|entry| entry.node.text());
    let is_schema = schema.is_some_and(|schema| schema.contains("json-schema.org"));

    // A misspelled table must be reported, and not make the whole file vanish.
    let is_pack_table = |entry: &Entry| {
        let holds_tables =
            entry.node.entries().iter().any(|inner| !inner.node.entries().is_empty());
        let names_a_file = |inner: &Entry| Format::of(Path::new(&*inner.key)).is_some();
        nearest(&entry.key, PACK_KEYS).is_some_and(|key| match key {
            "$schema" => false,
            // Many tools have tables, but ours are named after files.
            "tables" => entry.node.entries().iter().any(names_a_file),
            _ => holds_tables || is_near_miss(&entry.key, key),
        })
    };
    !is_schema && root.entries().iter().any(is_pack_table)
}

fn node(file: &File, raw: &RawValue, depth: Depth) -> Result<Node, Diagnostic> {
    let (text, span) = (raw.get(), file.span_of(raw.get()));
    let value = match text.bytes().next() {
        Some(b'[' | b'{') if depth.is_too_deep() => return Err(file.error(span, too_deep())),
        Some(b'[') => {
            let elements = read::<Vec<&RawValue>>(file, text)?.into_iter();
            Value::List(gather(elements.map(|raw| node(file, raw, depth.in_list())))?)
        }
        Some(b'{') => {
            let entries = read::<Members>(file, text)?.0.into_iter().map(|(key, value)| {
                let name = read::<String>(file, key.get())?;
                let value = node(file, value, depth.under(&name))?;
                Ok(Entry::new(&name, file.span_of(key.get()), value))
            });
            Value::Table(gather::<_, Diagnostic>(entries)?)
        }
        Some(b'"') => Value::Text(read::<String>(file, text)?.into()),
        Some(b't' | b'f') => Value::Bool(read(file, text)?),
        Some(b'n') => Value::Null,
        _ => match (text.parse(), text.parse()) {
            (Ok(number), _) => Value::Signed(number),
            (_, Ok(number)) => Value::Unsigned(number),
            _ => Value::Float(read(file, text)?),
        },
    };
    Ok(Node::new(value, span))
}

/// Parses a slice of the file's text.
fn read<'a, T: Deserialize<'a>>(file: &File, text: &'a str) -> Result<T, Diagnostic> {
    serde_json::from_str(text).map_err(|error| {
        let lines_above = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let within = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let offset = file.span_of(text).start() + within.min(text.trim_end().len());
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let slip = file.text.split_at_checked(offset).and_then(usual_slip).map(String::from);
        file.error((offset..offset + 1).into(), format!("this is not valid JSON: {cause}"))
            .advise_if(slip.or_else(|| slips::on_line(&file.text, offset)))
    })
}

/// What editors let people write, and JSON does not allow.
fn usual_slip((before, after): (&str, &str)) -> Option<&'static str> {
    if after.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        Some("take out the comma after the last entry")
    } else if after.starts_with(['/', '#']) {
        Some("JSON has no comments; TOML does")
    } else {
        None
    }
}

/// An object's keys and values, in order and with any repeats, which a map would lose.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
