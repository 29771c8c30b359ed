//! Names to ids and back, for Panoply's two stores. With it, items and effects are defined, checked
//! and written down in one way, without knowing of each other.
//!
//! - A [`Vocabulary`] gives names their ids, and [`Definitions`] holds what they name.
//! - A [`Checker`] collects every [`Problem`] of a compilation, each with its [`KeyPath`].
//! - [`Fragments`] and [`Data`] carry a game's own types, on definitions and in state.
//! - [`Random`] is the one seeded generator.
//! - [`saved`] and [`json`] write state by name, and read it back.
//!
//! A game does not depend on this crate. The other crates re-export what it needs, and the rest may
//! change in any release.

mod builder;
mod checker;
mod data;
mod definitions;
mod fragments;
pub mod json;
mod log;
mod problem;
mod random;
pub mod saved;
mod visibility;
mod vocabulary;

pub use checker::Checker;
pub use data::{Data, DataError};
pub use definitions::{Definitions, UnknownName, nearest};
pub use fragments::Fragments;
pub use problem::{KeyPath, Problem, Problems, Segment, Severity};
pub use random::Random;
pub use visibility::Visibility;
pub use vocabulary::{ValueName, Vocabulary};

/// Plumbing on the types that other crates re-export, kept out of a game's sight.
#[doc(hidden)]
pub mod __private {
    pub use crate::definitions::{Define, NewUnknownName};
    pub use crate::log::{Bookmark, Log};
    pub use crate::problem::{Advise, Segments};
    pub use crate::saved::reader::NewInconsistent;
}
