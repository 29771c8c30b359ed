//! Trades in a save and on the wire.

use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{Inconsistent, Reader, Whole, Writer};
use inventory_core::__private::SavedHolder;
use inventory_core::{ItemId, OwnerId};

use super::Side;
use crate::{LinkedInventory, actor_of};

definition_kit::records! {
    /// An open trade.
    pub struct SavedTrade {
        number: Whole,
        first: SavedSide,
        second: SavedSide,
    }

    struct SavedSide {
        owner: Whole,
        into: Option<SavedHolder>,
        /// Each pile, with how many units.
        #[serde(default)]
        offers: Vec<(Whole, u32)>,
        #[serde(default)]
        revision: Whole,
        #[serde(default)]
        accepted: bool,
    }
}

impl SavedTrade {
    /// Its two owners.
    pub fn owners(&self) -> [OwnerId; 2] {
        [&self.first, &self.second].map(|side| OwnerId::new(side.owner.0))
    }

    /// Each side in words, with its owner.
    pub fn describe(&self) -> [(OwnerId, String); 2] {
        [(&self.first, &self.second), (&self.second, &self.first)].map(|(side, other)| {
            let offer = |&(item, units): &(Whole, u32)| format!("{} x{units}", ItemId::new(item.0));
            let offers = Vec::from_iter(side.offers.iter().map(offer)).join(", ");
            let text = format!(
                "trades with {}: offers {}, and has {}\n",
                actor_of(OwnerId::new(other.owner.0)),
                if offers.is_empty() { "nothing" } else { &offers },
                if side.accepted { "accepted" } else { "not accepted" },
            );
            (OwnerId::new(side.owner.0), text)
        })
    }
}

impl LinkedInventory {
    pub(crate) fn save_trades(&self, writer: &mut Writer) -> Vec<SavedTrade> {
        let firsts = self.trades.sides.iter().filter(|(owner, side)| **owner < side.partner);
        firsts.filter_map(|(&owner, _)| self.save_trade(owner, true, writer)).collect()
    }

    fn save_trade(
        &self,
        owner: OwnerId,
        is_whole: bool,
        writer: &mut Writer,
    ) -> Option<SavedTrade> {
        let own = self.trades.sides.get(&owner)?;
        let [first, second] =
            [(owner, true), (own.partner, is_whole)].map(|(owner, tells_into)| {
                let side = &self.trades.sides[&owner];
                SavedSide {
                    owner: Whole(owner.get()),
                    into: side
                        .into
                        .filter(|_| tells_into)
                        .map(|it| SavedHolder::of(it, self.inventory.catalog(), writer)),
                    offers: side.offers.iter().map(|it| (Whole(it.item.get()), it.units)).collect(),
                    revision: Whole(side.revision),
                    accepted: side.has_accepted,
                }
            });
        Some(SavedTrade { number: Whole(own.number), first, second })
    }
}

/// How trades reach a replica, or come back from a save.
#[easy_ext::ext(SendTrades)]
pub impl LinkedInventory {
    /// An owner's trade as its clients may know it.
    fn show_trade(&self, owner: OwnerId, writer: &mut Writer) -> Option<SavedTrade> {
        self.save_trade(owner, false, writer)
    }

    /// Opens a trade again as it was. Its piles must be there already.
    fn resume_trade(
        &mut self,
        saved: &SavedTrade,
        reader: &mut Reader<'_>,
    ) -> Result<(), Inconsistent> {
        let [first, second] = saved.owners();
        // A client that owns both sides is told of the trade twice, each time with one container.
        if self.is_replica && self.trades.partner(first) == Some(second) {
            let into =
                saved.first.into.as_ref().map(|it| it.read(self.inventory.catalog(), reader));
            self.trades.sides.entry(first).and_modify(|side| side.into = into);
            return Ok(());
        }
        let is_free = |owner| !self.trades.sides.contains_key(&owner);
        Inconsistent::unless(first != second && is_free(first) && is_free(second), || {
            format!("{first} or {second} is on two sides of trades")
        })?;
        let mut sides = Vec::new();
        for (owner, partner, side) in
            [(first, second, &saved.first), (second, first, &saved.second)]
        {
            let wanted = side.offers.iter().map(|&(item, units)| (ItemId::new(item.0), units));
            let offers = self.possible_offers(owner, wanted.collect());
            Inconsistent::unless(self.is_replica || offers.len() == side.offers.len(), || {
                format!("{owner} offers what it does not have")
            })?;
            let into = side.into.as_ref().map(|into| into.read(self.inventory.catalog(), reader));
            let (number, revision, has_accepted) = (saved.number.0, side.revision.0, side.accepted);
            sides.push((owner, Side { number, partner, into, offers, revision, has_accepted }));
        }
        sides.into_iter().for_each(|(owner, side)| self.trades.put(owner, side));
        Ok(())
    }
}
