//! Seeded chance, which both stores draw from.

use oorandom::Rand32;
use rand_core::SeedableRng;

/// A PCG32 generator. The same seed gives the same numbers on every platform.
#[derive(Clone, Debug, PartialEq)]
pub struct Random(Rand32);

impl Random {
    /// The generator at the start of a seed's numbers.
    pub fn new(seed: u64) -> Self {
        Self::seed_from_u64(seed)
    }

    /// The generator that had this [state](Self::state).
    pub fn resume(state: (u64, u64)) -> Self {
        Self(Rand32::from_state(state))
    }

    /// All that a save must hold of it.
    pub fn state(&self) -> (u64, u64) {
        self.0.state()
    }

    fn bits(&mut self) -> u64 {
        u64::from(self.0.rand_u32()) | u64::from(self.0.rand_u32()) << 32
    }

    /// A number that is at least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A whole number from `low` to `high`, each as likely. If they are equal, nothing is drawn.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let span = high.abs_diff(low);
        if span == 0 {
            return low;
        }
        loop {
            let offset = self.bits() >> span.leading_zeros();
            if offset <= span {
                return low.wrapping_add_unsigned(offset);
            }
        }
    }

    /// What [`weighted`](Self::weighted) chooses by.
    pub fn running_totals(weights: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
        weights.scan(0.0, |total, weight| {
            *total += weight;
            Some(*total)
        })
    }

    /// A position among running totals of weights, each as likely as its own weight makes it. With
    /// no weights it is 0.
    pub fn weighted(&mut self, totals: &[f64]) -> usize {
        let [earlier @ .., total] = totals else { return 0 };
        if earlier.is_empty() {
            return 0;
        }
        let point = self.fraction() * total;
        earlier.partition_point(|&so_far| so_far <= point)
    }
}

/// The trait spreads a small seed over all 16 bytes, so that similar seeds give unrelated numbers.
impl SeedableRng for Random {
    type Seed = [u8; 16];

    fn from_seed(seed: Self::Seed) -> Self {
        let seed = u128::from_le_bytes(seed);
        Self(Rand32::new_inc(seed as u64, (seed >> 65) as u64))
    }
}
