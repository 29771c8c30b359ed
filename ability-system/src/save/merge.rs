//! Laying an actor save over a live actor.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Inert;
use super::Missing;
use super::filter::ResolvedFilter;
use super::load::{LooseEnds, is_loose_end};
use super::read::Contents;
use super::saved_grants::{giver_of, saved_grants};
use super::travel::Identity;
use crate::ability::{Holder, Owed, Spec};
use crate::actor::{Heritage, LooseTag};
use crate::attribute::Presence;
use crate::effect::{Activator, Active, Anchor, Winding};
use crate::id::Serial;
use crate::step::Step;
use crate::timer::Phase;
use crate::{ActorId, AttributeId, EffectId, StackBy, ability, actor, attribute, effect};

/// Lays saved contents over a live actor. It only edits, and the step works out what follows.
pub(super) struct Merge<'a, 's> {
    pub(super) step: &'a mut Step<'s>,
    pub(super) actor: ActorId,
    pub(super) filter: &'a ResolvedFilter,
    pub(super) missing: Missing,
}

impl Merge<'_, '_> {
    pub(super) fn all(mut self, contents: Contents) -> LooseEnds {
        let Contents { sets, bases, tags, mut effects, specs, inert, legacy, .. } = contents;
        let (actor, catalog) = (self.actor, self.step.catalog);
        // A passive starts again, unless the save has its spec and says that it had stopped.
        ability::interrupt_runs(self.step, actor, |run, def| {
            self.filter.has_ability(catalog, run.ability)
                && (self.missing == Missing::Remove
                    || def.activate_on_grant && run.holder != Holder::Once
                    || specs.iter().any(|spec| spec.ability == run.ability))
        });
        self.bases(&bases);
        self.tags(&tags);
        self.inert(inert);
        self.heritage(legacy.map(|legacy| legacy.heritage));
        for set in sets.into_iter().filter(|_| self.filter.add_missing_sets) {
            attribute::hold_set(self.step, actor, set, |held| held.innate = true);
        }

        // One whose run is over must not take the place of a live one.
        effects.retain(|active| {
            !(catalog.effects()[active.spec.effect].ends_with_activation()
                && self.step.system.has_lost_anchor(&active.spec))
        });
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

        let spec_ages = self.specs(specs, &ages);
        let mut loose_ends = LooseEnds::default();
        for active in effects {
            let mut active = Active { serial: ages[&active.serial], ..active };
            if let Some(own) = active.spec.activator().filter(|it| it.actor == actor) {
                let spec = spec_ages.get(&own.spec).copied().unwrap_or(Activator::NONE);
                active.spec.captured_mut().activator = Some(Activator { spec, ..own });
            }
            if active.grant.is_some() {
                saved_grants(self.step).expect_effect(actor, active);
                continue;
            }
            loose_ends
                .effects
                .extend(is_loose_end(self.step, &active).then_some((actor, active.serial)));
            if kept.contains(&active.serial) {
                self.update(active);
            } else {
                let def = &self.step.catalog.effects()[active.spec.effect];
                effect::insert(self.step, actor, def, active);
            }
        }
        loose_ends
    }

    fn bases(&mut self, bases: &[(AttributeId, f64)]) {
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
        let (catalog, saved) =
            (self.step.catalog, FxHashSet::from_iter(tags.iter().map(|it| it.tag)));
        actor::replace_loose_tags(self.step, self.actor, tags, |tag| {
            saved.contains(&tag)
                || self.missing == Missing::Remove && self.filter.has_tag(catalog, tag)
        });
    }

    fn inert(&mut self, mut saved: Inert) {
        saved.sets.retain(|_| self.filter.add_missing_sets);
        saved.specs.iter_mut().for_each(|spec| spec.serial = self.step.system.take_serial());
        let state = &mut self.step.system.actors[self.actor];
        let mut live = state.inert.take().unwrap_or_default();
        if self.missing == Missing::Remove {
            live.bases.retain(|_| !self.filter.has_unknown_attributes());
            live.specs.retain(|_| !self.filter.has_unknown_abilities());
        }
        saved.keep(*live);
        state.inert = saved.unless_empty();
    }

    /// The actor keeps its archetype, and takes the saved one only if it has none. If the two are
    /// the same, it also remembers what the saved actor was given, so that no update gives that again.
    fn heritage(&mut self, saved: Option<Arc<Heritage>>) {
        let (actor, state) = (self.actor, &mut self.step.system.actors[self.actor]);
        if !state.has_ability_system {
            return;
        }
        let Some(mut own) = state.heritage.clone().or_else(|| saved.clone()) else { return };
        if let Some(saved) =
            saved.as_ref().filter(|it| it.archetype == own.archetype && **it != own)
        {
            Arc::make_mut(&mut own).given.add(&saved.given);
        }
        state.heritage = Some(Arc::clone(&own));
        for heritage in saved.iter().chain([&own]) {
            actor::give_missing_bases(self.step, actor, heritage.archetype);
        }
        // A save with no archetype does not know which of its tags came from one.
        for &tag in own.given.tags.iter().filter(|_| saved.is_none()) {
            actor::show_to_all(self.step, actor, tag);
        }
    }

