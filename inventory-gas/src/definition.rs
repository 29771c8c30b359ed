//! What the bridge adds to definitions, as written. Neither store interprets these: they ride on
//! items, layouts and archetypes as fragments.

mod fragments;
mod grant;
mod item_set;

pub use fragments::{
    ArchetypeContainers, Containers, EquipIf, Grants, ItemGrants, LayoutWeight, WeightAttribute,
};
pub use grant::{ConsumeDef, GrantDef};
pub(crate) use grant::{GiftDef, LevelDef, PlaceDef, StackMode};
pub use item_set::{BonusDef, ItemSetDef};

fn strings(names: impl IntoIterator<Item: Into<String>>) -> impl Iterator<Item = String> {
    names.into_iter().map(Into::into)
}
