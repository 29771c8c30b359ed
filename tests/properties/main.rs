//! The promises of the library, checked over random content and random play.
//!
//! `PROPTEST_CASES=5000 cargo test --release --test properties` looks much further than the
//! default.

#[path = "../common/mod.rs"]
mod common;

mod changed_content;
mod command_log;
mod damaged_saves;
mod grants;
mod model;
mod reach;
mod replay;
mod saves;
mod support;
mod transactions;
