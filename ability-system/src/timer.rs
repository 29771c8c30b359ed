//! One queue for the timers of all actors.

mod calendar;

use std::mem;

use crate::ActorId;
use crate::ability::Ending;
use crate::actor::Actors;
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use calendar::Calendar;

/// At one instant, timers run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Period,
    Expiry,
    Wake,
    End,
}

/// The deadline lives with the effect or the run, so cancelling or moving a timer is only a change
/// to that. An entry that no longer agrees with it is dropped when met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Timer {
    /// The phase above the serial, so that the timers of an instant sort by one number.
    turn: u64,
    /// It breaks a tie, which only an edited save can bring.
    actor: ActorId,
}

/// No serial needs more bits: a save's are below 2^60, and a replica's own start at 2^61.
const SERIAL_BITS: u32 = 62;

impl Timer {
    #[inline]
    fn new(phase: Phase, actor: ActorId, serial: Serial) -> Self {
        Self { turn: (phase as u64) << SERIAL_BITS | serial, actor }
    }

    #[inline]
    fn phase(self) -> Phase {
        [Phase::Period, Phase::Expiry, Phase::Wake, Phase::End][(self.turn >> SERIAL_BITS) as usize]
    }

    #[inline]
    fn serial(self) -> Serial {
        self.turn & ((1 << SERIAL_BITS) - 1)
    }

    fn deadline(self, actors: &Actors) -> Option<Nanos> {
        let actor = actors.get(self.actor)?;
        match self.phase() {
            Phase::Period => actor.effects.get(self.serial())?.next_period,
            Phase::Expiry => actor.effects.get(self.serial())?.expires_at,
            Phase::Wake => actor.abilities.running(self.serial())?.waits.until,
            Phase::End => actor.abilities.running(self.serial())?.ends_at,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    later: Calendar<Timer>,
    /// Those of the present instant that have yet to run, the next one last.
    due: Vec<Timer>,
    /// How many entries the last sweep left.
    swept: usize,
    // Kept for their memory.
    spare: Vec<Timer>,
    survivors: Vec<(Nanos, Timer)>,
}

impl Timers {
    #[inline]
    fn push(&mut self, at: Nanos, timer: Timer, actors: &Actors) {
        const SLACK: usize = 256;
        if self.later.len() > 2 * self.swept + SLACK {
            self.sweep(actors);
        }
        self.later.push(at, timer);
    }

    /// Drops dead entries, which would pile up in a game that applies and removes without ticking.
    #[cold]
    fn sweep(&mut self, actors: &Actors) {
        while let Some(at) = self.later.pop(Nanos::MAX, &mut self.spare) {
            let live = self.spare.drain(..).filter(|timer| timer.deadline(actors) == Some(at));
            self.survivors.extend(live.map(|timer| (at, timer)));
        }
        self.survivors.sort_unstable();
        self.survivors.dedup();
        self.swept = self.survivors.len();
        self.survivors.drain(..).for_each(|(at, timer)| self.later.push(at, timer));
    }

    #[inline]
    pub(crate) fn next_due(&self, until: Nanos) -> Option<Nanos> {
        self.later.first().filter(|&at| at <= until)
    }

    #[inline]
    fn pop(&mut self, now: Nanos) -> Option<Timer> {
        if self.next_due(now).is_some() {
            self.take_due(now);
        }
        self.due.pop()
    }

    fn take_due(&mut self, now: Nanos) {
        while self.later.pop(now, &mut self.due).is_some() {}
        // Timers are mostly set in the order that they run, so this is a few sorted runs.
        merge_runs(&mut self.due, &mut self.spare);
    }
}

/// Sorts timers, the first to run last, by merging the runs that are in order already. Unlike
/// `sort`, it can keep its buffer.
fn merge_runs(timers: &mut Vec<Timer>, spare: &mut Vec<Timer>) {
    let is_ordered = |a: &Timer, b: &Timer| a >= b;
    while !timers.is_sorted_by(is_ordered) {
        let mut runs = timers.chunk_by(is_ordered);
        while let Some(mut first) = runs.next() {
            for timer in runs.next().unwrap_or_default() {
                while let [head, rest @ ..] = first
                    && is_ordered(head, timer)
                {
                    spare.push(*head);
                    first = rest;
                }
                spare.push(*timer);
            }
            spare.extend_from_slice(first);
        }
        mem::swap(timers, spare);
        spare.clear();
    }
}

impl Step<'_> {
    /// Call this once the deadline is stored.
    #[inline]
    pub(crate) fn schedule(&mut self, phase: Phase, actor: ActorId, serial: Serial, at: Nanos) {
        self.system.timers.push(at, Timer::new(phase, actor, serial), &self.system.actors);
    }

    /// Runs every timer that is due now. Each is a cause of its own.
    pub(crate) fn run_timers(&mut self) {
        let now = self.system.now;
        while let Some(timer) = self.system.timers.pop(now) {
            let (actor, serial) = (timer.actor, timer.serial());
            self.begin_cause();
            match timer.phase() {
                Phase::Period => self.run_period_if_due(actor, serial),
                Phase::Expiry => self.expire_if_due(actor, serial),
                _ if timer.deadline(&self.system.actors) != Some(now) => {}
                Phase::Wake => self.wake_on_time(actor, serial),
                Phase::End => self.end_run(actor, serial, Ending::Ended),
            }
            self.follow_up();
        }
        // The end of the step is a cause too, whether or not the last entry was a dead one.
        self.begin_cause();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timers_run_by_phase_then_age_then_actor_however_they_were_set() {
        let timer = |(phase, serial, actor): (_, _, u64)| Timer::new(phase, actor.into(), serial);
        let in_order = [
            (Phase::Period, 2, 0),
            (Phase::Period, 2, 1),
            (Phase::Period, 9, 0),
            (Phase::Expiry, 1, 0),
            (Phase::End, 1, 0),
        ]
        .map(timer);
        for order in [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [1, 4, 0, 3, 2], [3, 0, 4, 2, 1]] {
            let mut timers = Timers::default();
            order.iter().for_each(|&at| timers.later.push(7, in_order[at]));
            assert_eq!(Vec::from_iter(std::iter::from_fn(|| timers.pop(7))), in_order);
        }
    }
}
