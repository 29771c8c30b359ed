//! One queue for the timers of all actors.

mod calendar;
mod prefetch;

use std::mem;

use gameplay_tags::NameId;

use crate::ability::Ending;
use crate::actor::Actors;
use crate::effect::Seat;
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::{ActorId, AttributeId, EffectDefinition};
use calendar::{Calendar, Moment};
pub(crate) use prefetch::prefetch_for;

/// At one instant, timers run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Period,
    Expiry,
    Wake,
    End,
}

/// The deadline lives with the effect or the run, so cancelling or moving a timer is only a change
/// to that. An entry that no longer agrees with it is dropped when met.
///
/// The timers of one phase run in the order that they sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timer {
    pub(crate) serial: Serial,
    /// Its actor, seat and attribute in one word, so that a timer travels in two registers.
    place: u64,
}

impl Timer {
    #[inline]
    pub(crate) fn of_effect(
        actor: ActorId,
        serial: Serial,
        seat: Seat,
        def: &EffectDefinition,
    ) -> Self {
        let attribute = def.modifiers.first().map_or(0, |it| it.attribute.index() as u16);
        let hints = u64::from(seat.hint()) << 16 | u64::from(attribute);
        Self { serial, place: u64::from(actor.index()) << 32 | hints }
    }

    pub(crate) fn of_run(actor: ActorId, serial: Serial) -> Self {
        Self { serial, place: u64::from(actor.index()) << 32 }
    }

    /// The index alone will do, as the next actor to have it has other serials.
    #[inline]
    pub(crate) fn actor(self) -> u32 {
        (self.place >> 32) as u32
    }

    /// Where its effect is likely to be. The number is cut short.
    #[inline]
    pub(crate) fn seat(self) -> Seat {
        Seat::at_hint((self.place >> 16) as u16)
    }

    /// What its effect is likely to modify. This too is cut short, and no result depends on it.
    #[inline]
    fn attribute(self) -> AttributeId {
        AttributeId::from_index((self.place as u16).into())
    }

    /// Its actor, if it is still set for this moment.
    fn if_set_for(self, Moment { at, phase }: Moment, actors: &Actors) -> Option<ActorId> {
        let actor = actors.at(self.actor())?;
        let deadline = match phase {
            Phase::Period => actor.effects[actor.effects.timed_by(self)?].next_period.get(),
            Phase::Expiry => actor.effects[actor.effects.timed_by(self)?].expires_at.get(),
            Phase::Wake => actor.abilities.running(self.serial)?.waits.until,
            Phase::End => actor.abilities.running(self.serial)?.ends_at,
        };
        (deadline == Some(at)).then_some(actor.id)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    calendar: Calendar<Timer>,
    /// The calendar's size after the last sweep.
    swept: usize,
    // Kept for their memory.
    due: Vec<Timer>,
    spare: Vec<Timer>,
    survivors: Vec<(Moment, Timer)>,
}

impl Timers {
    /// Call this once the deadline is stored.
    #[inline(always)]
    pub(crate) fn set(&mut self, phase: Phase, timer: Timer, at: Nanos, actors: &Actors) {
        let moment = Moment { at, phase };
        if !self.calendar.push_within(moment, timer) {
            self.push_link(moment, timer, actors);
        }
    }

    #[inline(never)]
    fn push_link(&mut self, moment: Moment, timer: Timer, actors: &Actors) {
        const SLACK: usize = 64;
        self.calendar.push_link(moment, timer);
        if self.calendar.size() > 2 * self.swept + SLACK {
            self.sweep(actors);
        }
    }

    /// Drops dead entries, which would pile up in a game that applies and removes without ticking.
    #[cold]
    fn sweep(&mut self, actors: &Actors) {
        while let Some(moment) = self.calendar.pop(Nanos::MAX, &mut self.spare) {
            let live = self.spare.drain(..).filter(|it| it.if_set_for(moment, actors).is_some());
            self.survivors.extend(live.map(|timer| (moment, timer)));
        }
        self.survivors.sort_unstable();
        self.survivors.dedup();
        for (moment, timer) in self.survivors.drain(..) {
            if !self.calendar.push_within(moment, timer) {
                self.calendar.push_link(moment, timer);
            }
        }
        self.swept = self.calendar.size();
    }

