//! Reading an active effect.

use std::fmt;

use super::{Active, Status};
use crate::timer::Phase;
use crate::{
    ActorView, EffectDefinition, EffectHandle, EffectId, EffectSpec, Remaining, SourceObject,
    Suppression,
};

/// A lasting effect on an actor.
#[derive(Clone, Copy)]
pub struct ActiveEffect<'a> {
    pub(crate) actor: ActorView<'a>,
    pub(crate) state: &'a Active,
}

impl<'a> ActiveEffect<'a> {
    /// Its handle.
    pub fn handle(self) -> EffectHandle {
        EffectHandle { actor: self.actor.id(), serial: self.state.serial }
    }

    /// The id of its definition.
    pub fn effect(self) -> EffectId {
        self.state.spec.effect
    }

    /// Its definition.
    pub fn definition(self) -> &'a EffectDefinition {
        &self.actor.catalog().effects()[self.effect()]
    }

    /// Its level, context and caller values.
    pub fn spec(self) -> &'a EffectSpec {
        &self.state.spec
    }

    /// The item, or other thing, that it acts for.
    pub fn source_object(self) -> Option<&'a SourceObject> {
        self.state.spec.context.source_object()
    }

    /// How many stacks it has.
    pub fn stacks(self) -> u32 {
        self.state.stacks
    }

    /// How long until its time is up.
    pub fn remaining(self) -> Remaining {
        let time = || Remaining::until(self.state.expires_at, self.actor.system.now);
        self.state.count(Phase::Expiry).map_or_else(time, |count| Remaining::Events(count.left))
    }

    /// How long it lasts from the start of its duration: the whole of which
    /// [`remaining`](Self::remaining) is a part.
    pub fn duration(self) -> Remaining {
        let time = || Remaining::until(self.state.expires_at.map(|_| self.state.duration), 0);
        self.state.count(Phase::Expiry).map_or_else(time, |count| Remaining::Events(count.length))
    }

    /// How much more damage its pool takes, if it `absorbs`.
    pub fn absorb(self) -> Option<f64> {
        self.state.pool()
    }

    /// Whether the host gives it, so that only the host can take it away.
    #[inline]
    pub fn is_granted(self) -> bool {
        self.state.grant.is_some()
    }

    /// Whether it is not suppressed.
    pub fn is_in_force(self) -> bool {
        self.state.status == Status::InForce
    }

    /// What suppresses it.
    pub fn suppression(self) -> Option<Suppression> {
        let cause = || self.actor.barrier(self.state).unwrap_or(Suppression::Outranked);
        (!self.is_in_force()).then(cause)
    }
}

impl fmt::Debug for ActiveEffect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
