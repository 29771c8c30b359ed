//! A realm with a scenario's labels, and the commands that change it.

mod events;
mod items;

use std::time::Duration;

pub(crate) use events::{COUNTED, EventTally};
use panoply::__private::Hosted;
use panoply::command::{Command, CommandError, Outcome};
use panoply::{ActorId, NoSuchActor, Realm};

use super::Refusal;
use super::labels::Labels;
use super::parse::Phrase;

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

    pub(super) fn perform(&mut self, phrase: &Phrase) -> Result<(), Refusal> {
        let (command, findings) = phrase.command(self);
        findings.refusal.map_or(Ok(()), Err)?;
        if let Command::Tick { seconds, .. } = command {
            return self.tick(seconds);
        }
        if let (Outcome::Actor(actor), Some(label)) = (self.run(command)?, findings.new_label) {
            self.labels.actors.insert(&label, actor);
        }
        Ok(())
    }

    fn run(&mut self, command: Command) -> Result<Outcome, CommandError> {
        let outcome = command.run(&mut self.realm);
        // A refusal can raise events too, as an immunity does.
        self.events.drain(&mut self.realm);
        outcome
    }

    pub(crate) fn live_actor(&self, label: &str) -> Result<ActorId, Refusal> {
        let actor = self.realm.actor(self.labels.actor(label));
        let gone =
            |error: NoSuchActor| Refusal::new(error.reason(), format!("`{label}` does not exist"));
        actor.map(|actor| actor.id()).map_err(gone)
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
            self.run(Command::tick(wait))?;
            left -= wait;
        }
        Ok(self.run(Command::tick(left)).map(drop)?)
    }
}
