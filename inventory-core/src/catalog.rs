//! All definitions, compiled once and shared.

use std::collections::BTreeSet;
use std::sync::Arc;

use capacity_registry::{CapacityProvider, CapacityRegistry};
use definition_kit::__private::Define;
use definition_kit::{Checker, Definitions, Problems, ValueName, Vocabulary};
use gameplay_tags::__private::NameMap;
use gameplay_tags::{BadTag, Key, NameId, Names, Tag, TagTable};

use crate::affix::Pools;
use crate::commit::Stocker;
use crate::definition::GameCode;
use crate::{
    AffixDef, AffixDefinition, AffixId, ContainerName, ContainerRule, ItemDef, ItemDefinition,
    ItemKind, LayoutDef, LayoutDefinition, LayoutId, RarityDef, RarityDefinition, RarityId, state,
};

/// Gathers definitions and the game's code that they name, in any order.
#[derive(Clone, Debug, Default)]
pub struct InventoryCatalogBuilder {
    /// Shared, since there may be very many, and compiling works on a clone of the builder.
    items: Vec<Arc<(Box<str>, ItemDef)>>,
    layouts: Vec<(String, LayoutDef)>,
    affixes: Vec<(String, AffixDef)>,
    rarities: Vec<(String, RarityDef)>,
    providers: CapacityRegistry,
    rules: NameMap<Arc<dyn ContainerRule>>,
    rules_everywhere: Vec<Arc<dyn ContainerRule>>,
    stocker: Option<Stocker>,
}

impl InventoryCatalogBuilder {
    /// No definitions yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Defines an item.
    pub fn item(&mut self, name: &str, item: ItemDef) -> &mut Self {
        self.items.push(Arc::new((name.into(), item)));
        self
    }

    /// Defines an affix.
    pub fn affix(&mut self, name: &str, affix: AffixDef) -> &mut Self {
        self.affixes.push((name.into(), affix));
        self
    }

    /// Defines a rarity.
    pub fn rarity(&mut self, name: &str, rarity: RarityDef) -> &mut Self {
        self.rarities.push((name.into(), rarity));
        self
    }

    /// Defines a container layout.
    pub fn layout(&mut self, name: &str, layout: LayoutDef) -> &mut Self {
        self.layouts.push((name.into(), layout));
        self
    }

    /// Registers a provider for capacities to name, in place of any other of that name.
    pub fn provider(&mut self, name: &str, provider: impl CapacityProvider) -> &mut Self {
        self.providers.register(name, provider);
        self
    }

    /// Registers a rule for layouts to name, in place of any other of that name.
    pub fn rule(&mut self, name: &str, rule: impl ContainerRule) -> &mut Self {
        self.rules.insert(name, Arc::new(rule));
        self
    }

    /// Adds a rule to every layout. It is asked before the layout's own.
    pub fn rule_everywhere(&mut self, rule: impl ContainerRule) -> &mut Self {
        self.rules_everywhere.push(Arc::new(rule));
        self
    }

    /// Compiles the definitions by themselves, against a new vocabulary.
    pub fn build(&self) -> Result<InventoryCatalog, Problems> {
        let mut checker = Checker::new(&Vocabulary::new());
        let catalog = self.compile(&mut checker);
        checker.finish().map(|_warnings| catalog)
    }

    fn code(&self) -> GameCode<'_> {
        let mut providers = NameMap::new();
        for (name, provider) in self.providers.iter() {
            providers.insert(name, provider);
        }
        GameCode { providers, rules: &self.rules, rules_everywhere: &self.rules_everywhere }
    }
}

/// Compiling as one part of larger content.
#[easy_ext::ext(CompileItems)]
pub impl InventoryCatalogBuilder {
    /// Sets the code that says what a new item holds.
    fn stocker(&mut self, stocker: Stocker) -> &mut Self {
        self.stocker = Some(stocker);
        self
    }

    /// The items so far, with their names.
    fn items(&self) -> impl Iterator<Item = (&str, &ItemDef)> {
        self.items.iter().map(|named| (&*named.0, &named.1))
    }

    /// The affixes so far, with their names.
    fn affixes(&self) -> impl Iterator<Item = (&str, &AffixDef)> {
        self.affixes.iter().map(|(name, affix)| (name.as_str(), affix))
    }

    /// The rarities so far, with their names.
    fn rarities(&self) -> impl Iterator<Item = (&str, &RarityDef)> {
        self.rarities.iter().map(|(name, rarity)| (name.as_str(), rarity))
    }

    /// The layouts so far, with their names.
    fn layouts(&self) -> impl Iterator<Item = (&str, &LayoutDef)> {
        self.layouts.iter().map(|(name, layout)| (name.as_str(), layout))
    }

