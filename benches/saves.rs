//! Saves and loads realms of geared actors, beside a clone of the same realm.

mod support;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use panoply::Realm;
use panoply::save::{Format, RealmSave};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("saves");
    group.sampling_mode(SamplingMode::Flat);
    let content = support::content("mixed");
    for actors in [1_000, 10_000] {
        let mut realm = Realm::new(content.clone());
        (0..actors).for_each(|_| _ = support::spawn_geared(&mut realm));
        group.throughput(Throughput::Elements(actors));

        // Dropping the result is left out of all three.
        group.bench_function(BenchmarkId::new("clone", actors), |bencher| {
            bencher.iter_batched(|| (), |()| realm.clone(), BatchSize::PerIteration);
        });
        for (name, format) in [("binary", Format::Binary), ("json", Format::Json)] {
            let save = || RealmSave::of(&realm, format).to_bytes();
            let bytes = save();
            println!("{name}, {actors} actors: {} bytes each", bytes.len() as u64 / actors);
            group.bench_function(BenchmarkId::new(format!("save_{name}"), actors), |bencher| {
                bencher.iter_batched(|| (), |()| save(), BatchSize::PerIteration);
            });
            group.bench_function(BenchmarkId::new(format!("load_{name}"), actors), |bencher| {
                let load = || RealmSave::from_bytes(&bytes).unwrap().load(content.clone()).unwrap();
                bencher.iter_batched(|| (), |()| load(), BatchSize::PerIteration);
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
