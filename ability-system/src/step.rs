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
use crate::attribute::{Move, Queue, Unnoticed};
use crate::effect::Farewell;
use crate::grant::Arrival;
use crate::save::Returning;
use crate::{AbilityCatalog, AbilitySystem, ActorEvent, ActorId, Host, RunHandle, SpecHandle};

/// How deep a chain may go below its cause.
pub(crate) const DEEPEST: u32 = 32;

/// How many applications and activations one cause may lead to.
const MOST_LINKS: u32 = 10_000;

/// What a step still has to do. Between steps it is empty, and kept only for its buffers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    /// A step borrows the catalog apart from the system. This handle saves it an atomic count, which
    /// realms on other threads would share.
    catalog: Option<AbilityCatalog>,
    pub(crate) in_step: bool,
    /// The host's state may have changed since it last reconciled.
    pub(crate) host_changed: bool,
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
    pub(crate) unnoticed: Vec<Unnoticed>,
    /// Current values that moved in this step.
    pub(crate) moves: Vec<Move>,
    /// Actors whose tags changed in this step.
    pub(crate) retagged: Vec<ActorId>,
}

impl Work {
    /// Whether [`Step::follow_up`] would find nothing to do.
    #[inline]
    fn is_idle(&self) -> bool {
        let waiting = self.unstable.len()
            | self.farewells.len()
            | self.ended.len()
            | self.fresh.len()
            | self.gameplay_events.len()
            | self.play_changed.len();
        waiting == 0 && self.stale.is_empty() && !self.host_changed
    }

    /// Whether [`Step::settle`] would find nothing to do.
    #[inline]
    fn is_settled(&self) -> bool {
        self.unstable.len() | self.farewells.len() | self.ended.len() == 0 && self.stale.is_empty()
    }
}

/// A chain has reached its limit.
pub(crate) struct Cut;

pub(crate) struct Step<'a> {
    pub(crate) catalog: &'a AbilityCatalog,
    pub(crate) system: &'a mut AbilitySystem,
    pub(crate) host: &'a mut dyn Host,
}

impl AbilitySystem {
    /// Runs `work` as a step or, from a game's callback, as a part of the step that is under way.
    #[inline(always)]
    pub(crate) fn step<R>(
        &mut self,
        host: &mut dyn Host,
        work: impl FnOnce(&mut Step<'_>) -> R,
    ) -> R {
        self.check_host(&*host);
        let catalog = self.work.catalog.take().unwrap_or_else(|| self.catalog.clone());
        let is_nested = mem::replace(&mut self.work.in_step, true);
        let mut step = Step { catalog: &catalog, system: self, host };
        let mark = step.fresh_mark();
        let result = work(&mut step);
        if is_nested {
            step.finish_part(mark);
        } else {
            step.finish();
        }
        self.work.catalog = Some(catalog);
        result
    }
}

impl Step<'_> {
    #[inline(always)]
    pub(crate) fn emit(&mut self, event: ActorEvent) {
        self.system.emit(event);
    }

    #[inline]
    pub(crate) fn begin_cause(&mut self) {
        let work = &mut self.system.work;
        (work.depth, work.links, work.notices, work.was_cut) = (0, 0, 0, false);
    }

    /// Runs `work` as the next link of the chain, unless that has reached its limit.
    #[inline]
    pub(crate) fn link<R>(
        &mut self,
        actor: ActorId,
        work: impl FnOnce(&mut Self) -> R,
    ) -> Result<R, Cut> {
        self.begin_link(actor)?;
        let result = work(self);
        self.end_link();
        Ok(result)
    }

    #[inline]
    pub(crate) fn begin_link(&mut self, actor: ActorId) -> Result<(), Cut> {
        if self.system.work.depth > DEEPEST || self.system.work.links >= MOST_LINKS {
            self.cut(actor);
            return Err(Cut);
        }
        self.system.work.links += 1;
        self.system.work.depth += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn end_link(&mut self) {
        self.system.work.depth -= 1;
    }

    #[inline]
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
    #[inline]
    pub(crate) fn stabilise(&mut self) {
        while let Some(actor) = self.system.work.unstable.pop() {
            self.stabilise_effects(actor);
        }
        self.evaluate();
    }

    /// Stabilises, and runs what follows the end of effects and runs.
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        if !self.system.work.is_settled() {
            self.settle_all();
        }
    }

    #[inline(never)]
    fn settle_all(&mut self) {
        self.stabilise();
        while self.run_farewells() || self.tell_ended() {
            self.stabilise();
        }
    }

    /// What waits until a call or a timer has done its own work.
    #[inline(always)]
    pub(crate) fn follow_up(&mut self) {
        if !self.system.work.is_idle() {
            self.follow_up_all();
        }
    }

    fn follow_up_all(&mut self) {
        loop {
            self.settle();
            let work = &self.system.work;
            if work.host_changed || !work.play_changed.is_empty() {
                self.reconcile();
            } else if !work.fresh.is_empty() {
                self.start_fresh(0);
            } else if !work.gameplay_events.is_empty() {
                self.handle_gameplay_event();
            } else {
                return;
            }
        }
    }

    #[cold]
    fn finish_part(&mut self, mark: usize) {
        self.settle();
        self.start_fresh(mark);
    }

    fn finish(&mut self) {
        let work = &self.system.work;
        if !(work.is_idle() && work.over_max.is_empty() && work.unnoticed.is_empty()) {
            self.follow_through();
        }
        self.report_attributes();
        if !self.system.work.retagged.is_empty() {
            self.report_tags();
        }
        self.host.settled(self.system);
        let work = &mut self.system.work;
        work.moves.clear();
        work.retagged.clear();
        work.in_step = false;
        self.begin_cause();
    }

    #[inline(never)]
    fn follow_through(&mut self) {
        loop {
            self.follow_up();
            if !self.system.work.over_max.is_empty() {
                self.lower_bases();
            }
            if !self.notice() {
                return;
            }
        }
    }
}
