//! Gathers sources, definitions and code.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use ability_system::{
    AbilityDef, ArchetypeDef, AttributeHooks, AttributeSetDef, Behavior, CurveDef, CustomMagnitude,
    EffectDef, Execution, Requirement,
};
use inventory_core::{AffixDef, CapacityProvider, ContainerRule, ItemDef, LayoutDef, RarityDef};
use inventory_gas::{ItemSetDef, LootDef, RecipeDef, SourceResolver};
use serde::de::DeserializeOwned;

use super::format::Format;
use super::fragments::FragmentTypes;
use super::recipe::Recipe;
use super::source::Source;
use super::{Content, ContentError, RedirectKind, load};

/// Collects sources, definitions and the game's code, in any order, to build [`Content`].
///
/// Nothing is read before [`build`](Self::build), so building again picks up edited files. A
/// builder with the game's code registered can be cloned for each pack.
///
/// ```
/// # use panoply::Content;
/// #[derive(serde::Deserialize)]
/// struct Price(u32);
///
/// let content = Content::builder()
///     .fragment::<Price>("price")
///     .toml("shop.toml", "items.torch.fragments.price = 3")
///     .build()?;
///
/// let (_, torch) = content.catalog().inventory().items().find("torch")?;
/// assert_eq!(torch.fragments().get::<Price>().map(|price| price.0), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ContentBuilder {
    sources: Vec<Source>,
    fragment_types: FragmentTypes,
    pub(super) recipe: Recipe,
}

impl ContentBuilder {
    /// A builder that has only the built-in health and stamina.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every source, then checks and compiles everything. The error holds all mistakes.
    pub fn build(&self) -> Result<Content, ContentError> {
        load::load(&self.sources, &self.fragment_types, &self.recipe)
    }

    /// Adds a file, or a folder that is read recursively in name order. In a folder, whatever is
    /// hidden or is not content is passed over.
    pub fn path(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.sources.push(Source::Path(path.as_ref().into()));
        self
    }

    /// Adds a file that the game has read itself, from an archive or an engine's assets. `path`
    /// tells its format, and diagnostics give it.
    pub fn file(&mut self, path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) -> &mut Self {
        let (path, bytes) = (path.as_ref().into(), bytes.into());
        self.sources.push(Source::Bytes { path, bytes, is_from_folder: false });
        self
    }

    /// Adds a [file](Self::file) that the game has found by listing a folder, and has chosen by
    /// [`is_pack_file`](super::is_pack_file). A save or another tool's JSON is passed over.
    pub fn found_file(&mut self, path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) -> &mut Self {
        let (path, bytes) = (path.as_ref().into(), bytes.into());
        self.sources.push(Source::Bytes { path, bytes, is_from_folder: true });
        self
    }

    /// Adds TOML. Diagnostics give `name` as its file.
    pub fn toml(&mut self, name: &str, text: &str) -> &mut Self {
        self.toml_at(name, 1, text)
    }

    /// Adds TOML that starts at `first_line` (from 1) of the file `name`.
    pub fn toml_at(&mut self, name: &str, first_line: usize, text: &str) -> &mut Self {
        self.text(Format::Toml, name, first_line, text)
    }

    /// Adds JSON. Diagnostics give `name` as its file.
    pub fn json(&mut self, name: &str, text: &str) -> &mut Self {
        self.text(Format::Json, name, 1, text)
    }

    fn text(&mut self, format: Format, name: &str, first_line: usize, text: &str) -> &mut Self {
        self.sources.push(Source::Text {
            format,
            name: name.into(),
            first_line,
            text: text.into(),
        });
        self
    }

    /// Defines an item.
    pub fn item(&mut self, name: &str, item: ItemDef) -> &mut Self {
        self.recipe.gear.inventory().item(name, item);
        self
    }

    /// Defines an affix.
    pub fn affix(&mut self, name: &str, affix: AffixDef) -> &mut Self {
        self.recipe.gear.inventory().affix(name, affix);
        self
    }

    /// Defines a rarity.
    pub fn rarity(&mut self, name: &str, rarity: RarityDef) -> &mut Self {
        self.recipe.gear.inventory().rarity(name, rarity);
        self
    }

    /// Defines a loot table.
    pub fn loot(&mut self, name: &str, table: LootDef) -> &mut Self {
        self.recipe.gear.loot(name, table);
        self
    }

    /// Defines a recipe.
    pub fn recipe(&mut self, name: &str, recipe: RecipeDef) -> &mut Self {
        self.recipe.gear.recipe(name, recipe);
        self
    }

    /// Defines a container layout.
    pub fn layout(&mut self, name: &str, layout: LayoutDef) -> &mut Self {
        self.recipe.gear.inventory().layout(name, layout);
        self
    }

