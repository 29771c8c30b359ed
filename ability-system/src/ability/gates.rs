//! Whether an ability may start.

use super::commit::Payer;
use super::{Holder, Launch, Spec, Terms};
use crate::effect::Activator;
use crate::formula::{Input, is_true};
use crate::{
    AbilityDefinition, AbilitySpec, AbilitySystem, ActivationError, ActorId, ActorView,
    CallerValues, EffectContext, Host, Instancing, MOST_PER_ACTOR,
};

/// What [`Behavior::check`](crate::Behavior::check) can see.
#[derive(Debug)]
pub struct ActivationAttempt<'a> {
    spec: AbilitySpec<'a>,
    terms: &'a Terms,
    targets: &'a [ActorId],
}

impl<'a> ActivationAttempt<'a> {
    /// The actor that would run it.
    pub fn actor(&self) -> ActorView<'a> {
        self.spec.actor
    }

    /// Every actor, to read.
    pub fn system(&self) -> &'a AbilitySystem {
        self.spec.actor.system
    }

    /// The spec that would start, with its level, source object and variables.
    pub fn spec(&self) -> AbilitySpec<'a> {
        self.spec
    }

    /// Its targets, each once.
    pub fn targets(&self) -> &'a [ActorId] {
        self.targets
    }

    /// Its caller values. For an item's ability, the item's counters are among them.
    pub fn values(&self) -> &'a CallerValues {
        &self.terms.values
    }

    /// The context that its effects would get, with the activation's location and payload.
    pub fn context(&self) -> &'a EffectContext {
        &self.terms.context
    }
}

impl ActorView<'_> {
    /// Makes the checks in the order that [`ActivationError`] lists them.
    pub(super) fn may_start(
        self,
        spec: &Spec,
        launch: &Launch<'_>,
        host: &dyn Host,
    ) -> Result<(), ActivationError> {
        let def = &self.catalog().abilities()[spec.ability];
        let abilities = &self.state.abilities;
        if !(def.while_dead || launch.reaches_the_dead) && self.is_dead() {
            return Err(ActivationError::Dead);
        }
        let runs_alone = def.instancing == Instancing::PerActor || spec.holder == Holder::Once;
        if runs_alone && abilities.is_running(spec.serial) {
            return Err(ActivationError::AlreadyActive);
        }
        if self.blocks(def) {
            return Err(ActivationError::Blocked);
        }
        let overlaid;
        let terms = if launch.changes(&spec.terms) {
            overlaid = launch.over(&spec.terms);
            &overlaid
        } else {
            &spec.terms
        };
        let targets = &launch.targets[..];
        if !self.meets_conditions(def, terms) {
            return Err(ActivationError::Requirements);
        }
        if let Some(behavior) = &def.behavior {
            let attempt = ActivationAttempt {
                spec: AbilitySpec { actor: self, state: spec },
                terms,
                targets,
            };
            behavior.check(&attempt).map_err(|reason| ActivationError::Custom { reason })?;
        }
        let activator = Activator {
            actor: self.id(),
            ability: spec.ability,
            run: Activator::NONE,
            spec: spec.serial,
            holder: spec.holder,
        };
        let payer = Payer { actor: self, terms, activator };
        let random = &mut self.system.random.clone();
        payer.price(def.cast_time, launch.early_by, random, host, None)?;
        payer.may_aim(def, targets)?;
        if abilities.runs.len() >= MOST_PER_ACTOR {
            return Err(ActivationError::TooMany);
        }
        Ok(())
    }

    fn blocks(self, ability: &AbilityDefinition) -> bool {
        let catalog = self.catalog();
        let by_runs =
            self.state.abilities.all_running().map(|run| &catalog.abilities()[run.ability].blocks);
        let wards = self.state.effects.wards_in_force();
        let by_effects =
            wards.map(|active| &catalog.effects()[active.spec.effect].blocks_abilities);
        let may_block =
            !self.state.abilities.runs.is_empty() || !self.state.effects.wards.is_empty();
        (may_block && !ability.tags.is_empty())
            && by_runs.chain(by_effects).any(|blocked| ability.tags.has_any(blocked))
    }

    fn meets_conditions(self, def: &AbilityDefinition, terms: &Terms) -> bool {
        let other = |input| match input {
            Input::Level => Some(terms.level),
            _ => terms.values.get(input.value()?),
        };
        let formula = def.activate_if.formula.as_ref();
        def.activate_if.tags.matches(&self)
            && formula.is_none_or(|formula| is_true(formula.evaluate_for(Some(self.state), other)))
            && (def.cancel_if.is_empty() || !def.cancel_if.matches(&self))
    }
}

impl Payer<'_> {
    /// The checks on its targets and its effects.
    fn may_aim(self, def: &AbilityDefinition, targets: &[ActorId]) -> Result<(), ActivationError> {
        let (system, catalog) = (self.actor.system, self.actor.catalog());
        if targets.is_empty() && def.needs_target {
            return Err(ActivationError::NoTarget);
        }
        if let Some(most) = def.max_targets.filter(|&most| targets.len() > most as usize) {
            return Err(ActivationError::TooManyTargets { most });
        }
        if def.needs_values
            && let Some(name) = def
                .own_effects()
                .find_map(|it| catalog.effects()[it].first_missing(&self.terms.values))
        {
            let name = catalog.value_names().name(name).into();
            return Err(ActivationError::MissingCallerValue { name });
        }
        let refuses_all = |&target: &ActorId| {
            let Ok(target) = system.actor(target) else { return true };
            def.target_effects.iter().all(|&effect| {
                target.is_sure_to_refuse(&system.spec_on_terms(
                    effect,
                    self.terms,
                    Some(self.activator),
                ))
            })
        };
        if def.needs_effect && !targets.is_empty() && targets.iter().all(refuses_all) {
            return Err(ActivationError::NoEffect);
        }
        Ok(())
    }
}
