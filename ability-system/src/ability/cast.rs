//! What an ability with no behavior does: its cast, its commit, its effects and its pulses.

use std::time::Duration;

use super::activation::copy_targets;
use super::commit::{Payer, commit_on, pay, reconcile_payment};
use super::{Ending, Run, Targets, Terms, end_run};
use crate::effect::Activator;
use crate::id::Serial;
use crate::role::Duty;
use crate::save::Audiences;
use crate::step::{Step, react};
use crate::time::{self, END_OF_TIME, Nanos, SHORTEST};
use crate::timer::{Phase, Timer};
use crate::{
    AbilityDefinition, AbilityId, AbilitySystem, ActorEvent, ActorId, ActorView, EffectId,
    EffectSpec, RunEvent, RunHandle, Shot, Visibility, effect,
};

/// A run that is waiting for its `cast_time` to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cast {
    /// The run.
    pub run: RunHandle,
    /// Its definition.
    pub ability: AbilityId,
    /// How long until it commits.
    pub remaining: Duration,
    /// How long the cast takes in all.
    pub duration: Duration,
}

impl<'a> ActorView<'a> {
    /// Its casts, oldest first, as a cast bar shows them.
    pub fn casts(self) -> impl Iterator<Item = Cast> + 'a {
        self.state.abilities.all_running().filter_map(move |run| {
            Some(Cast {
                run: RunHandle { actor: self.id(), serial: run.serial },
                ability: run.ability,
                duration: Duration::from_nanos(run.cast_time?),
                remaining: Duration::from_nanos(run.waits.until?.saturating_sub(self.system.now)),
            })
        })
    }
}

/// Begins the cast of a new run or, if it takes no time, commits.
pub(super) fn begin(step: &mut Step<'_>, actor: ActorId, serial: Serial, def: &AbilityDefinition) {
    if def.cast_time.is_none() {
        return commit_and_take_effect(step, actor, serial, def);
    }
    let (view, mut random) = (step.view(actor), step.system.random.clone());
    let Some(run) = view.state.abilities.running(serial) else { return };
    let payer = Payer { actor: view, terms: &run.terms, activator: run.activator(actor) };
    let Ok(seconds) = def.cast_time.map(|effect| payer.length_of(effect, &mut random)).transpose()
    else {
        return end_run(step, actor, serial, Ending::Cancelled);
    };
    let owed = view.owed(def, step.system.scratch.early_by(serial));
    step.system.random = random;
    // A replica does not know a time that is rolled, and waits for the server.
    let time =
        seconds.and_then(|it| if it.is_nan() { Some(SHORTEST) } else { time::from_seconds(it) });
    match time
        .filter(|&time| time >= SHORTEST)
        .map(|time| time.saturating_add(owed).min(END_OF_TIME))
    {
        Some(time) => {
            step.system.actors[actor]
                .abilities
                .run_mut(serial)
                .into_iter()
                .for_each(|run| run.cast_time = Some(time));
            wait(step, actor, serial, time);
        }
        None => commit_and_take_effect(step, actor, serial, def),
    }
}

fn wait(step: &mut Step<'_>, actor: ActorId, serial: Serial, time: Nanos) {
    let at = step.system.now + time;
    if let Some(run) = step.system.actors[actor].abilities.run_mut(serial) {
        run.waits.until = Some(at);
        step.system.set_timer(Phase::Wake, Timer::of_run(actor, serial), at);
    }
}

/// A run's cast is over, or its next pulse has come.
pub(super) fn go_on(step: &mut Step<'_>, actor: ActorId, serial: Serial) {
    let Some(run) = step.system.actors[actor].abilities.run_mut(serial) else { return };
    let (ability, was_casting) = (run.ability, run.cast_time.take().is_some());
    let (def, mut targets) = (&step.catalog.abilities()[ability], std::mem::take(&mut run.targets));
    run.waits.until = None;
    targets.retain(|&mut target| step.system.actor(target).is_ok());
    let has_lost_targets = targets.is_empty() && def.needs_target;
    step.system.actors[actor]
        .abilities
        .run_mut(serial)
        .into_iter()
        .for_each(|run| run.targets = targets.clone());
    let _ = react(step, actor, |step| {
        step.because_of(ability, |step| match (was_casting, has_lost_targets) {
            (true, true) => end_run(step, actor, serial, Ending::Cancelled),
            (true, false) => commit_and_take_effect(step, actor, serial, def),
            (false, true) => end_run(step, actor, serial, Ending::Ended),
            (false, false) => pulse(step, actor, serial, def),
        });
    });
}

fn commit_and_take_effect(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
    def: &AbilityDefinition,
) {
    let Some(run) = step.system.actors[actor].abilities.running(serial) else { return };
    let effects = Effects::of(run, actor);
    if commit_on(step, &effects.terms, effects.activator).is_err() {
        return end_run(step, actor, serial, Ending::Cancelled);
    }
    finish(step, &effects, def);
}

