//! Bringing saved piles back to a world that has moved on, with no unit there twice.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Belongings, DuplicateItem};
use crate::extracted::PackedPile;
use crate::past::{Past, Return, SavedUnits, can_be_one};
use crate::{ExtractedItem, Inventory, ItemId, ItemKind, OwnerId};

/// Groups the items whose units have been turned into one another, so that they are traced and
/// counted together. It leads from an item towards the one that stands for its family.
#[derive(Default)]
struct Families(FxHashMap<ItemKind, ItemKind>);

impl Families {
    fn head(&self, kind: ItemKind) -> ItemKind {
        std::iter::successors(Some(kind), |kind| self.0.get(kind).copied()).last().unwrap_or(kind)
    }

    fn join(&mut self, kind: ItemKind, past: &Past) {
        for &former in &past.former_kinds {
            let (own, other) = (self.head(kind), self.head(former));
            self.0.extend((own != other).then_some((own, other)));
        }
    }
}

/// The units that some piles have beyond those that come back.
struct Surplus {
    units: u64,
    /// They may be any units of those piles, which other saves may hold too.
    past: Past,
}

impl Surplus {
    fn of(piles: &[&ExtractedItem], saved: u64, now: u64) -> Self {
        let held: u64 = piles.iter().map(|pile| u64::from(pile.units())).sum();
        let mut past = Past::default();
        for pile in piles.iter().filter(|_| held > saved) {
            past.receive(pile.id(), &pile.0.past, now, |_| true);
            past.former_kinds.insert(pile.kind());
        }
        Self { units: held.saturating_sub(saved), past }
    }

    /// Cuts a pile down to its share.
    fn leave_in(&mut self, pile: &mut PackedPile) {
        pile.units = self.units.min(pile.units.into()) as u32;
        self.units -= u64::from(pile.units);
        pile.past = Past { cleared: pile.past.cleared.clone(), ..self.past.clone() }.into();
    }
}

impl Belongings {
    pub(super) fn piles(&self) -> impl Iterator<Item = &ExtractedItem> {
        let outermost = self.owners.values().flatten().flat_map(|(_, packed)| &packed.piles);
        outermost.flat_map(|(_, pile)| pile.with_contents())
    }

    fn edit_piles(&mut self, mut edit: impl FnMut(&mut PackedPile)) {
        for (_, packed) in self.owners.values_mut().flatten() {
            packed.retain_piles(&mut |pile| {
                edit(pile);
                true
            });
        }
    }

    /// The families that its piles and some `others` make, and its units by the head of each.
    fn units_by_family<'a>(
        &self,
        others: impl Iterator<Item = (ItemKind, &'a Past)>,
    ) -> (Families, FxHashMap<ItemKind, SavedUnits>) {
        let (mut families, mut units) =
            (Families::default(), FxHashMap::<_, SavedUnits>::default());
        others.for_each(|(kind, past)| families.join(kind, past));
        self.piles().for_each(|pile| families.join(pile.kind(), &pile.0.past));
        for pile in self.piles() {
            let saved = units.entry(families.head(pile.kind())).or_default();
            saved.add(pile.id(), pile.units(), &pile.0.past);
        }
        (families, units)
    }

    /// Hands each owner's containers to the owner that `new` gives, or drops them if it gives none.
    pub fn reassign(&mut self, new: impl Fn(OwnerId) -> Option<OwnerId>) {
        let owners = std::mem::take(&mut self.owners).into_iter();
        self.owners =
            owners.filter_map(|(owner, containers)| Some((new(owner)?, containers))).collect();
    }

    /// Makes every pile another item, with one of the inventory's next ids in their old order.
    /// Returns the new id of each old one.
    pub fn renumber(&mut self, inventory: &Inventory) -> FxHashMap<ItemId, ItemId> {
        let new = inventory.store.next_ids(self.piles());
        self.edit_piles(|pile| pile.become_new(new[&pile.id]));
        (self.last_item, self.moment) = (0, 0);
        new
    }

