//! Applications that join an instance which is already there.

use super::apply::apply_chained;
use super::force::{revise_at, without_modifiers};
use super::{
    Active, ApplyError, EffectKey, EffectSpec, Instance, Measures, Removal, Status, Winding,
    announce, remove, wind_by,
};
use crate::actor::Actor;
use crate::catalog::{Needs, Overflow};
use crate::step::Step;
use crate::timer::{Phase, Timer};
use crate::{ActorId, DurationPolicy, EffectDefinition, EffectHandle, PeriodPolicy, Side, StackBy};

/// The instance that an application would add a stack to.
#[inline(always)]
pub(super) fn joined_by<'a>(
    target: &'a Actor,
    def: &EffectDefinition,
    spec: &EffectSpec,
) -> Option<(EffectKey, &'a Active)> {
    let by = def.stacks_by().filter(|&by| by != StackBy::Strongest)?;
    target.effects.of(spec.effect).find(|(_, active)| {
        active.grant.is_none()
            && (by == StackBy::Target || active.spec.context.source == spec.context.source)
    })
}

/// Captures the target. A new stack does not see the modifiers of the instance that it joins, or a
/// buff that is renewed would feed on itself.
#[inline(always)]
pub(crate) fn capture_target(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &mut EffectSpec,
) {
    if !def.snapshots.is_empty() || def.needs.contains(Needs::TARGET_TAGS) {
        capture_without_own_stacks(step, target, def, spec);
    }
}

#[inline(never)]
fn capture_without_own_stacks(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &mut EffectSpec,
) {
    if !def.snapshots.is_empty()
        && !def.lasting_modifiers().is_empty()
        && let Some((_, joined)) = joined_by(&step.system.actors[target], def, spec)
        && joined.status == Status::InForce
    {
        return without_modifiers(step, target, &joined.clone(), |view| {
            if spec.context.source == Some(target) {
                spec.snapshot_anew(def, Side::Source, view);
            }
            spec.capture_target(def, view);
        });
    }
    spec.capture_target(def, step.view(target));
}

/// Applies the overflow effects of a stack that is full, and decides whether the application goes on.
pub(super) fn overflow(
    step: &mut Step<'_>,
    (serial, target): Instance,
    def: &EffectDefinition,
    spec: &mut EffectSpec,
) -> Result<(), ApplyError> {
    let Some(stacking) = &def.stacking else { return Ok(()) };
    if !stacking.on_overflow.is_empty() {
        apply_chained(step, target, spec, &stacking.on_overflow);
        capture_target(step, target, def, spec);
    }
    if stacking.overflow == Overflow::Clear {
        remove(step, target, serial, Removal::Removed);
        step.catch_up();
    }
    if stacking.overflow == Overflow::Refresh { Ok(()) } else { Err(ApplyError::StackFull) }
}

/// Adds one stack, whose spec replaces the old one.
pub(super) fn add(
    step: &mut Step<'_>,
    (actor, timer): (ActorId, Timer),
    (def, spec): (&EffectDefinition, &EffectSpec),
    measures: &Measures,
) {
    let (Some(stacking), now) = (&def.stacking, step.system.now) else { return };
    announce(step, spec.event(actor, Some(EffectHandle { actor, serial: timer.serial })), spec);
    let (mut time_left, mut wait_left) = (None, None);
    revise_at(step, actor, timer.effect, |active| {
        active.spec = spec.clone();
        active.travel.iter_mut().for_each(|travel| travel.absent_source = None);
        if active.stacks < stacking.limit.unwrap_or(u32::MAX) {
            active.stacks += 1;
        }
        if let Some(pool) = measures.pool {
            active.meters_mut().pool = Some((pool * f64::from(active.stacks)).min(f64::MAX));
        }
        (time_left, wait_left) = (active.left(Phase::Expiry, now), active.left(Phase::Period, now));
    });
    let mut set = |phase, setting, winding| wind_by(step, timer, phase, setting, winding);
    if let Some((new, left)) = measures.duration.zip(time_left) {
        match stacking.duration {
            DurationPolicy::Refresh if new >= left => set(Phase::Expiry, (new, new), Winding::Anew),
            DurationPolicy::Extend => {
                set(Phase::Expiry, (left.saturating_add(new), new), Winding::Further)
            }
            // The wait for a charge runs on, and the next one is as long as the latest use says.
            DurationPolicy::Keep if def.charges > 0 => {
                set(Phase::Expiry, (left, new), Winding::Further)
            }
            DurationPolicy::Refresh | DurationPolicy::Keep => {}
        }
    }
    if let Some((new, left)) = measures.period.zip(wait_left) {
        match stacking.period {
            PeriodPolicy::Reset => set(Phase::Period, (new, new), Winding::Anew),
            // Its timer stands, and the length cannot have changed.
            PeriodPolicy::Keep if def.plain_period.is_some() && left > 0 => {}
            PeriodPolicy::Keep => set(Phase::Period, (left, new), Winding::Further),
        }
    }
}
