//! What the link is like, and how many bytes it can hold.
//!
//! That limit, the window, is judged once in each round trip. It doubles while it holds the sender
//! back. It shrinks if messages have begun to queue, which shows as a longer round trip, or if very
//! many are lost. Ordinary loss leaves it alone, as a radio loses messages at any speed.

/// Counts a server's updates, or a client's frames.
pub(super) type Turn = u64;

const FIRST_WINDOW: usize = 32 * 1024;
const LEAST_MESSAGES: usize = 4;

/// When a segment is overdue, before any round trip is known.
const FIRST_OVERDUE: Turn = 16;

/// A round trip may grow by its own length or by this, whichever is more, before that is a queue.
const SLACK: Turn = 6;

/// After so many rounds in which the least window still seems to queue, the way itself is longer.
const ROUNDS_TO_RELEARN: u32 = 8;

#[derive(Clone, Debug)]
pub(in crate::net) struct Pace {
    /// The mean round trip, and the mean distance from that.
    round_trip: Option<(f64, f64)>,
    shortest_trip: Turn,
    loss: f64,
    sendings: u32,
    window: usize,
    least_window: usize,
    round: Round,
    rounds_queued: u32,
}

#[derive(Clone, Debug, Default)]
struct Round {
    began: Turn,
    shortest_trip: Option<Turn>,
    sendings: u32,
    repeats: u32,
    was_held_back: bool,
}

impl Pace {
    pub(super) fn new(message_size: usize) -> Self {
        let least_window = LEAST_MESSAGES * message_size;
        Self {
            round_trip: None,
            shortest_trip: Turn::MAX,
            loss: 0.0,
            sendings: 0,
            window: FIRST_WINDOW.max(least_window),
            least_window,
            round: Round::default(),
            rounds_queued: 0,
        }
    }

    /// In turns, once it has been measured.
    pub(in crate::net) fn round_trip(&self) -> Option<f64> {
        self.round_trip.map(|(mean, _)| mean)
    }

    /// The share of recent sendings that were repeats.
    pub(in crate::net) fn loss(&self) -> f64 {
        self.loss
    }

    pub(in crate::net) fn window(&self) -> usize {
        self.window
    }

    /// How long after it is sent a segment should have been heard of.
    pub(super) fn overdue(&self) -> Turn {
        let overdue = |(mean, spread): (f64, f64)| (mean + (4.0 * spread).max(1.0)).ceil() as Turn;
        self.round_trip.map_or(FIRST_OVERDUE, overdue)
    }

    pub(super) fn allows(&mut self, bytes_flying: usize) -> bool {
        self.round.was_held_back |= bytes_flying >= self.window;
        bytes_flying < self.window
    }

    pub(super) fn note_sending(&mut self, is_repeat: bool) {
        const REMEMBERED: u32 = 256;
        self.sendings = REMEMBERED.min(self.sendings + 1);
        self.loss += (f64::from(is_repeat) - self.loss) / f64::from(self.sendings);
        self.round.sendings = self.round.sendings.saturating_add(1);
        self.round.repeats = self.round.repeats.saturating_add(is_repeat.into());
    }

    /// The weights are those of RFC 6298.
    pub(super) fn note_round_trip(&mut self, turns: Turn) {
        let trip = turns as f64;
        self.round_trip = Some(self.round_trip.map_or((trip, trip / 2.0), |(mean, spread)| {
            (mean + (trip - mean) / 8.0, spread + ((trip - mean).abs() - spread) / 4.0)
        }));
        self.shortest_trip = self.shortest_trip.min(turns);
        self.round.shortest_trip = Some(self.round.shortest_trip.unwrap_or(turns).min(turns));
    }

    pub(super) fn begin_turn(&mut self, now: Turn) {
        let Some(trip) = self.round.shortest_trip.filter(|&trip| now - self.round.began >= trip)
        else {
            return;
        };
        let round = std::mem::replace(&mut self.round, Round { began: now, ..Round::default() });
        let is_queued = trip > self.shortest_trip + self.shortest_trip.max(SLACK);
        let is_flooded = round.sendings >= 16 && round.repeats > round.sendings / 2;
        let is_stuck = is_queued && self.window == self.least_window;
        self.rounds_queued = if is_stuck { self.rounds_queued + 1 } else { 0 };
        if self.rounds_queued == ROUNDS_TO_RELEARN {
            self.shortest_trip = trip;
        } else if is_queued || is_flooded {
            self.window = self.least_window.max(self.window / 3 * 2);
        } else if round.was_held_back {
            self.window = self.window.saturating_mul(2);
        }
    }
}
