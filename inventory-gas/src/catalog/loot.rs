//! Loot tables, compiled.

use ability_system::__private::{Dependencies, Formula, list};
use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;
use inventory_core::__private::{StartingItem, UseRange};
use inventory_core::{ItemKind, RarityId, WholeRange};
use rustc_hash::FxHashMap;

use super::formula::LOOT_WEIGHT;
use super::{LootId, Tables};
use crate::definition::GivenDef;
use crate::{LootDef, LootEntryDef};

/// The most picks that one use of a table may make, counting those of the tables in it.
const MOST_PICKS: u64 = 100_000;

/// The most that it may hand out. Each use of a table and each rolled unit counts as one.
const MOST_HANDOUTS: u64 = 1_000_000;

#[derive(Debug)]
pub(crate) struct LootTable {
    pub(crate) rolls: WholeRange,
    pub(crate) always: Vec<LootEntry>,
    pub(crate) entries: Vec<LootEntry>,
    /// It is higher than that of every table in it.
    pub(crate) rank: usize,
    /// What one use has to do at worst. One that is too large has been blamed, and has none.
    work: Work,
}

/// What a recipe gives, or a container starts with.
#[derive(Debug, Default)]
pub(crate) struct Given {
    pub(crate) fixed: Vec<(ItemKind, u32)>,
    /// The rest, as the `always` of a table.
    pub(crate) rolled: Option<Box<LootTable>>,
}

impl Given {
    /// Compiles the list under `key`. The tables must be compiled already.
    pub(super) fn compile(
        checker: &mut Checker,
        tables: &Tables,
        key: &str,
        written: &[GivenDef],
    ) -> Self {
        let mut fixed = Vec::new();
        let always = checker.each(key, written, |checker, GivenDef(def)| {
            let entry = compile_entry(checker, tables, def)?;
            let is_sure = def.levels.is_none() && def.weight.is_none();
            match (entry.prize, entry.units.low()) {
                (Prize::Nothing, _) => _ = checker.error("this needs an `item` or a `loot`"),
                (Prize::Item(kind), units) if is_sure && units == entry.units.high() => {
                    fixed.extend((units > 0).then_some((kind, units as u32)));
                }
                _ => return Some(entry),
            }
            None
        });
        let rolled = (!always.is_empty()).then(|| {
            let (rolls, entries, work) = (0.into(), Vec::new(), Work::default());
            let mut table = LootTable { rolls, always, entries, rank: usize::MAX, work };
            table.work = checker.at(key, |c| Work::at_worst(&table, tables).checked(c, key));
            Box::new(table)
        });
        Self { fixed, rolled }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.fixed.is_empty() && self.rolled.is_none()
    }

    pub(crate) fn fixed_items(&self) -> impl Iterator<Item = StartingItem> {
        self.fixed.iter().map(|&(kind, units)| StartingItem::Fixed(kind, units))
    }

    /// Whether rolling it so many times stays within the limit of one table.
    pub(crate) fn can_be_rolled(&self, times: u64) -> bool {
        self.rolled
            .as_ref()
            .is_none_or(|it| it.work.handouts.max(1).saturating_mul(times) <= MOST_HANDOUTS)
    }
}

#[derive(Debug)]
pub(crate) struct LootEntry {
    pub(crate) prize: Prize,
    pub(crate) units: WholeRange,
    pub(crate) levels: WholeRange,
    pub(crate) weight: Formula,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Prize {
    Nothing,
    Item(ItemKind),
    Rolled(ItemKind, RarityId),
    Table(LootId),
}

impl LootTable {
    pub(super) fn prizes(&self) -> impl Iterator<Item = Prize> {
        self.always.iter().chain(&self.entries).map(|entry| entry.prize)
    }

