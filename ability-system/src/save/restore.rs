//! Bringing one saved actor back onto a live one.

use std::any::Any;

use definition_kit::saved::{AdjustmentKind, Inconsistent, MAX_SERIAL, Reader, Whole};
use rustc_hash::{FxHashMap, FxHashSet};

use super::SavedActor;
use super::filter::ResolvedFilter;
use super::load::{LooseEnds, lacks_something, tie_up};
use super::read::{Contents, Reading};
use super::saved_grants::{loading_step, saved_grants};
use crate::ability::{Holder, Spec};
use crate::actor::LooseTag;
use crate::attribute::Presence;
use crate::effect::Active;
use crate::id::Serial;
use crate::step::Step;
use crate::timer::Phase;
use crate::{
    AbilitySystem, ActorId, ActorView, EffectContext, Host, SourceKey, SourceObject, StackBy,
    ability, actor, attribute, effect, grant,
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
    /// The saved sources that are the very same actors here.
    known: Vec<ActorId>,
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
        let catalog = target.catalog();
        let mut reading = Reading { catalog, reader, epoch: target.system.now };
        let filter = reading.filter(&self.filter);
        let mut contents = reading.actor(&self.actor, MAX_SERIAL)?;
        if !target.has_ability_system() {
            contents = Contents::default();
        }
        // The content may have come to tag something `Save.NotSaved` since.
        contents.effects.retain(|active| filter.has_effect(catalog, active.spec.effect));
        contents.specs.retain(|spec| filter.has_ability(catalog, spec.ability));

        let has = |set| target.state.attributes.sets.iter().any(|held| held.set == set);
        let lacking: Vec<_> = contents
            .sets
            .extract_if(.., |&mut set| !filter.add_missing_sets && !has(set))
            .collect();
        contents
            .bases
            .retain(|&(attribute, _)| !lacking.contains(&catalog.attributes()[attribute].set));
        for set in lacking {
            reader.note(AdjustmentKind::MissingAttributeSet, catalog.attribute_sets().name(set));
        }
        let is_here = |&&(id, mark): &&(Whole, Whole)| {
            target.system.actors.get(id.get()).is_some_and(|it| it.spawn_stamp == mark.0)
        };
        let known = self.sources.iter().filter(is_here).map(|source| source.0.get()).collect();
        Ok(Restoration { saved: self.id(), target: target.id(), filter, contents, known })
    }
}

impl Restoration {
    fn contexts(&mut self) -> impl Iterator<Item = &mut EffectContext> {
        let Contents { effects, specs, .. } = &mut self.contents;
        (effects.iter_mut().map(|active| &mut active.spec.context))
            .chain(specs.iter_mut().map(|spec| &mut spec.terms.context))
    }

    /// Makes it an arrival from another system, whose ids may mean something else here. A source
    /// stays only if it is the very same actor, and each numbered source object gets its new
    /// number or loses its old one.
    pub fn import(&mut self, renumber: impl Fn(u64) -> Option<u64>) {
        let (saved, known) = (self.saved, std::mem::take(&mut self.known));
        for context in self.contexts() {
            context.source = context.source.filter(|source| known.contains(source));
            if let Some(extras) =
                context.extras.as_mut().filter(|extras| extras.causer != Some(saved))
            {
                std::sync::Arc::make_mut(extras).causer = None;
            }
            if let Some(SourceObject { key, .. }) = &mut context.source_object
                && let SourceKey::Number(number) = *key
            {
                *key = renumber(number).map_or(SourceKey::Anonymous, SourceKey::Number);
            }
        }
    }

