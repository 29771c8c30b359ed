//! Gathers definitions for both stores and the bridge, and compiles them.

use std::sync::Arc;

use ability_system::__private::{CompileAbilities, Formula, Operand, PriceDef, ReferToAbilities};
use ability_system::{AbilityCatalog, AbilityCatalogBuilder};
use definition_kit::__private::Define;
use definition_kit::{Checker, Definitions, Problems, Vocabulary};
use inventory_core::__private::{CompileItems, MarkReach, ProvidedCapacity};
use inventory_core::{InventoryCatalog, InventoryCatalogBuilder};

use super::formula::REQUIRES;
use super::unnamed::compile_with_unnamed;
use super::{
    ById, GearCatalog, ItemRules, Tables, descriptions, item_set, lint, loot, recipe, rules, shop,
    starting,
};
use crate::__private::{
    Bonuses, BuiltFrom, Containers, Contents, EquipIf, Grants, ItemPrice, ModifiesHost,
    ModifiesItem, Requires, StartingItems, Stats, WeightAttribute,
};
use crate::capacity::{AttributeProvider, check_equip_if};
use crate::starting::contents_of_new;
use crate::{ItemSetDef, LootDef, RecipeDef, ShopDef, SourceResolver};

/// Collects definitions and code, in any order, to build a [`GearCatalog`].
#[derive(Clone, Debug, Default)]
pub struct GearCatalogBuilder {
    inventory: InventoryCatalogBuilder,
    abilities: AbilityCatalogBuilder,
    sets: Vec<(String, ItemSetDef)>,
    loot: Vec<(String, LootDef)>,
    recipes: Vec<(String, RecipeDef)>,
    resolver: Option<Arc<dyn SourceResolver>>,
}

impl GearCatalogBuilder {
    /// A builder that has only what is built in.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where items, affixes, rarities, layouts, rules and capacity providers go. The `attribute`
    /// provider is there without asking.
    pub fn inventory(&mut self) -> &mut InventoryCatalogBuilder {
        &mut self.inventory
    }

    /// Where attributes, effects, abilities, archetypes and their code go.
    pub fn abilities(&mut self) -> &mut AbilityCatalogBuilder {
        &mut self.abilities
    }

    /// Defines an item set.
    pub fn item_set(&mut self, name: &str, set: ItemSetDef) -> &mut Self {
        self.sets.push((name.into(), set));
        self
    }

    /// Defines a loot table.
    pub fn loot(&mut self, name: &str, table: LootDef) -> &mut Self {
        self.loot.push((name.into(), table));
        self
    }

    /// Defines a recipe.
    pub fn recipe(&mut self, name: &str, recipe: RecipeDef) -> &mut Self {
        self.recipes.push((name.into(), recipe));
        self
    }

    /// Sets the code that makes the source object of an item.
    pub fn resolver(&mut self, resolver: impl SourceResolver) -> &mut Self {
        self.resolver = Some(Arc::new(resolver));
        self
    }

    /// Checks and compiles everything.
    pub fn build(&self) -> Result<GearCatalog, Problems> {
        let mut checker = Checker::new(&Vocabulary::new());
        let catalog = self.compile(&mut checker);
        checker.finish().map(|_| catalog)
    }

    fn compile_abilities(&self, checker: &mut Checker) -> AbilityCatalog {
        let items = || self.inventory.items().map(|(_, item)| item.fragments());
        let affixes = self.inventory.affixes().map(|(_, affix)| affix.fragments());
        let grants = items().chain(affixes).filter_map(|fragments| fragments.get::<Grants>());
        let of_items = grants.flat_map(|grants| &grants.0).map(|grant| grant.gift());
        let of_sets = self.sets.iter().flat_map(|(_, set)| &set.bonuses).map(|bonus| bonus.gift());
        let mut abilities = self.abilities.clone();
        for effect in of_items.chain(of_sets).filter_map(|gift| gift.effect) {
            abilities.grantable(effect);
        }
        for Requires(formula) in items().filter_map(|fragments| fragments.get()) {
            abilities.host_condition(formula, &REQUIRES);
        }
        for (name, recipe) in &self.recipes {
            let cost = recipe.cost.clone().map(PriceDef::Cost);
            cost.into_iter().for_each(|cost| _ = abilities.price(&["recipes", name, "cost"], cost));
        }
        for (name, layout) in self.inventory.layouts() {
            layout
                .fragments()
                .get()
                .into_iter()
                .for_each(|it| shop::define_prices(&mut abilities, name, it));
        }
        compile_with_unnamed(checker, abilities, &self.inventory, &self.sets)
    }

