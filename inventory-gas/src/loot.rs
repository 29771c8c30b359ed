//! Rolling a loot table.

mod odds;

use std::collections::BTreeMap;

use ability_system::__private::{Hosted, Operand};
use ability_system::{AbilitySystem, ActorId, ActorView, NoSuchActor};
use definition_kit::json::is_default;
use definition_kit::{Random, UnknownName};
use gameplay_tags::{Key, OwnedKey};
use inventory_core::__private::{RollItems, UseRange};
use inventory_core::{ContainerId, NewItem, Receipt, Refusal, Transaction, TransactionError};
pub use odds::Odds;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::catalog::{Given, LootEntry, LootTable, Prize};
use crate::{GearCatalog, LinkedInventory, LootId};

/// One use of a loot table. A table's name or id converts into one at level 1, with no finder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Loot {
    table: OwnedKey<LootId>,
    #[serde(default = "first_level")]
    level: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) finder: Option<ActorId>,
}

fn first_level() -> u32 {
    1
}

impl Loot {
    /// At level 1, with no finder.
    pub fn new(table: impl Key<LootId>) -> Self {
        Self { table: table.to_ref(), level: first_level(), finder: None }
    }

    /// The level that entries and affixes must suit.
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// The actor that weights read as `target`. Without one, attributes read 0.
    pub fn finder(self, finder: ActorId) -> Self {
        Self { finder: Some(finder), ..self }
    }

    /// The same with a name in place of the catalog's id, so that serde can write it.
    pub fn by_name(self, catalog: &GearCatalog) -> Self {
        Self { table: self.table.by_name(|id| catalog.loot().name(id)), ..self }
    }
}

impl From<&str> for Loot {
    fn from(table: &str) -> Self {
        Self::new(table)
    }
}

impl From<LootId> for Loot {
    fn from(table: LootId) -> Self {
        Self::new(table)
    }
}

/// Why a table gave nothing. No random number has been used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LootError {
    /// There is no such table.
    #[error(transparent)]
    UnknownTable(#[from] UnknownName),
    /// The finder is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// A weight in this table is infinite, or its weights are together.
    #[error("the weights of the loot table `{0}` do not add up to a finite number")]
    BadWeight(Box<str>),
    /// The container does not take it all.
    #[error(transparent)]
    Refused(#[from] TransactionError),
}

impl LootError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::UnknownTable(_) => "unknown_name",
            Self::NoSuchActor(error) => error.reason(),
            Self::BadWeight(_) => "bad_value",
            Self::Refused(error) => error.reason(),
        }
    }
}

/// A table as it is for one level and finder, without the entries that are left out.
struct Weighed<'a> {
    table: &'a LootTable,
    always: Vec<&'a LootEntry>,
    entries: Vec<(&'a LootEntry, f64)>,
    /// The running totals of those weights.
    totals: Vec<f64>,
}

/// Every table that one use can reach.
struct Plan<'a> {
    catalog: &'a GearCatalog,
    level: u32,
    /// By rank, so each comes after those in it, and the one that is used comes last.
    tables: BTreeMap<usize, Weighed<'a>>,
}

impl<'a> Plan<'a> {
    fn of(
        catalog: &'a GearCatalog,
        system: &AbilitySystem,
        loot: &Loot,
    ) -> Result<Self, LootError> {
        let finder = loot.finder.map(|finder| system.actor(finder)).transpose()?;
        let id = catalog.loot_id(loot.table.key())?;
        Self::reaching(catalog, (Some(id), &catalog.loot()[id]), loot.level, finder)
    }

    /// The first table has no id if it is the rolled part of a list.
    fn reaching(
        catalog: &'a GearCatalog,
        first: (Option<LootId>, &'a LootTable),
        level: u32,
        finder: Option<ActorView<'_>>,
    ) -> Result<Self, LootError> {
        let (mut plan, mut waiting) =
            (Self { catalog, level, tables: BTreeMap::new() }, vec![first]);
        while let Some((id, table)) = waiting.pop() {
            if plan.tables.contains_key(&table.rank) {
                continue;
            }
            let weighed = plan.weigh(table, finder);
            if let Some(id) =
                id.filter(|_| weighed.totals.last().is_some_and(|it| it.is_infinite()))
            {
                return Err(LootError::BadWeight(catalog.loot().name(id).into()));
            }
            for entry in weighed.always.iter().chain(weighed.entries.iter().map(|it| &it.0)) {
                if let Prize::Table(inner) = entry.prize {
                    waiting.push((Some(inner), &catalog.loot()[inner]));
                }
            }
            plan.tables.insert(table.rank, weighed);
        }
        Ok(plan)
    }

    fn rank(&self, table: LootId) -> usize {
        self.catalog.loot()[table].rank
    }

    fn weigh(&self, table: &'a LootTable, finder: Option<ActorView<'_>>) -> Weighed<'a> {
        let level = |operand| (operand == Operand::Level).then_some(self.level.into());
        let weigh = |entries: &'a [LootEntry]| {
            let suited = entries.iter().filter(|entry| entry.levels.contains(self.level.into()));
            suited.map(|it| (it, it.weight.value(finder, level))).filter(|it| it.1 > 0.0)
        };
        let entries = Vec::from_iter(weigh(&table.entries));
        let totals = Random::running_totals(entries.iter().map(|it| it.1)).collect();
        Weighed { table, always: weigh(&table.always).map(|it| it.0).collect(), entries, totals }
    }

    /// The plain units of one item come together, where the first of them fell.
    fn roll(&self, times: u64, random: &mut Random) -> Vec<NewItem> {
        let (mut items, mut plain) = (Vec::<NewItem>::new(), FxHashMap::default());
        let mut waiting = Vec::new();
        for table in self.tables.values().last().into_iter().cycle().take(times as usize) {
            table.pick(random, &mut waiting);
        }
        while let Some(entry) = waiting.pop() {
            let units = entry.units.draw(random) as u64;
            match entry.prize {
                Prize::Item(kind) if units > 0 => {
                    let at = *plain.entry(kind).or_insert_with(|| {
                        items.push(NewItem::new(kind).units(0));
                        items.len() - 1
                    });
                    items[at] = NewItem::new(kind).units(items[at].unit_count() + units);
                }
                Prize::Rolled(kind, rarity) => items.extend(
                    (0..units)
                        .map(|_| self.catalog.inventory().roll(kind, rarity, self.level, random)),
                ),
                Prize::Table(id) => {
                    (0..units).for_each(|_| self.tables[&self.rank(id)].pick(random, &mut waiting));
                }
                Prize::Item(_) | Prize::Nothing => {}
            }
        }
        items
    }
}

