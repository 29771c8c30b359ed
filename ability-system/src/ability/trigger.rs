//! Gameplay events, and the abilities that they start and wake.

use std::sync::Arc;

use definition_kit::Data;
use definition_kit::json::{self, is_default};
use gameplay_tags::{Key, OwnedKey, Tag, TagSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::activate::try_start;
use super::run::{runs_where, wake};
use super::{Cause, Launch};
use crate::effect::Extras;
use crate::id::Serial;
use crate::role::Duty;
use crate::step::Step;
use crate::values::{CallerValues, finite};
use crate::{AbilityCatalog, AbilitySystem, ActorError, ActorEvent, ActorId};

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
#[derive(Clone, Debug, PartialEq)]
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

#[derive(Clone, Debug)]
pub(crate) struct QueuedEvent {
    actor: ActorId,
    event: GameplayEvent,
    /// How deep in its chain it was raised. Thorns that answer thorns go ever deeper, and so end.
    depth: u32,
}

impl AbilitySystem {
    pub(crate) fn queue_event(&mut self, actor: ActorId, event: GameplayEvent) {
        let depth = self.scratch.chain.depth;
        self.scratch.gameplay_events.push_back(QueuedEvent { actor, event, depth });
    }
}

/// Wakes the runs that wait for an event, and starts the specs that it triggers.
pub(crate) fn handle_event(step: &mut Step<'_>, QueuedEvent { actor, event, depth }: QueuedEvent) {
    let state = step.system.actors.get(actor);
    if state.is_some_and(|it| it.has_ability_system && it.role.does(Duty::Trigger)) {
        let outer = std::mem::replace(&mut step.system.scratch.chain.depth, depth);
        handle(step, actor, &event);
        step.system.scratch.chain.depth = outer;
    }
}

fn handle(step: &mut Step<'_>, actor: ActorId, event: &GameplayEvent) {
    step.emit(ActorEvent::Gameplay { actor, event: event.clone() });
    let catalog = step.catalog;
    let is_heard = |wanted: &Tag| catalog.tags().matches(event.tag, *wanted);

    // Both lists are made first, so that what the event starts does not hear it again.
    let waiting = runs_where(step, actor, |run| run.waits.events.iter().any(is_heard));
    let triggered = step.system.actors[actor].abilities.specs.iter().filter(|spec| {
        let def = &catalog.abilities()[spec.ability];
        def.triggers.iter().any(is_heard) && def.trigger_if.matches(&event.tags)
    });
    let triggered: SmallVec<[Serial; 4]> = triggered.map(|spec| spec.serial).collect();

    for serial in waiting {
        wake(step, actor, serial, Cause::Event(event), |run| {
            run.waits.events.extract_if(.., |tag| is_heard(tag)).count() > 0
        });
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
    let launch = Launch { targets: event.other.as_slice(), values, extras, event: Some(event) };
    for spec in triggered {
        try_start(step, actor, spec, &launch);
    }
}
