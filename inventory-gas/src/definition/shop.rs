//! Shops, as written.

use ability_system::MagnitudeDef;
use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Serialize};

use super::strings;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", expecting = "{ item = \"coin\" } or { attribute = \"Gold\" }")]
pub(crate) enum CurrencyDef {
    Item(String),
    Attribute(String),
}

/// What makes a container a shop. It has endless money, and the piles in it are for sale.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a shop: a table of `currency`, `sells` and so on")]
#[must_use]
pub struct ShopDef {
    pub(crate) currency: CurrencyDef,
    #[serde(default)]
    pub(crate) sells: Vec<String>,
    pub(crate) markup: Option<MagnitudeDef>,
    pub(crate) pays: Option<MagnitudeDef>,
    #[serde(default)]
    pub(crate) buys: TagQueryDef,
    pub(crate) keeps: Option<bool>,
}

impl ShopDef {
    /// A shop whose money is units of an item.
    pub fn for_item(item: &str) -> Self {
        Self::new(CurrencyDef::Item(item.into()))
    }

    /// A shop whose money is the base of an attribute.
    pub fn for_attribute(attribute: &str) -> Self {
        Self::new(CurrencyDef::Attribute(attribute.into()))
    }

    fn new(currency: CurrencyDef) -> Self {
        Self {
            currency,
            sells: Vec::new(),
            markup: None,
            pays: None,
            buys: TagQueryDef::new(),
            keeps: None,
        }
    }

    /// It has an endless stock of these items.
    pub fn sells(mut self, items: impl IntoIterator<Item: Into<String>>) -> Self {
        self.sells.extend(strings(items));
        self
    }

    /// What it multiplies a price by when it sells, in place of 1. `target` is the customer.
    pub fn markup(self, markup: impl Into<MagnitudeDef>) -> Self {
        Self { markup: Some(markup.into()), ..self }
    }

    /// What it multiplies a price by when it buys, in place of 0.5.
    pub fn pays(self, pays: impl Into<MagnitudeDef>) -> Self {
        Self { pays: Some(pays.into()), ..self }
    }

    /// It buys only items whose tags pass.
    pub fn buys(self, tags: TagQueryDef) -> Self {
        Self { buys: tags, ..self }
    }

    /// What it buys vanishes. A pack spells this `keeps = false`.
    pub fn discards(self) -> Self {
        Self { keeps: Some(false), ..self }
    }
}
