//! Commands and queries of the realm, which are read twice.
//!
//! The first reading only checks the words, so that a malformed scenario is found before any of it
//! runs. The second happens when the line is played, because only then do its labels have ids.

use std::collections::VecDeque;

use panoply::command::{Command, OfActor, Query};
use panoply::{ContainerRef, Place, Transaction};

use super::arguments::{Arguments, Findings};
use super::{Parsed, Scope};
use crate::scenario::Refusal;
use crate::scenario::syntax::{COMMANDS, Form, QUERIES};
use crate::scenario::words::Word;
use crate::scenario::world::World;

/// The well-formed words of a command or a query, starting with its verb.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    /// The number of its line, which has no other phrase.
    pub(crate) line: usize,
    pub(super) words: VecDeque<Word>,
    /// The labels whose `X.contents` means an actor's container of that name.
    pub(super) actors_with_contents: Vec<String>,
}

/// The labels that a transaction gives, each with the number of its operation.
pub(crate) type NewLabels = Vec<(String, usize)>;

impl Phrase {
    pub(crate) fn command(&self, world: &World) -> (Command, Findings) {
        self.read(world, &[], COMMANDS, |line, verb| line.realm_command(verb))
    }

    /// The label that it gives, if it is a `spawn`.
    pub(crate) fn spawned(&self) -> Option<&str> {
        let label = self.words.get(1).filter(|_| self.words[0].text.eq_ignore_ascii_case("spawn"));
        label.map(|label| &*label.text)
    }

    pub(crate) fn query(&self, world: &World) -> (Query, Findings) {
        self.read(world, &[], QUERIES, |line, verb| line.query(verb))
    }

    /// The actor and the ability of a `wait-for`.
    pub(crate) fn waiting(&self, world: &World) -> (OfActor, Findings) {
        self.read(world, &[], COMMANDS, |line, _| line.of_actor("an ability"))
    }

    /// The item of a `try-on`, as it is written, and the place.
    pub(crate) fn fitting(&self, world: &World) -> (String, Place) {
        self.read(world, &[], COMMANDS, |line, _| line.fitting()).0
    }

    /// The container, the definition and the label of a `label`.
    pub(crate) fn labelling(&self, world: &World) -> (ContainerRef, String, String) {
        self.read(world, &[], COMMANDS, |line, _| line.labelling()).0
    }

    /// One operation for each phrase. Whatever does not exist is left for the inventory to find,
    /// so that the first bad operation gives the reason.
    pub(crate) fn transaction(
        phrases: &[Self],
        world: &World,
    ) -> Result<(Transaction, NewLabels), Refusal> {
        let (mut transaction, mut labels) = (Transaction::new(), NewLabels::new());
        for (number, phrase) in phrases.iter().enumerate() {
            let (longer, findings) = phrase
                .read(world, &labels, COMMANDS, |line, verb| line.operation(verb, transaction));
            findings.refusal.map_or(Ok(()), Err)?;
            labels.extend(findings.new_label.map(|label| (label, number)));
            transaction = longer.expect("only item commands are gathered for a transaction");
        }
        Ok((transaction, labels))
    }

    fn read<T>(
        &self,
        world: &World,
        results: &[(String, usize)],
        forms: &'static [Form],
        grammar: impl FnOnce(&mut Arguments<'_>, &str) -> Parsed<T>,
    ) -> (T, Findings) {
        let scope = &mut Scope::default();
        let mut line = Arguments {
            world: Some(world),
            results,
            allows_unknown_labels: true,
            actors_with_contents: self.actors_with_contents.clone(),
            ..Arguments::new("", self.words.clone(), scope)
        };
        let read = line.form("verb", forms).and_then(|verb| grammar(&mut line, verb));
        (read.expect("the same words have been read before"), line.findings)
    }
}
