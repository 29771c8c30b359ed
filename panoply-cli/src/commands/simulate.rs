//! `panoply simulate`

mod plot;
mod results;
mod runs;
mod summary;
mod variable;

use std::io::{self, Write};
use std::path::PathBuf;

use results::Results;
use runs::Simulation;

use super::{Status, tell};
use crate::scenario::variables::Setting;
use crate::scenario::{ErrorKind, Failure, ScenarioError};

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// A scenario with `record` lines
    scenario: PathBuf,
    /// Tries each value for a `let`: a list `a,b,c`, a range `1..20`, or `tag:TAG` for its items
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<Setting>,
    /// Overrides a `let` in every run
    #[arg(long = "let", value_name = "NAME=WORD")]
    settings: Vec<Setting>,
    /// Plays each combination with the seeds from 1 to N
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    /// Prints CSV, with numbers that are not rounded
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Prints a JSON array of objects, with the keys of the CSV
    #[arg(long)]
    json: bool,
    /// Orders the rows by a column such as `time.mean`, lowest first
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,
    /// Draws the mean and spread of each record, as an SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path)]
    plot: Option<PathBuf>,
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_svg = path.extension().is_none_or(|it| it.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(path) } else { Err("a plot is an SVG picture, so end its name in `.svg`") }
}

/// Why a simulation has no results.
#[derive(Debug)]
struct Stop {
    kind: ErrorKind,
    /// In colour.
    message: String,
}

impl Stop {
    fn wrong_call(message: String) -> Self {
        Failure::new(ErrorKind::Malformed, message).into()
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self { kind: failure.kind(), message: failure.render(None) }
    }
}

impl From<ScenarioError> for Stop {
    fn from(error: ScenarioError) -> Self {
        Self { kind: error.kind(), message: error.colored() }
    }
}

pub(super) fn simulate(arguments: &Arguments) -> io::Result<Status> {
    let report = |stop: Stop| {
        tell(stop.message);
        Status::from(stop.kind)
    };
    let results = match results(arguments) {
        Ok(results) => results,
        Err(stop) => return Ok(report(stop)),
    };
    // The numbers are printed even if the plot cannot be written, as they may have taken long.
    let drawn = arguments.plot.as_deref().map_or(Ok(()), |path| plot::write(&results, path));
    let text = match arguments {
        Arguments { csv: true, .. } => results.csv()?,
        Arguments { json: true, .. } => results.json(),
        _ => results.table(),
    };
    let printed = write!(anstream::stdout(), "{text}");
    drawn.map_or_else(|stop| Ok(report(stop)), |()| printed.map(|()| Status::Success))
}

fn results(arguments: &Arguments) -> Result<Results, Stop> {
    let mut results = Simulation::prepare(arguments)?.play()?;
    if let Some(column) = &arguments.sort {
        results.sort_by(column)?;
    }
    Ok(results)
}
