//! Gathers definitions and code, and compiles them.

use std::collections::BTreeMap;
use std::sync::Arc;

use definition_kit::__private::Define;
use definition_kit::{Checker, Definitions, Problems, Vocabulary};
use gameplay_tags::__private::NameMap;
use gameplay_tags::NameId;

use super::{
    AbilityCatalog, Interests, PriceDef, Rank, SetHooks, Tables, ability, archetype, attribute,
    condition, curve, effect, evaluation_order, lasting, lint, price, suppression_order,
};
use crate::__private::{FormulaScope, Grantable, UnnamedEffect, unnamed_effect};
use crate::formula::Scope;
use crate::{
    AbilityDef, ArchetypeDef, AttributeHooks, AttributeSetDef, Behavior, CurveDef, CustomMagnitude,
    EffectDef, EffectDefinition, Execution, Requirement, vitals,
};

/// The game's code, by name.
#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    pub(super) magnitudes: NameMap<Arc<dyn CustomMagnitude>>,
    pub(super) executions: NameMap<Arc<dyn Execution>>,
    pub(super) requirements: NameMap<Arc<dyn Requirement>>,
    pub(super) behaviors: NameMap<Arc<dyn Behavior>>,
    pub(super) hooks: Vec<SetHooks>,
}

/// Collects definitions and code, in any order, to build an [`AbilityCatalog`].
#[derive(Clone, Debug)]
pub struct AbilityCatalogBuilder {
    sets: Vec<(String, AttributeSetDef)>,
    defaults: Vec<attribute::DefaultBase>,
    curves: Vec<(String, Arc<CurveDef>)>,
    effects: Vec<(String, Arc<EffectDef>)>,
    /// An `EffectDef` is large, so each becomes one only while it is compiled.
    unnamed: Vec<(String, UnnamedEffect)>,
    abilities: Vec<(String, Arc<AbilityDef>)>,
    archetypes: Vec<(String, ArchetypeDef)>,
    grantable: Vec<String>,
    host_conditions: BTreeMap<String, &'static FormulaScope>,
    prices: Vec<(Vec<String>, PriceDef)>,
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
            unnamed: Vec::new(),
            abilities: Vec::new(),
            archetypes: Vec::new(),
            grantable: Vec::new(),
            host_conditions: BTreeMap::new(),
            prices: Vec::new(),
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
        self.curves.push((name.into(), curve.into()));
        self
    }

    /// Defines an effect.
    pub fn effect(&mut self, name: &str, effect: EffectDef) -> &mut Self {
        self.effects.push((name.into(), effect.into()));
        self
    }

    /// Defines an ability.
    pub fn ability(&mut self, name: &str, ability: AbilityDef) -> &mut Self {
        self.abilities.push((name.into(), ability.into()));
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
        self.code.hooks.push(SetHooks { set: set.into(), code: Arc::new(code), interests: None });
        self
    }

    pub(crate) fn built_in_hooks(
        &mut self,
        set: &str,
        code: impl AttributeHooks,
        interests: Interests,
    ) -> &mut Self {
        let (set, interests) = (set.into(), Some(interests));
        self.code.hooks.push(SetHooks { set, code: Arc::new(code), interests });
        self
    }

    /// Checks and compiles everything.
    pub fn build(&self) -> Result<AbilityCatalog, Problems> {
        let mut checker = Checker::new(&Vocabulary::new());
        let catalog = self.compile(&mut checker);
        checker.finish().map(|_| catalog)
    }

    /// `rolls` are those that it can read, if its giver has any.
    fn compile_effect(
        &self,
        checker: &mut Checker,
        tables: &Tables,
        (name, def): (&str, &EffectDef),
        rolls: Option<Vec<String>>,
    ) -> EffectDefinition {
        checker.within("effects", name, |checker| {
            let compile = |c: &mut Checker| effect::compile(c, tables, &self.code, name, def);
            let compiled = match rolls {
                Some(rolls) => checker.with_rolls(rolls, compile),
                None => compile(checker),
            };
            lint::effect(checker, tables, def, &compiled);
            compiled
        })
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

    /// The sets so far, each with the names of its attributes.
    fn set_names(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let sets = self.sets.iter();
        sets.map(|(name, set)| (&**name, set.attributes.iter().map(|entry| &*entry.0).collect()))
    }

    /// The archetypes so far by name, each with the names of its sets.
    fn archetype_names(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.archetypes.iter().map(|(name, archetype)| (&**name, &*archetype.attribute_sets))
    }

    /// Gives a base to the archetype at this position among [`archetypes`](Self::archetypes).
    fn archetype_base(&mut self, archetype: usize, attribute: &str, base: f64) {
        let bases = &mut self.archetypes[archetype].1.attributes;
        // Where two spellings name one attribute the later wins, so this one must be the last.
        bases.shift_remove(attribute);
        bases.insert(attribute.into(), base);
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

    /// Defines an effect that the host may grant, under the name that [`unnamed_effect`] gives.
    fn unnamed_effect(&mut self, effect: UnnamedEffect) -> &mut Self {
        self.unnamed.push((unnamed_effect(&effect.place), effect));
        self
    }

    /// Defines a price of the host's, which is written at these keys.
    fn price(&mut self, keys: &[&str], price: PriceDef) -> &mut Self {
        self.prices.push((keys.iter().map(|&key| key.into()).collect(), price));
        self
    }

    /// Says that the host keeps judging this formula. It is then asked to reconcile whenever
    /// something changes on which the formula could depend.
    fn host_condition(&mut self, formula: &str, scope: &'static FormulaScope) -> &mut Self {
        self.host_conditions.insert(formula.into(), scope);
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
            effects: Definitions::new(&vocabulary).never_suggesting(super::is_unnamed),
            abilities: Definitions::new(&vocabulary),
            archetypes: Definitions::new(&vocabulary),
            inputs: vocabulary.names(),
            bonus_types: vocabulary.names(),
            first_live_rank: Rank::MAX,
            reads_with_tags: false,
            has_triggers: false,
            cancels_by_tags: false,
            prices: NameMap::new(),
            host_tags: Vec::new(),
            tested_tags: Vec::new(),
            formulas: Vec::new(),
            stages: Vec::new(),
            magnitude: vocabulary.values().intern("Magnitude"),
            not_saved: checker.builtin_tag("Save.NotSaved"),
            health: None,
            health_set: None,
            damage_tags: vitals::declare_tags(checker),
            vocabulary,
        };

        let sets = attribute::with_defaults(&self.sets, &self.defaults);
        let sets = declare(checker, "attribute_sets", &mut tables.sets, &sets);
        let curves = declare(checker, "curves", &mut tables.curves, &self.curves);
        let effects = declare(checker, "effects", &mut tables.effects, &self.effects);
        let unnamed = declare(checker, "effects", &mut tables.effects, &self.unnamed);
        let abilities = declare(checker, "abilities", &mut tables.abilities, &self.abilities);
        let archetypes = declare(checker, "actors", &mut tables.archetypes, &self.archetypes);

        for (id, name, def) in curves {
            let compiled = checker.within("curves", name, |c| curve::compile(c, def));
            tables.curves.define(id, Arc::new(compiled));
        }
        attribute::compile(checker, &mut tables, &self.code, &sets);
        tables.health = tables.attributes.id(vitals::HEALTH);
        if let Some(health) = tables.health.and_then(|id| tables.attributes.get_mut(id)) {
            health.is_health = true;
            let set = tables.sets.get(health.set);
            tables.health_set = set.and_then(|set| set.attributes.first_chunk().copied());
        }
        for (id, name, def) in effects {
            let compiled = self.compile_effect(checker, &tables, (name, def), None);
            tables.effects.define(id, compiled);
        }
        for (id, name, effect) in unnamed {
            let (def, rolls) = (effect.definition(), effect.rolls.clone());
            let compiled = self.compile_effect(checker, &tables, (name, &def), rolls);
            tables.effects.define(id, compiled);
        }
        for (id, name, def) in abilities {
            let mut compiled = checker.within("abilities", name, |checker| {
                ability::compile(checker, &mut tables, &self.code, name, def)
            });
            let reads_values = compiled
                .own_effects()
                .filter_map(|id| tables.effects.get(id))
                .any(|effect| !(effect.needed_values.is_empty() && effect.values.is_empty()));
            compiled.needs_values = reads_values && compiled.behavior.is_none();
            tables.has_triggers |= !compiled.triggers.is_empty();
            tables.cancels_by_tags |= !compiled.cancel_if.is_empty();
            if let Some(cooldown) = compiled.cooldown.and_then(|id| tables.effects.get_mut(id)) {
                cooldown.is_cooldown = true;
            }
            tables.abilities.define(id, compiled);
        }
        tables.prices = price::compile_all(checker, &mut tables, &self.code, &self.prices);
        for (id, name, def) in archetypes {
            let compiled =
                checker.within("actors", name, |c| archetype::compile(c, &tables, id, def));
            checker.within("actors", name, |c| lint::archetype(c, &tables, def, &compiled));
            tables.archetypes.define(id, compiled);
        }
        for name in self.grantable.iter().chain(self.unnamed.iter().map(|it| &it.0)) {
            let id = tables.effects.id(name.as_str());
            if let Some(effect) = id.and_then(|id| tables.effects.get_mut(id)) {
                effect.grantable = effect.obstacle_to_granting().is_none();
            }
        }
        effect::note_activators(&mut tables);
        evaluation_order::fix(checker, &mut tables);
        // The host reports the mistakes in its own formulas.
        let host_reads = checker.unheard(|checker| {
            let conditions = self.host_conditions.iter();
            let programs =
                conditions.map(|(text, scope)| tables.formula(checker, Scope::Host(scope), text));
            Vec::from_iter(programs.flat_map(|program| Vec::from_iter(program.inputs())))
        });
        suppression_order::fix(checker, &mut tables, &host_reads);
        attribute::note_independence(&mut tables);
        lasting::prepare(&mut tables);
        effect::note_idlers(&mut tables);
        tables.tested_tags = condition::tested_tags(&tables);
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
