//! The `panoply` command, and its [scenario] runner for a game's own tests.

mod commands;
mod report;
pub mod scenario;
mod schema;

#[doc(hidden)]
pub use commands::main;

/// Has the manual's Rust compiled as a test.
#[cfg(doctest)]
#[doc = include_str!("../../docs/scenarios.md")]
struct Manual;
