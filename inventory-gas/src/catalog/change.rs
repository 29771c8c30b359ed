//! What a recipe or a granted ability does to an item, compiled.

use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, ValueName};
use inventory_core::{AffixId, InventoryCatalog, ItemId, ItemKind, RarityId, Transaction};

use crate::ChangeDef;

/// A compiled [`ChangeDef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemChange {
    /// Sets a counter to a value.
    Set(ValueName, i64),
    /// Adds an amount to a counter, perhaps only up to a maximum.
    Add(ValueName, i64, Option<i64>),
    /// Gives the item another definition.
    Becomes(ItemKind),
    /// Rolls the item for a rarity, at a level.
    Roll(RarityId, u32),
    /// Adds an affix.
    AddAffix(AffixId),
}

impl ItemChange {
    pub(super) fn compile_all(
        checker: &mut Checker,
        catalog: &InventoryCatalog,
        written: &[ChangeDef],
    ) -> Vec<Self> {
        checker.each("changes", written, |checker, def| Self::compile(checker, catalog, def))
    }

    fn compile(checker: &mut Checker, catalog: &InventoryCatalog, def: &ChangeDef) -> Option<Self> {
        let ChangeDef { counter, set, add, max, becomes, roll, level, add_affix } = def;
        let counter = counter.as_ref().map(|name| catalog.value_names().intern(name));
        match ((counter, set, add, max), becomes, (roll, level), add_affix) {
            ((Some(name), Some(value), None, None), None, (None, None), None) => {
                Some(Self::Set(name, *value))
            }
            ((Some(name), None, Some(amount), _), None, (None, None), None) => {
                Some(Self::Add(name, *amount, *max))
            }
            ((None, None, None, None), Some(item), (None, None), None) => {
                checker.at("becomes", |c| catalog.items().refer(c, item)).map(Self::Becomes)
            }
            ((None, None, None, None), None, (Some(rarity), _), None) => {
                let rarity =
                    checker.at("roll", |checker| catalog.rarities().refer(checker, rarity))?;
                Some(Self::Roll(rarity, level.unwrap_or(1)))
            }
            ((None, None, None, None), None, (None, None), Some(affix)) => {
                checker.at("add_affix", |c| catalog.affixes().refer(c, affix)).map(Self::AddAffix)
            }
            _ => {
                checker.error("these keys do not make one change").advise(
                    "write { counter, set }, { counter, add, max }, { becomes }, { roll, level } or { add_affix }",
                );
                None
            }
        }
    }

    /// Adds its operation on an item to a transaction.
    pub(crate) fn add_to(self, so_far: Transaction, item: ItemId) -> Transaction {
        match self {
            Self::Set(name, value) => so_far.set_counter(item, name, value),
            Self::Add(name, amount, None) => so_far.add_counter(item, name, amount),
            Self::Add(name, amount, Some(max)) => so_far.add_counter_up_to(item, name, amount, max),
            Self::Becomes(kind) => so_far.turn_into(item, kind),
            Self::Roll(rarity, level) => so_far.roll(item, rarity, level),
            Self::AddAffix(affix) => so_far.add_affix(item, affix),
        }
    }
}
