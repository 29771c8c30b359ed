//! Any text as a scenario. One that parses is played, if it keeps off the disk and ends soon.

#![no_main]

use std::{fs, io};

use libfuzzer_sys::fuzz_target;
use panoply::Content;
use panoply_cli::scenario::{Runner, Scenario};
use panoply_fuzz::{add_samples, in_repository};

const LONGEST_TICK: f64 = 20.0;

fuzz_target!(init: add_samples("scenarios", samples()), |bytes: &[u8]| {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let outcome = Scenario::parse("fuzzed.scenario", text).and_then(|scenario| {
        if text.split(['\n', '\r']).all(is_playable) {
            Runner::new(Content::builder()).run(&scenario, io::sink())?;
        }
        Ok(())
    });
    _ = outcome.map_err(|error| error.to_string());
});

fn samples() -> impl Iterator<Item = Vec<u8>> {
    let paths = Scenario::find(in_repository("tests/scenarios")).unwrap();
    paths.into_iter().map(|path| fs::read(path).unwrap())
}

/// Errs towards no: a command's word counts wherever it stands, and whatever quotes it has.
fn is_playable(line: &str) -> bool {
    if line.trim_start().starts_with('#') {
        return true;
    }
    let line = line.to_uppercase().replace(['"', '\'', '“', '”', '\u{feff}'], "");
    let words = || line.split(|c: char| c.is_whitespace() || c == '=' || c == '#');
    let has = |wanted: &str| words().any(|word| word == wanted);
    let saves_or_loads = ["SAVE", "LOAD", "RESTORE", "IMPORT"].into_iter().any(has);
    let names_a_file = has("USE") || (saves_or_loads && line.contains('.'));
    let is_brief = |word: &str| word.parse().is_ok_and(|seconds: f64| seconds <= LONGEST_TICK);
    !names_a_file && words().skip_while(|&word| word != "TICK").nth(1).is_none_or(is_brief)
}
