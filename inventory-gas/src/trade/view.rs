//! A trade, to read.

use ability_system::ActorId;
use definition_kit::json::Whole;
use inventory_core::{ContainerId, ItemId, OwnerId};
use serde::{Deserialize, Serialize};

use super::{Side, Trades};
use crate::{LinkedInventory, actor_of, owner_of};

/// One side of an open trade.
#[derive(Clone, Copy, Debug)]
pub struct TradeView<'a> {
    trades: &'a Trades,
    owner: OwnerId,
}

/// Stands for both offers of one trade, as they were at some time. The default is that of no trade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TradeVersion([Whole; 4]);

impl<'a> TradeView<'a> {
    fn side(self) -> &'a Side {
        &self.trades.sides[&self.owner]
    }

    /// Whose side it is.
    pub fn actor(self) -> ActorId {
        actor_of(self.owner)
    }

    /// The other side.
    pub fn partner(self) -> Self {
        Self { owner: self.side().partner, ..self }
    }

    /// Each pile that it offers, with how many units, in the order that they were offered.
    pub fn offers(self) -> impl Iterator<Item = (ItemId, u32)> + 'a {
        self.side().offers.iter().map(|offer| (offer.item, offer.units))
    }

    /// Whether it has accepted the offers as they are.
    pub fn has_accepted(self) -> bool {
        self.side().has_accepted
    }

    /// The container that it receives into. A client is not told that of the other side.
    pub fn receives_into(self) -> Option<ContainerId> {
        self.side().into
    }

    /// It is the same from both sides, and differs after any change to either offer.
    pub fn version(self) -> TradeVersion {
        let (own, other) = (self.side(), self.partner().side());
        let (first, second) = if self.owner < own.partner { (own, other) } else { (other, own) };
        TradeVersion(
            [own.number, first.revision, second.revision, digest([first, second])].map(Whole),
        )
    }
}

/// Sums up the items and units that are offered, the same on every platform. A replica counts the
/// revisions that it predicts, and the server may reach the same count with another offer. Ids are
/// left out, since a predicted pile has a stand-in.
fn digest(sides: [&Side; 2]) -> u64 {
    let numbers = sides.into_iter().flat_map(|side| {
        let offers = side.offers.iter();
        let each = offers.flat_map(|it| it.seen.name().bytes().map(u32::from).chain([0, it.units]));
        each.chain([u32::MAX])
    });
    // FNV-1a, a number at a time.
    numbers
        .fold(0xcbf2_9ce4_8422_2325, |sum, it| (sum ^ u64::from(it)).wrapping_mul(0x100_0000_01b3))
}

impl LinkedInventory {
    /// An actor's side of the trade that it is in.
    pub fn trade(&self, actor: ActorId) -> Option<TradeView<'_>> {
        let owner = owner_of(actor);
        self.trades.sides.contains_key(&owner).then_some(TradeView { trades: &self.trades, owner })
    }
}
