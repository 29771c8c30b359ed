//! The results, for people and for programs.

use std::collections::BTreeMap;

use crate::measure::Timings;

pub fn table(results: impl Iterator<Item = Timings>) {
    println!("{:<20}{:<14}{:>14}{:>18}  target", "workload", "contender", "ns", "panoply's share");
    for Timings { workload, nanoseconds } in results {
        let (name, ours) = nanoseconds[0];
        println!("{:<20}{name:<14}{ours:>14.1}", workload.name);
        for &(name, theirs) in &nanoseconds[1..] {
            let share = ours / theirs;
            print!("{:<20}{name:<14}{theirs:>14.1}{share:>18.3}", "");
            if let Some((_, most)) = workload.target.filter(|target| target.0 == name) {
                print!("  at most {most}: {}", if share <= most { "met" } else { "MISSED" });
            }
            println!();
        }
    }
}

pub fn json(results: impl Iterator<Item = Timings>) {
    let by_workload: BTreeMap<_, _> =
        results.map(|it| (it.workload.name, BTreeMap::from_iter(it.nanoseconds))).collect();
    println!("{}", serde_json::to_string(&by_workload).expect("names and numbers are JSON"));
}
