//! Bringing one saved actor back onto a live one.

use std::any::Any;
use std::sync::Arc;

use definition_kit::saved::{AdjustmentKind, Inconsistent, MAX_SERIAL, Reader};
use rustc_hash::FxHashMap;

use super::filter::ResolvedFilter;
use super::load::tie_up;
use super::merge::{Merge, retie};
use super::read::{Contents, Reading};
use super::saved_grants::{loading_step, saved_grants};
use super::travel::stamped;
use super::update::arrive;
use super::{SavedActor, Travel};
use crate::ability::Holder;
use crate::actor::Gifts;
use crate::catalog::Needs;
use crate::{
    AbilitySystem, ActorId, ActorView, EffectContext, Host, SourceKey, SourceObject, grant,
};

/// What becomes of the effects, abilities and loose tags that an actor has and its save lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// They go, so that the actor is as it was.
    Remove,
    /// They stay.
    Keep,
}

/// How much of an actor a save takes, or a restore has set. Grants are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The number of attributes whose base it has.
    pub attributes: usize,
    /// The number of applied effects.
    pub effects: usize,
    /// The number of learned abilities.
    pub abilities: usize,
    /// The number of loose tags.
    pub tags: usize,
}

/// A saved actor, checked and resolved, and ready to be [carried out](Self::carry_out) on a live
/// one.
#[derive(Debug)]
pub struct Restoration {
    saved: ActorId,
    target: ActorId,
    filter: ResolvedFilter,
    contents: Contents,
    /// What the saved actor's archetype has gained since the save.
    news: Gifts,
}

impl SavedActor {
    /// How much it has.
    pub fn tally(&self) -> Tally {
        let actor = &self.actor;
        Tally {
            attributes: actor.bases.len(),
            effects: actor.effects.iter().filter(|effect| effect.grant.is_none()).count(),
            abilities: actor
                .abilities
                .iter()
                .filter(|spec| Holder::from(&spec.held_by) == Holder::Learned)
                .count(),
            tags: actor.tags.len(),
        }
    }

    /// Whether the actor had an ability system.
    pub fn has_ability_system(&self) -> bool {
        self.actor.ability_system
    }

    /// Checks the save and resolves it for `target`, changing nothing.
    pub fn read(
        &self,
        target: ActorView<'_>,
        reader: &mut Reader<'_>,
    ) -> Result<Restoration, Inconsistent> {
        let mut reading = Reading { catalog: target.catalog(), reader, epoch: target.system.now };
        let filter = reading.filter(&self.filter);
        self.read_by(filter, target, reader)
    }

    pub(super) fn read_by(
        &self,
        filter: ResolvedFilter,
        target: ActorView<'_>,
        reader: &mut Reader<'_>,
    ) -> Result<Restoration, Inconsistent> {
        let catalog = target.catalog();
        let mut reading = Reading { catalog, reader, epoch: target.system.now };
        let legacies = Vec::from_iter(self.heritages.iter().map(|it| reading.legacy(it)));
        let mut contents = reading.actor(&self.actor, &legacies, MAX_SERIAL)?;
        reading.cut_times(&mut contents);
        if !target.has_ability_system() {
            contents = Contents::default();
        }
        // The content may have come to tag something `Save.NotSaved` since.
        contents.effects.retain(|active| filter.has_effect(catalog, active.spec.effect));
        contents.specs.retain(|spec| filter.has_ability(catalog, spec.ability));
        contents.tags.retain(|loose| filter.has_tag(catalog, loose.tag));
        let mut news =
            contents.legacy.as_ref().map(|it| Gifts::clone(&it.news)).unwrap_or_default();
        news.sets.clear();
        news.tags.retain(|&tag| filter.has_tag(catalog, tag));
        news.effects.retain(|&effect| filter.has_effect(catalog, effect));
        news.abilities.retain(|&ability| filter.has_ability(catalog, ability));

        let has = |set| target.state.attributes.sets.iter().any(|held| held.set == set);
        let lacking: Vec<_> = contents
            .sets
            .extract_if(.., |&mut set| !filter.add_missing_sets && !has(set))
            .collect();
        contents
            .bases
            .retain(|&(attribute, _)| !lacking.contains(&catalog.attributes()[attribute].set));
        // The game has not taken a set that stays behind, so an update may give it again.
        if let Some(legacy) = contents.legacy.as_mut().filter(|_| !filter.add_missing_sets) {
            let stays_behind = |set: &_| lacking.contains(set) || contents.inert.sets.contains(set);
            Arc::make_mut(&mut legacy.heritage).given.sets.retain(|set| !stays_behind(set));
        }
        for set in lacking {
            reader.note(AdjustmentKind::MissingAttributeSet, catalog.attribute_sets().name(set));
        }

        let stamps = FxHashMap::from_iter(self.sources.iter().copied().map(stamped));
        for active in contents.effects.iter_mut().filter(|active| active.grant.is_none()) {
            let identity = active.identity((self.id(), self.actor.spawn_stamp.0));
            let source = active.spec.context.source.and_then(|id| Some((id, *stamps.get(&id)?)));
            let absent_source = source.or(active.travel.as_ref().and_then(|it| it.absent_source));
            active.travel = Some(Box::new(Travel { identity, absent_source }));
        }
        Ok(Restoration { saved: self.id(), target: target.id(), filter, contents, news })
    }
}

