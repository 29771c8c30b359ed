//! Clients, their requests and their replicas.

use panoply::Realm;

use super::Fault;
use super::command::{ClientCommand, Question};
use super::session::Session;
use super::world::EventTally;

impl Session {
    pub(super) fn client_command(&mut self, _command: &ClientCommand) -> Result<(), Fault> {
        Err(Fault::unsupported("clients"))
    }

    pub(super) fn has_clients(&self) -> bool {
        false
    }

    /// The realm that a question is put to, and the events that it has raised.
    pub(super) fn asked(&self, question: &Question) -> Result<(&Realm, &EventTally), Fault> {
        match question.client {
            None => Ok((&self.world.realm, &self.world.events)),
            Some(_) => Err(Fault::unsupported("clients")),
        }
    }
}
