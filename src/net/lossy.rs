//! A bad network, in memory.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

/// One direction of a connection that loses, doubles, delays and reorders messages, the same way
/// for the same seed. It starts out perfect.
///
/// ```
/// let mut network = panoply::net::LossyLink::new(7).loss(0.3).duplication(0.1).delay(0..=4);
/// (0..100).for_each(|number| network.send(vec![number]));
/// let arrived: Vec<_> = (0..5).flat_map(|_| network.deliver()).collect();
/// assert!(network.is_empty() && arrived.len() < 100 && !arrived.is_sorted());
/// ```
#[derive(Clone, Debug)]
pub struct LossyLink {
    random: Pcg32,
    loss: f64,
    duplication: f64,
    delay: RangeInclusive<u32>,
    step: u64,
    /// By the step at which they arrive.
    in_flight: BTreeMap<u64, Vec<Vec<u8>>>,
}

impl LossyLink {
    /// A connection that delivers everything, in order, at the next step.
    pub fn new(seed: u64) -> Self {
        let random = Pcg32::seed_from_u64(seed);
        Self {
            random,
            loss: 0.0,
            duplication: 0.0,
            delay: 0..=0,
            step: 0,
            in_flight: BTreeMap::new(),
        }
    }

    /// The chance that a message is lost, from 0 to 1.
    #[must_use]
    pub fn loss(self, loss: f64) -> Self {
        Self { loss, ..self }
    }

    /// The chance that a message that is not lost arrives twice.
    #[must_use]
    pub fn duplication(self, duplication: f64) -> Self {
        Self { duplication, ..self }
    }

    /// By how many steps each message is late. Messages overtake each other if that can differ.
    #[must_use]
    pub fn delay(self, steps: RangeInclusive<u32>) -> Self {
        Self { delay: steps, ..self }
    }

    /// Sends a message.
    pub fn send(&mut self, message: Vec<u8>) {
        if self.happens(self.loss) {
            return;
        }
        if self.happens(self.duplication) {
            self.launch(message.clone());
        }
        self.launch(message);
    }

    /// Takes the messages that arrive in this step, and goes on to the next.
    pub fn deliver(&mut self) -> Vec<Vec<u8>> {
        self.step += 1;
        self.in_flight.remove(&(self.step - 1)).unwrap_or_default()
    }

    /// Whether nothing is on its way.
    pub fn is_empty(&self) -> bool {
        self.in_flight.is_empty()
    }

    fn happens(&mut self, chance: f64) -> bool {
        f64::from(self.random.next_u32()) < chance * 2f64.powi(32)
    }

    fn launch(&mut self, message: Vec<u8>) {
        let (least, most) = (u64::from(*self.delay.start()), u64::from(*self.delay.end()));
        let delay = least + self.random.next_u64() % (most.saturating_sub(least) + 1);
        self.in_flight.entry(self.step + delay).or_default().push(message);
    }
}
