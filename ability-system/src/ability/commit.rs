//! Paying for an ability: its cost, its cooldown, and what its item gives up.

use super::{Holder, Terms};
use crate::__private::{Claim, Hosted};
use crate::catalog::{Cost, Modifier};
use crate::code::Outputs;
use crate::effect::{self, Applied, Executing, Inputs, Moment};
use crate::id::Serial;
use crate::random::Random;
use crate::step::Step;
use crate::{
    AbilityDefinition, ActivationError, ActorEvent, ActorId, ActorView, EffectId, EffectSpec, Host,
    RunHandle, attribute, grant,
};

/// A cost, worked out in full before any of it is paid.
pub(super) struct Bill {
    spec: EffectSpec,
    modifiers: Outputs,
}

fn claim(actor: ActorId, holder: Holder, terms: &Terms) -> Option<Claim<'_>> {
    let Holder::Grant(index) = holder else { return None };
    Some(Claim { actor, source_object: terms.context.source_object()?, index })
}

impl ActorView<'_> {
    /// Checks the cooldown, the cost and the item's cost, and gives the bill.
    pub(super) fn price(
        self,
        def: &AbilityDefinition,
        holder: Holder,
        terms: &Terms,
        random: &mut Random,
        host: &dyn Host,
    ) -> Result<Option<Bill>, ActivationError> {
        self.require_host(host)?;
        let mut cooldown_tags =
            def.cooldown.iter().flat_map(|&id| &self.catalog().effects()[id].grants_tags);
        if cooldown_tags.any(|&tag| self.has_tag(tag)) {
            return Err(ActivationError::Cooldown { remaining: self.wait_for(def) });
        }
        let bill = def.cost.map(|cost| self.bill(cost, terms, random)).transpose()?;
        if claim(self.id(), holder, terms).is_some_and(|claim| !host.can_pay(self.system, &claim)) {
            return Err(ActivationError::ItemCost);
        }
        Ok(bill)
    }

    /// Refused unless paying leaves every base at or above its minimum, or 0 where it has none.
    fn bill(self, cost: Cost, terms: &Terms, random: &mut Random) -> Result<Bill, ActivationError> {
        let spec = self.own_spec(cost.effect, terms);
        let (id, attributes) = (self.id(), self.catalog().attributes());
        let written = &self.catalog().effects()[cost.effect].modifiers;
        // Each modifier sees the results of those before it. If any reads an attribute, they are
        // tried on a copy of the actor.
        let looks_back = written.iter().skip(1).any(|modifier| !modifier.live_reads.is_empty());
        let mut trial = looks_back.then(|| self.system.fork([id]));
        let mut modifiers = Outputs::new();
        for &Modifier { attribute, op, ref magnitude, .. } in written {
            if !self.state.role.knows(&attributes[attribute]) {
                continue;
            }
            let system = trial.as_ref().unwrap_or(self.system);
            let inputs = Inputs::new(system, &system.actors[id], &spec, Moment::OnTheSpot);
            modifiers.push((attribute, op, cost.sign * inputs.evaluate(magnitude, Some(random))));

            let so_far = modifiers.iter().filter(|modifier| modifier.0 == attribute);
            let base = self
                .state
                .attributes
                .present(attribute)
                .ok_or(ActivationError::Cost { attribute })?
                .base;
            let left =
                so_far.fold(base, |base, &(_, op, value)| attribute::execute(base, op, value, 1));
            if left < system.actors[id].attributes.bounds(&attributes[attribute]).min.unwrap_or(0.0)
            {
                return Err(ActivationError::Cost { attribute });
            }
            if let Some(system) = &mut trial {
                let mut step = Step { catalog: self.catalog(), system, host: &mut () };
                attribute::write_base(&mut step, id, attribute, |_| left);
            }
        }
        Ok(Bill { spec, modifiers })
    }

    /// A spec from the actor to itself, ready to be applied with no checks.
    fn own_spec(self, effect: EffectId, terms: &Terms) -> EffectSpec {
        let mut spec = self.system.spec_on_terms(effect, terms);
        spec.capture_target(&self.catalog().effects()[effect], self.state);
        spec
    }
}

/// Checks the cooldown, the cost and the item's cost again, and pays all of them or none.
pub(super) fn commit(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
) -> Result<(), ActivationError> {
    let run = step.system.actors[actor].abilities.running(serial).ok_or(ActivationError::Over)?;
    let (def, event) = (&step.catalog.abilities()[run.ability], run.event(actor));
    let (holder, terms) = (run.holder, run.terms.clone());
    let mut random = step.system.random.clone();
    let bill = step.view(actor).price(def, holder, &terms, &mut random, step.host)?;
    // The host goes first, as the only one that could still say no.
    if let Some(claim) = claim(actor, holder, &terms) {
        if !step.host.pay(step.system, &claim) {
            return Err(ActivationError::ItemCost);
        }
        step.system.scratch.grants.paid.push(event.run);
        step.system.scratch.grants.host_changed = true;
    }
    step.system.random = random;

    if let Some(Bill { spec, modifiers }) = bill {
        step.emit(ActorEvent::EffectApplied(spec.event(actor, None)));
        let mut executing = Executing::of_instant(actor, &spec);
        modifiers.into_iter().for_each(|modifier| executing.modify(step, modifier));
        executing.finish(step, &step.catalog.effects()[spec.effect]);
        effect::react_to_application(step, actor, &spec, Applied::Instant);
    }
    if let Some(cooldown) = def.cooldown {
        let spec = step.view(actor).own_spec(cooldown, &terms);
        // A cooldown that comes to nothing is over as it begins.
        let cooldown = &step.catalog.effects()[cooldown];
        if let Ok(duration) = effect::duration_of(step, actor, cooldown, &spec) {
            effect::apply_unchecked(step, actor, cooldown, &spec, duration);
        }
    }
    step.emit(ActorEvent::AbilityCommitted(event));
    Ok(())
}

/// Reconciles grants after the host has paid for a run.
pub(super) fn reconcile_payment(step: &mut Step<'_>, actor: ActorId, serial: Serial) {
    let Some(at) =
        step.system.scratch.grants.paid.iter().position(|&run| run == RunHandle { actor, serial })
    else {
        return;
    };
    // An outer run that has paid is still applying its effects, and will reconcile for both.
    if at == 0 {
        grant::reconcile(step);
    }
}
