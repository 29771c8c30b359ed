//! What a step has still to do, beside working out values.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::{Deref, DerefMut};

use super::chain::Link;
use crate::ability::Mailbox;
use crate::catalog::Rank;
use crate::effect::EndedEffect;
use crate::grant::PendingGrants;
use crate::{ActorId, RunHandle, SpecHandle};

/// The lists that edits fill and the phases of a step empty, in the order of those phases.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists {
    /// Actors whose effects may have to be suppressed, resumed or removed.
    pub(crate) unjudged: Vec<ActorId>,
    /// The ranks of live effects that wait to be judged, each on one actor.
    pub(crate) conditions: BinaryHeap<Reverse<(Rank, ActorId)>>,
    /// Effects whose `on_expire`, `on_remove` and `on_end` are still to be applied.
    pub(crate) ended_effects: Vec<EndedEffect>,
    /// Runs whose behaviors are still to be told that they have ended.
    pub(crate) ended_runs: VecDeque<RunHandle>,
    pub(crate) grants: PendingGrants,
    /// Actors that may have died or come to life, or whose tags may now cancel a run.
    pub(crate) lives: VecDeque<(ActorId, Link)>,
    /// Specs with `activate_on_grant` that are to start. A rule notes how many there are as it
    /// begins, so that it starts only those that it has given itself.
    pub(crate) passives: Vec<SpecHandle>,
    pub(crate) gameplay_events: Mailbox,
}

/// The [`Lists`], which note that they have been borrowed to be changed. After each timer and each
/// edit a step asks whether anything is to be done, and mostly that one note then answers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Todo {
    lists: Lists,
    is_touched: bool,
}

impl Todo {
    #[inline(always)]
    pub(super) fn may_have_work(&self) -> bool {
        self.is_touched
    }

    #[inline(always)]
    pub(super) fn must_catch_up(&self) -> bool {
        let unjudged = self.unjudged.len() | self.conditions.len();
        (unjudged | self.ended_effects.len() | self.ended_runs.len()) > 0
    }

    /// Taking from a list makes no work.
    #[inline(always)]
    pub(super) fn next_unjudged(&mut self) -> Option<ActorId> {
        self.lists.unjudged.pop()
    }

    /// To be called when no grant, life, passive or gameplay event waits.
    #[inline(always)]
    pub(super) fn followed_up(&mut self) {
        self.is_touched = self.must_catch_up();
    }
}

impl Deref for Todo {
    type Target = Lists;

    #[inline(always)]
    fn deref(&self) -> &Lists {
        &self.lists
    }
}

impl DerefMut for Todo {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Lists {
        self.is_touched = true;
        &mut self.lists
    }
}
