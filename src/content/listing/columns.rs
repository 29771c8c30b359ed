//! Spreads definitions over columns, in the forms that a table of definitions is read in.

use gameplay_tags::__private::same_name;

use super::plain::Plain;
use crate::content::import::heading::{is_comment, is_failed_formula};
use crate::content::import::number::is_number;
use crate::content::untyped::{is_date, is_in_brackets, is_separator};

/// Headings, each with its cell.
type Cells = Vec<(String, String)>;

pub(super) fn rows(key_column: &str, definitions: &[(String, Plain)]) -> Vec<Vec<String>> {
    let mut groups = Vec::<Group>::new();
    let mut rows = Vec::new();
    for (name, definition) in definitions {
        let mut cells = Cells::new();
        let Plain::Table(entries) = definition else { continue };
        for (key, value) in entries {
            let at = groups.iter().position(|it| same_name(&it.key, key)).unwrap_or_else(|| {
                groups.push(Group { key: key.clone(), headings: Vec::new() });
                groups.len() - 1
            });
            cells.extend(groups[at].spread(value));
        }
        let is_plain = is_plain(name) && !is_comment(name) && !same_name(name, key_column);
        rows.push((if is_plain { name.clone() } else { exactly(name) }, cells));
    }
    groups.sort_by_key(|group| group.key != "name");
    let headings = Vec::from_iter(groups.into_iter().flat_map(|group| group.headings));
    let row = |(name, cells): (String, Cells)| {
        let cell = |heading| cells.iter().find(|(it, _)| it == heading).map(|it| it.1.clone());
        [name].into_iter().chain(headings.iter().map(|it| cell(it).unwrap_or_default())).collect()
    };
    let header = [key_column.into()].into_iter().chain(headings.iter().cloned()).collect();
    [header].into_iter().chain(rows.into_iter().map(row)).collect()
}

/// The columns under one key of a definition.
struct Group {
    key: String,
    headings: Vec<String>,
}

impl Group {
    /// The cells for one definition's value. What columns cannot say goes into one cell as TOML.
    fn spread(&mut self, value: &Plain) -> Cells {
        let mut cells = Cells::new();
        let fits = self.flatten(self.key.clone(), value, &mut cells).is_some()
            // Stats and the like keep their order, so the columns must agree with it.
            && (matches!(value, Plain::List(_))
                || cells.iter().filter_map(|(heading, _)| self.position(heading)).is_sorted());
        if !fits {
            let whole =
                if let Plain::Text(text) = value { exactly(text) } else { value.to_string() };
            cells = vec![(self.key.clone(), whole)];
        }
        let mut next = self.headings.len();
        for (heading, _) in cells.iter_mut().rev() {
            next = self.position(heading).unwrap_or_else(|| {
                self.headings.insert(next, heading.clone());
                next
            });
            heading.clone_from(&self.headings[next]);
        }
        cells
    }

    fn is_fragments(&self) -> bool {
        self.key == "fragments"
    }

    fn position(&self, heading: &str) -> Option<usize> {
        let is_same =
            |it: &String| it == heading || (!self.is_fragments() && same_name(it, heading));
        self.headings.iter().position(is_same)
    }

    /// Gives nothing if some cell or heading would read back as something else.
    fn flatten(&self, path: String, value: &Plain, cells: &mut Cells) -> Option<()> {
        let is_table = |value: &Plain| matches!(value, Plain::Table(_));
        let cell = match value {
            Plain::Null => return Some(()),
            Plain::Table(entries) if !entries.is_empty() => {
                return entries.iter().try_for_each(|(key, value)| {
                    self.flatten(format!("{path}.{}", step(key)?), value, cells)
                });
            }
            Plain::List(list) if !list.is_empty() && list.iter().all(is_table) => {
                let mut numbered = (1..).zip(list);
                return numbered
                    .try_for_each(|(n, it)| self.flatten(format!("{path}.{n}"), it, cells));
            }
            Plain::List(list) if !self.is_fragments() => match &list[..] {
                [width, height] if path == "size" => format!("{width}x{height}"),
                list => words(list).unwrap_or_else(|| value.to_string()),
            },
            Plain::Bool(flag) => flag.to_string().to_uppercase(),
            Plain::Float(number) if !number.is_finite() => return None,
            Plain::Float(number) if !self.is_fragments() && number.abs() < 1e15 => {
                number.to_string()
            }
            Plain::Text(text) => {
                let is_prose = ["name", "description"].contains(&&*path);
                let is_a_flag = text.to_ascii_lowercase().parse::<bool>().is_ok();
                let looks_typed = is_number(text)
                    || is_date(text)
                    || is_in_brackets(text)
                    || (is_a_flag && self.is_fragments());
                (is_plain(text) && (is_prose || !looks_typed)).then(|| text.clone())?
            }
            other => other.to_string(),
        };
        cells.push((path, cell));
        Some(())
    }
}

/// A key as a step of a heading.
fn step(key: &str) -> Option<String> {
    if !is_plain(key) || key.contains(['"', '“', '”']) || key.contains(char::is_control) {
        return None;
    }
    let needs_quotes = key.contains('.') || key.parse::<usize>().is_ok();
    Some(if needs_quotes { format!("\"{key}\"") } else { key.into() })
}

/// A list of words, with commas between them.
fn words(list: &[Plain]) -> Option<String> {
    let word = |value: &Plain| match value {
        Plain::Text(text) if is_plain(text) && !text.contains(is_separator) && !is_number(text) => {
            Some(text.clone())
        }
        _ => None,
    };
    let words = list.iter().map(word).collect::<Option<Vec<_>>>()?;
    (!words.is_empty()).then(|| words.join(", "))
}

/// Whether a cell can have this text as it is.
fn is_plain(text: &str) -> bool {
    !text.is_empty()
        && text.trim() == text
        && !text.starts_with(['[', '{', '"'])
        && !text.contains(|c: char| c.is_control() && c != '\n')
        && !is_failed_formula(text)
}

fn exactly(text: &str) -> String {
    Plain::Table(vec![("text".into(), Plain::Text(text.into()))]).to_string()
}
