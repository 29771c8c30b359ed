//! Checks records, and adjusts them to today's content. Nothing here changes a system.

use std::sync::Arc;

use definition_kit::__private::NewInconsistent;
use definition_kit::Visibility;
use definition_kit::saved::{
    AdjustmentKind, Inconsistent, MAX_SERIAL, Name, Reader, Real, SavedData, Whole,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Inert;
use super::record::*;
use super::update::Legacy;
use crate::__private::TagObject;
use crate::ability::{Holder, Owed, Run, Spec, Terms, Variables, Waits, distinct};
use crate::actor::LooseTag;
use crate::catalog::is_unnamed;
use crate::catalog::{Lifetime, Span};
use crate::definition::{Aspect, Timing};
use crate::effect::{Activator, Active, Captured, Extras, LastValues};
use crate::formula::Read;
use crate::id::Serial;
use crate::time::{END_OF_TIME, Nanos, SHORTEST};
use crate::timer::Phase;
use crate::values::CallerValues;
use crate::{
    AbilityCatalog, AbilityDefinition, ActorId, AttributeId, AttributeSetId, EffectContext,
    EffectSpec, SourceObject, StackBy,
};
use definition_kit::Random;

/// An actor's saved state, resolved. Each list is oldest first.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub(super) sets: Vec<AttributeSetId>,
    pub(super) bases: Vec<(AttributeId, f64)>,
    pub(super) tags: Vec<LooseTag>,
    pub(super) effects: Vec<Active>,
    pub(super) specs: Vec<Spec>,
    /// Each run, and whether its spec was in the save.
    pub(super) runs: Vec<(Run, bool)>,
    pub(super) inert: Inert,
    pub(super) legacy: Option<Legacy>,
}

pub(super) struct Reading<'a, 'r> {
    pub(super) catalog: &'a AbilityCatalog,
    pub(super) reader: &'a mut Reader<'r>,
    /// The instant that times are counted from.
    pub(super) epoch: Nanos,
}

impl SavedSystem {
    pub(super) fn random(&self) -> Random {
        Random::resume((self.random.0.0, self.random.1.0))
    }
}

impl SavedActor {
    /// The id that it had.
    pub fn id(&self) -> ActorId {
        self.actor.id()
    }
}

impl ActorRecord {
    pub(super) fn id(&self) -> ActorId {
        self.id.get()
    }

    /// Ages decide order and identify handles, so each must be unique and below `next_age`.
    fn check(&self, next_age: Serial) -> Result<(), Inconsistent> {
        let id = self.id();
        let mut ages: Vec<Serial> = (self.effects.iter().map(|effect| effect.age.0))
            .chain(self.abilities.iter().map(|spec| spec.age.0))
            .chain(self.running.iter().map(|run| run.age.0))
            .collect();
        ages.sort_unstable();
        Inconsistent::unless(ages.is_sorted_by(|a, b| a < b), || format!("{id} has an age twice"))?;
        Inconsistent::unless(
            ages.last().is_none_or(|&age| age < next_age.min(MAX_SERIAL)),
            || format!("{id} has an effect or an ability whose age has not come yet"),
        )?;
        let is_empty = ages.is_empty() && self.attribute_sets.is_empty() && self.tags.is_empty();
        Inconsistent::unless(self.ability_system || is_empty, || {
            format!("{id} has no ability system, and things in it")
        })
    }
}

