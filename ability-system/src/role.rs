//! All that an actor on a replica does differently from one on the server.
//!
//! The rules are the same code on both. Where they must differ, they ask the actor's [`Role`].

use definition_kit::Visibility;
use rustc_hash::FxHashMap;

use crate::id::Serial;
use crate::{AttributeDefinition, AttributeId, CueInForce, EffectDefinition};

#[derive(Clone, Debug, Default)]
pub(crate) enum Role {
    /// What happens to the actor is final.
    #[default]
    Authority,
    /// What happens to it is a prediction, which the server's next update replaces.
    Replica(Box<Received>),
}

/// Work that a replica leaves to the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    /// Deciding values, where a replica shows the server's.
    Decide,
    /// Drawing random numbers, which a replica cannot know.
    Roll,
    /// Running a game's executions, and `execute_on_application`.
    Execute,
    /// Waking and triggering abilities by gameplay events.
    Trigger,
    /// Reading other actors, and taking their effects. A replica rebuilds its actors one by one,
    /// so none may depend on another.
    FollowOthers,
    /// Removing effects by `remove_if`, and lowering bases to their maximums. A replica does this
    /// as it predicts, but not while it rebuilds the actor, as the server has done it already.
    Correct,
}

/// The server's results for one actor.
///
/// A replica does not see all that goes into a value. So it shows the server's value for as long as
/// its own result stays the same, and moves it by as much as its own result moves. Where it sees
/// everything, the prediction is exact.
#[derive(Clone, Debug, Default)]
pub(crate) struct Received {
    /// While this is set, local results are only noted beside the server's.
    pub(crate) is_rebuilding: bool,
    pub(crate) values: FxHashMap<AttributeId, Pair<f64>>,
    pub(crate) in_force: FxHashMap<Serial, Pair<bool>>,
    /// The cues of effects that the replica is not sent.
    pub(crate) other_cues: Vec<CueInForce>,
}

/// A result of the server's, and the replica's own result at that time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<T> {
    pub(crate) server: T,
    pub(crate) local: T,
}

impl Role {
    #[inline]
    pub(crate) fn does(&self, duty: Duty) -> bool {
        match self {
            Self::Authority => true,
            Self::Replica(received) => duty == Duty::Correct && !received.is_rebuilding,
        }
    }

    /// Whether the actor can have an attribute here. No replica is sent one that is hidden.
    pub(crate) fn knows(&self, attribute: &AttributeDefinition) -> bool {
        matches!(self, Self::Authority) || attribute.visibility() != Visibility::None
    }

    /// Whether the actor can have an effect here. A replica neither derives nor predicts one that is
    /// hidden from all clients.
    #[inline]
    pub(crate) fn may_have(&self, effect: &EffectDefinition) -> bool {
        matches!(self, Self::Authority) || effect.visibility() != Visibility::None
    }

    /// An attribute's current value, given the local result.
    #[inline]
    pub(crate) fn current(&mut self, attribute: AttributeId, local: f64) -> f64 {
        let Self::Replica(received) = self else { return local };
        match received.values.get_mut(&attribute).map(|it| it.note(local, received.is_rebuilding)) {
            Some(then) if then.local != then.server => {
                (then.server + (local - then.local)).clamp(f64::MIN, f64::MAX)
            }
            _ => local,
        }
    }

    /// Whether an effect is in force, given the local result.
    pub(crate) fn in_force(&mut self, effect: Serial, local: bool) -> bool {
        let Self::Replica(received) = self else { return local };
        match received.in_force.get_mut(&effect).map(|it| it.note(local, received.is_rebuilding)) {
            Some(then) if then.local == local => then.server,
            _ => local,
        }
    }
}

impl<T: Copy> Pair<T> {
    fn note(&mut self, local: T, is_rebuilding: bool) -> Self {
        if is_rebuilding {
            self.local = local;
        }
        *self
    }
}
