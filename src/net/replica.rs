//! The side that follows.

mod events;
mod known;
mod lead;
mod predict;
mod rebuild;
mod receive;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use ability_system::__private::{RebuildActors, ReferToAbilities};
use definition_kit::saved::Writer;
use events::Events;
pub use events::ReplicaEvent;
use known::Known;
use lead::Lead;
use predict::Pending;
pub use predict::{Prediction, RequestError};

use super::channel::Channel;
use super::message::{self, MESSAGE_SIZES, SessionId, ToServer};
use super::request::StandIns;
use super::{Policy, update};
use crate::{ActorEventKind, ActorId, Content, Realm};

/// The state of a replica's connection to its server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has yet to get the server's whole state. What it has, if anything, is from before.
    Connecting,
    /// The server has other content. [`Replica::set_content`] tries again.
    ContentMismatch,
    /// It follows the server.
    Connected,
    /// It has followed the server, and has heard nothing of it for longer than its
    /// [patience](Replica::with_patience). It keeps its state, takes requests, and goes on trying.
    Stale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Ungreeted,
    /// With the fingerprint of the server's content.
    Greeted(u64),
    Following,
    /// It has dropped its state. With the frames until it asks for a new session again.
    Lost(u8),
}

/// A client's copy of what it may see, with its own requests predicted on top.
///
/// In each frame, hand it what has [arrived](Self::receive), [tick](Self::tick) it, and send what
/// [`outgoing`](Self::outgoing) gives. For a server that has restarted, make a new one.
#[derive(Clone, Debug)]
pub struct Replica {
    realm: Realm,
    names: Writer,
    policy: Option<Arc<dyn Policy>>,

    session: SessionId,
    phase: Phase,
    owes_hello: bool,
    silence: Duration,
    patience: Duration,
    channel: Channel,
    known: Known,

    pending: VecDeque<Pending>,
    /// The number in this session of the first that is pending.
    first_pending: u32,
    /// How many of those that are pending have been handed to the channel.
    posted: usize,
    requests_made: u64,
    stand_ins: StandIns,
    /// The actors that predictions have changed, and a rollback must make again.
    ahead: BTreeSet<ActorId>,
    /// Both sides of each trade that the realm was built with. A prediction may have ended it
    /// since, and left the offered piles of a side that is out of sight.
    traders: Vec<(ActorId, ActorId)>,

    lead: Lead,
    events: Events,
}

impl Replica {
    /// A replica that waits for a server with this content.
    pub fn new(content: Content) -> Self {
        Self {
            names: update::dictionary(&content),
            realm: Self::empty_realm(content),
            policy: None,
            session: 0,
            phase: Phase::Ungreeted,
            owes_hello: false,
            silence: Duration::ZERO,
            patience: Duration::from_secs(5),
            channel: Channel::new(*MESSAGE_SIZES.start(), usize::MAX),
            known: Known::default(),
            pending: VecDeque::new(),
            first_pending: 0,
            posted: 0,
            requests_made: 0,
            stand_ins: StandIns::default(),
            ahead: BTreeSet::new(),
            traders: Vec::new(),
            lead: Lead::default(),
            events: Events::default(),
        }
    }

    /// The realm's own events would report every rollback, so none are kept.
    fn empty_realm(content: Content) -> Realm {
        let mut realm = Realm::new(content);
        realm.set_muted_events(ActorEventKind::ALL.iter().copied());
        realm.set_event_limit(0);
        realm
    }

    /// Lets the game allow requests that would otherwise be refused at once.
    #[must_use]
    pub fn with_policy(self, policy: impl Policy) -> Self {
        Self { policy: Some(Arc::new(policy)), ..self }
    }

    /// After how long a silence it is [stale](Status::Stale), which is 5 s by default. After a quarter
    /// of that it asks an idle server for a sign of life.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// How long it has heard nothing of the server, by its own [ticks](Self::tick).
    pub fn silence(&self) -> Duration {
        self.silence
    }

    /// What the client sees, predictions included. It answers queries, observers, attribute views
    /// and previews as the server's realm does.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// The state of its connection to the server.
    pub fn status(&self) -> Status {
        match self.phase {
            Phase::Following if self.silence > self.patience => Status::Stale,
            Phase::Following => Status::Connected,
            Phase::Greeted(content) if content != self.realm.content().fingerprint() => {
                Status::ContentMismatch
            }
            _ => Status::Connecting,
        }
    }

