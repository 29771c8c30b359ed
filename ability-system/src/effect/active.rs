//! One actor's active effects.

use super::EffectSpec;
use crate::actor::grow_tightly;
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
        def.is_conditional
            || self.grant.is_some() && (def.meets_immunity || def.stack_limit().is_some())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    /// Each one's serial and its place in `list`, oldest first. An effect is large, so it is not
    /// moved to keep an order, nor read in a search.
    ages: Vec<(Serial, usize)>,
    list: Vec<Active>,
    /// Those that suppression must look at, in the order that it does.
    pub(crate) watched: Vec<(Rank, Serial)>,
    /// How many are not granted.
    pub(crate) applied: usize,
}

impl Effects {
    /// Where in `ages` a serial is, or would be.
    #[inline]
    fn position(&self, serial: Serial) -> Result<usize, usize> {
        match self.ages.last() {
            Some(newest) if newest.0 == serial => Ok(self.ages.len() - 1),
            Some(newest) if newest.0 > serial => self.ages.binary_search_by_key(&serial, |it| it.0),
            _ => Err(self.ages.len()),
        }
    }

    #[inline(always)]
    fn place(&self, serial: Serial) -> Option<usize> {
        Some(self.ages.get(self.position(serial).ok()?)?.1)
    }

    #[inline]
    pub(crate) fn get(&self, serial: Serial) -> Option<&Active> {
        self.list.get(self.place(serial)?)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, serial: Serial) -> Option<&mut Active> {
        self.place(serial).and_then(|place| self.list.get_mut(place))
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Active> + Clone {
        self.ages.iter().map(|&(_, place)| &self.list[place])
    }

    /// In an order that no result may depend on.
    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, Active> {
        self.list.iter_mut()
    }

    #[inline]
    pub(crate) fn newest(&self) -> Option<Serial> {
        self.ages.last().map(|newest| newest.0)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, active: Active, def: &EffectDefinition) {
        if active.is_watched(def) {
            let entry = (def.rank, active.serial);
            self.watched.insert(self.watched.partition_point(|&other| other < entry), entry);
        }
        self.applied += usize::from(active.grant.is_none());
        let (Ok(at) | Err(at)) = self.position(active.serial);
        grow_tightly(&mut self.ages);
        self.ages.insert(at, (active.serial, self.list.len()));
        grow_tightly(&mut self.list);
        self.list.push(active);
    }

    #[inline]
    pub(crate) fn remove(&mut self, serial: Serial, def: &EffectDefinition) {
        let Ok(at) = self.position(serial) else { return };
        let (place, last) = (self.ages[at].1, self.list.len() - 1);
        self.applied -= usize::from(self.list[place].grant.is_none());
        if at == last {
            self.ages.truncate(at);
        } else {
            self.ages.remove(at);
        }
        if place == last {
            self.list.truncate(last);
        } else {
            self.list.swap_remove(place);
            let moved = self.position(self.list[place].serial);
            moved.into_iter().for_each(|at| self.ages[at].1 = place);
        }
        if let Ok(at) = self.watched.binary_search(&(def.rank, serial)) {
            self.watched.remove(at);
        }
    }
}
