//! How many duels of 30 blows `panoply simulate` plays in a second, on one thread and on two, and
//! how much memory it takes. Each figure is of a whole process, from its start to its end.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

const TRIES: usize = 5;

/// A blow does 14 on average, so the troll falls to about the 30th.
const DUEL: &str = r#"
+++
attribute_sets.Fighter.Strength = 2
containers.hand = { type = "Container.Equipment", state = "Equipped", slots = 1 }
actors.hero = { attribute_sets = ["Fighter"], containers = { hand = "hand" } }
actors.troll = { attribute_sets = ["Health"], attributes = { MaxHealth = 415, Health = 415 } }
items.sword = { stats = { Damage = 5, Speed = 1.25 }, grants = [{ ability = "slash", states = ["Equipped"] }] }
abilities.slash = { cooldown = "1 / item.Speed", target_effects = ["cut"] }
effects.cut.modifiers = [{ attribute = "IncomingDamage", value = "item.Damage + source.Strength + 2d6" }]
+++
spawn hero hero
spawn troll troll
give hero.hand sword
until attr troll Health <= 0
    wait-for hero slash
    activate hero slash target=troll
end
record seconds time
record blows events hero ability_activated
"#;

/// The seconds that it takes, and its peak memory.
fn simulate(scenario: &Path, seeds: u32, threads: u32) -> (f64, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg("simulate").arg(scenario).args(["--json", "--seeds", &seeds.to_string()]);
    let start = Instant::now();
    let output = command.env("RAYON_NUM_THREADS", threads.to_string()).output().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let rows: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!((30.0..31.0).contains(&rows[0]["blows.mean"].as_f64().unwrap()), "{rows}");
    (seconds, String::from_utf8(output.stderr).unwrap())
}

fn main() -> ExitCode {
    // The benchmark starts itself as the command.
    if std::env::args().nth(1).is_some_and(|word| word == "simulate") {
        let status = panoply_cli::__private::main();
        let process = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = process.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        eprint!("{}", peak.map_or("unknown", str::trim));
        return status;
    }
    let folder = tempfile::tempdir().unwrap();
    let scenario = folder.path().join("duel.scenario");
    std::fs::write(&scenario, DUEL).unwrap();

    let (seeds, mut best) = (50_000, [0.0_f64; 2]);
    for _ in 0..TRIES {
        for (threads, best) in (1..).zip(&mut best) {
            *best = best.max(f64::from(seeds) / simulate(&scenario, seeds, threads).0);
        }
    }
    let [one, two] = best;
    println!("one thread:  {one:.0} duels a second");
    println!("two threads: {two:.0} duels a second, {:.2} times as many", two / one);
    for seeds in [1_000, 30_000, 1_000_000] {
        println!("peak memory for {seeds} seeds: {}", simulate(&scenario, seeds, 2).1);
    }
    ExitCode::SUCCESS
}
