//! Asking memory, ahead of time, for what the next timers will touch.
//!
//! Each timer reaches another actor, which in a large game is not in the cache, and waiting for it
//! would take longer than the work. An actor leads to its effect, and that to the attributes, so
//! each is asked for once the one before has had time to arrive.

use prefetch_index::prefetch_index;

use super::{Phase, Timer};
use crate::step::Step;

/// How many timers run while memory answers.
const LEAD: usize = 5;

#[inline(always)]
fn prefetch<T>(value: &T) {
    prefetch_index(std::slice::from_ref(value), 0);
}

impl Step<'_> {
    /// Call this before each of `due` runs, with those that are left.
    #[inline(always)]
    pub(super) fn prefetch_for(&self, phase: Phase, due: &[Timer]) {
        let (actors, is_ending) = (&self.system.actors, phase == Phase::Expiry);
        let ahead = |by: usize| due.get(by).and_then(|it| Some((actors.at(it.actor)?, it.seat)));
        // Most effects modify one attribute, and others lie near it.
        let modified = |by: usize| {
            let (actor, seat) = ahead(by)?;
            let def = self.catalog.effects().get(actor.effects.at(seat)?.spec.effect)?;
            Some((&actor.attributes, def.modifiers.first()?.attribute))
        };
        if let Some((actor, _)) = ahead(3 * LEAD) {
            prefetch(&actor.id);
            if is_ending {
                prefetch(&actor.effects.applied);
                prefetch(&actor.tags);
            }
        }
        if let Some((actor, seat)) = ahead(2 * LEAD)
            && let Some(active) = actor.effects.at(seat)
        {
            prefetch(active);
            if is_ending {
                prefetch(&active.spec.context.extras);
                prefetch(&active.duration);
                actor.effects.prefetch_order();
            }
        }
        if let Some((attributes, attribute)) = modified(LEAD) {
            attributes.prefetch(attribute);
        }
        if is_ending && let Some(cell) = modified(LEAD / 2).and_then(|(all, id)| all.cell(id)) {
            prefetch_index(&cell.entries[..], 0);
        }
    }
}
