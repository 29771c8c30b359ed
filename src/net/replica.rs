//! The side that follows.

mod known;
mod predict;
mod rebuild;
mod receive;

pub use predict::Prediction;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use ability_system::__private::{Appearance, RebuildActors, ReferToAbilities};
use definition_kit::saved::Writer;
use known::Known;
use predict::Pending;
pub use predict::RequestError;

use super::message::{self, MAX_CLIENT_MESSAGE, SessionId, Stamp, ToServer};
use super::request::StandIns;
use super::{Policy, RequestId};
use crate::{ActorEvent, ActorEventKind, ActorId, Content, ItemId, Realm};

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
}

/// Something that a replica tells the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReplicaEvent {
    /// The server's whole state has come, after a handshake.
    Connected,
    /// An attribute or a tag has changed, a cue is to be shown, or an actor is gone or out of
    /// sight. A prediction raises these at once, and not again when it is confirmed.
    Actor(ActorEvent),
    /// The server has carried a request out.
    #[non_exhaustive]
    Confirmed {
        /// The request.
        request: RequestId,
        /// For each split in it, the id that the new pile had while predicted, and its real one.
        new_piles: Vec<(ItemId, ItemId)>,
    },
    /// The server has refused a request, and its prediction is rolled back.
    #[non_exhaustive]
    Rejected {
        /// The request.
        request: RequestId,
        /// The refusal's name. `interrupted` means that a new handshake began before the answer
        /// came; the state that follows shows whether the request had run.
        reason: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Ungreeted,
    /// With the fingerprint of the server's content.
    Greeted(u64),
    /// With the latest update that it has.
    Following(Stamp),
    /// It has dropped a state that could not be true.
    Lost,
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
    owes_reply: bool,
    known: Known,

    pending: VecDeque<Pending>,
    /// The number in this session of the first that is pending.
    first_pending: u32,
    requests_made: u64,
    stand_ins: StandIns,
    /// The actors that predictions have changed, and a rollback must make again.
    ahead: BTreeSet<ActorId>,

    /// How each actor was last reported.
    shown: BTreeMap<ActorId, Appearance>,
    events: Events,
}

/// The events that wait for the game. The limit keeps a game that never drains them from growing.
#[derive(Clone, Debug, Default)]
struct Events(std::collections::VecDeque<ReplicaEvent>);

impl Events {
    fn push(&mut self, event: ReplicaEvent) {
        if self.0.len() == 65_536 {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }
}

impl Replica {
    /// A replica that waits for a server with this content.
    pub fn new(content: Content) -> Self {
        Self {
            names: message::dictionary(&content),
            realm: Self::empty_realm(content),
            policy: None,
            session: 0,
            phase: Phase::Ungreeted,
            owes_reply: false,
            known: Known::default(),
            pending: VecDeque::new(),
            first_pending: 0,
            requests_made: 0,
            stand_ins: StandIns::default(),
            ahead: BTreeSet::new(),
            shown: BTreeMap::new(),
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

    /// What the client sees, predictions included. It answers queries, observers, attribute views
    /// and previews as the server's realm does.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// The state of its connection to the server.
    pub fn status(&self) -> Status {
        match self.phase {
            Phase::Following(_) => Status::Connected,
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

    /// Moves its clock on, so that time left counts down between updates. No timer runs: an effect
    /// ends when the server says so. Each update sets the clock to the server's.
    pub fn tick(&mut self, time: Duration) {
        let system = &mut self.realm.system;
        system.set_clock(system.elapsed().saturating_add(time));
    }

    /// Takes new content, as the server has by a hot reload, and shakes hands again. Every id that
    /// the game has cached keeps its meaning.
    pub fn set_content(&mut self, content: &Content) -> Result<(), crate::ContentError> {
        let content = content.recompile(self.realm.content().catalog().abilities().vocabulary())?;
        self.names = message::dictionary(&content);
        self.drop_state(content);
        Ok(())
    }

    /// The message to send now, if there is anything to say. Requests go out with every one until
    /// they are answered.
    pub fn outgoing(&mut self) -> Option<Vec<u8>> {
        let (session, owes_reply) = (self.session, std::mem::take(&mut self.owes_reply));
        let message = match self.phase {
            Phase::Greeted(_) if owes_reply => {
                ToServer::Hello { session, content: self.realm.content().fingerprint() }
            }
            Phase::Lost => ToServer::Restart { session },
            Phase::Following(acknowledged) if owes_reply || !self.pending.is_empty() => {
                let mut room = MAX_CLIENT_MESSAGE - 64;
                let requests = self.pending.iter().map_while(|pending| {
                    room = room.checked_sub(pending.bytes.len() + 3)?;
                    Some(&pending.bytes[..])
                });
                ToServer::Progress {
                    session,
                    acknowledged,
                    first: self.first_pending,
                    requests: requests.collect(),
                }
            }
            _ => return None,
        };
        Some(message::seal(&message))
    }

    /// Takes the events that have happened, in order. Past 65,536 the oldest are dropped.
    pub fn drain_events(&mut self) -> impl Iterator<Item = ReplicaEvent> + '_ {
        self.events.0.drain(..)
    }
}
