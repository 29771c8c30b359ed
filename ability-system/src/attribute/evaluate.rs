//! Keeps current values up to date, in the order that the catalog has fixed.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::cell::{Cell, Current, FEW, Presence, Waiting};
use super::fold::{Entry, Origin, fold};
use super::pending::{Node, PendingValues, ValueChange};
use super::store::HeldSet;
use crate::actor::Actor;
use crate::catalog::Stage;
use crate::effect::{self, Inputs, Moment};
use crate::role::Duty;
use crate::step::Step;
use crate::values::finite;
use crate::{
    AbilitySystem, ActorEvent, ActorId, AttributeDefinition, AttributeId, AttributeSetId,
    UnclampedValue,
};

/// Changes an attribute's base, presence or modifiers, and marks its value as out of date.
pub(crate) fn edit_cell(
    step: &mut Step<'_>,
    actor: ActorId,
    id: AttributeId,
    edit: impl FnOnce(&mut Cell),
) {
    edit(step.system.actors[actor].attributes.entry(id, step.catalog));
    outdate_cell(step, actor, id);
}

/// Like [`edit_cell`], but an independent value has no turn to wait for, and is folded at once. Its
/// event then comes in the order of these calls, so that order must follow from the state.
#[inline(always)]
pub(crate) fn adjust_cell(
    step: &mut Step<'_>,
    actor: ActorId,
    id: AttributeId,
    edit: impl FnOnce(&mut Cell),
) {
    let cell = step.system.actors[actor].attributes.entry(id, step.catalog);
    edit(cell);
    if cell.is_independent {
        cell.refold(actor, id, &mut step.system.scratch.values.changes);
    } else {
        outdate_cell(step, actor, id);
    }
}

/// Changes the reasons for which an actor has a set. It has the set while it has any.
pub(crate) fn hold_set(
    step: &mut Step<'_>,
    actor: ActorId,
    set: AttributeSetId,
    edit: impl FnOnce(&mut HeldSet),
) {
    let sets = &mut step.system.actors[actor].attributes.sets;
    let before = sets.iter().position(|held| held.set == set).map(|at| sets.remove(at));
    let mut held = before.unwrap_or(HeldSet { set, innate: false, grants: 0 });
    edit(&mut held);
    let is_held = held.innate || held.grants > 0;
    sets.extend(is_held.then_some(held));
    if is_held != before.is_some() {
        let presence = if is_held { Presence::Here } else { Presence::Away };
        let members = &step.catalog.attribute_sets()[set].attributes;
        step.system.actors[actor].attributes.make_room_for(members, step.catalog);
        for &attribute in members {
            if step.system.actors[actor].role.knows(&step.catalog.attributes()[attribute]) {
                edit_cell(step, actor, attribute, |cell| cell.presence = presence);
            }
        }
    }
}

/// Marks one stage of an attribute as out of date.
#[inline]
pub(crate) fn outdate(step: &mut Step<'_>, node: Node) {
    let (attribute, stage) = step.catalog.0.stages[node.rank()];
    if let Some(actor) = step.system.actors.at_mut(node.actor_index())
        && let Some(cell) = actor.attributes.cell_mut(attribute)
        && cell.wait_for(stage.into())
    {
        step.system.scratch.values.stale.push(Reverse(node));
    }
}

fn outdate_cell(step: &mut Step<'_>, actor: ActorId, id: AttributeId) {
    let def = &step.catalog.attributes()[id];
    outdate(step, Node::new(def.rank(Stage::Current), actor));
    if def.is_read {
        outdate_readers(step, actor, id);
    }
}

/// Marks the live modifiers that read an attribute as out of date.
fn outdate_readers(step: &mut Step<'_>, actor: ActorId, id: AttributeId) {
    let mut next = step.system.actors[actor].attributes.readers.partition_point(|it| it.0 < id);
    while let Some(&(read, reader)) = step.system.actors[actor].attributes.readers.get(next)
        && read == id
    {
        outdate(step, reader);
        next += 1;
    }
}

/// Works out all that is out of date. Lower ranks go first, so whatever a stage reads is final.
#[inline]
pub(crate) fn evaluate(step: &mut Step<'_>) {
    while !step.system.scratch.values.stale.is_empty() {
        evaluate_next(step);
    }
}

