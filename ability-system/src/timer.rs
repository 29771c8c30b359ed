//! One queue for the timers of all actors.
//!
//! A deadline lives with its effect or its run, so cancelling or moving a timer changes only that.
//! An entry here that no longer agrees with its deadline is passed over when its time comes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use slab::Slab;
use smallvec::SmallVec;

use crate::actor::Actors;
use crate::effect::EffectKey;
use crate::id::Serial;
use crate::time::Nanos;
use crate::{AbilitySystem, ActorId};

/// At one instant, timers run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Phase {
    Period,
    Expiry,
    /// A behavior's wait is over.
    Wake,
    /// A run has lasted its duration.
    End,
}

/// The effect or the run that a timer is for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    pub(crate) serial: Serial,
    /// The index is enough, because the next actor to have it has other serials.
    pub(crate) actor: u32,
    /// Where the effect is, which saves a search. A run has none.
    pub(crate) effect: EffectKey,
}

impl Timer {
    pub(crate) fn of_run(actor: ActorId, serial: Serial) -> Self {
        Self { serial, actor: actor.index(), effect: EffectKey::NONE }
    }

    /// Its actor, if the timer is still set for this moment.
    pub(crate) fn if_set_for(self, (at, phase): Moment, actors: &Actors) -> Option<ActorId> {
        let actor = actors.at(self.actor)?;
        let deadline = match phase {
            Phase::Period => actor.effects.get(self.serial)?.next_period,
            Phase::Expiry => actor.effects.get(self.serial)?.expires_at,
            Phase::Wake => actor.abilities.running(self.serial)?.waits.until,
            Phase::End => actor.abilities.running(self.serial)?.ends_at,
        };
        (deadline == Some(at)).then_some(actor.id)
    }
}

/// How many timers are prefetched together.
pub(crate) const PREFETCHED: usize = 64;

/// Asks memory for what these timers will touch. In a large game none of it is in the cache, and to
/// wait for each timer's in turn would take longer than their work.
#[inline(never)]
pub(crate) fn prefetch(phase: Phase, timers: &[Timer], actors: &Actors) {
    for timer in timers {
        let Some(actor) = actors.at(timer.actor) else { continue };
        actor.effects.prefetch(timer.effect);
        actor.attributes.prefetch();
        if phase == Phase::Expiry {
            actor.effects.prefetch_ending(timer.effect);
        }
    }
}

type Moment = (Nanos, Phase);

/// Where a batch is in the slab.
type BatchKey = usize;

/// Some timers of one moment. Batches have a fixed size, so memory follows the number of timers
/// however they are spread over time.
#[derive(Clone, Debug, Default)]
struct Batch {
    timers: ArrayVec<Timer, 32>,
    /// The batch that was filled before this one.
    earlier: Option<BatchKey>,
}

/// A game sets its timers at the ends of ticks, so many share a moment, and only the moments are
/// kept in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    moments: BinaryHeap<Reverse<Moment>>,
    /// For each phase, the latest batch of each instant.
    latest: [FxHashMap<Nanos, BatchKey>; 4],
    /// Some of those that were asked for lately, by [`recent_at`]. Most timers join one of a few.
    recent: [Recent; RECENT],
    batches: Slab<Batch>,
    /// How many batches the last sweep left.
    swept: usize,
}

impl AbilitySystem {
    /// Sets a timer. Call this after the deadline has been stored with the effect or the run.
    #[inline(always)]
    pub(crate) fn set_timer(&mut self, phase: Phase, timer: Timer, at: Nanos) {
        let timers = &mut self.timers;
        let Recent { at: instant, key } = timers.recent[recent_at((at, phase))];
        if instant == at
            && timers.batches.get_mut(key).is_some_and(|it| it.timers.try_push(timer).is_ok())
        {
            return;
        }
        timers.add((at, phase), timer, &self.actors);
    }
}

const RECENT: usize = 32;

#[derive(Clone, Copy, Debug)]
struct Recent {
    at: Nanos,
    key: BatchKey,
}

