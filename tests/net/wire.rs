//! A server and one client, with a link of any kind between them.

use std::time::Duration;

use panoply::net::{ClientId, ClientStats, LossyLink, Replica, ReplicaEvent, Server, Status};
use panoply::{ActorId, Realm};

pub(crate) const TICK: Duration = Duration::from_micros(15_625);
pub(crate) const CLIENT: ClientId = ClientId::new(1);

pub(crate) struct Wire {
    pub(crate) realm: Realm,
    pub(crate) server: Server,
    pub(crate) replica: Replica,
    pub(crate) up: LossyLink,
    pub(crate) down: LossyLink,
    /// The sizes of the messages that the server has sent, by update.
    pub(crate) sent: Vec<Vec<usize>>,
    pub(crate) events: Vec<ReplicaEvent>,
}

impl Wire {
    /// `link` makes each direction from a seed.
    pub(crate) fn new(
        realm: Realm,
        own: ActorId,
        seed: u64,
        link: impl Fn(LossyLink) -> LossyLink,
    ) -> Self {
        let mut server = Server::new(&realm);
        server.connect(CLIENT).own(own);
        let replica = Replica::new(realm.content().clone());
        let [up, down] = [seed, !seed].map(|seed| link(LossyLink::new(seed)));
        Self { realm, server, replica, up, down, sent: Vec::new(), events: Vec::new() }
    }

    /// A frame on both sides, in which time passes.
    pub(crate) fn frame(&mut self) {
        self.server_frame(TICK);
        self.client_frame(TICK);
    }

    pub(crate) fn server_frame(&mut self, time: Duration) {
        for message in self.up.deliver() {
            self.server.receive(&mut self.realm, CLIENT, &message).unwrap();
        }
        self.realm.tick(time).unwrap();
        self.realm.drain_events().for_each(drop);
        let messages = self.server.update(&self.realm);
        self.sent.push(messages.iter().map(|(_, message)| message.len()).collect());
        messages.into_iter().for_each(|(_, message)| self.down.send(message));
    }

    pub(crate) fn client_frame(&mut self, time: Duration) {
        self.replica.outgoing().into_iter().for_each(|message| self.up.send(message));
        self.replica.tick(time);
        self.down.deliver().iter().for_each(|message| self.replica.receive(message).unwrap());
        self.events.extend(self.replica.drain_events());
    }

    /// Plays until the client has everything, with the clock standing still, and gives the frames
    /// that this took.
    pub(crate) fn settle(&mut self) -> usize {
        let is_settled = |_: &usize| {
            self.server_frame(Duration::ZERO);
            self.client_frame(Duration::ZERO);
            self.server.is_up_to_date(CLIENT) && self.replica.pending_count() == 0
        };
        let frames = (1..5_000).find(is_settled).expect("the client never caught up");
        assert_eq!(self.replica.status(), Status::Connected);
        frames
    }

    /// Settles, and forgets what has been sent and raised so far.
    pub(crate) fn joined(mut self) -> Self {
        self.settle();
        (self.sent, self.events) = Default::default();
        self
    }

    pub(crate) fn bytes_sent(&self) -> usize {
        self.sent.iter().flatten().sum()
    }

    pub(crate) fn stats(&self) -> ClientStats {
        self.server.stats(CLIENT).unwrap()
    }

    pub(crate) fn rejections(&self) -> usize {
        self.events.iter().filter(|it| matches!(it, ReplicaEvent::Rejected { .. })).count()
    }
}
