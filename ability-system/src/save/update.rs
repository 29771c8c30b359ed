//! What saved actors get from a content update, and what they do as they arrive.

use std::sync::Arc;

use definition_kit::Definitions;
use definition_kit::saved::{AdjustmentKind, Name, Reader};
use gameplay_tags::{NameId, Tag};

use super::read::{Contents, Reading};
use super::write::Saving;
use super::{ActorRecord, HeritageRecord};
use crate::ability::Owed;
use crate::actor::{Gifts, Heritage};
use crate::catalog::Span;
use crate::effect::Active;
use crate::step::Step;
use crate::time::{Nanos, SHORTEST};
use crate::timer::Phase;
use crate::{
    AbilityCatalog, AbilityDefinition, AbilitySystem, ActorId, DurationPolicy, EffectDefinition,
    Host, ability, actor,
};

/// A saved heritage, brought up to date.
#[derive(Clone, Debug)]
pub(super) struct Legacy {
    pub(super) heritage: Arc<Heritage>,
    /// What the archetype has gained since the save.
    pub(super) news: Arc<Gifts>,
}

impl Saving<'_> {
    /// Each list is sorted, so that it does not show when each thing was given.
    pub(super) fn heritage(&mut self, Heritage { archetype, given }: &Heritage) -> HeritageRecord {
        let (catalog, mut tags) = (self.catalog, given.tags.clone());
        tags.sort_unstable_by_key(|&tag| catalog.tags().name(tag));
        HeritageRecord {
            archetype: self.writer.name(catalog.archetypes().names(), *archetype),
            attribute_sets: self.sorted(catalog.attribute_sets(), given.sets.iter().copied()),
            abilities: self.sorted(catalog.abilities(), given.abilities.iter().copied()),
            effects: self.sorted(catalog.effects(), given.effects.iter().copied()),
            tags: tags.into_iter().map(|tag| self.writer.tag(catalog.tags(), tag)).collect(),
        }
    }
}

impl Reading<'_, '_> {
    /// The id of something that an actor was once given. It may be gone, and that is no news.
    pub(super) fn remembered<I: NameId, T>(
        &mut self,
        definitions: &Definitions<I, T>,
        name: &Name,
    ) -> I {
        let text = self.reader.text(name);
        let renamed =
            || definitions.names().intern(self.reader.redirect::<I>(text).unwrap_or(text));
        definitions.id(text).unwrap_or_else(renamed)
    }

    fn all_remembered<I: NameId, T>(&mut self, of: &Definitions<I, T>, names: &[Name]) -> Vec<I> {
        names.iter().map(|name| self.remembered(of, name)).collect()
    }

    pub(super) fn legacy(&mut self, saved: &HeritageRecord) -> Legacy {
        let catalog = self.catalog;
        let tags = saved.tags.iter().filter_map(|name| {
            let text = self.reader.text(name);
            catalog.tags().intern(self.reader.redirect::<Tag>(text).unwrap_or(text)).ok()
        });
        let given = Gifts {
            tags: tags.collect(),
            sets: self.all_remembered(catalog.attribute_sets(), &saved.attribute_sets),
            effects: self.all_remembered(catalog.effects(), &saved.effects),
            abilities: self.all_remembered(catalog.abilities(), &saved.abilities),
        };
        let archetype = self.reader.kept(
            catalog.archetypes(),
            &saved.archetype,
            AdjustmentKind::UnknownArchetype,
        );
        let mut heritage = Heritage { archetype, given };
        Legacy { news: Arc::new(heritage.catch_up(catalog)), heritage: Arc::new(heritage) }
    }

    /// Gives an actor its heritage, and the sets that are new in it. Those cannot wait for the
    /// arrival, because a maximum that follows them would dip meanwhile.
    pub(super) fn inherit(
        &mut self,
        record: &ActorRecord,
        legacy: &Legacy,
        contents: &mut Contents,
    ) {
        let (mut legacy, effects) = (legacy.clone(), self.catalog.effects());
        for &set in &legacy.news.sets {
            if !contents.sets.contains(&set) {
                contents.sets.push(set);
                self.reader.note(AdjustmentKind::Gained, self.catalog.attribute_sets().name(set));
            }
        }
        // An unknown effect is left out. The game has not taken it, so it is given if it returns.
        if legacy.heritage.given.effects.iter().any(|&id| effects.get(id).is_none()) {
            for saved in record.effects.iter().filter(|saved| saved.grant.is_none()) {
                let id = self.remembered(effects, &saved.effect);
                if effects.get(id).is_none() {
                    Arc::make_mut(&mut legacy.heritage).given.effects.retain(|&it| it != id);
                }
            }
        }
        contents.legacy = Some(legacy);
    }

