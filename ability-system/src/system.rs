//! The store of actors.

use std::any::{Any, TypeId};
use std::time::Duration;

use definition_kit::{EventQueue, UnknownName};
use gameplay_tags::Key;
use rustc_hash::FxHashSet;

use crate::actor::Actors;
use crate::event::Events;
use crate::id::Serial;
use crate::random::Random;
use crate::save::CueEntry;
use crate::step::Work;
use crate::time::{self, END_OF_TIME, Nanos};
use crate::timer::Timers;
use crate::{
    AbilityCatalog, ActorEvent, ActorEventKind, ActorId, ActorMut, ActorView, ArchetypeId,
    AttributeId, Host, NoSuchActor, TickError,
};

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
    pub(crate) events: Events,
    /// The latest executed cues, for a server to pass on.
    pub(crate) cues: EventQueue<CueEntry>,
    pub(crate) work: Work,
    /// The type of the host that its actors have come through.
    pub(crate) host_type: Option<TypeId>,
}

impl AbilitySystem {
    /// A system with no actors, at time 0 and with seed 0.
    pub fn new(catalog: AbilityCatalog) -> Self {
        let mut cues = EventQueue::new();
        cues.set_limit(1024);
        Self {
            cues,
            catalog,
            actors: Actors::default(),
            now: 0,
            timers: Timers::default(),
            random: Random::new(0),
            next_serial: 1,
            next_modifier: 0,
            events: Events::default(),
            work: Work::default(),
            host_type: None,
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
        self.host_type.get_or_insert((&*host as &dyn Any).type_id());
        let actor = self.actors.insert();
        self.step(host, |step| step.populate(actor, archetype));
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
        self.step(host, |step| step.begin_departure(actor));
        self.step(host, |step| step.complete_departure(actor));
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
            self.step(host, |step| step.run_timers());
        }
        self.now = until;
        Ok(())
    }

    /// Asks the host to [reconcile](Host::reconcile), and runs all that follows. A host calls this
    /// after its own state has changed.
    #[inline]
    #[doc(hidden)]
    pub fn settle(&mut self, host: &mut dyn Host) {
        self.step(host, |step| step.reconcile());
    }

    /// For a host that is told of [the end of a step](Host::settled): the actors whose attributes
    /// or tags that has changed. One may come more than once.
    #[doc(hidden)]
    pub fn changed_actors(&self) -> impl Iterator<Item = ActorId> {
        let moves = self.work.moves.iter().filter(|moved| moved.new != moved.old);
        let mut last = None;
        (self.work.retagged.iter().copied().chain(moves.map(|moved| moved.actor)))
            .filter(move |&actor| last.replace(actor) != Some(actor))
    }

    /// Takes all events that have happened, oldest first.
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = ActorEvent> + '_ {
        self.events.queue.drain()
    }

    /// Takes all events like [`drain_events`](Self::drain_events), but only lends each to `read`.
    /// That is quicker, as an event is large.
    #[inline]
    pub fn drain_events_with(&mut self, read: impl FnMut(&ActorEvent)) {
        self.events.queue.drain_with(read);
    }

    /// The waiting events.
    #[inline]
    #[doc(hidden)]
    pub fn events(&self) -> &EventQueue<ActorEvent> {
        &self.events.queue
    }

    /// Sets how many events may wait before the oldest are dropped.
    pub fn set_event_limit(&mut self, limit: usize) {
        self.events.queue.set_limit(limit);
    }

    /// How many events were ever dropped unread.
    pub fn dropped_events(&self) -> u64 {
        self.events.queue.dropped()
    }

    /// Raises no events of these kinds from now on, and all others.
    pub fn set_muted_events(&mut self, kinds: impl IntoIterator<Item = ActorEventKind>) {
        self.events.mute(kinds);
    }

    /// Takes the place of another system: takes over its waiting events, their limit and what is
    /// muted, and gives out no id or handle that it has given.
    #[doc(hidden)]
    pub fn succeed(&mut self, old: Self) {
        self.actors.succeed(&old.actors);
        self.next_serial = self.next_serial.max(old.next_serial);
        self.events = old.events;
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, event: ActorEvent) {
        self.events.emit(event);
    }

    /// With `()` in place of its inventory, a system would take no item costs and leave grants stale.
    #[inline]
    pub(crate) fn check_host(&self, host: &dyn Any) {
        debug_assert!(
            self.host_type.is_none_or(|known| known == host.type_id()),
            "an ability system needs the same host in every call: pass its inventory, and not `()`",
        );
    }

    #[inline]
    pub(crate) fn take_serial(&mut self) -> Serial {
        self.next_serial += 1;
        self.next_serial - 1
    }

    /// A copy in which to try something out. It has these actors and all that their effects and
    /// running abilities tie them to, and neither timers nor waiting events.
    #[doc(hidden)]
    pub fn fork(&self, actors: impl IntoIterator<Item = ActorId>) -> Self {
        let mut wanted: Vec<ActorId> = actors.into_iter().collect();
        let mut included = FxHashSet::default();
        while let Some(id) = wanted.pop() {
            if let Some(actor) = self.actors.get(id).filter(|_| included.insert(id)) {
                wanted.extend(actor.effects.iter().filter_map(|active| active.spec.context.source));
                wanted.extend(actor.abilities.runs.iter().flat_map(|run| run.targets.iter()));
                wanted.extend(&actor.dependents);
            }
        }
        let mut fork = Self {
            actors: self.actors.subset(included),
            now: self.now,
            random: self.random.clone(),
            next_serial: self.next_serial,
            next_modifier: self.next_modifier,
            ..Self::new(self.catalog.clone())
        };
        fork.set_event_limit(usize::MAX);
        fork
    }
}
