//! An effect's two timers: its period and its expiry.

use super::{Active, Departure, Seat, Standing};
use crate::id::Serial;
use crate::step::Step;
use crate::time::{Deadline, Nanos};
use crate::timer::{Phase, Timer};
use crate::{AbilitySystem, ActorEvent, ActorId, EffectDefinition, ExpirationPolicy};

impl Step<'_> {
    /// Sets a timer for each deadline of a new instance.
    #[inline(never)]
    pub(super) fn start_clocks(&mut self, actor: ActorId, seat: Seat) {
        let Active { serial, expires_at, next_period, .. } =
            self.system.actors[actor].effects[seat];
        if let Some(at) = expires_at.get() {
            self.schedule(Phase::Expiry, Timer::of_effect(actor, serial, seat), at);
        }
        if let Some(at) = next_period.get() {
            self.schedule(Phase::Period, Timer::of_effect(actor, serial, seat), at);
        }
    }

    pub(crate) fn set_clock(&mut self, phase: Phase, actor: ActorId, serial: Serial, at: Nanos) {
        let effects = &mut self.system.actors[actor].effects;
        let Some(seat) = effects.seat_of(serial) else { return };
        let active = &mut effects[seat];
        let clock =
            if phase == Phase::Period { &mut active.next_period } else { &mut active.expires_at };
        if std::mem::replace(clock, Deadline::at(at)) != Deadline::at(at) {
            self.schedule(phase, Timer::of_effect(actor, serial, seat), at);
        }
    }

    #[inline(always)]
    pub(crate) fn run_period_if_due(&mut self, timer: Timer) {
        let AbilitySystem { actors, work, events, now, .. } = &mut *self.system;
        let Some(actor) = actors.at_mut(timer.actor) else { return };
        let active = actor.effects.timed_by_mut(timer);
        let Some(active) = active.filter(|it| it.next_period == Deadline::at(*now)) else { return };
        let def = &self.catalog.effects()[active.spec.effect];
        let Some(next) = def.period.map(|period| *now + period) else { return };
        active.next_period = Deadline::at(next);
        if active.force == Standing::InForce {
            let id = actor.id;
            // For as long as no hook can run, nothing can follow from the period or end the effect.
            let done = match work.unnoticed.is_empty() {
                true => actor.attributes.execute_alone(id, def, active.stacks, &mut work.moves),
                false => 0,
            };
            if done == def.modifiers.len() && def.executes_only_modifiers {
                events.emit(ActorEvent::EffectExecuted(active.event(id)));
            } else {
                self.finish_period(id, timer.seat, def, done);
            }
        }
        self.schedule(Phase::Period, timer, next);
    }

    /// Executes all of a period but the first modifiers, which are `done`.
    #[cold]
    fn finish_period(&mut self, actor: ActorId, seat: Seat, def: &EffectDefinition, done: usize) {
        // A hook may remove the effect while it executes.
        let active = &self.system.actors[actor].effects[seat];
        let (event, spec, stacks) = (active.event(actor), active.spec.clone(), active.stacks);
        self.begin_cause();
        self.deeper(|step| step.execute_from(done, &event, def, &spec, stacks));
        self.follow_up();
    }

    #[inline(always)]
    pub(crate) fn expire_if_due(&mut self, timer: Timer) {
        let (seat, now) = (timer.seat, Deadline::at(self.system.now));
        let Some(state) = self.system.actors.at(timer.actor) else { return };
        let active = state.effects.timed_by(timer).filter(|active| active.expires_at == now);
        let (Some(active), actor) = (active, state.id) else { return };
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
