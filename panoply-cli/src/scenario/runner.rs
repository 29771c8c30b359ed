//! Plays a whole scenario.

use std::io::{self, Write};
use std::path::Path;

use anstream::adapter::strip_str;
use panoply::ContentBuilder;

use super::parse::Step;
use super::session::{Origin, Session};
use super::statement::{SaveCommand, Statement};
use super::{ErrorKind, Failure, Fault, Scenario, ScenarioError};

/// Plays scenarios, each in a realm of its own.
#[derive(Clone, Debug, Default)]
pub struct Runner {
    game: ContentBuilder,
    reload_each_step: bool,
    color: bool,
}

impl Runner {
    /// A runner whose scenarios add their content to what `game` has: the game's own code, and
    /// perhaps its packs too.
    pub fn new(game: ContentBuilder) -> Self {
        Self { game, ..Self::default() }
    }

    /// Saves and loads the realm after each command, while no client is connected. That changes
    /// no result, unless the game's code keeps state where a save does not find it.
    #[must_use]
    pub fn reload_each_step(self) -> Self {
        Self { reload_each_step: true, ..self }
    }

    /// Leaves a terminal's colour codes in what is printed.
    pub(crate) fn with_color(self) -> Self {
        Self { color: true, ..self }
    }

    /// Reads a scenario and plays it. What it prints goes where a test's output does.
    pub fn run_file(&self, path: impl AsRef<Path>) -> Result<(), ScenarioError> {
        let mut printed = Vec::new();
        let outcome = self.run(&Scenario::load(path)?, &mut printed);
        print!("{}", String::from_utf8_lossy(&printed));
        outcome
    }

    /// Plays a scenario, and writes what it prints to `out`. It goes on after a failed
    /// expectation, and stops at a refusal that it does not expect.
    pub fn run(&self, scenario: &Scenario, mut out: impl Write) -> Result<(), ScenarioError> {
        let mut failures = Vec::new();
        if let Err(last) = self.play(scenario, &mut out, &mut failures) {
            failures.push(last);
        }
        if failures.is_empty() { Ok(()) } else { Err(ScenarioError::new(&scenario.path, failures)) }
    }

    /// The error is the failure that stopped it.
    fn play(
        &self,
        scenario: &Scenario,
        out: &mut dyn Write,
        unmet: &mut Vec<Failure>,
    ) -> Result<(), Failure> {
        let (mut session, steps) = self.start(scenario)?;
        for step in steps {
            let here = |fault: Fault| fault.into_failure().at(step.line, &step.text);
            match session.execute(&step.statement) {
                Ok(text) => self.print(&text, out).map_err(output_failure)?,
                Err(fault @ Fault::Unmet(_)) => unmet.push(here(fault)),
                Err(fault) => return Err(here(fault)),
            }
            if self.reload_each_step && !session.has_clients() {
                session.save_command(&SaveCommand::Reload).map_err(here)?;
            }
        }
        Ok(())
    }

    /// A session on the content that the scenario opens with, and the steps after that.
    fn start<'a>(&self, scenario: &'a Scenario) -> Result<(Session, &'a [Step]), Failure> {
        let origin = Origin { file: scenario.path.clone(), game: self.game.clone() };
        let failure = |error| Fault::from(error).into_failure();
        let (content, steps) = match scenario.steps() {
            [Step { line, text, statement: Statement::Content(source) }, rest @ ..] => (
                origin.content(Some(source)).map_err(|error| failure(error).at(*line, text))?,
                rest,
            ),
            all => (origin.content(None).map_err(failure)?, all),
        };
        Ok((Session::new(origin, content), steps))
    }

    fn print(&self, text: &str, out: &mut dyn Write) -> io::Result<()> {
        if self.color { write!(out, "{text}") } else { write!(out, "{}", strip_str(text)) }
    }
}

fn output_failure(error: io::Error) -> Failure {
    let is_closed = error.kind() == io::ErrorKind::BrokenPipe;
    let kind = if is_closed { ErrorKind::OutputClosed } else { ErrorKind::Io };
    Failure::new(kind, format!("the output cannot be written: {error}"))
}
