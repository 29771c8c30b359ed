//! Passives: abilities with `activate_on_grant`, which start by themselves.

use super::activate::{start, try_start};
use super::run::runs_where;
use super::{Cause, Ending, Holder, Launch, Owed, Run, end_run};
use crate::id::Serial;
use crate::step::{Step, react};
use crate::{AbilityDefinition, ActorId, MOST_PER_ACTOR, SpecHandle};

/// Takes the passives that are lined up to start, but for the first `older`.
#[inline]
pub(crate) fn take_passives(step: &mut Step<'_>, older: usize) -> Vec<SpecHandle> {
    let passives = &mut step.system.scratch.todo.passives;
    if passives.len() > older { passives.drain(older..).collect() } else { Vec::new() }
}

/// Starts the passives that are lined up, but for the first `older`.
#[inline(always)]
pub(crate) fn start_passives(step: &mut Step<'_>, older: usize) {
    while step.system.scratch.todo.passives.len() > older {
        start_newer(step, older);
    }
}

#[inline(never)]
fn start_newer(step: &mut Step<'_>, older: usize) {
    let passives = take_passives(step, older);
    start_specs(step, passives);
}

#[inline]
pub(crate) fn start_specs(step: &mut Step<'_>, specs: Vec<SpecHandle>) {
    for SpecHandle { actor, serial } in specs {
        step.catch_up();
        start_passive(step, actor, serial);
    }
}

/// Does what a spec is owed, unless it must wait for its actor to come to life.
fn start_passive(step: &mut Step<'_>, actor: ActorId, serial: Serial) -> Option<()> {
    let is_dead = step.system.actor(actor).ok()?.is_dead();
    let abilities = &mut step.system.actors[actor].abilities;
    let spec = abilities.spec_mut(serial)?;
    let def = &step.catalog.abilities()[spec.ability];
    match spec.owed.take_if(|_| !is_dead || def.while_dead)? {
        _ if abilities.is_running(serial) => {}
        Owed::Try => try_start(step, actor, serial, &Launch::default()),
        Owed::Restart if abilities.runs.len() < MOST_PER_ACTOR => {
            let launch = Launch { cause: Cause::Restarted, ..Launch::default() };
            let _ = react(step, actor, |step| start(step, actor, serial, &launch));
        }
        Owed::Restart => {}
    }
    Some(())
}

/// Lines up an actor's passives that wait to start, oldest first.
pub(crate) fn line_up_passives(step: &mut Step<'_>, actor: ActorId) {
    let owed = step.system.actors[actor].abilities.specs.iter().filter(|spec| spec.owed.is_some());
    step.system
        .scratch
        .todo
        .passives
        .extend(owed.map(|spec| SpecHandle { actor, serial: spec.serial }));
}

impl Run {
    /// What a passive is owed if this run of it is cut short. A cast has paid and applied nothing.
    pub(crate) fn owed_if_cut(&self) -> Owed {
        if self.cast_time.is_some() { Owed::Try } else { Owed::Restart }
    }
}

/// Cancels the runs that match, so that the passives among them start again later.
pub(crate) fn interrupt_runs(
    step: &mut Step<'_>,
    actor: ActorId,
    matches: impl Fn(&Run, &AbilityDefinition) -> bool,
) {
    let definitions = step.catalog.abilities();
    for serial in runs_where(step, actor, |run| matches(run, &definitions[run.ability])) {
        let abilities = &mut step.system.actors[actor].abilities;
        if let Some((spec, owed)) =
            abilities.running(serial).map(|run| (run.spec, run.owed_if_cut()))
            && let Some(spec) = abilities.spec_mut(spec)
            && definitions[spec.ability].activate_on_grant
            && spec.holder != Holder::Once
        {
            spec.owed = Some(owed);
        }
        end_run(step, actor, serial, Ending::Cancelled);
    }
}
