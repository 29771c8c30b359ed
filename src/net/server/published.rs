//! The actors that clients see, as they were at the last update: every part, encoded once, with
//! when it last changed.
//!
//! A client's update is then just the parts that it may see and that are newer than what it was
//! sent, so the server keeps no copy of what any client has.

use std::collections::{BTreeMap, BTreeSet};

use ability_system::__private::{ActorParts, Happening, Happenings, Mentioned};
use definition_kit::__private::Bookmark;
use definition_kit::saved::Writer;
use inventory_core::__private::{Follow, SaveItems, SavedHolder};
use inventory_gas::__private::{SendGround, SendTrades};

use super::ClientId;
use super::client::Client;
use super::reach::{Audience, Reach, Sight};
use crate::net::message;
use crate::net::rights::visibility;
use crate::net::update::{Part, PartKey};
use crate::{
    ActorId, ActorView, ContainerId, ItemId, OwnerId, Realm, Visibility, actor_of, owner_of,
};

/// Counts a server's updates, from 1.
pub(super) type Stamp = u64;

/// For how many updates removals and events are remembered. An actor that has waited longer is sent
/// whole.
pub(super) const MEMORY: Stamp = 512;

/// Who sees a part. This is in the part's key, so a part whose viewers change is removed under the
/// old key and added under the new. A client thus hears only of changes that it may see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Viewers {
    pub(super) reach: Reach,
    /// For a part that names another actor or an item, a client must see that too.
    pub(super) named: Option<Sight>,
}

impl From<Reach> for Viewers {
    fn from(reach: Reach) -> Self {
        Self { reach, named: None }
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    /// `None` once it is removed.
    pub(super) bytes: Option<Box<[u8]>>,
    pub(super) changed: Stamp,
    /// The update in which it was first put.
    born: Stamp,
    seen: Stamp,
}

/// The parts that come from one of the stores.
#[derive(Debug, Default)]
pub(super) struct Parts {
    pub(super) entries: BTreeMap<(PartKey, Viewers), Entry>,
    pub(super) changed: Stamp,
    /// The store's version when they were taken.
    version: Option<(u64, Option<ActorId>)>,
}

impl Parts {
    fn put(&mut self, viewers: Viewers, part: &Part, now: Stamp, scratch: &mut Vec<u8>) {
        scratch.clear();
        *scratch = message::encode(part, std::mem::take(scratch));
        let entry = self.entries.entry((part.key(), viewers)).or_insert(Entry {
            bytes: None,
            changed: now,
            born: now,
            seen: now,
        });
        entry.seen = now;
        if entry.bytes.as_deref() != Some(scratch) {
            (entry.bytes, entry.changed, self.changed) = (Some(scratch[..].into()), now, now);
        }
    }

    /// Marks as removed whatever has not been put in this update.
    fn sweep(&mut self, now: Stamp, mut removed: impl FnMut(&PartKey, Stamp)) {
        self.entries.retain(|(key, _), entry| {
            if entry.seen != now && entry.bytes.take().is_some() {
                removed(key, entry.born);
                (entry.changed, self.changed) = (now, now);
            }
            entry.bytes.is_some() || entry.changed + MEMORY > now
        });
    }
}

#[derive(Debug, Default)]
pub(super) struct Actor {
    pub(super) state: Parts,
    pub(super) belongings: Parts,
    /// Whether its state names any of its own items, whose moves change who may be told of them.
    names_own_items: bool,
    /// What else its state names, each with who saw it then. Its own versions do not follow these.
    watched: Vec<(Mentioned, Option<Sight>)>,
    /// The other actors that the viewers of its entries depend on, removed entries included.
    named: Vec<ActorId>,
    seen: Stamp,
}

/// A pile that may have left an actor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Departure {
    pub(super) item: ItemId,
    pub(super) from: ActorId,
    /// The update in which it had come there.
    pub(super) came: Stamp,
}

