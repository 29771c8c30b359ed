//! Paying for an ability: its cost, its cooldown, and what its item gives up.

use super::{Holder, Terms, cooldown};
use crate::__private::{Claim, Hosted};
use crate::attribute::Writing;
use crate::catalog::{Cost, Magnitude, Modifier};
use crate::code::Outputs;
use crate::effect::{self, Activator, Applied, Executing};
use crate::id::Serial;
use crate::step::Step;
use crate::time::Nanos;
use crate::timer::Phase;
use crate::{
    AbilitySystem, ActivationError, ActorEvent, ActorId, ActorView, AttributeId, EffectId,
    EffectSpec, Host, Op, RunEvent, RunHandle, attribute, grant, in_place, rounding,
};
use definition_kit::Random;

#[derive(Debug)]
pub(super) struct Payment {
    spec: EffectSpec,
    modifiers: Outputs,
    /// The first attribute that cannot pay.
    pub(super) shortfall: Option<AttributeId>,
}

#[inline]
fn claim(actor: ActorId, holder: Holder, terms: &Terms) -> Option<Claim<'_>> {
    let Holder::Grant(index) = holder else { return None };
    Some(Claim { actor, source_object: terms.context.source_object()?, index })
}

/// An actor that uses an ability, on some terms.
#[derive(Clone, Copy)]
pub(super) struct Payer<'a> {
    pub(super) actor: ActorView<'a>,
    pub(super) terms: &'a Terms,
    pub(super) activator: Activator,
}

impl Payer<'_> {
    /// Checks the cooldown, the cost and the item's cost. It also checks that the `cast_time`, if
    /// that is still to come, is a number.
    ///
    /// A caller that goes on to pay gives a place for the `payment`, which is too large to return. This gives the cooldown's length.
    /// That is NaN if there is none, or if a replica cannot know it.
    pub(super) fn price(
        self,
        cast_time: Option<EffectId>,
        early_by: Nanos,
        random: &mut Random,
        host: &dyn Host,
        payment: Option<&mut Option<Payment>>,
    ) -> Result<f64, ActivationError> {
        let (actor, def) = (self.actor, &self.actor.catalog().abilities()[self.activator.ability]);
        let claim = claim(actor.id(), self.activator.holder, self.terms);
        actor.require_host(host)?;
        if actor.cooldown_tags(def).next().is_some() && actor.owed(def, early_by) == 0 {
            return Err(ActivationError::Cooldown { remaining: actor.wait_for(def) });
        }
        if let Some(effect) = cast_time {
            self.length_of(effect, random)?;
        }
        let shortfall = match (def.cost, payment) {
            (None, _) => None,
            (Some(cost), Some(place)) => self.payment(cost, random, place)?.shortfall,
            (Some(cost), None) if actor.catalog().effects()[cost.effect()].is_plain_price() => {
                add_up(actor, cost, (None, 1.0), random, None, &mut Outputs::new())?
            }
            (Some(cost), None) => self.shortfall(cost, random)?,
        };
        let cooldown = match def.cooldown {
            Some(effect) => self.length_of(effect, &mut random.clone())?,
            None => f64::NAN,
        };
        if let Some(attribute) = shortfall {
            return Err(ActivationError::Cost { attribute });
        }
        if claim.is_some_and(|claim| !host.can_pay(actor.system, &claim)) {
            return Err(ActivationError::ItemCost);
        }
        Ok(cooldown)
    }

    /// The seconds or events of a cooldown or a cast. NaN if there are none.
    #[inline(always)]
    pub(super) fn length_of(
        self,
        effect: EffectId,
        random: &mut Random,
    ) -> Result<f64, ActivationError> {
        match self.actor.catalog().effects()[effect].span(Phase::Expiry).map(|it| it.magnitude()) {
            None => Ok(f64::NAN),
            Some(&Magnitude::Constant(length)) => Ok(length),
            Some(length) => {
                let mut spec = self.own_spec(effect);
                self.prepare(&mut spec, random)?;
                work_out(self.actor, &spec, length, random)
            }
        }
    }

    /// Works out a cost, in the empty `place` that it is given.
    #[inline(always)]
    pub(super) fn payment<'p>(
        self,
        cost: Cost,
        random: &mut Random,
        place: &'p mut Option<Payment>,
    ) -> Result<&'p Payment, ActivationError> {
        let payment = in_place::fill(place, Payment::new(self.own_spec(cost.effect())));
        self.prepare(&mut payment.spec, random)?;
        payment.work_out(self.actor, cost, 1.0, random)?;
        Ok(payment)
    }

    #[inline(never)]
    fn shortfall(
        self,
        cost: Cost,
        random: &mut Random,
    ) -> Result<Option<AttributeId>, ActivationError> {
        Ok(self.payment(cost, random, &mut None)?.shortfall)
    }

    #[inline(always)]
    fn own_spec(self, effect: EffectId) -> EffectSpec {
        self.actor.system.bare_spec(effect, self.terms, Some(self.activator))
    }

    /// Makes a spec ready to be applied to the actor itself, with no checks.
    #[inline(always)]
    fn prepare(self, spec: &mut EffectSpec, random: &mut Random) -> Result<(), ActivationError> {
        let def = &self.actor.catalog().effects()[spec.effect];
        self.actor.system.capture_source(spec);
        spec.capture_target(def, self.actor);
        let rolled = self.actor.roll_values(def, spec, random);
        rolled.or(self.actor.is_replica().then_some(())).ok_or(ActivationError::BadPrice)
    }
}

