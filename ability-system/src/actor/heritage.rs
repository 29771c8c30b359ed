//! What an actor has been given by its archetype.
//!
//! An actor remembers this, so that it can gain what an update adds to the archetype, and not get
//! back what the game has taken away.

use std::sync::Arc;

use definition_kit::Visibility;
use gameplay_tags::Tag;

use super::{Actor, LooseTag, set_loose_tag};
use crate::ability::{Holder, Terms};
use crate::attribute::Presence;
use crate::step::Step;
use crate::{
    AbilityCatalog, AbilityId, ActorId, ArchetypeId, AttributeSetId, EffectId, ability, attribute,
    effect,
};

/// Things that an archetype gives, in the order that it gives them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Gifts {
    pub(crate) sets: Vec<AttributeSetId>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) effects: Vec<EffectId>,
    pub(crate) abilities: Vec<AbilityId>,
}

/// An actor's archetype, and all that it has ever given. Today's content may lack any of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Heritage {
    pub(crate) archetype: ArchetypeId,
    pub(crate) given: Gifts,
}

impl Heritage {
    /// Adds what the archetype gives today and has not given yet, and returns that.
    pub(crate) fn catch_up(&mut self, catalog: &AbilityCatalog) -> Gifts {
        let def = catalog.archetypes().get(self.archetype).filter(|def| def.has_ability_system);
        def.map(|today| self.given.add(&today.gifts)).unwrap_or_default()
    }
}

impl Gifts {
    /// Adds those of `more` that it lacks, and returns them.
    pub(crate) fn add(&mut self, more: &Self) -> Self {
        fn news<T: Copy + PartialEq>(given: &mut Vec<T>, more: &[T]) -> Vec<T> {
            let news: Vec<T> = more.iter().copied().filter(|it| !given.contains(it)).collect();
            given.extend(&news);
            news
        }
        Self {
            sets: news(&mut self.sets, &more.sets),
            tags: news(&mut self.tags, &more.tags),
            effects: news(&mut self.effects, &more.effects),
            abilities: news(&mut self.abilities, &more.abilities),
        }
    }

    /// Those that an actor does not have for itself. What items grant it may go again.
    pub(crate) fn lacked_by(&self, actor: &Actor) -> Self {
        let mut lacked = self.clone();
        let Actor { attributes, loose_tags, effects, abilities, .. } = actor;
        lacked.sets.retain(|&id| !attributes.sets.iter().any(|it| it.set == id && it.innate));
        lacked.tags.retain(|&id| !loose_tags.iter().any(|it| it.tag == id));
        lacked
            .effects
            .retain(|&id| !effects.iter().any(|it| it.spec.effect == id && it.grant.is_none()));
        lacked.abilities.retain(|&id| {
            !abilities.specs.iter().any(|it| it.ability == id && it.holder == Holder::Learned)
        });
        lacked
    }

    /// The name of each.
    pub(crate) fn names<'a>(
        &'a self,
        catalog: &'a AbilityCatalog,
    ) -> impl Iterator<Item = &'a str> {
        (self.sets.iter().map(|&id| catalog.attribute_sets().name(id)))
            .chain(self.tags.iter().map(|&id| catalog.tags().name(id)))
            .chain(self.effects.iter().map(|&id| catalog.effects().name(id)))
            .chain(self.abilities.iter().map(|&id| catalog.abilities().name(id)))
    }
}

/// Gives an actor these things.
pub(crate) fn give(step: &mut Step<'_>, actor: ActorId, gifts: &Gifts) {
    for &set in &gifts.sets {
        attribute::hold_set(step, actor, set, |held| held.innate = true);
    }
    for &tag in &gifts.tags {
        set_loose_tag(step, actor, LooseTag { tag, count: 1, reach: Visibility::All });
    }
    step.catch_up();
    for &effect in &gifts.effects {
        let mut spec = step.system.spec_on_terms(effect, &Terms::plain(actor), None);
        if let Err(error) = effect::apply(step, actor, &mut spec) {
            let effect = step.catalog.effects().name(effect);
            tracing::debug!(%actor, effect, %error, "an archetype's effect is refused");
        }
    }
    for &ability in &gifts.abilities {
        let older_passives = step.system.scratch.todo.passives.len();
        ability::learn(step, actor, ability, Terms::plain(actor), None);
        ability::start_passives(step, older_passives);
    }
    step.catch_up();
}

/// Gives an actor what it lacks of these things, and returns that. A tag that it has already now
/// reaches all who see it, as an archetype's tags do.
pub(crate) fn give_lacking(step: &mut Step<'_>, actor: ActorId, gifts: &Gifts) -> Gifts {
    gifts.tags.iter().for_each(|&tag| super::show_to_all(step, actor, tag));
    let lacked = gifts.lacked_by(&step.system.actors[actor]);
    give(step, actor, &lacked);
    lacked
}

/// Gives an actor its archetype's base for each attribute that it has never had.
pub(crate) fn give_missing_bases(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    let def = step.catalog.archetypes().get(archetype).filter(|def| def.has_ability_system);
    for &(attribute, base) in def.iter().flat_map(|def| &def.bases) {
        let cell = step.system.actors[actor].attributes.cell(attribute);
        if cell.is_none_or(|cell| cell.presence == Presence::Never) {
            attribute::put_base(step, actor, attribute, base);
        }
    }
}

/// Names an actor's archetype, and gives it what that has and it lacks.
pub(crate) fn set_archetype(step: &mut Step<'_>, actor: ActorId, archetype: ArchetypeId) {
    let state = &mut step.system.actors[actor];
    let given = state.heritage.as_ref().map(|it| it.given.clone()).unwrap_or_default();
    let mut heritage = Heritage { archetype, given };
    let news = heritage.catch_up(step.catalog);
    state.heritage = Some(Arc::new(heritage));

    let has_ability_system = state.has_ability_system;
    step.host.add_containers(step.system, actor, archetype);
    step.system.scratch.todo.grants.host_changed = true;
    if has_ability_system {
        give_missing_bases(step, actor, archetype);
        give_lacking(step, actor, &news);
    } else if step.catalog.archetypes()[archetype].has_ability_system {
        super::add_ability_system(step, actor, archetype);
    }
}
