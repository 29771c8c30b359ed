//! The `panoply` command, and its [scenario] runner for a game's own tests.

// Without the command, parts of the prompt and the simulation are left with no caller.
#![cfg_attr(not(feature = "command"), allow(dead_code, unused_imports))]

#[cfg(feature = "command")]
mod commands;
mod report;
pub mod scenario;
#[cfg(feature = "command")]
mod schema;
#[cfg(feature = "command")]
mod spreadsheet;

/// Plumbing for the `panoply` binary. It may change in any release.
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod __private {
    pub use crate::commands::main;
}

/// Has the manual's Rust compiled as a test. The file is a link, so that a package has it too.
#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
