//! Definitions and code, kept by name so that they can be compiled again.

use std::cell::OnceCell;

use definition_kit::{Checker, Problem, Vocabulary};
use inventory_gas::__private::CompileGear;
use inventory_gas::{GearCatalog, GearCatalogBuilder};

use super::redirects::{RedirectKind, Redirects, Renames};

/// All that content is compiled from. It refers to no file.
#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    pub(super) gear: GearCatalogBuilder,
    pub(super) declared_tags: Vec<String>,
    pub(super) renames: Renames,
    pub(super) game_version: String,
    pub(super) tolerates_missing_code: bool,
    pub(super) keeps_listing: bool,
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
        let redirects = self.renames.compile(&mut checker);
        checker.at("declared_tags", |checker| {
            self.declared_tags.iter().for_each(|tag| checker.declare_tag(tag));
        });
        let catalog = self.gear.compile(&mut checker);
        self.renames.check(&mut checker, &redirects, &catalog);
        match checker.finish() {
            Ok(warnings) => (Some(Compiled { catalog, redirects }), warnings),
            Err(problems) => (None, problems.iter().cloned().collect()),
        }
    }
}

/// The names that are built in or defined in Rust. They are found only if one is asked for.
pub(super) struct RustNames<'a> {
    recipe: &'a Recipe,
    catalog: OnceCell<GearCatalog>,
}

impl<'a> RustNames<'a> {
    /// `recipe` has nothing from any file.
    pub(super) fn of(recipe: &'a Recipe) -> Self {
        Self { recipe, catalog: OnceCell::new() }
    }

    /// Whether `table`, such as `items`, has this name.
    pub(super) fn has(&self, table: &str, name: &str) -> bool {
        let compile = || self.recipe.gear.compile(&mut Checker::new(&Vocabulary::new()));
        let catalog = self.catalog.get_or_init(compile);
        match RedirectKind::KEYS.into_iter().find(|&(key, _)| key == table) {
            // Its redirects are also for the names that actors give to containers.
            Some((_, RedirectKind::Container)) => catalog.inventory().layouts().id(name).is_some(),
            Some((_, kind)) => kind.is_known(name, catalog),
            None => false,
        }
    }
}
