//! Clocks that count gameplay events.

use smallvec::SmallVec;

use super::clock::run_out;
use super::{Count, Executing, Instance, Status};
use crate::step::{Step, react};
use crate::timer::Phase;
use crate::{ActorId, GameplayEvent, Side, vitals};

/// Moves the clocks that count an event: first the periods and then the durations, each oldest
/// first. `number` is how many events the system had sent before this one.
pub(crate) fn count_event(step: &mut Step<'_>, actor: ActorId, event: &GameplayEvent, number: u64) {
    let mut listeners = SmallVec::<[Instance; 8]>::from_slice(&step.system.actors[actor].listeners);
    listeners.dedup();
    for phase in [Phase::Period, Phase::Expiry] {
        for &instance in &listeners {
            if let Some(count) =
                counting(step, instance, phase, actor, event).filter(|it| it.since <= number)
            {
                count_down(step, instance, phase, count);
            }
        }
    }
}

/// An effect's clock, if it counts this event of this actor.
fn counting(
    step: &Step<'_>,
    (serial, target): Instance,
    phase: Phase,
    actor: ActorId,
    event: &GameplayEvent,
) -> Option<Count> {
    let active = step.system.actors.get(target)?.effects.get(serial)?;
    let clock = step.catalog.effects()[active.spec.effect].event_clock(phase)?;
    let source = active.spec.context.source.filter(|&it| step.system.actors.get(it).is_some());
    let subject = source.filter(|_| clock.of == Side::Source).unwrap_or(target);
    let is_heard = step.catalog.tags().matches(event.tag, clock.event);
    active
        .count(phase)
        .filter(|_| subject == actor && is_heard && clock.only_if.matches(&event.tags))
}

fn count_down(step: &mut Step<'_>, (serial, target): Instance, phase: Phase, count: Count) {
    let state = &mut step.system.actors[target];
    let Some(active) = state.effects.get_mut(serial) else { return };
    let (def, is_due) = (&step.catalog.effects()[active.spec.effect], count.left <= 1);
    active.set_count(
        phase,
        Count { left: if is_due { count.length } else { count.left - 1 }, ..count },
    );
    if !is_due {
        return;
    }
    if phase == Phase::Expiry {
        let stacks = active.stacks;
        run_out(step, (serial, target), def, stacks, count.length);
    } else if active.status == Status::InForce && state.in_play {
        let mut executing = Executing::of_active(target, active);
        let _ = react(step, target, |step| executing.run(step, def));
    }
    step.catch_up();
    vitals::settle_lives(step);
}
