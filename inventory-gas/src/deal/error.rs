//! Why a deal was refused.

use ability_system::__private::BillError;
use std::fmt;

use ability_system::NoSuchActor;
use definition_kit::UnknownName;
use inventory_core::{ItemId, Refusal, TransactionError};

use crate::GearCatalog;
use crate::{LootError, Piles};

/// Why a [`Deal`](crate::Deal) was refused. Nothing has changed, and no random number is used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DealError {
    /// There is no such recipe or item.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A side of a trade is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The recipe's `craft_if` does not hold.
    #[error("the recipe's `craft_if` does not hold")]
    Requirements,
    /// The recipe needs an item to act on. None is named, or it is gone or fails `on`.
    #[error("the recipe needs an item that suits its `on`")]
    NoSubject,
    /// This pile is not the customer's to spend, change or sell.
    #[error("{0} is not the customer's")]
    NotOwn(ItemId),
    /// What is paid would go where the goods go, or the other way round.
    #[error("the goods and what is given for them would end in the same hands")]
    SameHands,
    /// This pile holds items.
    #[error("{0} is not empty")]
    NotEmpty(ItemId),
    /// Ingredients or tools are lacking.
    #[error("missing: {}", Vec::from_iter(.0.iter().map(Shortage::to_string)).join(", "))]
    MissingItems(Vec<Shortage>),
    /// The customer has too little of this attribute or currency.
    #[error("there is not enough `{0}`")]
    Cost(String),
    /// It has no price, is not in stock, or fails the shop's `buys`; or the container is no shop.
    #[error("the shop does not deal in that")]
    NotForSale,
    /// A price, a factor or a cost is negative or not finite.
    #[error("the price is negative, or not a finite number")]
    BadPrice,
    /// A replica cannot see all that the price depends on.
    #[error("the price depends on something that this client does not see")]
    HiddenPrice,
    /// The total is now this, which is worse than what the customer saw.
    #[error("the total has changed to {0}")]
    PriceChanged(u64),
    /// One of the owners is in a trade already, or both containers have the same owner.
    #[error("an owner can be in one trade at a time")]
    Busy,
    /// The owner is in no trade.
    #[error("there is no open trade")]
    NoTrade,
    /// The offers have changed since they were seen.
    #[error("the offers have changed")]
    StaleOffer,
    /// What a recipe gives could not be rolled.
    #[error(transparent)]
    Loot(LootError),
    /// The items could not be moved, made or changed.
    #[error(transparent)]
    Refused(#[from] TransactionError),
}

impl DealError {
    pub(super) fn unpaid(catalog: &GearCatalog, error: BillError) -> Self {
        match error {
            BillError::Cannot(it) => Self::Cost(catalog.abilities().attributes()[it].name().into()),
            BillError::NoPayer => Self::Requirements,
            BillError::NotFinite => Self::BadPrice,
        }
    }

    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::UnknownName(_) => "unknown_name",
            Self::NoSuchActor(error) => error.reason(),
            Self::Requirements => "requirements",
            Self::NoSubject | Self::NotOwn(_) | Self::SameHands => "not_accepted",
            Self::NotEmpty(_) => "not_empty",
            Self::MissingItems(_) => "missing_items",
            Self::Cost(_) => "cost",
            Self::NotForSale => "not_for_sale",
            Self::BadPrice => "bad_value",
            Self::HiddenPrice => "hidden_price",
            Self::PriceChanged(_) => "price_changed",
            Self::Busy => "busy",
            Self::NoTrade => "no_trade",
            Self::StaleOffer => "stale_offer",
            Self::Loot(error) => error.reason(),
            Self::Refused(error) => error.reason(),
        }
    }
}

impl From<Refusal> for DealError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into())
    }
}

impl From<LootError> for DealError {
    fn from(error: LootError) -> Self {
        if let LootError::Refused(error) = error { Self::Refused(error) } else { Self::Loot(error) }
    }
}

/// One entry of a recipe that cannot be met.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortage {
    /// The items that would do.
    pub piles: Piles,
    /// The name of that item or tag.
    pub name: String,
    /// How many more units are needed. It is `None` for a tool, which may be there but too worn.
    pub units: Option<u64>,
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.units {
            Some(units) => write!(f, "{units} more of `{}`", self.name),
            None => write!(f, "a usable `{}` as a tool", self.name),
        }
    }
}
