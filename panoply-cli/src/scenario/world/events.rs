//! Counts the events that a scenario can ask about.

use std::collections::HashMap;

use panoply::{ActorEvent, ActorEventKind, ActorId, Event, Realm};

/// What the query `events` can count, each with the kind of event that it is counted from.
pub(crate) const COUNTED: [(&str, ActorEventKind); 7] = [
    ("damage_received", ActorEventKind::DamageReceived),
    ("shield_broken", ActorEventKind::DamageReceived),
    ("out_of_health", ActorEventKind::OutOfHealth),
    ("out_of_stamina", ActorEventKind::OutOfStamina),
    ("immunity_blocked", ActorEventKind::ImmunityBlocked),
    ("ability_activated", ActorEventKind::AbilityActivated),
    ("ability_cancelled", ActorEventKind::AbilityCancelled),
];

/// How many events of one command are kept for the prompt to print.
const MOST_RECENT: usize = 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct EventTally {
    counts: HashMap<(ActorId, &'static str), u64>,
    /// The first events of the latest command.
    pub(crate) recent: Vec<ActorEvent>,
    /// How many more it had.
    pub(crate) untold: u64,
}

impl EventTally {
    /// Makes a realm raise what is counted and drop none of it. It must be drained after each step.
    pub(crate) fn listen_to(realm: &mut Realm) {
        let is_ignored = |kind: &ActorEventKind| COUNTED.iter().all(|it| it.1 != *kind);
        realm.set_muted_events(ActorEventKind::ALL.iter().copied().filter(is_ignored));
        realm.set_event_limit(usize::MAX);
    }

    pub(crate) fn count(&self, actor: ActorId, kind: &'static str) -> u64 {
        self.counts.get(&(actor, kind)).copied().unwrap_or(0)
    }

    pub(crate) fn forget_recent(&mut self) {
        self.recent.clear();
        self.untold = 0;
    }

    pub(crate) fn drain(&mut self, realm: &mut Realm) {
        for event in realm.drain_events() {
            let Event::Actor(event) = event else { continue };
            let breaks_shield =
                matches!(&event, ActorEvent::DamageReceived { damage, .. } if damage.shield_broken);
            for (name, kind) in COUNTED {
                if kind == event.kind() && (name != "shield_broken" || breaks_shield) {
                    *self.counts.entry((event.actor(), name)).or_default() += 1;
                }
            }
            if self.recent.len() < MOST_RECENT {
                self.recent.push(event);
            } else {
                self.untold += 1;
            }
        }
    }
}
