//! What lines have been read as, so that a loop need not read their words in every round.

use std::sync::Arc;

use panoply::command::{Command, CommandError, OfActor, Query};
use panoply::{AbilityId, ActorId, AttributeId};
use rustc_hash::FxHashMap;

use super::World;
use crate::scenario::Refusal;
use crate::scenario::parse::Phrase;
use crate::scenario::statement::Statement;

/// By the number of the line. A reading has ids in it, so all are forgotten before anything that
/// could give a label, remove an actor or replace the content.
#[derive(Clone, Debug, Default)]
pub(crate) struct Readings {
    commands: FxHashMap<usize, Command>,
    queries: FxHashMap<usize, Arc<ReadQuery>>,
    waits: FxHashMap<usize, (ActorId, AbilityId)>,
}

#[derive(Debug)]
pub(crate) struct ReadQuery {
    pub(crate) query: Query,
    /// What it asks for, if that is an attribute which the content has.
    pub(crate) attribute: Option<(ActorId, AttributeId)>,
}

impl Readings {
    pub(crate) fn prepare_for(&mut self, statement: &Statement) {
        use Statement::*;
        // An `Act` is judged once it has been read.
        if !matches!(statement, Act(_) | WaitFor(_) | Get(_) | Expect(_) | Record { .. }) {
            *self = Self::default();
        }
    }
}

impl World {
    /// A command, and the label for what it makes.
    pub(crate) fn read_command(
        &mut self,
        phrase: &Phrase,
    ) -> Result<(Command, Option<String>), Refusal> {
        if let Some(command) = self.readings.commands.get(&phrase.line) {
            return Ok((command.clone(), None));
        }
        let (command, findings) = phrase.command(self);
        findings.refusal.map_or(Ok(()), Err)?;
        match &command {
            // The item may be used up by the next round.
            Command::Activate { activation, .. } if activation.required_source().is_some() => {}
            Command::Activate { .. }
            | Command::Apply { .. }
            | Command::SendEvent { .. }
            | Command::Tick { .. } => {
                self.readings.commands.insert(phrase.line, command.clone());
            }
            _ => self.readings = Readings::default(),
        }
        Ok((command, findings.new_label))
    }

    pub(crate) fn read_query(&mut self, phrase: &Phrase) -> Arc<ReadQuery> {
        if let Some(reading) = self.readings.queries.get(&phrase.line) {
            return Arc::clone(reading);
        }
        let ((query, _), attributes) =
            (phrase.query(self), self.realm.system().catalog().attributes());
        let attribute = match &query {
            Query::Attribute(it) => attributes.id(&it.name).map(|id| (it.actor, id)),
            _ => None,
        };
        let reading = Arc::new(ReadQuery { query, attribute });
        self.readings.queries.insert(phrase.line, Arc::clone(&reading));
        reading
    }

    pub(super) fn read_wait(&mut self, phrase: &Phrase) -> Result<(ActorId, AbilityId), Refusal> {
        if let Some(&wait) = self.readings.waits.get(&phrase.line) {
            return Ok(wait);
        }
        let (OfActor { actor, name }, findings) = phrase.waiting(self);
        findings.refusal.map_or(Ok(()), Err)?;
        let abilities = self.realm.system().catalog().abilities();
        let (ability, _) = abilities.find(&name).map_err(CommandError::from)?;
        self.readings.waits.insert(phrase.line, (actor, ability));
        Ok((actor, ability))
    }
}
