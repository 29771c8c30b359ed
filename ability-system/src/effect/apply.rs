//! Applying an effect: its checks, and what each application sets off.

use definition_kit::UnknownName;

use super::execute::{Executing, calculate};
use super::{Active, EffectSpec, Status, insert, remove_where, stack};
use crate::catalog::Lifetime;
use crate::id::Serial;
use crate::role::Duty;
use crate::step::{ChainCut, Step, react};
use crate::time::{self, Nanos, SHORTEST};
use crate::{
    ActorEvent, ActorId, Attempt, EffectDefinition, EffectHandle, EffectId, MOST_PER_ACTOR,
    NoSuchActor, ability,
};

/// Why an effect was not applied. The checks are made in the order listed here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ApplyError {
    /// The catalog has no such effect.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The level, a caller value or the location is not finite.
    #[error("the level, a caller value or the location is not a finite number")]
    BadValue,
    /// The source or the target is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The target has no ability system.
    #[error("the target has no ability system")]
    NoAbilitySystem,
    /// A magnitude reads a caller value that was not given.
    #[error("the effect needs the caller value `{name}`")]
    #[non_exhaustive]
    MissingCallerValue {
        /// Its name.
        name: Box<str>,
    },
    /// The target is immune. This raises [`ActorEvent::ImmunityBlocked`].
    #[error("the target is immune")]
    #[non_exhaustive]
    Immune {
        /// The effect that gives the immunity.
        by: EffectHandle,
    },
    /// The target's tags fail `apply_if`, or pass `remove_if`.
    #[error("the target's tags do not allow the effect")]
    Requirements,
    /// A [`Requirement`](crate::Requirement) said no.
    #[error("one of the game's requirements does not allow the effect")]
    Custom,
    /// The roll failed. This uses up a random number.
    #[error("the effect's chance did not come up")]
    Chance,
    /// The duration came to less than 1 ms, or to no number.
    #[error("the duration is under 1 ms, or not finite")]
    BadDuration,
    /// The stack is full and refuses more. This runs the overflow effects.
    #[error("the stack is full")]
    StackFull,
    /// The target has as many applied effects as it can.
    #[error("the target already has 4,096 applied effects, which is the limit")]
    TooMany,
    /// It would have taken a chain past its limit.
    #[error("the chain is past its limit of 32 deep or 10,000 applications and activations")]
    ChainCut,
    /// On a replica: it has a chance or comes from another actor, and so waits for the server.
    #[error("the effect is not predicted")]
    NotPredicted,
}

impl ApplyError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::UnknownName(_) => "unknown_name",
            Self::BadValue => "bad_value",
            Self::NoSuchActor(error) => error.reason(),
            Self::NoAbilitySystem => "no_ability_system",
            Self::MissingCallerValue { .. } => "missing_caller_value",
            Self::Immune { .. } => "immune",
            Self::Requirements => "requirements",
            Self::Custom => "custom",
            Self::Chance => "chance",
            Self::BadDuration => "bad_duration",
            Self::StackFull => "stack_full",
            Self::TooMany => "too_many",
            Self::ChainCut => "chain_cut",
            Self::NotPredicted => "not_predicted",
        }
    }
}

/// Applies an effect, and catches up. A lasting effect gives its handle.
pub(crate) fn apply(
    step: &mut Step<'_>,
    target: ActorId,
    spec: &mut EffectSpec,
) -> Result<Option<EffectHandle>, ApplyError> {
    let state = step.system.actor(target)?.state;
    if !state.has_ability_system {
        return Err(ApplyError::NoAbilitySystem);
    }
    let def = &step.catalog.effects()[spec.effect];
    if spec.context.source.is_none() {
        spec.context.source = Some(target);
        spec.capture(def, state);
    }
    react(step, target, |step| {
        check_conditions(step, target, def, spec)?;
        let duration = roll(step, target, def, spec)?;
        stack::handle_overflow(step, target, def, spec)?;
        Ok(apply_unchecked(step, target, def, spec, duration))
    })
    .map_err(|ChainCut| ApplyError::ChainCut)?
}

/// Applies the effects that `parent` sets off. A refused one does not hold up the next.
pub(super) fn apply_chained(
    step: &mut Step<'_>,
    target: ActorId,
    parent: &EffectSpec,
    effects: &[EffectId],
) {
    for &effect in effects {
        let _ = apply(step, target, &mut step.system.chained_spec(effect, parent));
    }
}

/// The checks that need no random number.
fn check_conditions(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &EffectSpec,
) -> Result<(), ApplyError> {
    let is_missing = |&&name: &&_| !spec.values.lenient && spec.values.get(name).is_none();
    if let Some(&name) = def.needed_values.iter().find(is_missing) {
        let name = step.catalog.value_names().name(name).into();
        return Err(ApplyError::MissingCallerValue { name });
    }
    let view = step.view(target);
    if !view.state.effects.watched.is_empty()
        && let Some(ward) = view.immunity_to(spec, None)
    {
        let (by, handle) =
            (ward.event(target), EffectHandle { actor: target, serial: ward.serial });
        step.emit(ActorEvent::ImmunityBlocked { effect: spec.event(target, None), by });
        return Err(ApplyError::Immune { by: handle });
    }
    if !def.apply_if.is_empty() && !def.apply_if.matches(&view)
        || !def.remove_if.is_empty() && def.remove_if.matches(&view)
    {
        return Err(ApplyError::Requirements);
    }
    if !def.can_apply.iter().all(|code| code.allows(&Attempt { spec, target: view })) {
        return Err(ApplyError::Custom);
    }
    let role = &view.state.role;
    if !role.does(Duty::Roll) && def.chance.is_some()
        || !role.does(Duty::FollowOthers) && spec.context.source != Some(target)
    {
        return Err(ApplyError::NotPredicted);
    }
    Ok(())
}

