//! Sorting a container.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::entry::Source;
use super::journal::Undo;
use super::{Checked, Commit};
use crate::grid::Cover;
use crate::slots::Slots;
use crate::store::{ContainerKey, Pile, PileKey, Spot};
use crate::{InventoryEvent, ItemId, ItemView, Refusal, Shape};

/// Where a pile comes if the game has no order of its own. Items whose definitions are gone come
/// after the others, by name.
pub(crate) fn usual_order(
    pile: ItemView<'_>,
) -> (Reverse<usize>, u32, Option<&str>, Reverse<u32>, ItemId) {
    let (definition, items) = (pile.definition(), pile.container().catalog().items());
    let area = pile.cell().map_or(0, |_| Shape::of(definition).area());
    let name = definition.is_none().then(|| items.name(pile.kind()));
    (
        Reverse(area),
        definition.map_or(u32::MAX, |it| it.sort_rank),
        name,
        Reverse(pile.units()),
        pile.id(),
    )
}

impl Commit<'_> {
    /// Lays the piles of `first` out before the others.
    pub(super) fn sort(&mut self, key: ContainerKey, first: &[PileKey]) -> Checked {
        let container = self.reader().container(key);
        if container.layout().is_none_or(|layout| !layout.slots().is_empty()) {
            return Err(Refusal::NotSortable.error().within(container.id()));
        }
        let has_rules = container.layout().is_some_and(|layout| !layout.rules.is_empty());
        let ranks = FxHashMap::from_iter(first.iter().copied().zip(0..));
        let rank = |pile| ranks.get(&pile).copied().unwrap_or(u32::MAX);
        let piles = self.merge_alike(key).into_iter();
        let mut piles =
            Vec::from_iter(piles.map(|it| (rank(it), usual_order(self.reader().item(it)), it)));
        // They are close to the usual order already, which a stable sort makes use of.
        piles.sort_by_key(|&(rank, order, _)| (rank, order));
        let piles = Vec::from_iter(piles.iter().map(|it| it.2));
        let mut cover = self.store.containers[key].limits.grid.map(Cover::new);
        let mut moves = Vec::with_capacity(piles.len());
        for (slot, &pile) in piles.iter().enumerate() {
            let old = self.store.piles[pile].spot;
            let new = match &mut cover {
                None => Spot::new(key, slot),
                Some(cover) => {
                    let shape = self.store.piles[pile].shape(self.catalog);
                    // A grid that cannot fit them all in this order stays as it is.
                    let Some(cell) = cover.first_fit(shape, |_| true) else { return Ok(()) };
                    cover.add(shape, cell);
                    Spot { cell: Some(cell), ..old }
                }
            };
            moves.extend((new != old).then_some((pile, new)));
        }
        if has_rules {
            return self.move_one_by_one(moves);
        } else if !moves.is_empty() {
            self.rearrange(key, &piles, &moves, cover);
        }
        Ok(())
    }

    /// A game's rule may keep an item out of some slots, and sees those that are laid already. A
    /// pile that the container would no longer accept is in it already, and so is sorted too.
    fn move_one_by_one(&mut self, moves: Vec<(PileKey, Spot)>) -> Checked {
        let lifted = Vec::from_iter(moves.into_iter().map(|(pile, to)| (self.lift(pile), to)));
        for (lifted, mut spot) in lifted {
            if spot.cell.is_some() {
                spot.slot = self.store.containers[spot.container].slots.next_free(0);
            }
            if let Ok(entry) = self.entry(Source::Pile(lifted.pile), spot.container) {
                entry.check_spot(spot, self.store.piles[lifted.pile].units)?;
            }
            self.lay(lifted, spot);
        }
        Ok(())
    }

    /// Does what lifting and laying each of `moves` would, but lists all of the container's `piles`
    /// afresh. No weight, tally or owner changes. A grid gets the new `cover`.
    fn rearrange(
        &mut self,
        key: ContainerKey,
        piles: &[PileKey],
        moves: &[(PileKey, Spot)],
        cover: Option<Cover>,
    ) {
        self.touch(key);
        let (undos, all) = (&mut self.journal.undos, &self.store.piles);
        undos.reserve(2 * moves.len());
        undos.extend(moves.iter().map(|&(pile, _)| Undo::Lifted(pile, all[pile].spot)));
        undos.extend(moves.iter().map(|&(pile, _)| Undo::Laid(pile)));
        self.events.raised.reserve(moves.len());
        for &(pile, spot) in moves {
            let (pile, container) = (&mut self.store.piles[pile], &self.store.containers[key]);
            let [from, to] = [pile.spot, spot].map(|it| container.location(container.number(it)));
            pile.spot = spot;
            self.events.push(InventoryEvent::Moved { item: pile.id, from, to });
            self.marks.item(pile.id);
            if let Some(contents) = pile.contents {
                self.mark_inheritors(contents);
            }
        }
        let container = &mut self.store.containers[key];
        let piles = piles.iter().map(|&pile| (pile, &self.store.piles[pile]));
        if let Some((grid, cover)) = container.grid.as_mut().zip(cover) {
            return grid.rearrange(cover, piles);
        }
        container.slots = Slots::default();
        for (key, pile) in piles {
            container.slots.fill(pile.spot.slot, key, pile.goods.kind);
            container.slots.note_units(pile, pile.units);
        }
        container.overflow = container.slots.len().saturating_sub(container.limits.slots);
    }

    /// Fills the oldest of alike piles from the newest. Returns the piles that are left, by their
    /// items' names and then oldest first.
    fn merge_alike(&mut self, key: ContainerKey) -> Vec<PileKey> {
        let (items, all) = (self.catalog.items(), &self.store.piles);
        let mut piles = Vec::with_capacity(self.store.containers[key].slots.len());
        self.store.containers[key].slots.iter().for_each(|(_, key)| {
            let rank = items.get(all[key].goods.kind).map_or(u32::MAX, |item| item.sort_rank);
            piles.push((rank, all[key].id, key));
        });
        // One wide number compares faster than a pair.
        piles.sort_unstable_by_key(|&(rank, id, _)| u128::from(rank) << 64 | u128::from(id.get()));
        for mut rest in piles.chunk_by(|a, b| a.0 == b.0) {
            let item = items.get(self.store.piles[rest[0].2].goods.kind);
            let Some(max_stack) = item.map(|it| it.max_stack()).filter(|&it| it > 1) else {
                continue;
            };
            while let Some(&(.., taker)) = rest.split_off_first() {
                self.fill_from(taker, max_stack, rest.iter().rev().map(|it| it.2));
                while rest.last().is_some_and(|it| self.store.piles[it.2].is_retired) {
                    rest.split_off_last();
                }
            }
        }
        piles.into_iter().map(|it| it.2).filter(|&it| !self.store.piles[it].is_retired).collect()
    }

    fn fill_from(&mut self, taker: PileKey, max_stack: u32, givers: impl Iterator<Item = PileKey>) {
        let can_merge = |pile: &Pile| !pile.is_retired && pile.contents.is_none();
        for giver in givers {
            let (into, from) = (&self.store.piles[taker], &self.store.piles[giver]);
            let room = max_stack.saturating_sub(into.units);
            if room == 0 || !can_merge(into) {
                break;
            } else if can_merge(from) && from.goods.is_like(&into.goods) {
                self.pour(giver, taker, room.min(from.units));
            }
        }
    }
}
