//! Which owner feeds which actor.

use ability_system::ActorId;
use inventory_core::OwnerId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The owner of an actor's own containers.
#[inline]
pub fn owner_of(actor: ActorId) -> OwnerId {
    OwnerId::new(actor.into())
}

/// The actor whose own containers an owner has: the inverse of [`owner_of`].
#[inline]
pub fn actor_of(owner: OwnerId) -> ActorId {
    owner.get().into()
}

/// An owner is linked to at most one actor, and an actor may be fed by several owners.
///
/// A game's container rules and capacity providers find this in their
/// [`Context`](inventory_core::Context), beside the `AbilitySystem`.
#[derive(Clone, Debug, Default)]
pub struct Links {
    actors: FxHashMap<OwnerId, ActorId>,
    /// Each list is sorted.
    owners: FxHashMap<ActorId, SmallVec<[OwnerId; 2]>>,
}

impl Links {
    /// The actor that an owner's items grant to.
    #[inline]
    pub fn actor(&self, owner: OwnerId) -> Option<ActorId> {
        self.actors.get(&owner).copied()
    }

    /// The owners whose items grant to an actor, lowest first.
    #[inline]
    pub fn owners(&self, actor: ActorId) -> &[OwnerId] {
        self.owners.get(&actor).map_or(&[], |owners| owners)
    }

    /// Every link, lowest owner first.
    pub fn iter(&self) -> impl Iterator<Item = (OwnerId, ActorId)> + use<> {
        let mut links: Vec<_> = self.actors.iter().map(|(&owner, &actor)| (owner, actor)).collect();
        links.sort_unstable();
        links.into_iter()
    }

    /// Unlinks all of an actor's owners, and returns them, lowest first.
    pub(crate) fn cut_off(&mut self, actor: ActorId) -> SmallVec<[OwnerId; 2]> {
        let owners = self.owners.remove(&actor).unwrap_or_default();
        owners.iter().for_each(|owner| _ = self.actors.remove(owner));
        owners
    }

    pub(crate) fn set(&mut self, owner: OwnerId, actor: Option<ActorId>) {
        if let Some(old) = self.actors.remove(&owner)
            && let Some(owners) = self.owners.get_mut(&old)
        {
            owners.remove(owners.partition_point(|&other| other < owner));
            if owners.is_empty() {
                self.owners.remove(&old);
            }
        }
        if let Some(actor) = actor {
            self.actors.insert(owner, actor);
            let owners = self.owners.entry(actor).or_default();
            owners.insert(owners.partition_point(|&other| other < owner), owner);
        }
    }
}
