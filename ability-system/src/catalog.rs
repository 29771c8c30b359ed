//! Definitions, compiled: names resolved, formulas flattened, and the order of evaluation fixed.

mod ability;
mod archetype;
mod attribute;
mod builder;
mod condition;
mod curve;
mod effect;
mod evaluation_order;
mod graph;
mod hooks;
mod lasting;
mod lint;
mod magnitude;
mod modifier;
mod price;
mod span;
mod suppression_order;
mod unnamed;

use std::sync::Arc;

pub use ability::AbilityDefinition;
pub(crate) use ability::{COOLDOWN, Cost};
pub use archetype::ArchetypeDefinition;
pub use attribute::{AttributeDefinition, AttributeSetDefinition};
pub(crate) use attribute::{Bound, refer_to_attribute};
pub use builder::{AbilityCatalogBuilder, CompileAbilities};
pub(crate) use condition::Test;
pub(crate) use curve::Curve;
use definition_kit::{Checker, Definitions, Problems, ValueName, Vocabulary};
pub use effect::{EffectDefinition, Grantable};
pub(crate) use effect::{Lifetime, Needs, Overflow};
pub(crate) use evaluation_order::{CHANNELS, Rank, Stage};
use gameplay_tags::__private::NameMap;
use gameplay_tags::{Names, Tag, TagTable};
pub use graph::{Dependencies, list};
pub(crate) use hooks::{Hooks, Interests, SetHooks};
pub(crate) use lasting::Lasting;
pub use lint::{LintArchetype, LintEffect};
pub(crate) use magnitude::Magnitude;
pub use magnitude::check_channel;
pub(crate) use modifier::Modifier;
pub(crate) use price::AMOUNT;
pub use price::{Price, PriceDef};
pub(crate) use span::{EventClock, Span};
pub(crate) use unnamed::is_unnamed;
pub use unnamed::{UnnamedEffect, unnamed_effect};

use crate::formula::{self, Program, Scope};
use crate::id::{BonusType, CurveId};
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
    pub(crate) curves: Definitions<CurveId, Arc<Curve>>,
    effects: Definitions<EffectId, EffectDefinition>,
    abilities: Definitions<AbilityId, AbilityDefinition>,
    archetypes: Definitions<ArchetypeId, ArchetypeDefinition>,
    inputs: Names<InputId>,
    pub(crate) bonus_types: Names<BonusType>,
    /// Effects from this rank on are judged only once values are known.
    pub(crate) first_live_rank: Rank,
    /// Some formula or capture is `tagged`.
    pub(crate) reads_with_tags: bool,
    /// Some ability has `triggers`.
    pub(crate) has_triggers: bool,
    /// Some ability has a `cancel_if`.
    pub(crate) cancels_by_tags: bool,
    prices: NameMap<Price>,
    /// The tags on which a condition of the host can depend.
    pub(crate) host_tags: Vec<Tag>,
    /// The tags that some `active_if` or `remove_if` tests. Sorted.
    pub(crate) tested_tags: Vec<Tag>,
    /// The formulas by which entries [follow their actors](crate::attribute::Following::Actor).
    pub(crate) formulas: Vec<crate::formula::Program>,
    /// What each [`Rank`] stands for.
    pub(crate) stages: Vec<(AttributeId, Stage)>,
    /// The caller value that carries a gameplay event's magnitude.
    pub(crate) magnitude: ValueName,
    pub(crate) not_saved: Option<Tag>,
    /// The built-in `Health`.
    pub(crate) health: Option<AttributeId>,
    /// That attribute and the others that are built into its set.
    pub(crate) health_set: Option<crate::vitals::HealthSet>,
    pub(crate) damage_tags: DamageTags,
}

impl Tables {
    fn formula(&self, checker: &mut Checker, scope: Scope, text: &str) -> Program {
        formula::parse(checker, (&self.attributes, &self.curves), scope, text)
    }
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

    /// The price that is written at these keys, unless it has a mistake.
    fn price(&self, keys: &[&str]) -> Option<Price> {
        self.0.prices.get(&keys.join(".")).copied()
    }

    /// Whether anything reads the tags of a source object.
    #[inline]
    fn reads_with_tags(&self) -> bool {
        self.0.reads_with_tags
    }

    /// The id of an attribute that other definitions name. An unknown or ambiguous name is an
    /// error at the checker's place.
    fn refer_to_attribute(&self, checker: &mut Checker, name: &str) -> Option<AttributeId> {
        refer_to_attribute(checker, self.attributes(), name)
    }
}
