//! What the bridge adds to definitions, as written. Neither store interprets these: they ride on
//! items, affixes, layouts and archetypes as fragments.

mod amount;
mod fragments;
mod grant;
mod item_set;
mod loot;
mod recipe;
mod shop;
mod stat;

pub(crate) use amount::Amount;
pub use amount::AmountDef;
pub use fragments::{
    AffixGrants, ArchetypeContainers, Bonuses, BuiltFrom, Containers, Contents, EquipIf, Grants,
    ItemGrants, ItemPrice, LayoutShop, LayoutWeight, ModifiesHost, ModifiesItem, Requires,
    StartingItems, Stats, WeightAttribute,
};
pub use grant::{ConsumeDef, GrantDef};
pub(crate) use grant::{GiftDef, LevelDef, PaidFrom, PlaceDef, StackMode};
pub use item_set::{BonusDef, ItemSetDef};
pub(crate) use loot::GivenDef;
pub use loot::{LootDef, LootEntryDef};
pub(crate) use recipe::IngredientDef;
pub use recipe::{ChangeDef, RecipeDef, ToolDef};
pub(crate) use shop::CurrencyDef;
pub use shop::ShopDef;
pub use stat::StatModifierDef;

fn strings(names: impl IntoIterator<Item: Into<String>>) -> impl Iterator<Item = String> {
    names.into_iter().map(Into::into)
}
