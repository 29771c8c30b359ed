//! Applications that join an instance which is already there.

use super::apply::apply_chained;
use super::{Active, ApplyError, EffectSpec, Removal, remove, revise, set_clock};
use crate::actor::Actor;
use crate::catalog::Overflow;
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::timer::Phase;
use crate::{
    ActorEvent, ActorId, DurationPolicy, EffectDefinition, EffectHandle, PeriodPolicy, StackBy,
};

/// The instance that an application would add a stack to.
#[inline]
pub(super) fn joined_by<'a>(
    target: &'a Actor,
    def: &EffectDefinition,
    spec: &EffectSpec,
) -> Option<&'a Active> {
    let by = def.stacking.as_ref()?.by;
    target.effects.iter().find(|active| {
        (active.spec.effect == spec.effect && active.grant.is_none())
            && (by == StackBy::Target || active.spec.context.source == spec.context.source)
    })
}

/// If the stack is full, applies its overflow effects and decides whether the application goes on.
pub(super) fn handle_overflow(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &mut EffectSpec,
) -> Result<(), ApplyError> {
    let Some((stacking, limit)) = def.stacking.as_ref().zip(def.stack_limit()) else {
        return Ok(());
    };
    let full = joined_by(&step.system.actors[target], def, spec).filter(|it| it.stacks >= limit);
    let Some(serial) = full.map(|full| full.serial) else { return Ok(()) };
    apply_chained(step, target, spec, &stacking.on_overflow);
    spec.capture_target(def, &step.system.actors[target]);
    if stacking.overflow == Overflow::Clear {
        remove(step, target, serial, Removal::Removed);
        step.catch_up();
    }
    if stacking.overflow == Overflow::Refresh { Ok(()) } else { Err(ApplyError::StackFull) }
}

/// Adds one stack, whose spec replaces the old one.
pub(super) fn add(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
    spec: EffectSpec,
    duration: Option<Nanos>,
) {
    let def = &step.catalog.effects()[spec.effect];
    let (Some(stacking), now) = (&def.stacking, step.system.now) else { return };
    step.emit(ActorEvent::EffectApplied(spec.event(actor, Some(EffectHandle { actor, serial }))));
    let mut expiry = None;
    revise(step, actor, serial, |active| {
        active.spec = spec;
        if active.stacks < stacking.limit.unwrap_or(u32::MAX) {
            active.stacks += 1;
        }
        if let Some(duration) = duration.filter(|_| stacking.duration != DurationPolicy::Keep) {
            let from = active.expires_at.filter(|_| stacking.duration == DurationPolicy::Extend);
            expiry = Some(from.unwrap_or(now).saturating_add(duration));
            active.duration = duration;
        }
    });
    if let Some(at) = expiry {
        set_clock(step, Phase::Expiry, actor, serial, at);
    }
    if let Some(period) = def.period.filter(|_| stacking.period == PeriodPolicy::Reset) {
        set_clock(step, Phase::Period, actor, serial, now + period);
    }
}
