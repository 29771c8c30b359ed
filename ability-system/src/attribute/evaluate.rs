//! Keeps current values up to date, in the order that the catalog has fixed.

use std::cmp::Reverse;
use std::hint::cold_path;

use super::cell::{Cell, Current, FEW, Presence, Waiting};
use super::entries::make_edits;
use super::entry::{Entry, Following, Origin, OriginKind};
use super::fold::fold;
use super::outdate::{outdate_readers, outdate_value};
use super::pending::{Node, PendingValues};
use super::store::Bounds;
use crate::actor::Actor;
use crate::catalog::Stage;
use crate::effect::{self, Inputs, Moment};
use crate::role::{Duty, Role};
use crate::step::Step;
use crate::values::{finite, is_finite};
use crate::{AbilitySystem, ActorId, AttributeDefinition, AttributeId, UnclampedValue, vitals};

/// Works out all that is out of date. Lower ranks go first, so whatever a stage reads is final.
#[inline(always)]
pub(crate) fn evaluate(step: &mut Step<'_>) {
    if step.system.scratch.values.due() > 0 {
        evaluate_stale(step);
    }
}

#[inline(never)]
fn evaluate_stale(step: &mut Step<'_>) {
    if !step.system.scratch.values.edits.is_empty() {
        make_edits(step);
    }
    let (stages, attributes) = (&step.catalog.0.stages[..], step.catalog.attributes());
    while let Some(node) = step.system.scratch.values.stale.pop() {
        let (attribute, stage) = stages[node.rank()];
        let def = &attributes[attribute];
        if let Stage::Channel(channel) = stage {
            let Some(id) = evaluate_channel(step, node, (attribute, def), channel) else {
                continue;
            };
            if !is_next(step, id, def) {
                outdate_value(step, id, attribute, def);
                continue;
            }
        }
        // Marking the node has noted that its actor changes.
        let Some(actor) = step.system.actors.at_mut_quietly(node.actor_index()) else { continue };
        let id = actor.id;
        if evaluate_current(actor, attribute, def, &mut step.system.scratch.values) {
            follow_change(step, id, attribute, def);
        }
    }
}

/// Whether a value whose cell has been edited would be the first out of the queue. It then need not be
/// put in.
#[inline(always)]
fn is_next(step: &Step<'_>, id: ActorId, def: &AttributeDefinition) -> bool {
    let node = Node::new(def.rank(Stage::Current), id);
    !def.is_read_early && step.system.scratch.values.stale.comes_after(node)
}

/// Works out a value whose cell has been edited, and all else that is out of date.
#[inline(always)]
pub(super) fn update_value(
    step: &mut Step<'_>,
    id: ActorId,
    attribute: AttributeId,
    def: &AttributeDefinition,
) {
    if is_next(step, id, def) {
        let AbilitySystem { actors, scratch, .. } = step.system;
        if evaluate_current(actors.again(id), attribute, def, &mut scratch.values) {
            follow_change(step, id, attribute, def);
        }
    } else {
        outdate_value(step, id, attribute, def);
    }
    evaluate(step);
}

/// A current value has changed.
#[inline(always)]
fn follow_change(
    step: &mut Step<'_>,
    id: ActorId,
    attribute: AttributeId,
    def: &AttributeDefinition,
) {
    if def.is_read && !def.is_read_early {
        outdate_readers(step, id, attribute);
    }
    if def.is_health {
        vitals::note_health(step, id, attribute);
    }
    for &bounded in &def.bounds_of {
        outdate_value(step, id, bounded, &step.catalog.attributes()[bounded]);
    }
}

#[inline(always)]
fn stop_waiting(cell: &mut Cell, stage: Stage, def: &AttributeDefinition, role: &Role) {
    cell.waiting.remove(stage.into());
    if def.is_independent {
        regain_independence(cell, role);
    }
}

#[cold]
fn regain_independence(cell: &mut Cell, role: &Role) {
    if role.does(Duty::Decide) {
        cell.is_independent =
            cell.presence == Presence::Here && cell.waiting.is_empty() && cell.entries.len() <= FEW;
    }
}

