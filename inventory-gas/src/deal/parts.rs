//! Build paths: the parts that a purchase uses up, and takes off its price.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use inventory_core::{ContainerView, ItemId, ItemKind, ItemView};
use rustc_hash::{FxHashMap, FxHashSet};

use super::DealError;
use crate::LinkedInventory;

/// The piles of one container that a build path may use up.
pub(super) struct Parts<'a> {
    linked: &'a LinkedInventory,
    /// Newest first, each with the units that it has left.
    piles: FxHashMap<ItemKind, Vec<(ItemView<'a>, u32)>>,
    /// The items under which nothing is left to find.
    barren: FxHashSet<ItemKind>,
}

impl<'a> Parts<'a> {
    pub(super) fn in_container(linked: &'a LinkedInventory, container: ContainerView<'a>) -> Self {
        let mut piles = FxHashMap::<_, Vec<_>>::default();
        for pile in container.items().filter(|&pile| linked.may_be_used_up(pile, container)) {
            piles.entry(pile.kind()).or_default().push((pile, pile.units()));
        }
        piles.values_mut().for_each(|it| it.sort_by_key(|(pile, _)| Reverse(pile.id())));
        Self { linked, piles, barren: FxHashSet::default() }
    }

    /// What so many units are worth less their parts, and which parts those are.
    pub(super) fn take_off(
        mut self,
        (kind, price): (ItemKind, f64),
        mut units: u64,
    ) -> Result<(f64, BTreeMap<ItemId, u32>), DealError> {
        let (mut worth, mut all) = (0.0, BTreeMap::new());
        while units > 0 {
            let mut used = BTreeMap::new();
            self.gather(kind, &mut used);
            // Further units use just the same piles, for as long as none of those runs out.
            let left = |&(pile, _): &(ItemView<'_>, u32)| {
                self.piles[&pile.kind()]
                    .last()
                    .filter(|it| it.0.id() == pile.id())
                    .map_or(0, |it| it.1)
            };
            let repeats =
                used.values().map(|it| u64::from(left(it) / it.1)).fold(units - 1, u64::min);
            let mut rest = price;
            for (id, (pile, each)) in used {
                rest -= self.linked.unit_price(pile).unwrap_or(Ok(0.0))? * f64::from(each);
                self.take(pile.kind(), each * repeats as u32);
                *all.entry(id).or_default() += each * (1 + repeats as u32);
            }
            worth += rest.max(0.0) * (1 + repeats) as f64;
            units -= 1 + repeats;
        }
        Ok((worth, all))
    }

    /// Uses up the parts of one item, and then the parts of those that are missing. Returns whether
    /// it has found any.
    fn gather(&mut self, kind: ItemKind, used: &mut BTreeMap<ItemId, (ItemView<'a>, u32)>) -> bool {
        if self.barren.contains(&kind) {
            return false;
        }
        let (parts, mut missing) =
            (&self.linked.catalog.rules_or_none(kind).built_from, Vec::new());
        for &part in parts {
            match self.take(part, 1) {
                Some(pile) => used.entry(pile.id()).or_insert((pile, 0)).1 += 1,
                None => missing.push(part),
            }
        }
        let mut has_found = missing.len() < parts.len();
        missing.into_iter().for_each(|part| has_found |= self.gather(part, used));
        self.barren.extend((!has_found).then_some(kind));
        has_found
    }

    /// Takes units that the oldest pile of an item is known to have.
    fn take(&mut self, kind: ItemKind, units: u32) -> Option<ItemView<'a>> {
        let piles = self.piles.get_mut(&kind)?;
        let (pile, left) = piles.pop()?;
        piles.extend((left > units).then_some((pile, left - units)));
        Some(pile)
    }
}
