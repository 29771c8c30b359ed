//! Gathers definitions and code, and compiles them.

use std::sync::Arc;

use definition_kit::__private::Define;
use definition_kit::{Checker, Definitions, Problems, Vocabulary};
use gameplay_tags::__private::NameMap;
use gameplay_tags::NameId;

use super::{
    AbilityCatalog, Tables, ability, archetype, attribute, curve, effect, evaluation_order, lint,
    suppression_order,
};
use crate::__private::Grantable;
use crate::{
    AbilityDef, ArchetypeDef, AttributeHooks, AttributeSetDef, Behavior, CurveDef, CustomMagnitude,
    EffectDef, Execution, Requirement, vitals,
};

/// The game's code, by name.
#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    pub(super) magnitudes: NameMap<Arc<dyn CustomMagnitude>>,
    pub(super) executions: NameMap<Arc<dyn Execution>>,
    pub(super) requirements: NameMap<Arc<dyn Requirement>>,
    pub(super) behaviors: NameMap<Arc<dyn Behavior>>,
    pub(super) hooks: Vec<(String, Arc<dyn AttributeHooks>)>,
}

/// Collects definitions and code, in any order, to build an [`AbilityCatalog`].
#[derive(Clone, Debug)]
pub struct AbilityCatalogBuilder {
    sets: Vec<(String, AttributeSetDef)>,
    defaults: Vec<attribute::DefaultBase>,
    curves: Vec<(String, CurveDef)>,
    effects: Vec<(String, EffectDef)>,
    abilities: Vec<(String, AbilityDef)>,
    archetypes: Vec<(String, ArchetypeDef)>,
    grantable: Vec<String>,
    code: Code,
}

impl AbilityCatalogBuilder {
    /// A builder that has only the built-in health and stamina.
    pub fn new() -> Self {
        let mut builder = Self {
            sets: Vec::new(),
            defaults: Vec::new(),
            curves: Vec::new(),
            effects: Vec::new(),
            abilities: Vec::new(),
            archetypes: Vec::new(),
            grantable: Vec::new(),
            code: Code::default(),
        };
        vitals::define(&mut builder);
        builder
    }

    /// Defines an attribute set.
    pub fn attribute_set(&mut self, name: &str, set: AttributeSetDef) -> &mut Self {
        self.sets.push((name.into(), set));
        self
    }

    /// Defines a curve.
    pub fn curve(&mut self, name: &str, curve: CurveDef) -> &mut Self {
        self.curves.push((name.into(), curve));
        self
    }

    /// Defines an effect.
    pub fn effect(&mut self, name: &str, effect: EffectDef) -> &mut Self {
        self.effects.push((name.into(), effect));
        self
    }

    /// Defines an ability.
    pub fn ability(&mut self, name: &str, ability: AbilityDef) -> &mut Self {
        self.abilities.push((name.into(), ability));
        self
    }

    /// Defines what actors can be spawned from.
    pub fn archetype(&mut self, name: &str, archetype: ArchetypeDef) -> &mut Self {
        self.archetypes.push((name.into(), archetype));
        self
    }

    /// Registers code for `{ custom = "name" }`.
    pub fn magnitude(&mut self, name: &str, code: impl CustomMagnitude) -> &mut Self {
        self.code.magnitudes.insert(name, Arc::new(code));
        self
    }

    /// Registers code for an effect's `executions`.
    pub fn execution(&mut self, name: &str, code: impl Execution) -> &mut Self {
        self.code.executions.insert(name, Arc::new(code));
        self
    }

    /// Registers code for an effect's `can_apply`.
    pub fn requirement(&mut self, name: &str, code: impl Requirement) -> &mut Self {
        self.code.requirements.insert(name, Arc::new(code));
        self
    }

    /// Registers code for an ability's `behavior`.
    pub fn behavior(&mut self, name: &str, code: impl Behavior) -> &mut Self {
        self.code.behaviors.insert(name, Arc::new(code));
        self
    }

    /// Adds hooks to an attribute set. Several run in the order they were added.
    pub fn hooks(&mut self, set: &str, code: impl AttributeHooks) -> &mut Self {
        self.code.hooks.push((set.into(), Arc::new(code)));
        self
    }

    /// Checks and compiles everything.
    pub fn build(&self) -> Result<AbilityCatalog, Problems> {
        let mut checker = Checker::new(&Vocabulary::new());
        let catalog = self.compile(&mut checker);
        checker.finish().map(|_| catalog)
    }
}

