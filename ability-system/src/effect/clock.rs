//! An effect's two clocks: its period and its expiry.
//!
//! Each runs in nanoseconds or in gameplay events, as the effect's definition says. Lengths here are
//! in that unit.

use std::hint::cold_path;
use std::mem::replace;

use super::{Active, Executing, Removal, Status, remove, revise};
use crate::catalog::Needs;
use crate::id::Serial;
use crate::step::Step;
use crate::timer::{Phase, Timer};
use crate::{AbilitySystem, ActorId, EffectDefinition, ExpirationPolicy};

/// A clock that counts events.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub(crate) left: u64,
    pub(crate) length: u64,
    /// How many events the system had sent when it was started or refreshed. Those do not count.
    pub(crate) since: u64,
}

impl Active {
    #[inline]
    pub(crate) fn count(&self, phase: Phase) -> Option<Count> {
        let meters = self.meters.as_ref()?;
        if phase == Phase::Period { meters.period } else { meters.expiry }
    }

    #[inline(always)]
    pub(crate) fn set_count(&mut self, phase: Phase, count: Count) {
        let meters = self.meters_mut();
        *(if phase == Phase::Period { &mut meters.period } else { &mut meters.expiry }) =
            Some(count);
    }

    #[inline]
    pub(crate) fn deadline(&self, phase: Phase) -> Option<u64> {
        if phase == Phase::Period { self.next_period } else { self.expires_at }
    }

    /// What is left on a clock, if it has been started.
    #[inline]
    pub(crate) fn left(&self, phase: Phase, now: u64) -> Option<u64> {
        let time = self.deadline(phase).map(|at| at.saturating_sub(now));
        time.or_else(|| Some(self.count(phase)?.left))
    }

    /// How long a clock runs each time that it starts again.
    pub(crate) fn length(&self, def: &EffectDefinition, phase: Phase) -> Option<u64> {
        match self.count(phase) {
            Some(count) => Some(count.length),
            None if phase == Phase::Expiry => self.expires_at.map(|_| self.duration),
            None => def.plain_period.or_else(|| self.meters.as_ref()?.period_length),
        }
    }

    /// Sets a clock, but no timer. `now` and `since` are the system's time and count of events.
    #[inline(always)]
    pub(crate) fn set_clock(
        &mut self,
        def: &EffectDefinition,
        phase: Phase,
        (left, length): (u64, u64),
        (now, since): (u64, u64),
    ) {
        let at = Some(now.saturating_add(left));
        if def.event_clock(phase).is_some() {
            self.set_count(phase, Count { left, length, since });
        } else if phase == Phase::Expiry {
            (self.expires_at, self.duration) = (at, length);
        } else {
            self.next_period = at;
            if def.plain_period.is_none() {
                self.meters_mut().period_length = Some(length);
            }
        }
    }
}

impl AbilitySystem {
    /// The moment from which a clock that starts now counts.
    #[inline]
    pub(crate) fn moment(&self) -> (u64, u64) {
        (self.now, self.events_sent)
    }
}

/// How a clock is wound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Winding {
    /// It starts again, and does not count the events that have been sent already.
    Anew,
    /// It runs on.
    Further,
}

/// Sets what is left on a clock of an active effect, and its length from now on.
#[inline]
pub(crate) fn wind(
    step: &mut Step<'_>,
    (serial, actor): (Serial, ActorId),
    phase: Phase,
    setting: (u64, u64),
    winding: Winding,
) {
    if let Some(timer) = step.system.actors[actor].effects.timer(actor, serial) {
        wind_by(step, timer, phase, setting, winding);
    }
}

/// The same for the effect that a timer is for.
pub(super) fn wind_by(
    step: &mut Step<'_>,
    timer: Timer,
    phase: Phase,
    setting: (u64, u64),
    winding: Winding,
) {
    let (now, sent) = step.system.moment();
    let state = step.system.actors.at_mut(timer.actor);
    let Some(active) = state.and_then(|state| state.effects.timed_by(timer)) else { return };
    let since =
        active.count(phase).filter(|_| winding == Winding::Further).map_or(sent, |it| it.since);
    let before = active.deadline(phase);
    active.set_clock(&step.catalog.effects()[active.spec.effect], phase, setting, (now, since));
    if let Some(at) = active.deadline(phase).filter(|&at| Some(at) != before) {
        step.system.set_timer(phase, timer, at);
    }
}

/// Executes an effect if its period is still due, and sets the next.
#[inline(always)]
pub(crate) fn run_period(step: &mut Step<'_>, timer: Timer) {
    let now = step.system.now;
    let Some(state) = step.system.actors.at_mut_quietly(timer.actor) else { return };
    let Some(active) = state.effects.timed_by(timer) else { return };
    let def = &step.catalog.effects()[active.spec.effect];
    if active.next_period != Some(now) {
        return;
    }
    let worked_out = || {
        cold_path();
        active.meters.as_ref()?.period_length
    };
    let Some(period) = def.plain_period.or_else(worked_out) else { return };
    active.next_period = Some(now + period);

    let mut executing = Executing::of_active(state.id, active).at(timer.effect);
    let executes = active.status == Status::InForce && state.in_play;
    let is_as_it_was =
        executes && replace(&mut active.last_version, state.version) == state.version;
    step.system.set_timer(Phase::Period, timer, now + period);
    // It changed nothing last time, as at a full pool, and all that it reads is still the same.
    if is_as_it_was && def.needs.contains(Needs::IDLING) && !step.system.scratch.values.has_untold()
    {
        executing.announce(step);
    } else if executes {
        step.system.scratch.chain.link.depth += 1;
        executing.run(step, def);
        step.system.scratch.chain.link.depth -= 1;
    }
}

/// Ends an effect if its expiry is still due.
#[inline(always)]
pub(crate) fn expire(step: &mut Step<'_>, timer: Timer) {
    let now = step.system.now;
    let Some(state) = step.system.actors.at_mut(timer.actor) else { return };
    let Some(active) = state.effects.timed_by(timer) else { return };
    if active.expires_at == Some(now) {
        let (def, stacks) = (&step.catalog.effects()[active.spec.effect], active.stacks);
        let (length, instance) = (active.duration, (timer.serial, state.id));
        run_out(step, instance, def, stacks, length);
    }
}

/// Ends an effect whose duration is over, or does what its stacking says in place of that.
#[inline(always)]
pub(crate) fn run_out(
    step: &mut Step<'_>,
    (serial, actor): (Serial, ActorId),
    def: &EffectDefinition,
    stacks: u32,
    length: u64,
) {
    match def.stacking.as_ref().map(|it| it.expiration) {
        Some(ExpirationPolicy::RemoveOne) if stacks > 1 => {
            revise(step, actor, serial, |active| active.stacks -= 1);
        }
        Some(ExpirationPolicy::Refresh) => {}
        _ => return remove(step, actor, serial, Removal::Expired),
    }
    wind(step, (serial, actor), Phase::Expiry, (length, length), Winding::Further);
}
