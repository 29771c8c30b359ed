//! Refusals that several operations share. The others stand beside their operations.

use definition_kit::UnknownName;
use gameplay_tags::BadTag;

use crate::ActorId;

/// The actor has been despawned, or never was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} does not exist")]
pub struct NoSuchActor(pub(crate) ActorId);

impl NoSuchActor {
    /// The id that was given.
    pub fn actor(self) -> ActorId {
        self.0
    }

    /// The refusal's name: `no_such_actor`.
    pub fn reason(&self) -> &'static str {
        "no_such_actor"
    }
}

/// Why an actor's bases, sets, tags or abilities were not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ActorError {
    /// The actor has no ability system.
    #[error("the actor has no ability system")]
    NoAbilitySystem,
    /// The actor has an ability system already.
    #[error("the actor already has an ability system")]
    HasAbilitySystem,
    /// The actor lacks the attribute's set.
    #[error("the actor does not have that attribute")]
    NoSuchAttribute,
    /// A meta attribute has no base to set.
    #[error("a meta attribute takes only executed modifiers")]
    MetaAttribute,
    /// A number is not finite.
    #[error("a value is not a finite number")]
    BadValue,
    /// Text that is not a tag.
    #[error(transparent)]
    BadTag(#[from] BadTag),
    /// The catalog has no such definition.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
}

impl ActorError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoAbilitySystem => "no_ability_system",
            Self::HasAbilitySystem => "has_ability_system",
            Self::NoSuchAttribute => "no_such_attribute",
            Self::MetaAttribute | Self::BadValue | Self::BadTag(_) => "bad_value",
            Self::UnknownName(_) => "unknown_name",
        }
    }
}

/// A tick would take the clock past its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tick would take the clock past its limit of 292 years")]
#[non_exhaustive]
pub struct TickError;

impl TickError {
    /// The refusal's name: `bad_value`.
    pub fn reason(&self) -> &'static str {
        "bad_value"
    }
}
