//! One actor's active effects.

use super::EffectSpec;
use crate::catalog::Rank;
use crate::id::Serial;
use crate::time::Nanos;
use crate::{ActorId, EffectDefinition, EffectEvent, EffectHandle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has just landed, and suppression has yet to look at it.
    Undecided,
    InForce,
    Suppressed,
}

#[derive(Clone, Debug)]
pub(crate) struct Active {
    pub(crate) serial: Serial,
    pub(crate) spec: EffectSpec,
    /// For a granted effect, which of its source object's grants it is.
    pub(crate) grant: Option<u32>,
    pub(crate) stacks: u32,
    pub(crate) force: Standing,
    /// How long it lasts each time that its duration starts again.
    pub(crate) duration: Nanos,
    pub(crate) expires_at: Option<Nanos>,
    pub(crate) next_period: Option<Nanos>,
}

impl Active {
    #[inline]
    pub(crate) fn new(serial: Serial, spec: EffectSpec, grant: Option<u32>) -> Self {
        let force = Standing::Undecided;
        Self {
            serial,
            spec,
            grant,
            stacks: 1,
            force,
            duration: 0,
            expires_at: None,
            next_period: None,
        }
    }

    #[inline]
    pub(crate) fn event(&self, actor: ActorId) -> EffectEvent {
        self.spec.event(actor, Some(EffectHandle { actor, serial: self.serial }))
    }

    /// Whether it can be suppressed, suppress another, or be removed by a tag.
    #[inline]
    pub(crate) fn is_watched(&self, def: &EffectDefinition) -> bool {
        !(def.active_if.is_empty() && def.remove_if.is_empty() && def.immune_to.is_empty())
            || self.grant.is_some() && (def.meets_immunity || def.limit().is_some())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    /// Oldest first.
    list: Vec<Active>,
    /// Those that suppression must look at, in the order that it does.
    pub(crate) watched: Vec<(Rank, Serial)>,
    /// How many are not granted.
    pub(crate) applied: usize,
}

impl Effects {
    #[inline]
    fn position(&self, serial: Serial) -> Result<usize, usize> {
        self.list.binary_search_by_key(&serial, |active| active.serial)
    }

    #[inline]
    pub(crate) fn get(&self, serial: Serial) -> Option<&Active> {
        self.list.get(self.position(serial).ok()?)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, serial: Serial) -> Option<&mut Active> {
        self.position(serial).ok().map(|at| &mut self.list[at])
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, Active> {
        self.list.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, Active> {
        self.list.iter_mut()
    }

    pub(crate) fn newest(&self) -> Option<Serial> {
        self.list.last().map(|active| active.serial)
    }

    pub(crate) fn insert(&mut self, active: Active, def: &EffectDefinition) {
        if active.is_watched(def) {
            let entry = (def.rank, active.serial);
            self.watched.insert(self.watched.partition_point(|&other| other < entry), entry);
        }
        self.applied += usize::from(active.grant.is_none());
        let (Ok(at) | Err(at)) = self.position(active.serial);
        self.list.insert(at, active);
    }

    pub(crate) fn remove(&mut self, serial: Serial, def: &EffectDefinition) -> Option<Active> {
        let active = self.list.remove(self.position(serial).ok()?);
        if let Ok(at) = self.watched.binary_search(&(def.rank, serial)) {
            self.watched.remove(at);
        }
        self.applied -= usize::from(active.grant.is_none());
        Some(active)
    }
}
