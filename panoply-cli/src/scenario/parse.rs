//! From text to commands. Whatever can be known without a realm is checked here: that a label has
//! been given, that `begin` has its `commit`, and that a loop has its `end`.

mod arguments;
mod commands;
mod deals;
mod loops;
mod phrase;
mod queries;

use arguments::Arguments;
use gameplay_tags::__private::NameMap;
pub(crate) use phrase::Phrase;

use super::statement::{ClientCommand, ContentSource, Statement};
use super::variables::{Setting, Variables};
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

pub(super) fn file(text: &str, settings: &[Setting]) -> Result<Vec<Step>, Vec<Failure>> {
    let text = text.replace("\r\n", "\n");
    let mut parser = Parser::default();
    parser.scope.variables = Variables::overridden_by(settings);
    let (mut steps, mut failures) = (Vec::new(), Vec::new());
    for line in text.split(['\n', '\r']) {
        match parser.line(line) {
            Ok(Some(Step { statement: Statement::Block(block), .. })) => steps.extend(block),
            Ok(step) => steps.extend(step),
            Err(failure) => {
                failures.push(failure);
                parser.expect_end_of(line);
            }
        }
        if failures.len() == MOST_FAILURES {
            return Err(failures);
        }
    }
    failures.extend(parser.unfinished());
    let unused = settings.iter().filter(|it| !parser.scope.variables.has(&it.name));
    failures.extend(unused.map(|Setting { name, .. }| {
        Failure::new(ErrorKind::Malformed, format!("there is no `let {name}` to override"))
    }));
    if failures.is_empty() { Ok(steps) } else { Err(failures) }
}

/// Reads lines one at a time, and remembers what later ones depend on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parser {
    lines_read: usize,
    pub(super) scope: Scope,
    /// The line of the opening fence, and the TOML since.
    open_fence: Option<(usize, String)>,
    /// The line of a `begin` that waits for its `commit`.
    open_transaction: Option<usize>,
    /// The loops that wait for their `end`, outermost first.
    open_loops: Vec<OpenLoop>,
    /// The steps since the outermost of those began.
    block: Vec<Step>,
}

#[derive(Clone, Debug)]
struct OpenLoop {
    /// Its first step's place in the block.
    start: usize,
    /// The transaction that was open there. Each round must end as it began.
    transaction: Option<usize>,
}

/// The labels and variables that earlier lines have given.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub(super) actors: NameMap<()>,
    pub(super) items: NameMap<()>,
    clients: NameMap<()>,
    variables: Variables,
}

impl Parser {
    /// The command that this line completes, if any. A loop is one command, which its `end` completes.
    pub(crate) fn line(&mut self, line: &str) -> Result<Option<Step>, Failure> {
        let Some(step) = self.step(line)? else { return Ok(None) };
        let (line, transaction) = (step.line, self.open_transaction);
        match step.statement {
            Statement::Repeat(_) | Statement::Until(_) => {
                self.open_loops.push(OpenLoop { start: self.block.len(), transaction });
            }
            Statement::End => {
                let mistake = |message: &str| malformed(message.into(), line, &step.text);
                let open = self.open_loops.pop();
                let open =
                    open.ok_or_else(|| mistake("`end` has no `repeat` or `until` before it"))?;
                if open.transaction != transaction {
                    // A prompt goes on as if the loop had not been typed.
                    self.block.truncate(open.start);
                    self.open_transaction = open.transaction;
                    return Err(mistake("`begin` and its `commit` must be in the same loop"));
                }
            }
            _ if self.open_loops.is_empty() => return Ok(Some(step)),
            _ => {}
        }
        self.block.push(step);
        Ok(self.open_loops.is_empty().then(|| {
            let statement = Statement::Block(std::mem::take(&mut self.block));
            Step { line, text: "end".into(), statement }
        }))
    }

    /// If a malformed line was meant to begin a loop, its `end` is not a second mistake.
    fn expect_end_of(&mut self, line: &str) {
        let verb = line.split_whitespace().next().unwrap_or_default();
        if ["repeat", "until"].iter().any(|it| it.eq_ignore_ascii_case(verb)) {
            let (start, transaction) = (self.block.len(), self.open_transaction);
            self.open_loops.push(OpenLoop { start, transaction });
            let (line, text) = (self.lines_read, line.trim().into());
            self.block.push(Step { line, text, statement: Statement::Repeat(0) });
        }
    }

    fn step(&mut self, line: &str) -> Result<Option<Step>, Failure> {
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

    pub(crate) fn is_in_loop(&self) -> bool {
        !self.open_loops.is_empty()
    }

    /// What has been opened and not closed.
    pub(crate) fn unfinished(&self) -> Option<Failure> {
        let fence = self.open_fence.as_ref().map(|&(line, _)| {
            malformed(format!("this content has no closing `{FENCE}`"), line, FENCE)
        });
        let no_commit = |line| malformed("this transaction has no `commit`".into(), line, "begin");
        let first = self.open_loops.last().map(|open| &self.block[open.start]);
        let no_end = first.map(|it| malformed("this loop has no `end`".into(), it.line, &it.text));
        fence.or(no_end).or(self.open_transaction.map(no_commit))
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
        let mut words = words::split(text)?;
        for word in &mut words {
            word.text = self.scope.variables.fill_in(&word.text)?;
        }
        let mut arguments = Arguments::new(text, words.into(), &mut self.scope);
        arguments.line_number = self.lines_read;
        if arguments.is_empty() {
            return Ok(None);
        }
        if arguments.keyword("let") {
            return arguments.variable().map(|()| None);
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
