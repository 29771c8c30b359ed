//! The fragments, and the builder methods that attach them.

use std::any::Any;

use ability_system::{ArchetypeDef, MagnitudeDef};
use definition_kit::Fragments;
use indexmap::IndexMap;
use inventory_core::{AffixDef, ItemDef, LayoutDef};
use serde::{Deserialize, Serialize};

use super::{AmountDef, GivenDef, GrantDef, LootEntryDef, ShopDef, StatModifierDef};

/// The `grants` of an item or an affix.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Grants(pub(crate) Vec<GrantDef>);

/// The `bonuses` of an item or an affix: a magnitude under each attribute.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bonuses(pub(crate) IndexMap<String, MagnitudeDef>);

/// An item's `stats`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stats(pub(crate) IndexMap<String, AmountDef>);

/// An item's `modifies_host`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ModifiesHost(pub(crate) Vec<StatModifierDef>);

/// An affix's `modifies_item`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ModifiesItem(pub(crate) Vec<StatModifierDef>);

/// An item's `requires`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Requires(pub(crate) String);

/// An item's `equip_if`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EquipIf(pub(crate) String);

/// An item's `price`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ItemPrice(pub(crate) AmountDef);

/// An item's `built_from`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BuiltFrom(pub(crate) Vec<String>);

/// An item's `contents`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Contents(pub(crate) Vec<GivenDef>);

/// An archetype's `items`: what it starts with in each container.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StartingItems(pub(crate) IndexMap<String, Vec<GivenDef>>);

/// A layout's `weight_attribute`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WeightAttribute(pub(crate) String);

/// An archetype's `containers`: a layout under each name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Containers(pub(crate) IndexMap<String, String>);

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::ItemDef {}
    impl Sealed for super::AffixDef {}
    impl Sealed for super::LayoutDef {}
    impl Sealed for super::ArchetypeDef {}
}

/// Adds to a fragment, which starts empty.
fn extend<T: Any + Clone + Default + Send + Sync>(
    fragments: &mut Fragments,
    add: impl FnOnce(&mut T),
) {
    let mut fragment = fragments.get::<T>().cloned().unwrap_or_default();
    add(&mut fragment);
    fragments.insert(fragment);
}

/// What the bridge adds to an [`ItemDef`].
pub trait ItemGrants: sealed::Sealed {
    /// Adds a grant.
    fn grant(self, grant: GrantDef) -> Self;

    /// A formula over the linked actor, such as `target.Strength >= 15`, that must hold for the
    /// item to enter a tagged slot, or a container whose `state` or `selected_state` is not
    /// `Stored`. It is not checked again.
    fn equip_if(self, formula: &str) -> Self;

    /// Adds to an attribute of the wearer, while the item is `Equipped` or `Held`.
    fn bonus(self, attribute: &str, value: impl Into<MagnitudeDef>) -> Self;

    /// Adds a number of the item's own, such as a sword's damage. A formula can read the item's
    /// counters and its other stats, as `item.X`.
    fn stat(self, name: &str, base: impl Into<AmountDef>) -> Self;

    /// Changes a stat of the item that it lies in.
    fn modifies_host(self, modifier: StatModifierDef) -> Self;

    /// A formula over the linked actor, such as `target.Strength >= 30`. While that is unmet, the
    /// item is switched off and grants nothing. It stops no move.
    fn requires(self, formula: &str) -> Self;

    /// What one unit is worth in a shop: a number, or a formula over `item`.
    fn price(self, price: impl Into<AmountDef>) -> Self;

    /// The parts that a purchase of it uses up, and takes off the price.
    fn built_from(self, parts: impl IntoIterator<Item: Into<String>>) -> Self;

    /// Adds something that a new one starts with in the container that it holds.
    fn starts_with(self, entry: impl Into<LootEntryDef>) -> Self;
}

impl ItemGrants for ItemDef {
    fn grant(mut self, grant: GrantDef) -> Self {
        extend(self.fragments_mut(), |Grants(all)| all.push(grant));
        self
    }

    fn bonus(mut self, attribute: &str, value: impl Into<MagnitudeDef>) -> Self {
        extend(self.fragments_mut(), |Bonuses(all)| _ = all.insert(attribute.into(), value.into()));
        self
    }