impl<'a> Weighed<'a> {
    /// Puts the entries of one use on a stack, so that they come off in order.
    fn pick(&self, random: &mut Random, waiting: &mut Vec<&'a LootEntry>) {
        let rolls = if self.entries.is_empty() { 0 } else { self.table.rolls.draw(random) };
        waiting.extend((0..rolls).map(|_| self.entries[random.weighted(&self.totals)].0));
        waiting.extend(self.always.iter().rev());
    }
}

impl Given {
    /// Its rolled part, so many times over, at level 1. `random` is needed only if it has one.
    pub(crate) fn roll(
        &self,
        catalog: &GearCatalog,
        finder: Option<ActorView<'_>>,
        times: u64,
        random: Option<&mut Random>,
    ) -> Result<Vec<NewItem>, LootError> {
        let Some(table) = &self.rolled else { return Ok(Vec::new()) };
        let refusal = |refusal: Refusal| LootError::Refused(refusal.into());
        let random = random.ok_or_else(|| refusal(Refusal::NoDice))?;
        self.can_be_rolled(times).then_some(()).ok_or_else(|| refusal(Refusal::BadAmount))?;
        Ok(Plan::reaching(catalog, (None, table), first_level(), finder)?.roll(times, random))
    }

    /// Adds a give of each of its items, so many times over, to a transaction.
    pub(crate) fn add_to(
        &self,
        so_far: Transaction,
        into: ContainerId,
        times: u64,
        rolled: Vec<NewItem>,
    ) -> Transaction {
        let fixed = self
            .fixed
            .iter()
            .map(|&(kind, units)| NewItem::new(kind).units(times.saturating_mul(units.into())));
        fixed.chain(rolled).fold(so_far, |so_far, item| so_far.give(into, item))
    }
}

impl LinkedInventory {
    /// Rolls a table, and returns what falls for the game to scatter. Each is ready to be
    /// [given](Transaction::give), with its affixes and rolls fixed.
    pub fn roll_loot(
        &self,
        system: &mut AbilitySystem,
        loot: impl Into<Loot>,
    ) -> Result<Vec<NewItem>, LootError> {
        let plan = Plan::of(&self.catalog, system, &loot.into())?;
        Ok(plan.roll(1, system.generator()))
    }

    /// Rolls a table into a container: all that falls, or else nothing. Returns what fell, and the
    /// receipt of one give for each.
    pub fn drop_loot(
        &mut self,
        system: &mut AbilitySystem,
        into: ContainerId,
        loot: impl Into<Loot>,
    ) -> Result<Dropped, LootError> {
        self.inventory.container(into).ok_or(TransactionError::from(Refusal::NoSuchContainer))?;
        let mut random = system.generator().clone();
        let items = Plan::of(&self.catalog, system, &loot.into())?.roll(1, &mut random);
        let gives = items.iter().fold(Transaction::new(), |all, item| all.give(into, item.clone()));
        let receipt = self.commit_rolling(system, &gives, &mut random)?;
        *system.generator() = random;
        system.reconcile(self);
        Ok(Dropped { items, receipt })
    }

    /// For each item that a table can give: the exact chance of at least one, and the mean units.
    /// The likeliest comes first.
    pub fn odds(
        &self,
        system: &AbilitySystem,
        loot: impl Into<Loot>,
    ) -> Result<Vec<Odds>, LootError> {
        Ok(Plan::of(&self.catalog, system, &loot.into())?.odds())
    }
}

/// What a table has put into a container.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dropped {
    /// What fell.
    pub items: Vec<NewItem>,
    /// It has one give for each of those.
    pub receipt: Receipt,
}
