//! Content packs: definitions in TOML, JSON, spreadsheets and Unreal's files, checked and compiled.
//!
//! ```
//! use panoply::Content;
//!
//! let error = Content::from_toml("[effects.stunned]\ndurration = 2").unwrap_err();
//! let mistake = &error.diagnostics()[0];
//! assert_eq!(mistake.line(), Some(2));
//! assert_eq!(mistake.key_path(), Some("effects.stunned.durration"));
//! assert_eq!(mistake.help(), Some("did you mean `duration`?"));
//! ```

// A pack goes through these modules in turn. `source` finds and decodes its files. `format` parses
// each to a `tree`, and hands spreadsheets and Unreal's files to `import`. `load` walks the trees
// with a `cursor`, and adds their definitions to a `recipe`, after merging in their `templates`. When
// that is compiled, `trace` finds the line of each problem among the `origins`.
mod builder;
mod cell_starts;
mod cursor;
mod deserialize;
mod diagnostic;
mod error;
mod file;
mod fingerprint;
mod format;
mod fragments;
mod import;
pub(crate) mod listing;
mod load;
mod mismatch;
mod origins;
mod recipe;
mod redirects;
pub(crate) mod source;
mod templates;
mod trace;
mod tree;
mod untyped;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use builder::ContentBuilder;
pub use definition_kit::Severity;
use definition_kit::Vocabulary;
pub use diagnostic::Diagnostic;
pub use error::ContentError;
pub use fragments::NamedFragments;
use inventory_gas::__private::CompileGear;
use inventory_gas::GearCatalog;
use recipe::Recipe;
pub use redirects::RedirectKind;
pub(crate) use redirects::Redirects;
pub use source::is_pack_file;

/// A game's definitions and code, checked and compiled. It never changes, and a clone is cheap.
#[derive(Clone)]
pub struct Content {
    catalog: GearCatalog,
    recipe: Arc<Recipe>,
    redirects: Arc<Redirects>,
    warnings: Arc<[Diagnostic]>,
    fingerprint: OnceLock<u64>,
    /// Only a tool asks for it.
    listing: Option<Arc<listing::Listing>>,
    /// It only stands in for a pack that has yet to load.
    pub(crate) is_stand_in: bool,
}

impl Content {
    /// Reads a pack: a file, or a folder read recursively in name order.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ContentError> {
        Self::builder().path(path).build()
    }

    /// Reads a pack that is one piece of TOML.
    pub fn from_toml(text: &str) -> Result<Self, ContentError> {
        Self::builder().toml("<toml>", text).build()
    }

    /// Starts content that has several sources, definitions built in Rust, or the game's code.
    pub fn builder() -> ContentBuilder {
        ContentBuilder::new()
    }

    /// The compiled definitions.
    #[inline]
    pub fn catalog(&self) -> &GearCatalog {
        &self.catalog
    }

    /// Things that are allowed but are probably mistakes, in the order of the files.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The same definitions and code, with ids from other name tables. No file is read again.
    pub(crate) fn recompile(&self, vocabulary: &Vocabulary) -> Result<Self, ContentError> {
        match self.recipe.compile(vocabulary) {
            (Some(compiled), _) => Ok(Self { catalog: compiled.catalog, ..self.clone() }),
            (None, problems) => {
                Err(ContentError::new(problems.iter().map(Diagnostic::of_problem).collect()))
            }
        }
    }

    /// A hash of the definitions and the game's version, which a server and a client compare.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let Recipe { gear, game_version, renames, .. } = &*self.recipe;
            fingerprint::of(&(gear.definitions(), game_version, renames.of_tags()))
        })
    }

    /// What old names have become.
    pub(crate) fn redirects(&self) -> &Redirects {
        &self.redirects
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Content")
            .field("items", &self.catalog.inventory().items().iter().count())
            .field("effects", &self.catalog.abilities().effects().iter().count())
            .field("warnings", &self.warnings.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use ability_system::__private::ReferToAbilities;

    use super::*;

    #[test]
    fn recompiled_content_keeps_the_ids_of_the_other_name_tables() {
        let old = Content::from_toml("items = { axe = {}, bow = {} }").unwrap();
        let new = Content::from_toml("items = { bow = {} }\nredirects.items.axe = 'bow'").unwrap();
        let new = new.recompile(old.catalog().abilities().vocabulary()).unwrap();

        let bow = |content: &Content| content.catalog().inventory().items().id("bow");
        assert_eq!(bow(&new), bow(&old));
        assert_eq!(new.redirects().get(RedirectKind::Item, "axe"), Some("bow"));
    }
}
