//! Carries out commands one at a time, for a file or for a prompt.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gameplay_tags::__private::NameMap;
use panoply::{Content, ContentBuilder, ContentError, Realm};

use super::clients::{IfHopeless, Network};
use super::cursor::Cursor;
use super::parse::{Phrase, Step};
use super::saves::SavesInMemory;
use super::stage::Stage;
use super::statement::{ContentSource, Statement};
use super::world::World;
use super::{ErrorKind, Failure, Fault, Refusal};
use crate::report::{self, Snapshot};

#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) world: World,
    pub(super) origin: Arc<Origin>,
    /// The content that the realm had before, whose names a query may still ask about.
    pub(super) earlier_content: Vec<Content>,
    /// The item commands since `begin`.
    pub(super) transaction: Option<Vec<Phrase>>,
    pub(super) saves: SavesInMemory,
    /// From the first `connect` on.
    pub(super) network: Option<Network>,
    /// The latest number of each `record`.
    pub(super) records: NameMap<f64>,
    /// What it shares with the other runs, if it is one of a simulation.
    pub(super) stage: Option<Arc<Stage>>,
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
    pub(crate) fn new(origin: impl Into<Arc<Origin>>, content: Content) -> Self {
        Self {
            world: World::new(Realm::new(content)),
            origin: origin.into(),
            earlier_content: Vec::new(),
            transaction: None,
            saves: SavesInMemory::new(),
            network: None,
            records: NameMap::new(),
            stage: None,
        }
    }

    /// Gives what the command prints: whole lines, in colour.
    pub(crate) fn execute(&mut self, command: &Statement) -> Result<String, Fault> {
        self.world.events.forget_recent();
        self.world.readings.prepare_for(command);
        let World { realm, labels, .. } = &self.world;
        match command {
            Statement::Record { name, question } => return self.record(name, question),
            Statement::Block(steps) => return self.block(steps),
            Statement::Get(question) => {
                return Ok(report::line(self.answer(question)?.to_string()));
            }
            Statement::Show { actor } => return Ok(report::show(realm, labels, actor)),
            Statement::Explain { actor, attribute, tags } => {
                return Ok(report::explain(realm, labels, actor, attribute, tags));
            }
            Statement::Why { item } => return Ok(report::why(realm, labels, item)),
            Statement::Describe { client, item, wearer } => {
                let (realm, _) = self.asked(client.as_deref())?;
                return Ok(report::describe(realm, labels, item, wearer.as_deref()));
            }
            Statement::TryOn { client, phrase } => {
                let (realm, _) = self.asked(client.as_deref())?;
                let (item, place) = phrase.fitting(&self.world);
                return Ok(report::try_on(realm, labels, &item, place));
            }
            Statement::Preview(command) => return Ok(self.preview(command)),

            Statement::Content(source) => {
                let compiled = self.stage.as_ref().and_then(|stage| stage.later_content(source));
                self.replace_content(
                    compiled.map_or_else(|| self.origin.content(Some(source)), Ok)?,
                )?
            }
            Statement::Item(phrase) => match &mut self.transaction {
                Some(waiting) => waiting.push(phrase.clone()),
                None => self.world.commit(std::slice::from_ref(phrase))?,
            },
            Statement::Act(phrase) => self.world.perform(phrase)?,
            Statement::Label(phrase) => self.world.label(phrase)?,
            Statement::Begin => self.transaction = Some(Vec::new()),
            Statement::Commit => self.commit(IfHopeless::Send)?,
            Statement::Save(command) => self.save_command(command)?,
            Statement::Client(command) => self.client_command(command, IfHopeless::Send)?,
            Statement::WaitFor(phrase) => self.world.wait_for(phrase)?,
            // A cursor follows these.
            Statement::Repeat(_) | Statement::Until(_) | Statement::End => {}
            Statement::Expect(check) => self.expect(check)?,
            Statement::Refuse { reason, command } => self.refuse(reason, command)?,
        }
        Ok(String::new())
    }

    /// Executes a command, and gives what it prints and then what it changed.
    pub(crate) fn narrate(&mut self, command: &Statement) -> Result<String, Fault> {
        if command.only_looks() {
            return self.execute(command);
        }
        // A spawn changes nobody else, unless it takes over a label.
        if let Statement::Act(phrase) = command
            && let Some(label) =
                phrase.spawned().filter(|&it| self.world.labels.actors.get(it).is_none())
        {
            let (nobody, printed) = (Snapshot::of_some(&self.world, &[]), self.execute(command)?);
            let newcomer = [self.world.labels.actor(label)];
            return Ok(printed + &nobody.changes_of_some(&self.world, &newcomer));
        }
        if let Statement::Item(phrase) = command
            && let Ok(copy) = self.world.excerpt_for(std::slice::from_ref(phrase))
        {
            let reached = Vec::from_iter(copy.realm.system().actors().map(|actor| actor.id()));
            let before = Snapshot::of_some(&self.world, &reached);
            return Ok(self.execute(command)? + &before.changes_of_some(&self.world, &reached));
        }
        let before = Snapshot::of(&self.world);
        Ok(self.execute(command)? + &before.changes(&self.world))
    }

    /// Plays a loop at a prompt, where the first fault ends it.
    fn block(&mut self, steps: &[Step]) -> Result<String, Fault> {
        let (mut cursor, mut printed) = (Cursor::new(steps), String::new());
        let was_in_transaction = self.transaction.is_some();
        loop {
            let outcome = match cursor.next(self) {
                Ok(None) => return Ok(printed),
                Ok(Some(step)) => self.execute(&step.statement),
                Err(failure) => Err(Fault::Unmet(failure)),
            };
            // The `commit` of a transaction that the loop has begun will never come.
            self.transaction.take_if(|_| outcome.is_err() && !was_in_transaction);
            printed += &outcome.map_err(|fault| fault.after(&printed))?;
        }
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
        let commit =
            |phrases| changes_by(self.world.excerpt_for(phrases)?, |copy| copy.commit(phrases));
        let changes = match command {
            Statement::Item(phrase) => commit(std::slice::from_ref(phrase)),
            Statement::Act(phrase) => changes_by(self.world.clone(), |it| it.perform(phrase)),
            Statement::WaitFor(phrase) => changes_by(self.world.clone(), |it| it.wait_for(phrase)),
            _ => commit(self.transaction.as_deref().unwrap_or_default()),
        };
        match changes {
            Ok(changes) if changes.is_empty() => "nothing would change\n".into(),
            Ok(changes) => changes,
            Err(refusal) => report::line(format!("would be refused for {refusal}")),
        }
    }
}

fn changes_by(
    mut copy: World,
    command: impl FnOnce(&mut World) -> Result<(), Refusal>,
) -> Result<String, Refusal> {
    let before = Snapshot::of(&copy);
    command(&mut copy).map(|()| before.changes(&copy))
}

fn failed(message: String) -> Failure {
    Failure::new(ErrorKind::Failed, message)
}
