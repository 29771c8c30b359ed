//! One queue for the timers of all actors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ActorId;
use crate::actor::Actors;
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;

/// At one instant, timers run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Period,
    Expiry,
    Wake,
    End,
}

/// The order of the fields is the order of running: by time, by phase, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timer {
    pub(crate) at: Nanos,
    pub(crate) phase: Phase,
    pub(crate) serial: Serial,
    pub(crate) actor: ActorId,
}

impl Timer {
    /// The deadline lives with the effect or the run, so cancelling or moving a timer is only a
    /// change to that. An entry that no longer agrees with it is dropped when met.
    fn is_set(&self, actors: &Actors) -> bool {
        let deadline = actors.get(self.actor).and_then(|actor| match self.phase {
            Phase::Period => actor.effects.get(self.serial)?.next_period,
            Phase::Expiry => actor.effects.get(self.serial)?.expires_at,
            Phase::Wake => actor.abilities.running(self.serial)?.waits.until,
            Phase::End => actor.abilities.running(self.serial)?.ends_at,
        });
        deadline == Some(self.at)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    heap: BinaryHeap<Reverse<Timer>>,
    /// How many entries the last sweep left.
    swept: usize,
}

impl Timers {
    /// Call this once the deadline is stored.
    pub(crate) fn push(&mut self, timer: Timer, actors: &Actors) {
        const SLACK: usize = 256;
        if self.heap.len() > 2 * self.swept + SLACK {
            self.sweep(actors);
        }
        self.heap.push(Reverse(timer));
    }

    /// Drops dead entries, which would pile up in a game that applies and removes without ticking.
    #[cold]
    fn sweep(&mut self, actors: &Actors) {
        let mut entries = std::mem::take(&mut self.heap).into_vec();
        entries.retain(|entry| entry.0.is_set(actors));
        entries.sort_unstable();
        entries.dedup();
        self.swept = entries.len();
        self.heap = entries.into();
    }

    #[inline]
    pub(crate) fn next_due(&self, until: Nanos) -> Option<Nanos> {
        self.heap.peek().map(|entry| entry.0.at).filter(|&at| at <= until)
    }
}

impl Step<'_> {
    pub(crate) fn schedule(&mut self, phase: Phase, actor: ActorId, serial: Serial, at: Nanos) {
        self.system.timers.push(Timer { at, phase, serial, actor }, &self.system.actors);
    }

    /// Runs every timer that is due now. Each is a cause of its own.
    pub(crate) fn run_timers(&mut self) {
        while self.system.timers.next_due(self.system.now).is_some() {
            let Some(Reverse(timer)) = self.system.timers.heap.pop() else { break };
            if !timer.is_set(&self.system.actors) {
                continue;
            }
            self.begin_cause();
            let Timer { actor, serial, .. } = timer;
            match timer.phase {
                Phase::Period => self.run_period(actor, serial),
                Phase::Expiry => self.expire(actor, serial),
                Phase::Wake => self.wake_on_time(actor, serial),
                Phase::End => self.end_run(actor, serial, crate::ability::Ending::Ended),
            }
            self.follow_up();
        }
    }
}
