//! Trades between two owners. Offered piles stay where they are until both sides have accepted.

mod review;
mod save;
mod view;

use std::collections::BTreeMap;

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorId};
use inventory_core::__private::{Follow, Parcel};
use inventory_core::{ContainerId, ItemId, ItemView, OwnerId, Refusal};
use review::Likeness;
use rustc_hash::FxHashMap;
pub use save::{SavedTrade, SendTrades};
pub use view::{TradeVersion, TradeView};

use crate::{DealError, Dealt, LinkedInventory, owner_of};

#[derive(Clone, Debug, Default)]
pub(crate) struct Trades {
    /// Both sides of each open trade.
    sides: BTreeMap<OwnerId, Side>,
    /// Each offered pile and each pile inside one, with its side. It is derived.
    covered: FxHashMap<ItemId, OwnerId>,
    /// How many trades have ever been opened.
    pub(crate) opened: u64,
}

#[derive(Clone, Debug)]
struct Side {
    /// Which of all trades this is.
    number: u64,
    partner: OwnerId,
    /// Where it receives. A replica is not told that of the other side.
    into: Option<ContainerId>,
    offers: Vec<Offer>,
    /// How often its offer has changed.
    revision: u64,
    has_accepted: bool,
}

#[derive(Clone, Debug)]
struct Offer {
    item: ItemId,
    units: u32,
    /// The pile as the other side has seen it. It is derived.
    seen: Likeness,
}

impl Trades {
    #[inline]
    pub(crate) fn are_open(&self) -> bool {
        !self.sides.is_empty()
    }

    /// Whether a pile is offered, or lies inside one that is.
    pub(crate) fn covers(&self, item: ItemId) -> bool {
        self.covered.contains_key(&item)
    }

    pub(crate) fn partner(&self, owner: OwnerId) -> Option<OwnerId> {
        Some(self.sides.get(&owner)?.partner)
    }

    /// A copy of the trades of these owners.
    pub(crate) fn fork(&self, owners: &[OwnerId]) -> Self {
        let mut fork = Self { opened: self.opened, ..Self::default() };
        for owner in owners.iter().flat_map(|&owner| [Some(owner), self.partner(owner)]).flatten() {
            self.sides.get(&owner).into_iter().for_each(|side| fork.put(owner, side.clone()));
        }
        fork
    }

    fn put(&mut self, owner: OwnerId, side: Side) {
        self.covered
            .extend(side.offers.iter().flat_map(|it| it.seen.ids()).map(|item| (item, owner)));
        self.sides.insert(owner, side);
    }

    fn take(&mut self, owner: OwnerId) -> Option<Side> {
        let side = self.sides.remove(&owner)?;
        for item in side.offers.iter().flat_map(|offer| offer.seen.ids()) {
            // It may have gone into another offer meanwhile.
            if self.covered.get(&item) == Some(&owner) {
                self.covered.remove(&item);
            }
        }
        Some(side)
    }
}

impl LinkedInventory {
    pub(crate) fn open_trade(
        &mut self,
        first: ContainerId,
        second: ContainerId,
    ) -> Result<(), DealError> {
        let owners = [self.find(first)?.owner(), self.find(second)?.owner()];
        if owners[0] == owners[1] {
            return Err(DealError::SameHands);
        } else if owners.iter().any(|owner| self.trades.sides.contains_key(owner)) {
            return Err(DealError::Busy);
        }
        self.trades.opened = self.trades.opened.wrapping_add(1);
        for (owner, partner, into) in
            [(owners[0], owners[1], first), (owners[1], owners[0], second)]
        {
            let (number, into) = (self.trades.opened, Some(into));
            self.trades.put(
                owner,
                Side {
                    number,
                    partner,
                    into,
                    offers: Vec::new(),
                    revision: 0,
                    has_accepted: false,
                },
            );
        }
        self.publish(owners[0]);
        Ok(())
    }

    /// Ends an owner's trade, if it is in one.
    pub(crate) fn end_trade(&mut self, owner: OwnerId) -> Option<()> {
        self.publish(owner);
        let side = self.trades.take(owner)?;
        self.trades.take(side.partner).map(drop)
    }

    pub(crate) fn offer(&mut self, item: ItemId, units: Option<u64>) -> Result<(), DealError> {
        let (pile, side) = self.traded_pile(item)?;
        let units = u32::try_from(units.unwrap_or(pile.units().into())).ok();
        let units = units.filter(|it| (1..=pile.units()).contains(it)).ok_or(Refusal::BadAmount)?;
        let mut offers = Vec::from_iter(side.offers.iter().map(|offer| (offer.item, offer.units)));
        match offers.iter_mut().find(|offer| offer.0 == item) {
            Some(offer) => offer.1 = units,
            None => offers.push((item, units)),
        }
        self.set_offers(pile.owner(), offers);
        Ok(())
    }

    /// A pile that is not offered stays so.
    pub(crate) fn withdraw(&mut self, item: ItemId) -> Result<(), DealError> {
        let (pile, side) = self.traded_pile(item)?;
        let others = side.offers.iter().filter(|offer| offer.item != item);
        self.set_offers(pile.owner(), others.map(|offer| (offer.item, offer.units)).collect());
        Ok(())
    }

    fn traded_pile(&self, item: ItemId) -> Result<(ItemView<'_>, &Side), DealError> {
        let pile = self.inventory.item(item).ok_or(Refusal::NoSuchItem)?;
        Ok((pile, self.trades.sides.get(&pile.owner()).ok_or(DealError::NoTrade)?))
    }

    pub(crate) fn accept(
        &mut self,
        system: &mut AbilitySystem,
        actor: ActorId,
        seen: Option<TradeVersion>,
    ) -> Result<Dealt, DealError> {
        system.actor(actor)?;
        let owner = owner_of(actor);
        let trade = self.trade(actor).ok_or(DealError::NoTrade)?;
        if seen.is_some_and(|seen| seen != trade.version()) {
            return Err(DealError::StaleOffer);
        }
        // A replica leaves the exchange to the server, since it does not see the other side's room.
        if !trade.partner().has_accepted() || self.is_replica {
            self.trades.sides.entry(owner).and_modify(|side| side.has_accepted = true);
            self.publish(owner);
            return Ok(Dealt::default());
        }
        let mut parcels = self.parcels(trade.partner())?;
        let received = parcels.len();
        parcels.extend(self.parcels(trade)?);
        let receipt = self.change(system, |inventory, lent| inventory.exchange(&parcels, lent))?;
        self.end_trade(owner);
        system.reconcile(self);
        let items = (0..received).filter_map(|at| receipt.item(at)).collect();
        Ok(Dealt { items, total: 0, receipt })
    }

    /// What one side sends to the other.
    fn parcels(&self, from: TradeView<'_>) -> Result<Vec<Parcel>, DealError> {
        let into = from.partner().receives_into().and_then(|into| self.inventory.container(into));
        let into = into
            .filter(|it| it.owner() == owner_of(from.partner().actor()))
            .ok_or(Refusal::NoSuchContainer)?;
        if into.id().host().is_some_and(|host| self.trades.covers(host)) {
            return Err(DealError::SameHands);
        }
        Ok(from.offers().map(|(item, units)| Parcel { item, units, to: into.id() }).collect())
    }

    /// Lets whatever follows the owners' versions, such as a server, see that a trade has changed.
    fn publish(&mut self, owner: OwnerId) {
        if let Some(partner) = self.trades.partner(owner) {
            [owner, partner].into_iter().for_each(|owner| self.inventory.advance_version(owner));
        }
    }
}
