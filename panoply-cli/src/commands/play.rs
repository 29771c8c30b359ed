//! `panoply play`

mod complete;
mod help;
mod input;

use std::io::{self, Write};
use std::path::Path;

use input::Input;
use panoply::Content;

use super::{Status, check, complain, starter, tell};
use crate::scenario::parse::Parser;
use crate::scenario::session::{Origin, Session};
use crate::scenario::{Failure, Fault};

/// A mistake is reported and the session goes on. Only an expectation that comes through a pipe
/// and fails changes the exit status.
pub(super) fn play(pack: Option<&Path>) -> io::Result<Status> {
    let mut game = Content::builder();
    game.tolerate_missing_code();
    let content =
        match pack.map_or_else(|| starter::builder().build(), |it| game.clone().path(it).build()) {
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
    let mut prompt = Prompt { session, parser: Parser::default(), has_unmet_expectation: false };
    while let Some(line) = input.read(prompt.sign(), &prompt.session.world)? {
        match prompt.answer(&line) {
            Ok(Some(text)) => write!(anstream::stdout(), "{text}")?,
            Ok(None) => break,
            Err(failure) => _ = complain(&failure),
        }
    }
    let has_failed = prompt.has_unmet_expectation && !input.is_terminal();
    Ok(if has_failed { Status::Failed } else { Status::Success })
}

struct Prompt {
    session: Session,
    parser: Parser,
    has_unmet_expectation: bool,
}

impl Prompt {
    fn sign(&self) -> &'static str {
        match (self.parser.is_in_content(), self.parser.is_in_transaction()) {
            (true, _) => "+++ ",
            (_, true) => "... ",
            _ => "> ",
        }
    }

    /// What to print for a line, or `None` if it ends the session.
    fn answer(&mut self, line: &str) -> Result<Option<String>, Failure> {
        if !self.parser.is_in_content() {
            match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                ["quit" | "exit"] => return Ok(None),
                ["help" | "?"] => return Ok(Some(help::overview())),
                ["help" | "?", topic] => return Ok(Some(help::about(topic))),
                _ => {}
            }
        }
        let Some(step) = self.parser.line(line)? else { return Ok(Some(String::new())) };
        self.session.narrate(&step.statement).map(Some).map_err(|fault| {
            self.has_unmet_expectation |= matches!(fault, Fault::Unmet(_));
            fault.into_failure()
        })
    }
}
