//! Any bytes as Unreal's tag list.

#![no_main]

use libfuzzer_sys::fuzz_target;
use panoply_fuzz::{add_samples, content_sample, load_as};

fuzz_target!(init: add_samples("ini", [content_sample("tags.ini")]), |bytes: &[u8]| {
    load_as("tags.ini", bytes);
});
