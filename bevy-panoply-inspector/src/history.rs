//! The latest events of each actor. They are kept while the window is closed, to be looked at afterwards.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_panoply::panoply::command::NamedEvent;
use bevy_panoply::panoply::{Content, Event};
use bevy_panoply::prelude::*;

/// How many of each [`Pace`] are kept for an actor.
const KEPT: usize = 50;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<History>()
        .add_observer(|told: On<ActorMessage>, realm: Res<GameRealm>, history: ResMut<History>| {
            note(history, &realm, told.entity, What::Event(Event::Actor(told.event.clone())));
        })
        .add_observer(
            |told: On<InventoryMessage>, realm: Res<GameRealm>, history: ResMut<History>| {
                note(history, &realm, told.entity, What::Event(Event::Inventory(told.event)));
            },
        )
        .add_observer(|told: On<Refused>, realm: Res<GameRealm>, history: ResMut<History>| {
            note(history, &realm, told.entity, What::Refusal(told.error.clone()));
        })
        .add_observer(|gone: On<ActorDespawned>, mut history: ResMut<History>| {
            history.actors.remove(&gone.entity);
        });
}

#[derive(Resource, Default)]
pub(crate) struct History {
    /// By pace, oldest first.
    actors: EntityHashMap<[VecDeque<Entry>; 2]>,
    noted: u64,
}

pub(crate) struct Entry {
    number: u64,
    pub(crate) time: Duration,
    what: What,
}

enum What {
    Event(Event),
    Refusal(bevy_panoply::CommandError),
}

/// Regeneration raises events without end, which must not push the others out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Rare,
    Frequent,
}

fn note(mut history: ResMut<History>, realm: &GameRealm, entity: Entity, what: What) {
    use ActorEvent::{AttributeChanged, EffectExecuted};
    if realm.actor(entity).is_err() {
        return;
    }
    let pace = match what {
        What::Event(Event::Actor(AttributeChanged { .. } | EffectExecuted(_))) => Pace::Frequent,
        _ => Pace::Rare,
    };
    history.noted += 1;
    let entry = Entry { number: history.noted, time: realm.system().elapsed(), what };
    let entries = &mut history.actors.entry(entity).or_default()[pace as usize];
    if entries.len() == KEPT {
        entries.pop_front();
    }
    entries.push_back(entry);
}

impl History {
    /// Those that come no faster than a pace, newest first.
    pub(crate) fn of(&self, actor: Entity, fastest: Pace) -> Vec<&Entry> {
        let kept = self.actors.get(&actor).into_iter().flat_map(|it| &it[..=fastest as usize]);
        let mut entries = Vec::from_iter(kept.flatten());
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.number));
        entries
    }
}

impl Entry {
    /// Its kind, and its fields.
    pub(crate) fn words(&self, content: &Content) -> (String, String) {
        match &self.what {
            What::Refusal(error) => ("refused".into(), format!("{}: {error}", error.reason())),
            What::Event(event) => {
                let named = NamedEvent::new(event, content);
                let is_news = |name: &str| !["event", "actor", "handle", "context"].contains(&name);
                let object = serde_json::to_value(&named).unwrap_or_default();
                let fields = object
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|it| is_news(it.0) && !it.1.is_null());
                let fields = Vec::from_iter(
                    fields.map(|(name, value)| format!("{name}={value}").replace('"', "")),
                );
                (named.kind().into(), fields.join("  "))
            }
        }
    }
}