/// Compiling as one part of larger content.
#[easy_ext::ext(CompileAbilities)]
pub impl AbilityCatalogBuilder {
    /// Sets the base that an attribute starts with, wherever it is defined, the built-in sets
    /// included. If nothing defines the attribute or its set, this does.
    fn attribute_default(&mut self, set: &str, attribute: &str, base: f64) -> &mut Self {
        let (set, attribute) = (set.into(), attribute.into());
        self.defaults.push(attribute::DefaultBase { set, attribute, base });
        self
    }

    /// The archetypes so far.
    fn archetypes(&self) -> impl Iterator<Item = &ArchetypeDef> {
        self.archetypes.iter().map(|entry| &entry.1)
    }

    /// Says that a [`Host`](crate::Host) may grant this effect. Immunity suppresses granted
    /// effects, so they must be known to rule out loops.
    fn grantable(&mut self, effect: &str) -> &mut Self {
        self.grantable.push(effect.into());
        self
    }

    /// The definitions that a server and a client must share, without the game's code and
    /// fragments.
    fn definitions(&self) -> impl serde::Serialize + '_ {
        (&self.sets, &self.defaults, &self.curves, &self.effects, &self.abilities, &self.archetypes)
    }

    /// Compiles as one part of larger content. If the checker ends with errors, the catalog is
    /// good only for checking the other parts.
    fn compile(&self, checker: &mut Checker) -> AbilityCatalog {
        let vocabulary = checker.vocabulary().clone();
        let mut tables = Tables {
            attributes: Definitions::new(&vocabulary),
            sets: Definitions::new(&vocabulary),
            curves: Definitions::new(&vocabulary),
            effects: Definitions::new(&vocabulary),
            abilities: Definitions::new(&vocabulary),
            archetypes: Definitions::new(&vocabulary),
            inputs: vocabulary.names(),
            stages: Vec::new(),
            magnitude: vocabulary.values().intern("Magnitude"),
            not_saved: checker.builtin_tag("Save.NotSaved"),
            damage_tags: vitals::declare_tags(checker),
            vocabulary,
        };

        let sets = attribute::with_defaults(&self.sets, &self.defaults);
        let sets = declare(checker, "attribute_sets", &mut tables.sets, &sets);
        let curves = declare(checker, "curves", &mut tables.curves, &self.curves);
        let effects = declare(checker, "effects", &mut tables.effects, &self.effects);
        let abilities = declare(checker, "abilities", &mut tables.abilities, &self.abilities);
        let archetypes = declare(checker, "actors", &mut tables.archetypes, &self.archetypes);

        attribute::compile(checker, &mut tables, &self.code, &sets);
        for (id, name, def) in curves {
            let compiled = checker.within("curves", name, |c| curve::compile(c, def));
            tables.curves.define(id, compiled);
        }
        for (id, name, def) in effects {
            let compiled = checker.within("effects", name, |checker| {
                let compiled = effect::compile(checker, &tables, &self.code, name, def);
                lint::effect(checker, &tables, def, &compiled);
                compiled
            });
            tables.effects.define(id, compiled);
        }
        for (id, name, def) in abilities {
            let compiled = checker.within("abilities", name, |checker| {
                ability::compile(checker, &mut tables, &self.code, name, def)
            });
            tables.abilities.define(id, compiled);
        }
        for (id, name, def) in archetypes {
            let compiled = checker.within("actors", name, |c| archetype::compile(c, &tables, def));
            tables.archetypes.define(id, compiled);
        }
        for name in &self.grantable {
            let id = tables.effects.id(name.as_str());
            if let Some(effect) = id.and_then(|id| tables.effects.get_mut(id)) {
                effect.grantable = effect.obstacle_to_granting().is_none();
            }
        }
        evaluation_order::fix(checker, &mut tables);
        suppression_order::fix(checker, &mut tables);
        AbilityCatalog(Arc::new(tables))
    }
}

impl Default for AbilityCatalogBuilder {
    fn default() -> Self {
        Self::new()
    }
}

fn declare<'a, I: NameId, T, D>(
    checker: &mut Checker,
    table: &str,
    definitions: &mut Definitions<I, T>,
    written: &'a [(String, D)],
) -> Vec<(I, &'a str, &'a D)> {
    let declare = |(name, def): &'a (String, D)| {
        let id = checker.within(table, name, |checker| definitions.declare(checker, name))?;
        Some((id, name.as_str(), def))
    };
    written.iter().filter_map(declare).collect()
}
