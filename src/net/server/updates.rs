//! What the server sends.

use std::mem;

use ability_system::__private::Mentioned;
use definition_kit::saved::Writer;

use super::backlog::Extent;
use super::client::Client;
use super::compose::Composer;
use super::published::{Published, sight};
use super::session::Stage;
use super::{ClientId, Server};
use crate::net::message::{self, ToClient};
use crate::net::rights::Rights;
use crate::net::update::Parting;
use crate::{ActorId, Ground, ItemId, Realm, actor_of};

impl Server {
    /// Looks at what has changed in the realm, and gives the messages to send. A client may get
    /// several, within its [budget](super::ClientMut::budget). One that has everything gets none.
    ///
    /// Messages may be lost, doubled or overtaken, but each must arrive whole or not at all.
    pub fn update(&mut self, realm: &Realm) -> Vec<(ClientId, Vec<u8>)> {
        self.follow(realm);
        self.rate.note(realm.system().elapsed());
        self.published.advance(realm, &mut self.names, self.clients.values());
        let mut messages = Vec::new();
        for (&id, client) in &mut self.clients {
            let mut turn =
                Turn { realm, published: &self.published, names: &mut self.names, id, client };
            turn.note_changes();
            turn.send(self.content, &mut messages);
        }
        self.published.news = Default::default();
        messages
    }
}

fn parting(realm: &Realm, actor: ActorId) -> Parting {
    if realm.actor(actor).is_ok() { Parting::OutOfSight } else { Parting::Despawned }
}

/// One client's share of an update.
struct Turn<'a> {
    realm: &'a Realm,
    published: &'a Published,
    names: &'a mut Writer,
    id: ClientId,
    client: &'a mut Client,
}

