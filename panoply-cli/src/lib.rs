//! The `panoply` command, and its [scenario] runner for a game's own tests.

mod commands;
mod report;
pub mod scenario;
mod schema;

#[doc(hidden)]
pub use commands::main;
