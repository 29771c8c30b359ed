//! Writing bases, and keeping them within their bounds.

use std::cmp::Reverse;

use gameplay_tags::Key;

use super::cell::Presence;
use super::evaluate::update_value;
use super::store::Bounds;
use super::{Node, edit_cell, evaluate};
use crate::catalog::Stage;
use crate::role::Duty;
use crate::step::Step;
use crate::values::finite;
use crate::{
    ActorError, ActorId, ActorView, AttributeDefinition, AttributeId, BaseWrite, rounding,
};

impl ActorView<'_> {
    #[inline]
    pub(crate) fn check_base(
        self,
        attribute: impl Key<AttributeId>,
        value: f64,
    ) -> Result<(AttributeId, f64), ActorError> {
        let (id, def) = self.catalog().attributes().find(attribute)?;
        let value = finite(value).ok_or(ActorError::BadValue)?;
        match self.state.attributes.present(id) {
            None if !self.has_ability_system() => Err(ActorError::NoAbilitySystem),
            None => Err(ActorError::NoSuchAttribute),
            Some(_) if def.meta => Err(ActorError::MetaAttribute),
            Some(_) => Ok((id, value)),
        }
    }

    /// What the base may be set to. Out of play the maximum may be missing a grant, so a base that
    /// is already above it is left room to stay.
    #[inline(always)]
    fn room_for_base(self, def: &AttributeDefinition, old: f64) -> Bounds {
        let bounds = self.state.attributes.base_bounds(def);
        if self.is_in_play() { bounds } else { Bounds { max: bounds.max.max(old), ..bounds } }
    }
}

/// Stores a base as it is. If the actor lacks the set, the base waits for it.
pub(crate) fn put_base(step: &mut Step<'_>, actor: ActorId, attribute: AttributeId, base: f64) {
    edit_cell(step, actor, attribute, |cell| {
        cell.base = base + 0.0;
        if cell.presence == Presence::Never {
            cell.presence = Presence::Away;
        }
    });
}

/// How a base is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writing {
    /// The game has named the value.
    Exact,
    /// It is the result of arithmetic, so a hair short of a bound is that bound.
    Executed,
}

/// What a call of [`write_base`] came to.
pub(crate) struct Write {
    /// How far the base would have moved, were there no hooks or bounds.
    pub(crate) amount: f64,
    /// Some hook is to be told that a modifier has been executed on the attribute.
    pub(crate) has_hooks: bool,
}

/// Changes a base as far as hooks and bounds allow, and evaluates. The base of a meta attribute
/// stays at 0. `None` if the actor lacks the attribute.
#[inline(always)]
pub(crate) fn write_base(
    step: &mut Step<'_>,
    actor: ActorId,
    attribute: AttributeId,
    writing: Writing,
    change: impl FnOnce(f64) -> f64,
) -> Option<Write> {
    let state = step.system.actors.at_mut_quietly(actor.index())?;
    let cell = state.attributes.cell_mut(attribute)?;
    let (old, new) = (cell.base, change(cell.base));
    if cell.is_independent {
        if new != old {
            cell.base = new;
            cell.refold(actor, attribute, &mut step.system.scratch.values.changes);
            state.version += 1;
            if state.is_watched {
                step.system.actors.touch(actor);
            }
        }
        return Some(Write { amount: new - old, has_hooks: false });
    }
    if cell.presence != Presence::Here {
        return None;
    }
    let def = &step.catalog.attributes()[attribute];
    if !def.meta {
        write_within_bounds(step, (actor, attribute), def, writing, (old, new));
    }
    Some(Write { amount: new - old, has_hooks: !def.hooks.executed.is_empty() })
}

#[inline(never)]
fn write_within_bounds(
    step: &mut Step<'_>,
    (id, attribute): (ActorId, AttributeId),
    def: &AttributeDefinition,
    writing: Writing,
    (old, new): (f64, f64),
) {
    let adjusted = def.hooks.adjusting.iter().fold(new, |value, hooks| {
        let write = BaseWrite { actor: step.view(id), attribute, value };
        finite(hooks.adjust_base(&write)).unwrap_or(value)
    });
    let room = step.view(id).room_for_base(def, old);
    let allowed = room.clamp(match writing {
        Writing::Exact => adjusted,
        Writing::Executed => rounding::snap(old, adjusted, Some(room.min), Some(room.max)),
    });
    if allowed != old {
        step.system.actors[id].attributes.cells.entry(attribute, step.catalog).base = allowed;
        update_value(step, id, attribute, def);
    }
}

/// Clamps every base, each after whatever bounds it. That of an attribute which follows others is
/// only a part of its value, so a `min` of 1 must not add 1 to the formula.
pub(crate) fn clamp_bases(step: &mut Step<'_>, actor: ActorId) {
    evaluate(step);
    let attributes = step.catalog.attributes();
    let mut bounded: Vec<_> = (step.system.actors[actor].attributes.all_present())
        .filter(|&id| attributes[id].min.is_some() || attributes[id].max.is_some())
        .filter(|&id| !attributes[id].meta && attributes[id].follows.is_none())
        .collect();
    bounded.sort_unstable_by_key(|&id| attributes[id].rank(Stage::Current));
    for attribute in bounded {
        let view = step.view(actor);
        let Some(cell) = view.state.attributes.present(attribute) else { continue };
        let base = view.room_for_base(&attributes[attribute], cell.base).clamp(cell.base);
        if base != cell.base {
            put_base(step, actor, attribute, base);
            evaluate(step);
        }
    }
}

/// Has [`lower_bases`] look at all of an actor's attributes.
pub(crate) fn recheck_maximums(step: &mut Step<'_>, actor: ActorId) {
    for attribute in step.system.actors[actor].attributes.all_present() {
        let def = &step.catalog.attributes()[attribute];
        if def.max.is_some() {
            let node = Node::new(def.rank(Stage::Current), actor);
            step.system.scratch.values.over_max.push(Reverse(node));
        }
    }
}

/// Lowers each base that is above its maximum.
#[inline]
pub(crate) fn lower_bases(step: &mut Step<'_>) {
    while let Some(Reverse(node)) = step.system.scratch.values.over_max.pop() {
        lower_base(step, node);
    }
}

fn lower_base(step: &mut Step<'_>, node: Node) {
    let (attribute, _) = step.catalog.0.stages[node.rank()];
    let def = &step.catalog.attributes()[attribute];
    if let Some(actor) = step.system.actors.at(node.actor_index())
        && let Some(cell) = actor.attributes.present(attribute)
        && let lowered = actor.attributes.base_bounds(def).clamp(cell.base)
        && lowered < cell.base
        && actor.in_play
        && actor.role.does(Duty::Correct)
        && !def.meta
    {
        put_base(step, actor.id, attribute, lowered);
        evaluate(step);
    }
}
