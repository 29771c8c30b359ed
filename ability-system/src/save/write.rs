//! Fills records from the system.

use std::sync::Arc;

use definition_kit::saved::{Name, Real, SavedData, Whole, Writer};
use definition_kit::{Definitions, Problems, Visibility};
use gameplay_tags::NameId;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::SaveFilter;
use super::filter::ResolvedFilter;
use super::inert::InertBase;
use super::record::*;
use crate::ability::{Holder, Owed, Run, Spec, Variables};
use crate::actor::{Actor, LooseTag};
use crate::catalog::Stage;
use crate::definition::Aspect;
use crate::effect::{Active, Captured, Count};
use crate::time::Nanos;
use crate::values::CallerValues;
use crate::{AbilityCatalog, AbilitySystem, ActorView, AttributeId, EffectContext};

/// Saving as one part of a larger save.
#[easy_ext::ext(SaveSystem)]
pub impl AbilitySystem {
    /// Saves all that cannot be derived, except the events that wait to be drained.
    fn save(&self, writer: &mut Writer) -> SavedSystem {
        let mut saving = Saving { catalog: &self.catalog, writer, epoch: self.now };
        let (state, increment) = self.random.state();
        let (mut heritages, mut shared) =
            (IndexSet::<_, FxBuildHasher>::default(), FxHashMap::default());
        let actors = self.actors.iter().map(|actor| {
            let heritage = actor.heritage.as_ref().map(|heritage| {
                let enter = || heritages.insert_full(saving.heritage(heritage)).0 as u32;
                *shared.entry(Arc::as_ptr(heritage)).or_insert_with(enter)
            });
            ActorRecord { heritage, ..saving.whole(actor) }
        });
        SavedSystem {
            elapsed: Whole(self.now),
            random: (Whole(state), Whole(increment)),
            next_age: Whole(self.next_serial),
            free_ids: self.actors.free.iter().copied().map(Whole::of).collect(),
            least_generation: self.actors.least_generation,
            actors: actors.collect(),
            heritages: heritages.into_iter().collect(),
        }
    }
}

/// Saving one actor as a part of a larger save.
#[easy_ext::ext(SaveActor)]
pub impl ActorView<'_> {
    /// Saves what the filter takes of this actor. Running abilities are left out.
    fn save(self, filter: &SaveFilter, writer: &mut Writer) -> Result<SavedActor, Problems> {
        Ok(self.save_by(&filter.compile(self.catalog())?, writer))
    }
}

impl ActorView<'_> {
    pub(super) fn save_by(self, filter: &ResolvedFilter, writer: &mut Writer) -> SavedActor {
        let (catalog, actor) = (self.catalog(), self.state);
        let mut saving = Saving { catalog, writer, epoch: self.system.now };
        let passes = |active: &&Active| filter.has_effect(catalog, active.spec.effect);
        let specs = actor.abilities.specs.iter().filter(|spec| {
            filter.has_ability(catalog, spec.ability)
                && match spec.holder {
                    Holder::Once => false,
                    Holder::Effect(serial) => actor.effects.get(serial).filter(passes).is_some(),
                    Holder::Learned | Holder::Grant(_) => true,
                }
        });
        let tags = actor.loose_tags.iter().filter(|loose| filter.has_tag(catalog, loose.tag));
        let mut record = ActorRecord {
            bases: inert_bases(actor).filter(|_| filter.has_unknown_attributes()).collect(),
            tags: tags.map(|loose| saving.tag(loose)).collect(),
            heritage: actor.heritage.as_ref().map(|_| 0),
            ..saving.header(actor)
        };
        record.bases.extend(saving.bases(actor, |attribute| filter.has_attribute(attribute)));
        for active in actor.effects.iter().filter(passes) {
            // The source may not be there when the actor comes back.
            let mut active = active.clone();
            if active.spec.context.source != Some(actor.id) {
                active.spec = self.system.outlast_source(active.spec);
            }
            record.effects.push(saving.effect(&active));
        }
        for spec in specs.chain(inert_specs(actor).filter(|_| filter.has_unknown_abilities())) {
            let run = actor.abilities.all_running().find(|run| run.spec == spec.serial);
            let owed = run.map(Run::owed_if_cut).or(spec.owed);
            record.abilities.push(saving.spec(&Spec { owed, ..spec.clone() }));
        }
        let heritages = actor.heritage.iter().map(|heritage| saving.heritage(heritage)).collect();
        let sources = record
            .effects
            .iter()
            .filter_map(|effect| self.system.actors.get(effect.terms.source?.get()));
        let mut sources: Vec<_> =
            sources.filter(|it| it.id != actor.id).map(|it| (it.id, it.spawn_stamp)).collect();
        sources.sort_unstable();
        sources.dedup();
        let sources =
            sources.into_iter().map(|(id, stamp)| (Whole::of(id), Whole(stamp))).collect();
        SavedActor { filter: filter.save(catalog, writer), actor: record, sources, heritages }
    }
}

