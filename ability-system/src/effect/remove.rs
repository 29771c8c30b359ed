//! The end of an effect.

use smallvec::SmallVec;

use super::apply::apply_chained;
use super::force::{Way, depend_on_source, take_back, watch};
use super::{Active, EffectSpec, Status, revise};
use crate::id::Serial;
use crate::step::Step;
use crate::{ActorEvent, ActorId};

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
    let Some(active) = step.system.actors[actor].effects.remove(serial) else { return };
    let def = &step.catalog.effects()[active.spec.effect];
    if active.status == Status::InForce {
        take_back(step, actor, &active, def);
    }
    if active.is_watched(def) {
        watch(step, Way::Out, actor, serial, def);
    }
    depend_on_source(step, Way::Out, actor, active.spec.context.source, def);
    if def.acts_on_ending() && removal != Removal::WithItsActor && !step.is_loading() {
        let ended = EndedEffect { actor, spec: active.spec.clone(), removal };
        step.system.scratch.ended_effects.push(ended);
    }
    step.emit(ActorEvent::EffectRemoved {
        effect: active.event(actor),
        premature: removal != Removal::Expired,
        stacks: active.stacks,
        context: active.spec.context,
    });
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
    let ended = std::mem::take(&mut step.system.scratch.ended_effects);
    for EndedEffect { actor, spec, removal } in ended {
        let def = &step.catalog.effects()[spec.effect];
        let first = if removal == Removal::Expired { &def.on_expire } else { &def.on_remove };
        // If a call or a timer ended it, the effect itself counts as the first in the chain.
        let depth = step.system.scratch.chain.depth;
        step.system.scratch.chain.depth = depth.max(1);
        apply_chained(step, actor, &spec, first);
        apply_chained(step, actor, &spec, &def.on_end);
        step.system.scratch.chain.depth = depth;
    }
}