    fn compile_inventory(
        &self,
        checker: &mut Checker,
        abilities: &AbilityCatalog,
    ) -> InventoryCatalog {
        let mut inventory = self.inventory.clone();
        inventory.provider("attribute", AttributeProvider(abilities.clone()));
        if self.inventory.items().any(|(_, item)| item.fragments().get::<EquipIf>().is_some()) {
            inventory.rule_everywhere(check_equip_if);
        }
        inventory.stocker(contents_of_new).compile(checker)
    }
}

/// Compiling as one part of larger content.
#[easy_ext::ext(CompileGear)]
pub impl GearCatalogBuilder {
    /// The definitions that a server and a client must share, without the game's code and
    /// fragments.
    fn definitions(&self) -> impl serde::Serialize + '_ {
        let items = self.inventory.items().map(|(name, item)| {
            let its = item.fragments();
            let economy = (its.get::<ItemPrice>(), its.get::<BuiltFrom>(), its.get::<Contents>());
            let depth = (its.get::<Stats>(), its.get::<ModifiesHost>(), its.get::<Requires>());
            (
                name,
                item,
                its.get::<Grants>(),
                its.get::<EquipIf>(),
                its.get::<Bonuses>(),
                depth,
                economy,
            )
        });
        let affixes = self.inventory.affixes().map(|(name, affix)| {
            let its = affix.fragments();
            (name, affix, its.get::<Grants>(), its.get::<Bonuses>(), its.get::<ModifiesItem>())
        });
        let layouts = self.inventory.layouts().map(|(name, layout)| {
            (
                name,
                layout,
                layout.fragments().get::<WeightAttribute>(),
                layout.fragments().get::<ShopDef>(),
            )
        });
        let containers =
            self.abilities.archetypes().map(|archetype| archetype.fragments().get::<Containers>());
        (
            self.abilities.definitions(),
            Vec::from_iter(items),
            Vec::from_iter(layouts),
            Vec::from_iter(containers),
            &self.sets,
            Vec::from_iter(affixes),
            Vec::from_iter(self.inventory.rarities()),
            &self.loot,
            &self.recipes,
            Vec::from_iter(
                self.abilities.archetypes().map(|it| it.fragments().get::<StartingItems>()),
            ),
        )
    }

    /// Compiles as one part of larger content. If the checker ends with errors, the catalog is
    /// good only for checking the other parts.
    fn compile(&self, checker: &mut Checker) -> GearCatalog {
        let abilities = self.compile_abilities(checker);
        let inventory = self.compile_inventory(checker, &abilities);
        let has_provided_capacities =
            inventory.layouts().iter().any(|(_, l)| l.has_provided_capacity());
        let mut tables = Tables {
            items: ById(Vec::new()),
            no_rules: ItemRules::default(),
            affixes: ById(Vec::new()),
            first_affix_grant: 0,
            affix_of_grant: Vec::new(),
            sets: Definitions::new(checker.vocabulary()),
            loot: Definitions::new(checker.vocabulary()),
            recipes: Definitions::new(checker.vocabulary()),
            shops: ById(Vec::new()),
            starting: ById(Vec::new()),
            rolls_contents: false,
            has_rolls: false,
            weight_attributes: ById(Vec::new()),
            containers: ById(Vec::new()),
            resolver: self.resolver.clone(),
            has_provided_capacities,
            has_requirements: false,
            mark_reach: MarkReach::default(),
            inventory,
            abilities,
        };
        loot::compile(checker, &mut tables, &self.loot);
        rules::compile_items(checker, &mut tables);
        rules::compile_affixes(checker, &mut tables);
        for (position, (name, def)) in self.sets.iter().enumerate() {
            checker.within("item_sets", name, |c| {
                item_set::compile(c, &mut tables, name, position, def)
            });
        }
        for (name, def) in &self.recipes {
            checker.within("recipes", name, |c| recipe::compile(c, &mut tables, name, def));
        }
        shop::compile_all(checker, &mut tables);
        note_what_is_used(&mut tables);
        compile_weights(checker, &mut tables);
        compile_containers(checker, &mut tables);
        starting::compile(checker, &mut tables);
        recipe::lint(checker, &tables);
        lint::everything(checker, &tables);
        descriptions::lint(checker, &tables);
        lint::capacities::lint(checker, &tables, &self.inventory);
        let catalog = GearCatalog(Arc::new(tables));
        if !checker.has_errors() {
            starting::try_out(checker, &catalog);
        }
        catalog
    }
}

