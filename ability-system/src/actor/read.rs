//! Reading an actor.

use std::fmt;

use gameplay_tags::{HasTags, Key, Tag};

use super::Actor;
use crate::ability::rank_specs;
use crate::{
    AbilityCatalog, AbilityId, AbilitySpec, AbilitySystem, Activation, ActivationError,
    ActiveEffect, ActorId, ArchetypeId, AttributeId, AttributeSetId, EffectHandle, EffectId,
    EffectQuery, Explanation, Gauge, Host, Remaining, ReplicationMode, RunHandle, SpecHandle,
};

/// An actor, to read. A name that the catalog lacks reads like something that the actor lacks.
#[derive(Clone, Copy)]
pub struct ActorView<'a> {
    pub(crate) system: &'a AbilitySystem,
    pub(crate) state: &'a Actor,
}

impl<'a> ActorView<'a> {
    /// Its id.
    #[inline]
    pub fn id(self) -> ActorId {
        self.state.id
    }

    /// The definitions.
    #[inline]
    pub fn catalog(self) -> &'a AbilityCatalog {
        &self.system.catalog
    }

    /// What it was spawned from, unless today's content lacks that. An actor from a save of format 1
    /// has no archetype until the game [names one](crate::ActorMut::set_archetype).
    pub fn archetype(self) -> Option<ArchetypeId> {
        let archetype = self.state.heritage.as_ref()?.archetype;
        self.catalog().archetypes().get(archetype).map(|_| archetype)
    }

    /// Whether it can have attributes, effects and abilities at all.
    #[inline]
    pub fn has_ability_system(self) -> bool {
        self.state.has_ability_system
    }

    /// Whether it is in play. Out of play it has no grants, and its periods are skipped.
    #[inline]
    pub fn is_in_play(self) -> bool {
        self.state.in_play
    }

    /// Whether it is a replica's copy, which knows only what its client may see.
    pub fn is_replica(self) -> bool {
        matches!(self.state.role, crate::role::Role::Replica(_))
    }

    /// Which clients its active effects reach.
    pub fn replication(self) -> ReplicationMode {
        self.state.replication
    }

    /// An attribute's current value.
    #[inline]
    pub fn attribute(self, attribute: impl Key<AttributeId>) -> Option<f64> {
        let attribute = match attribute.id_or_name() {
            Ok(id) => id,
            Err(name) => self.catalog().attributes().id(name)?,
        };
        self.state.attributes.current(attribute)
    }

    /// An attribute's value before any lasting modifier.
    pub fn base(self, attribute: impl Key<AttributeId>) -> Option<f64> {
        Some(self.state.attributes.present(self.catalog().attributes().id(attribute)?)?.base)
    }

    /// An attribute with its own maximum, as a bar shows it.
    pub fn gauge(self, attribute: impl Key<AttributeId>) -> Option<Gauge> {
        let (id, def) = self.catalog().attributes().find(attribute).ok()?;
        let attributes = &self.state.attributes;
        Some(Gauge::new(attributes.current(id)?, attributes.bounds(def).max()))
    }

    /// How an attribute comes to its value.
    pub fn explain(self, attribute: impl Key<AttributeId>) -> Option<Explanation> {
        Explanation::of(self, self.catalog().attributes().id(attribute)?, None)
    }

    /// How an attribute comes to its value in a [read that brings tags](Self::attribute_for).
    pub fn explain_for(
        self,
        attribute: impl Key<AttributeId>,
        tags: impl IntoIterator<Item: Key<Tag>>,
    ) -> Option<Explanation> {
        Explanation::of(self, self.catalog().attributes().id(attribute)?, Some(&self.brought(tags)))
    }

    /// Every attribute that it has, with its current value, by the names of their sets.
    pub fn attributes(self) -> impl Iterator<Item = (AttributeId, f64)> + 'a {
        let sets = self.catalog().attribute_sets();
        let attributes = self.attribute_sets().flat_map(move |set| sets[set].attributes());
        attributes.filter_map(move |&id| Some((id, self.state.attributes.current(id)?)))
    }

    /// The sets that it has, by name.
    pub fn attribute_sets(self) -> impl Iterator<Item = AttributeSetId> + 'a {
        let mut sets: Vec<_> = self.state.attributes.sets.iter().map(|held| held.set).collect();
        sets.sort_by_key(|&set| self.catalog().attribute_sets().name(set));
        sets.into_iter()
    }

    /// How many times it has a tag or its children.
    pub fn tag_count(self, tag: impl Key<Tag>) -> u64 {
        self.catalog().tags().get(tag).map_or(0, |tag| self.state.tags.count(tag))
    }

    /// Whether it has a tag, or one of its children.
    pub fn has_tag(self, tag: impl Key<Tag>) -> bool {
        self.tag_count(tag) > 0
    }

    /// Every tag that it has itself, with how often, by name.
    pub fn tags(self) -> impl Iterator<Item = (Tag, u64)> + 'a {
        let mut tags: Vec<_> = self.state.tags.iter().collect();
        tags.sort_by_key(|&(tag, _)| self.catalog().tags().name(tag));
        tags.into_iter()
    }

    /// Its active effects, oldest first, whether in force or suppressed.
    pub fn effects(self) -> impl DoubleEndedIterator<Item = ActiveEffect<'a>> {
        self.state.effects.iter().map(move |state| ActiveEffect { actor: self, state })
    }

    /// Its instances of one effect, oldest first.
    pub fn effects_of(
        self,
        effect: impl Key<EffectId>,
    ) -> impl DoubleEndedIterator<Item = ActiveEffect<'a>> {
        let effect = self.catalog().effects().id(effect);
        self.effects().filter(move |active| Some(active.effect()) == effect)
    }

    /// Its active effects that match a query, oldest first.
    pub fn effects_matching(
        self,
        query: &EffectQuery,
    ) -> impl DoubleEndedIterator<Item = ActiveEffect<'a>> {
        self.effects().filter(move |active| query.matches_spec(self.catalog(), &active.state.spec))
    }

    /// An active effect, if it is still there.
    #[inline]
    pub fn effect(self, handle: EffectHandle) -> Option<ActiveEffect<'a>> {
        let state = self.state.effects.get(handle.serial).filter(|_| handle.actor == self.id())?;
        Some(ActiveEffect { actor: self, state })
    }

    /// Its specs, oldest first.
    pub fn abilities(self) -> impl Iterator<Item = AbilitySpec<'a>> {
        self.state.abilities.specs.iter().map(move |state| AbilitySpec { actor: self, state })
    }

    /// Its specs of one ability, in the order that an activation tries them.
    pub fn specs_of(self, ability: impl Key<AbilityId>) -> impl Iterator<Item = AbilitySpec<'a>> {
        let ability = self.catalog().abilities().id(ability);
        let specs = self.state.abilities.specs.iter().filter(|spec| Some(spec.ability) == ability);
        rank_specs(specs).into_iter().map(move |state| AbilitySpec { actor: self, state })
    }

    /// A spec, if it is still there.
    pub fn spec(self, handle: SpecHandle) -> Option<AbilitySpec<'a>> {
        let state =
            self.state.abilities.spec(handle.serial).filter(|_| handle.actor == self.id())?;
        Some(AbilitySpec { actor: self, state })
    }

    /// Its running activations, oldest first.
    pub fn runs(self) -> impl Iterator<Item = (RunHandle, AbilityId)> + 'a {
        let runs = self.state.abilities.runs.iter().filter(|run| run.ending.is_none());
        runs.map(move |run| (RunHandle { actor: self.id(), serial: run.serial }, run.ability))
    }

    /// Its running activations of one ability, oldest first.
    pub fn runs_of(self, ability: impl Key<AbilityId>) -> impl Iterator<Item = RunHandle> {
        let ability = self.catalog().abilities().id(ability);
        self.runs().filter(move |run| Some(run.1) == ability).map(|run| run.0)
    }

    /// How long until an ability's cooldown is over, or until it has a charge: zero when it is ready.
    /// On a replica that is
    /// not sent the cooldown's effect, it is infinite for as long as the tag is there.
    /// `None` if there is no such ability.
    pub fn cooldown(self, ability: impl Key<AbilityId>) -> Option<Remaining> {
        let abilities = self.catalog().abilities();
        Some(self.wait_for(abilities.get(abilities.id(ability)?)?))
    }

    /// Which spec an activation would start, or why it would be refused. The host is asked about
    /// item costs.
    pub fn can_activate(
        self,
        activation: impl Into<Activation>,
        host: &dyn Host,
    ) -> Result<SpecHandle, ActivationError> {
        let activation = activation.into();
        let launch = activation.launch(self.system)?;
        let serial = self.choose_spec(&activation, &launch, host)?;
        Ok(SpecHandle { actor: self.id(), serial })
    }
}

impl HasTags for ActorView<'_> {
    fn has_tag(&self, tag: Tag) -> bool {
        self.state.tags.has_tag(tag)
    }
}

impl fmt::Debug for ActorView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(f)
    }
}