impl Restoration {
    fn contexts(&mut self) -> impl Iterator<Item = &mut EffectContext> {
        let Contents { effects, specs, inert, .. } = &mut self.contents;
        (effects.iter_mut().map(|active| &mut active.spec.context))
            .chain(specs.iter_mut().chain(&mut inert.specs).map(|spec| &mut spec.terms.context))
    }

    /// Makes it an arrival from another system, whose ids may mean something else here.
    /// Each numbered source object gets its new
    /// number or loses its old one.
    pub fn import(&mut self, renumber: impl Fn(u64) -> Option<u64>) {
        let saved = self.saved;
        for context in self.contexts() {
            if let Some(extras) =
                context.extras.as_mut().filter(|extras| extras.causer != Some(saved))
            {
                Arc::make_mut(extras).causer = None;
            }
            if let Some(SourceObject { key, .. }) = &mut context.source_object
                && let SourceKey::Number(number) = *key
            {
                *key = renumber(number).map_or(SourceKey::Anonymous, SourceKey::Number);
            }
        }
    }

    /// Restores the actor in one step that skips one-time reactions, and then starts its passives.
    ///
    /// The host first revokes the grants of what it has already taken away. Then `put_back` lets it
    /// bring its own state back, and the grants of that get their saved clocks and variables.
    pub fn carry_out<H: Host>(
        mut self,
        system: &mut AbilitySystem,
        host: &mut H,
        missing: Missing,
        reader: &mut Reader<'_>,
        put_back: impl FnOnce(&mut H, &AbilitySystem),
    ) -> Tally {
        let (saved, target) = (self.saved, self.target);
        if system.actors.get(target).is_none() {
            return Tally::default();
        }
        for active in &mut self.contents.effects {
            let effects = system.catalog.effects();
            if !active.find_source(system, (saved, target))
                && effects[active.spec.effect].needs.contains(Needs::SOURCE)
                && active.spec.last_values().is_none()
            {
                reader.note(AdjustmentKind::UnknownSource, effects.name(active.spec.effect));
            }
        }
        // An effect that ends with another actor's run or spec stays behind if that is over.
        self.contents.effects.retain(|active| {
            active.spec.activator().is_some_and(|it| it.actor == target)
                || !system.has_lost_anchor(&active.spec)
        });
        for spec in self.contents.specs.iter_mut().chain(&mut self.contents.inert.specs) {
            spec.terms.context.source = Some(target);
        }
        for context in self.contexts() {
            if let Some(extras) =
                context.extras.as_mut().filter(|extras| extras.causer == Some(saved))
            {
                Arc::make_mut(extras).causer = Some(target);
            }
        }
        let Contents { bases, tags, effects, specs, .. } = &self.contents;
        let tally = Tally {
            attributes: bases.len(),
            effects: effects.iter().filter(|active| active.grant.is_none()).count(),
            abilities: specs.iter().filter(|spec| spec.holder == Holder::Learned).count(),
            tags: tags.len(),
        };
        let ((), disturbed) = loading_step(system, host, |step| {
            let mut loose_ends = step.midway(|step| {
                grant::rederive(step);
                if let Some(host) = (step.host as &mut dyn Any).downcast_mut() {
                    put_back(host, step.system);
                }
                let loose_ends =
                    Merge { step, actor: target, filter: &self.filter, missing }.all(self.contents);
                grant::rederive(step);
                loose_ends
            });
            step.recompute();
            let mut actors = saved_grants(step).disturbed.clone();
            actors.insert(target);
            actors.into_iter().for_each(|actor| retie(step, actor, &mut loose_ends));
            tie_up(step, loose_ends, reader);
        });
        arrive(system, host, target, Some(&self.news), reader);
        // Others may draw on its items or read its attributes, and so have changed with it.
        for other in disturbed.into_iter().filter(|&it| it != target) {
            arrive(system, host, other, None, reader);
        }
        tally
    }
}
