//! What a line of a scenario says. Labels and names are still text here.

use std::path::PathBuf;

use super::parse::Phrase;

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Content(ContentSource),
    /// One operation of a transaction.
    Item(Phrase),
    /// Any other command to the realm.
    Act(Phrase),
    Begin,
    Commit,
    Save(SaveCommand),
    Client(ClientCommand),
    Get(Question),
    Expect(Question, String),
    Refuse {
        reason: String,
        command: Box<Statement>,
    },
    Show {
        actor: String,
    },
    Explain {
        actor: String,
        attribute: String,
    },
    Why {
        item: String,
    },
    Preview(Box<Statement>),
}

#[derive(Clone, Debug)]
pub(crate) enum ContentSource {
    /// Relative to the scenario.
    Pack(PathBuf),
    Inline {
        first_line: usize,
        toml: String,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum SaveCommand {
    Reload,
    Save { name: String, actor: Option<String> },
    Load { name: String },
    Restore { actor: String, name: String, keep_missing: bool },
    Import { actor: String, name: String },
}

#[derive(Clone, Debug)]
pub(crate) enum ClientCommand {
    Connect {
        client: String,
        actors: Vec<String>,
    },
    Sync,
    /// The statement is a command to the realm, `begin` or `commit`.
    Request {
        client: String,
        command: Box<Statement>,
    },
}

/// A query, put to the server or to a client.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) client: Option<String>,
    pub(crate) subject: Subject,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Realm(Phrase),
    /// A realm does not count its events, so the scenario answers this itself.
    Events {
        actor: String,
        kind: &'static str,
    },
}
