//! Plays a whole scenario.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use anstream::adapter::strip_str;
use panoply::ContentBuilder;

use super::cursor::Cursor;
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
    seed: u64,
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

    /// Starts each realm from this seed, and adds it to the number of each `seed` command.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Leaves a terminal's colour codes in what is printed.
    pub(crate) fn with_color(self) -> Self {
        Self { color: true, ..self }
    }

    /// Reads a scenario and plays it. What it prints goes where a test's output does, and so do
    /// its warnings of skipped modifiers and cut chains.
    pub fn run_file(&self, path: impl AsRef<Path>) -> Result<(), ScenarioError> {
        let mut printed = Vec::new();
        let warn = &mut |warning: String| eprintln!("{}", strip_str(&warning));
        let outcome = self.run_and_warn(&Scenario::load(path)?, &mut printed, warn);
        print!("{}", String::from_utf8_lossy(&printed));
        outcome
    }

    /// Plays a scenario, and writes what it prints to `out`. It goes on after a failed
    /// expectation, and stops at a refusal that it does not expect.
    pub fn run(&self, scenario: &Scenario, out: impl Write) -> Result<(), ScenarioError> {
        self.run_and_warn(scenario, out, &mut drop)
    }

    /// As [`run`](Self::run), and hands each warning to `warn`, in colour.
    pub(crate) fn run_and_warn(
        &self,
        scenario: &Scenario,
        mut out: impl Write,
        warn: &mut dyn FnMut(String),
    ) -> Result<(), ScenarioError> {
        let started = self.start(scenario);
        let (mut session, steps) =
            started.map_err(|it| ScenarioError::new(&scenario.path, vec![it]))?;
        session.world.start_from_seed(self.seed);
        self.play(&mut session, steps, &mut out, warn)
    }

    pub(super) fn play(
        &self,
        session: &mut Session,
        steps: &[Step],
        out: &mut dyn Write,
        warn: &mut dyn FnMut(String),
    ) -> Result<(), ScenarioError> {
        let mut failures = Vec::new();
        if let Err(last) = self.follow(session, steps, out, warn, &mut failures) {
            failures.push(last);
        }
        if failures.is_empty() {
            Ok(())
        } else {
            Err(ScenarioError::new(&session.origin.file, failures))
        }
    }

    /// The error is the failure that stopped it.
    fn follow(
        &self,
        session: &mut Session,
        steps: &[Step],
        out: &mut dyn Write,
        warn: &mut dyn FnMut(String),
        unmet: &mut Vec<Failure>,
    ) -> Result<(), Failure> {
        let (mut cursor, mut failed_lines) = (Cursor::new(steps), BTreeSet::new());
        while let Some(step) = cursor.next(session)? {
            let here = |fault: Fault| fault.into_failure().at(step.line, &step.text);
            let outcome = session.execute(&step.statement);
            for warning in session.world.take_warnings() {
                warn(warning.render(Some((&session.origin.file, step))));
            }
            match outcome {
                Ok(text) if text.is_empty() => {}
                Ok(text) => self.print(&text, out).map_err(output_failure)?,
                // A line in a loop is reported for the first round in which it fails.
                Err(fault @ Fault::Unmet(_)) => {
                    unmet.extend(failed_lines.insert(step.line).then(|| here(fault)));
                }
                Err(fault) => return Err(here(fault)),
            }
            if self.reload_each_step && !session.has_clients() {
                session.save_command(&SaveCommand::Reload).map_err(here)?;
                // The scenario has no such step, so what it repeats is not told again.
                session.world.take_warnings();
            }
        }
        Ok(())
    }

    /// A session on the content that the scenario opens with, and the steps after that.
    pub(super) fn start<'a>(
        &self,
        scenario: &'a Scenario,
    ) -> Result<(Session, &'a [Step]), Failure> {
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