    /// For each saved effect that the actor has too, the live one's age. They are matched by their
    /// identities, and the rest by definition and source.
    fn pair(&self, saved: &[Active]) -> FxHashMap<Serial, Serial> {
        #[derive(PartialEq, Eq, Hash)]
        enum Likeness {
            Same(Identity),
            Source(ActorId),
            /// A stack that all sources share is one effect, whoever added to it last.
            SharedStack,
        }
        let (system, state) = (&*self.step.system, &self.step.system.actors[self.actor]);
        let same = |active: &Active| Some(Likeness::Same(active.identity(state.stamped())));
        let alike = |active: &Active| match &system.catalog.effects()[active.spec.effect].stacking {
            Some(stacking) if stacking.by == StackBy::Target => Some(Likeness::SharedStack),
            _ => Some(Likeness::Source(system.actor(active.spec.context.source?).ok()?.id())),
        };
        let (mut pairs, mut taken) = (FxHashMap::default(), FxHashSet::default());
        for likeness in [&same as &dyn Fn(&Active) -> Option<Likeness>, &alike] {
            let key = |active: &Active| {
                Some((active.spec.effect, likeness(active).filter(|_| active.grant.is_none())?))
            };
            // The oldest are paired first.
            let mut live = FxHashMap::<(EffectId, Likeness), Vec<Serial>>::default();
            for active in state.effects.iter().rev().filter(|it| !taken.contains(&it.serial)) {
                key(active)
                    .into_iter()
                    .for_each(|key| live.entry(key).or_default().push(active.serial));
            }
            for active in saved {
                if !pairs.contains_key(&active.serial)
                    && let Some(twin) = key(active).and_then(|key| live.get_mut(&key)?.pop())
                {
                    pairs.insert(active.serial, twin);
                    taken.insert(twin);
                }
            }
        }
        pairs
    }

    fn update(&mut self, saved: Active) {
        let (serial, now) = (saved.serial, self.step.system.now);
        let def = &self.step.catalog.effects()[saved.spec.effect];
        let clocks = [Phase::Expiry, Phase::Period]
            .map(|it| (it, saved.left(it, now).zip(saved.length(def, it))));
        effect::revise(self.step, self.actor, serial, |live| {
            // A timer that is set for the same instant stays, and must not be set twice.
            let expires_at = live.expires_at.filter(|_| saved.expires_at.is_some());
            let next_period = live.next_period.filter(|_| saved.next_period.is_some());
            *live = Active { status: live.status, expires_at, next_period, ..saved };
        });
        for (phase, setting) in clocks {
            setting.into_iter().for_each(|it| {
                effect::wind(self.step, (serial, self.actor), phase, it, Winding::Anew)
            });
        }
    }

    /// Returns the age that each saved spec has now, or will have once it is granted again.
    fn specs(
        &mut self,
        specs: Vec<Spec>,
        ages: &FxHashMap<Serial, Serial>,
    ) -> FxHashMap<Serial, Serial> {
        let (actor, catalog) = (self.actor, self.step.catalog);
        let (mut restored, mut new_ages) = (FxHashSet::default(), FxHashMap::default());
        let origin = |spec: &Spec| Some((giver_of(spec.holder, &spec.terms)?, spec.ability));
        // The oldest are paired first.
        let mut given = BTreeMap::<_, Vec<Serial>>::new();
        for live in self.step.system.actors[actor].abilities.specs.iter().rev() {
            origin(live).into_iter().for_each(|it| given.entry(it).or_default().push(live.serial));
        }
        for mut spec in specs {
            let saved_age = spec.serial;
            spec.serial = ages[&saved_age];
            if let Holder::Effect(effect) = &mut spec.holder {
                let Some(&age) = ages.get(effect) else { continue };
                *effect = age;
            }
            let live = match spec.holder {
                Holder::Once => continue,
                Holder::Learned => {
                    Some(ability::learn(self.step, actor, spec.ability, spec.terms.clone(), None))
                }
                // An effect that is updated in place keeps the specs that it gave, and so does an item
                // that the restore does not replace.
                Holder::Effect(_) | Holder::Grant(_) => {
                    origin(&spec).and_then(|origin| given.get_mut(&origin)?.pop())
                }
            };
            new_ages.insert(saved_age, live.unwrap_or(spec.serial));
            match live.and_then(|serial| self.step.system.actors[actor].abilities.spec_mut(serial))
            {
                Some(live) => {
                    (live.input, live.variables, live.owed) =
                        (spec.input, spec.variables, spec.owed);
                    restored.insert(live.serial);
                }
                None => saved_grants(self.step).expect_spec(actor, spec),
            }
        }
        if self.missing == Missing::Remove {
            // What a passive that the save lacks has given is gone, so it has its try again.
            let saved = FxHashSet::from_iter(ages.values());
            for live in &mut self.step.system.actors[actor].abilities.specs {
                if matches!(live.holder, Holder::Effect(effect) if saved.contains(&effect))
                    && !restored.contains(&live.serial)
                    && self.filter.has_ability(catalog, live.ability)
                    && catalog.abilities()[live.ability].activate_on_grant
                {
                    live.owed = Some(Owed::Try);
                }
            }
            ability::revoke_specs(self.step, actor, |live| {
                live.holder == Holder::Learned
                    && !restored.contains(&live.serial)
                    && self.filter.has_ability(catalog, live.ability)
            });
        }
        new_ages
    }
}

/// Ties each effect that ended with one of an actor's specs to the spec that has taken its place.
pub(super) fn retie(step: &mut Step<'_>, actor: ActorId, loose_ends: &mut LooseEnds) {
    for (anchor, (serial, target)) in step.system.actors[actor].tied.clone() {
        if let Anchor::Spec(spec) = anchor
            && step.system.actors[actor].abilities.spec(spec).is_none()
            && let Some(active) = step.system.actors[target].effects.get(serial)
            && let Some(activator) = step.system.heir_of(&active.spec).or(active.spec.activator())
        {
            effect::revise(step, target, serial, |it| {
                it.spec.captured_mut().activator = Some(activator)
            });
            loose_ends.effects.push((target, serial));
        }
    }
}
