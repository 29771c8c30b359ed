//! Asking memory, ahead of time, for what the next timers will touch.
//!
//! Each timer reaches another actor, which in a large game is not in the cache, and waiting for it
//! would take longer than the work. An actor leads to its effect, and that to the attributes, so
//! each is asked for once the one before has had time to arrive. They are asked for in batches,
//! because a processor can look up several pages at once only if the requests are close together.

use prefetch_index::prefetch_index;

use super::{Phase, Timer};
use crate::step::Step;

/// How many timers run while memory answers.
const BATCH: usize = 8;

#[inline(always)]
fn prefetch<T>(value: &T) {
    prefetch_index(std::slice::from_ref(value), 0);
}

impl Step<'_> {
    /// Runs the periods or the expiries that are due, each in its turn.
    #[inline(always)]
    pub(super) fn run_clocks(&mut self, phase: Phase, due: &[Timer]) {
        let mut coming = due.chunks(BATCH);
        let mut line: [&[Timer]; 4] = [&[]; 4];
        for _ in 0..coming.len() + line.len() {
            line = [line[1], line[2], line[3], coming.next().unwrap_or_default()];
            self.prefetch_for(phase, line);
            for &timer in line[0] {
                match phase {
                    Phase::Period => self.run_period_if_due(timer),
                    _ => self.expire_if_due(timer),
                }
            }
        }
    }

    #[inline(always)]
    fn prefetch_for(&self, phase: Phase, [now, next, later, last]: [&[Timer]; 4]) {
        let (actors, is_ending) = (&self.system.actors, phase == Phase::Expiry);
        let effect = |timer: &Timer| {
            let actor = actors.at(timer.actor)?;
            Some((actor, actor.effects.at(timer.seat)?))
        };
        // Most effects modify one attribute, and others lie near it.
        let modified = |timer: &Timer| {
            let (actor, active) = effect(timer)?;
            let def = self.catalog.effects().get(active.spec.effect)?;
            actor.attributes.cell(def.modifiers.first()?.attribute)
        };
        if is_ending {
            now.iter().filter_map(modified).for_each(|cell| prefetch_index(&cell.entries[..], 0));
        }
        for actor in last.iter().filter_map(|timer| actors.at(timer.actor)) {
            prefetch(&actor.id);
            if is_ending {
                prefetch(&actor.effects.applied);
                prefetch(&actor.tags);
            }
        }
        for (actor, active) in later.iter().filter_map(effect) {
            prefetch(active);
            if is_ending {
                prefetch(&active.spec.context.extras);
                prefetch(&active.duration);
                actor.effects.prefetch_order();
            }
        }
        next.iter().filter_map(modified).for_each(prefetch);
    }
}
