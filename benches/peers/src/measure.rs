//! Timing the contenders of a workload in turns, so that a busy machine slows them all alike.

use std::time::Instant;

use crate::setting::Contender;
use crate::workloads::Workload;

/// Batches before the first that counts. In `tick`, every buff has expired once by then.
const WARM_UP: usize = 10;
const SAMPLES: usize = 51;

pub struct Timings {
    pub workload: &'static Workload,
    /// Each contender's median for one operation.
    pub nanoseconds: Vec<(&'static str, f64)>,
}

impl Timings {
    pub fn of(workload: &'static Workload) -> Self {
        let mut entrants: Vec<_> =
            workload.contenders.iter().map(|&(name, new)| (name, new(), Vec::new())).collect();
        for _ in 0..WARM_UP + SAMPLES {
            let mut first = None;
            for (name, contender, samples) in &mut entrants {
                contender.prepare();
                let start = Instant::now();
                contender.run(workload.batch);
                samples.push(start.elapsed().as_nanos() as f64 / f64::from(workload.batch));

                let outcome = contender.outcome();
                let expected = first.get_or_insert_with(|| outcome.clone());
                assert_eq!(outcome, *expected, "in {}, {name} differs from panoply", workload.name);
            }
        }
        let halfway: Vec<_> = entrants.iter_mut().map(|entrant| entrant.1.halfway()).collect();
        assert!(halfway.iter().all(|it| *it == halfway[0]), "in {}: {halfway:?}", workload.name);

        let medians = entrants.into_iter().map(|(name, _, mut samples)| {
            samples[WARM_UP..].sort_by(f64::total_cmp);
            (name, samples[WARM_UP + SAMPLES / 2])
        });
        Self { workload, nanoseconds: medians.collect() }
    }
}

/// Warms one contender up and runs one batch in [`profiled`], and returns its size and the outcome.
pub fn profile(workload: &Workload, contender: &str) -> Option<(u32, Vec<f64>)> {
    let (_, new) = workload.contenders.iter().find(|entrant| entrant.0 == contender)?;
    let mut contender = new();
    for _ in 0..WARM_UP {
        contender.prepare();
        contender.run(workload.batch);
    }
    contender.prepare();
    Some((profiled(&mut *contender, workload.batch), contender.outcome()))
}

#[inline(never)]
fn profiled(contender: &mut dyn Contender, operations: u32) -> u32 {
    contender.run(operations);
    std::hint::black_box(operations)
}
