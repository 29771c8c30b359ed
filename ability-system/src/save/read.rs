//! Checks records, and adjusts them to today's content. Nothing here changes a system.

use std::sync::Arc;

use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{
    AdjustmentKind, Inconsistent, MAX_SERIAL, Name, Reader, Real, SavedData, Whole,
};
use oorandom::Rand32;

use super::record::*;
use crate::ability::{Run, Spec, Terms, Variables, Waits};
use crate::actor::LooseTag;
use crate::catalog::Lifetime;
use crate::definition::{Aspect, Timing};
use crate::effect::{Active, Captured, Extras, LastValues};
use crate::formula::Read;
use crate::id::Serial;
use crate::random::Random;
use crate::time::{END_OF_TIME, Nanos, SHORTEST};
use crate::values::CallerValues;
use crate::{
    AbilityCatalog, AbilityDefinition, AbilityId, ActorId, AttributeId, AttributeSetId,
    EffectContext, EffectSpec, MOST_PER_ACTOR, SourceObject,
};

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
}

pub(super) struct Reading<'a, 'r> {
    pub(super) catalog: &'a AbilityCatalog,
    pub(super) reader: &'a mut Reader<'r>,
    /// The instant that times are counted from.
    pub(super) epoch: Nanos,
}

impl SavedSystem {
    pub(super) fn random(&self) -> Random {
        Random(Rand32::from_state((self.random.0.0, self.random.1.0)))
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
        })?;
        // Cooldowns are exempt from the limit of applied effects, so a real save can exceed it.
        let applied = self.effects.iter().filter(|effect| effect.grant.is_none()).count();
        Inconsistent::unless(
            applied <= 16 * MOST_PER_ACTOR && self.running.len() <= MOST_PER_ACTOR,
            || {
                format!(
                    "{id} has more effects or running abilities than the limit of {MOST_PER_ACTOR}"
                )
            },
        )
    }
}

