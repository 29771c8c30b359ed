//! Loot tables, as written.

use inventory_core::WholeRange;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::AmountDef;

/// What a monster or a chest may drop.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a loot table: `rolls`, `always` and `entries`")]
#[must_use]
pub struct LootDef {
    pub(crate) rolls: Option<WholeRange>,
    pub(crate) always: Vec<LootEntryDef>,
    pub(crate) entries: Vec<LootEntryDef>,
}

impl LootDef {
    /// A table with one roll and no entries.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many times each use picks one of the entries.
    pub fn rolls(self, rolls: impl Into<WholeRange>) -> Self {
        Self { rolls: Some(rolls.into()), ..self }
    }

    /// Adds something that each use gives once.
    pub fn always(mut self, entry: LootEntryDef) -> Self {
        self.always.push(entry);
        self
    }

    /// Adds something that a roll may pick.
    pub fn entry(mut self, entry: LootEntryDef) -> Self {
        self.entries.push(entry);
        self
    }
}

/// One line of a [`LootDef`], or one thing that a recipe gives or an actor starts with. An item's
/// name converts into one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "an entry, such as { item = \"coin\", weight = 3 }"
)]
#[must_use]
pub struct LootEntryDef {
    pub(crate) item: Option<String>,
    pub(crate) loot: Option<String>,
    pub(crate) units: Option<WholeRange>,
    pub(crate) rarity: Option<String>,
    pub(crate) levels: Option<WholeRange>,
    pub(crate) weight: Option<AmountDef>,
}

impl LootEntryDef {
    /// An entry that gives nothing.
    pub fn nothing() -> Self {
        Self::default()
    }

    /// One unit of an item.
    pub fn item(name: &str) -> Self {
        Self { item: Some(name.into()), ..Self::default() }
    }

    /// One use of another table.
    pub fn loot(name: &str) -> Self {
        Self { loot: Some(name.into()), ..Self::default() }
    }

    /// How many units of the item, or uses of the table.
    pub fn units(self, units: impl Into<WholeRange>) -> Self {
        Self { units: Some(units.into()), ..self }
    }

    /// Rolls each unit for this rarity, at the level of the drop.
    pub fn rarity(self, name: &str) -> Self {
        Self { rarity: Some(name.into()), ..self }
    }

    /// Only in drops of these levels.
    pub fn levels(self, levels: impl Into<WholeRange>) -> Self {
        Self { levels: Some(levels.into()), ..self }
    }

    /// How likely it is beside the other entries, in place of 1. A formula can read `level`, and
    /// the finder as `target`.
    pub fn weight(self, weight: impl Into<AmountDef>) -> Self {
        Self { weight: Some(weight.into()), ..self }
    }
}

impl From<&str> for LootEntryDef {
    fn from(item: &str) -> Self {
        Self::item(item)
    }
}

/// An entry of `gives`, `contents` or an actor's `items`, which may be just a name.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct GivenDef(pub(crate) LootEntryDef);

impl<'de> Deserialize<'de> for GivenDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("an item's name, or a table such as { item = \"arrow\", units = 20 }")
            .string(|item| Ok(Self(item.into())))
            .map(|map| map.deserialize().map(Self))
            .deserialize(deserializer)
    }
}
