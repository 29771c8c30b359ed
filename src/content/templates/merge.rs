//! The rules by which the trees of a lineage become one.

use gameplay_tags::__private::{NameMap, same_name};

use super::{KEYS, Names};
use crate::content::tree::{Entry, Fate, Layer, Node, Value};

/// Tables of names, which are merged key by key. Any other table is one value, such as a query.
const NAME_TABLES: [&str; 7] =
    ["counters", "stats", "rolls", "containers", "items", "values", "fragments"];

/// Tables that are merged key by key too, and whose names are those of attributes.
const ATTRIBUTE_TABLES: [&str; 3] = ["attributes", "bonuses", "cost"];

/// Lists that are one value. Any other list is a list of things, and is appended.
const WHOLE_LISTS: [&str; 5] = ["slots", "grid", "size", "shape", "levels"];

/// Keys that are two ways to say one thing, so that each replaces the other.
const ALTERNATIVES: [[&str; 2]; 2] = [["slots", "grid"], ["size", "shape"]];

/// One table with what these definitions say, each over those before it.
pub(super) fn merge<'tree>(lineage: impl Iterator<Item = &'tree Node>) -> Value {
    let mut keys = NameMap::<Vec<Written>>::new();
    for written in (0..).zip(lineage).flat_map(|(layer, node)| Written::all_in(node, layer)) {
        let key = written.entry.read_as();
        if is_among(key, &KEYS) {
            continue;
        }
        if let Some(other) = alternative_to(key) {
            keys.get_or_default(other).retain(|earlier| earlier.layer == written.layer);
        }
        let parts = keys.get_or_default(key);
        if !parts.last().is_some_and(|earlier| written.adds_to(earlier)) {
            parts.clear();
        }
        parts.push(written);
    }
    Value::table(keys.iter().filter_map(|(_, parts)| join(parts)).collect())
}

/// An entry, and which definition of the lineage has it.
#[derive(Clone, Copy)]
struct Written<'tree> {
    entry: &'tree Entry,
    layer: Layer,
}

impl<'tree> Written<'tree> {
    /// A dropped value is among them, so that what follows from its absence is not reported.
    fn all_in(table: &'tree Node, layer: Layer) -> impl Iterator<Item = Self> {
        let entries = table.entries().iter().filter(|it| it.node.fate.get() != Fate::Stray);
        entries.map(move |entry| Self { entry, layer })
    }

    /// Whether it adds to an earlier value of its key. If not, it replaces that.
    fn adds_to(&self, earlier: &Self) -> bool {
        let key = self.entry.read_as();
        match (earlier.entry.node.value.typed(), self.entry.node.value.typed()) {
            _ if !earlier.entry.node.is_kept() => false,
            (Value::List(_), Value::List(_)) => !is_among(key, &WHOLE_LISTS),
            (Value::Table(_), Value::Table(_)) => {
                is_among(key, &NAME_TABLES) || is_among(key, &ATTRIBUTE_TABLES)
            }
            _ => false,
        }
    }

    fn copy(&self) -> Entry {
        self.with(copy_value(&self.entry.node.value, self.layer))
    }

    /// A copy that has another value.
    fn with(&self, value: Value) -> Entry {
        let Entry { key, key_span, heading, guess, node } = self.entry;
        let node = Node { value, span: node.span, fate: node.fate.clone(), layer: self.layer };
        Entry {
            key: key.clone(),
            key_span: *key_span,
            heading: *heading,
            guess: guess.clone(),
            node,
        }
    }
}

/// One entry from the parts of a key's value. The last of them stands for the whole.
fn join(parts: &[Written]) -> Option<Entry> {
    let last = parts.last()?;
    Some(match last.entry.node.value.typed() {
        _ if parts.len() == 1 => last.copy(),
        Value::List(_) => last.with(append(parts)),
        _ => last.with(key_by_key(parts, is_among(last.entry.read_as(), &ATTRIBUTE_TABLES))),
    })
}

fn append(lists: &[Written]) -> Value {
    let elements = lists.iter().flat_map(|list| {
        list.entry.node.elements().iter().map(|element| copy_node(element, list.layer))
    });
    Value::List(elements.collect())
}

/// A name keeps the position that it first had.
fn key_by_key(tables: &[Written], are_attributes: bool) -> Value {
    let mut positions =
        if are_attributes { Names::<usize>::of_attributes() } else { Names::plain() };
    let mut merged = Vec::<Written>::new();
    for written in tables.iter().flat_map(|it| Written::all_in(&it.entry.node, it.layer)) {
        match positions.get(&written.entry.key) {
            Some(at) if merged[at].layer < written.layer => merged[at] = written,
            _ => {
                positions.insert(&written.entry.key, merged.len());
                merged.push(written);
            }
        }
    }
    Value::Table(merged.iter().map(Written::copy).collect())
}

