//! Scenario commands for a realm that a game keeps: a debug console.

use anstream::adapter::strip_str;
use panoply::command::Command;
use panoply::{ActorId, AttributeId, ItemId, Realm};

use super::labels::Labels;
use super::parse::{Parser, Phrase};
use super::session::{Origin, Session};
use super::statement::{Check, Question, Statement, Subject};
use super::{ErrorKind, Failure, Fault};
use crate::report;

/// Takes the lines of a scenario one at a time, and plays them in a game's own realm. It leaves the
/// realm's events for the game. All that it prints is plain text.
///
/// ```
/// # use panoply::{Content, Realm};
/// # use panoply_cli::scenario::Console;
/// let mut realm = Realm::new(Content::from_toml("actors.rat.attribute_sets = ['Health']")?);
/// let mut console = Console::default();
/// console.label("rat", realm.spawn("rat")?);
///
/// console.run(&mut realm, "apply rat damage Damage=30")?;
/// assert_eq!(console.run(&mut realm, "get attr rat Health")?, "70\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Console {
    parser: Parser,
    labels: Labels,
    /// The item commands since `begin`.
    transaction: Option<Vec<Phrase>>,
}

/// What comes of a line that may not change the realm.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reply {
    /// What it prints.
    Text(String),
    /// What it would do, for a client to ask of its server.
    Command(Box<Command>),
}

impl Console {
    /// Lets lines call an actor by a name, in place of any other actor of that name. Each can also be
    /// called as it is printed, such as `actor[3]`.
    pub fn label(&mut self, label: &str, actor: ActorId) {
        self.parser.scope.actors.insert(label, ());
        self.labels.actors.insert(label, actor);
    }

    /// What it calls a pile, such as `ruby[3]`.
    pub fn item_name(&self, realm: &Realm, item: ItemId) -> String {
        self.labels.item_name(realm, item)
    }

    /// What `explain` prints.
    pub fn explain(&self, realm: &Realm, actor: ActorId, attribute: AttributeId) -> String {
        let name = realm.system().catalog().attributes().name(attribute);
        plain(&report::explain(realm, &self.labels, &self.labels.actor_name(actor), name, &[]))
    }

    /// What `why` prints.
    pub fn why(&mut self, realm: &Realm, item: ItemId) -> String {
        let name = self.item_name(realm, item);
        self.labels.printed_items.insert(item.get(), name.clone());
        plain(&report::why(realm, &self.labels, &name))
    }

    /// Carries out a line, and gives what it prints and then what it changed. The commands that
    /// replace the realm or connect clients to it are refused, since those are the game's to give.
    pub fn run(&mut self, realm: &mut Realm, line: &str) -> Result<String, Failure> {
        Ok(plain(&self.with_session(realm, line, Session::narrate)?.unwrap_or_default()))
    }

    /// Reads a line for a realm that is not the caller's to change, such as a replica's.
    pub fn ask(&mut self, realm: &Realm, line: &str) -> Result<Reply, Failure> {
        let reply = self.with_session(&mut realm.clone(), line, |session, statement| {
            let phrases = match statement {
                Statement::Act(phrase) => {
                    return Ok(Reply::Command(session.world.read_command(phrase)?.0.into()));
                }
                Statement::Item(phrase) if session.transaction.is_none() => vec![phrase.clone()],
                Statement::Commit => session.transaction.take().unwrap_or_default(),
                Statement::Block(_) | Statement::Refuse { .. } | Statement::WaitFor(_) => {
                    return Err(Fault::Fatal(unavailable("this needs the server's realm")));
                }
                _ => return Ok(Reply::Text(plain(&session.execute(statement)?))),
            };
            let (transaction, _) = Phrase::transaction(&phrases, &session.world)?;
            Ok(Reply::Command(Command::Transaction(transaction).into()))
        });
        Ok(reply?.unwrap_or(Reply::Text(String::new())))
    }

    /// Lends the realm to a session for one line. `None` if the line completes no command.
    fn with_session<T>(
        &mut self,
        realm: &mut Realm,
        line: &str,
        work: impl FnOnce(&mut Session, &Statement) -> Result<T, Fault>,
    ) -> Result<Option<T>, Failure> {
        let origin = Origin { file: "<console>".into(), game: Default::default() };
        let mut session = Session::new(origin, realm.content().clone());
        session.world.events.are_the_games = true;
        session.world.time = realm.system().elapsed();
        self.swap(&mut session, realm);
        session.admit_printed_names(&mut self.parser, line);
        let outcome = self.parser.line(line).and_then(|step| {
            let Some(step) = step else { return Ok(None) };
            check_availability(&step.statement)?;
            work(&mut session, &step.statement).map(Some).map_err(Fault::into_failure)
        });
        self.swap(&mut session, realm);
        outcome
    }

    fn swap(&mut self, session: &mut Session, realm: &mut Realm) {
        std::mem::swap(&mut session.world.realm, realm);
        std::mem::swap(&mut session.world.labels, &mut self.labels);
        std::mem::swap(&mut session.transaction, &mut self.transaction);
    }
}

fn check_availability(statement: &Statement) -> Result<(), Failure> {
    use Statement::*;
    match statement {
        Content(_) => Err(unavailable("the content is the game's to load")),
        Save(_) => Err(unavailable("saves are the game's to write and load")),
        Client(_) => Err(unavailable("clients are the game's to connect")),
        Get(question)
        | Record { question, .. }
        | Expect(Check { question, .. })
        | Until(Check { question, .. }) => match question {
            Question { subject: Subject::Events { .. }, .. } => {
                Err(unavailable("the game takes the events, so they are not counted"))
            }
            _ => Ok(()),
        },
        Refuse { command, .. } | Preview(command) => check_availability(command),
        Block(steps) => steps.iter().try_for_each(|step| check_availability(&step.statement)),
        _ => Ok(()),
    }
}

fn unavailable(why: &str) -> Failure {
    Failure::new(ErrorKind::Failed, format!("not in a console: {why}"))
}

fn plain(text: &str) -> String {
    strip_str(text).to_string()
}
