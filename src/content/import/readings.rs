//! The `tables` of a pack, which say how its curve tables and attribute tables are read.

use std::collections::BTreeMap;

use ability_system::Interpolation;
use definition_kit::nearest;
use gameplay_tags::__private::same_name;
use serde::Deserialize;

use crate::content::Diagnostic;
use crate::content::cursor::{Cursor, find_word};
use crate::content::file::File;
use crate::content::format::{Document, PACK_KEYS};
use crate::content::tree::Entry;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { prefix = \"Knight\" }")]
struct Written {
    prefix: Option<String>,
    interpolation: Option<Interpolation>,
    actor: Option<String>,
}

/// How one table is read.
pub(in crate::content) struct Reading<'tree> {
    pub(super) prefix: Option<String>,
    pub(super) interpolation: Option<Interpolation>,
    pub(super) actor: Option<Actor>,
    /// The file that says so, and its entry under `tables`.
    pub(super) file: &'tree File,
    entry: &'tree Entry,
}

impl Reading<'_> {
    pub(in crate::content) fn has_actor(&self) -> bool {
        self.actor.is_some()
    }
}

/// The archetype that an attribute table is for.
pub(super) struct Actor {
    pub(super) name: String,
    /// What to report if there is none of that name, which is known only when all is loaded.
    pub(super) if_unknown: Diagnostic,
}

type Documents<'tree> = [(&'tree File, Document)];

/// By the position of a table among the pack's files.
pub(in crate::content) struct Readings<'tree>(BTreeMap<usize, Reading<'tree>>);

impl<'tree> Readings<'tree> {
    /// Gathers the `tables` of every file. Unless the pack `is_whole`, a file may be missing because
    /// it could not be read, so that is not reported.
    pub(in crate::content) fn of(documents: &'tree Documents<'tree>, is_whole: bool) -> Self {
        let mut readings = Self(BTreeMap::new());
        let paths: Vec<_> = documents.iter().map(|(file, _)| parts(&name_of(file))).collect();
        let workbooks = lone_sheets(documents);
        for (file, document) in documents {
            let Document::Pack(root) = document else { continue };
            let root = Cursor::root(file, root);
            let is_tables =
                |entry: &&Entry| find_word(&entry.key, PACK_KEYS.into_iter()) == Some("tables");
            for tables in root.entries().filter(is_tables).map(|entry| root.at(entry)) {
                for entry in tables.table("a table that has each file under its name") {
                    let written = tables.at(entry).read().unwrap_or_default();
                    let by_workbook = |error| find(&tables, entry, &workbooks).map_err(|_| error);
                    match find(&tables, entry, &paths).or_else(by_workbook) {
                        Ok(found) => {
                            readings.add(&tables, entry, written, found, &documents[found].1)
                        }
                        Err(error) if is_whole => file.report(error),
                        Err(_) => {}
                    }
                }
            }
        }
        readings
    }

    pub(in crate::content) fn get(&self, position: usize) -> Option<&Reading<'tree>> {
        self.0.get(&position)
    }

    fn add(
        &mut self,
        tables: &Cursor<'tree, '_>,
        entry: &'tree Entry,
        written: Written,
        position: usize,
        document: &Document,
    ) {
        let (file, at) = (tables.file, tables.at(entry));
        if let Some(first) = self.0.get(&position) {
            let place = first.file.place(first.entry.key_span);
            return tables.refuse_repeat(entry, "reading of", &first.entry.key, place, None);
        }
        let (kind, other_keys): (_, &[_]) = match document {
            Document::CurveTable(..) => ("a curve table", &["actor"]),
            Document::AttributeTable(_) => ("an attribute table", &["prefix", "interpolation"]),
            Document::EmptyTable | Document::Malformed => return,
            Document::Pack(_) | Document::Definitions { .. } | Document::Other => {
                let message = format!("`{}` is not a curve table or an attribute table", entry.key);
                return file.report(tables.key_error(entry, message));
            }
        };
        for (key, value) in other_keys.iter().filter_map(|key| Some((key, at.get(key)?))) {
            let help =
                "a curve table takes `prefix` and `interpolation`, and an attribute table `actor`";
            let message = format!("`{}` is {kind}, which has no `{key}`", entry.key);
            file.report(value.error(message).advise(help));
        }

        let prefix = written.prefix.map(|prefix| prefix.trim().trim_end_matches('.').to_owned());
        let actor = written.actor.zip(at.get("actor")).map(|(name, value)| Actor {
            if_unknown: value.error(format!("there is no actor `{name}`")),
            name,
        });
        let (prefix, interpolation) = (prefix.filter(|it| !it.is_empty()), written.interpolation);
        self.0.insert(position, Reading { prefix, interpolation, actor, file, entry });
    }
}

