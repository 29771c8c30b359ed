//! The `panoply` command, and its [scenario] runner for a game's own tests.

mod commands;
mod report;
pub mod scenario;
mod schema;

#[doc(hidden)]
pub use commands::main;

/// Has the manual's Rust compiled as a test. The file is a link, so that a package has it too.
#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
