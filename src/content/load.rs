//! Takes a pack from its sources to compiled content.

use std::any::Any;
use std::mem;
use std::sync::Arc;

use ability_system::{
    AbilityDef, ArchetypeDef, AttributeDef, AttributeSetDef, CurveDef, EffectDef,
};
use definition_kit::{Fragments, KeyPath, Vocabulary};
use gameplay_tags::__private::same_name;
use gameplay_tags::TagTable;
use inventory_core::{AffixDef, ItemDef, LayoutDef, RarityDef};
use inventory_gas::__private::{
    Bonuses, BuiltFrom, Containers, Contents, EquipIf, Grants, ItemPrice, ModifiesHost,
    ModifiesItem, Requires, StartingItems, Stats, WeightAttribute,
};
use inventory_gas::ShopDef;
use serde::de::DeserializeOwned;

use super::cursor::{Case, Cursor, Part, UNKNOWN_KEY};
use super::format::{self, Document, PACK_KEYS};
use super::fragments::FragmentTypes;
use super::import::Readings;
use super::listing::Listing;
use super::origins::{Origin, Origins};
use super::recipe::{Recipe, RustNames};
use super::source::Source;
use super::templates::{self, Family, Heirs, Table};
use super::tree::{Entry, Value};
use super::{Content, ContentError, Diagnostic, RedirectKind, Severity, import, trace};

