//! Turning a craft into a transaction.

use ability_system::AbilitySystem;
use definition_kit::Random;
use gameplay_tags::TagQuery;
use inventory_core::{Refusal, Transaction};

use super::workbench::MOST_TIMES;
use super::{Craft, DealError, Plan};
use crate::LinkedInventory;

impl LinkedInventory {
    pub(super) fn plan_craft(
        &self,
        system: &AbilitySystem,
        craft: &Craft,
        random: &mut Random,
    ) -> Result<Plan, DealError> {
        let (owner, times) = (self.find(craft.into)?.owner(), craft.times);
        let (_, recipe) = self.catalog.recipes().find(craft.recipe.key())?;
        let on = craft.on.and_then(|on| self.inventory.item(on));
        let suits = |query: &TagQuery| {
            on.and_then(|it| it.definition()).is_some_and(|it| query.matches(it.tags()))
        };
        if times == 0 {
            return Err(Refusal::BadAmount.into());
        } else if !recipe.craft_if.holds(self.actor_of(system, owner)) {
            return Err(DealError::Requirements);
        } else if let Some(other) = on.filter(|on| on.owner() != owner) {
            return Err(DealError::NotOwn(other.id()));
        } else if !recipe.on.as_ref().is_none_or(suits) {
            return Err(DealError::NoSubject);
        }

        let mut bench = self.workbench_spending(system, craft.into, &craft.spend)?;
        bench
            .holdings
            .piles
            .iter_mut()
            .filter(|it| Some(it.item.id()) == craft.on)
            .for_each(|it| it.spare = 0);
        let paid = bench.pay_or_blame(recipe, times).map_err(DealError::MissingItems)?;
        let bill = bench.bill(recipe, times, random)?;
        if times > MOST_TIMES && !recipe.changes.is_empty() {
            return Err(Refusal::BadAmount.into());
        }

        let (id, mut transaction) =
            (|at: usize| bench.holdings.piles[at].item.id(), Transaction::new());
        for (at, units) in paid.spent {
            transaction = transaction.destroy_units(id(at), units.into());
        }
        for (at, tool) in paid.tools.into_iter().zip(&recipe.tools) {
            for &(counter, amount) in tool.wear.iter().filter(|wear| wear.1 > 0) {
                transaction =
                    transaction.add_counter(id(at), counter, -i64::from(amount) * times as i64);
            }
        }
        let changes =
            recipe.changes.iter().cycle().take(recipe.changes.len().saturating_mul(times as usize));
        let transaction = changes
            .zip(craft.on.into_iter().cycle())
            .fold(transaction, |so_far, (change, on)| change.add_to(so_far, on));
        let rolled = recipe.gives.roll(
            &self.catalog,
            bench.actor,
            times,
            (!self.is_replica).then_some(random),
        )?;
        let first_gain = transaction.len();
        Ok(Plan {
            transaction: recipe.gives.add_to(transaction, craft.into, times, rolled),
            first_gain,
            bill,
            total: 0,
        })
    }
}
