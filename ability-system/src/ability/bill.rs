//! Paying a price of the host's from an actor's attributes.
//!
//! The host first works out the [`Bill`], which changes nothing. Then it changes its own state,
//! which is the last thing that can refuse. Then it settles the bill, which cannot fail.

use definition_kit::Random;

use super::Terms;
use super::commit::{Payment, pay};
use crate::actor::Actor;
use crate::catalog::{AMOUNT, Price};
use crate::effect::{Inputs, Moment};
use crate::step::Step;
use crate::timer::Phase;
use crate::{AbilitySystem, ActorId, ActorView, AttributeId, EffectSpec, Host, grant};

/// What an actor is to pay or to get.
#[derive(Debug)]
pub struct Bill {
    actor: ActorId,
    payment: Payment,
}

/// Why there is no bill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BillError {
    /// The actor has too little of this attribute, or no room in it, or lacks it.
    Cannot(AttributeId),
    /// There is no actor to pay a cost that names no attribute.
    NoPayer,
    /// An amount is not a finite number.
    NotFinite,
}

impl Price {
    fn payer<'a>(
        self,
        system: &AbilitySystem,
        actor: Option<ActorView<'a>>,
    ) -> Result<ActorView<'a>, BillError> {
        let first = system.catalog.effects()[self.0.effect()].modifiers.first();
        let error =
            first.map_or(BillError::NoPayer, |modifier| BillError::Cannot(modifier.attribute));
        actor.filter(|actor| actor.has_ability_system()).ok_or(error)
    }

    fn spec(self, actor: ActorView<'_>, amount: Option<f64>) -> EffectSpec {
        let (effect, mut terms) = (self.0.effect(), Terms::plain(actor.id()));
        terms.values.lenient = true;
        amount
            .into_iter()
            .for_each(|it| terms.values.set(actor.catalog().value_names().intern(AMOUNT), it));
        let mut spec = actor.system.spec_on_terms(effect, &terms, None);
        spec.capture_target(&actor.catalog().effects()[effect], actor);
        spec
    }

    fn payment(
        self,
        actor: ActorView<'_>,
        mut spec: EffectSpec,
        times: f64,
        random: &mut Random,
    ) -> Result<Payment, BillError> {
        let rolled = actor.roll_values(&actor.catalog().effects()[spec.effect], &mut spec, random);
        rolled.or(actor.is_replica().then_some(())).ok_or(BillError::NotFinite)?;
        let mut payment = Payment::new(spec);
        payment.work_out(actor, self.0, times, random).map_err(|_| BillError::NotFinite)?;
        Ok(payment)
    }

    /// The bill for a cost, so many times over. Without an actor, nothing can be paid.
    pub fn charge(
        self,
        system: &AbilitySystem,
        actor: Option<ActorView<'_>>,
        times: u64,
        random: &mut Random,
    ) -> Result<Bill, BillError> {
        let actor = self.payer(system, actor)?;
        let payment = self.payment(actor, self.spec(actor, None), times as f64, random)?;
        payment
            .shortfall
            .map_or(Ok(Bill { actor: actor.id(), payment }), |it| Err(BillError::Cannot(it)))
    }

    /// The bill that adds to a currency, or takes from it if `change` is negative. No money is lost
    /// to the attribute's maximum, nor to the precision of a float.
    pub fn exchange(
        self,
        system: &AbilitySystem,
        actor: Option<ActorView<'_>>,
        change: f64,
    ) -> Result<Bill, BillError> {
        let actor = self.payer(system, actor)?;
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let payment =
            self.payment(actor, self.spec(actor, Some(change + 0.0)), 1.0, &mut Random::new(0))?;
        let attribute = actor.catalog().effects()[self.0.effect()].modifiers[0].attribute;
        let def = &actor.catalog().attributes()[attribute];
        let is_possible = match actor.state.attributes.present(attribute) {
            None => !actor.state.role.knows(def),
            Some(_) if change <= 0.0 => {
                change == 0.0 || payment.shortfall.is_none() && -change <= EXACT
            }
            Some(cell) => {
                cell.base + change <= actor.state.attributes.base_bounds(def).max.min(EXACT)
            }
        };
        if is_possible {
            Ok(Bill { actor: actor.id(), payment })
        } else {
            Err(BillError::Cannot(attribute))
        }
    }

    /// The value of a factor for an actor. Without one, attributes read 0. `None` if this is a
    /// replica that cannot see what it reads.
    pub fn factor(self, system: &AbilitySystem, actor: Option<ActorView<'_>>) -> Option<f64> {
        let magnitude = system.catalog.effects()[self.0.effect()].span(Phase::Expiry)?.magnitude();
        let nobody = Actor::new(ActorId::new(u32::MAX, 0));
        let actor = actor.unwrap_or(ActorView { system, state: &nobody });
        let spec = self.spec(actor, None);
        let inputs = Inputs::new(system, actor.state, &spec, Moment::OnTheSpot);
        magnitude
            .inputs()
            .into_iter()
            .all(|it| actor.knows(it, &spec))
            .then(|| inputs.evaluate(magnitude, None))
    }

    /// How much a cost takes of each attribute, where that is a plain number.
    pub fn plain_amounts(self, catalog: &crate::AbilityCatalog) -> Vec<(AttributeId, Option<f64>)> {
        let modifiers = catalog.effects()[self.0.effect()].modifiers.iter();
        modifiers.map(|it| (it.attribute, self.0.taken(it.op, it.magnitude.constant()))).collect()
    }

    /// The value of a factor that is a plain number.
    pub fn constant(self, catalog: &crate::AbilityCatalog) -> Option<f64> {
        catalog.effects()[self.0.effect()].span(Phase::Expiry)?.magnitude().constant()
    }
}

impl Bill {
    /// Pays, and has the host reconcile, as one step.
    pub fn settle(self, system: &mut AbilitySystem, host: &mut dyn Host) {
        Step::run(system, host, |step| {
            pay(step, self.actor, &self.payment);
            grant::reconcile(step);
        });
    }
}
