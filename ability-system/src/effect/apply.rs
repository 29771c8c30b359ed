//! Applying an effect: the gates, stacking, and what each application sets off.

use definition_kit::UnknownName;

use super::{Active, Departure, EffectSpec, Standing};
use crate::catalog::{Lifetime, Overflow, Stacking};
use crate::id::Serial;
use crate::step::{Cut, Step};
use crate::time::{self, Deadline, Nanos, SHORTEST};
use crate::timer::Phase;
use crate::{
    ActorEvent, ActorId, Attempt, DurationPolicy, EffectDefinition, EffectHandle, EffectId,
    MOST_PER_ACTOR, NoSuchActor, PeriodPolicy, StackBy,
};

/// Why an effect did not land. Gates are tried in the order listed here.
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
    #[error("the chain is past its limit of 32 deep or 10,000 links")]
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

type Landed = Result<Option<EffectHandle>, ApplyError>;

impl Step<'_> {
    /// Applies an effect, and settles. A spec is large, so it is lent, and used up if it lands.
    pub(crate) fn apply(&mut self, target: ActorId, spec: &mut EffectSpec) -> Landed {
        let state = self.system.actor(target)?.state;
        if !state.has_ability_system {
            return Err(ApplyError::NoAbilitySystem);
        }
        let def = &self.catalog.effects()[spec.effect];
        if spec.context.source.is_none() {
            spec.context.source = Some(target);
            spec.capture(def, state);
        }
        let is_guarded = def.has_gates
            || !state.effects.watched.is_empty()
            || state.mirror.is_some()
            || state.effects.applied >= MOST_PER_ACTOR;
        self.begin_link(target).map_err(|Cut| ApplyError::ChainCut)?;
        let duration = match is_guarded {
            true => self.try_gates(target, def, spec),
            false => self.duration_of(target, def, spec),
        };
        let duration = duration.inspect_err(|_| self.end_link())?;
        let handle = self.land(target, def, spec, duration);
        self.end_link();
        Ok(handle)
    }

    /// Applies the effects that `parent` sets off. A refused one does not hold up the next.
    pub(crate) fn chain(&mut self, target: ActorId, parent: &EffectSpec, effects: &[EffectId]) {
        for &effect in effects {
            let mut spec = self.system.chained_spec(effect, parent);
            let _ = self.apply(target, &mut spec);
        }
    }

    /// Makes a spec ready to land, and gives its duration.
    #[inline(never)]
    fn try_gates(
        &mut self,
        target: ActorId,
        def: &EffectDefinition,
        spec: &mut EffectSpec,
    ) -> Result<Option<Nanos>, ApplyError> {
        self.check_conditions(target, def, spec)?;
        let state = &self.system.actors[target];
        if state.mirror.is_some() && (def.chance.is_some() || spec.context.source != Some(target)) {
            return Err(ApplyError::NotPredicted);
        }
        let before_rolling = self.system.random.clone();
        if def.chance.is_some_and(|chance| self.system.random.next() >= chance) {
            return Err(ApplyError::Chance);
        }
        spec.capture_target(def, state);
        let is_full = state.effects.applied >= MOST_PER_ACTOR
            && !matches!(def.lifetime, Lifetime::Instant)
            && self.stack_of(target, def, spec).is_none();
        let duration = match self.duration_of(target, def, spec) {
            Ok(duration) if !is_full => duration,
            refused => {
                self.system.random = before_rolling;
                return refused.and(Err(ApplyError::TooMany));
            }
        };
        if let Some(stacking) = &def.stacking {
            self.overflow(target, def, stacking, spec)?;
        }
        Ok(duration)
    }

    fn check_conditions(
        &mut self,
        target: ActorId,
        def: &EffectDefinition,
        spec: &EffectSpec,
    ) -> Result<(), ApplyError> {
        if !spec.values.lenient
            && let Some(&name) =
                def.needed_values.iter().find(|&&name| spec.values.get(name).is_none())
        {
            let name = self.catalog.vocabulary().values().name(name).into();
            return Err(ApplyError::MissingCallerValue { name });
        }
        let view = self.view(target);
        if let Some(ward) = view.immunity_to(spec, None) {
            let (by, handle) =
                (ward.event(target), EffectHandle { actor: target, serial: ward.serial });
            self.emit(ActorEvent::ImmunityBlocked { effect: spec.event(target, None), by });
            return Err(ApplyError::Immune { by: handle });
        }
        if !def.apply_if.matches(&view) || !def.remove_if.is_empty() && def.remove_if.matches(&view)
        {
            return Err(ApplyError::Requirements);
        }
        let is_allowed =
            def.can_apply.iter().all(|code| code.allows(&Attempt { spec, target: view }));
        if is_allowed { Ok(()) } else { Err(ApplyError::Custom) }
    }

    /// `None` for an effect that has no time of its own.
    #[inline(always)]
    pub(crate) fn duration_of(
        &mut self,
        target: ActorId,
        def: &EffectDefinition,
        spec: &EffectSpec,
    ) -> Result<Option<Nanos>, ApplyError> {
        let Lifetime::Timed(seconds) = &def.lifetime else {
            return Ok(None);
        };
        match time::from_seconds(self.on_the_spot(target, spec, seconds)) {
            Some(duration) if duration >= SHORTEST => Ok(Some(duration)),
            _ => Err(ApplyError::BadDuration),
        }
    }

    /// The instance that an application would add a stack to.
    #[inline]
    fn stack_of(
        &self,
        target: ActorId,
        def: &EffectDefinition,
        spec: &EffectSpec,
    ) -> Option<&Active> {
        let stacking = def.stacking.as_ref()?;
        self.system.actors[target].effects.iter().find(|active| {
            active.spec.effect == spec.effect
                && active.grant.is_none()
                && (stacking.by == StackBy::Target
                    || active.spec.context.source == spec.context.source)
        })
    }

    #[inline(never)]
    fn overflow(
        &mut self,
        target: ActorId,
        def: &EffectDefinition,
        stacking: &Stacking,
        spec: &mut EffectSpec,
    ) -> Result<(), ApplyError> {
        let is_full = |active: &&Active| stacking.limit.is_some_and(|limit| active.stacks >= limit);
        let Some(serial) = self.stack_of(target, def, spec).filter(is_full).map(|full| full.serial)
        else {
            return Ok(());
        };
        self.chain(target, spec, &stacking.on_overflow);
        spec.capture_target(def, &self.system.actors[target]);
        if stacking.overflow == Overflow::Clear {
            self.remove_effect(target, serial, Departure::Removed);
            self.settle();
        }
        if stacking.overflow == Overflow::Refresh { Ok(()) } else { Err(ApplyError::StackFull) }
    }

    /// Executes, adds or stacks an effect that is past its gates, and settles.
    #[inline(always)]
    pub(crate) fn land(
        &mut self,
        target: ActorId,
        def: &EffectDefinition,
        spec: &mut EffectSpec,
        duration: Option<Nanos>,
    ) -> Option<EffectHandle> {
        if matches!(def.lifetime, Lifetime::Instant) {
            self.land_instant(target, def, spec);
            return None;
        }
        let mark = self.fresh_mark();
        let serial = if def.acts_on_application || def.stacking.is_some() {
            self.stack_and_set_off(target, def, spec, duration)
        } else {
            self.add_effect(target, def, spec, duration)
        };
        self.settle();
        // The abilities that it gives start last, after all that the application does itself.
        self.start_fresh(mark);
        Some(EffectHandle { actor: target, serial })
    }

    #[inline(never)]
    fn land_instant(&mut self, target: ActorId, def: &EffectDefinition, spec: &EffectSpec) {
        let event = spec.event(target, None);
        self.emit(ActorEvent::EffectApplied(event));
        self.execute_from(0, &event, def, spec, 1);
        if def.acts_on_application {
            self.set_off(target, spec, None);
        }
    }

    /// Lands a lasting effect that may stack, or that does something as it lands.
    #[inline(never)]
    fn stack_and_set_off(
        &mut self,
        target: ActorId,
        def: &EffectDefinition,
        spec: &mut EffectSpec,
        duration: Option<Nanos>,
    ) -> Serial {
        let parent = def.acts_on_application.then(|| spec.clone());
        let stack = self.stack_of(target, def, spec).map(|active| active.serial);
        let serial = match stack {
            Some(serial) => self.add_stack(target, serial, spec, duration),
            None => self.add_effect(target, def, spec, duration),
        };
        if let Some(parent) = &parent {
            self.settle();
            if stack.is_none() {
                self.execute_on_application(target, serial);
            }
            self.set_off(target, parent, Some(serial));
        }
        serial
    }

    /// Structure: a new instance, which uses the spec up.
    #[inline(always)]
    fn add_effect(
        &mut self,
        target: ActorId,
        def: &EffectDefinition,
        spec: &mut EffectSpec,
        duration: Option<Nanos>,
    ) -> Serial {
        let (serial, now) = (self.system.take_serial(), self.system.now);
        let (seat, active) = self.system.actors[target].effects.take_seat(serial, None);
        active.spec.take_over(spec);
        if let Some(duration) = duration {
            (active.duration, active.expires_at) = (duration, Deadline::at(now + duration));
        }
        if let Some(period) = def.period {
            active.next_period = Deadline::at(now + period);
        }
        self.welcome_effect(target, seat, def);
        serial
    }

    /// Structure: one more stack, whose spec replaces the old.
    #[inline(never)]
    fn add_stack(
        &mut self,
        target: ActorId,
        serial: Serial,
        spec: &mut EffectSpec,
        duration: Option<Nanos>,
    ) -> Serial {
        let def = &self.catalog.effects()[spec.effect];
        let (Some(stacking), now) = (&def.stacking, self.system.now) else { return serial };
        self.emit(ActorEvent::EffectApplied(
            spec.event(target, Some(EffectHandle { actor: target, serial })),
        ));
        let mut expiry = None;
        self.revise(target, serial, |active| {
            std::mem::swap(&mut active.spec, spec);
            if active.stacks < stacking.limit.unwrap_or(u32::MAX) {
                active.stacks += 1;
            }
            if let Some(duration) = duration.filter(|_| stacking.duration != DurationPolicy::Keep) {
                let extends =
                    active.expires_at.get().filter(|_| stacking.duration == DurationPolicy::Extend);
                expiry = Some(extends.unwrap_or(now).saturating_add(duration));
                active.duration = duration;
            }
        });
        if let Some(at) = expiry {
            self.set_clock(Phase::Expiry, target, serial, at);
        }
        if let Some(period) = def.period.filter(|_| stacking.period == PeriodPolicy::Reset) {
            self.set_clock(Phase::Period, target, serial, now + period);
        }
        serial
    }

    pub(crate) fn execute_on_application(&mut self, target: ActorId, serial: Serial) {
        if let Some(active) = self.system.actors[target].effects.get(serial)
            && let def = &self.catalog.effects()[active.spec.effect]
            && def.execute_on_application
            && active.force == Standing::InForce
            && !self.is_predicting(target)
        {
            self.execute_from(0, &active.event(target), def, &active.spec.clone(), active.stacks);
        }
    }

    /// What every application does, even a suppressed one: `removes`, `cancels_abilities`, `on_apply`.
    pub(crate) fn set_off(&mut self, target: ActorId, spec: &EffectSpec, instance: Option<Serial>) {
        let catalog = self.catalog;
        let def = &catalog.effects()[spec.effect];
        if !def.removes.is_empty() {
            self.remove_where(target, u32::MAX, |other| {
                Some(other.serial) != instance
                    && def.removes.iter().any(|query| query.matches_spec(catalog, &other.spec))
            });
            self.settle();
        }
        if !def.cancels_abilities.is_empty() {
            self.cancel_runs(target, |_, ability| ability.tags.has_any(&def.cancels_abilities));
            self.settle();
        }
        for (effect, if_source) in &def.on_apply {
            if if_source.matches(&spec.source_tags) {
                self.chain(target, spec, &[*effect]);
            }
        }
    }
}
