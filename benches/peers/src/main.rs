//! Panoply beside other crates, and beside plain arrays. `docs/performance.md` has the results.

mod contenders;
mod measure;
mod report;
mod setting;
mod workloads;

use std::process::ExitCode;

use measure::Timings;
use workloads::WORKLOADS;

const USAGE: &str = "\
Usage: peers                                  print a table
       peers --json                           print nanoseconds by workload and contender
       peers --profile WORKLOAD CONTENDER     run one, for callgrind's --toggle-collect='*profiled*'";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => report::table(WORKLOADS.iter().map(Timings::of)),
        ["--json"] => report::json(WORKLOADS.iter().map(Timings::of)),
        ["--profile", workload, contender] => {
            let workload = WORKLOADS.iter().find(|it| it.name == workload);
            let Some((operations, outcome)) =
                workload.and_then(|it| measure::profile(it, contender))
            else {
                eprintln!("there is no such workload with such a contender\n{USAGE}");
                return ExitCode::FAILURE;
            };
            println!("{operations} operations, which came to {outcome:?}");
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