impl Reading<'_, '_> {
    /// `legacies` are those of the save's heritages.
    pub(super) fn actor(
        &mut self,
        record: &ActorRecord,
        legacies: &[Legacy],
        next_age: Serial,
    ) -> Result<Contents, Inconsistent> {
        record.check(next_age)?;
        let (mut contents, sets) = (Contents::default(), self.catalog.attribute_sets());
        (contents.sets, contents.inert.sets) = (record.attribute_sets.iter())
            .map(|set| self.reader.kept(sets, set, AdjustmentKind::UnknownAttributeSet))
            .partition(|&set| sets.get(set).is_some());
        if let Some(at) = record.heritage {
            let missing = || Inconsistent::new(format!("{} has no heritage {at}", record.id()));
            self.inherit(record, legacies.get(at as usize).ok_or_else(missing)?, &mut contents);
        }
        self.bases(&record.bases, &mut contents);
        let mut positions = FxHashMap::default();
        for &TagRecord { ref tag, count, replicated, to_all } in &record.tags {
            let Some(tag) = self.reader.tag(self.catalog.tags(), tag) else { continue };
            let reach = match (replicated, to_all) {
                (false, _) => Visibility::None,
                (true, false) => Visibility::Owner,
                (true, true) => Visibility::All,
            };
            // Two tags that are redirected to one become one.
            let at =
                *positions.entry((tag, replicated, replicated && to_all)).or_insert_with(|| {
                    contents.tags.push(LooseTag { tag, count: 0, reach });
                    contents.tags.len() - 1
                });
            contents.tags[at].count = contents.tags[at].count.saturating_add(count);
        }
        contents.effects.reserve_exact(record.effects.len());
        contents.effects.extend(record.effects.iter().filter_map(|effect| self.effect(effect)));
        let running = FxHashSet::from_iter(record.running.iter().map(|run| run.spec.0));
        for saved in &record.abilities {
            let Some(mut spec) = self.spec(saved) else { continue };
            if self.catalog.abilities().get(spec.ability).is_some() {
                contents.specs.push(spec);
            } else if spec.holder == Holder::Learned {
                // Its run is left out, and starts again if the ability returns as a passive.
                spec.owed = running.contains(&spec.serial).then_some(Owed::Restart).or(spec.owed);
                contents.inert.specs.push(spec);
            }
        }
        let mut specs = FxHashSet::default();
        specs.extend(record.abilities.iter().map(|it| it.age.0).filter(|it| running.contains(it)));
        for run in &record.running {
            let had_spec = specs.contains(&run.spec.0);
            contents.runs.extend(self.run(run).map(|run| (run, had_spec)));
        }
        contents.effects.sort_unstable_by_key(|active| active.serial);
        contents.specs.sort_unstable_by_key(|spec| spec.serial);
        contents.runs.sort_unstable_by_key(|(run, _)| run.serial);
        self.reader.check().map(|()| contents)
    }

    fn note(&mut self, kind: AdjustmentKind, name: &Name) {
        let text = self.reader.text(name);
        self.reader.note(kind, text);
    }

    /// Returns `value`. If there is none, reports that `owner` had an impossible value.
    pub(super) fn possible<T>(&mut self, value: Option<T>, owner: &Name) -> Option<T> {
        if value.is_none() {
            self.note(AdjustmentKind::ImpossibleValue, owner);
        }
        value
    }

    fn values(&mut self, saved: &[(Name, Real)]) -> Option<CallerValues> {
        let mut values = CallerValues::default();
        for (name, value) in saved {
            values.set(self.reader.interned(self.catalog.value_names(), name), value.finite()?);
        }
        Some(values)
    }

    /// `None` if a number in them is not finite.
    pub(super) fn terms(&mut self, saved: &TermsRecord) -> Option<Terms> {
        let mut values = self.values(&saved.values)?;
        values.lenient = saved.missing_values_read_zero;
        let extras = saved.extras.as_ref().map(|extras| {
            let location = extras.location.map(|location| location.map(|real| real.0));
            Arc::new(Extras {
                causer: extras.causer.map(Whole::get),
                location,
                payload: extras.payload.clone().map(|data| data.0),
            })
        });
        let context = EffectContext {
            source: saved.source.map(Whole::get),
            source_object: saved.source_object.as_ref().map(|object| {
                let mut read =
                    SourceObject::new((&object.key).into(), object.data.clone().map(|data| data.0));
                read.set_tags(&self.reader.tags(self.catalog.tags(), &object.tags));
                read
            }),
            extras,
        };
        Extras::are_finite(context.extras.as_ref()).then_some(Terms {
            level: saved.level.finite()?,
            context,
            values,
        })
    }

    fn deadline(&self, left: Whole) -> Nanos {
        self.epoch.saturating_add(left.0)
    }

