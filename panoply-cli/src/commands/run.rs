//! `panoply run`

use std::path::{Path, PathBuf};

use super::{Status, tell};
use crate::report::{counted, paint, style};
use crate::scenario::variables::Setting;
use crate::scenario::{ErrorKind, Runner, Scenario, ScenarioError};

pub(super) fn run(
    paths: &[PathBuf],
    reload_each_step: bool,
    settings: &[Setting],
    seed: u64,
) -> Status {
    let runner = Runner::default().with_color().seed(seed);
    let runner = if reload_each_step { runner.reload_each_step() } else { runner };
    let (mut status, mut passed, mut failed) = (Status::Success, 0, 0);
    for file in paths.iter().flat_map(|path| files(path)) {
        let run = |it: Scenario| {
            runner.run_and_warn(&it, anstream::stdout(), &mut |text| tell(text + "\n"))
        };
        let load = |file: PathBuf| Scenario::parse_with(&file, &Scenario::read(&file)?, settings);
        match file.and_then(load).and_then(run) {
            Ok(()) => passed += 1,
            Err(error) if error.kind() == ErrorKind::OutputClosed => {
                let earlier = error.failures().iter().map(|failure| failure.kind().into());
                return earlier.fold(status, Status::max);
            }
            Err(error) => {
                tell(error.colored() + "\n");
                status = status.max(error.kind().into());
                failed += 1;
            }
        }
    }
    let count =
        format!("{}: {passed} passed, {failed} failed", counted(passed + failed, "scenario"));
    tell(paint(if failed == 0 { style::GOOD } else { style::ERROR }, count));
    status
}

/// A folder with no scenario is an error, or a wrong path would pass for a success.
fn files(path: &Path) -> Vec<Result<PathBuf, ScenarioError>> {
    match Scenario::find(path) {
        Ok(files) if files.is_empty() => {
            vec![Err(ScenarioError::unreadable(path, "this folder has no `.scenario` file"))]
        }
        Ok(files) => files.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    }
}
