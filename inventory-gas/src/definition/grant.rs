//! Grants, as written.

use ability_system::ModifierDef;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::{ChangeDef, GivenDef, LootEntryDef};

/// The keys that say what is given. Just one of them may be there.
pub(crate) struct GiftDef<'a> {
    pub(crate) effect: Option<&'a str>,
    pub(crate) ability: Option<&'a str>,
    pub(crate) attribute_set: Option<&'a str>,
    pub(crate) modifiers: Option<&'a [ModifierDef]>,
}

/// The keys that say where an item must be.
pub(crate) struct PlaceDef<'a> {
    pub(crate) containers: &'a [String],
    pub(crate) slots: &'a [String],
    pub(crate) states: &'a [String],
    pub(crate) when: Option<&'a str>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) enum LevelDef {
    Fixed(f64),
    Counter(String),
}

impl<'de> Deserialize<'de> for LevelDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            counter: String,
        }

        UntaggedEnumVisitor::new()
            .expecting("a number, or { counter = \"Name\" }")
            .f64(|level| Ok(Self::Fixed(level)))
            .i64(|level| Ok(Self::Fixed(level as f64)))
            .u64(|level| Ok(Self::Fixed(level as f64)))
            .map(|map| Ok(Self::Counter(map.deserialize::<Table>()?.counter)))
            .deserialize(deserializer)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StackMode {
    #[default]
    Once,
    PerUnit,
}

/// Something that an item gives while it passes three filters. A filter passes if it is empty or
/// any entry matches, so a grant with none works wherever its item is carried.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a grant, such as { effect = \"name\" }")]
#[must_use]
pub struct GrantDef {
    effect: Option<String>,
    ability: Option<String>,
    attribute_set: Option<String>,
    modifiers: Option<Vec<ModifierDef>>,
    containers: Vec<String>,
    slots: Vec<String>,
    states: Vec<String>,
    when: Option<String>,
    pub(crate) level: Option<LevelDef>,
    pub(crate) stack_mode: StackMode,
    pub(crate) consumes: Vec<ConsumeDef>,
    pub(crate) changes: Vec<ChangeDef>,
    pub(crate) gives: Vec<GivenDef>,
}

impl GrantDef {
    /// Grants an infinite effect.
    pub fn effect(name: &str) -> Self {
        Self { effect: Some(name.into()), ..Self::default() }
    }

    /// Grants these modifiers, as an infinite effect that has no name of its own.
    pub fn modifiers(modifiers: impl IntoIterator<Item = ModifierDef>) -> Self {
        Self { modifiers: Some(modifiers.into_iter().collect()), ..Self::default() }
    }

    /// Grants an ability.
    pub fn ability(name: &str) -> Self {
        Self { ability: Some(name.into()), ..Self::default() }
    }

    /// Grants an attribute set.
    pub fn attribute_set(name: &str) -> Self {
        Self { attribute_set: Some(name.into()), ..Self::default() }
    }

    definition_kit::name_lists! {
        /// Only in containers of these types.
        containers(tags);
        /// Only in slots with these tags, or while the item has one as a dynamic tag.
        slots(tags);
        /// Only in these equipment states.
        states(states);
    }

    /// Only while a formula over the item's counters and stats holds, such as
    /// `item.Durability > 0`. `host.X` is a counter of the item that it lies in.
    pub fn when(self, formula: &str) -> Self {
        Self { when: Some(formula.into()), ..self }
    }

    /// At this level, in place of 1.
    pub fn level(self, level: f64) -> Self {
        Self { level: Some(LevelDef::Fixed(level)), ..self }
    }

    /// At the level of this counter or stat. An item that lacks it grants at level 0.
    pub fn level_from(self, counter: &str) -> Self {
        Self { level: Some(LevelDef::Counter(counter.into())), ..self }
    }

    /// Multiplies the level by the units in the pile.
    pub fn per_unit(self) -> Self {
        Self { stack_mode: StackMode::PerUnit, ..self }
    }

    /// Adds something that each commit of the granted ability uses up.
    pub fn consumes(mut self, consume: ConsumeDef) -> Self {
        self.consumes.push(consume);
        self
    }

    /// Adds something that each commit of the granted ability does to its item.
    pub fn change(mut self, change: ChangeDef) -> Self {
        self.changes.push(change);
        self
    }

    /// Adds something that each commit of the granted ability puts into its item's container.
    pub fn gives(mut self, entry: impl Into<LootEntryDef>) -> Self {
        self.gives.push(GivenDef(entry.into()));
        self
    }

    pub(crate) fn gift(&self) -> GiftDef<'_> {
        GiftDef {
            effect: self.effect.as_deref(),
            ability: self.ability.as_deref(),
            attribute_set: self.attribute_set.as_deref(),
            modifiers: self.modifiers.as_deref(),
        }
    }

    pub(crate) fn place(&self) -> PlaceDef<'_> {
        let Self { containers, slots, states, when, .. } = self;
        PlaceDef { containers, slots, states, when: when.as_deref() }
    }
}

/// Something that a granted ability uses up. An amount that is not given is 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { units = 1 }")]
pub struct ConsumeDef {
    pub(crate) counter: Option<String>,
    pub(crate) amount: Option<u32>,
    pub(crate) item: Option<String>,
    pub(crate) tag: Option<String>,
    pub(crate) units: Option<u32>,
    pub(crate) from: Option<PaidFrom>,
    pub(crate) containers: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PaidFrom {
    Contents,
}

impl ConsumeDef {
    /// From a counter of the item, which must not stack: a wand's charges.
    pub fn counter(name: &str, amount: u32) -> Self {
        Self { counter: Some(name.into()), amount: Some(amount), ..Self::default() }
    }

    /// Units of the item itself: a potion.
    pub fn units(units: u32) -> Self {
        Self { units: Some(units), ..Self::default() }
    }

    /// Units of other piles of this definition: arrows. Piles that are `Stored` go first, and then
    /// the oldest. A pile that holds items is never used.
    pub fn item(name: &str, units: u32) -> Self {
        Self { item: Some(name.into()), ..Self::units(units) }
    }

    /// Units of other piles whose definition has this tag, in the same order: arrows of any kind.
    pub fn tag(tag: &str, units: u32) -> Self {
        Self { tag: Some(tag.into()), ..Self::units(units) }
    }

    /// Pays an `item` or a `tag` only from inside the granting item, at any depth: a gun's rounds.
    #[must_use]
    pub fn only_from_contents(self) -> Self {
        Self { from: Some(PaidFrom::Contents), ..self }
    }

    /// Pays an `item` or a `tag` only from containers of these types: a quiver.
    #[must_use]
    pub fn containers(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.containers.extend(super::strings(tags));
        self
    }
}
