//! What Panoply's catalogs share, so that items and effects are defined, checked and extended in
//! one way without knowing of each other.
//!
//! - A [`Vocabulary`] gives names their ids, and [`Definitions`] holds what they name.
//! - A [`Checker`] collects every [`Problem`] of a compilation, each with its [`KeyPath`].
//! - [`Fragments`] and [`Data`] carry a game's own types, on definitions and in saved state.
//! - [`saved`] turns ids into names for a save, and back.

mod builder;
mod checker;
mod data;
mod definitions;
mod fragments;
#[doc(hidden)]
pub mod json;
mod problem;
#[doc(hidden)]
pub mod saved;
mod visibility;
mod vocabulary;

pub use checker::Checker;
pub use data::{Data, DataError};
pub use definitions::{Definitions, UnknownName, nearest};
pub use fragments::Fragments;
pub use problem::{KeyPath, Problem, Problems, Segment, Severity};
pub use visibility::Visibility;
pub use vocabulary::{ValueName, Vocabulary};
