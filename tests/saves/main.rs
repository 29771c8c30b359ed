//! Saves that each format wrote open for ever, hold what they held, and play on as they did.
//!
//! The files in `format-1/scenes` come from the last release that wrote format 1. Never write the
//! saves again. Change a transcript only when a rule has changed on purpose.

mod game;
#[expect(dead_code, reason = "this release's own samples are not written yet")]
mod samples;
mod scenes;
mod transcript;

use std::path::{Path, PathBuf};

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

#[test]
fn every_save_of_format_1_opens_and_plays_on_as_it_did() {
    let folder = folder("format-1/scenes");
    let saves = samples::read(&folder);
    assert_eq!(saves.len(), 30);
    for (name, bytes) in saves {
        assert_same_lines(
            &transcript::of(&name, &bytes),
            &samples::recorded(&folder, &name),
            &name,
        );
    }
}
