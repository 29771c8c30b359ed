//! The store of actors.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use definition_kit::__private::Log;
use definition_kit::UnknownName;
use gameplay_tags::Key;

use crate::actor::{self, Actors};
use crate::id::Serial;
use crate::queue::Events;
use crate::save::Happening;
use crate::step::{Scratch, Step};
use crate::time::{self, END_OF_TIME, Nanos};
use crate::timer::Timers;
use crate::{
    AbilityCatalog, ActorEvent, ActorEventKind, ActorId, ActorMut, ActorView, ArchetypeId,
    AttributeId, Host, NoSuchActor, TickError, grant,
};
use definition_kit::Random;

/// Every actor, with one clock and one timer queue. A clone goes on exactly like its original.
#[derive(Clone, Debug)]
pub struct AbilitySystem {
    pub(crate) catalog: AbilityCatalog,
    pub(crate) actors: Actors,
    pub(crate) now: Nanos,
    pub(crate) timers: Timers,
    pub(crate) random: Random,
    pub(crate) next_serial: Serial,
    /// Counts the host's modifiers. They are derived, so this is never saved.
    pub(crate) next_modifier: u64,
    /// Counts gameplay events, so that a clock can tell those sent before it began. Never saved.
    pub(crate) events_sent: u64,
    pub(crate) events: Events,
    pub(crate) happenings: Log<Happening>,
    /// Whether its actors have come through an inventory, so that `()` will not do as its host.
    pub(crate) needs_host: bool,
    pub(crate) scratch: Scratch,
}

impl AbilitySystem {
    /// A system with no actors, at time 0 and with seed 0.
    pub fn new(catalog: AbilityCatalog) -> Self {
        Self {
            catalog,
            actors: Actors::default(),
            now: 0,
            timers: Timers::default(),
            random: Random::new(0),
            next_serial: 1,
            next_modifier: 0,
            events_sent: 0,
            events: Events::new(),
            happenings: Log::default(),
            needs_host: false,
            scratch: Scratch::default(),
        }
    }

    /// The definitions.
    #[inline]
    pub fn catalog(&self) -> &AbilityCatalog {
        &self.catalog
    }

    /// Starts the random numbers again from a seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.random = Random::new(seed);
    }

    /// Draws the next of the seeded random numbers, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        self.random.fraction()
    }

    /// How much time has been ticked.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.now)
    }

    /// How long until a timer may next be due. Nothing happens in a shorter tick.
    pub fn next_timer(&self) -> Option<Duration> {
        let instant = self.timers.next_due(Nanos::MAX)?;
        Some(Duration::from_nanos(instant.saturating_sub(self.now)))
    }

    /// Spawns an actor, in play.
    pub fn spawn(
        &mut self,
        archetype: impl Key<ArchetypeId>,
        host: &mut dyn Host,
    ) -> Result<ActorId, UnknownName> {
        let (archetype, _) = self.catalog.archetypes().find(archetype)?;
        self.adopt(host);
        let actor = self.actors.insert();
        Step::run(self, host, |step| actor::populate(step, actor, archetype));
        Ok(actor)
    }

    /// Ends the actor's play and removes it. Its running abilities are cancelled, and its effects
    /// go without setting off their chains. Effects that it put on others keep reading the values
    /// that it had before this call.
    ///
    /// This leaves its containers where they are. With a `LinkedInventory` as the host, call the
    /// `despawn` of that, which also hands back the items.
    pub fn despawn(&mut self, actor: ActorId, host: &mut dyn Host) -> Result<(), NoSuchActor> {
        self.actor(actor)?;
        Step::run(self, host, |step| actor::begin_despawn(step, actor));
        Step::run(self, host, |step| actor::complete_despawn(step, actor));
        Ok(())
    }

    /// An actor, to read.
    #[inline]
    pub fn actor(&self, actor: ActorId) -> Result<ActorView<'_>, NoSuchActor> {
        let state = self.actors.get(actor).ok_or(NoSuchActor(actor))?;
        Ok(ActorView { system: self, state })
    }

    /// An actor, to change.
    #[inline]
    pub fn actor_mut<'a>(
        &'a mut self,
        actor: ActorId,
        host: &'a mut dyn Host,
    ) -> Result<ActorMut<'a>, NoSuchActor> {
        self.actor(actor)?;
        Ok(ActorMut { system: self, host, id: actor })
    }

    /// Every actor.
    pub fn actors(&self) -> impl Iterator<Item = ActorView<'_>> {
        self.actors.iter().map(|state| ActorView { system: self, state })
    }

    /// An attribute's current value, if the actor is there and has it.
    #[inline]
    pub fn attribute(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Option<f64> {
        self.actor(actor).ok()?.attribute(attribute)
    }

    /// Lets time pass. One long tick does exactly what any series of shorter ones would.
    pub fn tick(&mut self, time: Duration, host: &mut dyn Host) -> Result<(), TickError> {
        let until = self.now + time::from_duration(time);
        if until >= END_OF_TIME {
            return Err(TickError);
        }
        while let Some(instant) = self.timers.next_due(until) {
            self.now = instant;
            Step::run(self, host, |step| step.run_timers());
        }
        self.now = until;
        Ok(())
    }

    /// Takes all events that have happened, oldest first.
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = ActorEvent> + '_ {
        self.events.drain()
    }

    /// Takes all events like [`drain_events`](Self::drain_events), but only lends each to `read`.
    /// That is quicker, as an event is large.
    #[inline]
    pub fn drain_events_with(&mut self, read: impl FnMut(&ActorEvent)) {
        self.events.drain_with(|events| events.iter().for_each(read));
    }

    /// Sets how many events may wait before the oldest are dropped.
    pub fn set_event_limit(&mut self, limit: usize) {
        self.events.set_limit(limit);
    }

    /// How many events were ever dropped unread.
    pub fn dropped_events(&self) -> u64 {
        self.events.dropped()
    }

    /// Stops raising events of these kinds. Any other kind that was muted is raised again.
    pub fn set_muted_events(&mut self, kinds: impl IntoIterator<Item = ActorEventKind>) {
        self.events.mute(kinds);
    }

    /// Sets whether [`ActorEvent::EffectDetails`] is raised. At first it is not.
    pub fn set_effect_details(&mut self, is_wanted: bool) {
        self.events.gives_details = is_wanted;
    }

    /// A system like this one, with other actors and with neither timers nor waiting events.
    pub(crate) fn around(&self, actors: Actors) -> Self {
        Self {
            actors,
            now: self.now,
            random: self.random.clone(),
            next_serial: self.next_serial,
            next_modifier: self.next_modifier,
            events_sent: self.events_sent,
            ..Self::new(self.catalog.clone())
        }
    }

    #[inline]
    pub(crate) fn take_serial(&mut self) -> Serial {
        self.next_serial += 1;
        self.next_serial - 1
    }
}