fn copy_node(node: &Node, layer: Layer) -> Node {
    Node { value: copy_value(&node.value, layer), span: node.span, fate: node.fate.clone(), layer }
}

fn copy_value(value: &Value, layer: Layer) -> Value {
    match value.typed() {
        Value::Cell(cell) => cell.copy(),
        Value::List(list) => Value::List(list.iter().map(|it| copy_node(it, layer)).collect()),
        Value::Table(table) => {
            Value::Table(table.iter().map(|entry| Written { entry, layer }.copy()).collect())
        }
        Value::Null => Value::Null,
        Value::Bool(value) => Value::Bool(*value),
        Value::Signed(number) => Value::Signed(*number),
        Value::Unsigned(number) => Value::Unsigned(*number),
        Value::Float(number) => Value::Float(*number),
        Value::Text(text) => Value::Text(text.clone()),
    }
}

fn is_among(key: &str, keys: &[&str]) -> bool {
    keys.iter().any(|other| same_name(key, other))
}

fn alternative_to(key: &str) -> Option<&'static str> {
    let pair = ALTERNATIVES.into_iter().find(|pair| is_among(key, pair))?;
    pair.into_iter().find(|other| !same_name(key, other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Content;
    use crate::content::file::File;
    use crate::content::format::{self, Document, Format};

    /// The fingerprint covers every key, and the order of definitions, lists and names.
    #[test]
    fn a_pack_with_templates_has_the_fingerprint_of_the_same_pack_written_out() {
        let with_templates = r#"
            [items]
            axe = { extends = ["sharp", "heavy"], tags = ["Axe"], counters = { wear = 3, Age = 1 } }
            rock = {}
            gear = { abstract = true, tags = ["Gear"], weight = 1, counters = { Wear = 0, Luck = 2 } }
            sharp = { abstract = true, extends = "gear", tags = ["Sharp"], weight = 2 }
            heavy = { abstract = true, extends = "gear", tags = ["Heavy"] }
            [abilities]
            jab = { cost = { "Stamina.Stamina" = 5, Health = 1 }, cancel_if.any = ["Stunned"] }
            hook = { extends = "jab", cost.Stamina = 9, cancel_if.all = ["Prone"] }
            pray = { extends = "jab", cost = "tithe" }
            [effects.tithe]
        "#;
        let written_out = r#"
            [items]
            axe.tags = ["Gear", "Sharp", "Heavy", "Axe"]
            axe.weight = 2
            axe.counters = { wear = 3, Luck = 2, Age = 1 }
            rock = {}
            [abilities]
            jab = { cost = { "Stamina.Stamina" = 5, Health = 1 }, cancel_if.any = ["Stunned"] }
            hook = { cost = { Stamina = 9, Health = 1 }, cancel_if.all = ["Prone"] }
            pray = { cost = "tithe", cancel_if.any = ["Stunned"] }
            [effects.tithe]
        "#;
        let fingerprint = |pack| Content::from_toml(pack).unwrap().fingerprint();
        assert_eq!(fingerprint(with_templates), fingerprint(written_out));
    }

    fn show(value: &Value) -> String {
        let entry = |it: &Entry| format!("{}={}", it.key, show(&it.node.value));
        match value {
            Value::Table(table) => {
                format!("{{{}}}", Vec::from_iter(table.iter().map(entry)).join(" "))
            }
            Value::List(list) => {
                format!("[{}]", Vec::from_iter(list.iter().map(|it| show(&it.value))).join(" "))
            }
            Value::Signed(number) => number.to_string(),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn each_key_is_merged_by_its_rule() {
        let parse = |text| match format::parse(&File::new("test", Format::Toml, 1, text)) {
            Document::Pack(root) => root,
            _ => panic!("{text} is not TOML"),
        };
        for (parent, child, merged) in [
            ("any_list = [1]", "Any_List = [1, 2]", "{Any_List=[1 1 2]}"),
            ("any_table.a = 1", "any_table.b = 2", "{any_table={b=2}}"),
            ("levels = [1, 40]", "levels = [5, 9]", "{levels=[5 9]}"),
            ("rolls = { A = [1, 2], B = 3 }", "rolls.a = [4, 5]", "{rolls={a=[4 5] B=3}}"),
            ("slots = 4", "grid = [2, 3]", "{grid=[2 3]}"),
            ("bonuses.'A.X' = 1", "bonuses.'B.X' = 2", "{bonuses={A.X=1 B.X=2}}"),
            ("bonuses.X = 1", "bonuses.'B.x' = 2", "{bonuses={B.x=2}}"),
            ("counters.X = 1", "counters.'B.X' = 2", "{counters={X=1 B.X=2}}"),
        ] {
            assert_eq!(show(&merge([parse(parent), parse(child)].iter())), merged);
        }
    }
}