    /// The actors that the client owns.
    pub fn owned(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.known.owned()
    }

    /// The actor that an owner's items grant to on the server, if the client sees both. The
    /// [realm](Self::realm) has no link to a `minimal` actor, since it derives no grants for one.
    pub fn body_of(&self, owner: ActorId) -> Option<ActorId> {
        let body = self.known.actors.get(&owner)?.link()?;
        self.known.actors.contains_key(&body).then_some(body)
    }

    /// How many requests wait for their answers.
    pub fn pending_count(&self) -> usize {
        self.pending.len()
    }

    /// Moves its clock on, so that time left counts down between updates. The cooldowns that the
    /// client's own requests have started end here. Any other effect ends when the server says so.
    /// Each update sets the clock to the server's.
    pub fn tick(&mut self, time: Duration) {
        let system = &mut self.realm.system;
        system.set_clock(system.elapsed().saturating_add(time));
        self.lead.tick(time);
        let before = self.status();
        self.silence = self.silence.saturating_add(time);
        if self.status() != before {
            self.events.push(ReplicaEvent::Stale);
        }
        let ended = self.end_cooldowns();
        self.events.report(&self.realm, &ended);
    }

    /// Takes new content, as the server has by a hot reload, and shakes hands again. Every id that
    /// the game has cached keeps its meaning.
    pub fn set_content(&mut self, content: &Content) -> Result<(), crate::ContentError> {
        let content = content.recompile(self.realm.content().catalog().abilities().vocabulary())?;
        self.names = update::dictionary(&content);
        self.drop_state(content);
        Ok(())
    }

    /// The message to send now, if there is anything to say. Call it once in each frame, since it
    /// counts frames to know when a message is lost.
    pub fn outgoing(&mut self) -> Option<Vec<u8>> {
        let (session, owes_hello) = (self.session, std::mem::take(&mut self.owes_hello));
        Some(message::seal(&match self.phase {
            Phase::Ungreeted => return None,
            Phase::Greeted(_) if owes_hello && !self.channel.has_heard() => {
                ToServer::Hello { session, content: self.realm.content().fingerprint() }
            }
            Phase::Lost(frames) => {
                self.phase = Phase::Lost(frames.checked_sub(1).unwrap_or(15));
                (frames == 0).then_some(ToServer::Restart { session })?
            }
            Phase::Greeted(_) | Phase::Following => {
                self.channel.outbox.begin_turn();
                self.post_requests();
                self.ask_for_a_sign();
                ToServer::Packet(session, self.channel.packet(usize::MAX)?)
            }
        }))
    }

    /// An idle server sends nothing, but it does acknowledge a letter with no request in it.
    fn ask_for_a_sign(&mut self) {
        let outbox = &mut self.channel.outbox;
        if self.phase == Phase::Following
            && self.silence > self.patience / 4
            && outbox.bytes_waiting() == 0
        {
            outbox.post(message::encode(&Vec::<update::SentRequest>::new(), Vec::new()));
        }
    }

    /// Hands the channel the next request, and those after it that fit in the same message.
    fn post_requests(&mut self) {
        if self.posted < self.pending.len() && self.channel.outbox.is_ready() {
            let mut size = 0;
            let requests = Vec::from_iter(self.pending.range(self.posted..).map_while(|pending| {
                let is_first = size == 0;
                size += pending.bytes.len() + 8;
                (is_first || size <= self.channel.segment_size()).then(|| pending.sent())
            }));
            self.posted += requests.len();
            self.channel.outbox.post(message::encode(&requests, Vec::new()));
        }
    }

    /// Takes the events that have happened, in order. Past 65,536 the oldest are dropped.
    pub fn drain_events(&mut self) -> impl Iterator<Item = ReplicaEvent> + '_ {
        self.events.drain()
    }
}

/// What an engine's plugin needs, to do no work for actors that are idle.
#[easy_ext::ext(WatchReplica)]
pub impl Replica {
    /// As for a realm.
    fn take_changed_actors(&mut self) -> Option<Vec<ActorId>> {
        crate::realm::WatchRealm::take_changed_actors(&mut self.realm)
    }
}
