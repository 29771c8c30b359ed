//! Holds the tree to what the `toml` crate makes of the same text.

use proptest::prelude::*;
use toml::de::{DeTable, DeValue};

use super::Builder;
use crate::content::tree::{Node, Value};

fn ours(text: &str) -> Option<String> {
    fn print(node: &Node) -> String {
        match &node.value {
            Value::List(list) => format!("{:?}", Vec::from_iter(list.iter().map(print))),
            Value::Table(entries) => String::from_iter(entries.iter().map(|entry| {
                format!("({} at {}: {})", entry.key, entry.key_span.start(), print(&entry.node))
            })),
            _ => format!("{}..{}", node.span.start(), node.span.end()),
        }
    }
    let mut builder = Builder::new(text);
    let root = builder.document().ok()?;
    builder.into_mistakes().is_empty().then(|| print(&root))
}

fn theirs(text: &str) -> Option<String> {
    fn print_table(table: &DeTable) -> String {
        let mut entries = Vec::from_iter(table);
        entries.sort_by_key(|(key, _)| key.span().start);
        String::from_iter(entries.into_iter().map(|(key, value)| {
            format!("({} at {}: {})", key.get_ref(), key.span().start, print(value))
        }))
    }
    fn print(value: &toml::Spanned<DeValue>) -> String {
        match value.get_ref() {
            DeValue::Array(list) => format!("{:?}", Vec::from_iter(list.iter().map(print))),
            DeValue::Table(table) => print_table(table),
            _ => format!("{:?}", value.span()),
        }
    }
    DeTable::parse(text).ok().map(|root| print_table(root.get_ref()))
}

#[test]
fn headers_and_dotted_keys_add_to_just_the_tables_that_they_may() {
    let lines = "[a];[a.b];['a'.c];[a.b.c];[[a]];[[a.b]];[d];a.b = 1;a.c.b = 1;a = {};b = [];\
                 c.d.e = 1;b.d = { c.d = 1, c.e = 2 };c = { d = {}, d.e = 1 }";
    let lines = Vec::from_iter(lines.split(';'));
    for number in 0..lines.len().pow(4) {
        let line = |place| lines[number / lines.len().pow(place) % lines.len()];
        let text = [0, 1, 2, 3].map(line).join("\n");
        assert_eq!(ours(&text), theirs(&text), "{text}");
    }
}

#[test]
fn a_long_file_is_read_across_batches_and_a_late_repeat_is_found() {
    let line = |n| format!("[items.a{n}]\nx = [\n{n}, # ]\n]\ny = '''\n[\n'''\n");
    let text = String::from_iter((0..2_000).map(line)) + "[items.a1500.more]\n[items]";
    assert!(ours(&text).is_some() && ours(&text) == theirs(&text));
    assert_eq!(ours(&(text + "\na1999 = 1")), None);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20_000))]

    #[test]
    fn any_jumble_is_accepted_or_refused_alike(
        text in r#"(a = |b\.|\[a\]\n|\[\[b\]\]\n|[ab1., =\n#"'\[\]{}]|\{ a = |1\n|2020-01-01| \}){0,14}"#
    ) {
        prop_assert_eq!(ours(&text), theirs(&text));
    }
}
