//! Ways to call the command and the runner.

use std::path::{Path, PathBuf};
use std::process::Command;

use panoply::Content;
use panoply_cli::scenario::{Runner, Scenario, ScenarioError};
use tempfile::TempDir;

/// The first lines of a scenario that needs only someone to hurt.
pub(crate) const RAT: &str = "+++\nactors.rat.attribute_sets = ['Health']\n+++\nspawn rat rat\n";

/// A folder in which the command is run.
pub(crate) struct Desk(TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_panoply"));
        command.args(arguments).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub(crate) fn panoply(&self, arguments: &[&str]) -> Outcome {
        self.piping("", arguments)
    }

    pub(crate) fn piping(&self, input: impl Into<Vec<u8>>, arguments: &[&str]) -> Outcome {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command.write_stdin(input).output().unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// What these commands print on the starter pack, after `spawn hero adventurer`.
pub(crate) fn on_starter(commands: &str) -> Result<String, ScenarioError> {
    let mut game = Content::builder();
    game.path(in_repository("panoply-cli/starter"));
    let scenario = Scenario::parse("test", &format!("spawn hero adventurer\n{commands}"))?;
    let mut printed = Vec::new();
    Runner::new(game).run(&scenario, &mut printed)?;
    Ok(String::from_utf8(printed).unwrap())
}

#[track_caller]
pub(crate) fn assert_mentions<'a>(text: &str, parts: impl IntoIterator<Item = &'a str>) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
