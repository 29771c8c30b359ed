//! The parts that the server has confirmed. A replica's realm is always made from these.

use std::collections::{BTreeMap, BTreeSet};

use crate::net::message::{Part, PartKey};
use crate::net::rights::Rights;
use crate::{ActorId, ContainerId, ContainerName, actor_of};

#[derive(Clone, Debug, Default)]
pub(super) struct KnownActor {
    pub(super) is_owned: bool,
    pub(super) usable: Vec<ContainerName>,
    pub(super) parts: BTreeMap<PartKey, Part>,
}

impl KnownActor {
    /// The actor that its items grant to. A client is told if it owns this one or sees that.
    pub(super) fn link(&self) -> Option<ActorId> {
        if let Some(Part::Link(actor)) = self.parts.get(&PartKey::Link) {
            Some(*actor)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Known {
    pub(super) actors: BTreeMap<ActorId, KnownActor>,
    /// The owned ones among `actors`, listed apart so that finding them needs no search.
    owned: BTreeSet<ActorId>,
}

impl Known {
    pub(super) fn owned(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.owned.iter().copied()
    }

    pub(super) fn insert(&mut self, id: ActorId, actor: KnownActor) {
        self.remove(id);
        self.owned.extend(actor.is_owned.then_some(id));
        self.actors.insert(id, actor);
    }

    pub(super) fn remove(&mut self, id: ActorId) {
        self.owned.remove(&id);
        self.actors.remove(&id);
    }

    /// The links between the client's own actors.
    pub(super) fn links(&self) -> impl Iterator<Item = (ActorId, ActorId)> + '_ {
        let links =
            self.owned().filter_map(|owner| Some((owner, self.actors.get(&owner)?.link()?)));
        links.filter(|&(_, actor)| self.owns(actor))
    }
}

impl Rights for Known {
    fn owns(&self, actor: ActorId) -> bool {
        self.owned.contains(&actor)
    }

    fn sees(&self, actor: ActorId) -> bool {
        self.actors.contains_key(&actor)
    }

    fn is_open_to_use(&self, container: ContainerId) -> bool {
        let Some((owner, name)) = container.owner_and_name() else { return false };
        self.actors.get(&actor_of(owner)).is_some_and(|actor| actor.usable.contains(&name))
    }
}
