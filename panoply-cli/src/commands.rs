//! The command line: its arguments, its exit status, and a module for each subcommand.

mod demo;
mod run;
mod starter;

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::scenario::{ErrorKind, Failure};

/// Checks, plays and tests the gear, effects and abilities of a game.
#[derive(Debug, Parser)]
#[command(name = "panoply", version, after_help = EXIT_STATUS)]
enum Subcommand {
    /// Plays the built-in starter pack: a short story, with what each step did
    Demo,
    /// Runs scenarios
    ///
    /// Standard output has only what they print. Failures and the count go to standard error.
    Run {
        /// Scenario files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Saves and loads the realm after each command that has no client connected
        #[arg(long)]
        reload_each_step: bool,
    },
}

const EXIT_STATUS: &str = "Exit status: 0; 1 for a failed expectation or an error in content; \
    2 for a wrong call, a malformed scenario or an unreadable file.";

/// The exit status. Later ones are worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Failed = 1,
    Unusable = 2,
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::OutputClosed => Self::Success,
            ErrorKind::Failed => Self::Failed,
            ErrorKind::Malformed | ErrorKind::Io => Self::Unusable,
        }
    }
}

/// Runs the `panoply` command with the arguments of this process.
pub fn main() -> ExitCode {
    let outcome = match Subcommand::parse() {
        Subcommand::Demo => demo::demo(),
        Subcommand::Run { paths, reload_each_step } => Ok(run::run(&paths, reload_each_step)),
    };
    let status = outcome.unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Status::Success,
        _ => complain(&Failure::new(ErrorKind::Io, error.to_string())),
    });
    ExitCode::from(status as u8)
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
fn tell(text: impl fmt::Display) {
    _ = writeln!(anstream::stderr(), "{text}");
}

/// Reports a failure that belongs to no file, and gives its status.
fn complain(failure: &Failure) -> Status {
    tell(failure.render(None));
    failure.kind().into()
}
