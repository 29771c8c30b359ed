//! Queries over effects, compiled.

use definition_kit::__private::Define;
use definition_kit::{Checker, Definitions};
use gameplay_tags::__private::IndexQuery;
use gameplay_tags::{Tag, TagQuery, TagSet};

use crate::catalog::COOLDOWN;
use crate::{AbilityCatalog, EffectDefinition, EffectId, EffectQueryDef, EffectSpec};

/// An [`EffectQueryDef`] with its names resolved, from [`AbilityCatalog::effect_query`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EffectQuery {
    tags: TagQuery,
    grants: TagQuery,
    owns: TagQuery,
    source: TagQuery,
    effects: Vec<EffectId>,
    /// Whether it can match the `cooldown` of an ability that names no effect.
    asks_for_cooldowns: bool,
}

impl EffectQuery {
    pub(crate) fn compile(
        checker: &mut Checker,
        effects: &Definitions<EffectId, EffectDefinition>,
        def: &EffectQueryDef,
    ) -> Self {
        let tags = checker.query("tags", &def.tags);
        let (grants, owns) =
            (checker.query("grants", &def.grants), checker.query("owns", &def.owns));
        let table = checker.vocabulary().tags();
        let is_cooldown = |tag| table.get(COOLDOWN).is_some_and(|root| table.matches(tag, root));
        Self {
            asks_for_cooldowns: grants.asks_for(&is_cooldown) || owns.asks_for(&is_cooldown),
            tags,
            grants,
            owns,
            source: checker.query("source", &def.source),
            effects: checker
                .each("effects", &def.effects, |checker, name| effects.refer(checker, name)),
        }
    }

    /// The only effects that can match, unless it is empty.
    pub(crate) fn named_effects(&self) -> &[EffectId] {
        &self.effects
    }

    /// Tags of which a matching effect has or grants at least one, if there are such.
    pub(crate) fn needs_one_of(&self) -> Option<Vec<Tag>> {
        [&self.tags, &self.grants, &self.owns].into_iter().find_map(TagQuery::needs_one_of)
    }

    pub(crate) fn matches(
        &self,
        id: EffectId,
        effect: &EffectDefinition,
        source_tags: &TagSet,
    ) -> bool {
        let is_open =
            self.effects.is_empty() && (!effect.is_own_cooldown || self.asks_for_cooldowns);
        (is_open || self.effects.contains(&id))
            && self.tags.matches(&effect.tags)
            && self.grants.matches(&effect.granted_set)
            && self.owns.matches(&(&effect.tags, &effect.granted_set))
            && self.source.matches(source_tags)
    }

    pub(crate) fn matches_spec(&self, catalog: &AbilityCatalog, spec: &EffectSpec) -> bool {
        self.matches(spec.effect, &catalog.effects()[spec.effect], &spec.source_tags)
    }
}
