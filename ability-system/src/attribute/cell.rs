//! One attribute of one actor.

use std::mem;

use thin_vec::ThinVec;

use super::fold::{Entry, Origin, fold};
use crate::catalog::Stage;
use crate::{ActorId, AttributeId};

/// With more modifiers than this, folding at each change would make a bulk change quadratic.
const FEW: usize = 8;

/// The bit of [`Cell::waiting`] that is no stage's.
const UNNOTICED: u16 = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// The cell is only there for dormant modifiers, or to fill a gap between ids.
    Never,
    /// The base is kept for the set's return.
    Away,
    Here,
}

/// An `Option<f64>` in half the room. A value is never NaN, so one of those stands for none; nor is
/// it -0, so equal values have equal bits.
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

/// A current value that has moved in this step, though perhaps back again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) actor: ActorId,
    pub(crate) attribute: AttributeId,
    pub(crate) old: Current,
    pub(crate) new: Current,
}

/// It fills half a cache line.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub(crate) struct Cell {
    pub(crate) base: f64,
    pub(crate) current: Current,
    /// Sorted by [`Entry::order`].
    pub(crate) entries: ThinVec<Entry>,
    /// Where among the step's moves its own is, if the one there is its own.
    move_at: u32,
    /// A bit for each stage that waits to be evaluated, and [`UNNOTICED`].
    waiting: u16,
    pub(crate) presence: Presence,
    /// It is here and up to date, has few modifiers, and depends on nothing else nor anything on
    /// it. So a change to it needs no queue, and is [folded at once](Self::refold).
    pub(super) stands_alone: bool,
}

impl Cell {
    pub(super) fn new(base: f64) -> Self {
        Self {
            base,
            current: Current::NONE,
            entries: ThinVec::new(),
            move_at: u32::MAX,
            waiting: 0,
            presence: Presence::Never,
            stands_alone: false,
        }
    }

    pub(crate) fn insert(&mut self, entry: Entry) {
        if self.entries.len() == self.entries.capacity() {
            self.entries.reserve_exact(1 + self.entries.len() / 4);
        }
        let at = self.entries.partition_point(|other| other.order(&entry).is_lt());
        self.entries.insert(at, entry);
        self.stands_alone &= self.entries.len() <= FEW;
    }

    pub(crate) fn remove(&mut self, origin: Origin) {
        if let Some(at) = self.entries.iter().rposition(|entry| entry.is_from(origin)) {
            self.entries.remove(at);
        }
    }

    /// Works out the current value of a cell that stands alone.
    #[inline(always)]
    pub(crate) fn refold(&mut self, actor: ActorId, id: AttributeId, moves: &mut Vec<Move>) {
        self.set_current(actor, id, Current::of(fold(self.base, &self.entries)), moves);
    }

    /// Stores a current value, and says whether it has moved.
    #[inline(always)]
    pub(super) fn set_current(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        new: Current,
        moves: &mut Vec<Move>,
    ) -> bool {
        let old = mem::replace(&mut self.current, new);
        if new == old {
            return false;
        }
        match moves.get_mut(self.move_at as usize) {
            Some(own) if own.actor == actor && own.attribute == attribute => own.new = new,
            _ => {
                self.move_at = moves.len() as u32;
                moves.push(Move { actor, attribute, old, new });
            }
        }
        true
    }

    /// Notes that a stage waits to be evaluated, and says whether that is news.
    #[inline]
    pub(super) fn enqueue(&mut self, stage: Stage) -> bool {
        self.stands_alone = false;
        self.raise(1 << stage.index())
    }

    /// Notes that a stage has been evaluated. `is_independent` is what the definition says.
    #[inline]
    pub(super) fn dequeue(&mut self, stage: Stage, is_independent: bool) {
        self.waiting &= !(1 << stage.index());
        self.stands_alone = is_independent
            && self.waiting == 0
            && self.presence == Presence::Here
            && self.entries.len() <= FEW;
    }

    /// Notes that hooks have yet to hear of a move, and says whether that is news.
    #[inline]
    pub(super) fn await_notice(&mut self) -> bool {
        self.raise(UNNOTICED)
    }

    #[inline]
    pub(super) fn noticed(&mut self) {
        self.waiting &= !UNNOTICED;
    }

    #[inline]
    fn raise(&mut self, bit: u16) -> bool {
        let before = self.waiting;
        self.waiting |= bit;
        self.waiting != before
    }
}
