//! What to craft, buy or sell.

use definition_kit::json::{self, is_default};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{Key, OwnedKey};
use inventory_core::{ContainerId, ItemId, ItemKind};
use serde::{Deserialize, Serialize};

use crate::{Deal, RecipeId};

fn one() -> u64 {
    1
}

/// A recipe to follow. It is paid from all that the container's owner has, and gives into the
/// container.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Craft<Container = ContainerId> {
    /// The container.
    pub into: Container,
    /// The recipe.
    pub recipe: OwnedKey<RecipeId>,
    /// How often.
    #[serde(default = "one", with = "json::whole")]
    pub times: u64,
    /// The item that it acts on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<ItemId>,
    /// The piles to spend before all others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spend: Vec<ItemId>,
}

impl<Container> Craft<Container> {
    /// Follows a recipe once.
    pub fn new(into: Container, recipe: impl Key<RecipeId>) -> Self {
        Self { into, recipe: recipe.to_ref(), times: 1, on: None, spend: Vec::new() }
    }

    /// Follows it so many times, as one transaction.
    pub fn times(self, times: u64) -> Self {
        Self { times, ..self }
    }

    /// Names the item that its `changes` act on.
    pub fn on(self, item: ItemId) -> Self {
        Self { on: Some(item), ..self }
    }

    /// Spends this pile before all others, whatever its state.
    pub fn spend(mut self, item: ItemId) -> Self {
        self.spend.push(item);
        self
    }
}

/// Something that a shop may have. An [`ItemId`], an [`ItemKind`] and a name each convert into one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ware {
    /// A pile that lies in it.
    Pile(ItemId),
    /// An item that it `sells`.
    Kind(OwnedKey<ItemKind>),
}

impl From<ItemId> for Ware {
    fn from(pile: ItemId) -> Self {
        Self::Pile(pile)
    }
}

impl From<ItemKind> for Ware {
    fn from(kind: ItemKind) -> Self {
        Self::Kind(kind.to_ref())
    }
}

impl From<&str> for Ware {
    fn from(kind: &str) -> Self {
        Self::Kind(kind.to_ref())
    }
}

/// Something to buy. The customer is the owner of the container that it goes into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Purchase<Container = ContainerId> {
    /// The shop.
    pub shop: Container,
    /// What is bought.
    pub ware: Ware,
    /// Where it goes.
    pub into: Container,
    /// How many units.
    #[serde(default = "one", with = "json::whole")]
    pub units: u64,
    /// The total that the customer has seen. A replica fills this in.
    #[serde(default, skip_serializing_if = "is_default", with = "json::optional_whole")]
    pub at_most: Option<u64>,
    /// The piles of money to spend before all others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spend: Vec<ItemId>,
}

impl<Container> Purchase<Container> {
    /// Buys one unit.
    pub fn new(shop: Container, ware: impl Into<Ware>, into: Container) -> Self {
        Self { shop, ware: ware.into(), into, units: 1, at_most: None, spend: Vec::new() }
    }

    /// Buys so many units.
    pub fn units(self, units: u64) -> Self {
        Self { units, ..self }
    }

    /// It is refused if the total is more than this.
    pub fn at_most(self, total: u64) -> Self {
        Self { at_most: Some(total), ..self }
    }

    /// Spends this pile of money before all others, whatever its state.
    pub fn spend(mut self, item: ItemId) -> Self {
        self.spend.push(item);
        self
    }
}

/// Something to sell. The customer is the owner of the container that the money goes into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Sale<Container = ContainerId> {
    /// The shop.
    pub shop: Container,
    /// The pile.
    pub item: ItemId,
    /// Where the money goes.
    pub into: Container,
    /// How many units, or `None` for the whole pile.
    #[serde(default, skip_serializing_if = "is_default", with = "json::optional_whole")]
    pub units: Option<u64>,
    /// The total that the customer has seen. A replica fills this in.
    #[serde(default, skip_serializing_if = "is_default", with = "json::optional_whole")]
    pub at_least: Option<u64>,
}

impl<Container> Sale<Container> {
    /// Sells a whole pile.
    pub fn new(shop: Container, item: ItemId, into: Container) -> Self {
        Self { shop, item, into, units: None, at_least: None }
    }

    /// Sells only so many units.
    pub fn units(self, units: u64) -> Self {
        Self { units: Some(units), ..self }
    }

    /// It is refused if the total is less than this.
    pub fn at_least(self, total: u64) -> Self {
        Self { at_least: Some(total), ..self }
    }
}

impl<Container> From<Craft<Container>> for Deal<Container> {
    fn from(craft: Craft<Container>) -> Self {
        Self::Craft(craft)
    }
}

impl<Container> From<Purchase<Container>> for Deal<Container> {
    fn from(purchase: Purchase<Container>) -> Self {
        Self::Buy(purchase)
    }
}

impl<Container> From<Sale<Container>> for Deal<Container> {
    fn from(sale: Sale<Container>) -> Self {
        Self::Sell(sale)
    }
}