#[inline(never)]
fn evaluate_next(step: &mut Step<'_>) -> Option<()> {
    let Reverse(node) = step.system.scratch.values.stale.pop()?;
    let (attribute, stage) = step.catalog.0.stages[node.rank()];
    let state = step.system.actors.at_mut(node.actor_index())?;
    let (actor, def) = (state.id, &step.catalog.attributes()[attribute]);
    let cell = state.attributes.cell_mut(attribute)?;
    cell.waiting.remove(stage.into());
    cell.is_independent = (def.is_independent() && state.role.does(Duty::Decide))
        && (cell.presence == Presence::Here
            && cell.waiting.is_empty()
            && cell.entries.len() <= FEW);
    if let Stage::Channel(channel) = stage {
        evaluate_channel(step, actor, attribute, channel);
    } else if evaluate_current(state, attribute, def, &mut step.system.scratch.values) {
        if def.is_read {
            outdate_readers(step, actor, attribute);
        }
        for &bounded in &def.bounds_of {
            outdate(
                step,
                Node::new(step.catalog.attributes()[bounded].rank(Stage::Current), actor),
            );
        }
    }
    Some(())
}

/// Works out the live modifiers in one channel.
fn evaluate_channel(step: &mut Step<'_>, id: ActorId, attribute: AttributeId, channel: u8) {
    let actor = &step.system.actors[id];
    let Some(cell) = actor.attributes.cell(attribute) else { return };
    let mut changes = SmallVec::<[_; 4]>::new();
    for (at, entry) in cell.entries.iter().enumerate() {
        if let (true, Origin::Effect(serial, index)) = (entry.is_live, entry.origin)
            && entry.channel == channel
            && let Some(active) = actor.effects.get(serial)
        {
            let modifier = &step.catalog.effects()[active.spec.effect].modifiers[index as usize];
            let inputs = Inputs::new(step.system, actor, &active.spec, Moment::Lasting);
            let value = inputs.lasting(&modifier.magnitude);
            if value.to_bits() != entry.value.to_bits() {
                changes.push((at, value, value.is_nan().then(|| active.event(id))));
            }
        }
    }
    if changes.is_empty() {
        return;
    }
    edit_cell(step, id, attribute, |cell| {
        changes.iter().for_each(|&(at, value, _)| cell.entries[at].value = value);
        cell.entries.sort_unstable_by(Entry::order);
    });
    for skipped in changes.into_iter().filter_map(|change| change.2) {
        effect::skip_modifier(step, skipped, attribute);
    }
}

/// Works out a current value, and returns whether it has changed.
#[inline]
fn evaluate_current(
    actor: &mut Actor,
    attribute: AttributeId,
    def: &AttributeDefinition,
    pending: &mut PendingValues,
) -> bool {
    let bounds = actor.attributes.bounds(def);
    let Some(cell) = actor.attributes.cell_mut(attribute) else { return false };
    let new = match cell.presence {
        Presence::Here if def.meta => Current::of(0.0),
        Presence::Here => {
            let value = bounds.clamp(unclamped(attribute, cell, def));
            Current::of(actor.role.current(attribute, value))
        }
        Presence::Never | Presence::Away => Current::NONE,
    };
    if bounds.max.is_some_and(|max| cell.base > max) {
        pending.over_max.push(Reverse(Node::new(def.rank(Stage::Current), actor.id)));
    }
    if new == cell.current {
        return false;
    }
    if !def.hooks.is_empty() && cell.wait_for(Waiting::HOOKS) {
        pending.untold.push((actor.id, attribute, cell.current));
    }
    cell.set_current(actor.id, attribute, new, &mut pending.changes);
    true
}

/// The folded value, as the set's hooks adjust it.
#[inline]
pub(super) fn unclamped(attribute: AttributeId, cell: &Cell, def: &AttributeDefinition) -> f64 {
    def.hooks.iter().fold(fold(cell.base, &cell.entries), |value, hooks| {
        let unclamped = UnclampedValue { attribute, definition: def, value };
        finite(hooks.adjust_current(&unclamped)).unwrap_or(value)
    })
}

/// Raises an event for each value that differs from what it was before the step.
pub(crate) fn report_changes(step: &mut Step<'_>) {
    let AbilitySystem { scratch, events, .. } = step.system;
    for &ValueChange { actor, attribute, old, new } in &scratch.values.changes {
        if new != old {
            let (old, new) = (old.get(), new.get());
            events.emit(ActorEvent::AttributeChanged { actor, attribute, old, new });
        }
    }
}
