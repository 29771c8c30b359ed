//! Keeps offers true to their piles. Any change to one clears both acceptances.

use std::collections::BTreeSet;

use inventory_core::__private::FollowItem;
use inventory_core::{Cell, ContainerId, ExtractedItem, ItemId, ItemView, OwnerId};

use super::Offer;
use crate::LinkedInventory;

/// A pile with all that it holds, and where it lies.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Likeness {
    copy: ExtractedItem,
    place: (ContainerId, Option<Cell>, Option<usize>),
}

impl Likeness {
    fn of(pile: ItemView<'_>) -> Self {
        let place =
            (pile.container().id(), pile.cell(), pile.cell().is_none().then(|| pile.slot()));
        Self { copy: pile.to_extracted(), place }
    }

    /// The name of the pile's item.
    pub(super) fn name(&self) -> &str {
        self.copy.name()
    }

    /// The pile and each pile inside it.
    pub(super) fn ids(&self) -> impl Iterator<Item = ItemId> {
        let mut waiting = vec![&self.copy];
        std::iter::from_fn(move || {
            let pile = waiting.pop()?;
            waiting.extend(pile.contents().map(|(_, inner)| inner));
            Some(pile.id())
        })
    }
}

impl LinkedInventory {
    /// Looks again at the offers that these piles are in, or have come into.
    pub(crate) fn review_offers(&mut self, changed: &[ItemId]) {
        if !self.trades.are_open() || self.is_rebuilding {
            return;
        }
        let hosts =
            |&item| std::iter::successors(self.inventory.item(item), |it| it.container().host());
        let concerned =
            changed.iter().copied().chain(changed.iter().flat_map(hosts).map(ItemView::id));
        for owner in
            BTreeSet::from_iter(concerned.filter_map(|it| self.trades.covered.get(&it).copied()))
        {
            let offers = self.trades.sides[&owner].offers.iter();
            self.set_offers(owner, offers.map(|offer| (offer.item, offer.units)).collect());
        }
    }

    /// Those of some piles and units that an owner can offer. A pile inside another that is offered
    /// goes along with that one, and is no offer of its own.
    pub(super) fn possible_offers(&self, owner: OwnerId, wanted: Vec<(ItemId, u32)>) -> Vec<Offer> {
        let piles = wanted
            .into_iter()
            .filter_map(|(item, units)| Some((self.inventory.item(item)?, units)));
        let piles = Vec::from_iter(
            piles.filter(|&(it, units)| it.owner() == owner && (1..=it.units()).contains(&units)),
        );
        let (ids, mut listed) =
            (BTreeSet::from_iter(piles.iter().map(|it| it.0.id())), BTreeSet::new());
        let is_outermost = |pile: ItemView<'_>| {
            std::iter::successors(pile.container().host(), |it| it.container().host())
                .all(|it| !ids.contains(&it.id()))
        };
        let piles =
            piles.into_iter().filter(|&(pile, _)| is_outermost(pile) && listed.insert(pile.id()));
        piles
            .map(|(pile, units)| Offer { item: pile.id(), units, seen: Likeness::of(pile) })
            .collect()
    }

    pub(super) fn set_offers(&mut self, owner: OwnerId, wanted: Vec<(ItemId, u32)>) {
        let offers = self.possible_offers(owner, wanted);
        let is_same = |old: &[Offer]| {
            old.iter()
                .map(|it| (it.units, &it.seen))
                .eq(offers.iter().map(|it| (it.units, &it.seen)))
        };
        if self.trades.sides.get(&owner).is_none_or(|side| is_same(&side.offers)) {
            return;
        }
        let Some(mut side) = self.trades.take(owner) else { return };
        (side.offers, side.revision, side.has_accepted) =
            (offers, side.revision.wrapping_add(1), false);
        self.trades.sides.entry(side.partner).and_modify(|partner| partner.has_accepted = false);
        self.trades.put(owner, side);
        self.publish(owner);
    }
}
