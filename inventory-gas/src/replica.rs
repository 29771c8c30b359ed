//! Both stores on a replica.

use ability_system::__private::{RebuildActors, ReceivedActor};
use ability_system::{AbilitySystem, ActorId};
use definition_kit::__private::NewInconsistent;
use definition_kit::saved::Inconsistent;
use inventory_core::__private::{Belongings, Follow, Install};
use inventory_core::{ItemId, OwnerId};

use crate::{LinkedInventory, owner_of};

/// How a replica takes in the server's actors and items.
#[easy_ext::ext(RebuildGear)]
pub impl LinkedInventory {
    /// For a replica: drops an actor and its containers, with no consequences. Whatever is linked
    /// to or from it must be dropped too.
    fn drop_received(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        self.drop_received_state(system, actor);
        self.end_trade(owner_of(actor));
        self.grounds.remove(&actor);
        self.change(system, |inventory, _| drop(inventory.remove_owner(owner_of(actor))));
        self.links.set(owner_of(actor), None);
        self.told_links.set(owner_of(actor), None);
    }

    /// For a replica: drops an actor, and keeps its containers, links and trade. The next rebuild
    /// derives again just what granted to it, so other piles cost nothing.
    fn drop_received_state(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        system.drop_received(actor);
        let fed = self.ledger.actors.remove(&actor).unwrap_or_default();
        fed.items.iter().for_each(|&item| _ = self.ledger.close(item));
        fed.asking.iter().for_each(|item| _ = self.ledger.asking.remove(item));
        fed.containers.iter().for_each(|container| _ = self.ledger.weights.remove(container));
        self.inventory
            .mark(&Vec::from_iter(fed.items.into_iter().chain(fed.asking)), &fed.containers);
    }

    /// For a replica: adds actors and containers as the server has them. Grants are derived only
    /// over `links`, and capacities stay as they were sent.
    fn rebuild(
        &mut self,
        system: &mut AbilitySystem,
        actors: Vec<ReceivedActor>,
        belongings: &Belongings,
        links: impl IntoIterator<Item = (OwnerId, ActorId)>,
    ) -> Result<(), Inconsistent> {
        let installed = self.change(system, |inventory, _| inventory.install(belongings));
        installed.map_err(|error| Inconsistent::new(error.to_string()))?;
        let links = Vec::from_iter(links);
        links.iter().for_each(|&(owner, actor)| self.links.set(owner, Some(actor)));
        (self.is_rebuilding, self.is_replica) = (true, true);
        let rebuilt = system.rebuild(actors, self);
        self.is_rebuilding = false;
        let wearers = links.iter().filter_map(|&(_, actor)| system.actor(actor).ok());
        wearers.for_each(|actor| self.find_hidden_tags(actor));
        rebuilt
    }

    /// For a replica: notes whom an owner's items are for, without deriving grants.
    fn tell_link(&mut self, owner: OwnerId, actor: ActorId) {
        self.told_links.set(owner, Some(actor));
    }

    /// For a replica: makes the next new pile get this id, which no server gives.
    fn predict_ids_from(&mut self, next: ItemId) {
        self.inventory.number_from(next);
    }
}
