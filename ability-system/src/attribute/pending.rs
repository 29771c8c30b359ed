//! What a step has still to do for attributes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cell::Current;
use crate::catalog::Rank;
use crate::{ActorId, AttributeId};

/// One stage of one attribute of one actor. Nodes sort in the order of evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(u64);

impl Node {
    pub(crate) fn new(rank: Rank, actor: ActorId) -> Self {
        Self(u64::from(rank) << 32 | u64::from(actor.index()))
    }

    pub(super) fn rank(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub(super) fn actor_index(self) -> u32 {
        self.0 as u32
    }
}

/// A current value that has changed in this step, though it may have changed back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueChange {
    pub(crate) actor: ActorId,
    pub(crate) attribute: AttributeId,
    pub(crate) old: Current,
    pub(crate) new: Current,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PendingValues {
    /// The stages that are out of date.
    pub(super) stale: BinaryHeap<Reverse<Node>>,
    /// The attributes whose base may be above its maximum.
    pub(super) over_max: BinaryHeap<Reverse<Node>>,
    /// The values that have changed since their hooks were last told, and what they were then.
    pub(super) untold: Vec<(ActorId, AttributeId, Current)>,
    /// What the end of the step will report.
    pub(crate) changes: Vec<ValueChange>,
}

impl PendingValues {
    pub(crate) fn has_untold(&self) -> bool {
        !self.untold.is_empty()
    }
}
