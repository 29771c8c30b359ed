//! Definitions and code, kept by name so that they can be compiled again.

use std::fmt::{self, Write};

use definition_kit::{Checker, Problem, Vocabulary};
use inventory_gas::{GearCatalog, GearCatalogBuilder};

use super::redirects::{Redirects, Renames};

/// All that content is compiled from. It refers to no file.
#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    pub(super) gear: GearCatalogBuilder,
    pub(super) declared_tags: Vec<String>,
    pub(super) renames: Renames,
    pub(super) tolerates_missing_code: bool,
}

pub(super) struct Compiled {
    pub(super) catalog: GearCatalog,
    pub(super) redirects: Redirects,
}

impl Recipe {
    /// Tells different definitions apart by accident, not against design.
    pub(super) fn fingerprint(&self) -> u64 {
        struct Sum(crc32fast::Hasher, u32);

        impl Write for Sum {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.update(text.as_bytes());
                self.1 = self.1.wrapping_add(text.len() as u32);
                Ok(())
            }
        }

        let mut sum = Sum(crc32fast::Hasher::new(), 0);
        // Adding to a sum cannot fail.
        let _ = write!(sum, "{:?}", self.gear.definitions());
        u64::from(sum.1) << 32 | u64::from(sum.0.finalize())
    }

    /// Every problem, and the result unless one of them is an error.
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