    #[inline]
    pub(crate) fn next_due(&self, until: Nanos) -> Option<Nanos> {
        self.calendar.first().map(|first| first.at).filter(|&at| at <= until)
    }

    /// Replaces `due` with the timers of the next phase that has any, in order.
    fn take_due(&mut self, now: Nanos, due: &mut Vec<Timer>) -> Option<Moment> {
        due.clear();
        let moment = self.calendar.pop(now, due)?;
        // Timers are mostly set in the order that they run, so this is a few sorted runs.
        merge_runs(due, &mut self.spare);
        Some(moment)
    }
}

/// Sorts timers by merging the runs that are in order already. Unlike `sort`, it can keep its
/// buffer.
fn merge_runs(timers: &mut Vec<Timer>, spare: &mut Vec<Timer>) {
    loop {
        let mut runs = timers.chunk_by(is_in_order);
        let mut merged = 0;
        while let Some(first) = runs.next() {
            if first.len() == timers.len() {
                return;
            }
            merge(first, runs.next().unwrap_or_default(), spare);
            merged += 1;
        }
        mem::swap(timers, spare);
        spare.clear();
        if merged <= 1 {
            return;
        }
    }
}

#[inline(never)]
fn merge(first: &[Timer], second: &[Timer], into: &mut Vec<Timer>) {
    let (mut a, mut b) = (0, 0);
    into.extend((0..first.len() + second.len()).map(move |_| {
        if b >= second.len() || a < first.len() && is_in_order(&first[a], &second[b]) {
            a += 1;
            first[a - 1]
        } else {
            b += 1;
            second[b - 1]
        }
    }));
}

/// This is `a <= b`, with the comparison first that nearly always decides.
#[inline(always)]
fn is_in_order(a: &Timer, b: &Timer) -> bool {
    if a.serial == b.serial { a <= b } else { a.serial < b.serial }
}

impl Step<'_> {
    /// Call this once the deadline is stored.
    #[inline(always)]
    pub(crate) fn schedule(&mut self, phase: Phase, timer: Timer, at: Nanos) {
        self.system.timers.set(phase, timer, at, &self.system.actors);
    }

    /// Runs every timer that is due now. Each is a cause of its own.
    pub(crate) fn run_timers(&mut self) {
        let mut due = mem::take(&mut self.system.timers.due);
        while let Some(moment) = self.system.timers.take_due(self.system.now, &mut due) {
            match moment.phase {
                Phase::Period => self.run_periods(&due),
                Phase::Expiry => self.run_expiries(&due),
                Phase::Wake | Phase::End => due.iter().for_each(|&it| self.time_run(moment, it)),
            }
        }
        self.system.timers.due = due;
        // The end of the step is a cause too, whatever the last timer has used up.
        self.begin_cause();
    }

    /// Wakes or ends a running ability, if it is still due.
    fn time_run(&mut self, moment: Moment, timer: Timer) {
        let Some(actor) = timer.if_set_for(moment, &self.system.actors) else { return };
        self.begin_cause();
        match moment.phase {
            Phase::Wake => self.wake_on_time(actor, timer.serial),
            _ => self.end_run(actor, timer.serial, Ending::Ended),
        }
        self.follow_up();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timers_run_by_phase_then_age_then_actor_however_they_were_set() {
        let in_order = [
            (Phase::Period, 2, 0),
            (Phase::Period, 2, 1),
            (Phase::Period, 3, 0),
            (Phase::Period, 5, 0),
            (Phase::Period, 9, 0),
            (Phase::Expiry, 1, 0),
        ]
        .map(|(phase, serial, actor)| (phase, Timer::of_run(ActorId::from(actor), serial)));
        for order in
            [[0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0], [1, 4, 0, 5, 3, 2], [3, 0, 4, 2, 5, 1]]
        {
            let mut timers = Timers::default();
            for (phase, timer) in order.map(|at| in_order[at]) {
                timers.calendar.push_link(Moment { at: 7, phase }, timer);
            }
            let (mut found, mut due) = (Vec::new(), Vec::new());
            while let Some(moment) = timers.take_due(7, &mut due) {
                found.extend(due.iter().map(|&timer| (moment.phase, timer)));
            }
            assert_eq!(found, in_order);
        }
    }
}
