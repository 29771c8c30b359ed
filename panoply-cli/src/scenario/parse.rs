//! From text to commands. Whatever can be known without a realm is checked here: that a label has
//! been given, and that `begin` has its `commit`.

mod arguments;
mod commands;
mod phrase;
mod queries;

use arguments::Arguments;
use gameplay_tags::__private::NameMap;
pub(crate) use phrase::Phrase;

use super::statement::{ClientCommand, ContentSource, Statement};
use super::{ErrorKind, Failure, words};

const FENCE: &str = "+++";
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A file that is no scenario at all would otherwise be reported line by line.
const MOST_FAILURES: usize = 20;

/// What is wrong with a line.
type Parsed<T> = Result<T, String>;

/// A command, and where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) line: usize,
    pub(crate) text: String,
    pub(crate) statement: Statement,
}

pub(super) fn file(text: &str) -> Result<Vec<Step>, Vec<Failure>> {
    let text = text.replace("\r\n", "\n");
    let mut parser = Parser::default();
    let (mut steps, mut failures) = (Vec::new(), Vec::new());
    for line in text.split(['\n', '\r']) {
        match parser.line(line) {
            Ok(step) => steps.extend(step),
            Err(failure) => failures.push(failure),
        }
        if failures.len() == MOST_FAILURES {
            return Err(failures);
        }
    }
    failures.extend(parser.unfinished());
    if failures.is_empty() { Ok(steps) } else { Err(failures) }
}

/// Reads lines one at a time, and remembers what later ones depend on.
#[derive(Debug, Default)]
pub(crate) struct Parser {
    lines_read: usize,
    scope: Scope,
    /// The line of the opening fence, and the TOML since.
    open_fence: Option<(usize, String)>,
    /// The line of a `begin` that waits for its `commit`.
    open_transaction: Option<usize>,
}

/// The labels that earlier lines have given.
#[derive(Debug, Default)]
struct Scope {
    actors: NameMap<()>,
    items: NameMap<()>,
    clients: NameMap<()>,
}

impl Parser {
    /// The command that this line completes, if any.
    pub(crate) fn line(&mut self, line: &str) -> Result<Option<Step>, Failure> {
        self.lines_read += 1;
        let line = line.trim_start_matches(BYTE_ORDER_MARK);
        let (number, text) = (self.lines_read, line.trim());
        if text.split('#').next().unwrap_or_default().trim_end() == FENCE {
            return Ok(self.fence());
        }
        if let Some((_, toml)) = &mut self.open_fence {
            toml.extend([line, "\n"]);
            return Ok(None);
        }
        let command = self.command(text).map_err(|message| malformed(message, number, text))?;
        Ok(command.map(|statement| Step { line: number, text: text.into(), statement }))
    }

    pub(crate) fn is_in_content(&self) -> bool {
        self.open_fence.is_some()
    }

    pub(crate) fn is_in_transaction(&self) -> bool {
        self.open_transaction.is_some()
    }

    /// What has been opened and not closed.
    fn unfinished(&self) -> Option<Failure> {
        let fence = self.open_fence.as_ref().map(|&(line, _)| {
            malformed(format!("this content has no closing `{FENCE}`"), line, FENCE)
        });
        let no_commit = |line| malformed("this transaction has no `commit`".into(), line, "begin");
        fence.or(self.open_transaction.map(no_commit))
    }

    fn fence(&mut self) -> Option<Step> {
        let Some((line, toml)) = self.open_fence.take() else {
            self.open_fence = Some((self.lines_read, String::new()));
            return None;
        };
        let statement = Statement::Content(ContentSource::Inline { first_line: line + 1, toml });
        Some(Step { line, text: FENCE.into(), statement })
    }

    fn command(&mut self, text: &str) -> Parsed<Option<Statement>> {
        let mut arguments = Arguments::new(text, words::split(text)?.into(), &mut self.scope);
        if arguments.is_empty() {
            return Ok(None);
        }
        let command = arguments.command()?;
        arguments.finish()?;
        self.follow_transaction(&command, false)?;
        Ok(Some(command))
    }

    fn follow_transaction(&mut self, command: &Statement, is_refused: bool) -> Parsed<()> {
        match (command, self.open_transaction) {
            (Statement::Refuse { command, .. }, _) => {
                return self.follow_transaction(command, true);
            }
            (Statement::Client(ClientCommand::Request { command, .. }), _) => {
                return self.follow_transaction(command, is_refused);
            }
            (Statement::Begin, Some(line)) => {
                return Err(format!("the transaction of line {line} has no `commit` yet"));
            }
            (Statement::Begin, None) => self.open_transaction = Some(self.lines_read),
            (Statement::Commit, None) => return Err("`commit` has no `begin` before it".into()),
            (Statement::Commit, Some(_)) => self.open_transaction = None,
            (Statement::Item(_), Some(_)) if is_refused => {
                return Err("a transaction is refused whole: write `refuse REASON commit`".into());
            }
            _ => {}
        }
        Ok(())
    }
}

fn malformed(message: String, line: usize, text: &str) -> Failure {
    Failure::new(ErrorKind::Malformed, message).at(line, text)
}
