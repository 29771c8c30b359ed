//! An effect's two timers: its period and its expiry.

use super::{Active, Departure, Seat, Standing};
use crate::id::Serial;
use crate::step::Step;
use crate::time::{Deadline, Nanos};
use crate::timer::{Phase, Timer, prefetch_for};
use crate::{
    AbilityCatalog, AbilitySystem, ActorEvent, ActorId, EffectDefinition, ExpirationPolicy,
};

/// A period that needs a step for the rest of its work.
struct Begun {
    /// Among those that are due.
    position: usize,
    actor: ActorId,
    seat: Seat,
    /// How many of its modifiers have been executed.
    done: usize,
}

impl AbilitySystem {
    /// Runs the periods from `first` on, up to one from which anything may follow.
    #[inline(never)]
    fn run_plain_periods(
        &mut self,
        catalog: &AbilityCatalog,
        due: &[Timer],
        first: usize,
    ) -> Option<Begun> {
        let Self { actors, timers, work, events, now, .. } = self;
        // For as long as no hook can run, nothing can follow from a modifier or end its effect.
        let is_quiet = work.unnoticed.is_empty();
        for position in first..due.len() {
            prefetch_for(Phase::Period, actors, due, position);
            let timer = due[position];
            let Some(state) = actors.at_mut(timer.actor()) else { continue };
            let Some(seat) = state.effects.timed_by(timer) else { continue };
            let (actor, active) = (state.id, &mut state.effects[seat]);
            if active.next_period != Deadline::at(*now) {
                continue;
            }
            let def = &catalog.effects()[active.spec.effect];
            let Some(next) = def.period.map(|period| *now + period) else { continue };
            active.next_period = Deadline::at(next);
            if active.force == Standing::InForce {
                let done = match is_quiet {
                    true => {
                        state.attributes.execute_alone(actor, def, active.stacks, &mut work.moves)
                    }
                    false => 0,
                };
                if done < def.modifiers.len() || !def.executes_only_modifiers {
                    timers.set(Phase::Period, timer, next, actors);
                    return Some(Begun { position, actor, seat, done });
                }
                events.emit(ActorEvent::EffectExecuted(active.event(actor)));
            }
            timers.set(Phase::Period, timer, next, actors);
        }
        None
    }
}

impl Step<'_> {
    /// Sets a timer for each deadline of a new instance.
    #[inline(never)]
    pub(super) fn start_clocks(&mut self, actor: ActorId, seat: Seat, def: &EffectDefinition) {
        let Active { serial, expires_at, next_period, .. } =
            self.system.actors[actor].effects[seat];
        if let Some(at) = expires_at.get() {
            self.schedule(Phase::Expiry, Timer::of_effect(actor, serial, seat, def), at);
        }
        if let Some(at) = next_period.get() {
            self.schedule(Phase::Period, Timer::of_effect(actor, serial, seat, def), at);
        }
    }

    pub(crate) fn set_clock(&mut self, phase: Phase, actor: ActorId, serial: Serial, at: Nanos) {
        let effects = &mut self.system.actors[actor].effects;
        let Some(seat) = effects.seat_of(serial) else { return };
        let active = &mut effects[seat];
        let def = &self.catalog.effects()[active.spec.effect];
        let clock =
            if phase == Phase::Period { &mut active.next_period } else { &mut active.expires_at };
        if std::mem::replace(clock, Deadline::at(at)) != Deadline::at(at) {
            self.schedule(phase, Timer::of_effect(actor, serial, seat, def), at);
        }
    }

    pub(crate) fn run_periods(&mut self, due: &[Timer]) {
        let mut next = 0;
        while let Some(begun) = self.system.run_plain_periods(self.catalog, due, next) {
            next = begun.position + 1;
            self.finish_period(begun);
        }
    }

    fn finish_period(&mut self, Begun { actor, seat, done, .. }: Begun) {
        // A hook may remove the effect while it executes.
        let active = &self.system.actors[actor].effects[seat];
        let (event, spec, stacks) = (active.event(actor), active.spec.clone(), active.stacks);
        let def = &self.catalog.effects()[spec.effect];
        self.begin_cause();
        self.deeper(|step| step.execute_from(done, &event, def, &spec, stacks));
        self.follow_up();
    }

    #[inline(never)]
    pub(crate) fn run_expiries(&mut self, due: &[Timer]) {
        for (position, &timer) in due.iter().enumerate() {
            prefetch_for(Phase::Expiry, &self.system.actors, due, position);
            self.expire_if_due(timer);
        }
    }

    #[inline(always)]
    fn expire_if_due(&mut self, timer: Timer) {
        let Some(state) = self.system.actors.at(timer.actor()) else { return };
        let Some(seat) = state.effects.timed_by(timer) else { return };
        let (actor, active) = (state.id, &state.effects[seat]);
        if active.expires_at != Deadline::at(self.system.now) {
            return;
        }
        let stacking = self.catalog.effects()[active.spec.effect].stacking.as_ref();
        let (serial, stacks, again) =
            (active.serial, active.stacks, self.system.now + active.duration);
        self.begin_cause();
        match stacking.map(|stacking| stacking.expiration) {
            Some(ExpirationPolicy::RemoveOne) if stacks > 1 => {
                self.revise(actor, serial, |active| active.stacks -= 1);
                self.set_clock(Phase::Expiry, actor, serial, again);
            }
            Some(ExpirationPolicy::Refresh) => self.set_clock(Phase::Expiry, actor, serial, again),
            _ => self.unseat(actor, seat, Departure::Expired),
        }
        self.follow_up();
    }
}
