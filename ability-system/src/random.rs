//! Seeded chance.

use oorandom::Rand32;
use rand_core::SeedableRng;

/// A PCG32 generator. The same seed gives the same numbers on every platform.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Random(pub(crate) Rand32);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self::seed_from_u64(seed)
    }

    /// A number that is at least 0 and less than 1.
    pub(crate) fn next(&mut self) -> f64 {
        let bits = u64::from(self.0.rand_u32()) | u64::from(self.0.rand_u32()) << 32;
        (bits >> 11) as f64 / (1u64 << 53) as f64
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
