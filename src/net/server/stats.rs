//! How each connection is doing.

use std::time::Duration;

use super::{ClientId, Server};

/// How a client's connection is doing. The first two are means over recent messages.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// How long a message takes there and back, on the realm's clock, once that has been measured.
    /// It counts whole updates, so it is never less than one.
    pub round_trip: Option<Duration>,
    /// The share of messages that had to be sent again, from 0 to 1.
    pub loss: f64,
    /// The bytes that it has been sent since it connected.
    pub bytes_sent: u64,
    /// The bytes that have come from it since it connected.
    pub bytes_received: u64,
    /// The bytes that are written for it, and are not yet known to have arrived.
    pub bytes_waiting: usize,
    /// The actors whose changes have yet to be written, because of its budget or a slow link.
    pub actors_waiting: usize,
}

/// The mean time between updates, over those in which the realm's clock has run.
#[derive(Debug, Default)]
pub(super) struct UpdateRate {
    last: Option<Duration>,
    mean: Duration,
    counted: u32,
    /// The updates since the clock last ran. A few are a game that updates faster than it ticks, and
    /// many are a pause.
    standing: u32,
}

impl UpdateRate {
    pub(super) fn note(&mut self, now: Duration) {
        let gap = now.saturating_sub(self.last.replace(now).unwrap_or(now));
        self.standing = if gap.is_zero() { self.standing.saturating_add(1) } else { 0 };
        if self.standing <= 8 && (self.counted > 0 || !gap.is_zero()) {
            self.counted = 64.min(self.counted + 1);
            self.mean = self.mean - self.mean / self.counted + gap / self.counted;
        }
    }
}

impl Server {
    /// How a connected client's connection is doing.
    pub fn stats(&self, client: ClientId) -> Option<ClientStats> {
        let client = self.clients.get(&client)?;
        let outbox = &client.session.channel.outbox;
        let in_time = |updates: f64| {
            Duration::try_from_secs_f64(self.rate.mean.as_secs_f64() * updates)
                .unwrap_or(Duration::MAX)
        };
        Some(ClientStats {
            round_trip: outbox.pace.round_trip().map(in_time),
            loss: outbox.pace.loss(),
            bytes_sent: client.bytes_sent,
            bytes_received: client.bytes_received,
            bytes_waiting: outbox.bytes_waiting(),
            actors_waiting: client.session.backlog.actors_waiting(),
        })
    }
}
