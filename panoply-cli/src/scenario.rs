//! Scenarios: one command a line, played against a realm, with what should come of them.
//!
//! ```
//! use panoply::Content;
//! use panoply_cli::scenario::{Runner, Scenario};
//!
//! let scenario = Scenario::parse(
//!     "bite.scenario",
//!     r#"
//!     +++
//!     actors.rat.attribute_sets = ["Health"]
//!     +++
//!     spawn rat rat
//!     apply rat damage Damage=30
//!     expect attr rat Health = 70
//!     get events rat damage_received
//!     "#,
//! )?;
//!
//! // A game registers its own code with this builder.
//! let runner = Runner::new(Content::builder());
//! let mut printed = Vec::new();
//! runner.run(&scenario, &mut printed)?;
//! assert_eq!(printed, b"1\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `words` splits a line, `parse` makes a `statement` of the words, and a `session` carries that out
// on its `world`. The `runner` does so for each line of a file, in the order that a `cursor` gives.
pub(crate) mod answer;
mod clients;
mod comparison;
mod console;
mod cursor;
mod error;
pub(crate) mod labels;
pub(crate) mod parse;
mod query;
pub(crate) mod rewind;
mod runner;
mod saves;
pub(crate) mod session;
pub(crate) mod stage;
pub(crate) mod statement;
pub(crate) mod syntax;
pub(crate) mod variables;
mod words;
pub(crate) mod world;

use std::path::{Path, PathBuf};

pub use console::{Console, Reply};
pub use error::{ErrorKind, Failure, ScenarioError};
pub(crate) use error::{Fault, Refusal, Warning};
use parse::Step;
pub use runner::Runner;
use variables::Setting;
use walkdir::{DirEntry, WalkDir};

/// A well-formed scenario, ready for a [`Runner`].
#[derive(Clone, Debug)]
pub struct Scenario {
    path: PathBuf,
    steps: Vec<Step>,
}

impl Scenario {
    /// Reads a file, in any encoding that content may have.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let path = path.as_ref();
        Self::parse(path, &Self::read(path)?)
    }

    pub(crate) fn read(path: &Path) -> Result<String, ScenarioError> {
        panoply::__private::read_text(path).map_err(|cause| {
            let advice = cause.help().map(|help| format!("; {help}")).unwrap_or_default();
            let failure = Failure::new(ErrorKind::Io, format!("{}{advice}", cause.message()));
            let failure = cause.line().into_iter().fold(failure, |it, line| it.at(line, ""));
            ScenarioError::new(path, vec![failure])
        })
    }

    /// Reads text as if it were the file at `path`: messages name that, and the paths in the
    /// scenario start from its folder. The error has every malformed line.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self, ScenarioError> {
        Self::parse_with(path.as_ref(), text, &[])
    }

    /// As [`parse`](Self::parse), with other words for some of its `let`s.
    pub(crate) fn parse_with(
        path: &Path,
        text: &str,
        settings: &[Setting],
    ) -> Result<Self, ScenarioError> {
        let steps =
            parse::file(text, settings).map_err(|failures| ScenarioError::new(path, failures))?;
        Ok(Self { path: path.into(), steps })
    }

    /// The `.scenario` files under a folder, in name order, without hidden ones. A path that is
    /// not a folder gives itself.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, ScenarioError> {
        let path = path.as_ref();
        if !path.is_dir() {
            return Ok(vec![path.into()]);
        }
        let is_visible = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut found = Vec::new();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let file = entry.map_err(|cause| ScenarioError::unreadable(path, cause))?.into_path();
            let extension = file.extension().unwrap_or_default();
            if extension.eq_ignore_ascii_case("scenario") && !file.is_dir() {
                found.push(file);
            }
        }
        Ok(found)
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }
}
