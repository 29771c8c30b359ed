//! Gameplay events, and the abilities that they start and wake.

use std::sync::Arc;

use definition_kit::Data;
use definition_kit::json::{self, is_default};
use gameplay_tags::{Key, OwnedKey, Tag, TagSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::activate::try_start;
use super::run::{runs_where, wake};
use super::{Cause, Launch, Spec};
use crate::effect::Extras;
use crate::id::Serial;
use crate::role::Duty;
use crate::step::{Link, Step};
use crate::values::{CallerValues, finite};
use crate::vitals::settle_lives;
use crate::{
    AbilityCatalog, AbilitySystem, ActorError, ActorEvent, ActorId, EffectSpec, SourceKey,
    TriggerFrom, effect, in_place,
};

/// A gameplay event to send. A tag is one already.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct NewEvent {
    tag: OwnedKey<Tag>,
    #[serde(skip_serializing_if = "is_default")]
    other: Option<ActorId>,
    #[serde(default, deserialize_with = "json::float")]
    magnitude: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    tags: Vec<OwnedKey<Tag>>,
    #[serde(default, skip_serializing_if = "is_default", with = "json::data")]
    payload: Option<Data>,
}

impl NewEvent {
    /// An event with this tag, and a magnitude of 0.
    pub fn new(tag: impl Key<Tag>) -> Self {
        Self { tag: tag.to_ref(), other: None, magnitude: 0.0, tags: Vec::new(), payload: None }
    }

    /// The other actor, which becomes the target of the abilities that it starts.
    pub fn other(self, other: ActorId) -> Self {
        Self { other: Some(other), ..self }
    }

    /// The number that those abilities get as the caller value `Magnitude`.
    pub fn magnitude(self, magnitude: f64) -> Self {
        Self { magnitude, ..self }
    }

    /// Adds a tag for `trigger_if` to ask about.
    pub fn tagged(mut self, tag: impl Key<Tag>) -> Self {
        self.tags.push(tag.to_ref());
        self
    }

    /// The game's own values.
    pub fn payload(self, payload: Data) -> Self {
        Self { payload: Some(payload), ..self }
    }

    /// The actor that [`other`](Self::other) has set.
    pub fn other_actor(&self) -> Option<ActorId> {
        self.other
    }

    /// The same with names in place of the catalog's ids, so that it can be serialized.
    pub fn by_name(mut self, catalog: &AbilityCatalog) -> Self {
        for tag in self.tags.iter_mut().chain([&mut self.tag]) {
            *tag = tag.by_name(|id| catalog.tags().name(id));
        }
        self
    }

    pub(crate) fn resolve(self, catalog: &AbilityCatalog) -> Result<GameplayEvent, ActorError> {
        let table = catalog.tags();
        let tags: Result<Vec<_>, _> = self.tags.into_iter().map(|tag| table.intern(tag)).collect();
        Ok(GameplayEvent {
            tag: table.intern(self.tag)?,
            other: self.other,
            magnitude: finite(self.magnitude).ok_or(ActorError::BadValue)?,
            tags: TagSet::of(table, tags?),
            payload: self.payload,
        })
    }
}

impl<K: Key<Tag>> From<K> for NewEvent {
    fn from(tag: K) -> Self {
        Self::new(tag)
    }
}

/// Something that happened to an actor, for its abilities to answer.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct GameplayEvent {
    /// What happened.
    pub tag: Tag,
    /// The other actor in it.
    pub other: Option<ActorId>,
    /// How much.
    pub magnitude: f64,
    /// Further tags, such as those of the effect that dealt damage.
    pub tags: TagSet,
    /// The game's own values.
    pub payload: Option<Data>,
}

/// Inlined, a copy is written straight to where it stays.
impl Clone for GameplayEvent {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { payload: self.payload.clone(), tags: self.tags.clone(), ..*self }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct QueuedEvent {
    pub(crate) actor: ActorId,
    pub(crate) event: GameplayEvent,
    /// Where in its chain it was raised.
    link: Link,
    /// How many events the system had sent before it.
    number: u64,
    sender: Sender,
}

/// What is known of the effect that has sent an event.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sender {
    pub(crate) source_key: Option<SourceKey>,
    /// It is the blow that has killed the event's actor, who may still answer it.
    pub(crate) has_killed: bool,
}

impl Sender {
    #[inline(always)]
    pub(crate) fn of(spec: &EffectSpec) -> Self {
        let source_key = spec.context.source_object().map(|object| object.key.clone());
        Self {
            source_key: source_key.filter(|key| *key != SourceKey::Anonymous),
            has_killed: false,
        }
    }
}

