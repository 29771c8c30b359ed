//! Writing bases, and keeping them within their bounds.

use std::cmp::Reverse;

use gameplay_tags::Key;

use super::cell::Presence;
use super::store::Bounds;
use super::{Node, edit_cell, evaluate};
use crate::catalog::Stage;
use crate::role::Duty;
use crate::step::Step;
use crate::values::finite;
use crate::{ActorError, ActorId, ActorView, AttributeDefinition, AttributeId, BaseWrite};

impl ActorView<'_> {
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
    #[inline]
    fn room_for_base(self, def: &AttributeDefinition, old: f64) -> Bounds {
        let bounds = self.state.attributes.bounds(def);
        let max = bounds.max.map(|max| if self.is_in_play() { max } else { max.max(old) });
        Bounds { max, ..bounds }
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

/// What a call of [`write_base`] came to.
pub(crate) struct Write {
    /// How far the base would have moved, were there no hooks or bounds.
    pub(crate) amount: f64,
    pub(crate) has_hooks: bool,
}

/// Changes a base as far as hooks and bounds allow, and evaluates. The base of a meta attribute
/// stays at 0. `None` if the actor lacks the attribute.
#[inline(always)]
pub(crate) fn write_base(
    step: &mut Step<'_>,
    actor: ActorId,
    attribute: AttributeId,
    change: impl FnOnce(f64) -> f64,
) -> Option<Write> {
    let cell = step.system.actors[actor].attributes.cell_mut(attribute)?;
    let (old, new) = (cell.base, change(cell.base));
    if cell.is_independent {
        cell.base = new;
        cell.refold(actor, attribute, &mut step.system.scratch.values.changes);
        return Some(Write { amount: new - old, has_hooks: false });
    }
    (cell.presence == Presence::Here).then(|| write_within_bounds(step, actor, attribute, old, new))
}

fn write_within_bounds(
    step: &mut Step<'_>,
    id: ActorId,
    attribute: AttributeId,
    old: f64,
    new: f64,
) -> Write {
    let (actor, def) = (step.view(id), &step.catalog.attributes()[attribute]);
    if !def.meta {
        let adjusted = def.hooks.iter().fold(new, |value, hooks| {
            finite(hooks.adjust_base(&BaseWrite { actor, attribute, value })).unwrap_or(value)
        });
        let allowed = actor.room_for_base(def, old).clamp(adjusted);
        if allowed != old {
            edit_cell(step, id, attribute, |cell| cell.base = allowed);
            evaluate(step);
        }
    }
    Write { amount: new - old, has_hooks: !def.hooks.is_empty() }
}

/// Clamps every base, each after whatever bounds it.
pub(crate) fn clamp_bases(step: &mut Step<'_>, actor: ActorId) {
    evaluate(step);
    let attributes = step.catalog.attributes();
    let mut bounded: Vec<_> = (step.system.actors[actor].attributes.all_present())
        .filter(|&id| attributes[id].min.is_some() || attributes[id].max.is_some())
        .filter(|&id| !attributes[id].meta)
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
        && let lowered = actor.attributes.bounds(def).clamp(cell.base)
        && lowered < cell.base
        && actor.in_play
        && actor.role.does(Duty::Correct)
        && !def.meta
    {
        put_base(step, actor.id, attribute, lowered);
        evaluate(step);
    }
}
