//! What a step has still to do for attributes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::agenda::Agenda;
use super::cell::Current;
use super::changes::Changes;
use super::entries::Edits;
use crate::catalog::Rank;
use crate::{ActorId, AttributeId};

/// One stage of one attribute of one actor. Nodes sort in the order of evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(u64);

impl Node {
    #[inline]
    pub(crate) fn new(rank: Rank, actor: ActorId) -> Self {
        Self(u64::from(rank) << 32 | u64::from(actor.index()))
    }

    /// Stands for the conditions of an actor's effects, among the readers of an attribute.
    pub(crate) fn of_conditions(actor: ActorId) -> Self {
        Self::new(Rank::MAX, actor)
    }

    #[inline]
    pub(super) fn rank(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub(super) fn actor_index(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PendingValues {
    /// The stages that are out of date.
    pub(super) stale: Agenda,
    /// Edits of long lists of modifiers, which are made together before any value is worked out.
    pub(super) edits: Edits,
    /// The attributes whose base may be above its maximum.
    pub(super) over_max: BinaryHeap<Reverse<Node>>,
    /// The values that have changed since their hooks were last told, and what they were then.
    pub(super) untold: Vec<(ActorId, AttributeId, Current)>,
    /// What the end of the step will report.
    pub(crate) changes: Changes,
}

impl PendingValues {
    /// For copies of some actors: notes all that is out of date in their originals.
    pub(crate) fn take_over(&mut self, original: &Self) {
        self.stale.clone_from(&original.stale);
        self.edits.clone_from(&original.edits);
    }

    /// How many stages are next to be worked out. It is 0 only if all are up to date.
    #[inline(always)]
    pub(crate) fn due(&self) -> usize {
        self.stale.due()
    }

    #[inline]
    pub(crate) fn has_untold(&self) -> bool {
        !self.untold.is_empty()
    }
}
