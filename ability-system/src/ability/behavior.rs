//! Where a game's own code runs an ability.

use std::any::Any;
use std::fmt;
use std::time::Duration;

use definition_kit::{Data, DataError, ValueName};
use gameplay_tags::{BadTag, Key, Tag};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cast::Effects;
use super::commit::commit;
use super::state::Waits;
use super::{Ending, Run, end_run};
use crate::save::Audiences;
use crate::step::Step;
use crate::time::{self, SHORTEST};
use crate::timer::{Phase, Timer};
use crate::{
    AbilityId, AbilitySystem, ActivationAttempt, ActivationError, ActorEvent, ActorId, ActorMut,
    ActorView, Application, ApplyError, EffectContext, EffectHandle, EffectSpec, GameplayEvent,
    Host, Instancing, NoSuchActor, RunHandle, SourceObject, Variable, VariableType, Visibility,
    effect, grant,
};

/// The code of an ability that decides for itself when to commit and when to end. Content names it
/// in `behavior`.
///
/// A behavior is a state machine with no state of its own: what it must remember goes in
/// [`Variable`]s, so that a clone or a save of the system carries on from the same point.
pub trait Behavior: Send + Sync + 'static {
    /// The variables that it keeps. A load leaves out, and reports, a saved value that no longer
    /// has its variable's type. One that is not declared reads as its default then, unreported.
    fn variables(&self) -> Vec<VariableType> {
        Vec::new()
    }

    /// May refuse an activation, with a reason such as `"out_of_range"`, which the refusal then gives
    /// as its own. It is asked after `activate_if`, and before the cooldown and the cost.
    fn check(&self, _attempt: &ActivationAttempt<'_>) -> Result<(), &'static str> {
        Ok(())
    }

    /// The run has started, and has its tags and blocks. Nothing has been paid.
    fn activate(&self, run: &mut AbilityRun<'_>);

    /// Something that the run waited for has come; [`AbilityRun::cause`] says what.
    fn resume(&self, _run: &mut AbilityRun<'_>) {}

    /// The run is over, and [`AbilityRun::cause`] says how. Its tags and blocks are already gone.
    fn end(&self, _run: &mut AbilityRun<'_>) {}
}

/// Why a [`Behavior`] is being called.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Cause<'a> {
    /// It was asked for, or activates on grant.
    #[default]
    Activated,
    /// It activates on grant, and starts again after a revival, a restore or an import. It has paid
    /// and applied its effects before. So in this one call, [`AbilityRun::commit`] pays nothing,
    /// and [`AbilityRun::apply_effects`] and [`AbilityRun::apply`] apply only the effects that end
    /// with the activation.
    Restarted,
    /// A gameplay event started it, or came as it waited.
    Event(&'a GameplayEvent),
    /// The time that it waited for has passed.
    Time,
    /// Its input was let go.
    InputReleased,
    /// It ended itself, or reached its duration.
    Ended,
    /// Something cut it short.
    Cancelled,
}

/// What a [`Behavior`] can see and do.
pub struct AbilityRun<'a> {
    pub(super) system: &'a mut AbilitySystem,
    pub(super) host: &'a mut dyn Host,
    pub(super) handle: RunHandle,
    pub(super) cause: Cause<'a>,
}

impl<'a> AbilityRun<'a> {
    fn state(&self) -> &Run {
        let run = self.system.actors[self.handle.actor].abilities.run(self.handle.serial);
        run.expect("a run is kept while its behavior is being called")
    }

    fn state_mut(&mut self) -> &mut Run {
        let run = self.system.actors[self.handle.actor].abilities.run_mut(self.handle.serial);
        run.expect("a run is kept while its behavior is being called")
    }

    /// Why the behavior is being called.
    pub fn cause(&self) -> Cause<'a> {
        self.cause
    }

    /// This run.
    pub fn handle(&self) -> RunHandle {
        self.handle
    }

    /// Its ability.
    pub fn ability(&self) -> AbilityId {
        self.state().ability
    }

    /// Whether it has not ended. Something that the behavior did may have cancelled it.
    pub fn is_running(&self) -> bool {
        self.state().ending.is_none()
    }

    /// Its level now, which follows its spec.
    pub fn level(&self) -> f64 {
        self.state().terms.level
    }

    /// A caller value now. For an item's ability, the item's counters are among them.
    pub fn value(&self, name: impl Key<ValueName>) -> Option<f64> {
        self.state().terms.values.get(name.find_in(self.system.catalog.value_names())?)
    }

    /// The item, or other thing, that it acts for.
    pub fn source_object(&self) -> Option<&SourceObject> {
        self.context().source_object()
    }

    /// The context that its effects get, with the activation's location and payload.
    pub fn context(&self) -> &EffectContext {
        &self.state().terms.context
    }

    /// The targets that it was started with.
    pub fn targets(&self) -> &[ActorId] {
        &self.state().targets
    }

    /// The actor that runs it.
    pub fn actor(&self) -> ActorView<'_> {
        ActorView { system: self.system, state: &self.system.actors[self.handle.actor] }
    }

    /// Every actor, to read.
    pub fn system(&self) -> &AbilitySystem {
        self.system
    }

    /// Any actor, to change as a part of this step.
    pub fn actor_mut(&mut self, actor: ActorId) -> Result<ActorMut<'_>, NoSuchActor> {
        self.system.actor_mut(actor, self.host)
    }

    /// Pays the cost, the cooldown and the item's cost, or none of them. What that does to the
    /// item's grants is worked out when the callback returns.
    pub fn commit(&mut self) -> Result<(), ActivationError> {
        if self.cause == Cause::Restarted {
            return self.is_running().then_some(()).ok_or(ActivationError::Over);
        }
        let RunHandle { actor, serial } = self.handle;
        Step::run(self.system, self.host, |step| commit(step, actor, serial))
    }

    /// Applies the ability's `self_effects`, then its `target_effects` to each target, and hands the
    /// game its `launches`.
    pub fn apply_effects(&mut self) {
        let (effects, ability) = (Effects::of(self.state(), self.handle.actor), self.ability());
        Step::run(self.system, self.host, |step| {
            effects.apply_all(step, &step.catalog.abilities()[ability])
        });
    }

    /// Applies an effect with the run's level, source, source object and caller values, except
    /// where the application gives its own.
    pub fn apply(
        &mut self,
        target: ActorId,
        effect: impl Into<Application>,
    ) -> Result<Option<EffectHandle>, ApplyError> {
        let mut spec = self.spec_of(effect.into())?;
        let is_tied = self.system.catalog.effects()[spec.effect].ends_with_activation();
        if self.cause == Cause::Restarted && !is_tied {
            Step::run(self.system, self.host, |step| effect::apply_again(step, target, &mut spec));
            return Ok(None);
        }
        Step::run(self.system, self.host, |step| effect::apply(step, target, &mut spec))
    }

    /// Makes a spec as [`apply`](Self::apply) would, for something that is applied later.
    pub fn make_spec(&self, effect: impl Into<Application>) -> Result<EffectSpec, ApplyError> {
        Ok(self.system.outlast_source(self.spec_of(effect.into())?))
    }

    /// Hands the game specs from [`make_spec`](Self::make_spec), to land later. Each peer that sees the
    /// actor gets one [`Launched`](ActorEvent::Launched) event, however often a prediction runs this.
    pub fn launch(&mut self, specs: impl IntoIterator<Item = EffectSpec>) {
        Effects::of(self.state(), self.handle.actor)
            .launch(self.system, specs.into_iter().collect());
    }

    /// Raises an event of the game's own. Each peer that sees the actor gets one
    /// [`Signal`](ActorEvent::Signal), however often a prediction runs this.
    pub fn signal(&mut self, tag: impl Key<Tag>, data: Option<Data>) -> Result<(), BadTag> {
        let (tag, run) =
            (self.system.catalog.tags().intern(tag)?, self.state().event(self.handle.actor));
        let event = ActorEvent::Signal { run, tag, data };
        self.system.emit_and_pass_on(event, |_| Audiences::just(Visibility::All));
        Ok(())
    }

    fn spec_of(&self, application: Application) -> Result<EffectSpec, ApplyError> {
        let (system, run) = (&*self.system, self.state());
        let activator = Some(run.activator(self.handle.actor));
        system.resolve_over(application, |effect| system.bare_spec(effect, &run.terms, activator))
    }

    /// Draws the next of the system's seeded random numbers, from 0 up to 1. A replica has numbers of
    /// its own, so what it predicts from one is corrected when the server answers.
    pub fn random(&mut self) -> f64 {
        self.system.random()
    }

    /// Resumes after this long, at least 1 ms, in place of any earlier wait for time.
    pub fn wait(&mut self, time: Duration) {
        let at = self.system.now + time::from_duration(time).max(SHORTEST);
        self.state_mut().waits.until = Some(at);
        let RunHandle { actor, serial } = self.handle;
        self.system.set_timer(Phase::Wake, Timer::of_run(actor, serial), at);
    }

    /// Resumes at the next gameplay event with this tag, or one of its children.
    pub fn wait_for_event(&mut self, tag: impl Key<Tag>) -> Result<(), BadTag> {
        let tag = self.system.catalog.tags().intern(tag)?;
        let events = &mut self.state_mut().waits.events;
        if !events.contains(&tag) {
            events.push(tag);
        }
        Ok(())
    }

    /// Resumes when the spec's input is next let go.
    pub fn wait_for_release(&mut self) {
        self.state_mut().waits.release = true;
    }

    /// Forgets all that it waits for. Otherwise each wait stays until it comes.
    pub fn stop_waiting(&mut self) {
        self.state_mut().waits = Waits::default();
    }

    /// Ends the run.
    pub fn end(&mut self) {
        self.finish(Ending::Ended);
    }

    /// Ends the run as cancelled.
    pub fn cancel(&mut self) {
        self.finish(Ending::Cancelled);
    }

    fn finish(&mut self, ending: Ending) {
        let RunHandle { actor, serial } = self.handle;
        Step::run(self.system, self.host, |step| end_run(step, actor, serial, ending));
    }

    /// The spec, where that is what keeps the variables.
    fn keeper(&self) -> Option<u64> {
        let run = self.state();
        (self.system.catalog.abilities()[run.ability].instancing == Instancing::PerActor)
            .then_some(run.spec)
    }

    /// A variable: the spec's for a `per_actor` ability, this run's for a `per_execution` one.
    pub fn get<T: DeserializeOwned + Default>(&self, variable: Variable<T>) -> T {
        let spec = self
            .keeper()
            .and_then(|spec| self.system.actors[self.handle.actor].abilities.spec(spec));
        spec.map_or(&self.state().variables, |spec| &spec.variables).get(variable)
    }

    /// Sets a variable. A value that would not come back from a save as it is gets refused.
    pub fn set<T: Serialize + DeserializeOwned>(
        &mut self,
        variable: Variable<T>,
        value: T,
    ) -> Result<(), DataError> {
        let data = Data::new(&value)?;
        match self
            .keeper()
            .and_then(|spec| self.system.actors[self.handle.actor].abilities.spec_mut(spec))
        {
            Some(spec) => spec.variables.set(variable.name, data),
            None => self.state_mut().variables.set(variable.name, data),
        }
        Ok(())
    }
}

/// How a behavior reaches the host.
#[easy_ext::ext(RunHost)]
pub impl<'a> AbilityRun<'a> {
    /// The host, if it is an `H`.
    fn host<H: Host>(&self) -> Option<&H> {
        (self.host as &dyn Any).downcast_ref()
    }

    /// Changes the host, if it is an `H`, and then has it reconcile.
    fn with_host<H: Host, R>(
        &mut self,
        change: impl FnOnce(&mut H, &AbilitySystem) -> R,
    ) -> Option<R> {
        let result = change((self.host as &mut dyn Any).downcast_mut()?, self.system);
        Step::run(self.system, self.host, grant::reconcile);
        Some(result)
    }
}

impl fmt::Debug for AbilityRun<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AbilityRun").field("cause", &self.cause).field("run", self.state()).finish()
    }
}
