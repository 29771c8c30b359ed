//! Archetypes, compiled.

use std::sync::Arc;

use definition_kit::__private::Define;
use definition_kit::{Checker, Fragments};

use super::{Tables, refer_to_attribute};
use crate::actor::{Gifts, Heritage};
use crate::{ArchetypeDef, ArchetypeId, AttributeId, ReplicationMode};

/// What an actor is spawned from, compiled.
#[derive(Debug)]
pub struct ArchetypeDefinition {
    pub(crate) gifts: Gifts,
    pub(crate) bases: Vec<(AttributeId, f64)>,
    /// What a new actor remembers of it.
    pub(crate) heritage: Arc<Heritage>,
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
    id: ArchetypeId,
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
    let bases = bases.collect();
    let gifts = Gifts {
        sets: checker.each("attribute_sets", &def.attribute_sets, |c, n| tables.sets.refer(c, n)),
        tags: checker.tags("tags", &def.tags),
        effects: checker.each("effects", &def.effects, |c, name| tables.effects.refer(c, name)),
        abilities: checker.each("abilities", &def.abilities, |c, n| tables.abilities.refer(c, n)),
    };
    for (position, &id) in gifts.effects.iter().enumerate() {
        if let Some(value) =
            tables.effects.get(id).and_then(|it| it.first_missing(&Default::default()))
        {
            let (effect, value) = (tables.effects.name(id), tables.vocabulary.values().name(value));
            let message =
                format!("`{effect}` will be refused: it needs the caller value `{value}`");
            checker.at("effects", |c| c.at(position, |c| _ = c.warn(message)));
        }
    }
    let has_ability_system = def.ability_system.unwrap_or(true);
    let given = if has_ability_system { gifts.clone() } else { Gifts::default() };
    ArchetypeDefinition {
        gifts,
        bases,
        heritage: Arc::new(Heritage { archetype: id, given }),
        replication: def.replication,
        has_ability_system,
        fragments: def.fragments.clone(),
    }
}