    /// An effect that has gained a clock, a pool or a snapshot since the save comes back without it.
    /// Those depend on the actor's values, so the load adds them once those are known.
    pub(super) fn effect(&mut self, saved: &EffectRecord) -> Option<Active> {
        let name = &saved.effect;
        // Such an effect goes by where it is written. The item's grants take its place.
        let text = self.reader.text(name);
        if is_unnamed(text) {
            self.catalog.effects().id(text)?;
        }
        let effect =
            self.reader.defined(self.catalog.effects(), name, AdjustmentKind::UnknownEffect)?;
        let def = &self.catalog.effects()[effect];
        let is_possible = saved.stacks > 0
            && saved.time.is_none_or(|time| time.left.0 > 0 && time.duration.0 >= SHORTEST);
        let meters = saved.meters.as_deref().cloned().unwrap_or_default();
        let terms = self.terms(&saved.terms).filter(|_| is_possible);
        let mut spec = EffectSpec::new(effect, self.possible(terms, name)?);
        // A redirect of a counter must not rename a caller value that the effect still reads.
        for (name, value) in &saved.terms.values {
            let name = self.catalog.value_names().get(self.reader.text(name));
            if let Some(name) = name.filter(|name| def.needed_values.contains(name)) {
                spec.values.set(name, value.0 + 0.0);
            }
        }
        if matches!(def.lifetime, Lifetime::Instant) {
            self.note(AdjustmentKind::BecameInstant, name);
            return None;
        }
        let time = if def.event_clock(Phase::Expiry).is_some() {
            meters.events_to_end
        } else {
            saved.time
        };
        let time = time.filter(|time| def.span(Phase::Expiry).is_some() && time.duration.0 > 0);
        let had_time = saved.time.or(meters.events_to_end).is_some();
        if time.is_none() && (had_time || def.span(Phase::Expiry).is_some()) {
            self.note(AdjustmentKind::DurationChanged, name);
        }
        let stacking = def.stacking.as_ref().filter(|stacking| stacking.by != StackBy::Strongest);
        let most_stacks = stacking.map_or(1, |stacking| stacking.limit.unwrap_or(u32::MAX));
        if saved.stacks > most_stacks {
            self.note(AdjustmentKind::StacksReduced, name);
        }
        spec.source_tags = self.reader.tags(self.catalog.tags(), &saved.source_tags);
        spec.captured = saved.captured.as_ref().map(|captured| Arc::new(self.captured(captured)));
        let mut active = Active {
            stacks: saved.stacks.min(most_stacks),
            travel: saved.travel.as_deref().map(|travel| Box::new(travel.into())),
            ..Active::new(saved.age.0, spec, saved.grant)
        };
        let (length, left) = match &def.period {
            Some(Span::Events(_)) => {
                meters.events_to_period.map(|it| (it.duration, it.left)).unzip()
            }
            Some(Span::Seconds(_)) => {
                (meters.period.filter(|it| it.0 >= SHORTEST), saved.next_period)
            }
            None => (None, None),
        };
        let length = def
            .period
            .as_ref()
            .and_then(Span::plain_period)
            .or(length.map(|it| it.0.min(END_OF_TIME)));
        let period = length
            .filter(|&it| it > 0)
            .map(|it| (left.map(|it| it.0).filter(|&it| it > 0).unwrap_or(it), it));
        let time = time.map(|time| (time.left.0, time.duration.0.min(END_OF_TIME)));
        for (phase, setting) in [(Phase::Expiry, time), (Phase::Period, period)] {
            setting.into_iter().for_each(|it| active.set_clock(def, phase, it, (self.epoch, 0)));
        }
        if let Some(pool) =
            meters.pool.and_then(Real::finite).filter(|&it| it > 0.0 && def.absorbs.is_some())
        {
            active.meters_mut().pool = Some(pool);
        }
        Some(active)
    }

    pub(super) fn captured(&mut self, saved: &CapturedRecord) -> Captured {
        let snapshots = saved.snapshots.iter().filter_map(|(side, read)| {
            let (attribute, aspect, value) = self.read(read)?;
            Some((Read { side: side.into(), attribute, aspect, timing: Timing::Snapshot }, value))
        });
        Captured {
            snapshots: snapshots.collect(),
            target_tags: self.reader.tags(self.catalog.tags(), &saved.target_tags),
            last_values: saved.last_values.as_ref().map(|(values, tags)| {
                let mut values: Vec<_> = values.iter().filter_map(|read| self.read(read)).collect();
                values.sort_by_key(|&(attribute, aspect, _)| (attribute, aspect));
                Arc::new(LastValues { values, tags: self.reader.tags(self.catalog.tags(), tags) })
            }),
            last_tagged: Vec::from_iter(saved.last_tagged.iter().filter_map(
                |(effect, attribute, value)| {
                    let effect = self.remembered(self.catalog.effects(), effect);
                    Some((effect, self.attribute(attribute)?, value.0))
                },
            )),
            activator: saved.activator.as_ref().map(|it| Activator {
                actor: it.actor.get(),
                ability: self.remembered(self.catalog.abilities(), &it.ability),
                run: it.run.0,
                spec: it.spec.0,
                holder: (&it.held_by).into(),
            }),
        }
    }

