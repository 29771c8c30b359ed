//! Definitions, compiled: names resolved, formulas flattened, and the order of evaluation fixed.

mod ability;
mod archetype;
mod attribute;
mod builder;
mod curve;
mod effect;
mod evaluation_order;
mod graph;
mod lint;
mod magnitude;
mod suppression_order;

use std::sync::Arc;

pub use ability::AbilityDefinition;
pub(crate) use ability::Cost;
pub use archetype::ArchetypeDefinition;
pub use attribute::{AttributeDefinition, AttributeSetDefinition};
pub(crate) use attribute::{Bound, refer_to_attribute};
pub use builder::{AbilityCatalogBuilder, CompileAbilities};
use definition_kit::{Checker, Definitions, Problems, ValueName, Vocabulary};
pub use effect::{EffectDefinition, Grantable};
pub(crate) use effect::{Lifetime, Modifier, Needs, Overflow};
pub(crate) use evaluation_order::{CHANNELS, Rank, Stage};
use gameplay_tags::{Names, Tag, TagTable};
pub use lint::LintEffect;
pub(crate) use magnitude::Magnitude;

use crate::id::CurveId;
use crate::vitals::DamageTags;
use crate::{
    AbilityId, ArchetypeId, AttributeId, AttributeSetId, EffectId, EffectQuery, EffectQueryDef,
    InputId,
};

/// Everything that an [`AbilitySystem`](crate::AbilitySystem) can be asked to do. It never
/// changes, and a clone is cheap.
#[derive(Clone, Debug)]
pub struct AbilityCatalog(pub(crate) Arc<Tables>);

#[derive(Debug)]
pub(crate) struct Tables {
    vocabulary: Vocabulary,
    attributes: Definitions<AttributeId, AttributeDefinition>,
    sets: Definitions<AttributeSetId, AttributeSetDefinition>,
    pub(crate) curves: Definitions<CurveId, curve::Curve>,
    effects: Definitions<EffectId, EffectDefinition>,
    abilities: Definitions<AbilityId, AbilityDefinition>,
    archetypes: Definitions<ArchetypeId, ArchetypeDefinition>,
    inputs: Names<InputId>,
    /// What each [`Rank`] stands for.
    pub(crate) stages: Vec<(AttributeId, Stage)>,
    /// The caller value that carries a gameplay event's magnitude.
    pub(crate) magnitude: ValueName,
    pub(crate) not_saved: Option<Tag>,
    pub(crate) damage_tags: DamageTags,
}

impl AbilityCatalog {
    /// A builder that has only the built-in health and stamina.
    pub fn builder() -> AbilityCatalogBuilder {
        AbilityCatalogBuilder::new()
    }

    /// The names of caller values.
    #[inline]
    pub fn value_names(&self) -> &Names<ValueName> {
        self.0.vocabulary.values()
    }

    /// The tags.
    #[inline]
    pub fn tags(&self) -> &TagTable {
        self.0.vocabulary.tags()
    }

    /// The attributes, as `Set.Name` or, where no other set has the name, as `Name`.
    #[inline]
    pub fn attributes(&self) -> &Definitions<AttributeId, AttributeDefinition> {
        &self.0.attributes
    }

    /// The attribute sets.
    #[inline]
    pub fn attribute_sets(&self) -> &Definitions<AttributeSetId, AttributeSetDefinition> {
        &self.0.sets
    }

    /// The effects. An ability's own cost and cooldown are among them, as `cost:<ability>` and
    /// `cooldown:<ability>`.
    #[inline]
    pub fn effects(&self) -> &Definitions<EffectId, EffectDefinition> {
        &self.0.effects
    }

    /// The abilities.
    #[inline]
    pub fn abilities(&self) -> &Definitions<AbilityId, AbilityDefinition> {
        &self.0.abilities
    }

    /// What actors can be spawned from.
    pub fn archetypes(&self) -> &Definitions<ArchetypeId, ArchetypeDefinition> {
        &self.0.archetypes
    }

    /// The names of inputs.
    pub fn inputs(&self) -> &Names<InputId> {
        &self.0.inputs
    }

    /// Resolves a query over effects.
    pub fn effect_query(&self, query: &EffectQueryDef) -> Result<EffectQuery, Problems> {
        let mut checker = Checker::new(self.vocabulary());
        let query = EffectQuery::compile(&mut checker, self.effects(), query);
        checker.finish().map(|_| query)
    }
}

/// What other definitions need in order to refer to this catalog.
#[easy_ext::ext(ReferToAbilities)]
pub impl AbilityCatalog {
    /// The name tables.
    #[inline]
    fn vocabulary(&self) -> &Vocabulary {
        &self.0.vocabulary
    }

    /// The id of an attribute that other definitions name. An unknown or ambiguous name is an
    /// error at the checker's place.
    fn refer_to_attribute(&self, checker: &mut Checker, name: &str) -> Option<AttributeId> {
        refer_to_attribute(checker, self.attributes(), name)
    }
}