pub(super) fn load(
    sources: &[Source],
    fragment_types: &FragmentTypes,
    from_rust: &Recipe,
) -> Result<Content, ContentError> {
    let files: Vec<_> = sources.iter().flat_map(Source::open).collect();
    let documents: Vec<_> = files.iter().flatten().map(|f| (f, format::parse(f))).collect();

    // With a whole file missing, every use of its names would be one more error.
    let is_whole = !files.iter().any(|file| file.as_ref().is_err_and(is_error))
        && !documents.iter().any(|(_, document)| matches!(document, Document::Malformed));

    let readings = Readings::of(&documents, is_whole);
    let mut loader = Loader::new(from_rust.clone(), fragment_types);
    let mut attribute_tables = Vec::new();
    for (position, (file, document)) in documents.iter().enumerate() {
        let reading = readings.get(position);
        match document {
            Document::Pack(root) => loader.pack(&Cursor::root(file, root)),
            Document::Definitions { pack, trials } => {
                loader.pack(&Cursor::root(file, pack));
                // A trial has no name and no values, so only what is said about its heading is true.
                let about_a_heading = |it: Diagnostic| {
                    it.message().starts_with(UNKNOWN_KEY).then(|| it.under(&KeyPath::default()))
                };
                file.keep_reports(about_a_heading, || {
                    let no_types = FragmentTypes::default();
                    Loader::new(Recipe::default(), &no_types).pack(&Cursor::root(file, trials));
                });
            }
            Document::CurveTable(root, keys) => {
                let Loader { origins, recipe, listing, .. } = &mut loader;
                let table = (&Cursor::root(file, root), keys.take());
                import::add_curves(table, reading, origins, recipe, listing);
            }
            Document::AttributeTable(rows) => {
                attribute_tables.push((Cursor::root(file, rows), reading));
            }
            Document::EmptyTable | Document::Other | Document::Malformed => {}
        }
    }
    let heirs = loader.merge_templates(is_whole.then_some(&RustNames::of(from_rust)));
    let Loader { mut recipe, mut origins, mut listing, .. } = loader;
    // These come last, because they add to sets and archetypes from any file.
    if is_whole {
        import::add_bases(&attribute_tables, &heirs, &mut origins, &mut recipe);
    }
    if let Some(listing) = &mut listing {
        let of_sets = attribute_tables.iter().filter(|(_, it)| it.is_none_or(|it| !it.has_actor()));
        of_sets.for_each(|(rows, _)| listing.add_bases(rows.node));
    }

    let (compiled, problems) =
        if is_whole { recipe.compile(&Vocabulary::new()) } else { (None, Vec::new()) };
    let without_file = trace::report(&problems, &origins, &heirs);

    let from_files = files.iter().flat_map(|file| match file {
        Ok(file) => file.take_diagnostics(),
        Err(refusal) => vec![refusal.clone()],
    });
    let diagnostics: Vec<_> = from_files.chain(without_file).collect();
    match compiled {
        Some(compiled) if !diagnostics.iter().any(is_error) => Ok(Content {
            catalog: compiled.catalog,
            recipe: Arc::new(recipe),
            redirects: Arc::new(compiled.redirects),
            warnings: diagnostics.into(),
            fingerprint: Default::default(),
            listing: listing.map(Arc::new),
            is_stand_in: false,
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
    waiting: Vec<Waiting<'tree>>,
    listing: Option<Listing>,
}

/// Reads a definition, and adds it to the recipe under a name.
type Define<'tree> = fn(&mut Loader<'tree>, &str, &Cursor);

/// The definitions of a table from the first that uses templates on. A template may be in a later
/// file, so they are defined last, in the order they were written.
struct Waiting<'tree> {
    table: Table,
    define: Define<'tree>,
    definitions: Vec<Origin<'tree>>,
}

impl<'tree> Loader<'tree> {
    fn new(recipe: Recipe, fragment_types: &'tree FragmentTypes) -> Self {
        let listing = recipe.keeps_listing.then(Listing::default);
        Self { recipe, fragment_types, origins: Origins::default(), waiting: Vec::new(), listing }
    }

    /// Lists a definition that has been read, by when its cells have their types.
    fn list(&mut self, table: &str, definition: &Entry) {
        self.listing.iter_mut().for_each(|listing| listing.add(table, definition));
    }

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
                "effects" => self.extensible(&table, key, "effect", Self::effect),
                "abilities" => self.extensible(&table, key, "ability", Self::ability),
                "containers" => self.extensible(&table, key, "container", Self::layout),
                "items" => self.extensible(&table, key, "item", Self::item),
                "affixes" => self.extensible(&table, key, "affix", Self::affix),
                "rarities" => self.each(&table, key, "rarity", Self::rarity),
                "loot" => self.each(&table, key, "loot table", Self::loot),
                "recipes" => self.each(&table, key, "recipe", Self::crafting_recipe),
                "item_sets" => self.each(&table, key, "item set", Self::item_set),
                "actors" => self.extensible(&table, key, "actor", Self::archetype),
                "redirects" => self.redirects(&table),
                // `tables` has been read already, and `$schema` is for editors.
                _ => {}
            }
            self.listing.iter_mut().for_each(|listing| listing.add_settings(key, &entry.node));
        }
    }

    fn each(&mut self, table: &Cursor<'tree, '_>, key: &str, kind: &str, define: Define<'tree>) {
        for entry in table.table(&format!("a table that has each {kind} under its name")) {
            if self.origins.claim(key, kind, table, entry) {
                define(self, &entry.key, &table.at(entry));
                self.list(key, entry);
            }
        }
    }

    /// Like [`each`](Self::each), for a table whose definitions take `extends` and `abstract`.
    fn extensible(
        &mut self,
        table: &Cursor<'tree, '_>,
        key: &'static str,
        kind: &'static str,
        define: Define<'tree>,
    ) {
        for entry in table.table(&format!("a table that has each {kind} under its name")) {
            if !self.origins.claim(key, kind, table, entry) {
                continue;
            }
            let origin = Origin { file: table.file, entry };
            if let Some(waiting) = self.waiting.iter_mut().find(|it| it.table.key == key) {
                waiting.definitions.push(origin);
            } else if templates::are_used_by(entry) {
                let table = Table { key, kind };
                self.waiting.push(Waiting { table, define, definitions: vec![origin] });
            } else {
                define(self, &entry.key, &table.at(entry).as_part(Part::Whole));
                self.list(key, entry);
            }
        }
    }

    /// Defines all that is waiting. There is no `in_rust` if a file of the pack is missing.
    fn merge_templates(&mut self, in_rust: Option<&RustNames>) -> Heirs<'tree> {
        let mut heirs = Heirs::default();
        for Waiting { table, define, definitions } in mem::take(&mut self.waiting) {
            let family = Family::of(table, &definitions, &self.origins, in_rust);
            // Proofreading defines each member too, so it is given a recipe to spoil.
            let recipe = mem::take(&mut self.recipe);
            family.proofread(|name, at| define(self, name, at));
            self.recipe = recipe;
            heirs.count(&family);

            for origin @ Origin { file, entry } in definitions {
                let mut define = |at: Cursor| define(self, &entry.key, &at.as_part(Part::Whole));
                if !templates::are_used_by(entry) {
                    origin.visit(table.key, define);
                    self.list(table.key, entry);
                } else if family.is_abstract(&entry.key) {
                    heirs.add_abstract(table, &entry.key);
                } else {
                    let heir = heirs.merge(origin, family.lineage(&entry.key));
                    Cursor::visit(file, table.key, &heir.merged, &mut define);
                    self.list(table.key, &heir.merged);
                    heirs.add(table, heir);
                }
            }
        }
        heirs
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
        let layout = at.read_except(&["weight_attribute", "shop", "fragments"]);
        let mut layout = layout.unwrap_or_else(|| LayoutDef::new("Container", 0));
        attach::<WeightAttribute>(at, "weight_attribute", layout.fragments_mut());
        attach::<ShopDef>(at, "shop", layout.fragments_mut());
        self.fragment_types.attach(at, layout.fragments_mut());
        self.recipe.gear.inventory().layout(name, layout);
    }

    fn item(&mut self, name: &str, at: &Cursor) {
        let item = at.read_except(&[
            "grants",
            "bonuses",
            "stats",
            "modifies_host",
            "requires",
            "equip_if",
            "price",
            "built_from",
            "contents",
            "fragments",
        ]);
        let mut item: ItemDef = item.unwrap_or_default();
        attach::<Grants>(at, "grants", item.fragments_mut());
        attach::<Bonuses>(at, "bonuses", item.fragments_mut());
        attach::<Stats>(at, "stats", item.fragments_mut());
        attach::<ModifiesHost>(at, "modifies_host", item.fragments_mut());
        attach::<Requires>(at, "requires", item.fragments_mut());
        attach::<EquipIf>(at, "equip_if", item.fragments_mut());
        attach::<ItemPrice>(at, "price", item.fragments_mut());
        attach::<BuiltFrom>(at, "built_from", item.fragments_mut());
        attach::<Contents>(at, "contents", item.fragments_mut());
        self.fragment_types.attach(at, item.fragments_mut());
        self.recipe.gear.inventory().item(name, item);
    }

    fn affix(&mut self, name: &str, at: &Cursor) {
        let affix = at.read_except(&["grants", "bonuses", "modifies_item", "fragments"]);
        let mut affix: AffixDef = affix.unwrap_or_default();
        attach::<Grants>(at, "grants", affix.fragments_mut());
        attach::<Bonuses>(at, "bonuses", affix.fragments_mut());
        attach::<ModifiesItem>(at, "modifies_item", affix.fragments_mut());
        self.fragment_types.attach(at, affix.fragments_mut());
        self.recipe.gear.inventory().affix(name, affix);
    }

    fn rarity(&mut self, name: &str, at: &Cursor) {
        let mut rarity: RarityDef = at.read_except(&["fragments"]).unwrap_or_default();
        self.fragment_types.attach(at, rarity.fragments_mut());
        self.recipe.gear.inventory().rarity(name, rarity);
    }

    fn loot(&mut self, name: &str, at: &Cursor) {
        self.recipe.gear.loot(name, at.read().unwrap_or_default());
    }

    fn crafting_recipe(&mut self, name: &str, at: &Cursor) {
        self.recipe.gear.recipe(name, at.read().unwrap_or_default());
    }

    fn item_set(&mut self, name: &str, at: &Cursor) {
        if let Some(set) = at.read() {
            self.recipe.gear.item_set(name, set);
        }
    }

    fn archetype(&mut self, name: &str, at: &Cursor) {
        let archetype = at.read_except(&["containers", "items", "fragments"]);
        let mut archetype: ArchetypeDef = archetype.unwrap_or_default();
        attach::<Containers>(at, "containers", archetype.fragments_mut());
        attach::<StartingItems>(at, "items", archetype.fragments_mut());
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
