//! The values that have changed in a step, and their events.

use super::cell::Current;
use crate::step::Step;
use crate::{AbilitySystem, ActorEvent, ActorEventKind, ActorId, AttributeId};

#[derive(Clone, Copy, Debug)]
pub(super) struct ValueChange {
    pub(super) actor: ActorId,
    pub(super) attribute: AttributeId,
    pub(super) old: Current,
    pub(super) new: Current,
}

/// One entry for each value, in the order that they first changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    list: Vec<ValueChange>,
    /// Some value has changed back, and so may still be what it was.
    has_undone: bool,
}

impl Changes {
    /// `position` is where the value was last noted, in this step or in an earlier one.
    #[inline(always)]
    pub(super) fn note(&mut self, position: &mut u32, change: ValueChange) {
        match self.list.get_mut(*position as usize) {
            Some(own) if own.actor == change.actor && own.attribute == change.attribute => {
                own.new = change.new;
                self.has_undone |= own.new == own.old;
            }
            _ => {
                *position = self.list.len() as u32;
                self.list.push(change);
            }
        }
    }

    /// Has the step report none of an actor's changes so far.
    pub(crate) fn leave_out(&mut self, actor: ActorId) {
        self.list.iter_mut().filter(|it| it.actor == actor).for_each(|it| it.new = it.old);
        self.has_undone = true;
    }

    pub(crate) fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.list.iter().map(|change| change.actor)
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.list.clear();
    }

    #[inline(never)]
    fn forget_undone(&mut self) {
        self.list.retain(|change| change.new != change.old);
        self.has_undone = false;
    }
}

/// Raises an event for each value that differs from what it was before the step.
#[inline(always)]
pub(crate) fn report_changes(step: &mut Step<'_>) {
    let AbilitySystem { scratch, events, .. } = step.system;
    let changes = &mut scratch.values.changes;
    if changes.has_undone {
        changes.forget_undone();
    }
    let event = |&ValueChange { actor, attribute, old, new }: &ValueChange| {
        ActorEvent::AttributeChanged { actor, attribute, old: old.get(), new: new.get() }
    };
    events.emit_all(ActorEventKind::AttributeChanged, changes.list.iter().map(event));
}
