//! What a step has still to do.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::chain::{Chain, Chains, Link};
use crate::EffectId;
use crate::ability::Mailbox;
use crate::attribute::PendingValues;
use crate::catalog::Rank;
use crate::effect::EndedEffect;
use crate::grant::PendingGrants;
use crate::id::Serial;
use crate::save::SavedGrants;
use crate::time::Nanos;
use crate::timer::Timer;
use crate::{AbilityCatalog, ActorId, RunHandle, SpecHandle};

/// The lists that edits fill and the phases of a step empty, in the order of those phases.
///
/// None of this is state. Between steps it is empty, and is kept only for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// Actors whose effects may have to be suppressed, resumed or removed.
    pub(crate) unjudged: Vec<ActorId>,
    pub(crate) values: PendingValues,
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
    /// Actors whose tags have changed.
    pub(crate) retagged: Vec<ActorId>,

    /// Values are on their way, in an execution or a restore, so live conditions wait.
    pub(crate) is_midway: bool,
    /// The run that is starting again, and so applies only the effects that end with it.
    pub(crate) restarting: Option<Serial>,
    /// The run that is starting, and how much of its cooldown may be left.
    pub(crate) early: (Serial, Nanos),
    /// Those who have died in this step, each with the source and the effect of its last blow.
    pub(crate) deaths: Vec<(ActorId, Option<(ActorId, EffectId)>)>,
    pub(crate) chain: Chain,
    pub(super) chains: Chains,
    /// Present in a step that brings saved state back.
    pub(crate) saved_grants: Option<SavedGrants>,
    pub(super) due: Vec<Timer>,
    pub(super) in_step: bool,
    /// A spare handle for the step. Cloning one each time would cost an atomic count, which realms
    /// on other threads share.
    pub(super) catalog: Option<AbilityCatalog>,
}

impl Scratch {
    /// Whether a step has anything to catch up with. This is asked so often that it is one test.
    #[inline(always)]
    pub(super) fn must_catch_up(&self) -> bool {
        self.to_catch_up() > 0
    }

    /// The same for following up, which begins with catching up.
    #[inline(always)]
    pub(super) fn must_follow_up(&self) -> bool {
        let waiting = self.lives.len() | self.passives.len() | self.gameplay_events.len();
        (self.to_catch_up() | waiting | self.grants.play_changed.len()) > 0
            || self.grants.host_changed
    }

    #[inline(always)]
    fn to_catch_up(&self) -> usize {
        let stale = self.values.due() | self.unjudged.len() | self.conditions.len();
        stale | self.ended_effects.len() | self.ended_runs.len()
    }

    /// How much of its cooldown may be left as a run commits. That is none once it has started.
    pub(crate) fn early_by(&self, run: Serial) -> Nanos {
        if self.early.0 == run { self.early.1 } else { 0 }
    }

    /// For copies of some actors: notes all that is out of date in their originals.
    pub(crate) fn take_over_values(&mut self, original: &Self) {
        self.unjudged.clone_from(&original.unjudged);
        self.conditions.clone_from(&original.conditions);
        self.values.take_over(&original.values);
    }

    #[inline]
    pub(super) fn end_step(&mut self) {
        self.values.changes.clear();
        self.retagged.clear();
        self.chains.clear();
        (self.chain, self.in_step) = (Chain::default(), false);
    }
}