    fn stat(mut self, name: &str, base: impl Into<AmountDef>) -> Self {
        extend(self.fragments_mut(), |Stats(all)| _ = all.insert(name.into(), base.into()));
        self
    }

    fn modifies_host(mut self, modifier: StatModifierDef) -> Self {
        extend(self.fragments_mut(), |ModifiesHost(all)| all.push(modifier));
        self
    }

    fn price(self, price: impl Into<AmountDef>) -> Self {
        self.fragment(ItemPrice(price.into()))
    }

    fn built_from(mut self, parts: impl IntoIterator<Item: Into<String>>) -> Self {
        extend(self.fragments_mut(), |BuiltFrom(all)| all.extend(super::strings(parts)));
        self
    }

    fn starts_with(mut self, entry: impl Into<LootEntryDef>) -> Self {
        extend(self.fragments_mut(), |Contents(all)| all.push(GivenDef(entry.into())));
        self
    }

    fn requires(self, formula: &str) -> Self {
        self.fragment(Requires(formula.into()))
    }

    fn equip_if(self, formula: &str) -> Self {
        self.fragment(EquipIf(formula.into()))
    }
}

/// What the bridge adds to an [`AffixDef`]. Its formulas read a roll as `roll.X`.
pub trait AffixGrants: sealed::Sealed {
    /// Adds a grant, whose source object is the item. An effect or ability that it names gets the
    /// rolls as caller values.
    fn grant(self, grant: GrantDef) -> Self;

    /// Adds to an attribute of the wearer, while the item is `Equipped` or `Held`.
    fn bonus(self, attribute: &str, value: impl Into<MagnitudeDef>) -> Self;

    /// Changes a stat of the item.
    fn modifies_item(self, modifier: StatModifierDef) -> Self;
}

impl AffixGrants for AffixDef {
    fn grant(mut self, grant: GrantDef) -> Self {
        extend(self.fragments_mut(), |Grants(all)| all.push(grant));
        self
    }

    fn bonus(mut self, attribute: &str, value: impl Into<MagnitudeDef>) -> Self {
        extend(self.fragments_mut(), |Bonuses(all)| _ = all.insert(attribute.into(), value.into()));
        self
    }

    fn modifies_item(mut self, modifier: StatModifierDef) -> Self {
        extend(self.fragments_mut(), |ModifiesItem(all)| all.push(modifier));
        self
    }
}

/// What the bridge adds to a [`LayoutDef`].
pub trait LayoutWeight: sealed::Sealed {
    /// Adds the container's weight to this attribute of the linked actor.
    fn weight_attribute(self, attribute: &str) -> Self;
}

impl LayoutWeight for LayoutDef {
    fn weight_attribute(self, attribute: &str) -> Self {
        self.fragment(WeightAttribute(attribute.into()))
    }
}

/// Making a [`LayoutDef`] a shop.
pub trait LayoutShop: sealed::Sealed {
    /// Each container of this layout is such a shop.
    fn shop(self, shop: ShopDef) -> Self;
}

impl LayoutShop for LayoutDef {
    fn shop(self, shop: ShopDef) -> Self {
        self.fragment(shop)
    }
}

/// What the bridge adds to an [`ArchetypeDef`].
pub trait ArchetypeContainers: sealed::Sealed {
    /// Adds a container that the actor spawns with.
    fn container(self, name: &str, layout: &str) -> Self;

    /// Adds something that the actor spawns with in one of those.
    fn starts_with(self, container: &str, entry: impl Into<LootEntryDef>) -> Self;
}

impl ArchetypeContainers for ArchetypeDef {
    fn starts_with(mut self, container: &str, entry: impl Into<LootEntryDef>) -> Self {
        let entry = GivenDef(entry.into());
        extend(self.fragments_mut(), |StartingItems(all)| {
            all.entry(container.into()).or_default().push(entry)
        });
        self
    }

    fn container(mut self, name: &str, layout: &str) -> Self {
        extend(self.fragments_mut(), |Containers(all)| _ = all.insert(name.into(), layout.into()));
        self
    }
}
