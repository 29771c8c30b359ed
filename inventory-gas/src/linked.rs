//! An inventory whose items grant to the actors of an ability system.

use std::any::Any;

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorId, NoSuchActor};
use capacity_registry::Context;
use gameplay_tags::Key;
use inventory_core::__private::Follow;
use inventory_core::{
    AddContainerError, ContainerId, ContainerName, ExtractedItem, Inventory, LayoutId, OwnerId,
    Receipt, Transaction, TransactionError,
};

use crate::ledger::Ledger;
use crate::{GearCatalog, Links, actor_of, owner_of};

/// An [`Inventory`], its links to actors, and the record of what is granted.
///
/// Pass it as the host to every call of the one [`AbilitySystem`] that it belongs with. An actor
/// spawned that way gets its archetype's containers, under an [owner](owner_of) that is linked to
/// it.
#[derive(Clone, Debug)]
pub struct LinkedInventory {
    pub(crate) catalog: GearCatalog,
    pub(crate) inventory: Inventory,
    pub(crate) links: Links,
    pub(crate) ledger: Ledger,
    /// Actors whose grants the next reconcile must work out from scratch.
    pub(crate) unchecked: Vec<ActorId>,
    /// Set while a replica takes in the server's state. Capacities then stay as they were sent.
    pub(crate) is_rebuilding: bool,
}

impl LinkedInventory {
    /// An inventory with no owners.
    pub fn new(catalog: GearCatalog) -> Self {
        Self::around(Inventory::new(catalog.inventory().clone()), catalog)
    }

    pub(crate) fn around(mut inventory: Inventory, catalog: GearCatalog) -> Self {
        inventory.set_marking(true);
        *inventory.events_mut() = Default::default();
        Self {
            catalog,
            inventory,
            links: Links::default(),
            ledger: Ledger::default(),
            unchecked: Vec::new(),
            is_rebuilding: false,
        }
    }

    /// The definitions.
    #[inline]
    pub fn catalog(&self) -> &GearCatalog {
        &self.catalog
    }

    /// The containers and items.
    #[inline]
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// Which owner feeds which actor.
    #[inline]
    pub fn links(&self) -> &Links {
        &self.links
    }

    /// Runs a transaction, all of it or none, and brings grants in line with it as one change.
    #[inline]
    pub fn commit(
        &mut self,
        system: &mut AbilitySystem,
        transaction: &Transaction,
    ) -> Result<Receipt, TransactionError> {
        let receipt =
            self.change(system, |inventory, context| inventory.commit_with(transaction, context))?;
        system.reconcile(self);
        Ok(receipt)
    }

    /// Gives an owner a further container. Here every owner is an [actor's](owner_of), so a chest
    /// is an actor with no ability system.
    pub fn add_container(
        &mut self,
        system: &mut AbilitySystem,
        owner: OwnerId,
        name: impl Key<ContainerName>,
        layout: impl Key<LayoutId>,
    ) -> Result<ContainerId, AddContainerError> {
        system.actor(actor_of(owner)).map_err(|_| AddContainerError::NoSuchOwner(owner))?;
        let id = self.change(system, |inventory, context| {
            inventory.add_container(owner, name, layout, context)
        })?;
        system.reconcile(self);
        Ok(id)
    }

    /// Makes an owner's items grant to this actor, and to no other.
    pub fn link(
        &mut self,
        system: &mut AbilitySystem,
        owner: OwnerId,
        actor: ActorId,
    ) -> Result<(), NoSuchActor> {
        system.actor(actor)?;
        self.relink(system, owner, Some(actor));
        Ok(())
    }

    /// Makes an owner's items grant to nobody.
    pub fn unlink(&mut self, system: &mut AbilitySystem, owner: OwnerId) {
        self.relink(system, owner, None);
    }

    fn relink(&mut self, system: &mut AbilitySystem, owner: OwnerId, actor: Option<ActorId>) {
        self.unchecked.extend(self.links.actor(owner).into_iter().chain(actor));
        self.links.set(owner, actor);
        system.reconcile(self);
        self.refresh_capacities(system, owner);
    }

    /// Works out everything that an actor should be granted, from scratch, and asks again for its
    /// owners' capacities. Grants are always up to date, so this changes none; a game needs it only
    /// when a capacity provider of its own reads something that the bridge cannot see.
    pub fn reconcile(
        &mut self,
        system: &mut AbilitySystem,
        actor: ActorId,
    ) -> Result<(), NoSuchActor> {
        system.actor(actor)?;
        self.unchecked.push(actor);
        system.reconcile(self);
        self.refresh_capacities_for(system, actor);
        self.refresh_capacities(system, owner_of(actor));
        Ok(())
    }

    /// Despawns an actor, and hands back the items in its own containers. Other owners that were
    /// linked to it keep theirs, and are linked to nobody.
    pub fn despawn(
        &mut self,
        system: &mut AbilitySystem,
        actor: ActorId,
    ) -> Result<Vec<ExtractedItem>, NoSuchActor> {
        system.despawn(actor, self)?;
        Ok(self.remove_owner(system, owner_of(actor)))
    }

    /// Removes an owner's containers and its link, and hands back its items.
    #[must_use = "these are the items that it had"]
    pub fn remove_owner(
        &mut self,
        system: &mut AbilitySystem,
        owner: OwnerId,
    ) -> Vec<ExtractedItem> {
        let items = self.change(system, |inventory, _| inventory.remove_owner(owner));
        self.links.set(owner, None);
        system.reconcile(self);
        items
    }

    /// Changes the inventory, and lends it what rules and providers read. The caller reconciles.
    #[inline]
    pub(crate) fn change<R>(
        &mut self,
        system: &AbilitySystem,
        change: impl FnOnce(&mut Inventory, Context<'_>) -> R,
    ) -> R {
        let lent: [&dyn Any; 3] = [system, &self.links, &self.catalog];
        // Item events are stamped with the number of the next actor event, to keep both in order.
        self.inventory.events_mut().stamp = system.event_numbers().end;
        change(&mut self.inventory, Context::new(&lent))
    }

    pub(crate) fn refresh_capacities(&mut self, system: &AbilitySystem, owner: OwnerId) {
        self.change(system, |inventory, context| inventory.refresh_capacities(owner, context));
    }

    pub(crate) fn refresh_capacities_for(&mut self, system: &AbilitySystem, actor: ActorId) {
        for position in 0..self.links.owners(actor).len() {
            self.refresh_capacities(system, self.links.owners(actor)[position]);
        }
    }
}

/// Finding whom a transaction concerns.
#[easy_ext::ext(OwnersIn)]
pub impl LinkedInventory {
    /// The owners of the items and containers that a transaction names.
    fn owners_in(&self, transaction: &Transaction) -> Vec<OwnerId> {
        let operations = || transaction.operations().iter();
        let items = operations().flat_map(|operation| operation.items());
        let containers = operations().filter_map(|operation| operation.container()?.id());
        (items.filter_map(|item| Some(self.inventory.item(item.id()?)?.owner())))
            .chain(containers.filter_map(|id| Some(self.inventory.container(id)?.owner())))
            .collect()
    }
}
