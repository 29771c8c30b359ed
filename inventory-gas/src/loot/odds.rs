//! The exact odds of a loot table.
//!
//! Each table is worked out once, from those inside it, however many share it.

use inventory_core::{ItemKind, WholeRange};
use rustc_hash::FxHashMap;

use super::{Plan, Weighed};
use crate::catalog::{LootEntry, Prize};

/// How likely one use of a loot table is to give an item.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// The item, of any rarity.
    pub item: ItemKind,
    /// The chance of at least one unit, from 0 to 1.
    pub chance: f64,
    /// How many units it gives on average.
    pub mean: f64,
}

/// The chance and the mean of one item.
#[derive(Clone, Copy, Default)]
struct Yield {
    chance: f64,
    mean: f64,
}

type Yields = FxHashMap<ItemKind, Yield>;

impl Plan<'_> {
    pub(super) fn odds(&self) -> Vec<Odds> {
        let mut done = Vec::new();
        for (&rank, table) in &self.tables {
            done.push((rank, self.yields(table, &done)));
        }
        let yields =
            done.pop().into_iter().flat_map(|(_, yields)| yields).filter(|it| it.1.mean > 0.0);
        let mut odds = Vec::from_iter(yields.map(|(item, Yield { chance, mean })| Odds {
            item,
            chance: chance.min(1.0),
            mean,
        }));
        let name = |odds: &Odds| self.catalog.inventory().items().name(odds.item);
        odds.sort_by(|a, b| b.chance.total_cmp(&a.chance).then_with(|| name(a).cmp(name(b))));
        odds
    }

    fn yields(&self, table: &Weighed<'_>, done: &[(usize, Yields)]) -> Yields {
        let (mut all, total) = (Yields::default(), table.totals.last().unwrap_or(&1.0));
        for &(entry, weight) in &table.entries {
            self.each_yield(entry, done, |item, of_entry| {
                let of_pick = all.entry(item).or_default();
                of_pick.chance += of_entry.chance * (weight / total);
                of_pick.mean += of_entry.mean * (weight / total);
            });
        }
        all.values_mut().for_each(|of_pick| *of_pick = of_pick.repeated(table.table.rolls));
        for entry in &table.always {
            self.each_yield(entry, done, |item, more| {
                let so_far = all.entry(item).or_default();
                *so_far = Yield {
                    chance: either(so_far.chance, more.chance),
                    mean: so_far.mean + more.mean,
                };
            });
        }
        all
    }

    fn each_yield(
        &self,
        entry: &LootEntry,
        done: &[(usize, Yields)],
        mut visit: impl FnMut(ItemKind, Yield),
    ) {
        match entry.prize {
            Prize::Nothing => {}
            Prize::Item(item) | Prize::Rolled(item, _) => {
                visit(item, Yield { chance: 1.0, mean: 1.0 }.repeated(entry.units));
            }
            Prize::Table(inner) => {
                let (_, yields) = &done[done.partition_point(|it| it.0 < self.rank(inner))];
                yields.iter().for_each(|(&item, once)| visit(item, once.repeated(entry.units)));
            }
        }
    }
}

impl Yield {
    /// Of independent tries, whose number is drawn evenly from a range.
    fn repeated(self, times: WholeRange) -> Self {
        let (low, counts) = (times.low() as u64, (times.high() - times.low()) as u64 + 1);
        let chance = self.chance.min(1.0);
        let further = Tries::of(chance, counts).sum / counts as f64;
        Self {
            chance: either(Tries::of(chance, low).chance, further),
            mean: self.mean * (low as f64 + (counts - 1) as f64 / 2.0),
        }
    }
}

/// The chance of at least one of two independent things.
fn either(first: f64, second: f64) -> f64 {
    first + second * (1.0 - first)
}

/// A number of independent tries. Nothing is taken from a number near 1, so a chance of one in a
/// billion keeps its digits.
#[derive(Clone, Copy, Default)]
struct Tries {
    count: f64,
    /// The chance that any of them succeeds.
    chance: f64,
    /// The sum of that chance over each smaller number of tries, from none up.
    sum: f64,
}

impl Tries {
    fn of(chance: f64, mut count: u64) -> Self {
        let (mut all, mut doubled) = (Self::default(), Self { count: 1.0, chance, sum: 0.0 });
        while count > 0 {
            if count & 1 == 1 {
                all = all.and(doubled);
            }
            (doubled, count) = (doubled.and(doubled), count >> 1);
        }
        all
    }

    fn and(self, later: Self) -> Self {
        Self {
            count: self.count + later.count,
            chance: either(self.chance, later.chance),
            sum: self.sum + later.count * self.chance + (1.0 - self.chance) * later.sum,
        }
    }
}