/// The gameplay events that wait for their turn. They are large, and are read where they lie.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mailbox {
    /// It is emptied once all have been taken.
    events: Vec<QueuedEvent>,
    taken: usize,
}

impl Mailbox {
    /// It is 0 only if none waits.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.events.len()
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&QueuedEvent) -> bool) {
        self.events.drain(..std::mem::take(&mut self.taken));
        self.events.retain(keep);
    }

    #[inline(always)]
    fn next(&self) -> Option<&QueuedEvent> {
        self.events.get(self.taken)
    }

    #[inline(always)]
    fn pass(&mut self) {
        self.taken += 1;
        if self.taken == self.events.len() {
            self.events.clear();
            self.taken = 0;
        }
    }
}

impl AbilitySystem {
    #[inline(always)]
    pub(crate) fn queue_event(&mut self, actor: ActorId, event: GameplayEvent, sender: Sender) {
        let (link, number) = (self.scratch.chain.link, self.events_sent);
        self.events_sent += 1;
        let queued = QueuedEvent { actor, event, link, number, sender };
        in_place::push(&mut self.scratch.todo.gameplay_events.events, queued);
    }
}

/// Takes the first event that waits. It moves the clocks that count it, wakes the runs that wait for
/// it, and starts the specs that it triggers.
///
/// One that nothing can hear changes nothing, so this then goes on to the next.
#[inline(never)]
pub(crate) fn handle_next_event(step: &mut Step<'_>) {
    let AbilitySystem { actors, scratch, events, .. } = step.system;
    let mailbox = &mut scratch.todo.gameplay_events;
    let has_triggers = |spec: &Spec| !step.catalog.abilities()[spec.ability].triggers.is_empty();
    while let Some(&QueuedEvent { actor, ref event, .. }) = mailbox.next() {
        let state =
            actors.get(actor).filter(|it| it.has_ability_system && it.role.does(Duty::Trigger));
        if let Some(state) = state {
            events.emit(ActorEvent::Gameplay { actor, event: event.clone() });
            if !(state.abilities.runs.is_empty() && state.listeners.is_empty())
                || step.catalog.0.has_triggers && state.abilities.specs.iter().any(has_triggers)
            {
                return answer_next_event(step);
            }
        }
        mailbox.pass();
    }
}

#[inline(never)]
fn answer_next_event(step: &mut Step<'_>) {
    let mailbox = &mut step.system.scratch.todo.gameplay_events;
    let Some(queued) = mailbox.next().cloned() else { return };
    mailbox.pass();
    step.go_on_from(queued.link, |step| answer(step, &queued));
}

fn answer(
    step: &mut Step<'_>,
    &QueuedEvent { actor, ref event, number, ref sender, .. }: &QueuedEvent,
) {
    let catalog = step.catalog;
    let is_heard = |wanted: &Tag| catalog.tags().matches(event.tag, *wanted);
    let is_death = catalog.0.damage_tags.death.as_ref().is_some_and(is_heard);

    // Both lists are made first, so that what the event starts does not hear it again.
    let waiting = runs_where(step, actor, |run| run.waits.events.iter().any(is_heard));
    let triggered = step.system.actors[actor].abilities.specs.iter().filter(|spec| {
        let def = &catalog.abilities()[spec.ability];
        let is_own =
            || sender.source_key.is_some() && sender.source_key.as_ref() == spec.terms.source_key();
        (def.triggers.iter().any(is_heard) && def.trigger_if.matches(&event.tags))
            && (def.trigger_from == TriggerFrom::Any || is_own())
            && (is_death || def.retriggers || !step.is_caused_by(spec.ability))
    });
    let triggered: SmallVec<[Serial; 4]> = triggered.map(|spec| spec.serial).collect();

    if !step.system.actors[actor].listeners.is_empty() {
        effect::count_event(step, actor, event, number);
    }
    for serial in waiting {
        wake(step, actor, serial, Cause::Event(event), |run| {
            run.waits.events.extract_if(.., |tag| is_heard(tag)).count() > 0
        });
        settle_lives(step);
    }
    if triggered.is_empty() {
        return;
    }
    let mut values = CallerValues::default();
    values.set(catalog.0.magnitude, event.magnitude);
    let extras = event
        .payload
        .clone()
        .map(|data| Arc::new(Extras { payload: Some(data), ..Extras::default() }));
    let launch = Launch {
        early_by: 0,
        targets: event.other.into_iter().collect(),
        values,
        extras,
        cause: Cause::Event(event),
        reaches_the_dead: is_death || sender.has_killed,
    };
    for spec in triggered {
        try_start(step, actor, spec, &launch);
        settle_lives(step);
    }
}
