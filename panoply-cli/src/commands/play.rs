//! `panoply play`

mod complete;
mod help;
mod history;
mod input;

use std::io::{self, Write};
use std::path::Path;

use history::History;
use input::Input;
use panoply::__private::keep_listing;
use panoply::Content;

use super::{Status, check, complain, list, starter, tell};
use crate::report::{self, Snapshot};
use crate::scenario::parse::Parser;
use crate::scenario::session::{Origin, Session};
use crate::scenario::statement::Statement;
use crate::scenario::{Failure, Fault};

/// A mistake is reported and the session goes on. Only an expectation that comes through a pipe
/// and fails changes the exit status.
pub(super) fn play(pack: Option<&Path>) -> io::Result<Status> {
    let mut game = Content::builder();
    keep_listing(&mut game).tolerate_missing_code();
    let content = match pack.map_or_else(
        || keep_listing(&mut starter::builder()).build(),
        |it| game.clone().path(it).build(),
    ) {
        Ok(content) => content,
        Err(error) => {
            tell(error.colored());
            return Ok(Status::from(&error));
        }
    };
    check::tell_warnings(&content);

    let mut input = Input::open()?;
    if input.is_terminal() {
        writeln!(anstream::stdout(), "{}", help::welcome(&content))?;
    }
    let session = Session::new(Origin { file: "<prompt>".into(), game }, content);
    let mut prompt = Prompt {
        session,
        parser: Parser::default(),
        history: History::default(),
        has_unmet_expectation: false,
    };
    while let Some(line) = input.read(prompt.sign(), &prompt.session.world)? {
        let answer = prompt.answer(&line);
        prompt.session.world.take_warnings().iter().for_each(|warning| tell(warning.render(None)));
        match answer {
            Ok(Some(text)) => write!(anstream::stdout(), "{text}")?,
            Ok(None) => break,
            Err(failure) => _ = complain(&failure),
        }
    }
    if let Some(failure) = prompt.parser.unfinished().filter(|_| prompt.parser.is_in_loop()) {
        _ = complain(&failure);
    }
    let has_failed = prompt.has_unmet_expectation && !input.is_terminal();
    Ok(if has_failed { Status::Failed } else { Status::Success })
}

struct Prompt {
    session: Session,
    parser: Parser,
    history: History,
    has_unmet_expectation: bool,
}

impl Prompt {
    fn sign(&self) -> &'static str {
        match (
            self.parser.is_in_content(),
            self.parser.is_in_transaction() || self.parser.is_in_loop(),
        ) {
            (true, _) => "+++ ",
            (_, true) => "... ",
            _ => "> ",
        }
    }

    /// What to print for a line, or `None` if it ends the session.
    fn answer(&mut self, line: &str) -> Result<Option<String>, Failure> {
        if !self.parser.is_in_content() {
            let content = self.session.world.realm.content();
            let words = line.split('#').next().unwrap_or_default().to_lowercase();
            match words.split_whitespace().collect::<Vec<_>>()[..] {
                ["quit" | "exit"] => return Ok(None),
                ["help" | "?"] => return Ok(Some(help::overview())),
                ["help" | "?", topic] => return Ok(Some(help::about(topic))),
                ["list"] => return list::in_words(content, None).map(Some),
                ["list", kind] => return list::in_words(content, Some(kind)).map(Some),
                ["undo"] => return self.undo().map(Some),
                _ => self.session.admit_printed_names(&mut self.parser, line),
            }
        }
        self.history.before_line(line, &self.session, &self.parser);
        let Some(step) = self.parser.line(line)? else { return Ok(Some(String::new())) };
        let told = self.session.narrate(&step.statement);
        // A loop that fails keeps what its earlier rounds have done.
        let has_acted = told.is_ok() || matches!(step.statement, Statement::Block(_));
        let is_refusal = matches!(step.statement, Statement::Refuse { .. });
        let is_a_step = has_acted && !is_refusal && !step.statement.only_looks();
        self.history.after_command(&step.statement, is_a_step, &self.parser);
        told.map(Some).map_err(|fault| {
            self.has_unmet_expectation |= matches!(fault, Fault::Unmet(_));
            fault.into_failure()
        })
    }

    fn undo(&mut self) -> Result<String, Failure> {
        let before = Snapshot::of(&self.session.world);
        let line = self.history.undo(&mut self.session, &mut self.parser)?;
        Ok(report::line(format!("took back `{line}`")) + &before.changes(&self.session.world))
    }
}