impl Payment {
    /// A payment that has yet to be worked out.
    #[inline(always)]
    pub(super) fn new(spec: EffectSpec) -> Self {
        Self { spec, modifiers: Outputs::new(), shortfall: None }
    }

    /// It falls short unless it leaves every base at or above its minimum, or 0 where it has none.
    /// What it adds or takes counts so many `times`.
    #[inline(always)]
    pub(super) fn work_out(
        &mut self,
        actor: ActorView<'_>,
        cost: Cost,
        times: f64,
        random: &mut Random,
    ) -> Result<(), ActivationError> {
        // Each modifier sees the results of those before it. If any reads an attribute, they are
        // tried on a copy of the actor.
        let written = &actor.catalog().effects()[cost.effect()].modifiers;
        if written.iter().skip(1).all(|modifier| modifier.live_reads.is_empty()) {
            self.shortfall =
                add_up(actor, cost, (Some(&self.spec), times), random, None, &mut self.modifiers)?;
            return Ok(());
        }
        self.try_out(actor, cost, times, random)
    }

    #[cold]
    fn try_out(
        &mut self,
        actor: ActorView<'_>,
        cost: Cost,
        times: f64,
        random: &mut Random,
    ) -> Result<(), ActivationError> {
        let (mut copied, start) = (vec![actor.id()], random.clone());
        loop {
            let mut trial = actor.system.fork(&copied);
            let terms = (Some(&self.spec), times);
            let shortfall =
                add_up(actor, cost, terms, random, Some(&mut trial), &mut self.modifiers);
            if !actor.system.widen(&mut copied, &trial) {
                return shortfall.map(|shortfall| self.shortfall = shortfall);
            }
            (self.modifiers, *random) = (Outputs::new(), start.clone());
        }
    }
}

/// Works out the `modifiers` of a cost, and returns the first attribute that cannot pay. Only a cost
/// of plain numbers can do without a spec.
#[inline(always)]
fn add_up(
    actor: ActorView<'_>,
    cost: Cost,
    (spec, times): (Option<&EffectSpec>, f64),
    random: &mut Random,
    mut trial: Option<&mut AbilitySystem>,
    modifiers: &mut Outputs,
) -> Result<Option<AttributeId>, ActivationError> {
    let (id, attributes) = (actor.id(), actor.catalog().attributes());
    let mut shortfall = None;
    for &Modifier { attribute, op, ref magnitude, .. } in
        &actor.catalog().effects()[cost.effect()].modifiers
    {
        if !actor.state.role.knows(&attributes[attribute]) {
            continue;
        }
        let system = trial.as_deref().unwrap_or(actor.system);
        let view = ActorView { system, state: &system.actors[id] };
        let mut value = match spec {
            Some(spec) => work_out(view, spec, magnitude, random)?,
            None => magnitude.constant().unwrap_or(f64::NAN),
        };
        if matches!(op, Op::AddBase | Op::AddFinal) {
            value = (value * times).clamp(f64::MIN, f64::MAX);
        }
        if let Cost::Amounts(_) = cost {
            value = if value < 0.0 { 0.0 } else { -value };
        }
        let Some(cell) = actor.state.attributes.present(attribute) else {
            shortfall.get_or_insert(attribute);
            continue;
        };

        let so_far = modifiers.iter().filter(|modifier| modifier.0 == attribute);
        let before = so_far.fold(cell.base, |base, it| attribute::execute(base, it.1, it.2, 1));
        let left = attribute::execute(before, op, value, 1);
        let min = view.state.attributes.base_bounds(&attributes[attribute]).min();
        if left < min.unwrap_or(0.0) - rounding::margin(before) {
            shortfall.get_or_insert(attribute);
        } else if min.is_none()
            && op == Op::AddBase
            && rounding::snap(before, left, Some(0.0), None) != left
        {
            // There is no `min` for the base to snap to, so the cost is exactly what is there.
            value = -before;
        }
        modifiers.push((attribute, op, value));
        if let Some(system) = trial.as_deref_mut().filter(|_| shortfall.is_none()) {
            let mut step = Step { catalog: actor.catalog(), system, host: &mut () };
            let left = attribute::execute(before, op, value, 1);
            attribute::write_base(&mut step, id, attribute, Writing::Executed, |_| left);
        }
    }
    Ok(shortfall)
}

