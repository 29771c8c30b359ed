//! Items, affixes, rarities and layouts, as they are written (`…Def`) and as they are compiled (`…Definition`).

mod affix;
mod capacity;
mod item;
mod layout;
mod limit;
mod range;
mod rarity;
mod slot;

pub use affix::{AffixDef, AffixDefinition, RollNames};
pub use capacity::CapacityDef;
pub use item::{ItemDef, ItemDefinition, WrittenName};
pub use layout::{LayoutDef, LayoutDefinition, ProvidedCapacity, ProviderArguments};
pub use limit::UnitLimit;
pub use range::{UseRange, WholeRange};
pub use rarity::{RarityDef, RarityDefinition};
pub use slot::{SlotDef, SlotDefinition};

pub(crate) use capacity::Limits;
pub(crate) use layout::GameCode;
pub(crate) use rarity::NamePart;

use std::collections::BTreeMap;

use definition_kit::Checker;
use gameplay_tags::{TagQuery, TagSet};

/// Whether an item's tags pass a query. One whose definition is gone has none.
#[inline(always)]
pub(crate) fn passes(item: Option<&ItemDefinition>, query: &TagQuery) -> bool {
    #[inline(never)]
    fn matches(item: Option<&ItemDefinition>, query: &TagQuery) -> bool {
        static NO_TAGS: TagSet = TagSet::new();
        query.matches(item.map_or(&NO_TAGS, ItemDefinition::tags))
    }
    query.is_empty() || matches(item, query)
}

/// The `max_stack` of an item or a slot; 1 in place of one that is out of range.
fn max_stack(checker: &mut Checker, written: i64) -> u32 {
    u32::try_from(written).ok().filter(|&units| units > 0).unwrap_or_else(|| {
        let message = format!("`max_stack` is {written}, and must be from 1 to {}", u32::MAX);
        checker.error_at("max_stack", message);
        1
    })
}

/// The entries of a table, in an order that letter case does not change.
fn in_name_order<T: Copy>(table: &BTreeMap<String, T>) -> Vec<(&str, T)> {
    let mut entries = Vec::from_iter(table.iter().map(|(name, &value)| (&**name, value)));
    entries.sort_by_cached_key(|entry| entry.0.to_lowercase());
    entries
}
