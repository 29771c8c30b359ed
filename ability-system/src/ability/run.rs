//! Waking and ending runs.

use smallvec::SmallVec;

use super::{Cause, Ending, Holder, Run};
use crate::id::Serial;
use crate::step::{DEEPEST, Step};
use crate::{AbilityDefinition, AbilityRun, ActorEvent, ActorId, Behavior, InputId, RunHandle};

impl Step<'_> {
    /// Structure: ends a run, if it is still running.
    pub(crate) fn end_run(&mut self, actor: ActorId, serial: Serial, ending: Ending) {
        let is_quiet = self.is_quiet();
        let abilities = &mut self.system.actors[actor].abilities;
        let Some(at) =
            abilities.run_position(serial).filter(|&at| abilities.runs[at].ending.is_none())
        else {
            return;
        };
        let run = &mut abilities.runs[at];
        let (def, event) = (&self.catalog.abilities()[run.ability], run.event(actor));
        let (spec, holder) = (run.spec, run.holder);
        run.ending = Some(ending);
        if def.behavior.is_none() || is_quiet {
            abilities.runs.remove(at);
        } else if !run.is_busy {
            self.system.work.ended.push_back(event.run);
        }
        self.count_tags(actor, &def.owned_tags, -1);
        self.emit(match ending {
            Ending::Ended => ActorEvent::AbilityEnded(event),
            Ending::Cancelled => ActorEvent::AbilityCancelled(event),
        });
        if holder == Holder::Once {
            self.revoke_specs(actor, |other| other.serial == spec);
        }
    }

    /// Structure: cancels the runs that match, and says how many did.
    pub(crate) fn cancel_runs(
        &mut self,
        actor: ActorId,
        matches: impl Fn(&Run, &AbilityDefinition) -> bool,
    ) -> usize {
        let found =
            self.runs_where(actor, |run| matches(run, &self.catalog.abilities()[run.ability]));
        for &serial in &found {
            self.end_run(actor, serial, Ending::Cancelled);
        }
        found.len()
    }

    pub(super) fn runs_where(
        &self,
        actor: ActorId,
        matches: impl Fn(&Run) -> bool,
    ) -> SmallVec<[Serial; 4]> {
        let running = self.system.actors[actor].abilities.all_running();
        running.filter(|run| matches(run)).map(|run| run.serial).collect()
    }

    /// Tells one behavior that its run is over, and says whether there was one to tell. Deep in a
    /// chain it waits for a shallower call, so that callbacks that end each other need no stack.
    #[inline]
    pub(crate) fn tell_ended(&mut self) -> bool {
        if self.system.work.ended.is_empty() || self.system.work.depth > DEEPEST {
            return false;
        }
        let Some(RunHandle { actor, serial }) = self.system.work.ended.pop_front() else {
            return false;
        };
        let cause = match self.system.actors[actor].abilities.run(serial).and_then(|run| run.ending)
        {
            Some(Ending::Cancelled) => Cause::Cancelled,
            _ => Cause::Ended,
        };
        self.deeper(|step| step.enter(actor, serial, cause, |behavior, run| behavior.end(run)));
        let abilities = &mut self.system.actors[actor].abilities;
        abilities.run_position(serial).into_iter().for_each(|at| _ = abilities.runs.remove(at));
        true
    }

    /// Calls the behavior of a run that is still running.
    pub(super) fn call_behavior(
        &mut self,
        actor: ActorId,
        serial: Serial,
        cause: Cause<'_>,
        call: impl FnOnce(&dyn Behavior, &mut AbilityRun<'_>),
    ) {
        if self.system.actors[actor].abilities.running(serial).is_none() {
            return;
        }
        self.enter(actor, serial, cause, call);
        if self.system.actors[actor].abilities.running(serial).is_none() {
            self.system.work.ended.push_back(RunHandle { actor, serial });
        }
        self.reconcile_payment(actor, serial);
        self.settle();
    }

    fn enter(
        &mut self,
        actor: ActorId,
        serial: Serial,
        cause: Cause<'_>,
        call: impl FnOnce(&dyn Behavior, &mut AbilityRun<'_>),
    ) {
        let Some(run) = self.system.actors[actor].abilities.run_mut(serial) else { return };
        let Some(behavior) = &self.catalog.abilities()[run.ability].behavior else { return };
        run.is_busy = true;
        let handle = RunHandle { actor, serial };
        call(&**behavior, &mut AbilityRun { system: self.system, host: self.host, handle, cause });
        if let Some(run) = self.system.actors[actor].abilities.run_mut(serial) {
            run.is_busy = false;
        }
    }

    /// Resumes a behavior if `take_wait` finds, and strikes out, something that it waits for.
    pub(super) fn wake(
        &mut self,
        actor: ActorId,
        serial: Serial,
        cause: Cause<'_>,
        take_wait: impl FnOnce(&mut Run) -> bool,
    ) {
        let run = self.system.actors[actor].abilities.run_mut(serial);
        if run.is_some_and(|run| !run.is_busy && take_wait(run)) {
            let _ = self.link(actor, |step| {
                step.call_behavior(actor, serial, cause, |behavior, run| behavior.resume(run));
            });
        }
    }

    pub(crate) fn wake_on_time(&mut self, actor: ActorId, serial: Serial) {
        self.wake(actor, serial, Cause::Time, |run| run.waits.until.take().is_some());
    }

    pub(crate) fn wake_on_release(&mut self, actor: ActorId, input: InputId) {
        for serial in self.runs_where(actor, |run| run.input == Some(input)) {
            self.wake(actor, serial, Cause::InputReleased, |run| {
                std::mem::take(&mut run.waits.release)
            });
        }
    }
}
