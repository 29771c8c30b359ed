//! Copies in which to try something out.
//!
//! Nothing says in advance whom a change will reach. So it is tried on a copy of the actors that it
//! names, and tried again with any others that the rules have looked for.

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorId};
use inventory_core::__private::Follow;
use inventory_core::{Operation, OwnerId, Transaction};

use crate::__private::OwnersIn;
use crate::{GearSource, LinkedInventory, actor_of, owner_of};

/// What is known so far to be needed in a copy.
pub(crate) struct Fork<'a> {
    linked: &'a LinkedInventory,
    system: &'a AbilitySystem,
    owners: Vec<OwnerId>,
    actors: Vec<ActorId>,
}

impl<'a> Fork<'a> {
    /// Starts with these owners, their actors, and whomever those are using an ability on. A
    /// behavior may reach for its target's items, and never look for the actor.
    pub(crate) fn of(
        linked: &'a LinkedInventory,
        system: &'a AbilitySystem,
        owners: Vec<OwnerId>,
    ) -> Self {
        let named =
            owners.iter().flat_map(|&it| linked.links.actor(it).into_iter().chain([actor_of(it)]));
        let mut actors =
            Vec::from_iter(named.clone().chain(named.flat_map(|it| system.targets_of(it))));
        actors.sort_unstable();
        actors.dedup();
        Self { linked, system, owners, actors }
    }

    /// Does `work` on copies, until one has had all that the work looked for. Returns that one.
    pub(crate) fn try_out<R>(
        mut self,
        mut work: impl FnMut(&mut LinkedInventory, &mut AbilitySystem) -> R,
    ) -> (R, LinkedInventory, AbilitySystem) {
        loop {
            let (mut linked, mut system) = self.copy();
            let result = work(&mut linked, &mut system);
            if !self.widen(&system) {
                return (result, linked, system);
            }
        }
    }

    /// Adds the actors that a copy has looked for in vain, and returns whether there were any.
    pub(crate) fn widen(&mut self, copy: &AbilitySystem) -> bool {
        self.system.widen(&mut self.actors, copy)
    }

    /// A copy of the actors, of the named owners, and of all owners that feed those actors.
    pub(crate) fn copy(&self) -> (LinkedInventory, AbilitySystem) {
        let (real, system) = (self.linked, self.system.fork(&self.actors));
        let mut owners = self.owners.clone();
        owners.extend(system.actors().flat_map(|actor| real.links.owners(actor.id())));
        let mut linked = LinkedInventory::around(
            real.inventory.fork(owners.iter().copied()),
            real.catalog.clone(),
        );
        linked.ledger = real.ledger.fork(system.actors().map(|actor| actor.id()));
        (linked.trades, linked.is_replica) = (real.trades.fork(&owners), real.is_replica);
        for owner in owners {
            linked.links.set(owner, real.links.actor(owner));
            linked.grounds.extend(real.ground(actor_of(owner)).map(|it| (it.actor(), it.clone())));
        }
        (linked, system)
    }
}

/// A copy of all that a transaction would reach, as it is now. Each of those actors comes with its own
/// items, its trading partner and the items behind its effects, so that it can be described.
pub fn excerpt_for(
    real: &LinkedInventory,
    system: &AbilitySystem,
    transaction: &Transaction,
) -> (LinkedInventory, AbilitySystem) {
    // The try may end without one of these, as it does once it has emptied a heap on the ground.
    let mut owners = real.owners_in(transaction);
    let (_, linked, tried) = Fork::of(real, system, owners.clone())
        .try_out(|linked, system| linked.commit(system, transaction));
    owners.extend(linked.inventory.owners());
    // These count even if they lack the container, so that the refusal is the same.
    let containers = transaction.operations().iter().flat_map(Operation::containers);
    owners.extend(containers.filter_map(|it| Some(it.id()?.owner_and_name()?.0)));
    for actor in tried.actors().filter_map(|it| system.actor(it.id()).ok()) {
        let (own, objects) = (owner_of(actor.id()), actor.effects().map(|it| it.source_object()));
        let givers = objects.filter_map(|it| real.inventory.item(GearSource::of(it?).item()?));
        owners.extend(givers.map(|it| it.owner()).chain([own]).chain(real.trades.partner(own)));
    }
    Fork::of(real, system, owners).copy()
}
