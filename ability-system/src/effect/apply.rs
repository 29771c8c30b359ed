//! Applying an effect: its checks, and what each application sets off.

use std::hint::cold_path;

use super::execute::{Executing, send_events};
use super::{
    Active, EffectKey, EffectSpec, Entering, Measures, Status, cut_loose, enter, measure,
    remove_where, stack,
};
use crate::catalog::{Lifetime, Needs};
use crate::id::Serial;
use crate::role::Duty;
use crate::step::{ChainCut, Step, react};
use crate::timer::Timer;
use crate::{
    ActorEvent, ActorId, ApplyError, Attempt, EffectDefinition, EffectEvent, EffectHandle,
    EffectId, MOST_PER_ACTOR, ability,
};
use definition_kit::Random;

/// Applies an effect, and catches up. A lasting effect gives its handle.
pub(crate) fn apply(
    step: &mut Step<'_>,
    target: ActorId,
    spec: &mut EffectSpec,
) -> Result<Option<EffectHandle>, ApplyError> {
    let view = step.system.actor(target)?;
    if !view.has_ability_system() {
        cold_path();
        return Err(ApplyError::NoAbilitySystem);
    }
    let def = &step.catalog.effects()[spec.effect];
    if spec.context.source.is_none() {
        spec.context.source = Some(target);
        spec.capture(def, view);
    }
    react(step, target, |step| {
        let random = check(step, target, def, spec)?;
        if !matches!(def.lifetime, Lifetime::Instant) {
            return apply_lasting(step, target, (def, spec), random).map(Some);
        }
        step.system.random = random;
        at_once(step, |step| apply_instant(step, target, def, spec));
        Ok(None)
    })
    .map_err(|ChainCut| ApplyError::ChainCut)?
}

/// Even for a hook in the middle of an execution, a new effect must be judged at once.
#[inline(always)]
fn at_once<R>(step: &mut Step<'_>, work: impl FnOnce(&mut Step<'_>) -> R) -> R {
    let was_midway = std::mem::take(&mut step.system.scratch.is_midway);
    let result = work(step);
    step.system.scratch.is_midway = was_midway;
    result
}

/// Goes on with a lasting effect that has passed its gates. Its numbers count only if it finds room.
#[inline(always)]
fn apply_lasting(
    step: &mut Step<'_>,
    target: ActorId,
    (def, spec): (&EffectDefinition, &mut EffectSpec),
    mut random: Random,
) -> Result<EffectHandle, ApplyError> {
    let view = step.view(target);
    let worked_out;
    let measures = match &def.plain_measures {
        Some(plain) => plain,
        None => {
            worked_out = measure(def, |magnitude| view.calculate(spec, magnitude, &mut random))?;
            &worked_out
        }
    };
    let joined = stack::joined_by(view.state, def, spec);
    if joined.is_none() && view.state.effects.applied >= MOST_PER_ACTOR {
        cold_path();
        return Err(ApplyError::TooMany);
    }
    let is_full =
        joined.is_some_and(|(_, it)| def.stack_limit().is_some_and(|most| it.stacks >= most));
    let mut joined = joined.map(|(key, active)| (key, active.serial));
    step.system.random = random;
    if let Some((_, full)) = joined.filter(|_| is_full && def.acts_on_overflow()) {
        stack::overflow(step, (full, target), def, spec)?;
        joined =
            stack::joined_by(&step.system.actors[target], def, spec).map(|it| (it.0, it.1.serial));
    }
    Ok(at_once(step, |step| add(step, target, (def, spec), measures, joined)))
}

/// Applies the effects that `parent` sets off. A refused one does not hold up the next.
pub(super) fn apply_chained(
    step: &mut Step<'_>,
    target: ActorId,
    parent: &EffectSpec,
    effects: &[EffectId],
) {
    for &effect in effects {
        let mut spec = step.system.sequel_of(parent, effect);
        step.system.capture_source(&mut spec);
        let _ = apply(step, target, &mut spec);
    }
}

/// Makes the checks that any effect has, and on the way captures the target and rolls its values.
/// Gives the generator as that leaves it.
#[inline(always)]
fn check(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &mut EffectSpec,
) -> Result<Random, ApplyError> {
    if let Some(name) = def.first_missing(&spec.values) {
        cold_path();
        let name = step.catalog.value_names().name(name).into();
        return Err(ApplyError::MissingCallerValue { name });
    }
    stack::capture_target(step, target, def, spec);
    let (view, random) = (step.view(target), step.system.random.clone());
    let is_guarded = !view.state.effects.wards.is_empty() || view.is_replica();
    if def.needs.contains(Needs::GATES) || is_guarded {
        cold_path();
        return pass_gates(step, target, def, spec, random);
    }
    Ok(random)
}

