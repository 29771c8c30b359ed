//! What each of the bridge's formulas may read.

use ability_system::__private::{Formula, FormulaScope};
use ability_system::AbilityCatalog;
use definition_kit::Checker;

use crate::AmountDef;
use crate::definition::Amount;

/// A stat, or a modifier of one.
pub(super) static STAT: FormulaScope = FormulaScope {
    words: &["item", "curve"],
    help: "it can read only the item's own numbers, as `item.X`",
};

pub(super) static WHEN: FormulaScope = FormulaScope {
    words: &["item", "host", "curve"],
    help: "it can read only the item's counters and stats, as `item.X`, and `host.X`",
};

pub(super) static EQUIP_IF: FormulaScope = FormulaScope {
    words: &["item", "target", "base", "up_to", "curve"],
    help: "it can read `target.X` and the item's counters and stats, as `item.X`",
};

pub(super) static REQUIRES: FormulaScope = FormulaScope {
    words: &["item", "host", "target", "base", "up_to", "curve"],
    help: "it can read `target.X`, `item.X` and `host.X`",
};

pub(super) static LOOT_WEIGHT: FormulaScope = FormulaScope {
    words: &["level", "target", "base", "up_to", "curve"],
    help: "it can read `level`, and the finder's attributes as `target.X`",
};

impl AmountDef {
    /// Compiles the amount under `key`.
    pub(super) fn compile(
        &self,
        checker: &mut Checker,
        key: &str,
        abilities: &AbilityCatalog,
        scope: &'static FormulaScope,
    ) -> Formula {
        match &self.0 {
            Amount::Number(number) => Formula::constant(checker.finite(key, *number)),
            Amount::Formula(text) => {
                checker.at(key, |c| Formula::compile(c, abilities, scope, text))
            }
        }
    }
}
