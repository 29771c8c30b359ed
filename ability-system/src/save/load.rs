//! Bringing a whole system back.

use std::sync::Arc;

use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{AdjustmentKind, Inconsistent, MAX_SERIAL, Reader};

use super::read::{Contents, Reading};
use super::saved_grants::{loading_step, saved_grants};
use super::update::arrive;
use super::{ActorRecord, SavedSystem};
use crate::ability::{Ending, Holder};
use crate::actor::Actor;
use crate::effect::{Active, Measures, Removal, Winding};
use crate::id::Serial;
use crate::step::{Scratch, Step};
use crate::time::END_OF_TIME;
use crate::timer::Phase;
use crate::{
    AbilityCatalog, AbilitySystem, ActorEventKind, ActorId, EffectDefinition, Host, Side, ability,
    actor, attribute, effect, grant,
};

impl SavedSystem {
    /// The ids of its actors.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.actors.iter().map(|actor| actor.id())
    }

    fn check(&self) -> Result<(), Inconsistent> {
        Inconsistent::unless(self.elapsed.0 < END_OF_TIME, || {
            "the clock is past its limit".into()
        })?;
        Inconsistent::unless(self.next_age.0 < MAX_SERIAL, || {
            "the count of ages is impossible".into()
        })?;
        // Live and free ids must leave no gap, or a small save could ask for a huge table.
        let mut indices: Vec<u32> = self
            .actors()
            .chain(self.free_ids.iter().map(|id| id.get()))
            .map(|id| id.index())
            .collect();
        indices.sort_unstable();
        match indices.into_iter().zip(0..).find(|(index, expected)| index != expected) {
            None => Ok(()),
            Some((index, expected)) if index < expected => {
                Err(Inconsistent::new(format!("actor {index} is there twice")))
            }
            Some((_, expected)) => Err(Inconsistent::new(format!(
                "actor {expected} is neither there nor among the free ids"
            ))),
        }
    }

    /// Makes the system again. The host must be back already: it is asked for every actor's grants.
    /// Content that has changed fails nothing, and goes into the reader's report.
    pub fn load(
        &self,
        catalog: AbilityCatalog,
        reader: &mut Reader<'_>,
        host: &mut dyn Host,
    ) -> Result<AbilitySystem, Inconsistent> {
        self.check()?;
        let mut system = AbilitySystem::new(catalog);
        (system.now, system.next_serial, system.random) =
            (self.elapsed.0, self.next_age.0, self.random());
        system.actors.reserve(self.actors.len() + self.free_ids.len());
        system.actors.free = self.free_ids.iter().map(|id| id.get()).collect();
        system.actors.least_generation = self.least_generation;
        self.actors.iter().for_each(|record| system.actors.put(record.empty()));

        system.set_muted_events(ActorEventKind::ALL.iter().copied());
        let mut news = Vec::with_capacity(self.actors.len());
        loading_step(&mut system, host, |step| {
            let mut reading = Reading { catalog: step.catalog, reader, epoch: self.elapsed.0 };
            let legacies = Vec::from_iter(self.heritages.iter().map(|it| reading.legacy(it)));
            let mut loose_ends = LooseEnds::default();
            for record in &self.actors {
                let mut contents = reading.actor(record, &legacies, self.next_age.0)?;
                reading.cut_times(&mut contents);
                follow_archetype(step, record.id(), &mut contents, reading.reader);
                news.push(contents.legacy.as_ref().map(|legacy| Arc::clone(&legacy.news)));
                fill(step, record.id(), contents, &mut loose_ends);
                attribute::evaluate(step);
            }
            grant::rederive(step);
            tie_up(step, loose_ends, reader);
            Ok(())
        })
        .0?;
        for (record, news) in self.actors.iter().zip(news) {
            arrive(&mut system, host, record.id(), news.as_deref(), reader);
        }
        system.set_muted_events([]);
        // The load has grown these buffers to the size of the whole system, so they are freed.
        system.scratch = Scratch::default();
        Ok(system)
    }
}

impl ActorRecord {
    pub(super) fn empty(&self) -> Actor {
        Actor {
            spawn_stamp: self.spawn_stamp.0,
            has_ability_system: self.ability_system,
            in_play: self.in_play,
            replication: (&self.replication).into(),
            ..Actor::new(self.id())
        }
    }
}

/// What can be dealt with only when the grants are back.
#[derive(Default)]
pub(super) struct LooseEnds {
    /// Effects that lack something which today's content asks for, or end with their cause.
    pub(super) effects: Vec<(ActorId, Serial)>,
    /// Runs that had a spec.
    runs: Vec<(ActorId, Serial)>,
}

/// Gives an actor the ability system and the bases that its archetype has gained since the save.
fn follow_archetype(
    step: &mut Step<'_>,
    actor: ActorId,
    contents: &mut Contents,
    reader: &mut Reader<'_>,
) {
    let archetype = contents.legacy.as_ref().map(|legacy| legacy.heritage.archetype);
    let def = archetype.and_then(|archetype| step.catalog.archetypes().get(archetype));
    let Some(def) = def.filter(|def| def.has_ability_system) else { return };
    step.system.actors[actor].has_ability_system = true;
    for &(attribute, base) in &def.bases {
        if contents.bases.iter().all(|saved| saved.0 != attribute) {
            contents.bases.push((attribute, base));
            reader.note(AdjustmentKind::Gained, step.catalog.attributes().name(attribute));
        }
    }
}