/// The checks that most effects on most actors do not have. A roll that fails uses up its numbers.
/// Any other refusal uses none.
#[inline(never)]
fn pass_gates(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &mut EffectSpec,
    mut random: Random,
) -> Result<Random, ApplyError> {
    let view = step.view(target);
    if !view.knows_gates(def, spec) {
        return Err(ApplyError::NotPredicted);
    }
    view.roll_values(def, spec, &mut random).ok_or(ApplyError::BadMagnitude)?;
    if let Some(ward) = view.immunity_to(spec, None) {
        let (by, handle) =
            (ward.event(target), EffectHandle { actor: target, serial: ward.serial });
        let effect = spec.event(target, None);
        step.emit(ActorEvent::ImmunityBlocked { effect, by });
        give_details(step, effect, spec);
        return Err(ApplyError::Immune { by: handle });
    }
    if !view.passes(&def.apply_if, spec, Some(&mut random)) || view.must_remove(def, spec) {
        step.system.random = random;
        return Err(ApplyError::Requirements);
    }
    if !def.can_apply.iter().all(|code| code.allows(&Attempt { spec, target: view })) {
        return Err(ApplyError::Custom);
    }
    let role = &view.state.role;
    if !role.does(Duty::Roll) && def.chance.is_some()
        || !role.does(Duty::FollowOthers) && spec.context.source != Some(target)
        || !role.may_have(def)
    {
        return Err(ApplyError::NotPredicted);
    }
    match def.chance.as_ref().map(|chance| view.calculate(spec, chance, &mut random)) {
        Some(chance) if chance.is_nan() => Err(ApplyError::BadMagnitude),
        Some(chance) if random.fraction() >= chance => {
            step.system.random = random;
            Err(ApplyError::Chance)
        }
        _ => Ok(random),
    }
}

/// Tells the game that an effect has passed its checks.
#[inline(always)]
pub(crate) fn announce(step: &mut Step<'_>, effect: EffectEvent, spec: &EffectSpec) {
    step.emit(ActorEvent::EffectApplied(effect));
    give_details(step, effect, spec);
}

#[inline(always)]
fn give_details(step: &mut Step<'_>, effect: EffectEvent, spec: &EffectSpec) {
    if step.system.events.gives_details {
        cold_path();
        let (context, values) = (spec.context.clone(), spec.values.clone());
        step.emit(ActorEvent::EffectDetails { effect, context, values });
    }
}

/// Applies an effect with no checks, and catches up.
#[inline(always)]
pub(crate) fn apply_unchecked(
    step: &mut Step<'_>,
    target: ActorId,
    def: &EffectDefinition,
    spec: &EffectSpec,
    measures: &Measures,
) {
    if matches!(def.lifetime, Lifetime::Instant) {
        return apply_instant(step, target, def, spec);
    }
    let joined = stack::joined_by(&step.system.actors[target], def, spec);
    add(step, target, (def, spec), measures, joined.map(|(key, active)| (key, active.serial)));
}

/// Adds an instance, or a stack to the one that it has `joined`, and catches up.
#[inline(never)]
fn add(
    step: &mut Step<'_>,
    target: ActorId,
    (def, spec): (&EffectDefinition, &EffectSpec),
    measures: &Measures,
    joined: Option<(EffectKey, Serial)>,
) -> EffectHandle {
    let older_passives = step.system.scratch.todo.passives.len();
    let serial = joined.map_or_else(|| step.system.take_serial(), |joined| joined.1);
    if let Some((effect, _)) = joined {
        let timer = Timer { serial, actor: target.index(), effect };
        stack::add(step, (target, timer), (def, spec), measures);
    } else {
        let (moment, effects) = (step.system.moment(), &mut step.system.actors[target].effects);
        let (key, active) = effects.insert(
            #[inline(always)]
            || Active::new(serial, spec.clone(), None),
        );
        active.start(def, measures, moment);
        let entering = Entering::of((key, active), def);
        announce_new(step, spec.event(target, Some(EffectHandle { actor: target, serial })));
        enter(step, target, def, entering);
    }
    step.catch_up();
    if def.acts_on_application() {
        let applied = if joined.is_some() { Applied::Stack(serial) } else { Applied::New(serial) };
        react_to_application(step, target, spec, applied);
        step.catch_up();
    }
    if def.ends_with.is_some() && step.view(target).state.role.does(Duty::FollowOthers) {
        cut_loose(step, (serial, target));
        step.catch_up();
    }
    // The abilities that it gives start last, after all that the application does itself.
    ability::start_passives(step, older_passives);
    EffectHandle { actor: target, serial }
}