/// What is new in an update.
#[derive(Debug, Default)]
pub(super) struct News {
    pub(super) changed: Vec<ActorId>,
    /// The actors that have been despawned, or that no client sees any more.
    pub(super) dropped: Vec<ActorId>,
    /// Actors whose changes make sense only together.
    pub(super) ties: Vec<(ActorId, ActorId)>,
    /// There were too many of those to keep.
    pub(super) has_unknown_ties: bool,
    pub(super) departures: Vec<Departure>,
    /// Each with the client and the request that caused it.
    pub(super) happenings: Vec<(Option<(ClientId, u32)>, Happening)>,
}

#[derive(Debug)]
pub(super) struct Published {
    pub(super) stamp: Stamp,
    pub(super) actors: BTreeMap<ActorId, Actor>,
    /// Each actor in some actor's `named`, with that actor.
    naming: BTreeSet<(ActorId, ActorId)>,
    pub(super) news: News,
    happenings: Bookmark,
    dealings: Bookmark,
    scratch: Vec<u8>,
}

impl Actor {
    /// The actor that its items grant to.
    pub(super) fn link(&self) -> Option<ActorId> {
        self.belongings.version?.1
    }

    fn take_state(
        &mut self,
        realm: &Realm,
        actor: ActorView<'_>,
        names: &mut Writer,
        now: Stamp,
        scratch: &mut Vec<u8>,
    ) {
        self.names_own_items = false;
        self.watched.clear();
        actor.parts(names, |visibility, part| {
            let mut viewers = Viewers::from(Reach::from(Audience::from(visibility)));
            if let Some(mentioned) = part.mentioned() {
                viewers.named = sight(realm, mentioned);
                match viewers.named {
                    Some(named) if named.actor == actor.id() => self.names_own_items = true,
                    named => self.watched.push((mentioned, named)),
                }
                if viewers.named.is_none() {
                    return;
                }
            }
            self.state.put(viewers, &Part::Actor(part), now, scratch);
        });
        self.state.sweep(now, |_, _| {});
        let named = self.state.entries.keys().filter_map(|key| Some(key.1.named?.actor));
        self.named = named.filter(|&named| named != actor.id()).collect();
    }

    fn take_belongings(
        &mut self,
        realm: &Realm,
        id: ActorId,
        names: &mut Writer,
        now: Stamp,
        scratch: &mut Vec<u8>,
        departures: &mut Vec<Departure>,
    ) {
        let (inventory, link, parts) = (realm.inventory(), self.link(), &mut self.belongings);
        if let Some(actor) = link {
            parts.put(Reach::from(Audience::Everyone).into(), &Part::Link(actor), now, scratch);
        }
        for mut container in
            inventory.show(owner_of(id), names, &|it| Reach::of_container(it).is_some())
        {
            let view = match &container.of {
                SavedHolder::Item(host) => Some(ContainerId::contents_of(ItemId::new(host.0))),
                SavedHolder::Owner(owner, name) => {
                    inventory.find_container(OwnerId::new(owner.0), names.table().text(name))
                }
            };
            let Some(view) = view.and_then(|id| inventory.container(id)) else { continue };
            let Some(reach) = Reach::of_container(view) else { continue };
            for (pile, item) in view.items().zip(std::mem::take(&mut container.items)) {
                let part = Part::Item(container.of.clone(), item);
                parts.put(reach.of_pile_in(pile).into(), &part, now, scratch);
            }
            parts.put(reach.into(), &Part::Container(container), now, scratch);
        }
        if let Some((trade, other)) =
            realm.linked.show_trade(owner_of(id), names).zip(realm.trade(id).map(|it| it.partner()))
        {
            let piles = other.offers().map(|(pile, _)| pile);
            let offered = inventory.show_apart(owner_of(other.actor()), piles, names, &|it| {
                visibility(it) != Visibility::None
            });
            let part = Part::Trade(trade.into(), offered);
            parts.put(Reach::from(Audience::Owners).into(), &part, now, scratch);
        }
        if let Some(ground) = realm.linked.show_ground(id) {
            parts.put(Reach::from(Audience::Everyone).into(), &Part::Ground(ground), now, scratch);
        }
        parts.sweep(now, |key, came| {
            if let PartKey::Item(item) = *key {
                departures.push(Departure { item, from: id, came });
            }
        });
    }
}

