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

    #[inline]
    pub(crate) fn run_period_if_due(&mut self, actor: ActorId, serial: Serial) {
        let now = self.system.now;
        let active = self.system.actors.get_mut(actor).and_then(|it| it.effects.get_mut(serial));
        let Some(active) = active.filter(|active| active.next_period == Some(now)) else { return };
        let def = &self.catalog.effects()[active.spec.effect];
        let Some(period) = def.period else { return };
        active.next_period = Some(now + period);
        if active.force == Standing::InForce {
            // A hook may remove the effect while it executes.
            let (spec, stacks) = (active.spec.clone(), active.stacks);
            self.deeper(|step| step.execute(actor, def, &spec, Some((serial, stacks))));
        }
        self.schedule(Phase::Period, actor, serial, now + period);
    }

    #[inline]
    pub(crate) fn expire_if_due(&mut self, actor: ActorId, serial: Serial) {
        let now = self.system.now;
        let active = self.system.actors.get(actor).and_then(|it| it.effects.get(serial));
        let Some(active) = active.filter(|active| active.expires_at == Some(now)) else { return };
        let stacking = self.catalog.effects()[active.spec.effect].stacking.as_ref();
        let again = now + active.duration;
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
