//! Saves that each format wrote open for ever, hold what they held, and play on as they did.
//!
//! The files in `format-1/scenes` come from the last release that wrote format 1. Never write a
//! released save again. Change a transcript only when a rule has changed on purpose.
//!
//! This adds the samples of new scenes to `format-2`:
//!
//! ```sh
//! cargo test --test saves -- --ignored write_the_missing_samples
//! ```

mod game;
mod growth;
mod reprint;
mod samples;
mod scenes;
mod transcript;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves").join(name)
}

#[track_caller]
fn assert_same_lines(found: &str, recorded: &str, name: &str) {
    for (number, (found, recorded)) in (1..).zip(found.lines().zip(recorded.lines())) {
        assert_eq!(found, recorded, "line {number} of the transcript of {name}");
    }
    assert_eq!(found.lines().count(), recorded.lines().count(), "the lines of {name}");
}

fn assert_all_play_on(samples: &str) {
    let folder = folder(samples);
    let saves = samples::read(&folder);
    assert!(saves.len() >= 30, "samples are missing");
    for (name, bytes) in saves {
        assert_same_lines(
            &transcript::of(&name, &bytes),
            &samples::recorded(&folder, &name),
            &name,
        );
    }
}

#[test]
fn every_save_of_format_1_opens_and_plays_on_as_it_did() {
    assert_all_play_on("format-1/scenes");
}

#[test]
fn every_save_of_format_2_opens_and_plays_on_as_it_did() {
    assert_all_play_on("format-2");
}

#[test]
fn the_samples_of_format_2_use_every_field() {
    fn note(value: &Value, is_used: &mut BTreeMap<String, bool>) {
        value.as_array().into_iter().flatten().for_each(|element| note(element, is_used));
        for (key, value) in value.as_object().into_iter().flatten() {
            let blanks = [json!(null), json!(false), json!(0), json!("0"), json!([]), json!("no")];
            *is_used.entry(key.clone()).or_default() |= !blanks.contains(value);
            note(value, is_used);
        }
    }
    let mut is_used = BTreeMap::new();
    let today = scenes::samples().into_iter();
    for (_, bytes) in today.filter(|(name, _)| name.ends_with(".json")) {
        note(&serde_json::from_slice(&bytes).unwrap(), &mut is_used);
    }
    let unused = Vec::from_iter(is_used.iter().filter(|it| !it.1).map(|it| it.0));
    // Only what a server sends has these.
    assert_eq!(unused, ["grid", "limits"]);
}

#[test]
fn the_samples_of_format_2_use_every_variant() {
    let today = scenes::samples().into_iter().filter(|(name, _)| name.ends_with(".json"));
    let text = String::from_iter(today.map(|(_, bytes)| String::from_utf8(bytes).unwrap()));
    // Variants that are spelled like a key, such as `grant`, cannot be told from it here.
    let enums = [
        "full mixed minimal",
        "no tried untried interrupted",
        "current base bonus up_to_channel tagged",
        "learned once anonymous target",
        "inf -inf -0 $json $ron",
    ];
    for word in enums.iter().flat_map(|words| words.split(' ')) {
        assert!(text.contains(&format!("\"{word}\"")), "no sample has `{word}`");
    }
}

#[test]
fn a_save_that_is_made_today_plays_on_like_the_sample_of_its_scene() {
    for (name, bytes) in scenes::samples() {
        let recorded = samples::recorded(&folder("format-2"), &name);
        assert_same_lines(&transcript::of(&name, &bytes), &recorded, &name);
    }
}

#[test]
fn a_binary_save_is_at_most_half_as_large_again_as_in_format_1() {
    // Format 1 cannot hold these scenes.
    let newer = ["duel", "rolled", "market", "journey", "siege", "shade", "parcel"];
    let is_compared =
        |name: &str| !name.ends_with(".json") && !newer.iter().any(|it| name.contains(it));
    for (name, bytes) in scenes::samples().iter().filter(|(name, _)| is_compared(name)) {
        let old = std::fs::read(folder("format-1/scenes").join(name)).unwrap();
        assert!(2 * bytes.len() <= 3 * old.len(), "{name}: {} and {}", old.len(), bytes.len());
    }
}

#[test]
#[ignore = "it writes files"]
fn write_the_missing_samples() {
    samples::write_missing(&folder("format-2"));
}
