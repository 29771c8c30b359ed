//! Crafting, buying, selling and trading, as data.

mod craft;
mod error;
mod holdings;
mod matching;
mod named;
mod parts;
mod request;
mod shop;
mod workbench;

use ability_system::__private::{Bill, Hosted};
use ability_system::{AbilitySystem, ActorId};
use definition_kit::Random;
use definition_kit::json::{self, is_default};
pub use error::{DealError, Shortage};
use inventory_core::{
    ContainerId, ContainerView, ItemId, Receipt, Refusal, Transaction, TransactionError,
};
pub use named::NamedDeal;
pub use request::{Craft, Purchase, Sale, Ware};
use serde::{Deserialize, Serialize};
pub use workbench::Workbench;

use crate::{LinkedInventory, TradeVersion, owner_of};

/// A craft, a purchase, a sale or a step of a trade. Each is all or nothing. A [`Craft`], a
/// [`Purchase`] and a [`Sale`] convert into one.
///
/// The type parameter says how it refers to a container. It differs from the default only in a
/// [`NamedDeal`], the form that serde can write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Deal<Container = ContainerId> {
    /// Follows a recipe.
    Craft(Craft<Container>),
    /// Buys from a shop.
    Buy(Purchase<Container>),
    /// Sells to a shop.
    Sell(Sale<Container>),
    /// Opens a trade between the owners of two containers, each of which receives into its own.
    Trade(Container, Container),
    /// See [`Deal::offer`].
    #[non_exhaustive]
    Offer {
        /// The pile.
        item: ItemId,
        /// How many of its units, or `None` for all that it has now.
        #[serde(default, skip_serializing_if = "is_default", with = "json::optional_whole")]
        units: Option<u64>,
    },
    /// Takes a pile out of its owner's offer.
    Withdraw(ItemId),
    /// See [`Deal::accept`].
    #[non_exhaustive]
    Accept {
        /// The side that accepts.
        actor: ActorId,
        /// The offers that it has seen. A replica fills this in.
        #[serde(default, skip_serializing_if = "is_default")]
        seen: Option<TradeVersion>,
    },
    /// Ends an actor's trade.
    Decline(ActorId),
}

impl<Container> Deal<Container> {
    /// Puts a whole pile into its owner's offer. It stays where it is.
    pub fn offer(item: ItemId) -> Self {
        Self::Offer { item, units: None }
    }

    /// Offers some units of a pile, in place of however many were offered.
    pub fn offer_units(item: ItemId, units: u64) -> Self {
        Self::Offer { item, units: Some(units) }
    }

    /// Accepts the offers as they are. The second acceptance exchanges them, and ends the trade.
    pub fn accept(actor: ActorId) -> Self {
        Self::Accept { actor, seen: None }
    }

    /// Accepts only if the offers are still those of this [version](crate::TradeView::version).
    pub fn accept_seen(actor: ActorId, seen: TradeVersion) -> Self {
        Self::Accept { actor, seen: Some(seen) }
    }
}

/// What a [`Deal`] has done.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Dealt {
    /// The piles that got something: one for each thing that was made, bought, paid out or traded.
    pub items: Vec<ItemId>,
    /// What a purchase cost, or a sale earned.
    pub total: u64,
    /// That of its transaction.
    pub receipt: Receipt,
}

/// A deal that has been worked out, and has changed nothing yet.
struct Plan {
    transaction: Transaction,
    /// The number of the first operation that brings the customer something.
    first_gain: usize,
    bill: Option<Bill>,
    total: u64,
}

impl LinkedInventory {
    /// Carries out a deal, all of it or none, and brings grants in line with it as one change.
    pub fn deal(&mut self, system: &mut AbilitySystem, deal: &Deal) -> Result<Dealt, DealError> {
        let mut random = system.next_numbers();
        let plan = match *deal {
            Deal::Craft(ref craft) => self.plan_craft(system, craft, &mut random)?,
            Deal::Buy(ref purchase) => self.plan_purchase(system, purchase)?,
            Deal::Sell(ref sale) => self.plan_sale(system, sale)?,
            Deal::Trade(first, second) => {
                return self.open_trade(first, second).map(|()| Dealt::default());
            }
            Deal::Offer { item, units } => {
                return self.offer(item, units).map(|()| Dealt::default());
            }
            Deal::Withdraw(item) => return self.withdraw(item).map(|()| Dealt::default()),
            Deal::Accept { actor, seen } => return self.accept(system, actor, seen),
            Deal::Decline(actor) => {
                system.actor(actor)?;
                return self
                    .end_trade(owner_of(actor))
                    .map(|()| Dealt::default())
                    .ok_or(DealError::NoTrade);
            }
        };
        self.carry_out(system, plan, random)
    }

    /// The items go first, as the only part that can still refuse.
    fn carry_out(
        &mut self,
        system: &mut AbilitySystem,
        plan: Plan,
        mut random: Random,
    ) -> Result<Dealt, DealError> {
        let Plan { transaction, first_gain, bill, total } = plan;
        let receipt = self.commit_rolling(system, &transaction, &mut random)?;
        *system.generator() = random;
        match bill {
            Some(bill) => bill.settle(system, self),
            None => system.reconcile(self),
        }
        let items = (first_gain..transaction.len()).filter_map(|at| receipt.item(at)).collect();
        Ok(Dealt { items, total, receipt })
    }

    pub(crate) fn find(
        &self,
        container: ContainerId,
    ) -> Result<ContainerView<'_>, TransactionError> {
        let host_is_gone = container.host().is_some_and(|host| self.inventory.item(host).is_none());
        let refusal = if host_is_gone { Refusal::NoSuchItem } else { Refusal::NoSuchContainer };
        self.inventory.container(container).ok_or_else(|| refusal.into())
    }
}
