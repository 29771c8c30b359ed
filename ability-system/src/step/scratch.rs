//! What a step keeps while it runs.

use super::chain::{Chain, Chains};
use super::todo::Todo;
use crate::attribute::PendingValues;
use crate::id::Serial;
use crate::save::SavedGrants;
use crate::time::Nanos;
use crate::timer::Timer;
use crate::{AbilityCatalog, ActorId, EffectId};

/// What edits note, and the phases of a step then deal with.
///
/// None of this is state. Between steps it is empty, and is kept only for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) values: PendingValues,
    pub(crate) todo: Todo,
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
    /// Whether a step has anything to catch up with.
    #[inline(always)]
    pub(super) fn must_catch_up(&self) -> bool {
        self.values.due() > 0 || self.todo.may_have_work() && self.todo.must_catch_up()
    }

    /// Whether it may have anything to follow up, which begins with catching up.
    #[inline(always)]
    pub(super) fn may_follow_up(&self) -> bool {
        self.values.due() > 0 || self.todo.may_have_work()
    }

    /// How much of its cooldown may be left as a run commits. That is none once it has started.
    pub(crate) fn early_by(&self, run: Serial) -> Nanos {
        if self.early.0 == run { self.early.1 } else { 0 }
    }

    /// For copies of some actors: notes all that is out of date in their originals.
    pub(crate) fn take_over_values(&mut self, original: &Self) {
        self.todo.unjudged.clone_from(&original.todo.unjudged);
        self.todo.conditions.clone_from(&original.todo.conditions);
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
