//! Asking memory, ahead of time, for what the next timers will touch.
//!
//! Each timer reaches another actor, which in a large game is not in the cache, and waiting for it
//! would take longer than the work. An actor leads to its effect and its attributes, and those to
//! their modifiers, so each is asked for once the one before has had time to arrive. They are asked
//! for in batches, because a processor looks up several pages at once only if they come close together.

use prefetch_index::prefetch_index;

use super::{Phase, Timer};
use crate::actor::Actors;

/// How many timers run while memory answers.
const BATCH: usize = 8;

#[inline(always)]
pub(super) fn prefetch<T>(value: &T) {
    prefetch_index(std::slice::from_ref(value), 0);
}

/// Call this before each of `due` runs, with its position.
#[inline(always)]
pub(crate) fn prefetch_for(phase: Phase, actors: &Actors, due: &[Timer], position: usize) {
    if position.is_multiple_of(BATCH) {
        prefetch_batches(phase, actors, due, position);
    }
}

#[inline(never)]
fn prefetch_batches(phase: Phase, actors: &Actors, due: &[Timer], position: usize) {
    let is_ending = phase == Phase::Expiry;
    // The batch that is so many ahead and, at the start, those before it.
    let ahead = |batches: usize| {
        let start = if position == 0 { 0 } else { position + batches * BATCH };
        let batch = due.get(start..due.len().min(position + (batches + 1) * BATCH));
        batch
            .unwrap_or_default()
            .iter()
            .filter_map(|timer| Some((actors.at(timer.actor())?, timer)))
    };

    for (actor, _) in ahead(2) {
        prefetch(&actor.id);
        if is_ending {
            prefetch(&actor.effects.applied);
            prefetch(&actor.tags);
        }
    }
    for (actor, timer) in ahead(1) {
        // Most effects modify one attribute, and others lie near it.
        actor.attributes.cell(timer.attribute()).into_iter().for_each(prefetch);
        let Some(active) = actor.effects.at(timer.seat()) else { continue };
        prefetch(active);
        if is_ending {
            prefetch(&active.spec.context.extras);
            prefetch(&active.duration);
            actor.effects.prefetch_order();
        }
    }
    if is_ending {
        let cells = ahead(0).filter_map(|(actor, timer)| actor.attributes.cell(timer.attribute()));
        cells.for_each(|cell| prefetch_index(&cell.entries[..], 0));
    }
}