/// Rolls the chance, captures the target, and works out the duration. A failed chance uses up its
/// random number, and any other refusal puts back what was drawn.
fn roll(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &mut EffectSpec,
) -> Result<Option<Nanos>, ApplyError> {
    let before_rolling = step.system.random.clone();
    if def.chance.is_some_and(|chance| step.system.random.next() >= chance) {
        return Err(ApplyError::Chance);
    }
    let state = &step.system.actors[target];
    spec.capture_target(def, state);
    let is_full = state.effects.applied >= MOST_PER_ACTOR
        && !matches!(def.lifetime, Lifetime::Instant)
        && stack::joined_by(state, def, spec).is_none();
    match duration_of(step, target, def, spec) {
        Ok(duration) if !is_full => Ok(duration),
        refused => {
            step.system.random = before_rolling;
            refused.and(Err(ApplyError::TooMany))
        }
    }
}

/// `None` for an effect that has no time of its own.
#[inline]
pub(crate) fn duration_of(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &EffectSpec,
) -> Result<Option<Nanos>, ApplyError> {
    let Lifetime::Timed(seconds) = &def.lifetime else { return Ok(None) };
    match time::from_seconds(calculate(step, target, spec, seconds)) {
        Some(duration) if duration >= SHORTEST => Ok(Some(duration)),
        _ => Err(ApplyError::BadDuration),
    }
}

/// Executes, adds or stacks an effect that has passed its checks, and catches up.
#[inline]
pub(crate) fn apply_unchecked(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &EffectSpec,
    duration: Option<Nanos>,
) -> Option<EffectHandle> {
    if matches!(def.lifetime, Lifetime::Instant) {
        apply_instant(step, target, def, spec);
        return None;
    }
    let (older_passives, now) = (step.system.scratch.passives.len(), step.system.now);
    let stack = stack::joined_by(&step.system.actors[target], def, spec).map(|it| it.serial);
    let serial = stack.unwrap_or_else(|| step.system.take_serial());
    if stack.is_some() {
        stack::add(step, target, serial, spec.clone(), duration);
    } else {
        let mut active = Active::new(serial, spec.clone(), None);
        active.duration = duration.unwrap_or(0);
        active.expires_at = duration.map(|duration| now + duration);
        active.next_period = def.period.map(|period| now + period);
        add(step, target, def, active);
    }
    step.catch_up();
    if def.acts_on_application() {
        let applied = if stack.is_some() { Applied::Stack(serial) } else { Applied::New(serial) };
        react_to_application(step, target, spec, applied);
        step.catch_up();
    }
    // The abilities that it gives start last, after all that the application does itself.
    ability::start_passives(step, older_passives);
    Some(EffectHandle { actor: target, serial })
}

fn apply_instant(step: &mut Step<'_>, target: ActorId, def: &EffectDefinition, spec: &EffectSpec) {
    step.emit(ActorEvent::EffectApplied(spec.event(target, None)));
    Executing::of_instant(target, spec).run(step, def);
    if def.acts_on_application() {
        react_to_application(step, target, spec, Applied::Instant);
    }
}

/// Adds a new instance, applied or granted, and tells the game.
#[inline(always)]
pub(crate) fn add(step: &mut Step<'_>, target: ActorId, def: &EffectDefinition, active: Active) {
    let event = active.event(target);
    step.emit(ActorEvent::EffectApplied(event));
    step.emit(ActorEvent::EffectAdded(event));
    insert(step, target, def, active);
}

/// What an application has come to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Applied {
    Instant,
    New(Serial),
    Stack(Serial),
}

/// Runs `execute_on_application` for a new instance that is in force. Then runs `removes`,
/// `cancels_abilities` and `on_apply`, as every application does, even a suppressed one.
pub(crate) fn react_to_application(
    step: &mut Step<'_>,
    target: ActorId,
    spec: &EffectSpec,
    applied: Applied,
) {
    let (catalog, state) = (step.catalog, &step.system.actors[target]);
    let def = &catalog.effects()[spec.effect];
    if let (true, Applied::New(serial)) = (def.execute_on_application, applied)
        && let Some(active) = state.effects.get(serial).filter(|it| it.status == Status::InForce)
        && state.role.does(Duty::Execute)
    {
        Executing::of_active(target, active).run(step, def);
    }
    if !def.removes.is_empty() {
        remove_where(step, target, u32::MAX, |other| {
            !matches!(applied, Applied::New(own) | Applied::Stack(own) if own == other.serial)
                && def.removes.iter().any(|query| query.matches_spec(catalog, &other.spec))
        });
        step.catch_up();
    }
    if !def.cancels_abilities.is_empty() {
        ability::cancel_runs(step, target, |_, other| other.tags.has_any(&def.cancels_abilities));
        step.catch_up();
    }
    for (effect, if_source) in &def.on_apply {
        if if_source.matches(&spec.source_tags) {
            apply_chained(step, target, spec, &[*effect]);
        }
    }
}
