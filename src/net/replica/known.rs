//! The parts that the server has confirmed. A replica's realm is always made from these.

use std::collections::{BTreeMap, BTreeSet};

use ability_system::__private::{ActorPart, ActorPartKey};
use inventory_core::__private::SavedContainer;
use inventory_gas::__private::SavedTrade;

use crate::net::Access;
use crate::net::rights::Rights;
use crate::net::update::{Part, PartKey};
use crate::{ActorId, ContainerId, ContainerName, ItemId, actor_of};

#[derive(Clone, Debug, Default)]
pub(super) struct KnownActor {
    pub(super) is_owned: bool,
    pub(super) opened: BTreeMap<ContainerName, Access>,
    pub(super) parts: BTreeMap<PartKey, Part>,
    /// The version that its belongings had in the realm, as they were built from the parts. While
    /// the realm still has that, they need not be built again.
    pub(super) built: Option<u64>,
}

impl KnownActor {
    /// Its parts but for its belongings.
    pub(super) fn state(&self) -> impl Iterator<Item = &ActorPart> {
        self.parts
            .values()
            .map_while(|part| if let Part::Actor(part) = part { Some(part) } else { None })
    }

    /// Takes in changed parts. `is_whole_state` says that they replace all but its belongings.
    pub(super) fn learn(&mut self, is_whole_state: bool, removed: &[PartKey], parts: Vec<Part>) {
        let header = |this: &Self| {
            this.state().next().filter(|it| it.key() == ActorPartKey::HEADER).cloned()
        };
        let old_header = header(self);
        if is_whole_state {
            self.parts = self.parts.split_off(&PartKey::Link);
        }
        let has_new_belongings = removed.iter().any(|key| *key >= PartKey::Link)
            || parts.iter().any(|part| !matches!(part, Part::Actor(_)));
        removed.iter().for_each(|key| _ = self.parts.remove(key));
        self.parts.extend(parts.into_iter().map(|part| (part.key(), part)));
        // With another header, items may grant that did not before.
        if has_new_belongings || header(self) != old_header {
            self.built = None;
        }
    }

    /// The actor that its items grant to. A client is told if it owns this one or sees that.
    pub(super) fn link(&self) -> Option<ActorId> {
        if let Some(Part::Link(actor)) = self.parts.get(&PartKey::Link) {
            Some(*actor)
        } else {
            None
        }
    }

    /// Its trade, and what the other side offers. A client is told if it owns this one.
    pub(super) fn trade(&self) -> Option<(&SavedTrade, &[SavedContainer])> {
        if let Some(Part::Trade(trade, offered)) = self.parts.get(&PartKey::Trade) {
            Some((trade, offered))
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

    /// Whether a pile has left a container to which the client has not lost its right.
    pub(super) fn has_lost(&self, item: ItemId, container: ContainerId) -> bool {
        let Some((owner, name)) = container.owner_and_name() else { return false };
        self.actors.get(&actor_of(owner)).is_none_or(|actor| {
            actor.opened.get(&name) == Some(&Access::Use)
                && !actor.parts.contains_key(&PartKey::Item(item))
        })
    }

    /// Both sides of each trade of the client's own actors.
    pub(super) fn traders(&self) -> impl Iterator<Item = (ActorId, ActorId)> + '_ {
        let trades = self.owned().filter_map(|actor| self.actors.get(&actor)?.trade());
        trades.map(|(trade, _)| trade.owners().map(actor_of).into())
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

    fn access(&self, actor: ActorId, container: ContainerName) -> Option<Access> {
        self.actors.get(&actor)?.opened.get(&container).copied()
    }
}