    /// The tables that it names.
    fn inner(&self) -> impl Iterator<Item = LootId> {
        self.prizes().filter_map(|it| if let Prize::Table(id) = it { Some(id) } else { None })
    }
}

pub(super) fn compile(checker: &mut Checker, tables: &mut Tables, written: &[(String, LootDef)]) {
    let declared = Vec::from_iter(written.iter().filter_map(|(name, def)| {
        Some((checker.within("loot", name, |c| tables.loot.declare(c, name))?, &**name, def))
    }));
    for &(id, name, def) in &declared {
        let table = checker.within("loot", name, |checker| LootTable {
            rolls: def.rolls.map_or(1.into(), |it| it.checked(checker, "rolls", 0..=i64::MAX)),
            always: checker.each("always", &def.always, |c, it| compile_entry(c, tables, it)),
            entries: checker.each("entries", &def.entries, |c, it| compile_entry(c, tables, it)),
            rank: 0,
            work: Work::default(),
        });
        tables.loot.define(id, table);
    }

    let nodes = FxHashMap::from_iter(declared.iter().map(|it| it.0).zip(0..));
    let mut graph = Dependencies::new(declared.len());
    for (id, table) in tables.loot.iter() {
        table.inner().for_each(|inner| graph.add(nodes[&inner], nodes[&id]));
    }
    let order = graph.order();
    for nodes in &order.loops {
        let names = list(nodes.iter().map(|&node| declared[node].1));
        let message = match nodes.len() {
            1 => format!("the loot table {names} holds itself"),
            _ => format!("the loot tables {names} hold each other"),
        };
        checker.within("loot", declared[nodes[0]].1, |checker| {
            checker.error(message).advise("a drop might never end; for several picks, use `rolls`");
        });
    }
    for (rank, node) in order.nodes.into_iter().enumerate() {
        let (id, name, _) = declared[node];
        let work = checker
            .within("loot", name, |c| Work::at_worst(&tables.loot[id], tables).checked(c, name));
        tables.loot.get_mut(id).into_iter().for_each(|it| (it.rank, it.work) = (rank, work));
    }
}

fn compile_entry(checker: &mut Checker, tables: &Tables, def: &LootEntryDef) -> Option<LootEntry> {
    let range = |checker: &mut Checker, key, range: Option<WholeRange>, most| {
        range.map(|range| range.checked(checker, key, 0..=most))
    };
    let units = range(checker, "units", def.units, u32::MAX.into()).unwrap_or(1.into());
    let levels = range(checker, "levels", def.levels, i64::MAX).unwrap_or(WholeRange::ALL);
    let weight = def.weight.as_ref().map_or_else(
        || Formula::constant(1.0),
        |weight| weight.compile(checker, "weight", &tables.abilities, &LOOT_WEIGHT),
    );
    let inventory = &tables.inventory;
    let rarity =
        def.rarity.as_ref().map(|it| checker.at("rarity", |c| inventory.rarities().refer(c, it)));
    if rarity.is_some() && def.item.is_none() {
        (checker.error_at("rarity", "only an entry with an `item` can have a `rarity`"))
            .advise("write it on the entries that name the items");
    }
    let prize = match (&def.item, &def.loot) {
        (None, None) => Prize::Nothing,
        (Some(name), None) => {
            let kind = checker.at("item", |checker| inventory.items().refer(checker, name))?;
            rarity.flatten().map_or(Prize::Item(kind), |rarity| Prize::Rolled(kind, rarity))
        }
        (None, Some(name)) => Prize::Table(checker.at("loot", |c| tables.loot.refer(c, name))?),
        (Some(_), Some(_)) => {
            checker
                .error("an entry has an `item` or a `loot`, not both")
                .advise("make it two entries");
            return None;
        }
    };
    Some(LootEntry { prize, units, levels, weight })
}

/// How much one use of a table has to do.
#[derive(Clone, Copy, Debug, Default)]
struct Work {
    picks: u64,
    handouts: u64,
}

impl Work {
    fn at_worst(table: &LootTable, tables: &Tables) -> Self {
        let of_entry = |entry: &LootEntry| {
            let (one, units) = (Self { picks: 0, handouts: 1 }, entry.units.high());
            match entry.prize {
                Prize::Nothing | Prize::Item(_) => one,
                Prize::Rolled(..) => one.times(units.max(1)),
                Prize::Table(id) => tables.loot[id].work.plus(one).times(units),
            }
        };
        let pick = table.entries.iter().map(of_entry).reduce(|a, b| Self {
            picks: a.picks.max(b.picks),
            handouts: a.handouts.max(b.handouts),
        });
        let pick = pick.map_or_else(Self::default, |it| it.plus(Self { picks: 1, handouts: 0 }));
        table.always.iter().map(of_entry).fold(pick.times(table.rolls.high()), Self::plus)
    }

    fn plus(self, other: Self) -> Self {
        let picks = self.picks.saturating_add(other.picks);
        Self { picks, handouts: self.handouts.saturating_add(other.handouts) }
    }

    fn times(self, count: i64) -> Self {
        let picks = self.picks.saturating_mul(count as u64);
        Self { picks, handouts: self.handouts.saturating_mul(count as u64) }
    }

    fn checked(self, checker: &mut Checker, name: &str) -> Self {
        let Self { picks, handouts } = self;
        let message = if picks > MOST_PICKS {
            format!("`{name}` could make {picks} picks, and the limit is {MOST_PICKS}")
        } else if handouts > MOST_HANDOUTS {
            format!(
                "`{name}` could hand out {handouts} entries and rolled units, and the limit is {MOST_HANDOUTS}"
            )
        } else {
            return self;
        };
        checker
            .error(message)
            .advise("lower the `rolls` or `units`, here or in the tables inside it");
        Self::default()
    }
}
