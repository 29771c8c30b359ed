//! One instance of a lasting effect.

use super::{Count, EffectSpec};
use crate::catalog::Needs;
use crate::id::Serial;
use crate::save::Travel;
use crate::time::Nanos;
use crate::{ActorId, EffectDefinition, EffectEvent, EffectHandle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// It has just been added, and suppression has yet to judge it.
    Undecided,
    InForce,
    Suppressed,
}

/// One instance of a lasting effect.
#[derive(Clone, Debug)]
// All that a period reads is in its first line of the cache.
#[repr(C, align(64))]
pub(crate) struct Active {
    pub(crate) next_period: Option<Nanos>,
    pub(crate) serial: Serial,
    /// The version that its actor had as its last period began, or 0.
    pub(crate) last_version: u64,
    pub(crate) stacks: u32,
    pub(crate) status: Status,
    pub(crate) spec: EffectSpec,
    pub(crate) expires_at: Option<Nanos>,
    /// How long it lasts each time that its duration starts again.
    pub(crate) duration: Nanos,
    /// For a granted effect, which of its source object's grants it is.
    pub(crate) grant: Option<u32>,
    pub(crate) meters: Option<Box<Meters>>,
    /// Present once it has come back from an actor save.
    pub(crate) travel: Option<Box<Travel>>,
}

/// What few effects need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meters {
    /// Its duration, if that counts events.
    pub(crate) expiry: Option<Count>,
    /// Its period, if that counts events.
    pub(crate) period: Option<Count>,
    /// Its period, if that is in seconds and was worked out.
    pub(crate) period_length: Option<Nanos>,
    /// How much more damage it absorbs.
    pub(crate) pool: Option<f64>,
}

/// An active effect's serial, and the actor that it is on.
pub(crate) type Instance = (Serial, ActorId);

impl Active {
    #[inline(always)]
    pub(crate) fn meters_mut(&mut self) -> &mut Meters {
        self.meters.get_or_insert_with(Box::default)
    }

    pub(crate) fn pool(&self) -> Option<f64> {
        self.meters.as_ref()?.pool
    }

    #[inline(always)]
    pub(crate) fn new(serial: Serial, spec: EffectSpec, grant: Option<u32>) -> Self {
        Self {
            serial,
            spec,
            grant,
            stacks: 1,
            status: Status::Undecided,
            duration: 0,
            expires_at: None,
            next_period: None,
            last_version: 0,
            meters: None,
            travel: None,
        }
    }

    #[inline]
    pub(crate) fn event(&self, actor: ActorId) -> EffectEvent {
        self.spec.event(actor, Some(EffectHandle { actor, serial: self.serial }))
    }

    /// Whether it can be suppressed, suppress another, or be removed by a tag.
    #[inline]
    pub(crate) fn is_watched(&self, def: &EffectDefinition) -> bool {
        def.needs.contains(Needs::JUDGING)
            || def.needs.contains(Needs::JUDGING_AS_GRANT) && self.grant.is_some()
    }
}