    /// Restores the actor as one step that skips one-time reactions.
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
        for context in self.contexts() {
            let source = context
                .source
                .filter(|&source| source != saved && system.actors.get(source).is_some());
            context.source = source.or(Some(target));
            if let Some(extras) =
                context.extras.as_mut().filter(|extras| extras.causer == Some(saved))
            {
                std::sync::Arc::make_mut(extras).causer = Some(target);
            }
        }
        let Contents { bases, tags, effects, specs, .. } = &self.contents;
        let tally = Tally {
            attributes: bases.len(),
            effects: effects.iter().filter(|active| active.grant.is_none()).count(),
            abilities: specs.iter().filter(|spec| spec.holder == Holder::Learned).count(),
            tags: tags.len(),
        };
        loading_step(system, host, |step| {
            grant::reconcile(step);
            if let Some(host) = (step.host as &mut dyn Any).downcast_mut() {
                put_back(host, step.system);
            }
            let loose_ends =
                Merge { step, actor: target, filter: &self.filter, missing }.all(self.contents);
            grant::reconcile(step);
            tie_up(step, loose_ends, reader);
        });
        tally
    }
}

/// Lays saved contents over a live actor. It only edits, and the step works out what follows.
struct Merge<'a, 's> {
    step: &'a mut Step<'s>,
    actor: ActorId,
    filter: &'a ResolvedFilter,
    missing: Missing,
}

impl Merge<'_, '_> {
    fn all(mut self, contents: Contents) -> LooseEnds {
        let Contents { sets, bases, tags, effects, specs, .. } = contents;
        let (actor, catalog) = (self.actor, self.step.catalog);
        ability::cancel_runs(self.step, actor, |run, _| match self.missing {
            Missing::Remove => self.filter.has_ability(catalog, run.ability),
            Missing::Keep => specs.iter().any(|spec| spec.ability == run.ability),
        });
        for set in sets.into_iter().filter(|_| self.filter.add_missing_sets) {
            attribute::hold_set(self.step, actor, set, |held| held.innate = true);
        }
        self.bases(&bases);
        self.tags(&tags);

        let matches = self.pair(&effects);
        let kept: FxHashSet<Serial> = matches.values().copied().collect();
        if self.missing == Missing::Remove {
            effect::remove_where(self.step, actor, u32::MAX, |active| {
                !kept.contains(&active.serial)
                    && self.filter.has_effect(catalog, active.spec.effect)
            });
        }
        // Saved serials may be in use here, so each new effect or spec gets a new one, in order.
        let mut ages: Vec<Serial> =
            effects.iter().map(|e| e.serial).chain(specs.iter().map(|s| s.serial)).collect();
        ages.sort_unstable();
        let mut new_age = |old| {
            (old, matches.get(&old).copied().unwrap_or_else(|| self.step.system.take_serial()))
        };
        let ages: FxHashMap<Serial, Serial> = ages.into_iter().map(&mut new_age).collect();

        self.specs(specs, &ages);
        let mut loose_ends = LooseEnds::default();
        for active in effects {
            let active = Active { serial: ages[&active.serial], ..active };
            if active.grant.is_some() {
                saved_grants(self.step).expect_effect(actor, active);
                continue;
            }
            loose_ends
                .effects
                .extend(lacks_something(self.step, &active).then_some((actor, active.serial)));
            if kept.contains(&active.serial) {
                self.update(active);
            } else {
                let def = &self.step.catalog.effects()[active.spec.effect];
                effect::insert(self.step, actor, def, active);
            }
        }
        loose_ends
    }

    fn bases(&mut self, bases: &[(crate::AttributeId, f64)]) {
        let (actor, attributes) = (self.actor, self.step.catalog.attributes());
        if self.missing == Missing::Remove {
            // The bases kept for a set that only grants have given go with those grants.
            let state = &self.step.system.actors[actor].attributes;
            let kept =
                state.iter().filter(|(_, cell)| cell.presence == Presence::Away).map(|(id, _)| id);
            for attribute in kept.filter(|&id| self.filter.has_attribute(id)).collect::<Vec<_>>() {
                attribute::edit_cell(self.step, actor, attribute, |cell| {
                    (cell.base, cell.presence) = (attributes[attribute].base, Presence::Never);
                });
            }
        }
        for &(attribute, base) in bases {
            attribute::put_base(self.step, actor, attribute, base);
        }
    }

