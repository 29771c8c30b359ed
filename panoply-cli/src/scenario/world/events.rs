//! Counts the events that a scenario can ask about.

use std::collections::HashMap;

use panoply::{ActorEvent, ActorEventKind, ActorId, Event, Realm};

use crate::scenario::command::EventKind;

/// The kinds that the counts are made from.
const HEARD: [ActorEventKind; 6] = [
    ActorEventKind::DamageReceived,
    ActorEventKind::OutOfHealth,
    ActorEventKind::OutOfStamina,
    ActorEventKind::ImmunityBlocked,
    ActorEventKind::AbilityActivated,
    ActorEventKind::AbilityCancelled,
];

/// How many events of one command are kept to be told.
const MOST_RECENT: usize = 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct EventTally {
    counts: HashMap<(ActorId, EventKind), u64>,
    /// The first events of the latest command.
    pub(crate) recent: Vec<ActorEvent>,
    /// How many more it had.
    pub(crate) untold: u64,
}

impl EventTally {
    /// Makes a realm raise what is counted and drop none of it. It must be drained after each step.
    pub(crate) fn listen_to(realm: &mut Realm) {
        realm.set_muted_events(
            ActorEventKind::ALL.iter().copied().filter(|kind| !HEARD.contains(kind)),
        );
        realm.set_event_limit(usize::MAX);
    }

    pub(crate) fn count(&self, actor: ActorId, kind: EventKind) -> u64 {
        self.counts.get(&(actor, kind)).copied().unwrap_or(0)
    }

    pub(crate) fn forget_recent(&mut self) {
        self.recent.clear();
        self.untold = 0;
    }

    pub(crate) fn drain(&mut self, realm: &mut Realm) {
        for event in realm.drain_events() {
            let Event::Actor(event) = event else { continue };
            for &kind in kinds_of(&event) {
                *self.counts.entry((event.actor(), kind)).or_default() += 1;
            }
            if self.recent.len() < MOST_RECENT {
                self.recent.push(event);
            } else {
                self.untold += 1;
            }
        }
    }
}

fn kinds_of(event: &ActorEvent) -> &'static [EventKind] {
    match event {
        ActorEvent::DamageReceived { damage, .. } if damage.shield_broken => {
            &[EventKind::DamageReceived, EventKind::ShieldBroken]
        }
        ActorEvent::DamageReceived { .. } => &[EventKind::DamageReceived],
        ActorEvent::OutOfHealth { .. } => &[EventKind::OutOfHealth],
        ActorEvent::OutOfStamina { .. } => &[EventKind::OutOfStamina],
        ActorEvent::ImmunityBlocked { .. } => &[EventKind::ImmunityBlocked],
        ActorEvent::AbilityActivated(_) => &[EventKind::AbilityActivated],
        ActorEvent::AbilityCancelled(_) => &[EventKind::AbilityCancelled],
        _ => &[],
    }
}