pub(super) struct Saving<'a> {
    pub(super) catalog: &'a AbilityCatalog,
    pub(super) writer: &'a mut Writer,
    /// The instant that times are counted from.
    pub(super) epoch: Nanos,
}

impl Saving<'_> {
    fn whole(&mut self, actor: &Actor) -> ActorRecord {
        let specs = actor.abilities.specs.iter().chain(inert_specs(actor));
        ActorRecord {
            bases: inert_bases(actor).chain(self.bases(actor, |_| true)).collect(),
            tags: actor.loose_tags.iter().map(|loose| self.tag(loose)).collect(),
            effects: actor.effects.iter().map(|active| self.effect(active)).collect(),
            abilities: specs.map(|spec| self.spec(spec)).collect(),
            running: actor.abilities.all_running().map(|run| self.run(run)).collect(),
            ..self.header(actor)
        }
    }

    pub(super) fn header(&mut self, actor: &Actor) -> ActorRecord {
        let innate = actor.attributes.sets.iter().filter(|held| held.innate).map(|held| held.set);
        let inert = actor.inert.iter().flat_map(|inert| inert.sets.iter().copied());
        ActorRecord {
            id: Whole::of(actor.id),
            spawn_stamp: Whole(actor.spawn_stamp),
            ability_system: actor.has_ability_system,
            in_play: actor.in_play,
            replication: actor.replication.into(),
            attribute_sets: self.sorted(self.catalog.attribute_sets(), innate.chain(inert)),
            ..ActorRecord::default()
        }
    }

    /// The names of some definitions, sorted by their text.
    pub(super) fn sorted<I: NameId, T>(
        &mut self,
        definitions: &Definitions<I, T>,
        ids: impl Iterator<Item = I>,
    ) -> Vec<Name> {
        let named = self.writer.values(definitions.names(), ids.map(|id| (id, ())));
        named.into_iter().map(|(name, ())| name).collect()
    }

    /// They are sorted by the order of evaluation, because ids differ between equal realms.
    fn bases(&mut self, actor: &Actor, passes: impl Fn(AttributeId) -> bool) -> Vec<(Name, Real)> {
        let attributes = self.catalog.attributes();
        let mut cells: Vec<_> =
            actor.attributes.iter().filter(|&(id, _)| passes(id) && !attributes[id].meta).collect();
        cells.sort_unstable_by_key(|&(id, _)| attributes[id].rank(Stage::Current));
        cells.into_iter().map(|(id, cell)| (self.attribute(id), Real(cell.base))).collect()
    }

    pub(super) fn attribute(&mut self, attribute: AttributeId) -> Name {
        self.writer.name(self.catalog.attributes().names(), attribute)
    }

    fn tag(&mut self, &LooseTag { tag, count, reach }: &LooseTag) -> TagRecord {
        let (replicated, to_all) = (reach != Visibility::None, reach == Visibility::All);
        TagRecord { tag: self.writer.tag(self.catalog.tags(), tag), count, replicated, to_all }
    }

    fn values(&mut self, values: &CallerValues) -> Vec<(Name, Real)> {
        let values = values.iter().map(|(name, value)| (name, Real(value)));
        self.writer.values(self.catalog.value_names(), values)
    }

    pub(super) fn terms(
        &mut self,
        level: f64,
        context: &EffectContext,
        values: &CallerValues,
    ) -> TermsRecord {
        TermsRecord {
            level: Real(level),
            source: context.source.map(Whole::of),
            source_object: context.source_object.as_ref().map(|object| SourceRecord {
                key: object.key.clone().into(),
                data: object.data.clone().map(SavedData),
                tags: object
                    .tags
                    .as_ref()
                    .map(|it| self.writer.tags(self.catalog.tags(), it))
                    .unwrap_or_default(),
            }),
            values: self.values(values),
            missing_values_read_zero: values.lenient,
            extras: context.extras.as_ref().map(|extras| {
                let location = extras.location.map(|location| location.map(Real));
                Box::new(ExtrasRecord {
                    causer: extras.causer.map(Whole::of),
                    location,
                    payload: extras.payload.clone().map(SavedData),
                })
            }),
        }
    }

    fn left(&self, deadline: Option<Nanos>) -> Option<Whole> {
        deadline.map(|at| Whole(at.saturating_sub(self.epoch)))
    }

    pub(super) fn effect(&mut self, active: &Active) -> EffectRecord {
        let spec = &active.spec;
        EffectRecord {
            age: Whole(active.serial),
            effect: self.writer.name(self.catalog.effects().names(), spec.effect),
            grant: active.grant,
            terms: self.terms(spec.level, &spec.context, &spec.values),
            stacks: active.stacks,
            time: self
                .left(active.expires_at)
                .map(|left| TimeRecord { duration: Whole(active.duration), left }),
            next_period: self.left(active.next_period),
            source_tags: self.writer.tags(self.catalog.tags(), &spec.source_tags),
            captured: spec.captured.as_ref().map(|captured| Box::new(self.captured(captured))),
            meters: active.meters.as_ref().map(|meters| {
                let events =
                    |it: Count| TimeRecord { duration: Whole(it.length), left: Whole(it.left) };
                Box::new(MetersRecord {
                    events_to_end: meters.expiry.map(events),
                    events_to_period: meters.period.map(events),
                    period: meters.period_length.map(Whole),
                    pool: meters.pool.map(Real),
                })
            }),
            travel: active.travel.as_deref().map(|&travel| Box::new(travel.into())),
        }
    }

    pub(super) fn captured(&mut self, captured: &Captured) -> CapturedRecord {
        let (attributes, tags) = (self.catalog.attributes(), self.catalog.tags());
        let mut snapshots = captured.snapshots.clone();
        snapshots
            .sort_by_key(|(read, _)| (read.side, attributes.name(read.attribute), read.aspect));
        CapturedRecord {
            snapshots: (snapshots.into_iter())
                .map(|(read, value)| {
                    (read.side.into(), self.read((read.attribute, read.aspect, value)))
                })
                .collect(),
            target_tags: self.writer.tags(tags, &captured.target_tags),
            last_values: captured.last_values.as_ref().map(|last_values| {
                let mut values = last_values.values.clone();
                values.sort_by_key(|&(attribute, aspect, _)| (attributes.name(attribute), aspect));
                let values = values.into_iter().map(|read| self.read(read)).collect();
                (values, self.writer.tags(tags, &last_values.tags))
            }),
            last_tagged: Vec::from_iter(captured.last_tagged.iter().map(
                |&(effect, attribute, value)| {
                    let effect = self.writer.name(self.catalog.effects().names(), effect);
                    (effect, self.attribute(attribute), Real(value))
                },
            )),
            activator: captured.activator.map(|it| ActivatorRecord {
                actor: Whole::of(it.actor),
                ability: self.writer.name(self.catalog.abilities().names(), it.ability),
                run: Whole(it.run),
                spec: Whole(it.spec),
                held_by: it.holder.into(),
            }),
        }
    }

    fn read(&mut self, (attribute, aspect, value): (AttributeId, Aspect, f64)) -> ReadRecord {
        (self.attribute(attribute), aspect.into(), Real(value))
    }

    pub(super) fn spec(&mut self, spec: &Spec) -> SpecRecord {
        let def = self.catalog.abilities().get(spec.ability);
        let own_input = def.and_then(|def| def.input);
        SpecRecord {
            age: Whole(spec.serial),
            ability: self.writer.name(self.catalog.abilities().names(), spec.ability),
            held_by: spec.holder.into(),
            terms: self.terms(spec.terms.level, &spec.terms.context, &spec.terms.values),
            input: (spec.input.filter(|&input| Some(input) != own_input))
                .map(|input| self.writer.name(self.catalog.inputs(), input)),
            variables: variables(&spec.variables),
            passive: match spec.owed {
                _ if def.is_some_and(|def| !def.activate_on_grant) => PassiveRecord::No,
                None => PassiveRecord::Tried,
                Some(Owed::Try) => PassiveRecord::Untried,
                Some(Owed::Restart) => PassiveRecord::Interrupted,
            },
        }
    }

    pub(super) fn run(&mut self, run: &Run) -> RunRecord {
        RunRecord {
            age: Whole(run.serial),
            ability: self.writer.name(self.catalog.abilities().names(), run.ability),
            spec: Whole(run.spec),
            held_by: run.holder.into(),
            terms: self.terms(run.terms.level, &run.terms.context, &run.terms.values),
            own_values: self.values(&run.own_values),
            targets: run.targets.iter().copied().map(Whole::of).collect(),
            input: run.input.map(|input| self.writer.name(self.catalog.inputs(), input)),
            left: self.left(run.ends_at),
            waits_for_time: self.left(run.waits.until),
            waits_for_events: run
                .waits
                .events
                .iter()
                .map(|&tag| self.writer.tag(self.catalog.tags(), tag))
                .collect(),
            waits_for_release: run.waits.release,
            variables: variables(&run.variables),
            cast_time: run.cast_time.map(Whole),
        }
    }
}

fn variables(variables: &Variables) -> Vec<(Box<str>, SavedData)> {
    variables.0.iter().map(|(name, data)| (name.clone(), SavedData(data.clone()))).collect()
}

fn inert_bases(actor: &Actor) -> impl Iterator<Item = (Name, Real)> {
    let bases = actor.inert.iter().flat_map(|inert| &inert.bases);
    let is_outdated = |it: &InertBase| {
        it.copied_to
            .and_then(|id| actor.attributes.cell(id))
            .is_some_and(|copy| copy.base != it.base)
    };
    bases
        .filter(move |it| !is_outdated(it))
        .map(|it| (it.attribute.to_string().into(), Real(it.base)))
}

fn inert_specs(actor: &Actor) -> impl Iterator<Item = &Spec> {
    actor.inert.iter().flat_map(|inert| &inert.specs)
}
