//! Counts the events that a scenario can ask about, and keeps those that it warns of.

use panoply::{ActorEvent, ActorEventKind, ActorId, EventRef, Realm};
use rustc_hash::FxHashMap;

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

/// The events that are printed as warnings.
const DOUBTFUL: [ActorEventKind; 2] = [ActorEventKind::ModifierSkipped, ActorEventKind::ChainCut];

/// How many of those are kept for one command. A long tick can raise millions.
const MOST_DOUBTFUL: usize = 1000;

/// How many events of one command are kept for the prompt to print.
const MOST_RECENT: usize = 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct EventTally {
    /// In the order of [`COUNTED`].
    counts: FxHashMap<ActorId, [u64; COUNTED.len()]>,
    /// Nothing will be printed, so no recent events are kept.
    pub(crate) is_never_told: bool,
    /// The realm is a game's, which takes the events itself.
    pub(crate) are_the_games: bool,
    /// The first events of the latest command.
    pub(crate) recent: Vec<ActorEvent>,
    /// How many more it had.
    pub(crate) untold: u64,
    /// The first events to warn of, since warnings were last taken.
    pub(crate) doubtful: Vec<ActorEvent>,
    /// How many more there were.
    pub(crate) more_doubtful: u64,
    /// Whether a `best` has left outfits untried since then.
    pub(crate) has_guessed: bool,
}

impl EventTally {
    /// Makes a realm raise what is counted and drop none of it. It must be drained after each step.
    pub(crate) fn listen_to(realm: &mut Realm) {
        let is_ignored = |kind: &ActorEventKind| {
            COUNTED.iter().all(|it| it.1 != *kind) && !DOUBTFUL.contains(kind)
        };
        realm.set_muted_events(ActorEventKind::ALL.iter().copied().filter(is_ignored));
        realm.set_event_limit(usize::MAX);
    }

    pub(crate) fn count(&self, actor: ActorId, kind: &'static str) -> u64 {
        let at = COUNTED.iter().position(|it| it.0 == kind);
        self.counts.get(&actor).zip(at).map_or(0, |(counts, at)| counts[at])
    }

    pub(crate) fn forget_recent(&mut self) {
        self.recent.clear();
        self.untold = 0;
    }

    pub(crate) fn drain(&mut self, realm: &mut Realm) {
        if self.are_the_games {
            return;
        }
        realm.drain_events_with(|event| {
            if let EventRef::Actor(event) = event {
                self.note(event);
            }
        });
    }

    fn note(&mut self, event: &ActorEvent) {
        let kind = event.kind();
        if DOUBTFUL.contains(&kind) {
            if self.doubtful.len() < MOST_DOUBTFUL {
                self.doubtful.push(event.clone());
            } else {
                self.more_doubtful += 1;
            }
            return;
        }
        let breaks_shield =
            matches!(event, ActorEvent::DamageReceived { damage, .. } if damage.shield_broken);
        let counts = self.counts.entry(event.actor()).or_default();
        for (count, (name, counted)) in counts.iter_mut().zip(COUNTED) {
            *count += u64::from(counted == kind && (name != "shield_broken" || breaks_shield));
        }
        if self.recent.len() < MOST_RECENT && !self.is_never_told {
            self.recent.push(event.clone());
        } else {
            self.untold += 1;
        }
    }
}
