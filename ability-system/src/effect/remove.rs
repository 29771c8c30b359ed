//! The end of an effect.

use std::mem::take;

use smallvec::SmallVec;

use super::apply::apply_chained;
use super::force::{take_back, watch};
use super::lists::list;
use super::{Active, EffectKey, EffectSpec, Status, Way, revise};
use crate::id::Serial;
use crate::step::Step;
use crate::{ActorEvent, ActorId, EffectDefinition};

/// Why an active effect was not changed or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EffectError {
    /// It has ended, or is on another actor.
    #[error("the actor has no such active effect")]
    NoSuchEffect,
    /// An item grants it. Move or change the item instead.
    #[error("the effect is granted, and follows whatever grants it")]
    Granted,
    /// The number is not finite.
    #[error("the value is not a finite number")]
    BadValue,
}

impl EffectError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchEffect => "no_such_effect",
            Self::Granted => "granted",
            Self::BadValue => "bad_value",
        }
    }
}

/// Why an effect ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Removal {
    Expired,
    Removed,
    /// Its actor is despawned, so there is nobody to apply further effects to.
    WithItsActor,
}

/// An effect that has ended, and has yet to apply the effects that follow it.
#[derive(Clone, Debug)]
pub(crate) struct EndedEffect {
    actor: ActorId,
    spec: EffectSpec,
    removal: Removal,
}

/// Removes an effect, if it is still there.
pub(crate) fn remove(step: &mut Step<'_>, actor: ActorId, serial: Serial, removal: Removal) {
    let Some((key, active)) = step.system.actors[actor].effects.unlist(serial) else { return };
    let def = &step.catalog.effects()[active.spec.effect];
    let (effect, stacks, is_watched) = (active.event(actor), active.stacks, active.is_watched(def));
    if active.status == Status::InForce {
        take_back(step, (serial, actor), (key, stacks, effect.source), def);
    }
    if is_watched {
        watch(step, Way::Out, actor, serial, def);
    }
    if def.is_listed() || def.acts_on_ending() {
        wind_up(step, (actor, key), def, removal);
    }
    let effects = &mut step.system.actors.again(actor).effects;
    if let Some(Active { spec, .. }) = effects.at_mut(key) {
        let premature = removal != Removal::Expired;
        let (context, values) = (take(&mut spec.context), take(&mut spec.values));
        let event = ActorEvent::EffectRemoved { effect, premature, stacks, context, values };
        step.system.events.emit(event);
    }
    effects.free(key);
}

/// Takes an instance that has ended off the lists, and notes what it has yet to apply.
fn wind_up(
    step: &mut Step<'_>,
    (actor, key): (ActorId, EffectKey),
    def: &EffectDefinition,
    removal: Removal,
) {
    let Some(active) = step.system.actors[actor].effects.at(key) else { return };
    if def.acts_on_ending() && removal != Removal::WithItsActor && !step.is_loading() {
        let ended = EndedEffect { actor, spec: active.spec.clone(), removal };
        step.system.scratch.todo.ended_effects.push(ended);
    }
    if def.is_listed() {
        list(step, Way::Out, actor, active.listing(def), def);
    }
}

/// Takes `stacks` from each applied effect that `matches`, and returns how many did.
pub(crate) fn remove_where(
    step: &mut Step<'_>,
    actor: ActorId,
    stacks: u32,
    matches: impl Fn(&Active) -> bool,
) -> usize {
    let found: SmallVec<[(Serial, u32); 8]> = (step.system.actors[actor].effects.iter())
        .filter(|active| active.grant.is_none() && matches(active))
        .map(|active| (active.serial, active.stacks))
        .collect();
    for &(serial, has) in &found {
        if has <= stacks {
            remove(step, actor, serial, Removal::Removed);
        } else {
            revise(step, actor, serial, |active| active.stacks -= stacks);
        }
    }
    found.len()
}

/// Applies `on_expire` or `on_remove`, and then `on_end`, for each effect that has ended.
pub(crate) fn apply_end_effects(step: &mut Step<'_>) {
    let ended = take(&mut step.system.scratch.todo.ended_effects);
    for EndedEffect { actor, spec, removal } in ended {
        let def = &step.catalog.effects()[spec.effect];
        let first = if removal == Removal::Expired { &def.on_expire } else { &def.on_remove };
        // If a call or a timer ended it, the effect itself counts as the first in the chain.
        let depth = step.system.scratch.chain.link.depth;
        step.system.scratch.chain.link.depth = depth.max(1);
        apply_chained(step, actor, &spec, first);
        apply_chained(step, actor, &spec, &def.on_end);
        step.system.scratch.chain.link.depth = depth;
    }
}