/// Puts saved contents into an empty actor.
pub(super) fn fill(
    step: &mut Step<'_>,
    actor: ActorId,
    contents: Contents,
    loose_ends: &mut LooseEnds,
) {
    step.system.scratch.todo.grants.play_changed.push(actor);
    let state = &mut step.system.actors[actor];
    state.heritage = contents.legacy.map(|legacy| legacy.heritage);
    state.inert = contents.inert.unless_empty();
    state.effects.reserve(contents.effects.len());
    let members =
        contents.sets.iter().flat_map(|&set| &step.catalog.attribute_sets()[set].attributes);
    state.attributes.make_room_for(members.copied(), step.catalog);
    for set in contents.sets {
        attribute::hold_set(step, actor, set, |held| held.innate = true);
    }
    for (attribute, base) in contents.bases {
        attribute::put_base(step, actor, attribute, base);
    }
    actor::replace_loose_tags(step, actor, &contents.tags, |_| false);
    for spec in contents.specs {
        let has_run = || contents.runs.iter().any(|(run, _)| run.spec == spec.serial);
        match spec.holder {
            Holder::Once if !has_run() => {}
            Holder::Learned | Holder::Once => step.system.actors[actor].abilities.insert_spec(spec),
            Holder::Effect(_) | Holder::Grant(_) => saved_grants(step).expect_spec(actor, spec),
        }
    }
    for (run, had_spec) in contents.runs {
        loose_ends.runs.extend(had_spec.then_some((actor, run.serial)));
        ability::insert_run(step, actor, run);
    }
    for active in contents.effects {
        if active.grant.is_some() {
            saved_grants(step).expect_effect(actor, active);
        } else {
            loose_ends
                .effects
                .extend(is_loose_end(step, &active).then_some((actor, active.serial)));
            let def = &step.catalog.effects()[active.spec.effect];
            effect::insert(step, actor, def, active);
        }
    }
}

/// Whether an effect lacks something that today's content gives it, or ends with its cause.
pub(super) fn is_loose_end(step: &Step<'_>, active: &Active) -> bool {
    let def = &step.catalog.effects()[active.spec.effect];
    def.ends_with.is_some() || lacks_something(def, active)
}

fn lacks_something(def: &EffectDefinition, active: &Active) -> bool {
    let taken = active.spec.captured.as_ref().map_or(&[][..], |captured| &captured.snapshots);
    CLOCKS.into_iter().any(|phase| def.span(phase).is_some() && active.left(phase, 0).is_none())
        || def.absorbs.is_some() && active.pool().is_none()
        || def.values.iter().any(|value| active.spec.values.get(value.name).is_none())
        || def.snapshots.iter().any(|read| taken.iter().all(|taken| taken.0 != *read))
}

const CLOCKS: [Phase; 2] = [Phase::Expiry, Phase::Period];

/// Ends the runs whose specs have not come back, and the effects whose causes have not. Completes
/// the effects that lack something.
pub(super) fn tie_up(step: &mut Step<'_>, loose_ends: LooseEnds, reader: &mut Reader<'_>) {
    step.recompute();
    for (actor, serial) in loose_ends.runs {
        let abilities = &step.system.actors[actor].abilities;
        let Some(run) = abilities.running(serial) else { continue };
        match abilities.spec(run.spec).filter(|spec| spec.ability == run.ability) {
            Some(spec) => {
                let (spec, holder) = (spec.clone(), spec.holder);
                if let Some(run) = step.system.actors[actor].abilities.run_mut(serial) {
                    run.follow(&spec.terms);
                    run.holder = holder;
                }
            }
            None => {
                reader.note(AdjustmentKind::RunEnded, step.catalog.abilities().name(run.ability));
                ability::end_run(step, actor, serial, Ending::Cancelled);
            }
        }
    }
    for (actor, serial) in loose_ends.effects {
        effect::cut_loose(step, (serial, actor));
        complete_effect(step, actor, serial, reader);
    }
}

/// Works out what an effect lacks, from the values of now.
fn complete_effect(step: &mut Step<'_>, actor: ActorId, serial: Serial, reader: &mut Reader<'_>) {
    let Some(active) = step.system.actors[actor].effects.get(serial).cloned() else { return };
    let def = &step.catalog.effects()[active.spec.effect];
    if !lacks_something(def, &active) {
        return;
    }
    let (view, mut random, mut spec) =
        (step.view(actor), step.system.random.clone(), active.spec.clone());
    step.system.capture_source(&mut spec);
    spec.source_tags = active.spec.source_tags.clone();
    spec.snapshot(def, Side::Target, |read, spec| view.read(read, spec));
    let measures = view.roll_values(def, &mut spec, &mut random).and_then(|()| {
        effect::measure(def, |magnitude| view.calculate(&spec, magnitude, &mut random)).ok()
    });
    let has_measures =
        CLOCKS.into_iter().all(|it| def.span(it).is_none() || active.left(it, 0).is_some())
            && def.absorbs.is_some() == active.pool().is_some();
    let Some(measures) = measures.or(has_measures.then(Measures::default)) else {
        reader.note(AdjustmentKind::ImpossibleValue, step.catalog.effects().name(spec.effect));
        return effect::remove(step, actor, serial, Removal::Removed);
    };
    step.system.random = random;
    effect::revise(step, actor, serial, |active| {
        active.spec = spec;
        if let Some(pool) = measures.pool.filter(|_| active.pool().is_none()) {
            active.meters_mut().pool = Some((pool * f64::from(active.stacks)).min(f64::MAX));
        }
    });
    for (phase, length) in CLOCKS.into_iter().zip([measures.duration, measures.period]) {
        if let Some(length) = length.filter(|_| active.left(phase, 0).is_none()) {
            effect::wind(step, (serial, actor), phase, (length, length), Winding::Anew);
        }
    }
    attribute::evaluate(step);
}
