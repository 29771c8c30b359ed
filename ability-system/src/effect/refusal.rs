//! Why an effect is not applied.

use definition_kit::UnknownName;

use crate::{EffectHandle, NoSuchActor};

/// Why an effect was not applied. The checks are made in the order listed here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ApplyError {
    /// The catalog has no such effect.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The level, a caller value or the location is not finite.
    #[error("the level, a caller value or the location is not a finite number")]
    BadValue,
    /// The source or the target is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The target has no ability system.
    #[error("the target has no ability system")]
    NoAbilitySystem,
    /// A magnitude reads a caller value that was not given.
    #[error("the effect needs the caller value `{name}`")]
    #[non_exhaustive]
    MissingCallerValue {
        /// Its name.
        name: Box<str>,
    },
    /// One of its `values` or its `chance` is not a finite number, or what it `absorbs` is not above 0.
    #[error("a value or the chance is not a finite number, or the pool is not above 0")]
    BadMagnitude,
    /// The target is immune. This raises [`ImmunityBlocked`](crate::ActorEvent::ImmunityBlocked).
    #[error("the target is immune")]
    #[non_exhaustive]
    Immune {
        /// The effect that gives the immunity.
        by: EffectHandle,
    },
    /// `apply_if` does not hold, or `remove_if` does. This uses up any numbers that were rolled.
    #[error("the effect's conditions do not allow it")]
    Requirements,
    /// A [`Requirement`](crate::Requirement) said no.
    #[error("one of the game's requirements does not allow the effect")]
    Custom,
    /// The roll failed. This uses up the numbers that were rolled.
    #[error("the effect's chance did not come up")]
    Chance,
    /// The duration or the period came to less than 1 ms or one event, or to no number.
    #[error("the duration or the period is under 1 ms or one event, or not finite")]
    BadDuration,
    /// The stack is full and refuses more. This runs the overflow effects.
    #[error("the stack is full")]
    StackFull,
    /// The target has as many applied effects as it can.
    #[error("the target already has 4,096 applied effects, which is the limit")]
    TooMany,
    /// It would have taken a chain past its limit.
    #[error("the chain is past its limit of 32 deep or 10,000 applications and activations")]
    ChainCut,
    /// On a replica: it rolls, comes from another actor, or is or reads something hidden, and so waits for the server.
    #[error("the effect is not predicted")]
    NotPredicted,
}

impl ApplyError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::UnknownName(_) => "unknown_name",
            Self::BadValue | Self::BadMagnitude => "bad_value",
            Self::NoSuchActor(error) => error.reason(),
            Self::NoAbilitySystem => "no_ability_system",
            Self::MissingCallerValue { .. } => "missing_caller_value",
            Self::Immune { .. } => "immune",
            Self::Requirements => "requirements",
            Self::Custom => "custom",
            Self::Chance => "chance",
            Self::BadDuration => "bad_duration",
            Self::StackFull => "stack_full",
            Self::TooMany => "too_many",
            Self::ChainCut => "chain_cut",
            Self::NotPredicted => "not_predicted",
        }
    }
}
