//! The promises of the library, checked over random content and random play.
//!
//! `PROPTEST_CASES=5000 cargo test --release --test properties` looks much further than the
//! default.

#[path = "../common/mod.rs"]
mod common;

mod best;
mod changed_content;
mod combat;
mod command_log;
mod crafting;
mod damaged_saves;
mod grants;
mod model;
mod odds;
mod pools_and_turns;
mod reach;
mod replay;
mod requirements;
mod saves;
mod support;
mod transactions;
mod travel;
mod trying_on;
mod units;
mod updates;
