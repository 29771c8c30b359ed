//! Carries out commands one at a time, for a file or for a prompt.

use std::path::{Path, PathBuf};

use panoply::{Content, ContentBuilder, ContentError, Realm};

use super::clients::{IfHopeless, Network};
use super::parse::Phrase;
use super::saves::SavesInMemory;
use super::statement::{ContentSource, Question, Statement};
use super::world::World;
use super::{ErrorKind, Failure, Fault};
use crate::report;

#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) world: World,
    pub(super) origin: Origin,
    /// The item commands since `begin`.
    pub(super) transaction: Option<Vec<Phrase>>,
    pub(super) saves: SavesInMemory,
    /// From the first `connect` on.
    pub(super) network: Option<Network>,
}

/// Where a session gets its content.
#[derive(Debug)]
pub(crate) struct Origin {
    /// The scenario, whose folder other paths start from.
    pub(crate) file: PathBuf,
    /// The game's code, and any content that it has in every scenario.
    pub(crate) game: ContentBuilder,
}

impl Origin {
    pub(super) fn resolve(&self, path: &Path) -> PathBuf {
        self.file.parent().unwrap_or(Path::new("")).join(path)
    }

    pub(crate) fn content(&self, source: Option<&ContentSource>) -> Result<Content, ContentError> {
        let mut builder = self.game.clone();
        match source {
            Some(ContentSource::Pack(path)) => builder.path(self.resolve(path)).build(),
            Some(ContentSource::Inline { first_line, toml }) => {
                builder.toml_at(&self.file.display().to_string(), *first_line, toml).build()
            }
            None => builder.build(),
        }
    }
}

impl Session {
    pub(crate) fn new(origin: Origin, content: Content) -> Self {
        Self {
            world: World::new(Realm::new(content)),
            origin,
            transaction: None,
            saves: SavesInMemory::new(),
            network: None,
        }
    }

    /// Gives what the command prints: whole lines, in colour.
    pub(crate) fn execute(&mut self, command: &Statement) -> Result<String, Fault> {
        self.world.events.forget_recent();
        let World { realm, labels, .. } = &self.world;
        match command {
            Statement::Get(question) => return Ok(format!("{}\n", self.answer(question)?)),
            Statement::Show { actor } => return Ok(report::show(realm, labels, actor)),
            Statement::Explain { actor, attribute } => {
                return Ok(report::explain(realm, labels, actor, attribute));
            }
            Statement::Why { item } => return Ok(report::why(realm, labels, item)),
            Statement::Preview(command) => return Ok(self.preview(command)),

            Statement::Content(source) => {
                self.replace_content(self.origin.content(Some(source))?)?
            }
            Statement::Item(phrase) => match &mut self.transaction {
                Some(waiting) => waiting.push(phrase.clone()),
                None => self.world.commit(std::slice::from_ref(phrase))?,
            },
            Statement::Act(phrase) => self.world.perform(phrase)?,
            Statement::Begin => self.transaction = Some(Vec::new()),
            Statement::Commit => self.commit(IfHopeless::Send)?,
            Statement::Save(command) => self.save_command(command)?,
            Statement::Client(command) => self.client_command(command, IfHopeless::Send)?,
            Statement::Expect(question, expected) => self.expect(question, expected)?,
            Statement::Refuse { reason, command } => self.refuse(reason, command)?,
        }
        Ok(String::new())
    }

    /// Executes a command, and gives what it prints and then what it changed.
    pub(crate) fn narrate(&mut self, command: &Statement) -> Result<String, Fault> {
        let before = report::Snapshot::of(&self.world);
        Ok(self.execute(command)? + &before.changes(&self.world))
    }

    fn expect(&self, question: &Question, expected: &str) -> Result<(), Fault> {
        let found = self.answer(question)?;
        if found.matches(expected) {
            return Ok(());
        }
        let failure = failed(format!("expected {expected}, found {found}"));
        Err(Fault::Unmet(failure.with_details(self.background(question)?)))
    }

    fn refuse(&mut self, reason: &str, command: &Statement) -> Result<(), Fault> {
        let expected = format!("expected a refusal for `{reason}`");
        let outcome = match command {
            Statement::Client(command) => self.client_command(command, IfHopeless::Refuse),
            Statement::Commit => self.commit(IfHopeless::Refuse),
            _ => self.execute(command).map(drop),
        };
        match outcome {
            Err(Fault::Refused(refusal)) if refusal.reason == reason => Ok(()),
            Err(Fault::Refused(refusal)) => {
                Err(Fault::Fatal(failed(format!("{expected}, but it was for {refusal}"))))
            }
            Err(fault) => Err(fault),
            Ok(()) => Err(Fault::Unmet(failed(format!("{expected}, but the command succeeded")))),
        }
    }

    /// Tries a command, or the open transaction, on a copy of the world.
    fn preview(&self, command: &Statement) -> String {
        let mut copy = self.world.clone();
        let outcome = match command {
            Statement::Item(phrase) => copy.commit(std::slice::from_ref(phrase)),
            Statement::Act(phrase) => copy.perform(phrase),
            _ => copy.commit(self.transaction.as_deref().unwrap_or_default()),
        };
        match outcome.map(|()| report::Snapshot::of(&self.world).changes(&copy)) {
            Ok(changes) if changes.is_empty() => "nothing would change\n".into(),
            Ok(changes) => changes,
            Err(refusal) => format!("would be refused for {refusal}\n"),
        }
    }
}

fn failed(message: String) -> Failure {
    Failure::new(ErrorKind::Failed, message)
}
