//! What one client owns and sees.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::session::Session;
use crate::net::message::MESSAGE_SIZES;
use crate::net::rights::Rights;
use crate::{ActorId, ContainerId, ContainerName, Ground, Realm, actor_of, owner_of};

/// How far a container is open to a client that does not own it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// It sees what is inside, and can buy and sell if that is a shop.
    Look,
    /// It can also put in and take out: a chest.
    Use,
}

#[derive(Debug)]
pub(super) struct Client {
    pub(super) owned: BTreeSet<ActorId>,
    /// The actors that it is limited to seeing, or `None` for all.
    interest: Option<BTreeSet<ActorId>>,
    pub(super) opened: FxHashMap<ActorId, BTreeMap<ContainerName, Access>>,
    /// What lies on the ground and is open to it, as of the last update. Unlike an opened container,
    /// this brings no actor into sight.
    pub(super) grounds: FxHashMap<ActorId, ContainerName>,
    pub(super) news: News,
    pub(super) budget: usize,
    pub(super) bytes_sent: u64,
    pub(super) bytes_received: u64,
    pub(super) session: Session,
}

/// How a client's rights have changed since the last update.
#[derive(Debug, Default)]
pub(super) struct News {
    pub(super) actors: BTreeSet<ActorId>,
    /// It has begun or ceased to see all.
    pub(super) of_all: bool,
    pub(super) of_owned: bool,
}

impl Client {
    pub(super) fn new(session: Session) -> Self {
        let (owned, interest, opened, grounds, news) = Default::default();
        Self {
            owned,
            interest,
            opened,
            grounds,
            news,
            budget: 0,
            bytes_sent: 0,
            bytes_received: 0,
            session,
        }
    }

    /// The actors that it can act on, which are sent first.
    pub(super) fn own_and_opened(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.owned.iter().chain(self.opened.keys()).copied()
    }

    /// The actors that it sees, some perhaps twice, unless it sees all.
    pub(super) fn sight(&self) -> Option<impl Iterator<Item = ActorId> + '_> {
        Some(self.interest.as_ref()?.iter().copied().chain(self.own_and_opened()))
    }

    /// The containers of an actor that are open to it. If one comes twice, the first counts.
    pub(super) fn accesses(
        &self,
        actor: ActorId,
    ) -> impl Iterator<Item = (ContainerName, Access)> + '_ {
        let ground =
            self.grounds.get(&actor).filter(|_| self.sees(actor)).map(|&name| (name, Access::Use));
        ground
            .into_iter()
            .chain(self.opened.get(&actor).into_iter().flatten().map(|(&name, &it)| (name, it)))
    }

    /// Works out whether an actor is open to it as ground, and returns whether that is news.
    pub(super) fn judge_ground(&mut self, realm: &Realm, actor: ActorId) -> bool {
        let is_open =
            |it: &&Ground| it.is_open_to_all() || self.owned.iter().any(|&own| it.is_open_to(own));
        let first = |_| realm.inventory().containers(owner_of(actor)).next()?.id().owner_and_name();
        match realm.ground(actor).filter(is_open).and_then(first) {
            Some((_, name)) => self.grounds.insert(actor, name).is_none(),
            None => self.grounds.remove(&actor).is_some(),
        }
    }

    /// Closes the ground that it has lost with an actor, without waiting for the next update.
    pub(super) fn close_lost_grounds(&mut self, realm: &Realm) {
        if self.news.of_owned {
            for actor in Vec::from_iter(self.grounds.keys().copied()) {
                if self.judge_ground(realm, actor) {
                    self.news.actors.insert(actor);
                }
            }
        }
    }

    /// Drops its rights to an actor that is gone. After a load, another may get the same id.
    pub(super) fn forget(&mut self, actor: ActorId) {
        self.news.of_owned |= self.owned.remove(&actor);
        self.opened.remove(&actor);
        self.grounds.remove(&actor);
        self.interest.iter_mut().for_each(|interest| _ = interest.remove(&actor));
    }

    /// Every actor that its rights name.
    pub(super) fn named(&self) -> Vec<ActorId> {
        self.own_and_opened().chain(self.interest.iter().flatten().copied()).collect()
    }
}

