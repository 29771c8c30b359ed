//! One actor's turn, beside ever more actors whose effects count turns of their own.

use criterion::{BenchmarkId, Criterion};
use panoply::{Content, Realm};

const PACK: &str = r#"
attribute_sets.Body = { Turns = 0 }
actors.fighter = { attribute_sets = ["Body"], effects = ["bleed", "bleed", "bleed"] }

[effects.bleed]
duration = "infinite"
period = { event = "Event.Turn" }
modifiers = [{ attribute = "Turns", value = 1 }]
"#;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("turn_beside");
    for others in [10, 100_000] {
        let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
        let hero = realm.spawn("fighter").unwrap();
        (0..others).for_each(|_| _ = realm.spawn("fighter").unwrap());
        let turn = realm.system().catalog().tags().get("Event.Turn").unwrap();
        group.bench_function(BenchmarkId::from_parameter(others), |bencher| {
            bencher.iter(|| {
                realm.actor_mut(hero).unwrap().send_event(turn).unwrap();
                realm.drain_events_with(|_| {});
            });
        });
    }
    group.finish();
    criterion.final_summary();
}