    fn tags(&mut self, tags: &[LooseTag]) {
        for live in self.step.system.actors[self.actor].loose_tags.clone() {
            let goes =
                self.missing == Missing::Remove && self.filter.has_tag(self.step.catalog, live.tag);
            if goes || tags.iter().any(|saved| saved.tag == live.tag) {
                actor::set_loose_tag(self.step, self.actor, LooseTag { count: 0, ..live });
            }
        }
        tags.iter().for_each(|&tag| actor::set_loose_tag(self.step, self.actor, tag));
    }

    /// For each saved effect that the actor has too, the live one's age. They are matched by
    /// definition and source, and paired oldest first.
    fn pair(&self, saved: &[Active]) -> FxHashMap<Serial, Serial> {
        let identity = |active: &Active| {
            let stacking = self.step.catalog.effects()[active.spec.effect].stacking.as_ref();
            // A stack that all sources share is one effect, whoever added to it last.
            let is_shared = stacking.is_some_and(|stacking| stacking.by == StackBy::Target);
            // A saved effect whose source is gone has the actor as its source, so match it so.
            let source =
                active.spec.context.source.filter(|&source| self.step.system.actor(source).is_ok());
            (active.spec.effect, source.filter(|_| !is_shared).unwrap_or(self.actor))
        };
        let mut live = FxHashMap::<_, Vec<Serial>>::default();
        for active in
            self.step.system.actors[self.actor].effects.iter().rev().filter(|a| a.grant.is_none())
        {
            live.entry(identity(active)).or_default().push(active.serial);
        }
        let applied = saved.iter().filter(|active| active.grant.is_none());
        applied
            .filter_map(|active| Some((active.serial, live.get_mut(&identity(active))?.pop()?)))
            .collect()
    }

    fn update(&mut self, saved: Active) {
        let Active { serial, spec, stacks, duration, expires_at, next_period, .. } = saved;
        effect::revise(self.step, self.actor, serial, |live| {
            (live.spec, live.stacks, live.duration, live.expires_at) =
                (spec, stacks, duration, None);
        });
        for (phase, at) in [(Phase::Expiry, expires_at), (Phase::Period, next_period)] {
            at.into_iter()
                .for_each(|at| effect::set_clock(self.step, phase, self.actor, serial, at));
        }
    }

    fn specs(&mut self, specs: Vec<Spec>, ages: &FxHashMap<Serial, Serial>) {
        let (actor, catalog) = (self.actor, self.step.catalog);
        let mut restored = FxHashSet::default();
        for mut spec in specs {
            spec.serial = ages[&spec.serial];
            if let Holder::Effect(effect) = &mut spec.holder {
                let Some(&age) = ages.get(effect) else { continue };
                *effect = age;
            }
            let live = match spec.holder {
                Holder::Once => continue,
                Holder::Learned => {
                    Some(ability::learn(self.step, actor, spec.ability, spec.terms.clone(), None))
                }
                // An effect that is updated in place keeps the specs that it gave.
                Holder::Effect(_) => (self.step.system.actors[actor].abilities.specs.iter())
                    .find(|live| {
                        (live.holder, live.ability) == (spec.holder, spec.ability)
                            && !restored.contains(&live.serial)
                    })
                    .map(|live| live.serial),
                Holder::Grant(_) => None,
            };
            match live.and_then(|serial| self.step.system.actors[actor].abilities.spec_mut(serial))
            {
                Some(live) => {
                    (live.input, live.variables) = (spec.input, spec.variables);
                    restored.insert(live.serial);
                }
                None => saved_grants(self.step).expect_spec(actor, spec),
            }
        }
        if self.missing == Missing::Remove {
            ability::revoke_specs(self.step, actor, |live| {
                live.holder == Holder::Learned
                    && !restored.contains(&live.serial)
                    && self.filter.has_ability(catalog, live.ability)
            });
        }
    }
}
