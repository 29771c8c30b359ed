//! All definitions, compiled once and shared.

use std::sync::Arc;

use capacity_registry::{CapacityProvider, CapacityRegistry};
use definition_kit::__private::Define;
use definition_kit::{Checker, Definitions, Problems, ValueName, Vocabulary};
use gameplay_tags::__private::NameMap;
use gameplay_tags::{BadTag, Key, Names, Tag, TagTable};

use crate::definition::GameCode;
use crate::{
    ContainerName, ContainerRule, ItemDef, ItemDefinition, ItemKind, LayoutDef, LayoutDefinition,
    LayoutId, state,
};

/// Gathers definitions and the game's code that they name, in any order.
#[derive(Clone, Debug, Default)]
pub struct InventoryCatalogBuilder {
    items: Vec<(String, ItemDef)>,
    layouts: Vec<(String, LayoutDef)>,
    providers: CapacityRegistry,
    rules: NameMap<Arc<dyn ContainerRule>>,
    rules_everywhere: Vec<Arc<dyn ContainerRule>>,
}

impl InventoryCatalogBuilder {
    /// No definitions yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Defines an item.
    pub fn item(&mut self, name: &str, item: ItemDef) -> &mut Self {
        self.items.push((name.into(), item));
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
    /// The items so far, with their names.
    fn items(&self) -> impl Iterator<Item = (&str, &ItemDef)> {
        self.items.iter().map(|(name, item)| (name.as_str(), item))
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
        let mut layouts = Definitions::new(&vocabulary);
        for (name, layout) in self.layouts() {
            checker.within("containers", name, |checker| {
                let id = layouts.declare(checker, name);
                if let Some((id, layout)) = id.zip(layout.compile(checker, name, &code)) {
                    layouts.define(id, layout);
                }
            });
        }

        let mut items = Definitions::new(&vocabulary);
        for (name, item) in self.items() {
            checker.within("items", name, |checker| {
                let id = items.declare(checker, name);
                let item = item.compile(checker, name, &layouts);
                if let Some(id) = id {
                    items.define(id, item);
                }
            });
        }

        InventoryCatalog(Arc::new(Compiled {
            container_names: vocabulary.names(),
            stored: stored.expect("the built-in states are well-formed tags"),
            vocabulary,
            items,
            layouts,
        }))
    }
}

/// Compiled items and layouts. It never changes, and a clone is a handle to the same one.
#[derive(Clone, Debug)]
pub struct InventoryCatalog(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    vocabulary: Vocabulary,
    items: Definitions<ItemKind, ItemDefinition>,
    layouts: Definitions<LayoutId, LayoutDefinition>,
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
