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
mod todo;

use std::mem;

pub(crate) use chain::{ChainCut, Link, cut_chain, react};
use definition_kit::Visibility;
pub(crate) use scratch::Scratch;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::save::Audiences;
use crate::timer::{self, Phase, Timer};
use crate::{AbilityCatalog, AbilitySystem, ActorEvent, ActorId, ActorView, Host};
use crate::{ability, actor, attribute, effect, grant, vitals};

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
        let older_passives = step.system.scratch.todo.passives.len();

        let result = work(&mut step);
        if is_nested {
            step.end_nested(older_passives);
        } else {
            step.settle();
        }

        system.scratch.catalog = Some(catalog);
        result
    }

    /// Does `work` as a call from a hook would, within this step.
    #[inline(always)]
    pub(crate) fn nest<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let older_passives = self.system.scratch.todo.passives.len();
        let result = work(self);
        self.end_nested(older_passives);
        result
    }

    #[inline(always)]
    fn end_nested(&mut self, older_passives: usize) {
        self.catch_up();
        ability::start_passives(self, older_passives);
    }

    /// The work of a tick at one instant. Each timer begins a chain of its own, and is followed up
    /// before the next one runs.
    pub(crate) fn run_timers(&mut self) {
        let mut due = mem::take(&mut self.system.scratch.due);
        while let Some(phase) = self.system.timers.take_due(self.system.now, &mut due) {
            match phase {
                Phase::Period => self.run_each(phase, &due, effect::run_period),
                Phase::Expiry => self.run_each(phase, &due, effect::expire),
                Phase::Wake | Phase::End => {
                    self.run_each(phase, &due, |step, timer| ability::run_timer(step, phase, timer))
                }
            }
        }
        self.system.scratch.due = due;
        self.system.scratch.chain = Default::default();
    }

    #[inline(never)]
    fn run_each(&mut self, phase: Phase, timers: &[Timer], run: impl Fn(&mut Self, Timer)) {
        for some in timers.chunks(timer::PREFETCHED) {
            timer::prefetch(phase, some, &self.system.actors);
            for &timer in some {
                self.system.scratch.chain = Default::default();
                run(self, timer);
                if self.system.scratch.may_follow_up() {
                    self.follow_timer_up();
                }
            }
        }
    }

    /// Most timers leave nothing to follow up, so their loop is kept clear of it.
    #[inline(never)]
    fn follow_timer_up(&mut self) {
        self.follow_up();
    }

    /// Goes on until nothing is left to change, and reports. Bases are lowered last, so that a
    /// maximum that dips in the middle of a step, as in a swap of two helmets, takes nothing away.
    fn settle(&mut self) {
        loop {
            self.follow_up();
            attribute::lower_bases(self);
            let (has_told, scratch) = (attribute::tell_hooks(self), &self.system.scratch);
            if !has_told && scratch.todo.unjudged.is_empty() && !scratch.todo.grants.host_changed {
                return self.report();
            }
        }
    }

    /// Runs what must wait until a call or a timer has done its own work: first grants, then
    /// deaths and revivals, then abilities that activate on grant, then gameplay events.
    #[inline(always)]
    fn follow_up(&mut self) {
        while self.system.scratch.may_follow_up() {
            self.catch_up();
            let scratch = &mut self.system.scratch;
            if scratch.todo.grants.is_due() {
                grant::reconcile(self);
            } else if !scratch.todo.lives.is_empty() {
                vitals::settle_lives(self);
            } else if !scratch.todo.passives.is_empty() {
                ability::start_passives(self, 0);
            } else if scratch.todo.gameplay_events.len() > 0 {
                ability::handle_next_event(self);
            } else {
                return scratch.todo.followed_up();
            }
        }
    }

    /// Recomputes, and reacts to the effects and runs that have ended. A rule calls this after its
    /// edits, if what it does next must see their results.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self) {
        if self.system.scratch.must_catch_up() {
            self.catch_up_now();
        }
    }

    #[inline(never)]
    fn catch_up_now(&mut self) {
        loop {
            self.recompute();
            let scratch = &self.system.scratch;
            if !scratch.todo.ended_effects.is_empty() {
                effect::apply_end_effects(self);
            } else if !scratch.todo.ended_runs.is_empty() && !scratch.chain.is_too_deep() {
                // Deep in a chain this waits, so behaviors that end each other need no stack.
                ability::tell_ended(self);
            } else {
                return;
            }
        }
    }

    /// Works out all that is a function of the state: which effects are in force, and every value.
    /// Effects with live conditions are judged one at a time, each once the values are up to date.
    /// Nothing reacts here, and the only game code that runs is what calculates.
    #[inline(always)]
    pub(crate) fn recompute(&mut self) {
        loop {
            while let Some(actor) = self.system.scratch.todo.next_unjudged() {
                effect::judge_suppression(self, actor);
            }
            attribute::evaluate(self);
            let scratch = &self.system.scratch;
            let is_done = scratch.todo.conditions.is_empty() || scratch.is_midway;
            if scratch.todo.unjudged.is_empty() && (is_done || !effect::judge_next_condition(self))
            {
                return;
            }
        }
    }

    /// Does work in the middle of which values are not settled.
    #[inline(always)]
    pub(crate) fn midway<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = mem::replace(&mut self.system.scratch.is_midway, true);
        let result = work(self);
        self.system.scratch.is_midway = outer;
        result
    }

    /// Tells the game and the host which values and tags differ from before the step.
    #[inline(always)]
    fn report(&mut self) {
        attribute::report_changes(self);
        actor::report_tags(self);
        self.host.step_ended(self.system);
        if !self.system.scratch.deaths.is_empty() {
            vitals::report_deaths(self);
        }
        self.system.events.trim();
        self.system.scratch.end_step();
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, event: ActorEvent) {
        self.system.events.emit(event);
    }

    /// Raises an event that the actor's owners are sent too.
    #[inline(always)]
    pub(crate) fn emit_to_owners(&mut self, event: ActorEvent) {
        self.system.emit_and_pass_on(event, |_| Audiences::just(Visibility::Owner));
    }

    /// An actor that is known to be there.
    #[inline(always)]
    pub(crate) fn view(&self, actor: ActorId) -> ActorView<'_> {
        ActorView { system: self.system, state: &self.system.actors[actor] }
    }

    /// Whether the step brings saved state back. Such a step skips one-time reactions, such as
    /// `on_remove` and `activate_on_grant`.
    #[inline]
    pub(crate) fn is_loading(&self) -> bool {
        self.system.scratch.saved_grants.is_some()
    }
}
