//! The `panoply` command, and its [scenario] runner for a game's own tests.

mod commands;
mod report;
pub mod scenario;
mod schema;

/// Plumbing for the `panoply` binary. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::commands::main;
}

/// Has the manual's Rust compiled as a test. The file is a link, so that a package has it too.
#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
