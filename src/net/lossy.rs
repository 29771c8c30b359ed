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
///
/// A stream such as TCP is `LossyLink::new(seed).ordered().bandwidth(bytes)`.
#[derive(Clone, Debug)]
pub struct LossyLink {
    random: Pcg32,
    loss: f64,
    duplication: f64,
    delay: RangeInclusive<u32>,
    bandwidth: Option<u64>,
    is_ordered: bool,
    step: u64,
    /// With a bandwidth: how many bytes the link could have carried by the time that it is free.
    busy_until: u64,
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
            bandwidth: None,
            is_ordered: false,
            step: 0,
            busy_until: 0,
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

    /// How many bytes it carries in a step, at least 1. Messages past that queue, without limit.
    #[must_use]
    pub fn bandwidth(self, bytes_per_step: usize) -> Self {
        Self { bandwidth: Some(bytes_per_step.max(1) as u64), ..self }
    }

    /// No message overtakes another. One that is late holds up those behind it.
    #[must_use]
    pub fn ordered(self) -> Self {
        Self { is_ordered: true, ..self }
    }

    /// Sends a message.
    pub fn send(&mut self, message: Vec<u8>) {
        let departure = self.queue(message.len() as u64);
        if self.happens(self.loss) {
            return;
        }
        if self.happens(self.duplication) {
            self.launch(departure, message.clone());
        }
        self.launch(departure, message);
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

    /// How many bytes are on their way.
    pub fn bytes_in_flight(&self) -> usize {
        self.in_flight.values().flatten().map(Vec::len).sum()
    }

    /// The step in which the last of these bytes leaves.
    fn queue(&mut self, bytes: u64) -> u64 {
        let Some(bandwidth) = self.bandwidth else { return self.step };
        let start = self.busy_until.max(self.step.saturating_mul(bandwidth));
        self.busy_until = start.saturating_add(bytes);
        self.step.max(self.busy_until.saturating_sub(1) / bandwidth)
    }

    fn happens(&mut self, chance: f64) -> bool {
        f64::from(self.random.next_u32()) < chance * 2f64.powi(32)
    }

    fn launch(&mut self, departure: u64, message: Vec<u8>) {
        let (least, most) = (u64::from(*self.delay.start()), u64::from(*self.delay.end()));
        let delay = least + self.random.next_u64() % (most.saturating_sub(least) + 1);
        let ahead = self.in_flight.last_key_value().filter(|_| self.is_ordered);
        let arrival = ahead.map_or(0, |(&step, _)| step).max(departure + delay);
        self.in_flight.entry(arrival).or_default().push(message);
    }
}
