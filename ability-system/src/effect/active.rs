//! One actor's active effects.

use slotmap::SlotMap;
use thin_vec::ThinVec;

use super::EffectSpec;
use crate::catalog::{Needs, Rank};
use crate::id::Serial;
use crate::time::Nanos;
use crate::timer::Timer;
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
pub(crate) struct Active {
    pub(crate) serial: Serial,
    pub(crate) spec: EffectSpec,
    /// For a granted effect, which of its source object's grants it is.
    pub(crate) grant: Option<u32>,
    pub(crate) stacks: u32,
    pub(crate) status: Status,
    /// How long it lasts each time that its duration starts again.
    pub(crate) duration: Nanos,
    pub(crate) expires_at: Option<Nanos>,
    pub(crate) next_period: Option<Nanos>,
}

impl Active {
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
        }
    }

    pub(crate) fn event(&self, actor: ActorId) -> EffectEvent {
        self.spec.event(actor, Some(EffectHandle { actor, serial: self.serial }))
    }

    /// Whether it can be suppressed, suppress another, or be removed by a tag.
    pub(crate) fn is_watched(&self, def: &EffectDefinition) -> bool {
        def.needs.contains(Needs::JUDGING)
            || def.needs.contains(Needs::JUDGING_AS_GRANT) && self.grant.is_some()
    }
}

slotmap::new_key_type! { pub(crate) struct EffectKey; }

#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    /// An instance is large, so it stays where it is while others come and go.
    instances: SlotMap<EffectKey, Active>,
    /// Oldest first.
    by_age: Vec<(Serial, EffectKey)>,
    /// How many are not granted.
    pub(crate) applied: usize,
    /// Those that suppression must judge, in the order that it does.
    pub(crate) watched: ThinVec<(Rank, Serial)>,
}

impl Effects {
    #[inline]
    fn position(&self, serial: Serial) -> Result<usize, usize> {
        self.by_age.binary_search_by_key(&serial, |entry| entry.0)
    }

    #[inline]
    pub(crate) fn get(&self, serial: Serial) -> Option<&Active> {
        self.instances.get(self.by_age[self.position(serial).ok()?].1)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, serial: Serial) -> Option<&mut Active> {
        let (_, key) = self.by_age[self.position(serial).ok()?];
        self.instances.get_mut(key)
    }

    /// A timer for an effect that is there.
    pub(super) fn timer(&self, actor: ActorId, serial: Serial) -> Option<Timer> {
        let (_, effect) = self.by_age[self.position(serial).ok()?];
        Some(Timer { serial, actor: actor.index(), effect })
    }

    /// The effect that a timer was set for, if it is still there.
    #[inline]
    pub(super) fn timed_by(&mut self, timer: Timer) -> Option<&mut Active> {
        self.instances.get_mut(timer.effect).filter(|active| active.serial == timer.serial)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Active> + Clone {
        self.by_age.iter().map(|&(_, key)| &self.instances[key])
    }

    /// In an order that no result may depend on.
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Active> {
        self.instances.values_mut()
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, active: Active) -> EffectKey {
        // Only a load brings back an effect that is not the newest.
        let at = self.by_age.iter().rposition(|it| it.0 < active.serial).map_or(0, |at| at + 1);
        self.applied += usize::from(active.grant.is_none());
        let (serial, key) = (active.serial, self.instances.insert(active));
        self.by_age.insert(at, (serial, key));
        key
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, serial: Serial) -> Option<Active> {
        let (_, key) = self.by_age.remove(self.position(serial).ok()?);
        self.applied -= usize::from(self.instances[key].grant.is_none());
        self.instances.remove(key)
    }
}