/// Works out the live modifiers in one channel, and returns the actor if any has changed.
#[inline(always)]
fn evaluate_channel(
    step: &mut Step<'_>,
    node: Node,
    (attribute, def): (AttributeId, &AttributeDefinition),
    channel: u8,
) -> Option<ActorId> {
    let mut actor = step.system.actors.at_mut_quietly(node.actor_index())?;
    let (id, mut cell) = (actor.id, actor.attributes.cell_mut(attribute)?);
    stop_waiting(cell, Stage::Channel(channel), def, &actor.role);
    let formulas = &step.catalog.0.formulas;
    let is_due = |it: &Entry| it.following != Following::Nothing && it.class.channel() == channel;
    let (mut at, mut has_changed) = (0, false);
    while let Some(entry) = cell.entries.get(at) {
        if is_due(entry) {
            let Entry { following, origin, value: old, .. } = *entry;
            let mut value = if let Following::Actor(formula) = following {
                formulas[formula as usize].evaluate_over(&actor.attributes) + 0.0
            } else {
                cold_path();
                let value = value_with_effect(step.system, id, (origin, following)).unwrap_or(old);
                actor = step.system.actors.again(id);
                value
            };
            if !is_finite(value) {
                cold_path();
                // One NaN stands for all that is not finite, so that bits compare.
                value = f64::NAN;
                if !old.is_nan() {
                    skip_live_modifier(step, id, attribute, origin);
                    actor = step.system.actors.again(id);
                }
            }
            cell = actor.attributes.cell_mut(attribute)?;
            cell.entries[at].value = value;
            has_changed |= value.to_bits() != old.to_bits();
        }
        at += 1;
    }
    if has_changed {
        cell.sort();
    }
    has_changed.then_some(id)
}

#[inline(never)]
fn value_with_effect(
    system: &AbilitySystem,
    id: ActorId,
    (origin, following): (Origin, Following),
) -> Option<f64> {
    let (OriginKind::Effect(serial, index), Following::Effect(place)) = (origin.kind(), following)
    else {
        return None;
    };
    let actor = &system.actors[id];
    let spec = &actor.effects.get_likely_at(place, serial)?.spec;
    let modifier = &system.catalog.effects()[spec.effect].modifiers[index as usize];
    Some(Inputs::new(system, actor, spec, Moment::Lasting).lasting(&modifier.magnitude))
}

#[cold]
fn skip_live_modifier(step: &mut Step<'_>, id: ActorId, attribute: AttributeId, origin: Origin) {
    if let OriginKind::Effect(serial, _) = origin.kind()
        && let Some(active) = step.system.actors[id].effects.get(serial)
    {
        return effect::skip_modifier(step, active.event(id), attribute);
    }
    let attribute = step.catalog.attributes().name(attribute);
    tracing::warn!(attribute, "`follows` is skipped: its value is not finite");
}

/// Works out a current value, and returns whether it has changed.
#[inline(always)]
fn evaluate_current(
    actor: &mut Actor,
    attribute: AttributeId,
    def: &AttributeDefinition,
    pending: &mut PendingValues,
) -> bool {
    let bounds = actor.attributes.bounds(def);
    let Some(cell) = actor.attributes.cell_mut(attribute) else { return false };
    let folded = fold(cell.base, &cell.entries);
    stop_waiting(cell, Stage::Current, def, &actor.role);
    let is_over_max = cell.base > bounds.max;
    let new = match cell.presence {
        Presence::Here if def.meta => Current::of(0.0),
        Presence::Here if !actor.role.does(Duty::Decide) || !def.hooks.adjusting.is_empty() => {
            Current::of(adjusted(&mut actor.role, (attribute, def), folded, bounds))
        }
        Presence::Here => Current::of(bounds.clamp(folded)),
        Presence::Never | Presence::Away => Current::NONE,
    };
    if is_over_max {
        cold_path();
        pending.over_max.push(Reverse(Node::new(def.rank(Stage::Current), actor.id)));
    }
    if new == cell.current {
        return false;
    }
    if def.hooks.care_for(cell.current.get(), new.get()) && cell.wait_for(Waiting::HOOKS) {
        cold_path();
        pending.untold.push((actor.id, attribute, cell.current));
    }
    cell.set_current(actor.id, attribute, new, &mut pending.changes);
    true
}

/// A current value on which a game's hooks, or a server, have their say.
#[cold]
fn adjusted(
    role: &mut Role,
    (attribute, def): (AttributeId, &AttributeDefinition),
    folded: f64,
    bounds: Bounds,
) -> f64 {
    role.current(attribute, bounds.clamp(unclamped(attribute, folded, def)))
}

/// The folded value, as the set's hooks adjust it.
#[inline]
pub(super) fn unclamped(attribute: AttributeId, folded: f64, def: &AttributeDefinition) -> f64 {
    def.hooks.adjusting.iter().fold(folded, |value, hooks| {
        let unclamped = UnclampedValue { attribute, definition: def, value };
        finite(hooks.adjust_current(&unclamped)).unwrap_or(value)
    })
}
