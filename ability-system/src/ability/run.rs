//! Waking and ending runs.

use gameplay_tags::TagQuery;
use smallvec::SmallVec;

use super::commit::reconcile_payment;
use super::{Cause, Ending, Holder, Run, cast, revoke_spec};
use crate::effect::{self, Anchor};
use crate::id::Serial;
use crate::role::Duty;
use crate::step::{Step, react};
use crate::timer::{Phase, Timer};
use crate::{
    AbilityDefinition, AbilityRun, ActorEvent, ActorId, Behavior, InputId, RunHandle, actor,
};

/// Ends a run, if it is still running.
pub(crate) fn end_run(step: &mut Step<'_>, actor: ActorId, serial: Serial, ending: Ending) {
    let is_loading = step.is_loading();
    let abilities = &mut step.system.actors[actor].abilities;
    let Some(at) = abilities.run_position(serial).filter(|&at| abilities.runs[at].ending.is_none())
    else {
        return;
    };
    let run = &mut abilities.runs[at];
    let (def, event) = (&step.catalog.abilities()[run.ability], run.event(actor));
    let (spec, holder) = (run.spec, run.holder);
    run.ending = Some(ending);
    if def.behavior.is_none() || is_loading {
        abilities.remove_run(at);
    } else if !run.is_busy {
        step.system.scratch.todo.ended_runs.push_back(event.run);
    }
    actor::count_tags(step, actor, &def.owned_tags, -1);
    step.emit_to_owners(match ending {
        Ending::Ended => ActorEvent::AbilityEnded(event),
        Ending::Cancelled => ActorEvent::AbilityCancelled(event),
    });
    effect::end_tied(step, actor, Anchor::Run(serial));
    if holder == Holder::Once {
        revoke_spec(step, actor, spec);
    }
}

/// Cancels the runs that match, and returns how many did.
pub(crate) fn cancel_runs(
    step: &mut Step<'_>,
    actor: ActorId,
    matches: impl Fn(&Run, &AbilityDefinition) -> bool,
) -> usize {
    let found = runs_where(step, actor, |run| matches(run, &step.catalog.abilities()[run.ability]));
    for &serial in &found {
        end_run(step, actor, serial, Ending::Cancelled);
    }
    found.len()
}

/// Cancels the runs whose `cancel_if` holds.
pub(crate) fn cancel_by_tags(step: &mut Step<'_>, actor: ActorId) {
    let (view, definitions) = (step.view(actor), step.catalog.abilities());
    let holds = |query: &TagQuery| !query.is_empty() && query.matches(&view);
    if view.state.role.does(Duty::Correct) {
        for serial in runs_where(step, actor, |run| holds(&definitions[run.ability].cancel_if)) {
            end_run(step, actor, serial, Ending::Cancelled);
        }
        step.catch_up();
    }
}

pub(super) fn runs_where(
    step: &Step<'_>,
    actor: ActorId,
    matches: impl Fn(&Run) -> bool,
) -> SmallVec<[Serial; 4]> {
    let running = step.system.actors[actor].abilities.all_running();
    running.filter(|run| matches(run)).map(|run| run.serial).collect()
}

/// Tells the behavior of the first run that has ended.
pub(crate) fn tell_ended(step: &mut Step<'_>) {
    let Some(RunHandle { actor, serial }) = step.system.scratch.todo.ended_runs.pop_front() else {
        return;
    };
    let cause = match step.system.actors[actor].abilities.run(serial).and_then(|run| run.ending) {
        Some(Ending::Cancelled) => Cause::Cancelled,
        _ => Cause::Ended,
    };
    step.system.scratch.chain.link.depth += 1;
    enter(step, actor, serial, cause, |behavior, run| behavior.end(run));
    step.system.scratch.chain.link.depth -= 1;
    let abilities = &mut step.system.actors[actor].abilities;
    abilities.run_position(serial).into_iter().for_each(|at| abilities.remove_run(at));
}

/// Calls the behavior of a run that is still running.
pub(super) fn call_behavior(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
    cause: Cause<'_>,
    call: impl FnOnce(&dyn Behavior, &mut AbilityRun<'_>),
) {
    if step.system.actors[actor].abilities.running(serial).is_none() {
        return;
    }
    enter(step, actor, serial, cause, call);
    if step.system.actors[actor].abilities.running(serial).is_none() {
        step.system.scratch.todo.ended_runs.push_back(RunHandle { actor, serial });
    }
    reconcile_payment(step, actor, serial);
    step.catch_up();
}

fn enter(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
    cause: Cause<'_>,
    call: impl FnOnce(&dyn Behavior, &mut AbilityRun<'_>),
) {
    let Some(run) = step.system.actors[actor].abilities.run_mut(serial) else { return };
    let Some(behavior) = &step.catalog.abilities()[run.ability].behavior else { return };
    run.is_busy = true;
    let (handle, ability) = (RunHandle { actor, serial }, run.ability);
    step.because_of(ability, |step| {
        call(&**behavior, &mut AbilityRun { system: step.system, host: step.host, handle, cause });
    });
    if let Some(run) = step.system.actors[actor].abilities.run_mut(serial) {
        run.is_busy = false;
    }
}

/// Resumes a behavior if `take_wait` finds, and strikes out, something that it waits for.
pub(super) fn wake(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
    cause: Cause<'_>,
    take_wait: impl FnOnce(&mut Run) -> bool,
) {
    let run = step.system.actors[actor].abilities.run_mut(serial);
    if run.is_some_and(|run| !run.is_busy && take_wait(run)) {
        let _ = react(step, actor, |step| {
            call_behavior(step, actor, serial, cause, |behavior, run| behavior.resume(run));
        });
    }
}

/// Wakes or ends a run, if its timer is still due.
pub(crate) fn run_timer(step: &mut Step<'_>, phase: Phase, timer: Timer) {
    let Some(actor) = timer.if_set_for((step.system.now, phase), &step.system.actors) else {
        return;
    };
    let Some(run) = step.system.actors[actor].abilities.running(timer.serial) else { return };
    if phase == Phase::End {
        end_run(step, actor, timer.serial, Ending::Ended);
    } else if step.catalog.abilities()[run.ability].behavior.is_some() {
        wake(step, actor, timer.serial, Cause::Time, |run| run.waits.until.take().is_some());
    } else {
        cast::go_on(step, actor, timer.serial);
    }
}

pub(crate) fn wake_on_release(step: &mut Step<'_>, actor: ActorId, input: InputId) {
    for serial in runs_where(step, actor, |run| run.input == Some(input)) {
        wake(step, actor, serial, Cause::InputReleased, |run| {
            std::mem::take(&mut run.waits.release)
        });
    }
}
