//! Archetypes, compiled.

use definition_kit::__private::Define;
use definition_kit::{Checker, Fragments};
use gameplay_tags::Tag;

use super::{Tables, refer_to_attribute};
use crate::{AbilityId, ArchetypeDef, AttributeId, AttributeSetId, EffectId, ReplicationMode};

/// What an actor is spawned from, compiled.
#[derive(Debug)]
pub struct ArchetypeDefinition {
    pub(crate) sets: Vec<AttributeSetId>,
    pub(crate) bases: Vec<(AttributeId, f64)>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) effects: Vec<EffectId>,
    pub(crate) abilities: Vec<AbilityId>,
    pub(crate) replication: ReplicationMode,
    pub(crate) has_ability_system: bool,
    fragments: Fragments,
}

impl ArchetypeDefinition {
    /// The game's own values.
    pub fn fragments(&self) -> &Fragments {
        &self.fragments
    }
}

pub(super) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    def: &ArchetypeDef,
) -> ArchetypeDefinition {
    let bases = def.attributes.iter().filter_map(|(name, &base)| {
        checker.at("attributes", |checker| {
            let base = checker.finite(name, base) + 0.0;
            let id =
                checker.at(name.as_str(), |c| refer_to_attribute(c, &tables.attributes, name))?;
            if tables.attributes[id].meta {
                checker.error_at(name, format!("`{name}` is a meta attribute, and has no base"));
            }
            Some((id, base))
        })
    });
    let archetype = ArchetypeDefinition {
        bases: bases.collect(),
        sets: checker.each("attribute_sets", &def.attribute_sets, |c, n| tables.sets.refer(c, n)),
        tags: checker.tags("tags", &def.tags),
        effects: checker.each("effects", &def.effects, |c, name| tables.effects.refer(c, name)),
        abilities: checker.each("abilities", &def.abilities, |c, n| tables.abilities.refer(c, n)),
        replication: def.replication,
        has_ability_system: def.ability_system.unwrap_or(true),
        fragments: def.fragments.clone(),
    };
    for (position, &id) in archetype.effects.iter().enumerate() {
        if let Some(&value) = tables.effects.get(id).and_then(|effect| effect.needed_values.first())
        {
            let (effect, value) = (tables.effects.name(id), tables.vocabulary.values().name(value));
            let message =
                format!("`{effect}` will be refused: it needs the caller value `{value}`");
            checker.at("effects", |c| c.at(position, |c| _ = c.warn(message)));
        }
    }
    archetype
}
