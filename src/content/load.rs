//! Takes a pack from its sources to compiled content.

use std::any::Any;
use std::sync::Arc;

use ability_system::{
    AbilityDef, ArchetypeDef, AttributeDef, AttributeSetDef, CurveDef, EffectDef,
};
use definition_kit::{Fragments, Vocabulary};
use gameplay_tags::__private::same_name;
use gameplay_tags::TagTable;
use inventory_core::{ItemDef, LayoutDef};
use inventory_gas::__private::{Containers, EquipIf, Grants, WeightAttribute};
use serde::de::DeserializeOwned;

use super::cursor::{Case, Cursor};
use super::format::{self, Document, PACK_KEYS};
use super::fragments::FragmentTypes;
use super::origins::Origins;
use super::recipe::Recipe;
use super::source::Source;
use super::tree::{Entry, Value};
use super::{Content, ContentError, Diagnostic, RedirectKind, Severity, import};

pub(super) fn load(
    sources: &[Source],
    fragment_types: &FragmentTypes,
    recipe: Recipe,
) -> Result<Content, ContentError> {
    let files: Vec<_> = sources.iter().flat_map(Source::open).collect();
    let documents: Vec<_> = files.iter().flatten().map(|f| (f, format::parse(f))).collect();

    let mut loader = Loader { recipe, fragment_types, origins: Origins::default() };
    for (file, document) in &documents {
        match document {
            Document::Pack(root) => loader.pack(&Cursor::root(file, root)),
            Document::AttributeTable(rows) => import::add_bases(
                &Cursor::root(file, rows),
                &mut loader.origins,
                &mut loader.recipe,
            ),
            Document::Other | Document::Malformed => {}
        }
    }
    let Loader { recipe, origins, .. } = loader;

    // With a whole file missing, every use of its names would be one more error.
    let is_whole = !files.iter().any(|file| file.as_ref().is_err_and(is_error))
        && !documents.iter().any(|(_, document)| matches!(document, Document::Malformed));
    let (compiled, problems) =
        if is_whole { recipe.compile(&Vocabulary::new()) } else { (None, Vec::new()) };
    let from_rust = origins.report(&problems);

    let from_files = files.iter().flat_map(|file| match file {
        Ok(file) => file.take_diagnostics(),
        Err(refusal) => vec![refusal.clone()],
    });
    let diagnostics: Vec<_> = from_files.chain(from_rust).collect();
    match compiled {
        Some(compiled) if !diagnostics.iter().any(is_error) => Ok(Content {
            catalog: compiled.catalog,
            recipe: Arc::new(recipe),
            redirects: Arc::new(compiled.redirects),
            warnings: diagnostics.into(),
            fingerprint: Default::default(),
        }),
        _ => Err(ContentError::new(diagnostics)),
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

/// Adds the definitions of trees to a recipe. One that cannot be read at all gets a stand-in, so
/// that those that name it are not blamed.
struct Loader<'tree> {
    recipe: Recipe,
    fragment_types: &'tree FragmentTypes,
    origins: Origins<'tree>,
}

impl<'tree> Loader<'tree> {
    fn pack(&mut self, root: &Cursor<'tree, '_>) {
        // `[Items.a]` and `[items.b]` are both welcome.
        root.refuse_repeats(Case::Matters);
        for entry in root.table("a table of `items`, `effects` and so on") {
            let Some(key) = root.recognize(entry, PACK_KEYS.into_iter()) else { continue };
            let table = root.at(entry);
            match key {
                "declared_tags" => self.declared_tags(&table),
                "attribute_sets" => self.each(&table, key, "attribute set", Self::attribute_set),
                "curves" => self.each(&table, key, "curve", Self::curve),
                "effects" => self.each(&table, key, "effect", Self::effect),
                "abilities" => self.each(&table, key, "ability", Self::ability),
                "containers" => self.each(&table, key, "container", Self::layout),
                "items" => self.each(&table, key, "item", Self::item),
                "item_sets" => self.each(&table, key, "item set", Self::item_set),
                "actors" => self.each(&table, key, "actor", Self::archetype),
                "redirects" => self.redirects(&table),
                // `$schema` is for editors.
                _ => {}
            }
        }
    }

    fn each(
        &mut self,
        table: &Cursor<'tree, '_>,
        key: &str,
        kind: &str,
        define: fn(&mut Self, &str, &Cursor),
    ) {
        for entry in table.table(&format!("a table that has each {kind} under its name")) {
            if self.origins.claim(key, kind, table, entry) {
                define(self, &entry.key, &table.at(entry));
            }
        }
    }

    fn attribute_set(&mut self, name: &str, at: &Cursor) {
        at.refuse_repeats(Case::Ignored);
        let mut set = AttributeSetDef::new();
        for entry in at.table("a table of attributes, such as { Armor = 0 }") {
            let attribute: AttributeDef = at.at(entry).read().unwrap_or_default();
            set = set.attribute(&entry.key, attribute);
        }
        self.recipe.gear.abilities().attribute_set(name, set);
    }

    fn curve(&mut self, name: &str, at: &Cursor) {
        let curve = at.read().unwrap_or_else(|| CurveDef::new([(0.0, 0.0)]));
        self.recipe.gear.abilities().curve(name, curve);
    }

    fn effect(&mut self, name: &str, at: &Cursor) {
        let mut effect: EffectDef = at.read_except(&["fragments"]).unwrap_or_default();
        self.fragment_types.attach(at, effect.fragments_mut());
        self.recipe.gear.abilities().effect(name, effect);
    }

    fn ability(&mut self, name: &str, at: &Cursor) {
        let mut ability: AbilityDef = at.read_except(&["fragments"]).unwrap_or_default();
        self.fragment_types.attach(at, ability.fragments_mut());
        self.recipe.gear.abilities().ability(name, ability);
    }

    fn layout(&mut self, name: &str, at: &Cursor) {
        let layout = at.read_except(&["weight_attribute", "fragments"]);
        let mut layout = layout.unwrap_or_else(|| LayoutDef::new("Container", 0));
        attach::<WeightAttribute>(at, "weight_attribute", layout.fragments_mut());
        self.fragment_types.attach(at, layout.fragments_mut());
        self.recipe.gear.inventory().layout(name, layout);
    }

    fn item(&mut self, name: &str, at: &Cursor) {
        let item = at.read_except(&["grants", "equip_if", "fragments"]);
        let mut item: ItemDef = item.unwrap_or_default();
        attach::<Grants>(at, "grants", item.fragments_mut());
        attach::<EquipIf>(at, "equip_if", item.fragments_mut());
        self.fragment_types.attach(at, item.fragments_mut());
        self.recipe.gear.inventory().item(name, item);
    }

    fn item_set(&mut self, name: &str, at: &Cursor) {
        if let Some(set) = at.read() {
            self.recipe.gear.item_set(name, set);
        }
    }

    fn archetype(&mut self, name: &str, at: &Cursor) {
        let archetype = at.read_except(&["containers", "fragments"]);
        let mut archetype: ArchetypeDef = archetype.unwrap_or_default();
        attach::<Containers>(at, "containers", archetype.fragments_mut());
        self.fragment_types.attach(at, archetype.fragments_mut());
        self.recipe.gear.abilities().archetype(name, archetype);
    }

    fn declared_tags(&mut self, list: &Cursor) {
        if !matches!(list.node.value, Value::List(_)) {
            list.refuse("a list of tags");
        }
        // The lists of all files become one, so a malformed tag is caught while its place is known.
        let scratch = TagTable::new();
        for element in list.elements() {
            let Some(tag) = element.read::<String>() else { continue };
            match scratch.intern(tag.as_str()) {
                Ok(_) => self.recipe.declared_tags.push(tag),
                Err(error) => list.file.report(element.error(error.to_string())),
            }
        }
    }

    fn redirects(&mut self, kinds: &Cursor<'tree, '_>) {
        kinds.refuse_repeats(Case::Matters);
        for entry in kinds.table("a table such as { items = { old = \"new\" } }") {
            let key = kinds.recognize(entry, RedirectKind::KEYS.iter().map(|&(key, _)| key));
            let found = RedirectKind::KEYS.into_iter().find(|&(other, _)| Some(other) == key);
            let Some((key, kind)) = found else { continue };
            let (renames, table) = (kinds.at(entry), format!("redirects.{key}"));
            for rename in renames.table("a table such as { old = \"new\" }") {
                if let Some(new) = renames.at(rename).read::<String>()
                    && !self.is_restated(&table, rename, &new)
                    && self.origins.claim(&table, "redirect of", &renames, rename)
                {
                    self.recipe.renames.add(kind, &rename.key, &new);
                }
            }
        }
    }

    /// Unreal's tag lists often repeat each other's redirects.
    fn is_restated(&self, table: &str, rename: &Entry, new: &str) -> bool {
        let first = self.origins.get(table, &rename.key);
        first.and_then(|first| first.entry.node.text()).is_some_and(|other| same_name(other, new))
    }
}

/// Attaches the value of a key that the definition's own crate does not know.
fn attach<T: DeserializeOwned + Any + Send + Sync>(at: &Cursor, key: &str, to: &mut Fragments) {
    if let Some(fragment) = at.get(key).and_then(|value| value.read::<T>()) {
        to.insert(fragment);
    }
}
