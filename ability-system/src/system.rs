//! The store of actors.

use std::time::Duration;

use definition_kit::UnknownName;
use gameplay_tags::Key;
use rustc_hash::FxHashSet;

use crate::actor::{self, Actors};
use crate::id::Serial;
use crate::queue::Events;
use crate::random::Random;
use crate::save::CueLog;
use crate::step::{Scratch, Step};
use crate::time::{self, END_OF_TIME, Nanos};
use crate::timer::Timers;
use crate::{
    AbilityCatalog, ActorEvent, ActorEventKind, ActorId, ActorMut, ActorView, ArchetypeId,
    AttributeId, Host, NoSuchActor, TickError, grant,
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
    pub(crate) cues: CueLog,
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
            events: Events::new(),
            cues: CueLog::default(),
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
        self.events.take().drain(..)
    }

    /// Takes all events like [`drain_events`](Self::drain_events), but only lends each to `read`.
    /// That is quicker, as an event is large.
    #[inline]
    pub fn drain_events_with(&mut self, mut read: impl FnMut(&ActorEvent)) {
        self.events.take().retain(|event| {
            read(event);
            false
        });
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

    /// The actors whose attributes or tags have changed in the step that is ending. An actor may
    /// be listed more than once.
    fn changed_actors(&self) -> impl Iterator<Item = ActorId> {
        let moves = self.scratch.values.changes.iter().filter(|moved| moved.new != moved.old);
        let mut last = None;
        (self.scratch.retagged.iter().copied().chain(moves.map(|moved| moved.actor)))
            .filter(move |&actor| last.replace(actor) != Some(actor))
    }

    /// The numbers of the waiting events, counting from the first that was ever raised.
    #[inline]
    fn event_numbers(&self) -> std::ops::Range<u64> {
        self.events.numbers()
    }

    /// Replaces `old` after a load. It takes over `old`'s waiting events, their limit and what is
    /// muted, and never gives out an id or a handle that `old` has given.
    fn succeed(&mut self, old: Self) {
        self.actors.succeed(&old.actors);
        self.next_serial = self.next_serial.max(old.next_serial);
        self.events = old.events;
    }

    /// A copy in which to try something out. It has these actors and all that their effects and
    /// running abilities tie them to, and neither timers nor waiting events.
    fn fork(&self, actors: impl IntoIterator<Item = ActorId>) -> Self {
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