impl Default for Recent {
    /// No batch has this key.
    fn default() -> Self {
        Self { at: 0, key: BatchKey::MAX }
    }
}

/// Two moments of one instant never share a place.
#[inline(always)]
fn recent_at((at, phase): Moment) -> usize {
    const MIX: u64 = 0x9E37_79B9_7F4A_7C15;
    (at.wrapping_mul(MIX) >> (64 - RECENT.ilog2())) as usize ^ phase as usize
}

impl Timers {
    #[inline(never)]
    fn add(&mut self, moment @ (at, phase): Moment, timer: Timer, actors: &Actors) {
        let latest = self.latest[phase as usize].entry(at).or_insert_with(|| {
            self.moments.push(Reverse(moment));
            self.batches.insert(Batch::default())
        });
        if self.batches[*latest].timers.try_push(timer).is_err() {
            *latest = self.batches.insert(Batch { earlier: Some(*latest), ..Batch::default() });
            self.batches[*latest].timers.push(timer);
        }
        self.recent[recent_at(moment)] = Recent { at, key: *latest };
        if self.batches.len() > 2 * self.swept + 16 {
            self.sweep(actors);
        }
    }

    /// Drops the batches whose timers are all dead. They would pile up in a game that applies and
    /// removes effects without ticking.
    #[cold]
    fn sweep(&mut self, actors: &Actors) {
        self.moments.retain(|&Reverse(moment @ (at, phase))| {
            let (mut next, mut kept) = (self.latest[phase as usize].remove(&at), None);
            while let Some(key) = next {
                let batch = &mut self.batches[key];
                next = std::mem::replace(&mut batch.earlier, kept);
                if batch.timers.iter().any(|timer| timer.if_set_for(moment, actors).is_some()) {
                    kept = Some(key);
                } else {
                    self.batches.remove(key);
                }
            }
            self.latest[phase as usize].extend(kept.map(|key| (at, key)));
            kept.is_some()
        });
        (self.swept, self.recent) = (self.batches.len(), Default::default());
    }

    /// The earliest instant that has a timer, unless it is after `until`.
    #[inline]
    pub(crate) fn next_due(&self, until: Nanos) -> Option<Nanos> {
        self.moments.peek().map(|&Reverse((at, _))| at).filter(|&at| at <= until)
    }

    /// Fills `due` with the timers of the first phase that has any by `now`, oldest first.
    pub(crate) fn take_due(&mut self, now: Nanos, due: &mut Vec<Timer>) -> Option<Phase> {
        self.next_due(now)?;
        let Reverse((at, phase)) = self.moments.pop()?;
        let mut next = self.latest[phase as usize].remove(&at);
        self.recent[recent_at((at, phase))] = Recent::default();
        due.clear();
        let mut keys = SmallVec::<[BatchKey; 64]>::new();
        while let Some(key) = next {
            keys.push(key);
            next = self.batches[key].earlier;
        }
        for &key in keys.iter().rev() {
            due.extend_from_slice(&self.batches[key].timers);
            self.batches.remove(key);
        }
        // Timers are mostly set in the order that they run, so this merges a few sorted runs. Only
        // an edited save gives two actors the same serial.
        due.sort_by_key(|timer| u128::from(timer.serial) << 64 | u128::from(timer.actor));
        Some(phase)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timers_run_by_phase_then_age_then_actor_however_they_were_set() {
        let (period, expiry) = (Phase::Period, Phase::Expiry);
        let in_order = [(period, 2, 0), (period, 2, 1), (period, 3, 0), (expiry, 1, 0)];
        for order in [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]] {
            let mut timers = Timers::default();
            for (phase, serial, actor) in order.map(|at| in_order[at]) {
                timers.add(
                    (7, phase),
                    Timer::of_run(ActorId::from(u64::from(actor)), serial),
                    &Actors::default(),
                );
            }
            let (mut found, mut due) = (Vec::new(), Vec::new());
            while let Some(phase) = timers.take_due(7, &mut due) {
                found.extend(due.iter().map(|timer| (phase, timer.serial, timer.actor)));
            }
            assert_eq!(found, in_order);
        }
    }
}
