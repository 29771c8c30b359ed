//! Marking what is out of date.

use gameplay_tags::__private::count_below;

use super::Node;
use super::cell::{Cell, Waiting};
use super::pending::PendingValues;
use crate::catalog::Stage;
use crate::step::Step;
use crate::{AbilitySystem, ActorId, AttributeDefinition, AttributeId, grant};

/// Changes an attribute's cell, and marks its value as out of date.
pub(crate) fn edit_cell(
    step: &mut Step<'_>,
    actor: ActorId,
    id: AttributeId,
    edit: impl FnOnce(&mut Cell),
) {
    edit(step.system.actors[actor].attributes.cells.entry(id, step.catalog));
    outdate_value(step, actor, id, &step.catalog.attributes()[id]);
}

/// Marks a current value as out of date, on an actor that this step has changed.
#[inline(never)]
pub(super) fn outdate_value(
    step: &mut Step<'_>,
    actor: ActorId,
    id: AttributeId,
    def: &AttributeDefinition,
) {
    let AbilitySystem { actors, scratch, .. } = step.system;
    let cell = actors.again(actor).attributes.cell_mut(id);
    let is_new = cell.is_some_and(|cell| cell.outdate(actor, def, &mut scratch.values));
    warn_early_readers(step, (actor, id), def, is_new);
}

impl Cell {
    /// Marks its current value as out of date, and returns false if it already was. The caller goes on
    /// to [`warn_early_readers`].
    #[inline(always)]
    pub(super) fn outdate(
        &mut self,
        actor: ActorId,
        def: &AttributeDefinition,
        pending: &mut PendingValues,
    ) -> bool {
        let is_new = self.wait_for(Waiting::CURRENT);
        if is_new {
            pending.stale.push(Node::new(def.rank(Stage::Current), actor));
        }
        is_new
    }
}

/// Most readers are marked only once a current value has changed. Those that do not wait for that
/// come later in the order than whatever edits the cell, so they need marking only while it `is_new`.
#[inline(always)]
pub(super) fn warn_early_readers(
    step: &mut Step<'_>,
    (actor, id): (ActorId, AttributeId),
    def: &AttributeDefinition,
    is_new: bool,
) {
    if def.is_read_early {
        warn(step, (actor, id), def, is_new);
    }
}

#[cold]
fn warn(
    step: &mut Step<'_>,
    (actor, id): (ActorId, AttributeId),
    def: &AttributeDefinition,
    is_new: bool,
) {
    if is_new {
        outdate_readers(step, actor, id);
    }
    if def.feeds_host {
        grant::reopen(step, actor);
    }
}

/// Marks all that has a live read of an attribute.
#[inline(always)]
pub(super) fn outdate_readers(step: &mut Step<'_>, actor: ActorId, id: AttributeId) {
    let mut readers = &step.system.actors[actor].attributes.readers[..];
    let mut next = count_below(readers, |it| it.0 < id);
    while let Some(&(_, reader)) = readers.get(next).filter(|it| it.0 == id) {
        let is_last = readers.get(next + 1).is_none_or(|it| it.0 != id);
        outdate(step, reader);
        if is_last {
            break;
        }
        (readers, next) = (&step.system.actors[actor].attributes.readers, next + 1);
    }
}

/// Marks a reader as out of date: one channel of an attribute, or an actor's conditions.
#[inline(always)]
pub(crate) fn outdate(step: &mut Step<'_>, node: Node) {
    let Some(actor) = step.system.actors.at_mut(node.actor_index()) else { return };
    let Some(&(attribute, Stage::Channel(channel))) = step.catalog.0.stages.get(node.rank()) else {
        return actor.judge_again(&mut step.system.scratch.todo.unjudged);
    };
    if let Some(cell) = actor.attributes.cell_mut(attribute)
        && cell.wait_for(Stage::Channel(channel).into())
    {
        step.system.scratch.values.stale.push(node);
    }
}
