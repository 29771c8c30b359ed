//! Any bytes as a curve table or an attribute table, in CSV and in JSON.

#![no_main]

use libfuzzer_sys::fuzz_target;
use panoply_fuzz::{add_samples, content_sample, load_as};

const SAMPLES: [&str; 5] =
    ["curves.csv", "curves.json", "attributes.csv", "attributes.json", "pack.json"];

/// As a spreadsheet saves a table where the decimal mark is a comma.
const EUROPEAN: &[u8] = b"sep=;\r\nCurves;;\r\n---;1;2,5\r\n\"\xe9p\xe9e\";1.000,5;3\r\n";

fuzz_target!(
    init: add_samples("tables", SAMPLES.map(content_sample).into_iter().chain([EUROPEAN.into()])),
    |bytes: &[u8]| {
        let is_json = matches!(bytes.trim_ascii_start().first(), Some(b'[' | b'{'));
        load_as(if is_json { "table.json" } else { "table.csv" }, bytes);
    }
);