impl Turn<'_> {
    fn note_changes(&mut self) {
        self.note_grounds();
        if self.client.session.stage == Stage::Following {
            self.note_happenings();
            self.note_rights();
            self.note_actors();
        }
        self.client.news = Default::default();
        let despawned =
            self.published.news.dropped.iter().filter(|&&it| self.realm.actor(it).is_err());
        despawned.for_each(|&actor| self.client.forget(actor));
    }

    fn note_grounds(&mut self) {
        let Self { realm, published, client, .. } = self;
        let reviews_all = client.news.of_owned || client.session.stage == Stage::Joining;
        let all = reviews_all.then(|| realm.grounds().map(Ground::actor)).into_iter().flatten();
        let new =
            published.news.changed.iter().copied().filter(|&actor| realm.ground(actor).is_some());
        for actor in all.chain(new) {
            if client.judge_ground(realm, actor) && client.session.backlog.has(actor) {
                client.news.actors.insert(actor);
            }
        }
    }

    fn note_happenings(&mut self) {
        let (client, published, catalog) =
            (&mut *self.client, self.published, self.realm.system().catalog());
        for (cause, happening) in &published.news.happenings {
            let actor = happening.actor();
            let sees = |actor| client.sees(actor) && published.actors.contains_key(&actor);
            // An owner is told even of an item that a shot has used up.
            let is_named = |it| match (it, sight(self.realm, it)) {
                (Mentioned::Actor(actor), _) => sees(actor),
                (_, Some(sight)) => sight.includes(client),
                (Mentioned::Object(item), None) => {
                    client.owns(actor) && self.realm.inventory().item(ItemId::new(item)).is_none()
                }
            };
            if (sees(actor) || client.sees(actor) && client.session.backlog.has(actor))
                && let Some(sent) =
                    happening.for_client(catalog, self.names, client.owns(actor), is_named)
            {
                let cause = cause.filter(|cause| cause.0 == self.id).map(|cause| cause.1);
                client.session.backlog.add_happening(cause, sent, published.stamp);
            }
        }
    }

    fn note_rights(&mut self) {
        let (client, published, now) = (&mut *self.client, self.published, self.published.stamp);
        let mut news = mem::take(&mut client.news);
        if news.of_all {
            let actors = published.actors.keys().chain(&published.news.dropped).copied();
            news.actors
                .extend(actors.filter(|&it| client.sees(it) != client.session.backlog.has(it)));
        }
        for actor in news.actors {
            // A client is sent an owner's link only while it sees the linked body, and the id of a
            // source only while it sees the source.
            let feeding = self.realm.links().owners(actor).iter().map(|&owner| actor_of(owner));
            let naming = published.naming(actor).map(|other| (other, Extent::State));
            for (actor, extent) in feeding.chain([actor]).map(|it| (it, Extent::All)).chain(naming)
            {
                if client.sees(actor) && published.actors.contains_key(&actor) {
                    client.session.backlog.add(actor, extent, now);
                } else {
                    client.session.backlog.remove(actor, parting(self.realm, actor));
                }
            }
        }
    }

    fn note_actors(&mut self) {
        let (client, news, now) = (&mut *self.client, &self.published.news, self.published.stamp);
        for &actor in &news.changed {
            if client.sees(actor) {
                client.session.backlog.add(actor, Extent::Changes, now);
            }
        }
        let backlog = &mut client.session.backlog;
        news.dropped.iter().for_each(|&actor| backlog.remove(actor, parting(self.realm, actor)));
        news.ties.iter().for_each(|&(a, b)| backlog.tie(a, b, now));
        news.departures.iter().for_each(|&departure| backlog.tie_item(departure, now));
        if news.has_unknown_ties {
            backlog.tie_all();
        }
    }

    fn send(&mut self, content: u64, messages: &mut Vec<(ClientId, Vec<u8>)>) {
        let (session, now, first) =
            (&mut self.client.session, self.published.stamp, messages.len());
        (session.messages_since_update, session.requests_since_update) = (0, 0);
        match session.stage {
            Stage::Greeting { sent, due } if due <= now => {
                // A client that does not answer is greeted less and less often.
                let due = now + (1 << (sent / 64).min(6));
                session.stage = Stage::Greeting { sent: sent.saturating_add(1), due };
                let (session, message_size) = (session.id, session.message_size);
                let greeting = ToClient::Greeting { session, content, message_size };
                messages.push((self.id, message::seal(&greeting)));
            }
            Stage::Greeting { .. } => {}
            Stage::Joining | Stage::Following => self.spend_budget(messages),
        }
        self.client.bytes_sent += messages[first..].iter().map(|it| it.1.len() as u64).sum::<u64>();
    }

    fn spend_budget(&mut self, messages: &mut Vec<(ClientId, Vec<u8>)>) {
        /// With less room than this, changes are better left to gather.
        const LEAST_ROOM: usize = 128;
        let channel = &mut self.client.session.channel;
        channel.outbox.begin_turn();
        // A lost segment may be from before the budget was lowered.
        let mut room = self.client.budget.max(channel.size_of_repeat());
        loop {
            let session = &mut self.client.session;
            if room >= LEAST_ROOM && session.has_news() && session.channel.outbox.is_ready() {
                self.write_update(room);
            }
            let session = &mut self.client.session;
            let Some(packet) = session.channel.packet(room) else { return };
            let message = message::seal(&ToClient::Packet(session.id, packet));
            room = room.saturating_sub(message.len());
            messages.push((self.id, message));
        }
    }

    fn write_update(&mut self, room: usize) {
        let Self { realm, published, names, client, .. } = self;
        let mut backlog = mem::take(&mut client.session.backlog);
        let is_first = mem::replace(&mut client.session.stage, Stage::Following) == Stage::Joining;
        if is_first {
            let seen = published.actors.keys().filter(|&&actor| client.sees(actor));
            seen.for_each(|&actor| backlog.add(actor, Extent::All, published.stamp));
            backlog.tie_all();
        }
        let room = room.min(client.session.channel.outbox.pace.window());
        let mut update =
            Composer { realm, published, client, backlog: &mut backlog, names }.update(room);
        update.verdicts = mem::take(&mut client.session.verdicts);
        client.session.backlog = backlog;
        if is_first || !update.is_empty() {
            client.session.channel.outbox.post(update.pack());
        }
    }
}
