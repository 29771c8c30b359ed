//! Why an ability does not start.

use definition_kit::UnknownName;

use crate::{AttributeId, NoSuchActor, Remaining};

/// Why an ability did not start, or did not commit. They are tried in the order listed here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ActivationError {
    /// The system has an inventory, and was given `()` as its host, which cannot pay item costs.
    #[error("the ability system has an inventory: pass that as the host, and not `()`")]
    WrongHost,
    /// The level, a caller value or the location is not finite.
    #[error("the level, a caller value or the location is not a finite number")]
    BadValue,
    /// The catalog has no such ability.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The actor is gone.
    #[error(transparent)]
    NoSuchActor(#[from] NoSuchActor),
    /// The actor has no spec that fits.
    #[error("the actor does not have the ability")]
    NotGranted,
    /// The actor's `Health` is 0, and the ability is not for the dead.
    #[error("the actor is dead")]
    Dead,
    /// The spec is running, and runs once at a time.
    #[error("the ability is already running")]
    AlreadyActive,
    /// A running ability, or an effect in force, blocks its tags.
    #[error("the ability is blocked")]
    Blocked,
    /// `activate_if` does not hold, or `cancel_if` does.
    #[error("the ability's conditions do not allow it")]
    Requirements,
    /// Its behavior has [refused](crate::Behavior::check) it.
    #[error("the ability's behavior refuses it, as `{reason}`")]
    #[non_exhaustive]
    Custom {
        /// The behavior's own reason.
        reason: &'static str,
    },
    /// The actor has the cooldown's tag.
    #[error("the ability is cooling down")]
    #[non_exhaustive]
    Cooldown {
        /// How long until it is ready.
        remaining: Remaining,
    },
    /// The cost, the cooldown or the cast time works out to no finite number.
    #[error("the ability's cost, cooldown or cast time works out to no finite number")]
    BadPrice,
    /// Paying would take a base below its minimum, or the actor lacks the attribute.
    #[error("the actor cannot afford the ability")]
    #[non_exhaustive]
    Cost {
        /// The first attribute that falls short.
        attribute: AttributeId,
    },
    /// What granted the ability cannot pay for it.
    #[error("the item that gives the ability lacks the charges, units or ammunition")]
    ItemCost,
    /// It needs a target, and was given none that is still there.
    #[error("the ability needs a target")]
    NoTarget,
    /// It was given more targets than its `max_targets`.
    #[error("the ability was given more targets than its limit of {most}")]
    #[non_exhaustive]
    TooManyTargets {
        /// The limit.
        most: u32,
    },
    /// One of its effects reads a caller value that was not given.
    #[error("an effect of the ability needs the caller value `{name}`")]
    #[non_exhaustive]
    MissingCallerValue {
        /// Its name.
        name: Box<str>,
    },
    /// It has `needs_effect`, and every target is sure to refuse every one of its `target_effects`.
    #[error("the ability would do nothing to any of its targets")]
    NoEffect,
    /// The actor has as many running activations as it can.
    #[error("the actor already has 4,096 running activations, which is the limit")]
    TooMany,
    /// It would have taken a chain past its limit.
    #[error("the chain is past its limit of 32 deep or 10,000 applications and activations")]
    ChainCut,
    /// A behavior tried to commit a run that is over.
    #[error("the run is over")]
    Over,
}

impl ActivationError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::WrongHost => "wrong_host",
            Self::BadValue | Self::BadPrice => "bad_value",
            Self::NoSuchActor(error) => error.reason(),
            Self::UnknownName(_) => "unknown_name",
            Self::NotGranted => "not_granted",
            Self::Dead => "dead",
            Self::AlreadyActive => "already_active",
            Self::Blocked => "blocked",
            Self::Requirements => "requirements",
            Self::Custom { reason } => reason,
            Self::NoEffect => "no_effect",
            Self::Cooldown { .. } => "cooldown",
            Self::Cost { .. } => "cost",
            Self::ItemCost => "item_cost",
            Self::NoTarget => "no_target",
            Self::TooManyTargets { .. } => "too_many_targets",
            Self::MissingCallerValue { .. } => "missing_caller_value",
            Self::TooMany => "too_many",
            Self::ChainCut => "chain_cut",
            Self::Over => "over",
        }
    }
}
