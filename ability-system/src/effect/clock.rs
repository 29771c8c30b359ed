//! An effect's two timers: its period and its expiry.

use super::{Departure, Standing};
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::timer::Phase;
use crate::{ActorId, ExpirationPolicy};

impl Step<'_> {
    pub(crate) fn set_clock(&mut self, phase: Phase, actor: ActorId, serial: Serial, at: Nanos) {
        let Some(active) = self.system.actors[actor].effects.get_mut(serial) else { return };
        let clock =
            if phase == Phase::Period { &mut active.next_period } else { &mut active.expires_at };
        if clock.replace(at) != Some(at) {
            self.schedule(phase, actor, serial, at);
        }
    }

    pub(crate) fn run_period(&mut self, actor: ActorId, serial: Serial) {
        let Some(active) = self.system.actors[actor].effects.get(serial) else { return };
        let Some(period) = self.catalog.effects()[active.spec.effect].period else { return };
        let due = (active.force == Standing::InForce).then(|| (active.spec.clone(), active.stacks));
        self.set_clock(Phase::Period, actor, serial, self.system.now + period);
        if let Some((spec, stacks)) = due {
            self.deeper(|step| step.execute(actor, &spec, Some((serial, stacks))));
        }
    }

    pub(crate) fn expire(&mut self, actor: ActorId, serial: Serial) {
        let Some(active) = self.system.actors[actor].effects.get(serial) else { return };
        let stacking = self.catalog.effects()[active.spec.effect].stacking.as_ref();
        let again = self.system.now + active.duration;
        match stacking.map(|stacking| stacking.expiration) {
            Some(ExpirationPolicy::RemoveOne) if active.stacks > 1 => {
                self.revise(actor, serial, |active| active.stacks -= 1);
                self.set_clock(Phase::Expiry, actor, serial, again);
            }
            Some(ExpirationPolicy::Refresh) => self.set_clock(Phase::Expiry, actor, serial, again),
            _ => self.remove_effect(actor, serial, Departure::Expired),
        }
    }
}
