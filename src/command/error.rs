//! Why a command or a query was refused.

use crate::save::{Inconsistent, RespawnError};
use crate::{
    ActivationError, ActorError, AddContainerError, ApplyError, BestError, DealError, EffectError,
    FindContainerError, GroundError, ItemId, LootError, NoSuchActor, Problems, TickError,
    TransactionError, UnknownName,
};

/// Why a [`Command`](super::Command) or a [`Query`](super::Query) was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// The text is not the JSON of a command or a query.
    #[error("the JSON cannot be read: {0}")]
    BadJson(String),
    /// The content has no such definition.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// An actor is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// A pile is gone. Within a transaction, this is a `Transaction` error instead.
    #[error("{0} does not exist")]
    NoSuchItem(ItemId),
    /// An actor has no container of some name.
    #[error(transparent)]
    Container(#[from] FindContainerError),
    /// A query asked about the contents of a pile that has none.
    #[error("{0} holds no container")]
    NoContents(ItemId),
    /// A spec is gone, or it was to be forgotten and is not a learned one.
    #[error("the actor has no such spec, or it is granted and so cannot be forgotten")]
    NoSuchSpec,
    /// A run is over.
    #[error("the actor has no such running activation")]
    NoSuchRun,
    /// A tick's time is negative, not finite, or too large to hold.
    #[error("a tick cannot last {0} seconds")]
    BadTime(f64),
    /// The tag of a dispel is malformed.
    #[error(transparent)]
    BadTag(#[from] Problems),
    /// The pile of an insert is damaged.
    #[error("the pile cannot be inserted: {0}")]
    BadPile(#[from] Inconsistent),
    /// A tick would take the clock past its end.
    #[error(transparent)]
    Tick(#[from] TickError),
    /// A container was not added.
    #[error(transparent)]
    AddContainer(#[from] AddContainerError),
    /// A transaction was refused.
    #[error(transparent)]
    Transaction(#[from] TransactionError),
    /// A craft, a purchase, a sale or a step of a trade was refused.
    #[error(transparent)]
    Deal(#[from] DealError),
    /// The best gear was not searched for.
    #[error(transparent)]
    Best(#[from] BestError),
    /// Nothing was dropped on the ground.
    #[error(transparent)]
    Ground(#[from] GroundError),
    /// An actor was not respawned, or the level not changed.
    #[error(transparent)]
    Respawn(#[from] RespawnError),
    /// A loot table gave nothing.
    #[error(transparent)]
    Loot(#[from] LootError),
    /// An actor's bases, sets, tags or abilities were not changed.
    #[error(transparent)]
    Actor(#[from] ActorError),
    /// An effect was not applied.
    #[error(transparent)]
    Apply(#[from] ApplyError),
    /// An active effect was not changed.
    #[error(transparent)]
    Effect(#[from] EffectError),
    /// An ability did not start.
    #[error(transparent)]
    Activation(#[from] ActivationError),
}

impl CommandError {
    /// The refusal's name, such as `no_room`. Typed calls and scenarios use the same names.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::BadJson(_) => "bad_json",
            Self::UnknownName(_) => "unknown_name",
            Self::NoSuchItem(_) => "no_such_item",
            Self::NoContents(_) => "no_such_container",
            Self::NoSuchSpec => "no_such_spec",
            Self::NoSuchRun => "no_such_run",
            Self::BadTime(_) | Self::BadTag(_) | Self::BadPile(_) => "bad_value",
            Self::NoSuchActor(error) => error.reason(),
            Self::Container(error) => error.reason(),
            Self::Tick(error) => error.reason(),
            Self::AddContainer(error) => error.reason(),
            Self::Transaction(error) => error.reason(),
            Self::Deal(error) => error.reason(),
            Self::Best(error) => error.reason(),
            Self::Ground(error) => error.reason(),
            Self::Respawn(error) => error.reason(),
            Self::Loot(error) => error.reason(),
            Self::Actor(error) => error.reason(),
            Self::Apply(error) => error.reason(),
            Self::Effect(error) => error.reason(),
            Self::Activation(error) => error.reason(),
        }
    }
}
