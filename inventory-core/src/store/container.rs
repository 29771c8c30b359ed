//! One container: its slots or cells, and the sums that are kept of its piles.

use gameplay_tags::__private::DenseId;
use gameplay_tags::Tag;
use thin_vec::ThinVec;

use super::{Pile, PileKey, Row, Spot};
use crate::definition::Limits;
use crate::grid::Grid;
use crate::slots::Slots;
use crate::weight::Weight;
use crate::{ContainerId, InventoryCatalog, ItemId, ItemKind, LayoutId, Location, OwnerId};

/// The units in a container that count towards one of its layout's `limits`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) now: u64,
    /// Before the running transaction.
    pub(crate) before: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Container {
    pub(crate) id: ContainerId,
    pub(crate) layout: LayoutId,
    /// The outermost owner.
    pub(crate) owner: OwnerId,
    pub(crate) host: Option<PileKey>,
    pub(crate) slots: Slots,
    pub(crate) grid: Option<Box<Grid>>,
    pub(crate) tallies: ThinVec<Tally>,
    /// No item holds it, and it has no grid, `limits` or rules.
    pub(crate) is_plain: bool,
    /// A slot, or in a grid the [rank](crate::Cell::rank) of a cell.
    pub(crate) selected: Option<usize>,
    /// Places past the last slot, each standing for a tagged slot that the content no longer has.
    /// Nothing can enter them, and a save gives their piles back to those slots if they return.
    pub(crate) lost_slots: Vec<(usize, Tag)>,
    pub(crate) limits: Limits,
    /// It is a replica's copy. If a provider has no answer there, it keeps the server's limit.
    pub(crate) is_replica: bool,
    pub(crate) weight: Weight,
    /// How many piles lie at or past the capacity, or are not in place in its grid.
    pub(crate) overflow: usize,
    /// How many piles are blockers. Without one, no slot needs a look.
    pub(crate) blockers: usize,
    pub(crate) is_weightless: bool,
    /// Whether the journal has its weight and overflow from before the running transaction.
    pub(crate) is_touched: bool,
    /// The owner whose `provided` list has it.
    pub(crate) listed_with: Option<OwnerId>,
    /// When anything in it, at any depth, last changed.
    pub(crate) version: u64,
}

impl Row for Container {
    type Id = ContainerId;

    #[inline]
    fn id(&self) -> ContainerId {
        self.id
    }

    #[inline]
    fn number(id: ContainerId) -> u64 {
        id.number.wrapping_add((id.name.index() as u64) << 24)
    }
}

impl Container {
    #[inline]
    pub(crate) fn location(&self, slot: usize) -> Location {
        Location::new(self.owner, self.id, slot)
    }

    /// The number by which a game knows a place in it.
    #[inline]
    pub(crate) fn number(&self, spot: Spot) -> usize {
        match (spot.cell, self.limits.grid) {
            (Some(cell), Some(size)) => size.slot(cell),
            _ => spot.slot,
        }
    }

    /// Its piles, in slot order.
    pub(crate) fn piles(&self) -> impl Iterator<Item = PileKey> {
        let of_slots = self.slots.iter().take(if self.grid.is_some() { 0 } else { usize::MAX });
        let of_grid = self.grid.iter().flat_map(|grid| grid.piles.values().copied());
        of_slots.map(|(_, pile)| pile).chain(of_grid)
    }

    /// The pile in a slot. In a grid, those whose top left cell has this [rank](crate::Cell::rank).
    pub(crate) fn piles_at(&self, place: usize) -> impl Iterator<Item = PileKey> {
        let all = (place, ItemId::new(0))..=(place, ItemId::new(u64::MAX));
        let of_grid = self.grid.iter().flat_map(move |grid| grid.piles.range(all.clone()));
        self.slots
            .get(place)
            .filter(|_| self.grid.is_none())
            .into_iter()
            .chain(of_grid.map(|it| *it.1))
    }

    /// The pile that follows this one in slot order.
    pub(crate) fn pile_after(&self, pile: &Pile) -> Option<PileKey> {
        match &self.grid {
            Some(grid) => grid.piles.range(pile.grid_order()..).nth(1).map(|(_, &next)| next),
            None => self.slots.iter_from(pile.spot.slot + 1).next().map(|(_, next)| next),
        }
    }

    /// Counts units that come or go towards its `limits`.
    pub(crate) fn count(&mut self, catalog: &InventoryCatalog, kind: ItemKind, units: i64) {
        let Some(layout) = catalog.layouts().get(self.layout).filter(|_| !self.tallies.is_empty())
        else {
            return;
        };
        for (tally, limit) in self.tallies.iter_mut().zip(layout.limits()) {
            if limit.counts(catalog.items().get(kind)) {
                tally.now = tally.now.saturating_add_signed(units);
            }
        }
    }

    /// Takes a pile into a free slot.
    #[inline(always)]
    pub(crate) fn admit(&mut self, key: PileKey, pile: &mut Pile, spot: Spot) {
        pile.spot = spot;
        self.slots.fill(spot.slot, key, pile.goods.kind);
        self.slots.note_units(pile, pile.units);
        self.overflow += usize::from(spot.slot >= self.limits.slots);
        self.blockers += usize::from(pile.is_blocker);
    }

    #[inline(always)]
    pub(crate) fn release(&mut self, pile: &Pile) {
        self.slots.clear(pile.spot.slot);
        self.slots.note_units(pile, 0);
        self.overflow -= usize::from(pile.spot.slot >= self.limits.slots);
        self.blockers -= usize::from(pile.is_blocker);
    }
}
