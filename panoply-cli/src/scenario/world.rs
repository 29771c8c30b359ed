//! A realm with a scenario's labels, and the commands that change it.

mod clock;
mod events;
mod items;
mod readings;

use std::time::Duration;

pub(crate) use events::{COUNTED, EventTally};
use panoply::command::{Command, CommandError, Outcome};
use panoply::{ActorEvent, ActorId, DealError, EffectEvent, NoSuchActor, Realm};
use readings::Readings;

use super::labels::Labels;
use super::parse::Phrase;
use super::{Refusal, Warning};
use crate::report;

/// A clone is somewhere to try a command out.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) realm: Realm,
    pub(crate) labels: Labels,
    pub(crate) events: EventTally,
    /// The sum of all ticks.
    pub(super) time: Duration,
    /// What `seed N` adds to its number.
    first_seed: u64,
    pub(super) readings: Readings,
}

impl World {
    pub(super) fn new(mut realm: Realm) -> Self {
        EventTally::listen_to(&mut realm);
        Self {
            realm,
            labels: Labels::default(),
            events: EventTally::default(),
            time: Duration::ZERO,
            first_seed: 0,
            readings: Readings::default(),
        }
    }

    pub(super) fn start_from_seed(&mut self, seed: u64) {
        self.first_seed = seed;
        self.realm.set_seed(seed);
    }

    pub(super) fn perform(&mut self, phrase: &Phrase) -> Result<(), Refusal> {
        let (command, new_label) = match self.read_command(phrase)? {
            (Command::Tick { seconds, .. }, _) => return self.tick(seconds),
            (Command::Seed(seed), _) => (Command::Seed(seed.wrapping_add(self.first_seed)), None),
            other => other,
        };
        if let (Command::Drop { .. }, Some(label)) = (&command, &new_label) {
            return self.drop_as(command, label);
        }
        match (self.run(command), new_label) {
            (Ok(Outcome::Actor(actor)), Some(label)) => {
                _ = self.labels.actors.insert(&label, actor)
            }
            (Ok(Outcome::Dealt { items, .. }), Some(label)) => {
                items.first().and_then(|&item| self.labels.items.insert(&label, item));
            }
            (Ok(Outcome::Outfit { exhaustive, .. }), _) => self.events.has_guessed |= !exhaustive,
            (Err(CommandError::Deal(DealError::Refused(error))), _) => {
                return Err(self.refusal(&error));
            }
            (outcome, _) => _ = outcome?,
        }
        Ok(())
    }

    /// Labels the oldest pile of a definition that lies directly in a container.
    pub(super) fn label(&mut self, phrase: &Phrase) -> Result<(), Refusal> {
        let ((container, name, label), inventory) =
            (phrase.labelling(self), self.realm.inventory());
        let (kind, _) = inventory.catalog().items().find(&name).map_err(CommandError::from)?;
        let container = (container.id().and_then(|id| inventory.container(id)))
            .ok_or_else(|| Refusal::new("no_such_container", "there is no such container"))?;
        let oldest = container.items().filter(|it| it.kind() == kind).map(|it| it.id()).min();
        let absent = || Refusal::new("no_such_item", format!("no `{name}` lies in that container"));
        self.labels.items.insert(&label, oldest.ok_or_else(absent)?);
        Ok(())
    }

    fn run(&mut self, command: Command) -> Result<Outcome, CommandError> {
        let outcome = command.run(&mut self.realm);
        // A refusal can raise events too, as an immunity does.
        self.events.drain(&mut self.realm);
        outcome
    }

    /// One for each skipped modifier, cut chain and search that was not exhaustive, since the last call.
    pub(crate) fn take_warnings(&mut self) -> Vec<Warning> {
        if self.events.doubtful.is_empty() && !self.events.has_guessed {
            return Vec::new();
        }
        let doubtful = std::mem::take(&mut self.events.doubtful);
        let more = std::mem::take(&mut self.events.more_doubtful);
        let guess = std::mem::take(&mut self.events.has_guessed)
            .then(|| "the search was not exhaustive, as there are over 100,000 outfits".into());
        let catalog = self.realm.system().catalog();
        let describe = |event: ActorEvent| {
            let actor = self.labels.actor_name(event.actor());
            match event {
                ActorEvent::ModifierSkipped { effect, attribute, .. } => format!(
                    "a modifier of {} on `{}` of {actor} is skipped: its value is not finite",
                    self.blamed(effect),
                    catalog.attributes().get(attribute).map_or("?", |it| it.name()),
                ),
                _ => format!(
                    "a chain of effects and abilities is cut at {actor}: it is past its limit"
                ),
            }
        };
        let more =
            (more > 0).then(|| format!("{more} more modifiers are skipped or chains are cut"));
        doubtful.into_iter().map(describe).chain(more).chain(guess).map(Warning).collect()
    }

    /// An effect, as a warning names it. One that is written on an item or an affix has its pile too.
    fn blamed(&self, event: EffectEvent) -> String {
        let Self { realm, labels, .. } = self;
        let name = report::effect_name(realm, event.effect);
        let definition = realm.system().catalog().effects().get(event.effect);
        let handle = event.handle.filter(|_| definition.is_some_and(|it| it.is_unnamed()));
        let active = handle.and_then(|handle| realm.actor(event.target).ok()?.effect(handle));
        match active.map(|it| labels.source_name(realm, it.source_object())) {
            Some(pile) => format!("`{name}` from {pile}"),
            None => format!("`{name}`"),
        }
    }

    pub(crate) fn live_actor(&self, label: &str) -> Result<ActorId, Refusal> {
        let actor = self.realm.actor(self.labels.actor(label));
        let gone =
            |error: NoSuchActor| Refusal::new(error.reason(), format!("`{label}` does not exist"));
        actor.map(|actor| actor.id()).map_err(gone)
    }
}
