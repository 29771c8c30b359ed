//! No file makes loading or reporting panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::*;

const SAMPLES: &[(&str, &str)] = &[
    ("a.toml", PACK_TOML),
    ("a.json", PACK_JSON),
    ("a.json", CURVES_JSON),
    ("a.json", ATTRIBUTES_JSON),
    ("a.csv", CURVES_CSV),
    ("a.csv", include_str!("../scenarios/workbench/expedition/kit.csv")),
    ("a.csv", include_str!("../scenarios/workbench/spellbook/effects.csv")),
    ("a.csv", ATTRIBUTES_CSV),
    ("a.ini", TAGS_INI),
    ("a.csv", include_str!("../scenarios/files/levels-down.csv")),
    ("a.csv", include_str!("../scenarios/files/notes-column.csv")),
    ("a.csv", include_str!("../scenarios/files/tag-table.csv")),
    ("a.csv", include_str!("../scenarios/files/unquoted-decimal-comma.csv")),
];

/// What means something in one format or another.
const TOKENS: &[&str] = &[
    "",
    "\"",
    "'",
    "\\",
    ",",
    ";",
    ".",
    "=",
    ":",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "\n",
    "\r",
    "\t",
    " ",
    "é",
    "剣",
    "\u{feff}",
    "\u{1b}",
    "-1",
    "0",
    "1e999",
    "99999999999999999999",
    "nan",
    "null",
    "true",
    "[]",
    "{}",
    "\"\"",
    "sep=",
    "BaseValue",
    "Name",
    "Level",
    "Tag",
    "Notes",
    "#",
    "%",
    "“",
];

fn load_and_report(name: &str, bytes: &[u8]) {
    match load(&[(name, bytes)]) {
        Ok(content) => content.warnings().iter().for_each(|warning| drop(warning.to_string())),
        Err(error) => assert!(!error.diagnostics().is_empty() && !error.to_string().is_empty()),
    }
}

/// Where each word, number and quoted text of a sample lies.
fn words(text: &str) -> Vec<std::ops::Range<usize>> {
    let words = text.split(|c: char| c.is_whitespace() || ",=:[]{}".contains(c));
    let span = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    words.filter(|word| !word.is_empty()).map(span).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes_never_panic((name, _) in select(SAMPLES), bytes in any::<Vec<u8>>()) {
        load_and_report(name, &bytes);
    }

    #[test]
    fn arbitrary_punctuation_never_panics(
        (name, _) in select(SAMPLES),
        tokens in prop::collection::vec(select(TOKENS), 0..40),
    ) {
        load_and_report(name, tokens.concat().as_bytes());
    }

    #[test]
    fn a_sample_with_bytes_replaced_never_panics(
        (name, sample) in select(SAMPLES),
        edits in prop::collection::vec((any::<Index>(), 0..6_usize, select(TOKENS)), 1..5),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        for (at, length, token) in edits {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), token.bytes());
        }
        load_and_report(name, &bytes);
    }

    /// Many of these keep the syntax whole, and so reach the definitions.
    #[test]
    fn a_sample_with_words_exchanged_never_panics(
        (name, sample) in select(SAMPLES),
        edits in prop::collection::vec(any::<(Index, Index)>(), 1..3),
    ) {
        let mut text = sample.to_string();
        for (to, from) in edits {
            let words = words(&text);
            let word = text[from.get(&words).clone()].to_string();
            text.replace_range(to.get(&words).clone(), &word);
        }
        load_and_report(name, text.as_bytes());
    }
}

#[rustfmt::skip]
const FORMULA_TOKENS: &[&str] = &[
    "1", "0", ".5", "1e999", "+", "-", "*", "/", "(", ")", ",", ".", "<", ">=", "==", " and ", " or ",
    "not ", "if(", "min(", "clamp(", "round(", "base(", "rand()", "level", "target.", "source.",
    "caller.", "item.", "has(", "Health", " ", "é", "剣",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_arbitrary_formula_never_panics(
        tokens in prop::collection::vec(select(FORMULA_TOKENS), 0..12),
    ) {
        let formula = tokens.concat();
        let toml = format!("effects.a.duration = '{formula}'\nitems.a.equip_if = '{formula}'");
        load_and_report("a.toml", toml.as_bytes());
    }
}
