//! `panoply list`

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Desk, assert_mentions};

const KINDS: [&str; 5] = ["items", "affixes", "effects", "abilities", "actors"];

const AWKWARD: &str = r##"
    attribute_sets.Combat.Armor = 0
    [items]
    base = { abstract = true, tags = ["Gear"], weight = 1.125 }
    a = { extends = "base", name = "=HYPERLINK(\"x\")", stats = { A = 1, B = "-item.A" } }
    b = { name = "'+1 Axe", description = "Two\nlines\n", stats = { B = 2, A = -3 } }
    c = { name = "[1]", description = "", bonuses."Combat.Armor" = 1, tags = [] }
    d = { name = "#REF!", description = "\"Ouch\"", fragments = { code = "007", on = "TRUE" } }
    e = { name = "@1,5", size = [2, 3], fragments = { ui = { Size = 3.0, 1 = ["a"] }, n = 2 } }
"##;

/// What `--json` prints. As in a pack, 3 is 3.0.
fn listed(desk: &Desk, pack: &str) -> Value {
    fn level(value: Value) -> Value {
        match value {
            Value::Number(number) => json!(number.as_f64()),
            Value::Array(list) => list.into_iter().map(level).collect(),
            Value::Object(map) => map.into_iter().map(|(key, it)| (key, level(it))).collect(),
            other => other,
        }
    }
    let outcome = desk.panoply(&["list", pack, "--json"]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    level(serde_json::from_str(&outcome.stdout).unwrap())
}

/// Makes a pack of this one's CSVs and the JSON of its other kinds, and compares the two.
fn assert_reads_back(mut desk: Desk, pack: &str) {
    let original = listed(&desk, pack);
    let mut rest = original.clone();
    for kind in KINDS.into_iter().filter(|kind| original.get(kind).is_some()) {
        rest.as_object_mut().unwrap().remove(kind);
        let csv = desk.panoply(&["list", pack, kind, "--csv"]).stdout;
        desk = desk.with(&format!("copy/{kind}.csv"), csv);
    }
    let desk = desk.with("copy/rest.json", rest.to_string());
    assert_eq!(listed(&desk, "copy"), original, "{pack}");
}

#[test]
fn the_csv_of_each_example_pack_reads_back_as_the_same_definitions() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let examples = root.join("../examples/packs").read_dir().unwrap().map(|it| it.unwrap().path());
    for pack in
        examples.chain([root.join("starter"), root.join("../examples/armoury/assets/gameplay")])
    {
        assert_reads_back(Desk::new(), pack.to_str().unwrap());
    }
}

#[test]
fn awkward_text_reads_back_and_is_never_a_formula() {
    let desk = Desk::new().with("a.toml", AWKWARD);
    let csv = desk.panoply(&["list", "a.toml", "items", "--csv"]).stdout;
    assert_mentions(&csv, ["'=HYPERLINK", "'-item.A", "2x3"]);
    for row in csv::Reader::from_reader(csv.as_bytes()).records() {
        assert!(!row.unwrap().iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])), "{csv}");
    }
    assert_reads_back(desk, "a.toml");
}

#[test]
fn templates_are_merged_in_and_left_out() {
    let desk = Desk::new().with("a.toml", AWKWARD);
    let items = &listed(&desk, "a.toml")["items"];
    assert_eq!((&items["a"]["weight"], items.get("base")), (&json!(1.125), None));
    let table = desk.panoply(&["list", "a.toml"]).stdout;
    assert_mentions(&table, ["attribute_sets", "stats.A", "1.125", "Gear"]);
    assert!(!table.contains("extends") && !table.contains('\u{1b}'));
}

#[test]
fn a_wrong_kind_or_a_csv_of_several_is_a_wrong_call() {
    let desk = Desk::new().with("a.toml", AWKWARD);
    for (argument, advice) in [("itmes", "did you mean `items`?"), ("--csv", "one kind")] {
        let outcome = desk.panoply(&["list", "a.toml", argument]);
        assert_eq!(outcome.status, 2);
        assert_mentions(&outcome.stderr, [advice]);
    }
}
