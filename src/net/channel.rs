//! Carries letters of any size, each once and in order, in small messages that may be lost.
//!
//! A letter is cut into numbered segments. Each message holds at most one, and says which of the
//! other side's have come. A segment is sent again only if it seems lost, so a link that is slow or
//! long costs no more bytes than a good one. Time is counted in turns, which are a server's updates
//! or a client's frames.

mod inbox;
mod outbox;
mod pace;

use inbox::Inbox;
use outbox::Outbox;
use serde::{Deserialize, Serialize};

use super::MessageError;

/// How far past the first that is missing a segment's number can be.
const SPAN: u64 = 256;

/// The bytes that a message needs beside its segment's, while its numbers are under 2^42.
const OVERHEAD: usize = 42;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Packet<'a> {
    receipt: Receipt,
    #[serde(borrow)]
    segment: Option<Segment<'a>>,
}

/// What has come from the other side.
#[derive(Debug, Serialize, Deserialize)]
struct Receipt {
    /// The first segment that is missing.
    missing: u64,
    /// A bit for each one after that, as far as the message has room.
    later: Vec<u8>,
    latest_sending: u64,
}

#[derive(Debug, Serialize, Deserialize)]
struct Segment<'a> {
    number: u64,
    /// Counts from 1, and is higher each time that a segment is sent, even the same one.
    sending: u64,
    ends_letter: bool,
    bytes: &'a [u8],
}

/// One side of a connection.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    inbox: Inbox,
    pub(super) outbox: Outbox,
    message_size: usize,
}

impl Channel {
    /// It takes in no more once `most_held` bytes wait to be read.
    pub(super) fn new(message_size: usize, most_held: usize) -> Self {
        Self { inbox: Inbox::new(most_held), outbox: Outbox::new(message_size), message_size }
    }

    pub(super) fn receive(&mut self, packet: Packet<'_>) -> Result<(), MessageError> {
        self.outbox.take_receipt(&packet.receipt)?;
        packet.segment.map_or(Ok(()), |segment| self.inbox.take(&segment))
    }

    /// The next letter that has come whole.
    pub(super) fn read(&mut self) -> Option<Vec<u8>> {
        self.inbox.read()
    }

    /// Whether a segment has come, even if it is not the first.
    pub(super) fn has_heard(&self) -> bool {
        self.inbox.has_heard()
    }

    /// The size of a letter that needs just one message.
    pub(super) fn segment_size(&self) -> usize {
        self.message_size - OVERHEAD
    }

    /// What to send next, if anything, in a message of at most `room` bytes.
    pub(super) fn packet(&mut self, room: usize) -> Option<Packet<'_>> {
        let room = room.min(self.message_size).checked_sub(OVERHEAD)?;
        let segment = self.outbox.next_segment(room);
        let room = room - segment.as_ref().map_or(0, |segment| segment.bytes.len());
        (segment.is_some() || self.inbox.owes_receipt)
            .then(|| Packet { receipt: self.inbox.receipt(room), segment })
    }

    /// The size of the message that has to be sent next, if it is for a lost segment.
    pub(super) fn size_of_repeat(&self) -> usize {
        self.outbox.size_of_repeat().map_or(0, |size| size + OVERHEAD)
    }
}
