//! Definitions and code, kept by name so that they can be compiled again.

use definition_kit::{Checker, Problem, Vocabulary};
use inventory_gas::__private::CompileGear;
use inventory_gas::{GearCatalog, GearCatalogBuilder};

use super::redirects::{Redirects, Renames};

/// All that content is compiled from. It refers to no file.
#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    pub(super) gear: GearCatalogBuilder,
    pub(super) declared_tags: Vec<String>,
    pub(super) renames: Renames,
    pub(super) game_version: String,
    pub(super) tolerates_missing_code: bool,
}

pub(super) struct Compiled {
    pub(super) catalog: GearCatalog,
    pub(super) redirects: Redirects,
}

impl Recipe {
    /// Returns the result, unless there is an error, and every problem.
    pub(super) fn compile(&self, vocabulary: &Vocabulary) -> (Option<Compiled>, Vec<Problem>) {
        let mut checker = Checker::new(vocabulary);
        if self.tolerates_missing_code {
            checker.tolerate_missing_code();
        }
        checker.at("declared_tags", |checker| {
            self.declared_tags.iter().for_each(|tag| checker.declare_tag(tag));
        });
        let catalog = self.gear.compile(&mut checker);
        let redirects = self.renames.compile(&mut checker, &catalog);
        match checker.finish() {
            Ok(warnings) => (Some(Compiled { catalog, redirects }), warnings),
            Err(problems) => (None, problems.iter().cloned().collect()),
        }
    }
}
