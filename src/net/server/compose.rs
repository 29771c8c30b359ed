//! Writing one update for one client.

use definition_kit::saved::Writer;

use super::backlog::{Backlog, Extent, Knot, Wait};
use super::client::{Access, Client};
use super::published::{Actor, Published, Stamp, Viewers};
use crate::net::rights::Rights;
use crate::net::update::{ActorUpdate, PartKey, Replaces, Standing, Update};
use crate::{ActorId, Realm};

pub(super) struct Composer<'a, 'c> {
    pub(super) realm: &'c Realm,
    pub(super) published: &'a Published,
    pub(super) client: &'c Client,
    pub(super) backlog: &'c mut Backlog,
    pub(super) names: &'c mut Writer,
}

impl<'a> Composer<'a, '_> {
    /// An update of about `room` bytes. It has all of the client's own actors, and then those that
    /// have waited longest. These get a quarter of the room whatever the own ones take, and their
    /// events get up to half as much again.
    pub(super) fn update(mut self, room: usize) -> Update<'a> {
        let mut actors = Vec::new();
        let mut first = self.client.own_and_opened().collect();
        self.backlog.untie_gone(&mut first);
        let own = self.write_with_ties(first, &mut actors);
        let mut room = room.saturating_sub(own).max(room / 4).max(1);
        let for_events = room.div_ceil(2);
        while let Some(next) = self.backlog.longest_waiting()
            && (room > 0 || self.backlog.is_all_tied())
        {
            room = room.saturating_sub(self.write_with_ties(vec![next], &mut actors));
        }
        actors.sort_unstable_by_key(|update| update.actor);
        let goes_first = |it| self.client.owns(it) || self.client.opened.contains_key(&it);
        let (gone, happenings) =
            self.backlog.finish(self.published.stamp, room.max(for_events), goes_first);
        let elapsed = self.realm.system().elapsed().as_nanos() as u64;
        Update { elapsed, gone, actors, verdicts: Vec::new(), happenings }
    }

    /// Writes some actors and all that is tied to them, and returns the size of their parts.
    fn write_with_ties(&mut self, mut due: Vec<ActorId>, into: &mut Vec<ActorUpdate<'a>>) -> usize {
        let mut size = 0;
        while let Some(id) = due.pop() {
            self.backlog.untie(Knot::Actor(id), &mut due);
            let Some(wait) = self.backlog.take(id, self.published.stamp) else { continue };
            let update = self.actor(id, &self.published.actors[&id], wait, &mut due);
            if wait.extent > Extent::Changes
                || !update.parts.is_empty()
                || !update.removed.is_empty()
            {
                size += 4 + update.parts.iter().map(|part| part.len() + 1).sum::<usize>();
                into.push(update);
            }
        }
        size
    }

    fn actor(
        &mut self,
        id: ActorId,
        actor: &'a Actor,
        Wait { since, extent }: Wait,
        tied: &mut Vec<ActorId>,
    ) -> ActorUpdate<'a> {
        let (client, is_owned) = (self.client, self.client.owns(id));
        let reaches = |viewers: &Viewers| {
            viewers.reach.includes(client, id, is_owned)
                && viewers.named.is_none_or(|named| named.includes(client))
        };
        let sees_body = is_owned || actor.link().is_some_and(|body| client.sees(body));
        let replaces = match extent {
            Extent::Changes => Replaces::SameKeys,
            Extent::State => Replaces::State,
            Extent::All => Replaces::All(self.standing(id)),
        };
        let mut update =
            ActorUpdate { actor: id, replaces, removed: Vec::new(), parts: Vec::new() };
        let mut last_put = None;
        for (parts, is_whole) in
            [(&actor.state, extent >= Extent::State), (&actor.belongings, extent == Extent::All)]
        {
            let is_news = |changed: Stamp| is_whole || changed >= since;
            let entries = is_news(parts.changed).then_some(&parts.entries).into_iter().flatten();
            for ((key, _), entry) in
                entries.filter(|((_, viewers), entry)| is_news(entry.changed) && reaches(viewers))
            {
                // The entries of one key lie together, and a part that is sent needs no removal.
                match entry.bytes.as_ref().filter(|_| sees_body || *key != PartKey::Link) {
                    Some(bytes) => {
                        update.removed.pop_if(|removed| removed == key);
                        update.parts.push(bytes);
                        last_put = Some(key);
                        match *key {
                            PartKey::Item(item) => self.backlog.untie(Knot::Item(item), tied),
                            PartKey::Trade => {
                                // The offered piles are put among those that the client has.
                                tied.extend(self.realm.trade(id).map(|it| it.partner().actor()));
                                self.backlog.untie(Knot::AnyItem, tied);
                            }
                            _ => {}
                        }
                    }
                    None if is_whole
                        || last_put == Some(key)
                        || update.removed.last() == Some(key) => {}
                    None => update.removed.push(key.clone()),
                }
            }
        }
        update
    }

    fn standing(&mut self, id: ActorId) -> Standing {
        let names = self.realm.inventory().catalog().container_names();
        let opened = self
            .client
            .accesses(id)
            .map(|(name, it)| (self.names.name(names, name), it == Access::Use));
        Standing { is_owned: self.client.owns(id), opened: opened.collect() }
    }
}
