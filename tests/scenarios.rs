//! Each scenario in the repository is a test, named after its file, and another that saves and
//! loads the realm after each command.

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use panoply_cli::scenario::{Runner, Scenario};

/// Each folder, with what the names of its tests start with.
const FOLDERS: [(&str, &str); 3] =
    [("tests/scenarios", ""), ("examples/packs", "packs::"), ("panoply-cli/starter", "starter::")];

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for (folder, prefix) in FOLDERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for file in Scenario::find(&folder).unwrap() {
            let name = file.strip_prefix(&folder).unwrap().with_extension("");
            let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
            let name = format!("{prefix}{}", parts.join("::"));
            // This harness captures no output, and a failure says all that is needed.
            for (suffix, reloads) in [("", false), ("::reloading_each_step", true)] {
                let (runner, file) = (
                    if reloads { Runner::default().reload_each_step() } else { Runner::default() },
                    file.clone(),
                );
                let run = move || Ok(runner.run(&Scenario::load(file)?, std::io::sink())?);
                trials.push(Trial::test(format!("{name}{suffix}"), run));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
