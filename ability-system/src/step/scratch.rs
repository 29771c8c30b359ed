//! What a step has still to do.

use std::collections::VecDeque;

use super::chain::Chain;
use crate::ability::QueuedEvent;
use crate::attribute::PendingValues;
use crate::effect::EndedEffect;
use crate::grant::PendingGrants;
use crate::save::SavedGrants;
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
    /// Effects whose `on_expire`, `on_remove` and `on_end` are still to be applied.
    pub(crate) ended_effects: Vec<EndedEffect>,
    /// Runs whose behaviors are still to be told that they have ended.
    pub(crate) ended_runs: VecDeque<RunHandle>,
    pub(crate) grants: PendingGrants,
    /// New specs with `activate_on_grant`. A rule notes how many there are as it begins, so that it
    /// starts only those that it has given itself.
    pub(crate) passives: Vec<SpecHandle>,
    pub(crate) gameplay_events: VecDeque<QueuedEvent>,
    /// Actors whose tags have changed.
    pub(crate) retagged: Vec<ActorId>,

    pub(crate) chain: Chain,
    /// Present in a step that brings saved state back.
    pub(crate) saved_grants: Option<SavedGrants>,
    pub(super) due: Vec<Timer>,
    pub(super) in_step: bool,
    /// A spare handle for the step. Cloning one each time would cost an atomic count, which realms
    /// on other threads share.
    pub(super) catalog: Option<AbilityCatalog>,
}

impl Scratch {
    pub(super) fn end_step(&mut self) {
        self.values.changes.clear();
        self.retagged.clear();
        (self.chain, self.in_step) = (Chain::default(), false);
    }
}
