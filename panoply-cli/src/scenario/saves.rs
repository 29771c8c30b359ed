//! Saving and loading, and content that is replaced under a running realm.

use panoply::Content;

use super::Fault;
use super::command::SaveCommand;
use super::session::Session;

impl Session {
    pub(super) fn save_command(&mut self, _command: &SaveCommand) -> Result<(), Fault> {
        Err(Fault::unsupported("saves"))
    }

    pub(super) fn replace_content(&mut self, _content: Content) -> Result<(), Fault> {
        Err(Fault::unsupported("changes of content"))
    }
}