/// What a host can do with its system.
#[easy_ext::ext(Hosted)]
pub impl AbilitySystem {
    /// Asks the host to reconcile, and runs all that follows. A host calls this
    /// after its own state has changed.
    #[inline]
    fn reconcile(&mut self, host: &mut dyn Host) {
        Step::run(self, host, grant::reconcile);
    }

    /// A copy of the seeded generator, whose numbers count only if it is put back.
    fn next_numbers(&self) -> Random {
        self.random.clone()
    }

    /// The seeded generator, for the host's own rolls.
    fn generator(&mut self) -> &mut Random {
        &mut self.random
    }

    /// The actors whose attributes or tags have changed in the step that is ending. An actor may
    /// be listed more than once.
    fn changed_actors(&self) -> impl Iterator<Item = ActorId> {
        let mut last = None;
        (self.scratch.retagged.iter().copied().chain(self.scratch.values.changes.actors()))
            .filter(move |&actor| last.replace(actor) != Some(actor))
    }

    /// The numbers of the waiting events, counting from the first that was ever raised.
    #[inline]
    fn event_numbers(&self) -> std::ops::Range<u64> {
        self.events.numbers()
    }

    /// Takes all events, and lends them to `read` together.
    #[inline]
    fn drain_all_events(&mut self, read: impl FnOnce(&[ActorEvent])) {
        self.events.drain_with(read);
    }

    /// Replaces `old` after a load. It takes over `old`'s waiting events, their limit and what is
    /// muted, and never gives out an id or a handle that `old` has given.
    fn succeed(&mut self, old: Self) {
        self.actors.succeed(&old.actors);
        self.next_serial = self.next_serial.max(old.next_serial);
        self.events = old.events;
    }

    /// The targets of an actor's running abilities.
    fn targets_of(&self, actor: ActorId) -> impl Iterator<Item = ActorId> {
        let runs = self.actors.get(actor).into_iter().flat_map(|actor| &actor.abilities.runs);
        runs.flat_map(|run| run.targets.iter().copied())
    }

    /// A copy in which to try something out. It has just these actors, and neither timers nor
    /// waiting events. What is tried there counts only if [`widen`](Self::widen) then adds nobody.
    fn fork(&self, actors: &[ActorId]) -> Self {
        let mut fork = self.around(self.actors.excerpt(actors));
        fork.set_event_limit(usize::MAX);
        fork
    }

    /// Adds to the `actors` of a fork those that it has looked for in vain, and returns whether there
    /// were any. They end up sorted.
    fn widen(&self, actors: &mut Vec<ActorId>, fork: &Self) -> bool {
        let missed = fork.actors.missed();
        if missed.is_empty() {
            return false;
        }
        let mut all = BTreeSet::from_iter(actors.iter().copied());
        let missed = missed.into_iter().filter_map(|index| self.actors.at(index));
        let mut new = VecDeque::from_iter(missed.filter(|actor| all.insert(actor.id)));
        if new.is_empty() {
            return false;
        }
        // A change that runs down a long line of actors finds one more in each try. So a fork that is
        // no longer small also doubles along their ties, which keeps the tries few.
        let wanted = if actors.len() < 8 { 0 } else { 2 * actors.len() };
        while let Some(actor) = new.pop_front().filter(|_| all.len() < wanted) {
            let tied = actor.ties().take(wanted).filter_map(|id| self.actors.get(id));
            new.extend(tied.filter(|other| all.len() < wanted && all.insert(other.id)));
        }
        *actors = Vec::from_iter(all);
        true
    }
}
