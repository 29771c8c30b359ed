//! A step: one call, or all the timers due at one instant, with everything that follows from it.
//!
//! Changes come in three grades, and each function says which it makes.
//!
//! 1. *Structure* adds and removes effects, specs, tags and modifiers, and only notes what that
//!    leaves out of date. Any number of such changes make one change.
//! 2. [`Step::stabilise`] works out what is a function of the state: suppression, then values.
//! 3. [`Step::settle`] and [`Step::follow_up`] run what happens once: chains, callbacks, triggers.

use std::collections::VecDeque;
use std::mem;

use crate::ability::QueuedEvent;
use crate::attribute::{Moved, Queue};
use crate::effect::Farewell;
use crate::grant::Arrival;
use crate::saved::Returning;
use crate::{AbilitySystem, ActorEvent, ActorId, Catalog, Host, RunHandle, SpecHandle};

/// How deep a chain may go below its cause.
pub(crate) const DEEPEST: u32 = 32;

/// How many applications and activations one cause may lead to.
const MOST_LINKS: u32 = 10_000;

/// What a step still has to do. Between steps it is empty, and kept only for its buffers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    pub(crate) in_step: bool,
    pub(crate) is_reconciling: bool,
    pub(crate) returning: Option<Returning>,
    pub(crate) depth: u32,
    links: u32,
    /// How often hooks have been told of changes.
    pub(crate) notices: u32,
    was_cut: bool,

    /// Actors whose effects may have to be suppressed, resumed or removed.
    pub(crate) unstable: Vec<ActorId>,
    /// Parts of attributes that are out of date.
    pub(crate) stale: Queue,
    /// Attributes whose base may be above its maximum.
    pub(crate) over_max: Queue,

    /// Ended effects whose chains have yet to run.
    pub(crate) farewells: Vec<Farewell>,
    /// Ended runs whose behaviors have yet to hear of it.
    pub(crate) ended: VecDeque<RunHandle>,
    /// New specs that activate on grant.
    pub(crate) fresh: Vec<SpecHandle>,
    pub(crate) arrivals: Vec<Arrival>,
    pub(crate) gameplay_events: VecDeque<QueuedEvent>,
    /// Runs that have been paid for since the last reconcile, which must not cancel them.
    pub(crate) paid: Vec<RunHandle>,
    /// Actors that began or ended play, got their ability system, or are gone.
    pub(crate) play_changed: Vec<ActorId>,

    /// Current values that moved since the set's hooks last heard.
    pub(crate) unnoticed: Vec<Moved>,
    /// Current values that moved in this step.
    pub(crate) unreported: Vec<Moved>,
    pub(crate) changed_actors: Vec<ActorId>,
}

/// A chain has reached its limit.
pub(crate) struct Cut;

pub(crate) struct Step<'a> {
    pub(crate) catalog: &'a Catalog,
    pub(crate) system: &'a mut AbilitySystem,
    pub(crate) host: &'a mut dyn Host,
}

impl AbilitySystem {
    /// Runs `work` as a step or, from a game's callback, as a part of the step that is under way.
    pub(crate) fn step<R>(
        &mut self,
        host: &mut dyn Host,
        work: impl FnOnce(&mut Step<'_>) -> R,
    ) -> R {
        let catalog = self.catalog.clone();
        let is_nested = mem::replace(&mut self.work.in_step, true);
        let mut step = Step { catalog: &catalog, system: self, host };
        let mark = step.fresh_mark();
        let result = work(&mut step);
        if is_nested {
            step.settle();
            step.start_fresh(mark);
        } else {
            step.finish();
        }
        result
    }
}

impl Step<'_> {
    #[inline]
    pub(crate) fn emit(&mut self, event: ActorEvent) {
        self.system.emit(event);
    }

    pub(crate) fn begin_cause(&mut self) {
        let work = &mut self.system.work;
        (work.depth, work.links, work.notices, work.was_cut) = (0, 0, 0, false);
    }

    /// Runs `work` as the next link of the chain, unless that has reached its limit.
    pub(crate) fn link<R>(
        &mut self,
        actor: ActorId,
        work: impl FnOnce(&mut Self) -> R,
    ) -> Result<R, Cut> {
        if self.system.work.depth > DEEPEST || self.system.work.links >= MOST_LINKS {
            self.cut(actor);
            return Err(Cut);
        }
        self.system.work.links += 1;
        Ok(self.deeper(work))
    }

    pub(crate) fn deeper<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.system.work.depth += 1;
        let result = work(self);
        self.system.work.depth -= 1;
        result
    }

    #[cold]
    pub(crate) fn cut(&mut self, actor: ActorId) {
        if !mem::replace(&mut self.system.work.was_cut, true) {
            tracing::warn!(%actor, "a chain of effects or abilities was cut at its limit");
            self.emit(ActorEvent::ChainCut { actor });
        }
    }

    /// Makes suppression and every value right for the present structure. No game code runs but
    /// what is a pure function.
    pub(crate) fn stabilise(&mut self) {
        while let Some(actor) = self.system.work.unstable.pop() {
            self.stabilise_effects(actor);
        }
        self.evaluate();
    }

    /// Stabilises, and runs what follows the end of effects and runs.
    pub(crate) fn settle(&mut self) {
        loop {
            self.stabilise();
            if !self.run_farewells() && !self.tell_ended() {
                return;
            }
        }
    }

    /// What waits until a call or a timer has done its own work.
    pub(crate) fn follow_up(&mut self) {
        loop {
            self.settle();
            let busy = self.reconcile() || self.start_fresh(0) || self.handle_gameplay_event();
            if !busy {
                return;
            }
        }
    }

    fn finish(&mut self) {
        loop {
            self.follow_up();
            self.lower_bases();
            if !self.notice() {
                break;
            }
        }
        self.report_attributes();
        let mut changed = mem::take(&mut self.system.work.changed_actors);
        for &actor in &changed {
            self.report_tags(actor);
        }
        if !changed.is_empty() {
            self.host.settled(self.system, &changed);
            changed.clear();
        }
        self.system.work.changed_actors = changed;
        self.system.work.in_step = false;
        self.begin_cause();
    }
}
