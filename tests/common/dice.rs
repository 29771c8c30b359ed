//! Turns one number into many choices.

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) struct Dice(Pcg32);

impl Dice {
    pub(crate) fn new(roll: u64) -> Self {
        Self(Pcg32::seed_from_u64(roll))
    }

    pub(crate) fn roll(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.roll() % bound as u64) as usize
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub(crate) fn pick_any<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        // It rolls even with nothing to choose, so that later choices stay the same.
        choices.get(self.below(choices.len().max(1))).cloned()
    }

    /// One of `fx0`, `fx1` and so on, for the prefix `fx`.
    pub(crate) fn name(&mut self, prefix: &str, count: usize) -> String {
        format!("{prefix}{}", self.below(count))
    }
}
