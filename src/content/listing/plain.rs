//! A value of a tree that has been read, without its place in a file.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::content::tree::{Node, Value};

/// `Display` writes it as TOML.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Plain {
    Null,
    Bool(bool),
    Whole(i128),
    Float(f64),
    Text(String),
    List(Vec<Plain>),
    #[serde(serialize_with = "as_map")]
    Table(Vec<(String, Plain)>),
}

fn as_map<S: Serializer>(entries: &[(String, Plain)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

impl Plain {
    pub(super) fn of(node: &Node) -> Self {
        match node.value.typed() {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Signed(number) => Self::Whole((*number).into()),
            Value::Unsigned(number) => Self::Whole((*number).into()),
            Value::Float(number) => Self::Float(*number),
            Value::Text(_) | Value::Cell(_) => Self::Text(node.text().unwrap_or_default().into()),
            Value::List(list) => Self::List(list.iter().map(Self::of).collect()),
            Value::Table(entries) => Self::Table(
                entries.iter().map(|it| (it.key.to_string(), Self::of(&it.node))).collect(),
            ),
        }
    }
}

/// JSON's escapes are TOML's too, but JSON leaves some control characters as they are.
fn quoted(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    serde_json::Value::from(text).to_string().chars().map(escape).collect()
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // TOML has no null, and an empty table is the nearest thing to it.
            Self::Null => f.write_str("{}"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Whole(number) => write!(f, "{number}"),
            Self::Float(number) => f.write_str(&format!("{number:?}").to_lowercase()),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::List(list) => {
                write!(f, "[{}]", Vec::from_iter(list.iter().map(Self::to_string)).join(", "))
            }
            Self::Table(entries) => {
                let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
                let entries = entries.iter().filter(|(_, value)| !matches!(value, Self::Null));
                let entries =
                    entries.map(|(key, value)| match !key.is_empty() && key.chars().all(is_bare) {
                        true => format!("{key} = {value}"),
                        false => format!("{} = {value}", quoted(key)),
                    });
                match Vec::from_iter(entries).join(", ") {
                    entries if entries.is_empty() => f.write_str("{}"),
                    entries => write!(f, "{{ {entries} }}"),
                }
            }
        }
    }
}
