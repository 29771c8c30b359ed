//! The command line: its arguments, its exit status, and a module for each subcommand.

mod check;
mod demo;
mod inspect;
mod list;
mod new;
mod odds;
mod play;
mod run;
mod simulate;
mod starter;

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use panoply::ContentError;

use crate::scenario::variables::Setting;
use crate::scenario::{ErrorKind, Failure};
use crate::schema;

/// Checks, plays and tests the gear, effects and abilities of a game.
#[derive(Debug, Parser)]
#[command(name = "panoply", version, after_help = EXIT_STATUS)]
enum Subcommand {
    /// Plays the built-in starter pack: a short story, with what each step did
    Demo,
    /// Writes the starter pack, its scenario and the schema, to start from
    New {
        /// The folder, which is made if need be. No file in it is overwritten
        dir: PathBuf,
    },
    /// Reports every error and warning in a pack
    ///
    /// Names of a game's own code are warnings here.
    Check {
        /// A content file, or a folder of them
        pack: PathBuf,
        /// Prints the diagnostics to standard output, as a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Prints a pack's definitions, with their templates merged in
    List(list::Arguments),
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
        /// Overrides a `let` of the scenario
        #[arg(long = "let", value_name = "NAME=WORD")]
        settings: Vec<Setting>,
        /// The seed of the realm. It is also added to the number of each `seed` command
        #[arg(long, value_name = "S", default_value_t = 0)]
        seed: u64,
    },
    /// Plays a scenario for many variables and seeds, and sums up what it records
    ///
    /// It uses every core, unless RAYON_NUM_THREADS gives a number.
    Simulate(simulate::Arguments),
    /// Takes a scenario's commands at a prompt, and tells what each changed
    Play {
        /// A content file, or a folder of them [default: the starter pack]
        pack: Option<PathBuf>,
    },
    /// Works out what a loot table gives: each item's chance, and its mean units
    ///
    /// The figures are exact. There is no finder, so a weight reads each attribute as 0.
    Odds {
        /// A content file, or a folder of them
        pack: PathBuf,
        /// The loot table
        table: String,
        /// The level of the drop
        #[arg(long, value_name = "N", default_value_t = 1)]
        level: u32,
        /// Prints a JSON array of objects with `item`, `chance` and `mean`
        #[arg(long)]
        json: bool,
    },
    /// Says in words what a save holds
    Inspect {
        /// A save of a realm or of an actor, binary or JSON
        save: PathBuf,
    },
    /// Prints the JSON Schema of a pack, for completion and hover help in an editor
    Schema,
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

impl From<&ContentError> for Status {
    fn from(error: &ContentError) -> Self {
        if error.is_unreadable() { Self::Unusable } else { Self::Failed }
    }
}

/// Runs the `panoply` command with the arguments of this process.
pub fn main() -> ExitCode {
    let outcome = match Subcommand::parse() {
        Subcommand::Demo => demo::demo(),
        Subcommand::Inspect { save } => inspect::inspect(&save),
        Subcommand::List(arguments) => list::list(arguments),
        Subcommand::New { dir } => new::new(&dir),
        Subcommand::Check { pack, json } => check::check(&pack, json),
        Subcommand::Odds { pack, table, level, json } => odds::odds(&pack, &table, level, json),
        Subcommand::Play { pack } => play::play(pack.as_deref()),
        Subcommand::Schema => {
            io::stdout().write_all(schema::file().as_bytes()).map(|()| Status::Success)
        }
        Subcommand::Run { paths, reload_each_step, settings, seed } => {
            Ok(run::run(&paths, reload_each_step, &settings, seed))
        }
        Subcommand::Simulate(arguments) => simulate::simulate(&arguments),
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
