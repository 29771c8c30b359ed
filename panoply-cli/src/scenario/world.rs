//! A realm with a scenario's labels, and the actions that change it.

mod actors;
mod events;
mod items;

use std::time::Duration;

pub(crate) use events::EventTally;
use panoply::Realm;

use super::Refusal;
use super::command::{Action, Whole};
use super::labels::Labels;

/// A clone is somewhere to try a command out.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) realm: Realm,
    pub(crate) labels: Labels,
    pub(crate) events: EventTally,
}

impl World {
    pub(super) fn new(mut realm: Realm) -> Self {
        EventTally::listen_to(&mut realm);
        Self { realm, labels: Labels::default(), events: EventTally::default() }
    }

    pub(super) fn perform(&mut self, action: &Action) -> Result<(), Refusal> {
        let outcome = match action {
            Action::Seed(seed) => {
                self.realm.set_seed(*seed);
                Ok(())
            }
            Action::Tick(seconds) => self.tick(*seconds),
            Action::Spawn { actor, archetype } => self.spawn(actor, archetype),
            Action::Actor(actor, command) => self.command_actor(actor, command),
            Action::Item(command) => self.commit(std::slice::from_ref(command)),
        };
        // A refusal can raise events too, as an immunity does.
        self.events.drain(&mut self.realm);
        outcome
    }

    fn spawn(&mut self, label: &str, archetype: &str) -> Result<(), Refusal> {
        let actor = self.realm.spawn(archetype)?;
        self.labels.actors.insert(label, actor);
        Ok(())
    }

    /// Goes from timer to timer and counts events on the way, so that they never pile up.
    fn tick(&mut self, seconds: f64) -> Result<(), Refusal> {
        if !(seconds.is_finite() && seconds >= 0.0) {
            return Err(Refusal::new("bad_value", "time must be finite and not negative"));
        }
        let mut left = Duration::from_micros((seconds * 1e6).round() as u64);
        // A tick is refused whole or not at all, so a copy with no actors tries it first.
        self.realm.system().fork([]).tick(left, &mut ())?;
        while let Some(wait) = self.realm.system().next_timer().filter(|&wait| wait < left) {
            self.realm.tick(wait)?;
            self.events.drain(&mut self.realm);
            left -= wait;
        }
        Ok(self.realm.tick(left)?)
    }
}

impl Whole {
    fn finite(self) -> Result<i128, Refusal> {
        match self {
            Self::Number(number) => Ok(number),
            Self::NotFinite => Err(Refusal::new("bad_value", "a value is not a finite number")),
        }
    }

    fn amount(self) -> Result<u64, Refusal> {
        let number = self.finite()?;
        let refusal = |_| Refusal::new("bad_amount", format!("{number} is not a possible amount"));
        number.try_into().map_err(refusal)
    }

    fn counter(self) -> Result<i64, Refusal> {
        let number = self.finite()?;
        let refusal = |_| Refusal::new("bad_value", format!("{number} does not fit in a counter"));
        number.try_into().map_err(refusal)
    }
}
