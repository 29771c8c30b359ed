//! Format 1 of an inventory. The types are frozen: released saves depend on every detail.
//!
//! The conversion leaves each field that came later at its default, so it need not change either.

#![allow(clippy::needless_update)]

use definition_kit::saved::Whole;
use definition_kit::saved::v1::{Data, Name, Real, list, pairs};
use serde::Deserialize;

/// The containers of some owners.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedInventory {
    last_item: u64,
    containers: Vec<SavedContainer>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum SavedHolder {
    Owner(u64, Name),
    Item(u64),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedContainer {
    of: SavedHolder,
    layout: Name,
    #[serde(default)]
    selected: Option<SavedSlot>,
    #[serde(default)]
    limits: Option<(u16, Option<Real>)>,
    #[serde(default)]
    items: Vec<SavedItem>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSlot {
    number: u32,
    #[serde(default)]
    tag: Option<Name>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedItem {
    id: u64,
    item: Name,
    units: u32,
    slot: SavedSlot,
    #[serde(default)]
    counters: Vec<(Name, i64)>,
    #[serde(default)]
    tags: Vec<Name>,
    #[serde(default)]
    state: Option<Name>,
    #[serde(default)]
    instance: Option<Data>,
}

// The conversion to the present records.

impl From<SavedInventory> for super::SavedInventory {
    fn from(old: SavedInventory) -> Self {
        Self {
            last_item: Whole(old.last_item),
            containers: list(old.containers),
            ..Self::default()
        }
    }
}

impl From<SavedContainer> for super::SavedContainer {
    fn from(old: SavedContainer) -> Self {
        Self {
            of: match old.of {
                SavedHolder::Owner(owner, name) => {
                    super::SavedHolder::Owner(Whole(owner), name.into())
                }
                SavedHolder::Item(item) => super::SavedHolder::Item(Whole(item)),
            },
            layout: old.layout.into(),
            selected: old.selected.map(Into::into),
            limits: old.limits.map(|(slots, weight)| (slots, weight.map(Into::into))),
            items: list(old.items),
            ..Self::default()
        }
    }
}

impl From<SavedSlot> for super::SavedSlot {
    fn from(old: SavedSlot) -> Self {
        Self { number: old.number, tag: old.tag.map(Into::into), ..Self::default() }
    }
}

impl From<SavedItem> for super::SavedItem {
    fn from(old: SavedItem) -> Self {
        Self {
            id: Whole(old.id),
            item: old.item.into(),
            units: old.units,
            slot: old.slot.into(),
            counters: pairs(old.counters),
            tags: list(old.tags),
            state: old.state.map(Into::into),
            instance: old.instance.map(Into::into),
            ..Self::default()
        }
    }
}
