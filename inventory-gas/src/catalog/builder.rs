//! Gathers definitions for both stores and the bridge, and compiles them.

use std::sync::Arc;

use ability_system::__private::{CompileAbilities, Condition, ConditionScope, ReferToAbilities};
use ability_system::{AbilityCatalog, AbilityCatalogBuilder};
use definition_kit::__private::Define;
use definition_kit::{Checker, Definitions, Problems, Vocabulary};
use inventory_core::__private::{CompileItems, ProvidedCapacity};
use inventory_core::{InventoryCatalog, InventoryCatalogBuilder};

use super::{ById, GearCatalog, ItemRules, Tables, grant, item_set, lint};
use crate::__private::{Containers, EquipIf, Grants, WeightAttribute};
use crate::capacity::{AttributeProvider, check_equip_if};
use crate::{ItemSetDef, SourceResolver};

/// Collects definitions and code, in any order, to build a [`GearCatalog`].
#[derive(Clone, Debug, Default)]
pub struct GearCatalogBuilder {
    inventory: InventoryCatalogBuilder,
    abilities: AbilityCatalogBuilder,
    sets: Vec<(String, ItemSetDef)>,
    resolver: Option<Arc<dyn SourceResolver>>,
}

impl GearCatalogBuilder {
    /// A builder that has only what is built in.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where items, layouts, rules and capacity providers go. The `attribute` provider is there
    /// without asking.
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
        let grants =
            self.inventory.items().filter_map(|(_, item)| item.fragments().get::<Grants>());
        let of_items = grants.flat_map(|grants| &grants.0).map(|grant| grant.gift());
        let of_sets = self.sets.iter().flat_map(|(_, set)| &set.bonuses).map(|bonus| bonus.gift());
        let mut abilities = self.abilities.clone();
        for effect in of_items.chain(of_sets).filter_map(|gift| gift.effect) {
            abilities.grantable(effect);
        }
        abilities.compile(checker)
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
        inventory.compile(checker)
    }
}

/// Compiling as one part of larger content.
#[easy_ext::ext(CompileGear)]
pub impl GearCatalogBuilder {
    /// The definitions that a server and a client must share, without the game's code and
    /// fragments.
    fn definitions(&self) -> impl serde::Serialize + '_ {
        let items = self.inventory.items().map(|(name, item)| {
            (name, item, item.fragments().get::<Grants>(), item.fragments().get::<EquipIf>())
        });
        let layouts = self
            .inventory
            .layouts()
            .map(|(name, layout)| (name, layout, layout.fragments().get::<WeightAttribute>()));
        let containers =
            self.abilities.archetypes().map(|archetype| archetype.fragments().get::<Containers>());
        (
            self.abilities.definitions(),
            Vec::from_iter(items),
            Vec::from_iter(layouts),
            Vec::from_iter(containers),
            &self.sets,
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
            sets: Definitions::new(checker.vocabulary()),
            weight_attributes: ById(Vec::new()),
            containers: ById(Vec::new()),
            resolver: self.resolver.clone(),
            has_provided_capacities,
            inventory,
            abilities,
        };
        compile_items(checker, &mut tables);
        for (position, (name, def)) in self.sets.iter().enumerate() {
            checker.within("item_sets", name, |c| {
                item_set::compile(c, &mut tables, name, position, def)
            });
        }
        compile_weights(checker, &mut tables);
        compile_containers(checker, &mut tables);
        lint::everything(checker, &tables);
        GearCatalog(Arc::new(tables))
    }
}

fn compile_items(checker: &mut Checker, tables: &mut Tables) {
    for (kind, item) in tables.inventory.clone().items().iter() {
        let (grants, equip_if) =
            (item.fragments().get::<Grants>(), item.fragments().get::<EquipIf>());
        if grants.is_none() && equip_if.is_none() {
            continue;
        }
        let rules = checker.within("items", item.name(), |checker| ItemRules {
            grants: checker.each(
                "grants",
                grants.map_or(&[], |grants| &grants.0),
                |checker, def| grant::compile(checker, tables, item, def),
            ),
            sets: Vec::new(),
            equip_if: equip_if.map(|formula| {
                let scope = ConditionScope::CountersAndActor;
                checker
                    .at("equip_if", |c| Condition::compile(c, &tables.abilities, scope, &formula.0))
            }),
        });
        *tables.items.slot(kind) = Some(rules);
    }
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
