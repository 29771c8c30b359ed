//! Putting segments together again.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use super::{Receipt, SPAN, Segment};
use crate::net::MessageError;

/// What a letter or a segment counts for beside its bytes, so that empty ones are limited too.
const UPKEEP: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Inbox {
    missing: u64,
    /// Segments that have come before their turn, each with whether it ends a letter.
    early: BTreeMap<u64, (Vec<u8>, bool)>,
    unfinished: Vec<u8>,
    letters: VecDeque<Vec<u8>>,
    /// The sizes of the early segments, and of the letters.
    held_early: usize,
    held_letters: usize,
    most_held: usize,
    latest_sending: u64,
    pub(super) owes_receipt: bool,
}

impl Inbox {
    pub(super) fn new(most_held: usize) -> Self {
        Self { most_held, ..Self::default() }
    }

    /// A segment for which there is no room is passed over, and so is sent again.
    pub(super) fn take(&mut self, segment: &Segment<'_>) -> Result<(), MessageError> {
        let Segment { number, sending, ends_letter, bytes } = *segment;
        if number.saturating_sub(self.missing) >= SPAN {
            return Err(MessageError::Malformed);
        }
        if number == self.missing && self.unfinished.len() + bytes.len() > self.most_held {
            return Err(MessageError::TooLarge);
        }
        let held = if number == self.missing { self.held_letters } else { self.held_early };
        if number >= self.missing && !self.early.contains_key(&number) {
            if held > self.most_held {
                return Ok(());
            }
            self.held_early += bytes.len() + UPKEEP;
            self.early.insert(number, (bytes.into(), ends_letter));
        }
        (self.latest_sending, self.owes_receipt) = (self.latest_sending.max(sending), true);

        while let Some((bytes, ends_letter)) = self.early.remove(&self.missing) {
            self.missing += 1;
            self.held_early -= bytes.len() + UPKEEP;
            self.unfinished.extend(bytes);
            if ends_letter {
                self.held_letters += self.unfinished.len() + UPKEEP;
                self.letters.push_back(mem::take(&mut self.unfinished));
            }
        }
        Ok(())
    }

    pub(super) fn read(&mut self) -> Option<Vec<u8>> {
        self.letters.pop_front().inspect(|letter| self.held_letters -= letter.len() + UPKEEP)
    }

    pub(super) fn has_heard(&self) -> bool {
        self.latest_sending > 0
    }

    /// A receipt whose bits take at most `room` bytes.
    pub(super) fn receipt(&mut self, room: usize) -> Receipt {
        let mut later = Vec::new();
        let bits = self.early.keys().map(|number| (number - self.missing - 1) as usize);
        for bit in bits.take_while(|bit| bit / 8 < room) {
            later.resize(bit / 8 + 1, 0);
            later[bit / 8] |= 1 << (bit % 8);
        }
        self.owes_receipt = false;
        Receipt { missing: self.missing, later, latest_sending: self.latest_sending }
    }
}