    /// Defines an attribute set.
    pub fn attribute_set(&mut self, name: &str, set: AttributeSetDef) -> &mut Self {
        self.recipe.gear.abilities().attribute_set(name, set);
        self
    }

    /// Defines a curve.
    pub fn curve(&mut self, name: &str, curve: CurveDef) -> &mut Self {
        self.recipe.gear.abilities().curve(name, curve);
        self
    }

    /// Defines an effect.
    pub fn effect(&mut self, name: &str, effect: EffectDef) -> &mut Self {
        self.recipe.gear.abilities().effect(name, effect);
        self
    }

    /// Defines an ability.
    pub fn ability(&mut self, name: &str, ability: AbilityDef) -> &mut Self {
        self.recipe.gear.abilities().ability(name, ability);
        self
    }

    /// Defines what actors can be spawned from.
    pub fn archetype(&mut self, name: &str, archetype: ArchetypeDef) -> &mut Self {
        self.recipe.gear.abilities().archetype(name, archetype);
        self
    }

    /// Defines an item set.
    pub fn item_set(&mut self, name: &str, set: ItemSetDef) -> &mut Self {
        self.recipe.gear.item_set(name, set);
        self
    }

    /// Declares tags. Once any is declared, using one that is not is an error.
    pub fn declare_tags(&mut self, names: impl IntoIterator<Item: Into<String>>) -> &mut Self {
        self.recipe.declared_tags.extend(names.into_iter().map(Into::into));
        self
    }

    /// Says that what older saves call `old` is now called `new`.
    pub fn redirect(&mut self, kind: RedirectKind, old: &str, new: &str) -> &mut Self {
        self.recipe.renames.add(kind, old, new);
        self
    }

    /// Sets the game's own version. A server refuses a client with another, as `content_mismatch`.
    ///
    /// The handshake compares definitions by itself, but cannot see the game's code or fragments.
    /// Change the version when a change to those must keep older clients out.
    pub fn game_version(&mut self, version: &str) -> &mut Self {
        self.recipe.game_version = version.into();
        self
    }

    /// Reads `fragments.<name>` of any definition as a `T`, and attaches that to the definition.
    ///
    /// Its mistakes are reported like any other, including a key that `T` does not have. A
    /// definition holds one fragment of each type, so give each name a type of its own. Fragments
    /// with no type registered are kept in [`NamedFragments`](super::NamedFragments).
    pub fn fragment<T: DeserializeOwned + Any + Send + Sync>(&mut self, name: &str) -> &mut Self {
        self.fragment_types.register::<T>(name);
        self
    }

    /// Registers code for a capacity written as `{ <name> = "argument" }`.
    pub fn provider(&mut self, name: &str, code: impl CapacityProvider) -> &mut Self {
        self.recipe.gear.inventory().provider(name, code);
        self
    }

    /// Registers code for a container's `rules`.
    pub fn rule(&mut self, name: &str, code: impl ContainerRule) -> &mut Self {
        self.recipe.gear.inventory().rule(name, code);
        self
    }

    /// Adds a rule to every container. It is asked before the container's own.
    pub fn rule_everywhere(&mut self, code: impl ContainerRule) -> &mut Self {
        self.recipe.gear.inventory().rule_everywhere(code);
        self
    }

    /// Registers code for `{ custom = "name" }`.
    pub fn magnitude(&mut self, name: &str, code: impl CustomMagnitude) -> &mut Self {
        self.recipe.gear.abilities().magnitude(name, code);
        self
    }

    /// Registers code for an effect's `executions`.
    pub fn execution(&mut self, name: &str, code: impl Execution) -> &mut Self {
        self.recipe.gear.abilities().execution(name, code);
        self
    }

    /// Registers code for an effect's `can_apply`.
    pub fn requirement(&mut self, name: &str, code: impl Requirement) -> &mut Self {
        self.recipe.gear.abilities().requirement(name, code);
        self
    }

    /// Registers code for an ability's `behavior`.
    pub fn behavior(&mut self, name: &str, code: impl Behavior) -> &mut Self {
        self.recipe.gear.abilities().behavior(name, code);
        self
    }

    /// Adds hooks to an attribute set. Several run in the order they were added.
    pub fn hooks(&mut self, set: &str, code: impl AttributeHooks) -> &mut Self {
        self.recipe.gear.abilities().hooks(set, code);
        self
    }

    /// Registers code that resolves source objects to the game's own types.
    pub fn resolver(&mut self, code: impl SourceResolver) -> &mut Self {
        self.recipe.gear.resolver(code);
        self
    }

    /// Gives a warning, and not an error, where content names code that is not registered. This is
    /// for tools that run without the game.
    pub fn tolerate_missing_code(&mut self) -> &mut Self {
        self.recipe.tolerates_missing_code = true;
        self
    }
}