    /// Cuts time left that is longer than today's content allows.
    pub(super) fn cut_times(&mut self, contents: &mut Contents) {
        let (catalog, now) = (self.catalog, self.epoch);
        contents.effects.retain_mut(|active| {
            let def = &catalog.effects()[active.spec.effect];
            let longest = plain_duration(def, active, now);
            let mut cut = |phase, longest: u64| {
                let (left, length) = active.left(phase, now).zip(active.length(def, phase))?;
                active.set_clock(def, phase, (left.min(longest), length.min(longest)), (now, 0));
                Some(left > longest)
            };
            def.period
                .as_ref()
                .and_then(Span::plain_period)
                .and_then(|longest| cut(Phase::Period, longest));
            if longest.and_then(|longest| cut(Phase::Expiry, longest)) == Some(true) {
                self.reader
                    .note(AdjustmentKind::TimeCut, catalog.effects().name(active.spec.effect));
            }
            active.left(Phase::Expiry, now) != Some(0)
        });
        for (run, _) in &mut contents.runs {
            let def = &catalog.abilities()[run.ability];
            if let Some(longest) = longest_wait(def, run.cast_time.is_some(), catalog) {
                run.waits.until = run.waits.until.map(|at| at.min(now + longest));
                run.cast_time = run.cast_time.map(|time| time.min(longest));
            }
            let latest = def.duration.map(|longest| now + longest);
            if run.ends_at > latest {
                run.ends_at = latest;
                self.reader.note(AdjustmentKind::TimeCut, catalog.abilities().name(run.ability));
            }
        }
    }
}

/// The longest that a run can wait for its cast or its next pulse, if that is a plain number.
fn longest_wait(
    def: &AbilityDefinition,
    is_casting: bool,
    catalog: &AbilityCatalog,
) -> Option<Nanos> {
    if !is_casting {
        return def.pulse.map(|pulse| pulse.every);
    }
    let Some(cast) = def.cast_time else { return Some(SHORTEST) };
    let span = catalog.effects()[cast].span(Phase::Expiry)?;
    Some(span.as_duration(span.magnitude().constant()?, None).unwrap_or(SHORTEST))
}

/// The longest that an effect can have left, if its definition says that in so many words.
fn plain_duration(def: &EffectDefinition, active: &Active, now: Nanos) -> Option<u64> {
    let span = def.span(Phase::Expiry)?;
    let length = span.magnitude().constant()?;
    let extends = def.stacking.as_ref().is_some_and(|it| it.duration == DurationPolicy::Extend);
    let period =
        active.length(def, Phase::Period).filter(|_| def.event_clock(Phase::Period).is_none());
    let longest = span.as_duration(length, period).unwrap_or(0);
    // An earlier stack, with another period, may have been given a hair more. One of 1 ns gives most.
    let had = active.length(def, Phase::Expiry)?.max(active.left(Phase::Expiry, now)?);
    let is_a_hair =
        period.is_some() && span.as_duration(length, Some(1)).is_some_and(|most| had <= most);
    (!extends && !is_a_hair).then_some(longest)
}

/// What an actor does once all saved state is back: it gains what its archetype has gained, and its
/// passives start. This is an ordinary step. In a realm whose content is the same, it does nothing.
pub(super) fn arrive(
    system: &mut AbilitySystem,
    host: &mut dyn Host,
    actor: ActorId,
    news: Option<&Gifts>,
    reader: &mut Reader<'_>,
) {
    Step::run(system, host, |step| {
        let (catalog, view) = (step.catalog, step.view(actor));
        let (archetype, is_dead) = (view.archetype(), view.is_dead());
        for spec in
            view.state.abilities.specs.iter().filter(|it| it.owed == Some(Owed::Try) && !is_dead)
        {
            reader.note(AdjustmentKind::NewPassive, catalog.abilities().name(spec.ability));
        }
        if is_dead {
            let must_end =
                |def: &AbilityDefinition| !def.while_dead && !answers_death(def, catalog);
            for (_, id) in view.runs().filter(|&(_, id)| must_end(&catalog.abilities()[id])) {
                reader.note(AdjustmentKind::RunEnded, catalog.abilities().name(id));
            }
            ability::interrupt_runs(step, actor, |_, def| must_end(def));
        }
        ability::line_up_passives(step, actor);
        ability::start_passives(step, 0);

        let containers = archetype.map(|it| step.host.add_containers(step.system, actor, it));
        for name in containers.unwrap_or_default() {
            reader.note(AdjustmentKind::Gained, &name);
            step.system.scratch.todo.grants.host_changed = true;
        }
        if let Some(news) = news.filter(|news| **news != Gifts::default()) {
            let gained = actor::give_lacking(step, actor, news);
            gained.names(catalog).for_each(|name| reader.note(AdjustmentKind::Gained, name));
        }
        step.system.withhold_death_event(actor);
    });
}

/// Whether a dead actor's run may have been triggered by its death, or by the blow that killed it.
fn answers_death(def: &AbilityDefinition, catalog: &AbilityCatalog) -> bool {
    let (table, events) = (catalog.tags(), catalog.0.damage_tags);
    let overlap = |a, b| table.matches(a, b) || table.matches(b, a);
    [events.death, events.taken]
        .into_iter()
        .flatten()
        .any(|event| def.triggers.iter().any(|&trigger| overlap(event, trigger)))
}