/// The file that a key of `tables` names: by its path from the file that has the key, or else as
/// the only one whose path ends so.
fn find<'tree>(
    tables: &Cursor<'tree, '_>,
    entry: &'tree Entry,
    paths: &[Vec<String>],
) -> Result<usize, Diagnostic> {
    let (name, ending) = (&entry.key, parts(&entry.key));
    let beside = parts(&format!("{}/../{name}", tables.file.name()));
    let ends_with = |path: &[String], end: &[String]| {
        path.len() >= end.len()
            && path.iter().rev().zip(end.iter().rev()).all(|(a, b)| same_name(a, b))
    };
    let is_beside = |path: &Vec<String>| path.len() == beside.len() && ends_with(path, &beside);
    if let Some(found) = paths.iter().position(is_beside) {
        return Ok(found);
    }
    let mut matches = (0..paths.len()).filter(|&position| ends_with(&paths[position], &ending));
    let (message, help) = match (matches.next(), matches.next()) {
        (Some(only), None) => return Ok(only),
        (Some(_), Some(_)) => (
            format!("the pack has more than one file `{name}`"),
            "write its path, starting from the folder of this file".into(),
        ),
        (None, _) => {
            let names = paths.iter().filter_map(|path| Some(&**path.last()?));
            let is_a_table = |name: &&str| !name.ends_with(".toml");
            let help =
                match nearest(ending.last().unwrap_or(&String::new()), names.filter(is_a_table)) {
                    Some(nearest) => format!("did you mean \"{nearest}\"?"),
                    None => {
                        "write the file's name in quotes, and load the folder that has both files"
                            .into()
                    }
                };
            (format!("the pack has no file `{name}`"), help)
        }
    };
    Err(tables.key_error(entry, message).advise(help))
}

/// For each document, its workbook's path if it is the only curve or attribute table there.
fn lone_sheets(documents: &Documents) -> Vec<Vec<String>> {
    let is_a_table =
        |it: &Document| matches!(it, Document::CurveTable(..) | Document::AttributeTable(_));
    let workbooks = documents.chunk_by(|a, b| a.0.name() == b.0.name());
    let paths = workbooks.flat_map(|sheets| {
        let is_alone = sheets.iter().filter(|(_, document)| is_a_table(document)).count() == 1;
        sheets.iter().map(move |(file, document)| match is_alone && is_a_table(document) {
            true => parts(file.name()),
            false => Vec::new(),
        })
    });
    paths.collect()
}

/// What `tables` calls a file. A sheet is `classes.xlsx!Knight`.
fn name_of(file: &File) -> String {
    file.sheet.as_ref().map_or(file.name().into(), |sheet| format!("{}!{sheet}", file.name()))
}

/// The names in a path with either kind of slash, without `.` and `..`.
fn parts(path: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part.into()),
        }
    }
    parts
}

/// The help for a row that is defined twice, where `key` is what would keep the rows apart.
pub(super) fn advice_on_repeats(file: &File, key: &str) -> String {
    let name = parts(&name_of(file)).pop().unwrap_or_default();
    let stem = file.sheet.as_deref().or(name.split('.').next()).unwrap_or_default();
    format!(
        "to give each class a table of its own, write in the pack: \
         tables = {{ \"{name}\" = {{ {key} = \"{stem}\" }} }}"
    )
}
