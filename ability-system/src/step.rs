//! A step: one call from the game, or all the timers of one instant, with everything that follows.
//!
//! This file says in which order things happen, from the outermost loop down. The rules themselves
//! are functions in the modules that it names.
//!
//! Most of those functions only *edit*: they add or remove an effect, a spec, a tag or a modifier,
//! and note in the [`Scratch`] what that leaves to be done. The phases here then do it. So any
//! number of edits count as one change, and nothing reacts to a state that is half made.

mod chain;
mod scratch;

use std::mem;

pub(crate) use chain::{ChainCut, cut_chain, react};
pub(crate) use scratch::Scratch;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::timer::Phase;
use crate::{AbilityCatalog, AbilitySystem, ActorEvent, ActorId, ActorView, Host};
use crate::{ability, actor, attribute, effect, grant};

/// All that a rule can reach.
pub(crate) struct Step<'a> {
    /// The system's catalog, held apart so that a rule can read definitions while it edits.
    pub(crate) catalog: &'a AbilityCatalog,
    pub(crate) system: &'a mut AbilitySystem,
    pub(crate) host: &'a mut dyn Host,
}

impl Step<'_> {
    /// Does `work`, settles, and reports the outcome.
    ///
    /// A game's hook or behavior may call back into the system. Such a call is a part of the step
    /// that is under way, and leaves it to that step to settle and report.
    #[inline]
    pub(crate) fn run<R>(
        system: &mut AbilitySystem,
        host: &mut dyn Host,
        work: impl FnOnce(&mut Step<'_>) -> R,
    ) -> R {
        debug_assert!(
            !system.lacks(host),
            "an ability system needs the same host in every call: pass its inventory, and not `()`",
        );
        // Asking first is cheaper than making and dropping a span that is disabled.
        let _span;
        if Level::DEBUG <= LevelFilter::current() {
            _span = tracing::debug_span!("step").entered();
        }
        let catalog = system.scratch.catalog.take().unwrap_or_else(|| system.catalog.clone());
        let is_nested = mem::replace(&mut system.scratch.in_step, true);
        let mut step = Step { catalog: &catalog, system, host };
        let older_passives = step.system.scratch.passives.len();

        let result = work(&mut step);
        if is_nested {
            step.catch_up();
            ability::start_passives(&mut step, older_passives);
        } else {
            step.settle();
        }

        system.scratch.catalog = Some(catalog);
        result
    }

    /// The work of a tick at one instant. Each timer begins a chain of its own, and is followed up
    /// before the next one runs.
    pub(crate) fn run_timers(&mut self) {
        let mut due = mem::take(&mut self.system.scratch.due);
        while let Some(phase) = self.system.timers.take_due(self.system.now, &mut due) {
            for &timer in &due {
                self.system.scratch.chain = Default::default();
                match phase {
                    Phase::Period => effect::run_period(self, timer),
                    Phase::Expiry => effect::expire(self, timer),
                    Phase::Wake | Phase::End => ability::run_timer(self, phase, timer),
                }
                self.follow_up();
            }
        }
        self.system.scratch.due = due;
        self.system.scratch.chain = Default::default();
    }

    /// Goes on until nothing is left to change, and reports. Bases are lowered last, so that a
    /// maximum that dips in the middle of a step, as in a swap of two helmets, takes nothing away.
    fn settle(&mut self) {
        loop {
            self.follow_up();
            attribute::lower_bases(self);
            if !attribute::tell_hooks(self) {
                return self.report();
            }
        }
    }

    /// Runs what must wait until a call or a timer has done its own work: first grants, then
    /// abilities that activate on grant, then gameplay events.
    #[inline(always)]
    fn follow_up(&mut self) {
        loop {
            self.catch_up();
            let scratch = &mut self.system.scratch;
            if scratch.grants.is_due() {
                grant::reconcile(self);
            } else if !scratch.passives.is_empty() {
                ability::start_passives(self, 0);
            } else if let Some(event) = scratch.gameplay_events.pop_front() {
                ability::handle_event(self, event);
            } else {
                return;
            }
        }
    }

    /// Recomputes, and reacts to the effects and runs that have ended. A rule calls this after its
    /// edits, if what it does next must see their results.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self) {
        loop {
            self.recompute();
            let scratch = &self.system.scratch;
            if !scratch.ended_effects.is_empty() {
                effect::apply_end_effects(self);
            } else if !scratch.ended_runs.is_empty() && !scratch.chain.is_too_deep() {
                // Deep in a chain this waits, so behaviors that end each other need no stack.
                ability::tell_ended(self);
            } else {
                return;
            }
        }
    }

    /// Works out all that is a function of the state: which effects are in force, and then every
    /// value. Nothing reacts here, and the only game code that runs is what calculates.
    #[inline(always)]
    pub(crate) fn recompute(&mut self) {
        while let Some(actor) = self.system.scratch.unjudged.pop() {
            effect::judge_suppression(self, actor);
        }
        attribute::evaluate(self);
    }

    /// Tells the game and the host which values and tags differ from before the step.
    fn report(&mut self) {
        attribute::report_changes(self);
        actor::report_tags(self);
        self.host.step_ended(self.system);
        self.system.events.trim();
        self.system.scratch.end_step();
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, event: ActorEvent) {
        self.system.events.emit(event);
    }

    /// An actor that is known to be there.
    #[inline]
    pub(crate) fn view(&self, actor: ActorId) -> ActorView<'_> {
        ActorView { system: self.system, state: &self.system.actors[actor] }
    }

    /// Whether the step brings saved state back. Such a step skips one-time reactions, such as
    /// `on_remove` and `activate_on_grant`.
    pub(crate) fn is_loading(&self) -> bool {
        self.system.scratch.saved_grants.is_some()
    }
}
