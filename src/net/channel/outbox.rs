//! Cutting a letter into segments, and sending those again that are lost.

use std::collections::VecDeque;

use super::pace::{Pace, Turn};
use super::{Receipt, SPAN, Segment};
use crate::net::MessageError;

/// A smaller segment is not worth a message, unless it ends a letter.
const LEAST_SEGMENT: usize = 64;

/// After so many probes with no answer, the wait for each next one doubles.
const PATIENCE: u32 = 6;
const LONGEST_WAIT: Turn = 128;

#[derive(Clone, Debug)]
pub(in crate::net) struct Outbox {
    /// What has yet to be cut from the last letter.
    uncut: VecDeque<u8>,
    /// The segments from the oldest that may not have arrived, whose number is `first`.
    flying: VecDeque<Flight>,
    first: u64,
    bytes_flying: usize,
    sendings: u64,
    latest_arrived: u64,
    now: Turn,
    /// When something was last sent, or known to have arrived.
    last_stir: Turn,
    probes: u32,
    pub(in crate::net) pace: Pace,
}

#[derive(Clone, Debug, Default)]
struct Flight {
    bytes: Vec<u8>,
    ends_letter: bool,
    sending: u64,
    sent_at: Turn,
    has_arrived: bool,
}

impl Outbox {
    pub(super) fn new(message_size: usize) -> Self {
        Self {
            uncut: VecDeque::new(),
            flying: VecDeque::new(),
            first: 0,
            bytes_flying: 0,
            sendings: 0,
            latest_arrived: 0,
            now: 0,
            last_stir: 0,
            probes: 0,
            pace: Pace::new(message_size),
        }
    }

    pub(in crate::net) fn begin_turn(&mut self) {
        self.now += 1;
        self.pace.begin_turn(self.now);
    }

    /// Whether a new letter would start on its way at once. One that is written later says more for
    /// fewer bytes, so none is written before then.
    pub(in crate::net) fn is_ready(&mut self) -> bool {
        self.uncut.is_empty() && self.may_cut()
    }

    /// The outbox must be [ready](Self::is_ready), and the letter not empty.
    pub(in crate::net) fn post(&mut self, letter: Vec<u8>) {
        self.uncut = letter.into();
    }

    /// The bytes that have not been sent, or are not known to have arrived.
    pub(in crate::net) fn bytes_waiting(&self) -> usize {
        self.uncut.len() + self.bytes_flying
    }

    fn may_cut(&mut self) -> bool {
        (self.flying.len() as u64) < SPAN && self.pace.allows(self.bytes_flying)
    }

    pub(super) fn take_receipt(&mut self, receipt: &Receipt) -> Result<(), MessageError> {
        let cut = self.first + self.flying.len() as u64;
        if receipt.missing > cut || receipt.latest_sending > self.sendings {
            return Err(MessageError::Malformed);
        }
        // The other side is there again, so the next probe need not wait long.
        self.probes = self.probes.min(PATIENCE);
        for (flight, number) in self.flying.iter_mut().zip(self.first..) {
            if flight.sending == receipt.latest_sending && flight.sending > self.latest_arrived {
                self.pace.note_round_trip(self.now - flight.sent_at + 1);
            }
            if !flight.has_arrived && receipt.covers(number) {
                self.bytes_flying -= std::mem::take(&mut flight.bytes).len();
                (flight.has_arrived, self.last_stir, self.probes) = (true, self.now, 0);
            }
        }
        self.latest_arrived = self.latest_arrived.max(receipt.latest_sending);
        while self.flying.pop_front_if(|flight| flight.has_arrived).is_some() {
            self.first += 1;
        }
        Ok(())
    }

    /// A segment is lost if it is overdue and a later one has arrived. So on a link that keeps order
    /// and loses nothing, none ever is, however long it queues.
    fn first_lost(&self) -> Option<usize> {
        let overdue = self.pace.overdue();
        self.flying.iter().position(|flight| {
            !flight.has_arrived
                && flight.sending < self.latest_arrived
                && self.now - flight.sent_at >= overdue
        })
    }

    /// After a silence the oldest segment is sent again, and its receipt tells of the others.
    fn probe(&self) -> Option<usize> {
        let overdue = self.pace.overdue();
        let wait = (overdue << self.probes.saturating_sub(PATIENCE).min(7)).min(LONGEST_WAIT);
        (!self.flying.is_empty() && self.now - self.last_stir >= wait.max(overdue)).then_some(0)
    }

    pub(super) fn size_of_repeat(&self) -> Option<usize> {
        self.first_lost().or_else(|| self.probe()).map(|at| self.flying[at].bytes.len())
    }

    pub(super) fn next_segment(&mut self, room: usize) -> Option<Segment<'_>> {
        let lost = self.first_lost();
        let at = match lost.or_else(|| self.probe()) {
            Some(at) if self.flying[at].bytes.len() > room => return None,
            Some(at) => {
                self.probes = self.probes.saturating_add(lost.is_none().into());
                at
            }
            None => self.cut(room)?,
        };
        let flight = &mut self.flying[at];
        self.pace.note_sending(flight.sending > 0);
        self.sendings += 1;
        (flight.sending, flight.sent_at, self.last_stir) = (self.sendings, self.now, self.now);
        let Flight { sending, ends_letter, ref bytes, .. } = *flight;
        Some(Segment { number: self.first + at as u64, sending, ends_letter, bytes })
    }

    fn cut(&mut self, room: usize) -> Option<usize> {
        let size = room.min(self.uncut.len());
        let ends_letter = size == self.uncut.len();
        if size == 0 || size < LEAST_SEGMENT && !ends_letter || !self.may_cut() {
            return None;
        }
        let bytes = self.uncut.drain(..size).collect();
        self.uncut.shrink_to(if ends_letter { 0 } else { usize::MAX });
        self.bytes_flying += size;
        self.flying.push_back(Flight { bytes, ends_letter, ..Flight::default() });
        Some(self.flying.len() - 1)
    }
}

impl Receipt {
    fn covers(&self, number: u64) -> bool {
        let is_set = |bit: u64| {
            self.later.get(bit as usize / 8).is_some_and(|bits| bits >> (bit % 8) & 1 == 1)
        };
        number < self.missing || number > self.missing && is_set(number - self.missing - 1)
    }
}