pub(super) fn sight(realm: &Realm, mentioned: Mentioned) -> Option<Sight> {
    match mentioned {
        Mentioned::Actor(actor) => Sight::of_actor(realm, actor),
        Mentioned::Object(item) => Sight::of_item(realm, ItemId::new(item)),
    }
}

impl Published {
    pub(super) fn new(realm: &Realm) -> Self {
        Self {
            stamp: 0,
            actors: BTreeMap::new(),
            naming: BTreeSet::new(),
            news: News::default(),
            happenings: realm.system().happenings().bookmark(),
            dealings: realm.inventory().dealings().bookmark(),
            scratch: Vec::new(),
        }
    }

    /// The actors with a part that names this one, or one of its items.
    pub(super) fn naming(&self, named: ActorId) -> impl Iterator<Item = ActorId> + '_ {
        let pairs = self.naming.range((named, ActorId::from(0))..);
        pairs.take_while(move |pair| pair.0 == named).map(|pair| pair.1)
    }

    /// Takes what has happened since the last call, for the next update.
    pub(super) fn take_happenings(&mut self, realm: &Realm, cause: Option<(ClientId, u32)>) {
        let new = realm.system().happenings().read(&mut self.happenings);
        self.news.happenings.extend(new.map(|happening| (cause, happening.clone())));
    }

    /// Goes on to the next update. Only actors that a client sees are looked at, and only those whose
    /// version has moved are encoded.
    pub(super) fn advance<'a>(
        &mut self,
        realm: &Realm,
        names: &mut Writer,
        clients: impl Iterator<Item = &'a Client> + Clone,
    ) {
        self.take_happenings(realm, None);
        let dealings = realm.inventory().dealings();
        self.news.has_unknown_ties = dealings.has_outrun(&self.dealings);
        let pairs = dealings.read(&mut self.dealings);
        self.news.ties.extend(pairs.map(|&(a, b)| (actor_of(a), actor_of(b))));

        self.stamp += 1;
        if clients.clone().any(|client| client.sight().is_none()) {
            realm.system().actors().for_each(|actor| self.publish(realm, actor, names));
        } else {
            let seen = clients.filter_map(Client::sight).flatten();
            seen.flat_map(|id| realm.actor(id)).for_each(|actor| self.publish(realm, actor, names));
        }
        for (id, actor) in self.actors.extract_if(.., |_, actor| actor.seen != self.stamp) {
            actor.named.iter().for_each(|&named| _ = self.naming.remove(&(named, id)));
            self.news.ties.extend(actor.link().filter(|&body| body != id).map(|body| (id, body)));
            self.news.dropped.push(id);
        }
    }

    fn publish(&mut self, realm: &Realm, actor: ActorView<'_>, names: &mut Writer) {
        let (now, id, scratch, news) = (self.stamp, actor.id(), &mut self.scratch, &mut self.news);
        let published = self.actors.entry(id).or_default();
        if std::mem::replace(&mut published.seen, now) == now {
            return;
        }

        let (old_link, link) = (published.link(), realm.links().actor(owner_of(id)));
        let version = Some((realm.inventory().version(owner_of(id)), link));
        let has_new_belongings =
            std::mem::replace(&mut published.belongings.version, version) != version;
        if has_new_belongings {
            published.take_belongings(realm, id, names, now, scratch, &mut news.departures);
            let bodies = old_link.into_iter().chain(link).filter(|&body| body != id);
            news.ties.extend(bodies.map(|body| (id, body)));
        }

        let version = Some((actor.version(), None));
        if std::mem::replace(&mut published.state.version, version) != version
            || has_new_belongings && published.names_own_items
            || published.watched.iter().any(|&(it, then)| sight(realm, it) != then)
        {
            published.named.iter().for_each(|&named| _ = self.naming.remove(&(named, id)));
            published.take_state(realm, actor, names, now, scratch);
            self.naming.extend(published.named.iter().map(|&named| (named, id)));
        }

        if published.state.changed == now || published.belongings.changed == now {
            news.changed.push(id);
        }
    }
}