/// What a passive does as it starts again.
pub(super) fn take_effect(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
    def: &AbilityDefinition,
) {
    Effects::of_run(step, actor, serial)
        .into_iter()
        .for_each(|effects| finish(step, &effects, def));
}

fn finish(step: &mut Step<'_>, effects: &Effects, def: &AbilityDefinition) {
    let Activator { actor, run: serial, .. } = effects.activator;
    if def.duration != Some(0) || def.pulse.is_some() {
        start_clocks(step, actor, serial);
    }
    effects.apply_all(step, def);
    reconcile_payment(step, actor, serial);
    if def.duration == Some(0) {
        end_run(step, actor, serial, Ending::Ended);
    }
}

/// Starts a run's duration, and the wait for its first pulse.
pub(super) fn start_clocks(step: &mut Step<'_>, actor: ActorId, serial: Serial) {
    let now = step.system.now;
    let Some(run) = step.system.actors[actor].abilities.run_mut(serial) else { return };
    let def = &step.catalog.abilities()[run.ability];
    run.ends_at = def.duration.filter(|&duration| duration > 0).map(|duration| now + duration);
    if let Some(at) = run.ends_at {
        step.system.set_timer(Phase::End, Timer::of_run(actor, serial), at);
    }
    def.pulse.into_iter().for_each(|pulse| wait(step, actor, serial, pulse.every));
}

fn pulse(step: &mut Step<'_>, actor: ActorId, serial: Serial, def: &AbilityDefinition) {
    let Some((pulse, effects)) = def.pulse.zip(Effects::of_run(step, actor, serial)) else {
        return;
    };
    if let Some(cost) = pulse.cost {
        let mut random = step.system.random.clone();
        let payer =
            Payer { actor: step.view(actor), terms: &effects.terms, activator: effects.activator };
        let mut place = None;
        let Some(payment) =
            payer.payment(cost, &mut random, &mut place).ok().filter(|it| it.shortfall.is_none())
        else {
            return end_run(step, actor, serial, Ending::Ended);
        };
        step.system.random = random;
        pay(step, actor, payment);
    }
    wait(step, actor, serial, pulse.every);
    effects.apply_to_targets(step, def);
}

/// What a run needs in order to apply its effects. The first of them may end the run.
pub(super) struct Effects {
    terms: Terms,
    targets: Targets,
    activator: Activator,
}

impl Effects {
    #[inline(always)]
    pub(super) fn of(run: &Run, actor: ActorId) -> Self {
        Self {
            terms: run.terms.clone(),
            targets: copy_targets(&run.targets),
            activator: run.activator(actor),
        }
    }

    #[inline(always)]
    fn of_run(step: &Step<'_>, actor: ActorId, serial: Serial) -> Option<Self> {
        Some(Self::of(step.system.actors[actor].abilities.running(serial)?, actor))
    }

    /// Applies an ability's effects. A refused one undoes nothing, and holds up no other.
    pub(super) fn apply_all(&self, step: &mut Step<'_>, def: &AbilityDefinition) {
        if !def.self_effects.is_empty() {
            self.apply(step, self.activator.actor, &def.self_effects);
        }
        self.apply_to_targets(step, def);
    }

    fn apply_to_targets(&self, step: &mut Step<'_>, def: &AbilityDefinition) {
        for &target in &self.targets {
            step.for_target(|step| self.apply(step, target, &def.target_effects));
        }
        if !def.launches.is_empty() && step.system.scratch.restarting != Some(self.activator.run) {
            let spec =
                |&effect| step.system.spec_on_terms(effect, &self.terms, Some(self.activator));
            let specs =
                def.launches.iter().map(spec).map(|it| step.system.outlast_source(it)).collect();
            self.launch(step.system, specs);
        }
    }

    /// Hands the game some specs. A replica can land none, so its event has none.
    pub(super) fn launch(&self, system: &mut AbilitySystem, mut specs: Vec<EffectSpec>) {
        let Activator { actor, ability, run: serial, .. } = self.activator;
        specs.retain(|_| system.actors[actor].role.does(Duty::Execute));
        let shot = Shot {
            run: RunEvent { actor, ability, run: RunHandle { actor, serial } },
            level: self.terms.level,
            targets: self.targets.to_vec(),
            context: self.terms.context.clone(),
            specs,
        };
        system.emit_and_pass_on(ActorEvent::Launched(shot.into()), |_| {
            Audiences::just(Visibility::All)
        });
    }

    #[inline]
    fn apply(&self, step: &mut Step<'_>, target: ActorId, effects: &[EffectId]) {
        let is_new = step.system.scratch.restarting != Some(self.activator.run);
        for &effect in effects {
            let mut spec = step.system.bare_spec(effect, &self.terms, Some(self.activator));
            step.system.capture_source(&mut spec);
            if is_new {
                let _ = effect::apply(step, target, &mut spec);
            } else {
                effect::apply_again(step, target, &mut spec);
            }
        }
    }
}