impl Reading<'_, '_> {
    pub(super) fn actor(
        &mut self,
        record: &ActorRecord,
        next_age: Serial,
    ) -> Result<Contents, Inconsistent> {
        record.check(next_age)?;
        let mut contents = Contents::default();
        for set in &record.attribute_sets {
            let sets = self.catalog.attribute_sets();
            contents.sets.extend(self.reader.defined(
                sets,
                set,
                AdjustmentKind::UnknownAttributeSet,
            ));
        }
        contents.bases =
            record.bases.iter().filter_map(|(name, base)| self.base(name, *base)).collect();
        for saved in &record.tags {
            let Some(tag) = self.reader.tag(self.catalog.tags(), &saved.tag) else { continue };
            // Two tags that are redirected to one become one.
            match contents.tags.iter_mut().find(|loose| loose.tag == tag) {
                Some(loose) => loose.count = loose.count.saturating_add(saved.count),
                None => contents.tags.push(LooseTag {
                    tag,
                    count: saved.count,
                    replicated: saved.replicated,
                }),
            }
        }
        contents.effects = record.effects.iter().filter_map(|effect| self.effect(effect)).collect();
        contents.specs = record.abilities.iter().filter_map(|spec| self.spec(spec)).collect();
        for run in &record.running {
            let had_spec = record.abilities.iter().any(|spec| spec.age == run.spec);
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
    fn possible<T>(&mut self, value: Option<T>, owner: &Name) -> Option<T> {
        if value.is_none() {
            self.note(AdjustmentKind::ImpossibleValue, owner);
        }
        value
    }

    /// A saved attribute is `Set.Name`. Either part may have been renamed, or it may have moved to
    /// another set.
    pub(super) fn attribute(&mut self, name: &Name) -> Option<AttributeId> {
        let attributes = self.catalog.attributes();
        self.reader.cached(name, |reader, text| {
            if let Some(id) = attributes.id(text) {
                return (Some(id), true);
            }
            let (set, own) = text.rsplit_once('.').unwrap_or(("", text));
            let set = reader.redirect::<AttributeSetId>(set).unwrap_or(set);
            let new = reader.redirect::<AttributeId>(text).or(reader.redirect::<AttributeId>(own));
            let id = [new, Some(own)].into_iter().flatten().find_map(|own| {
                attributes.id(format!("{set}.{own}")).or_else(|| attributes.id(own))
            });
            reader.note(
                id.map_or(AdjustmentKind::UnknownAttribute, |_| AdjustmentKind::Redirected),
                text,
            );
            (id, false)
        })
    }

    fn base(&mut self, name: &Name, base: Real) -> Option<(AttributeId, f64)> {
        let attribute = self.attribute(name)?;
        let base = base.finite().filter(|_| !self.catalog.attributes()[attribute].meta);
        Some((attribute, self.possible(base, name)?))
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
                SourceObject::new((&object.key).into(), object.data.clone().map(|data| data.0))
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

    /// An effect that has gained a duration or a snapshot since the save comes back without it.
    /// Both depend on the actor's values, so the load adds them once those are known.
    pub(super) fn effect(&mut self, saved: &EffectRecord) -> Option<Active> {
        let name = &saved.effect;
        let effect =
            self.reader.defined(self.catalog.effects(), name, AdjustmentKind::UnknownEffect)?;
        let def = &self.catalog.effects()[effect];
        let is_possible = saved.stacks > 0
            && saved.time.is_none_or(|time| time.left.0 > 0 && time.duration.0 >= SHORTEST);
        let terms = self.terms(&saved.terms).filter(|_| is_possible);
        let mut spec = EffectSpec::new(effect, self.possible(terms, name)?);
        // A redirect of a counter must not rename a caller value that the effect still reads.
        for (name, value) in &saved.terms.values {
            let name = self.catalog.value_names().get(self.reader.text(name));
            if let Some(name) = name.filter(|name| def.needed_values.contains(name)) {
                spec.values.set(name, value.0 + 0.0);
            }
        }
        let time = match (&def.lifetime, saved.time) {
            (Lifetime::Instant, _) => {
                self.note(AdjustmentKind::BecameInstant, name);
                return None;
            }
            (Lifetime::Infinite, Some(_)) | (Lifetime::Timed(_), None) => {
                self.note(AdjustmentKind::DurationChanged, name);
                None
            }
            (_, time) => time,
        };
        let most_stacks =
            def.stacking.as_ref().map_or(1, |stacking| stacking.limit.unwrap_or(u32::MAX));
        if saved.stacks > most_stacks {
            self.note(AdjustmentKind::StacksReduced, name);
        }
        spec.source_tags = self.reader.tags(self.catalog.tags(), &saved.source_tags);
        spec.captured = saved.captured.as_ref().map(|captured| Arc::new(self.captured(captured)));
        let next_period = def
            .period
            .map(|period| saved.next_period.filter(|left| left.0 > 0).unwrap_or(Whole(period)));
        Some(Active {
            stacks: saved.stacks.min(most_stacks),
            duration: time.map_or(0, |time| time.duration.0.min(END_OF_TIME)),
            expires_at: time.map(|time| self.deadline(time.left)),
            next_period: next_period.map(|left| self.deadline(left)),
            ..Active::new(saved.age.0, spec, saved.grant)
        })
    }

    fn captured(&mut self, saved: &CapturedRecord) -> Captured {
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
        }
    }

    fn read(
        &mut self,
        (attribute, aspect, value): &ReadRecord,
    ) -> Option<(AttributeId, Aspect, f64)> {
        Some((self.attribute(attribute)?, aspect.into(), value.0))
    }

    fn ability(&mut self, name: &Name) -> Option<AbilityId> {
        self.reader.defined(self.catalog.abilities(), name, AdjustmentKind::UnknownAbility)
    }

    fn variables(&mut self, def: &AbilityDefinition, saved: &[(Box<str>, SavedData)]) -> Variables {
        let mut variables = Variables::default();
        if saved.is_empty() {
            return variables;
        }
        let declared =
            def.behavior.as_ref().map(|behavior| behavior.variables()).unwrap_or_default();
        for (name, SavedData(data)) in saved {
            if declared.iter().all(|variable| variable.admits(name, data)) {
                variables.set(name, data.clone());
            } else {
                self.reader.note(AdjustmentKind::VariableChangedType, name);
            }
        }
        variables
    }

    pub(super) fn spec(&mut self, saved: &SpecRecord) -> Option<Spec> {
        let ability = self.ability(&saved.ability)?;
        let (def, terms) = (&self.catalog.abilities()[ability], self.terms(&saved.terms));
        let input =
            saved.input.as_ref().map(|input| self.reader.interned(self.catalog.inputs(), input));
        Some(Spec {
            serial: saved.age.0,
            ability,
            holder: (&saved.held_by).into(),
            terms: self.possible(terms, &saved.ability)?,
            input: input.or(def.input),
            variables: self.variables(def, &saved.variables),
        })
    }

    pub(super) fn run(&mut self, saved: &RunRecord) -> Option<Run> {
        let ability = self.ability(&saved.ability)?;
        let def = &self.catalog.abilities()[ability];
        let parts = self.terms(&saved.terms).zip(self.values(&saved.own_values));
        let (terms, own_values) = self.possible(parts, &saved.ability)?;
        if def.duration == Some(0) {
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
            targets: saved.targets.iter().copied().map(Whole::get).collect(),
            input: saved
                .input
                .as_ref()
                .map(|input| self.reader.interned(self.catalog.inputs(), input)),
            ends_at: def
                .duration
                .map(|duration| self.deadline(saved.left.unwrap_or(Whole(duration)))),
            waits: Waits {
                until: saved.waits_for_time.map(|left| self.deadline(left)),
                events: saved
                    .waits_for_events
                    .iter()
                    .filter_map(|tag| self.reader.tag(tags, tag))
                    .collect(),
                release: saved.waits_for_release,
            },
            variables: self.variables(def, &saved.variables),
            ending: None,
            is_busy: false,
        })
    }
}