    /// Compiles the definitions as one part of a game's content. If the checker ends with errors,
    /// the catalog is only good for finding further problems.
    fn compile(&self, checker: &mut Checker) -> InventoryCatalog {
        let vocabulary = checker.vocabulary().clone();
        let [stored, ..] = state::BUILT_IN.map(|name| checker.builtin_tag(name));

        let code = self.code();
        let layouts = define(checker, "containers", self.layouts(), |c, name, def| {
            def.compile(c, name, &code)
        });
        let mut items = define(checker, "items", self.items(), |c, name, def| {
            Some(def.compile(c, name, &layouts))
        });
        let mut by_name =
            Vec::from_iter(items.iter().map(|(kind, item)| (item.name().to_lowercase(), kind)));
        by_name.sort_unstable();
        for ((_, kind), rank) in by_name.into_iter().zip(0..) {
            items.get_mut(kind).into_iter().for_each(|item| item.sort_rank = rank);
        }
        let affixes =
            define(checker, "affixes", self.affixes(), |c, name, def| Some(def.compile(c, name)));
        let pools = BTreeSet::from_iter(affixes.iter().filter_map(|(_, affix)| affix.pool()));
        let pools = Vec::from_iter(pools);
        let rarities = define(checker, "rarities", self.rarities(), |checker, name, def| {
            Some(def.compile(checker, name, &pools))
        });

        InventoryCatalog(Arc::new(Compiled {
            container_names: vocabulary.names(),
            stored: stored.expect("the built-in states are well-formed tags"),
            vocabulary,
            items,
            layouts,
            stocker: self.stocker,
            pools: Pools::of(&affixes),
            affixes,
            rarities,
        }))
    }
}

fn define<'a, I: NameId, D, T>(
    checker: &mut Checker,
    table: &str,
    written: impl Iterator<Item = (&'a str, D)>,
    compile: impl Fn(&mut Checker, &str, D) -> Option<T>,
) -> Definitions<I, T> {
    let mut definitions = Definitions::new(checker.vocabulary());
    definitions.reserve(written.size_hint().0);
    for (name, def) in written {
        checker.within(table, name, |checker| {
            let id = definitions.declare(checker, name);
            if let Some((id, compiled)) = id.zip(compile(checker, name, def)) {
                definitions.define(id, compiled);
            }
        });
    }
    definitions
}

/// Compiled items and layouts. It never changes, and a clone is a handle to the same one.
#[derive(Clone, Debug)]
pub struct InventoryCatalog(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    vocabulary: Vocabulary,
    items: Definitions<ItemKind, ItemDefinition>,
    layouts: Definitions<LayoutId, LayoutDefinition>,
    affixes: Definitions<AffixId, AffixDefinition>,
    rarities: Definitions<RarityId, RarityDefinition>,
    pools: Pools,
    stocker: Option<Stocker>,
    container_names: Names<ContainerName>,
    stored: Tag,
}

impl InventoryCatalog {
    /// A builder with no definitions yet.
    pub fn builder() -> InventoryCatalogBuilder {
        InventoryCatalogBuilder::new()
    }

    /// The items.
    #[inline]
    pub fn items(&self) -> &Definitions<ItemKind, ItemDefinition> {
        &self.0.items
    }

    /// The affixes.
    #[inline]
    pub fn affixes(&self) -> &Definitions<AffixId, AffixDefinition> {
        &self.0.affixes
    }

    /// The rarities.
    pub fn rarities(&self) -> &Definitions<RarityId, RarityDefinition> {
        &self.0.rarities
    }

    pub(crate) fn stocker(&self) -> Option<Stocker> {
        self.0.stocker
    }

    pub(crate) fn pools(&self) -> &Pools {
        &self.0.pools
    }

    /// The container layouts.
    #[inline]
    pub fn layouts(&self) -> &Definitions<LayoutId, LayoutDefinition> {
        &self.0.layouts
    }

    /// The names that owners give their containers.
    #[inline]
    pub fn container_names(&self) -> &Names<ContainerName> {
        &self.0.container_names
    }

    /// The tag of a state: `Held` is short for `Inventory.Equipment.State.Held`. A tag stays as it
    /// is.
    pub fn state_tag(&self, state: impl Key<Tag>) -> Result<Tag, BadTag> {
        match state.id_or_name() {
            Ok(tag) => self.tags().intern(tag),
            Err(name) => self.tags().intern(&*state::full_name(name)),
        }
    }

    /// The short name of a state.
    pub fn state_name(&self, state: Tag) -> &str {
        state::short_name(self.tags().name(state))
    }

    /// The state of a pile when neither it nor its container has one.
    #[inline]
    pub fn stored_state(&self) -> Tag {
        self.0.stored
    }

    /// The names of counters.
    #[inline]
    pub fn value_names(&self) -> &Names<ValueName> {
        self.0.vocabulary.values()
    }

    /// The tags.
    #[inline]
    pub fn tags(&self) -> &TagTable {
        self.0.vocabulary.tags()
    }

    /// Whether both are handles to the same one.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What other definitions need in order to refer to this catalog.
#[easy_ext::ext(ItemVocabulary)]
pub impl InventoryCatalog {
    /// The name tables that its ids come from.
    #[inline]
    fn vocabulary(&self) -> &Vocabulary {
        &self.0.vocabulary
    }
}