impl Rights for Client {
    fn owns(&self, actor: ActorId) -> bool {
        self.owned.contains(&actor)
    }

    fn sees(&self, actor: ActorId) -> bool {
        let is_of_interest =
            self.interest.as_ref().is_none_or(|interest| interest.contains(&actor));
        is_of_interest || self.owns(actor) || self.opened.contains_key(&actor)
    }

    fn access(&self, actor: ActorId, container: ContainerName) -> Option<Access> {
        self.accesses(actor).find(|it| it.0 == container).map(|it| it.1)
    }
}

/// What one client owns and sees. A change reaches it with the next update.
#[derive(Debug)]
pub struct ClientMut<'a>(pub(super) &'a mut Client);

impl ClientMut<'_> {
    fn changed(&mut self, actor: ActorId, has_changed: bool) -> &mut Self {
        self.0.news.actors.extend(has_changed.then_some(actor));
        self
    }

    /// The most bytes that it is sent in an update, and at least 128. If more has changed, its own
    /// actors go first, and the others take turns.
    pub fn budget(&mut self, bytes_per_update: usize) -> &mut Self {
        self.0.budget = bytes_per_update.max(*MESSAGE_SIZES.start());
        self
    }

    /// Makes the client an owner of an actor. Several clients can own the same one.
    pub fn own(&mut self, actor: ActorId) -> &mut Self {
        let is_new = self.0.owned.insert(actor);
        self.0.news.of_owned |= is_new;
        self.changed(actor, is_new)
    }

    /// Takes an actor away from it.
    pub fn disown(&mut self, actor: ActorId) -> &mut Self {
        let was_owned = self.0.owned.remove(&actor);
        self.0.news.of_owned |= was_owned;
        self.changed(actor, was_owned)
    }

    /// Limits what it sees to these actors, its own, and those with a container open to it.
    pub fn see_only(&mut self, actors: impl IntoIterator<Item = ActorId>) -> &mut Self {
        self.set_interest(Some(actors.into_iter().collect()))
    }

    /// It sees every actor.
    pub fn see_all(&mut self) -> &mut Self {
        self.set_interest(None)
    }

    fn set_interest(&mut self, interest: Option<BTreeSet<ActorId>>) -> &mut Self {
        let concerned: Vec<ActorId> = match (&self.0.interest, &interest) {
            (Some(old), Some(new)) => old.symmetric_difference(new).copied().collect(),
            _ => Vec::new(),
        };
        self.0.news.of_all |= self.0.interest.is_some() != interest.is_some();
        let before: Vec<bool> = concerned.iter().map(|&actor| self.0.sees(actor)).collect();
        self.0.interest = interest;
        for (actor, saw) in concerned.into_iter().zip(before) {
            let sees = self.0.sees(actor);
            self.changed(actor, sees != saw);
        }
        self
    }

    /// Opens one of an actor's own containers to the client. That includes the containers inside
    /// it, unless they replicate to `none`. Naming an item's container does nothing, because that
    /// is seen whenever the item is.
    pub fn open(&mut self, container: ContainerId, access: Access) -> &mut Self {
        let Some((owner, name)) = container.owner_and_name() else { return self };
        let before = self.0.opened.entry(actor_of(owner)).or_default().insert(name, access);
        self.changed(actor_of(owner), before != Some(access))
    }

    /// Closes a container that was opened to it.
    pub fn close(&mut self, container: ContainerId) -> &mut Self {
        let Some((owner, name)) = container.owner_and_name() else { return self };
        let actor = actor_of(owner);
        let was_open =
            self.0.opened.get_mut(&actor).and_then(|opened| opened.remove(&name)).is_some();
        self.0.opened.retain(|_, opened| !opened.is_empty());
        self.changed(actor, was_open)
    }
}
