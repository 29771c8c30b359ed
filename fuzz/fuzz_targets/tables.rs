//! Any bytes as a table of curves, attributes or tags, in CSV and in JSON.

#![no_main]

use libfuzzer_sys::fuzz_target;
use panoply_fuzz::{add_samples, content_sample, load_as};

const SAMPLES: [&str; 5] =
    ["curves.csv", "curves.json", "attributes.csv", "attributes.json", "pack.json"];

/// As a spreadsheet saves a table where the decimal mark is a comma.
const EUROPEAN: &[u8] = b"sep=;\r\nCurves;;\r\n---;1;2,5\r\n\"\xc3\xa9p\xc3\xa9e\";1.000,5;3\r\n";

const UNTIDY: &[u8] = b"Version,3\nLevel,Axe,Total,Notes\n# early\nLv 1,10%,0.1,weak\n";

const TAGS: &[u8] = b"---,Tag,DevComment\n0,State.Wet,\"After a swim\"\n";

fuzz_target!(
    init: add_samples("tables", SAMPLES.map(content_sample).into_iter().chain([EUROPEAN, UNTIDY, TAGS].map(Vec::from))),
    |bytes: &[u8]| {
        let is_json = matches!(bytes.trim_ascii_start().first(), Some(b'[' | b'{'));
        load_as(if is_json { "table.json" } else { "table.csv" }, bytes);
    }
);
