//! What the server keeps for one client. None of it grows with how long the client is silent.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::published::Published;
use crate::net::message::{SessionId, Stamp, Verdict};
use crate::net::request::StandIns;
use crate::net::rights::Rights;
use crate::{ActorId, ContainerId, ContainerName, actor_of};

/// How far a container is open to a client that does not own it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// It sees what is inside: a vendor.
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
    pub(super) session: Session,
}

/// The part of a client's state that is reset at each handshake.
#[derive(Debug, Default)]
pub(super) struct Session {
    pub(super) id: SessionId,
    pub(super) has_shaken_hands: bool,
    /// An update whose state the client is known to have.
    pub(super) acknowledged: Option<Stamp>,
    /// The update at which it joined. Earlier cues are not sent to it.
    pub(super) joined: Stamp,
    /// The actors to which its rights have changed, each with the update in which they did.
    pub(super) standing_changed: BTreeMap<ActorId, Stamp>,

    /// It is sent nothing before this update.
    pub(super) not_before: Stamp,
    pub(super) last_sent: Stamp,
    pub(super) last_size: usize,
    /// How many messages it has been sent since it last acknowledged anything.
    pub(super) unanswered: u32,

    pub(super) next_request: u32,
    /// Each answer is kept until the client acknowledges the first update that had it.
    pub(super) verdicts: VecDeque<(Stamp, Verdict)>,
    pub(super) stand_ins: StandIns,
    pub(super) messages_since_update: u32,
    pub(super) requests_since_update: u32,
}

impl Session {
    pub(super) fn new(id: SessionId) -> Self {
        Self { id, ..Self::default() }
    }

    pub(super) fn acknowledge(&mut self, stamp: Stamp) {
        if self.acknowledged < Some(stamp) {
            (self.acknowledged, self.unanswered) = (Some(stamp), 0);
            self.standing_changed.retain(|_, changed| *changed > stamp);
            self.verdicts.retain(|verdict| verdict.0 > stamp);
        }
    }
}

impl Client {
    pub(super) fn new(session: Session) -> Self {
        Self { owned: BTreeSet::new(), interest: None, opened: FxHashMap::default(), session }
    }

    /// Drops its rights to an actor that is gone. After a load, another may get the same id.
    pub(super) fn forget(&mut self, actor: ActorId) {
        self.owned.remove(&actor);
        self.opened.remove(&actor);
        self.interest.iter_mut().for_each(|interest| _ = interest.remove(&actor));
    }

    /// Every actor that its rights name.
    pub(super) fn named(&self) -> Vec<ActorId> {
        self.owned
            .iter()
            .chain(self.opened.keys())
            .chain(self.interest.iter().flatten())
            .copied()
            .collect()
    }

    pub(super) fn access(&self, actor: ActorId, container: ContainerName) -> Option<Access> {
        self.opened.get(&actor)?.get(&container).copied()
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

    fn is_open_to_use(&self, container: ContainerId) -> bool {
        container
            .owner_and_name()
            .is_some_and(|(owner, name)| self.access(actor_of(owner), name) == Some(Access::Use))
    }
}

/// What one client owns and sees. A change reaches it with the next update.
#[derive(Debug)]
pub struct ClientMut<'a> {
    pub(super) client: &'a mut Client,
    pub(super) published: &'a Published,
}

impl ClientMut<'_> {
    fn changed(&mut self, actor: ActorId, has_changed: bool) -> &mut Self {
        if has_changed {
            self.client.session.standing_changed.insert(actor, self.published.stamp + 1);
        }
        self
    }

    /// Makes the client an owner of an actor. Several clients can own the same one.
    pub fn own(&mut self, actor: ActorId) -> &mut Self {
        let is_new = self.client.owned.insert(actor);
        self.changed(actor, is_new)
    }

    /// Takes an actor away from it.
    pub fn disown(&mut self, actor: ActorId) -> &mut Self {
        let was_owned = self.client.owned.remove(&actor);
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
        let concerned: Vec<ActorId> = match (&self.client.interest, &interest) {
            (Some(old), Some(new)) => old.symmetric_difference(new).copied().collect(),
            (None, None) => Vec::new(),
            _ => self.published.ids().collect(),
        };
        let before: Vec<bool> = concerned.iter().map(|&actor| self.client.sees(actor)).collect();
        self.client.interest = interest;
        for (actor, saw) in concerned.into_iter().zip(before) {
            let sees = self.client.sees(actor);
            self.changed(actor, sees != saw);
        }
        self
    }

    /// Opens one of an actor's own containers to the client. That includes the containers inside
    /// it, unless they replicate to `none`. Naming an item's container does nothing, because that
    /// is seen whenever the item is.
    pub fn open(&mut self, container: ContainerId, access: Access) -> &mut Self {
        let Some((owner, name)) = container.owner_and_name() else { return self };
        let before = self.client.opened.entry(actor_of(owner)).or_default().insert(name, access);
        self.changed(actor_of(owner), before != Some(access))
    }

    /// Closes a container that was opened to it.
    pub fn close(&mut self, container: ContainerId) -> &mut Self {
        let Some((owner, name)) = container.owner_and_name() else { return self };
        let actor = actor_of(owner);
        let was_open =
            self.client.opened.get_mut(&actor).and_then(|opened| opened.remove(&name)).is_some();
        self.client.opened.retain(|_, opened| !opened.is_empty());
        self.changed(actor, was_open)
    }
}
