//! The part of a client's state that starts over at each handshake. All of it is bounded, however
//! long the client is silent.

use std::collections::VecDeque;

use super::backlog::Backlog;
use super::published::Stamp;
use super::requests::Admitted;
use crate::net::channel::Channel;
use crate::net::message::{MAX_CLIENT_MESSAGE, SessionId};
use crate::net::request::StandIns;
use crate::net::update::{SentRequest, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// With how many greetings it has been sent, and the update in which the next is due.
    Greeting {
        sent: u32,
        due: Stamp,
    },
    /// It has shaken hands, and the next update holds all that it sees.
    Joining,
    Following,
}

#[derive(Debug)]
pub(super) struct Session {
    pub(super) id: SessionId,
    pub(super) stage: Stage,
    /// The update before which it was not greeted.
    pub(super) began: Stamp,
    pub(super) message_size: usize,
    pub(super) channel: Channel,
    pub(super) backlog: Backlog,

    /// Those of the last letter that have yet to run. `None` stands for a letter that is malformed.
    pub(super) requests: VecDeque<Option<SentRequest>>,
    pub(super) next_request: u32,
    /// The request that runs next, once it has been read and judged.
    pub(super) admitted: Option<Admitted>,
    pub(super) verdicts: Vec<Verdict>,
    pub(super) stand_ins: StandIns,
    pub(super) messages_since_update: u32,
    pub(super) requests_since_update: u32,
}

impl Session {
    pub(super) fn new(id: SessionId, message_size: usize) -> Self {
        Self {
            id,
            stage: Stage::Greeting { sent: 0, due: 0 },
            began: 0,
            message_size,
            channel: Channel::new(message_size, MAX_CLIENT_MESSAGE),
            backlog: Backlog::default(),
            requests: VecDeque::new(),
            next_request: 0,
            admitted: None,
            verdicts: Vec::new(),
            stand_ins: StandIns::default(),
            messages_since_update: 0,
            requests_since_update: 0,
        }
    }

    /// Whether there is anything to write in an update.
    pub(super) fn has_news(&self) -> bool {
        self.stage != Stage::Following || !self.backlog.is_empty() || !self.verdicts.is_empty()
    }

    pub(super) fn is_up_to_date(&self) -> bool {
        !self.has_news() && self.channel.outbox.bytes_waiting() == 0
    }
}