    fn read(
        &mut self,
        (attribute, aspect, value): &ReadRecord,
    ) -> Option<(AttributeId, Aspect, f64)> {
        Some((self.attribute(attribute)?, aspect.into(), value.0))
    }

    fn variables(
        &mut self,
        def: Option<&AbilityDefinition>,
        saved: &[(Box<str>, SavedData)],
    ) -> Variables {
        let mut variables = Variables::default();
        if saved.is_empty() {
            return variables;
        }
        let declared = def
            .and_then(|def| def.behavior.as_ref())
            .map(|behavior| behavior.variables())
            .unwrap_or_default();
        for (name, SavedData(data)) in saved {
            if declared.iter().all(|variable| variable.admits(name, data)) {
                variables.set(name, data.clone());
            } else {
                self.reader.note(AdjustmentKind::VariableChangedType, name);
            }
        }
        variables
    }

    /// Today's content may lack its ability.
    fn spec(&mut self, saved: &SpecRecord) -> Option<Spec> {
        let abilities = self.catalog.abilities();
        let ability = self.reader.kept(abilities, &saved.ability, AdjustmentKind::UnknownAbility);
        let (def, terms) = (abilities.get(ability), self.terms(&saved.terms));
        let holder = Holder::from(&saved.held_by);
        let is_passive = holder != Holder::Once && def.is_none_or(|def| def.activate_on_grant);
        let owed = match saved.passive {
            PassiveRecord::No | PassiveRecord::Untried => Some(Owed::Try),
            PassiveRecord::Interrupted if def.is_none_or(|def| def.duration != Some(0)) => {
                Some(Owed::Restart)
            }
            PassiveRecord::Interrupted | PassiveRecord::Tried => None,
        };
        let input =
            saved.input.as_ref().map(|input| self.reader.interned(self.catalog.inputs(), input));
        Some(Spec {
            serial: saved.age.0,
            ability,
            holder,
            terms: self.possible(terms, &saved.ability)?,
            input: input.or(def.and_then(|def| def.input)),
            variables: self.variables(def, &saved.variables),
            owed: owed.filter(|_| is_passive),
        })
    }

    pub(super) fn run(&mut self, saved: &RunRecord) -> Option<Run> {
        let abilities = self.catalog.abilities();
        let ability =
            self.reader.defined(abilities, &saved.ability, AdjustmentKind::UnknownAbility)?;
        let def = &abilities[ability];
        let parts = self.terms(&saved.terms).zip(self.values(&saved.own_values));
        let (terms, own_values) = self.possible(parts, &saved.ability)?;
        let cast_time = saved.cast_time.map(|it| it.0);
        let can_go_on = match cast_time {
            Some(_) => def.behavior.is_none() && saved.waits_for_time.is_some(),
            None => def.duration != Some(0),
        };
        if !can_go_on {
            self.note(AdjustmentKind::RunEnded, &saved.ability);
            return None;
        }
        let tags = self.catalog.tags();
        Some(Run {
            serial: saved.age.0,
            ability,
            spec: saved.spec.0,
            holder: (&saved.held_by).into(),
            terms,
            own_values,
            targets: distinct(&Vec::from_iter(saved.targets.iter().copied().map(Whole::get))),
            input: saved
                .input
                .as_ref()
                .map(|input| self.reader.interned(self.catalog.inputs(), input)),
            cast_time,
            ends_at: def
                .duration
                .filter(|_| cast_time.is_none())
                .map(|duration| self.deadline(saved.left.unwrap_or(Whole(duration)))),
            waits: Waits {
                until: saved
                    .waits_for_time
                    .or(def.pulse.map(|pulse| Whole(pulse.every)))
                    .map(|left| self.deadline(left)),
                events: saved
                    .waits_for_events
                    .iter()
                    .filter_map(|tag| self.reader.tag(tags, tag))
                    .collect(),
                release: saved.waits_for_release,
            },
            variables: self.variables(Some(def), &saved.variables),
            ending: None,
            is_busy: false,
        })
    }
}
