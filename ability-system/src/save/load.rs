//! Bringing a whole system back.

use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{AdjustmentKind, Inconsistent, MAX_SERIAL, Reader};

use super::read::{Contents, Reading};
use super::saved_grants::{loading_step, saved_grants};
use super::{ActorRecord, SavedSystem};
use crate::ability::{Ending, Holder};
use crate::actor::Actor;
use crate::catalog::Lifetime;
use crate::effect::{Active, Removal};
use crate::id::Serial;
use crate::step::{Scratch, Step};
use crate::time::END_OF_TIME;
use crate::timer::Phase;
use crate::{
    AbilityCatalog, AbilitySystem, ActorEventKind, ActorId, Host, ability, actor, attribute,
    effect, grant,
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
        loading_step(&mut system, host, |step| {
            let mut loose_ends = LooseEnds::default();
            for record in &self.actors {
                let mut reading = Reading { catalog: step.catalog, reader, epoch: self.elapsed.0 };
                fill(step, record.id(), reading.actor(record, self.next_age.0)?, &mut loose_ends);
                attribute::evaluate(step);
            }
            grant::reconcile(step);
            tie_up(step, loose_ends, reader);
            Ok(())
        })?;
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
    /// Effects that lack something which today's content asks for.
    pub(super) effects: Vec<(ActorId, Serial)>,
    /// Runs that had a spec.
    runs: Vec<(ActorId, Serial)>,
}

/// Puts saved contents into an empty actor.
pub(super) fn fill(
    step: &mut Step<'_>,
    actor: ActorId,
    contents: Contents,
    loose_ends: &mut LooseEnds,
) {
    step.system.scratch.grants.play_changed.push(actor);
    for set in contents.sets {
        attribute::hold_set(step, actor, set, |held| held.innate = true);
    }
    for (attribute, base) in contents.bases {
        attribute::put_base(step, actor, attribute, base);
    }
    for tag in contents.tags {
        actor::set_loose_tag(step, actor, tag);
    }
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
                .extend(lacks_something(step, &active).then_some((actor, active.serial)));
            let def = &step.catalog.effects()[active.spec.effect];
            effect::insert(step, actor, def, active);
        }
    }
}

/// Whether an effect lacks a duration or a snapshot that today's content gives it, or waits
/// longer than today's period.
pub(super) fn lacks_something(step: &Step<'_>, active: &Active) -> bool {
    let def = &step.catalog.effects()[active.spec.effect];
    let taken = active.spec.captured.as_ref().map_or(&[][..], |captured| &captured.snapshots);
    matches!(def.lifetime, Lifetime::Timed(_)) && active.expires_at.is_none()
        || def.snapshots.iter().any(|read| taken.iter().all(|taken| taken.0 != *read))
        || def
            .period
            .zip(active.next_period)
            .is_some_and(|(period, at)| at > step.system.now + period)
}

/// Ends the runs whose specs have not come back, and completes the effects that lack something.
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
        complete_effect(step, actor, serial, reader);
    }
}

/// Takes the snapshots and the duration that an effect lacks, from the values of now.
fn complete_effect(step: &mut Step<'_>, actor: ActorId, serial: Serial, reader: &mut Reader<'_>) {
    let Some(active) = step.system.actors[actor].effects.get(serial).cloned() else { return };
    let (def, now) = (&step.catalog.effects()[active.spec.effect], step.system.now);
    let mut spec = active.spec.clone();
    step.system.capture_source(&mut spec);
    spec.source_tags = active.spec.source_tags;
    let target = &step.system.actors[actor].attributes;
    spec.snapshot(def, crate::Side::Target, |read| target.read(read.attribute, read.aspect));

    let lacking = active.expires_at.is_none().then(|| effect::duration_of(step, actor, def, &spec));
    let Ok(duration) = lacking.unwrap_or(Ok(None)) else {
        reader.note(AdjustmentKind::ImpossibleValue, step.catalog.effects().name(spec.effect));
        return effect::remove(step, actor, serial, Removal::Removed);
    };
    effect::revise(step, actor, serial, |active| {
        active.spec = spec;
        active.duration = duration.unwrap_or(active.duration);
    });
    if let Some(duration) = duration {
        effect::set_clock(step, Phase::Expiry, actor, serial, now + duration);
    }
    if let Some((period, at)) = def.period.zip(active.next_period) {
        effect::set_clock(step, Phase::Period, actor, serial, at.min(now + period));
    }
    attribute::evaluate(step);
}
