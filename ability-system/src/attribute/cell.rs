//! One attribute of one actor.

use bitflags::bitflags;
use thin_vec::ThinVec;

use super::changes::{Changes, ValueChange};
use super::entry::Entry;
use super::fold::fold;
use crate::catalog::{CHANNELS, Stage};
use crate::definition::Aspect;
use crate::{ActorId, AttributeId};

/// With more modifiers than this, folding at each edit would make a bulk change quadratic.
pub(super) const FEW: usize = 8;

bitflags! {
    /// The lists of the step that a cell is on, so that it is not put on one twice.
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Waiting: u16 {
        /// One bit for each channel whose live modifiers are out of date.
        const CHANNELS = (1 << CHANNELS) - 1;
        const CURRENT = 1 << CHANNELS;
        const HOOKS = 1 << (CHANNELS + 1);
    }
}

impl From<Stage> for Waiting {
    #[inline(always)]
    fn from(stage: Stage) -> Self {
        Self::from_bits_retain(1 << stage.index())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// The actor has never had the attribute. The cell holds its modifiers, or fills a gap.
    Never,
    /// The base is kept for the set's return.
    Away,
    Here,
}

/// An `Option<f64>` in half the room. A value is never NaN, so a NaN can stand for none. It is
/// never -0 either, so equal values have equal bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Current(u64);

impl Current {
    pub(super) const NONE: Self = Self(u64::MAX);

    #[inline]
    pub(super) fn of(value: f64) -> Self {
        debug_assert!(!value.is_nan() && value.to_bits() != (-0.0_f64).to_bits());
        Self(value.to_bits())
    }

    #[inline]
    pub(crate) fn get(self) -> Option<f64> {
        (self != Self::NONE).then_some(f64::from_bits(self.0))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub(crate) base: f64,
    pub(crate) current: Current,
    /// Sorted by [`Entry::order`].
    pub(crate) entries: ThinVec<Entry>,
    /// Its position among the step's changes. It may be left over from an earlier step.
    change: u32,
    pub(super) waiting: Waiting,
    pub(crate) presence: Presence,
    /// Its value is just the fold of a few modifiers: it is here and up to date, has no bounds or
    /// hooks, and no other value depends on it. So it need not wait for a turn to be evaluated.
    pub(super) is_independent: bool,
}

impl Cell {
    pub(super) fn new(base: f64) -> Self {
        Self {
            base,
            current: Current::NONE,
            entries: ThinVec::new(),
            change: u32::MAX,
            waiting: Waiting::empty(),
            presence: Presence::Never,
            is_independent: false,
        }
    }

    /// Puts the entries in order again, after some have got new values.
    #[inline(always)]
    pub(super) fn sort(&mut self) {
        if self.entries.len() > 1 && !self.entries.is_sorted_by(|a, b| a.comes_before(b)) {
            self.entries.sort_unstable_by(Entry::order);
        }
    }

    #[cold]
    pub(super) fn read(&self, aspect: Aspect) -> f64 {
        match aspect {
            Aspect::Current | Aspect::Tagged => self.current.get().unwrap_or(0.0),
            Aspect::Base => self.base,
            Aspect::Bonus => self.current.get().unwrap_or(0.0) - self.base,
            Aspect::UpToChannel(last) => {
                let count = self.entries.partition_point(|it| it.class.channel() <= last);
                fold(self.base, &self.entries[..count])
            }
        }
    }

    /// Works out the value of an independent cell.
    #[inline(always)]
    pub(super) fn refold(&mut self, actor: ActorId, id: AttributeId, changes: &mut Changes) {
        let new = Current::of(fold(self.base, &self.entries));
        if new != self.current {
            self.set_current(actor, id, new, changes);
        }
    }

    /// Stores a current value that differs, and notes the change for the step's report.
    #[inline(always)]
    pub(super) fn set_current(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        new: Current,
        changes: &mut Changes,
    ) {
        let old = std::mem::replace(&mut self.current, new);
        changes.note(&mut self.change, ValueChange { actor, attribute, old, new });
    }

    /// Notes that the cell waits for something, and returns false if it already did.
    #[inline(always)]
    pub(super) fn wait_for(&mut self, what: Waiting) -> bool {
        let is_new = !self.waiting.contains(what);
        self.waiting.insert(what);
        self.is_independent = false;
        is_new
    }
}
