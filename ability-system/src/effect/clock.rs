//! An effect's two timers: its period and its expiry.

use super::{Executing, Removal, Status, remove, revise};
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::timer::{Phase, Timer};
use crate::{ActorId, ExpirationPolicy};

/// Moves an effect's next period or its expiry to an instant.
pub(crate) fn set_clock(
    step: &mut Step<'_>,
    phase: Phase,
    actor: ActorId,
    serial: Serial,
    at: Nanos,
) {
    let effects = &mut step.system.actors[actor].effects;
    let Some(timer) = effects.timer(actor, serial) else { return };
    let Some(active) = effects.timed_by(timer) else { return };
    let clock =
        if phase == Phase::Period { &mut active.next_period } else { &mut active.expires_at };
    if clock.replace(at) != Some(at) {
        step.system.set_timer(phase, timer, at);
    }
}

/// Executes an effect if its period is still due, and sets the next.
#[inline]
pub(crate) fn run_period(step: &mut Step<'_>, timer: Timer) {
    let now = step.system.now;
    let Some(state) = step.system.actors.at_mut(timer.actor) else { return };
    let Some(active) = state.effects.timed_by(timer) else { return };
    let def = &step.catalog.effects()[active.spec.effect];
    let Some(period) = def.period.filter(|_| active.next_period == Some(now)) else {
        return;
    };
    active.next_period = Some(now + period);

    let (mut executing, status) = (Executing::of_active(state.id, active), active.status);
    step.system.set_timer(Phase::Period, timer, now + period);
    if status == Status::InForce {
        step.system.scratch.chain.depth += 1;
        executing.run(step, def);
        step.system.scratch.chain.depth -= 1;
    }
}

/// Ends an effect if its expiry is still due, or does what its stacking says in place of that.
pub(crate) fn expire(step: &mut Step<'_>, timer: Timer) {
    let now = step.system.now;
    let Some(state) = step.system.actors.at_mut(timer.actor) else { return };
    let Some(active) = state.effects.timed_by(timer) else { return };
    if active.expires_at != Some(now) {
        return;
    }
    let (actor, serial, again) = (state.id, timer.serial, now + active.duration);
    match step.catalog.effects()[active.spec.effect].stacking.as_ref().map(|it| it.expiration) {
        Some(ExpirationPolicy::RemoveOne) if active.stacks > 1 => {
            revise(step, actor, serial, |active| active.stacks -= 1);
            set_clock(step, Phase::Expiry, actor, serial, again);
        }
        Some(ExpirationPolicy::Refresh) => set_clock(step, Phase::Expiry, actor, serial, again),
        _ => remove(step, actor, serial, Removal::Expired),
    }
}
