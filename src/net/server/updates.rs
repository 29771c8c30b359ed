//! What the server sends.

use std::collections::BTreeSet;

use definition_kit::saved::Writer;

use super::client::{Access, Client, Session};
use super::published::{Actor, Audience, MEMORY, Published, Reach};
use super::{ClientId, Server};
use crate::net::message::{self, ActorUpdate, PartKey, SentCue, Stamp, Standing, ToClient, Update};
use crate::net::rights::Rights;
use crate::{ActorId, Realm, actor_of};

impl Server {
    /// Looks at what has changed in the realm, and gives a message for each client that needs one.
    /// A client that has acknowledged everything gets none.
    ///
    /// Messages may be lost, but each must arrive whole or not at all. A client's first one holds
    /// all that it sees, and is best sent where the transport can split and resend it.
    pub fn update(&mut self, realm: &Realm) -> Vec<(ClientId, Vec<u8>)> {
        self.follow(realm);
        self.published.advance(realm, &mut self.names);
        let (published, now) = (&self.published, self.published.stamp);
        let mut messages = Vec::new();
        for (&id, client) in &mut self.clients {
            for &actor in &published.despawned {
                if client.sees(actor) {
                    client.session.standing_changed.insert(actor, now);
                    client.forget(actor);
                }
            }
            let session = &mut client.session;
            (session.messages_since_update, session.requests_since_update) = (0, 0);
            if session.acknowledged.is_some_and(|stamp| stamp + MEMORY <= now) {
                session.acknowledged = None;
            }
            if session.acknowledged.is_none() {
                // The client will be sent the whole state anyway.
                session.standing_changed.retain(|_, changed| *changed + MEMORY > now);
            }
            if !session.is_due(now) {
                continue;
            }
            let message = if client.session.has_shaken_hands {
                let update =
                    Composer { realm, published, client, id, names: &mut self.names }.update();
                if update.is_empty() {
                    client.session.acknowledge(now);
                    continue;
                }
                message::seal(&ToClient::Update(update))
            } else {
                message::seal(&ToClient::Greeting {
                    session: client.session.id,
                    content: self.content,
                })
            };
            let session = &mut client.session;
            (session.last_sent, session.last_size) = (now, message.len());
            session.unanswered = session.unanswered.saturating_add(1);
            messages.push((id, message));
        }
        messages
    }
}

impl Session {
    /// A client that does not answer is sent less and less often: soon if the messages are large,
    /// and only after a long silence if they are small.
    fn is_due(&self, now: Stamp) -> bool {
        const LARGE: usize = 16 * 1024;
        const PATIENCE: u32 = 64;
        let doublings = match self.unanswered {
            0 => 0,
            unanswered if self.last_size > LARGE => unanswered.saturating_add(2),
            unanswered => unanswered / PATIENCE,
        };
        now >= self.not_before.max(self.last_sent + (1 << doublings.min(6)))
    }
}

impl Update<'_> {
    fn is_empty(&self) -> bool {
        !self.is_whole
            && self.gone.is_empty()
            && self.actors.is_empty()
            && self.verdicts.is_empty()
            && self.cues.is_empty()
    }
}

struct Composer<'a, 'c> {
    realm: &'c Realm,
    published: &'a Published,
    client: &'c Client,
    id: ClientId,
    names: &'c mut Writer,
}

impl<'a> Composer<'a, '_> {
    fn update(mut self) -> Update<'a> {
        let (published, client, session) = (self.published, self.client, &self.client.session);
        let mut update = Update {
            session: session.id,
            stamp: published.stamp,
            elapsed: self.realm.system().elapsed().as_nanos() as u64,
            is_whole: session.acknowledged.is_none(),
            verdicts: session.verdicts.iter().map(|verdict| verdict.1.clone()).collect(),
            cues: self.cues(session.acknowledged.unwrap_or(0).max(session.joined)),
            ..Update::default()
        };
        let Some(since) = session.acknowledged else {
            let seen = published.actors.iter().filter(|&(&id, _)| client.sees(id));
            update.actors = seen.map(|(&id, actor)| self.actor(id, actor, None)).collect();
            return update;
        };

        // A client is sent an owner's link only while it sees the linked body.
        let feeding = session.standing_changed.keys().flat_map(|&id| self.realm.links().owners(id));
        let renewed: BTreeSet<ActorId> = (feeding.map(|&owner| actor_of(owner)))
            .filter(|&owner| client.sees(owner) && published.actors.contains_key(&owner))
            .chain(session.standing_changed.keys().copied())
            .collect();
        let changed = published.changed_since(since).filter(|&id| client.sees(id));
        let concerned: BTreeSet<ActorId> = changed.chain(renewed.iter().copied()).collect();
        for id in concerned {
            let Some(actor) = published.actors.get(&id).filter(|_| client.sees(id)) else {
                update.gone.push(id);
                continue;
            };
            let is_new_to_it = actor.spawned > since || renewed.contains(&id);
            let changes = self.actor(id, actor, (!is_new_to_it).then_some(since));
            if is_new_to_it || !changes.parts.is_empty() || !changes.removed.is_empty() {
                update.actors.push(changes);
            }
        }
        update
    }

    /// What has changed since an update, or else the whole actor.
    fn actor(&mut self, id: ActorId, actor: &'a Actor, since: Option<Stamp>) -> ActorUpdate<'a> {
        let (client, is_owned) = (self.client, self.client.owns(id));
        let reaches = |reach: &Reach| {
            reach.audience >= if is_owned { Audience::Owners } else { Audience::Everyone }
                || reach.container.is_some_and(|name| client.access(id, name).is_some())
        };
        let sees_body = is_owned || actor.link().is_some_and(|body| client.sees(body));
        let is_news = |changed: Stamp| since.is_none_or(|since| changed > since);
        let mut update =
            ActorUpdate { actor: id, standing: None, removed: Vec::new(), parts: Vec::new() };
        let mut last_put = None;
        for parts in
            [&actor.state, &actor.belongings].into_iter().filter(|parts| is_news(parts.changed))
        {
            for ((key, _), entry) in parts
                .entries
                .iter()
                .filter(|((_, reach), entry)| is_news(entry.changed) && reaches(reach))
            {
                // The entries of one key lie together, and a part that is sent needs no removal.
                match entry.bytes.as_ref().filter(|_| sees_body || *key != PartKey::Link) {
                    Some(bytes) => {
                        update.removed.pop_if(|removed| removed == key);
                        update.parts.push(bytes);
                        last_put = Some(key);
                    }
                    None if since.is_none()
                        || last_put == Some(key)
                        || update.removed.last() == Some(key) => {}
                    None => update.removed.push(key.clone()),
                }
            }
        }
        if since.is_none() {
            let opened = client
                .opened
                .get(&id)
                .into_iter()
                .flatten()
                .filter(|entry| *entry.1 == Access::Use);
            let names = self.realm.inventory().catalog().container_names();
            let usable = opened.map(|(&name, _)| self.names.name(names, name)).collect();
            update.standing = Some(Standing { is_owned, usable });
        }
        update
    }

    fn cues(&self, since: Stamp) -> Vec<SentCue> {
        let cues = &self.published.cues;
        let recent = cues.range(cues.partition_point(|cue| cue.stamp <= since)..);
        (recent.filter(|cue| self.client.sees(cue.cue.actor())))
            .map(|cue| SentCue {
                age: self.published.stamp - cue.stamp,
                request: cue.cause.filter(|cause| cause.0 == self.id).map(|cause| cause.1),
                cue: cue.cue.clone(),
            })
            .collect()
    }
}
