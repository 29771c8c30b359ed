//! Items and layouts, as they are written (`…Def`) and as they are compiled (`…Definition`).

mod capacity;
mod item;
mod layout;
mod slot;

pub use capacity::CapacityDef;
pub use item::{ItemDef, ItemDefinition};
pub use layout::{LayoutDef, LayoutDefinition, ProvidedCapacity};
pub use slot::{SlotDef, SlotDefinition};

pub(crate) use capacity::Limits;
pub(crate) use layout::GameCode;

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