/// Works out a part of a price, which must be a finite number. A replica gets NaN for one that
/// rolls or reads what it cannot see, and leaves the verdict to the server.
#[inline(always)]
fn work_out(
    actor: ActorView<'_>,
    spec: &EffectSpec,
    magnitude: &Magnitude,
    random: &mut Random,
) -> Result<f64, ActivationError> {
    match actor.calculate(spec, magnitude, random) {
        value if value.is_finite() => Ok(value),
        _ if is_known(actor, spec, magnitude) => Err(ActivationError::BadPrice),
        _ => Ok(f64::NAN),
    }
}

#[cold]
fn is_known(actor: ActorView<'_>, spec: &EffectSpec, magnitude: &Magnitude) -> bool {
    magnitude.inputs().into_iter().all(|input| actor.knows(input, spec))
}

/// Checks the cooldown, the cost and the item's cost again, and pays all of them or none.
pub(super) fn commit(
    step: &mut Step<'_>,
    actor: ActorId,
    serial: Serial,
) -> Result<(), ActivationError> {
    let run = step.system.actors[actor].abilities.running(serial).ok_or(ActivationError::Over)?;
    let (terms, activator) = (run.terms.clone(), run.activator(actor));
    commit_on(step, &terms, activator)
}

/// The same for a caller that has a copy of the run's terms.
pub(super) fn commit_on(
    step: &mut Step<'_>,
    terms: &Terms,
    activator @ Activator { actor, ability, run: serial, holder, .. }: Activator,
) -> Result<(), ActivationError> {
    let def = &step.catalog.abilities()[ability];
    let event = RunEvent { actor, ability, run: RunHandle { actor, serial } };
    let mut random = step.system.random.clone();
    let payer = Payer { actor: step.view(actor), terms, activator };
    let early_by = step.system.scratch.early_by(serial);
    let mut payment = None;
    let length = payer.price(None, early_by, &mut random, step.host, Some(&mut payment))?;
    let owed = step.view(actor).owed(def, early_by);
    // The host goes first, as the only one that could still say no.
    if let Some(claim) = claim(actor, holder, terms) {
        if !step.host.pay(step.system, &claim, &mut random) {
            return Err(ActivationError::ItemCost);
        }
        step.system.scratch.todo.grants.paid.push(event.run);
        step.system.scratch.todo.grants.host_changed = true;
    }
    step.system.random = random;

    payment.iter().for_each(|payment| pay(step, actor, payment));
    if let Some(effect) = def.cooldown {
        let start = |step: &mut Step<'_>| cooldown::start(step, effect, terms, activator, length);
        if owed == 0 {
            start(step)
        } else {
            cooldown::start_early(step, actor, effect, owed, start)
        }
    }
    step.emit_to_owners(ActorEvent::AbilityCommitted(event));
    Ok(())
}

pub(super) fn pay(step: &mut Step<'_>, actor: ActorId, Payment { spec, modifiers, .. }: &Payment) {
    effect::announce(step, spec.event(actor, None), spec);
    let def = &step.catalog.effects()[spec.effect];
    Executing::of_instant(actor, spec).run_these(step, def, modifiers);
    step.catch_up();
    if def.acts_on_application() {
        effect::react_to_application(step, actor, spec, Applied::Instant);
    }
}

/// Reconciles grants after the host has paid for a run.
pub(super) fn reconcile_payment(step: &mut Step<'_>, actor: ActorId, serial: Serial) {
    let Some(at) = step
        .system
        .scratch
        .todo
        .grants
        .paid
        .iter()
        .position(|&run| run == RunHandle { actor, serial })
    else {
        return;
    };
    // An outer run that has paid is still applying its effects, and will reconcile for both.
    if at == 0 {
        grant::reconcile(step);
    }
}