/// Content that has no requirements, and no item that reads another, pays nothing for them.
fn note_what_is_used(tables: &mut Tables) {
    let items = || tables.items.0.iter().flatten();
    let of_affixes = tables.affixes.0.iter().flatten().flat_map(|affix| &affix.grants);
    let grants = items().flat_map(|item| &item.grants).chain(of_affixes);
    let filters = grants.map(|it| &it.filter).chain(tables.sets.iter().map(|(_, it)| &it.filter));
    let requirements = || items().filter_map(|item| Some(&item.requires.as_ref()?.formula));
    let conditions = filters.filter_map(|filter| filter.when.as_ref()).chain(requirements());
    let has_requirements = requirements().next().is_some();
    tables.mark_reach = MarkReach {
        hosts: has_requirements || items().any(|item| !item.modifies_host.is_empty()),
        contents: conditions.flat_map(Formula::operands).any(|it| matches!(it, Operand::Host(_))),
    };
    tables.rolls_contents = items().any(|item| item.contents.rolled.is_some());
    let has_affixes = tables.inventory.affixes().iter().next().is_some()
        || tables.inventory.rarities().iter().next().is_some();
    tables.has_rolls = tables.rolls_contents || has_affixes;
    tables.has_requirements = has_requirements;
}

fn compile_weights(checker: &mut Checker, tables: &mut Tables) {
    for (id, layout) in tables.inventory.layouts().iter() {
        if let Some(WeightAttribute(name)) = layout.fragments().get() {
            let attribute = checker.within("containers", layout.name(), |checker| {
                checker.at("weight_attribute", |c| tables.abilities.refer_to_attribute(c, name))
            });
            let label = format!("weight of {}", layout.name()).into();
            *tables.weight_attributes.slot(id) = attribute.map(|attribute| (attribute, label));
        }
    }
}

fn compile_containers(checker: &mut Checker, tables: &mut Tables) {
    let archetypes = tables.abilities.archetypes();
    for (id, archetype) in archetypes.iter() {
        let Some(Containers(written)) = archetype.fragments().get() else { continue };
        let mut containers = Vec::new();
        for (name, layout) in written {
            checker.within("actors", archetypes.name(id), |checker| {
                checker.within("containers", name, |checker| {
                    let container = tables.inventory.container_names().intern(name);
                    if containers.iter().any(|&(other, _)| other == container) {
                        checker.error(format!("the container `{name}` is defined twice"));
                    }
                    let layout = tables.inventory.layouts().refer(checker, layout);
                    containers.extend(layout.map(|layout| (container, layout)));
                });
            });
        }
        *tables.containers.slot(id) = Some(containers);
    }
}
