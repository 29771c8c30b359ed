//! Why the realm would not do something.

use bevy_ecs::entity::Entity;
use bevy_reflect::Reflect;
use panoply::command;
use panoply::net::RequestError;
use panoply::{
    ActivationError, ActorError, ApplyError, DealError, EffectError, FindContainerError,
    NoSuchActor, TransactionError, UnknownName,
};

/// Why the [`GameRealm`](crate::GameRealm) did not hand something out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AccessError {
    /// The pack has yet to load.
    #[error("the pack has not loaded yet")]
    NotLoaded,
    /// The replica does not have the server's state, as during a new handshake.
    #[error("the replica does not have the server's state yet")]
    NotConnected,
    /// The entity is gone, has no [`Actor`](crate::Actor), or its actor is gone.
    #[error("entity {0} is not an actor")]
    NotAnActor(Entity),
    /// The actor has no container of that name.
    #[error(transparent)]
    Container(#[from] FindContainerError),
    /// The realm is a replica, and this is not something that a client can ask for.
    #[error("the realm is a replica, and only its server can do that")]
    Replica,
}

impl AccessError {
    /// The refusal's name.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NotLoaded => "not_loaded",
            Self::NotConnected => "not_connected",
            Self::NotAnActor(_) => "no_such_actor",
            Self::Container(error) => error.reason(),
            Self::Replica => "not_allowed",
        }
    }
}

/// Why a command, or the spawn of an [`Actor`](crate::Actor), was [refused](crate::Refused).
#[derive(Reflect, Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[reflect(opaque, Clone, Debug)]
pub enum CommandError {
    /// It did not get as far as the realm.
    #[error(transparent)]
    Access(#[from] AccessError),
    /// The pack has no such archetype, or other definition.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// The realm has no actor of that id.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// A transaction was refused.
    #[error(transparent)]
    Transaction(#[from] TransactionError),
    /// A craft, a purchase, a sale or a step of a trade was refused.
    #[error(transparent)]
    Deal(#[from] DealError),
    /// An ability did not start.
    #[error(transparent)]
    Activation(#[from] ActivationError),
    /// An effect did not land.
    #[error(transparent)]
    Apply(#[from] ApplyError),
    /// An active effect was not changed.
    #[error(transparent)]
    Effect(#[from] EffectError),
    /// An actor's bases, sets, tags or abilities were not changed.
    #[error(transparent)]
    Actor(#[from] ActorError),
    /// A command was refused for a cause that has no variant of its own here.
    #[error(transparent)]
    Other(command::CommandError),
    /// A replica would not send the request.
    #[error(transparent)]
    Request(#[from] RequestError),
    /// The server refused the request, and its prediction is rolled back.
    #[error("the server refused: {reason}")]
    #[non_exhaustive]
    Rejected {
        /// The refusal's name.
        reason: String,
    },
}

impl CommandError {
    /// The refusal's name, such as `cooldown` or `no_room`. It is the same whether this realm
    /// refused or a server did.
    pub fn reason(&self) -> &str {
        match self {
            Self::Access(error) => error.reason(),
            Self::Unknown(_) => "unknown_name",
            Self::NoSuchActor(error) => error.reason(),
            Self::Transaction(error) => error.reason(),
            Self::Deal(error) => error.reason(),
            Self::Activation(error) => error.reason(),
            Self::Apply(error) => error.reason(),
            Self::Effect(error) => error.reason(),
            Self::Actor(error) => error.reason(),
            Self::Other(error) => error.reason(),
            Self::Request(error) => error.reason(),
            Self::Rejected { reason } => reason,
        }
    }
}

impl From<command::CommandError> for CommandError {
    fn from(error: command::CommandError) -> Self {
        use command::CommandError::*;
        match error {
            UnknownName(error) => error.into(),
            NoSuchActor(error) => error.into(),
            Transaction(error) => error.into(),
            Deal(error) => error.into(),
            Activation(error) => error.into(),
            Apply(error) => error.into(),
            Effect(error) => error.into(),
            Actor(error) => error.into(),
            other => Self::Other(other),
        }
    }
}
