//! What a line of a scenario says. Labels and names are still text here.

use std::path::PathBuf;

use super::comparison::Comparison;
use super::parse::{Phrase, Step};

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
    Expect(Check),
    Record {
        name: String,
        question: Question,
    },
    WaitFor(Phrase),
    Repeat(u64),
    Until(Check),
    End,
    /// The lines from an outermost `repeat` or `until` to its `end`, as a prompt is handed them.
    Block(Vec<Step>),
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
        /// What the read brings. A plain read has none.
        tags: Vec<String>,
    },
    Why {
        item: String,
    },
    Describe {
        client: Option<String>,
        /// The label of a pile, or else the name of a definition.
        item: String,
        wearer: Option<String>,
    },
    TryOn {
        client: Option<String>,
        phrase: Phrase,
    },
    /// Gives a label to a pile that is there already.
    Label(Phrase),
    Preview(Box<Statement>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

/// What `expect` and `until` test.
#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub(crate) question: Question,
    pub(crate) comparison: Comparison,
    pub(crate) value: String,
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
    /// The sum of the scenario's ticks. The realm's own clock goes back with a load.
    Time,
    /// A realm does not count its events, so the scenario answers this itself.
    Events {
        actor: String,
        kind: &'static str,
    },
}

impl Statement {
    /// Whether it leaves the realm as it is, and raises no event.
    pub(crate) fn only_looks(&self) -> bool {
        matches!(
            self,
            Self::Get(_)
                | Self::Show { .. }
                | Self::Explain { .. }
                | Self::Why { .. }
                | Self::Describe { .. }
                | Self::TryOn { .. }
                | Self::Preview(_)
                | Self::Expect(..)
                | Self::Record { .. }
        )
    }
}