    /// Readies the piles to come back as themselves. Fails if one of them, or some of its units,
    /// may be with an owner other than those to be `replaced`.
    pub fn reclaim(
        &mut self,
        inventory: &Inventory,
        replaced: &[OwnerId],
    ) -> Result<(), DuplicateItem> {
        let replaced = FxHashSet::from_iter(replaced.iter().copied());
        self.check_ids(inventory, &replaced)?;
        let (now, saved_at) = (inventory.store.moment, self.moment);
        if now <= saved_at {
            return Ok(());
        }
        let live = inventory.store.piles.iter().map(|(_, pile)| (pile.goods.kind, &*pile.past));
        let (families, saved) = self.units_by_family(live);
        let holders = (inventory.store.piles.iter())
            .filter(|(_, pile)| {
                let saved = saved.get(&families.head(pile.goods.kind));
                saved.is_some_and(|it| it.may_be_in(&pile.past, saved_at))
            })
            .map(|(key, _)| inventory.reader().item(key))
            .filter(|holder| !replaced.contains(&holder.owner()));
        if let Some(holder) = holders.min_by_key(|holder| holder.id()) {
            return Err(DuplicateItem { item: holder.id(), owner: holder.owner() });
        }
        // Even an item that does not stack may have been turned into one that does.
        self.edit_piles(|pile| {
            let back = Return { at: now.saturating_add(1), pile: pile.id, saved_at };
            pile.past.edit().add_returns(&[back]);
        });
        Ok(())
    }

    /// Takes what comes back out of the piles that it replaces, so that nothing is both put back
    /// and handed to the game. What lay in a pile that comes back is handed over by itself.
    ///
    /// A newer pile that may hold saved units keeps only as many as there were more than saved.
    pub fn leftovers(
        &self,
        inventory: &Inventory,
        mut replaced: Vec<ExtractedItem>,
    ) -> Vec<ExtractedItem> {
        let by_id = FxHashMap::from_iter(self.piles().map(|pile| (pile.id(), pile)));
        let is_returning = |pile: &PackedPile| {
            let twin = by_id.get(&pile.id);
            twin.is_some_and(|it| {
                can_be_one((it.kind(), &it.0.past), (pile.goods.kind, &pile.past))
            })
        };
        let all = replaced.iter().flat_map(ExtractedItem::with_contents);
        let (families, saved) = self.units_by_family(all.map(|it| (it.kind(), &*it.0.past)));
        let is_mixed = |pile: &PackedPile| {
            let saved = saved.get(&families.head(pile.goods.kind));
            saved.is_some_and(|it| it.may_be_in(&pile.past, self.moment))
        };
        let mut related = FxHashMap::<ItemKind, Vec<_>>::default();
        for pile in replaced.iter().flat_map(ExtractedItem::with_contents) {
            if is_returning(&pile.0) || is_mixed(&pile.0) {
                related.entry(families.head(pile.kind())).or_default().push(pile);
            }
        }
        let mut surpluses = FxHashMap::from_iter(related.into_iter().map(|(family, piles)| {
            let saved = saved.get(&family).map_or(0, |it| it.units);
            (family, Surplus::of(&piles, saved, inventory.store.moment))
        }));

        let mut leftovers = Vec::new();
        replaced.reverse();
        while let Some(mut pile) = replaced.pop() {
            let mut freed = Vec::new();
            let is_left = pile.retain_piles(&mut |pile| {
                if is_returning(pile) {
                    pile.units = 0;
                } else if is_mixed(pile)
                    && let Some(surplus) = surpluses.get_mut(&families.head(pile.goods.kind))
                {
                    surplus.leave_in(pile);
                }
                if let Some(contents) = pile.contents.take_if(|_| pile.units == 0) {
                    freed.extend(contents.piles.into_iter().map(|(_, inner)| inner));
                }
                pile.units > 0
            });
            leftovers.extend(is_left.then_some(pile));
            replaced.extend(freed.into_iter().rev());
        }
        leftovers
    }
}