#[inline(always)]
fn apply_instant(step: &mut Step<'_>, target: ActorId, def: &EffectDefinition, spec: &EffectSpec) {
    announce(step, spec.event(target, None), spec);
    Executing::of_instant(target, spec).run(step, def);
    step.catch_up();
    if def.acts_on_application() {
        react_to_application(step, target, spec, Applied::Instant);
    }
}

/// Tells the game of a new instance, applied or granted, that has yet to be entered.
#[inline(always)]
pub(crate) fn announce_new(step: &mut Step<'_>, effect: EffectEvent) {
    step.emit(ActorEvent::EffectApplied(effect));
    if step.system.events.gives_details {
        give_details_of_new(step, effect);
    }
    step.emit(ActorEvent::EffectAdded(effect));
}

#[cold]
fn give_details_of_new(step: &mut Step<'_>, effect: EffectEvent) {
    let active = effect.handle.and_then(|handle| step.view(handle.actor).effect(handle));
    if let Some(spec) = active.map(|active| active.spec().clone()) {
        give_details(step, effect, &spec);
    }
}

/// What an application has come to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Applied {
    Instant,
    New(Serial),
    Stack(Serial),
}

/// Runs `execute_on_application` for a new instance that is in force, or `sends` for one that never
/// executes. Then runs `removes`,
/// `cancels_abilities` and `on_apply`, as every application does, even a suppressed one.
pub(crate) fn react_to_application(
    step: &mut Step<'_>,
    target: ActorId,
    spec: &EffectSpec,
    applied: Applied,
) {
    let (catalog, state) = (step.catalog, &step.system.actors[target]);
    let def = &catalog.effects()[spec.effect];
    let restarting = step.system.scratch.restarting;
    if restarting.is_some() && restarting == spec.activator().map(|it| it.run) {
        return apply_sequels(step, target, spec, apply_again);
    }
    if let Applied::New(serial) | Applied::Stack(serial) = applied
        && def.period.is_none()
        && state.effects.get(serial).is_some_and(|active| active.status == Status::InForce)
    {
        send_events(step, target, spec, &def.tags);
    }
    let state = &step.system.actors[target];
    if let (true, Applied::New(serial)) = (def.execute_on_application, applied)
        && let Some(active) = state.effects.get(serial).filter(|it| it.status == Status::InForce)
        && state.role.does(Duty::Execute)
    {
        Executing::of_active(target, active).run(step, def);
        step.catch_up();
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
    apply_sequels(step, target, spec, |step, target, spec| _ = apply(step, target, spec));
}

/// For a passive that starts again: applies an effect if it ends with the activation. Of any other,
/// it applies only such effects as that one would set off.
pub(crate) fn apply_again(step: &mut Step<'_>, target: ActorId, spec: &mut EffectSpec) {
    if step.catalog.effects()[spec.effect].ends_with_activation() {
        let _ = apply(step, target, spec);
    } else if spec.activator().is_some() && step.system.actor(target).is_ok() {
        let _ = react(step, target, |step| apply_sequels(step, target, spec, apply_again));
    }
}

/// Applies those entries of `on_apply` whose conditions hold.
fn apply_sequels(
    step: &mut Step<'_>,
    target: ActorId,
    parent: &EffectSpec,
    apply: fn(&mut Step<'_>, ActorId, &mut EffectSpec),
) {
    for sequel in &step.catalog.effects()[parent.effect].on_apply {
        let (view, mut random) = (step.view(target), step.system.random.clone());
        let holds = sequel.if_source.matches(&parent.source_tags)
            && view.passes(&sequel.only_if, parent, Some(&mut random))
            && sequel.only_if.inputs().all(|input| view.knows(input, parent));
        step.system.random = random;
        if holds {
            let mut spec = step.system.sequel_of(parent, sequel.effect);
            step.system.capture_source(&mut spec);
            apply(step, target, &mut spec);
        }
    }
}
