//! An inventory whose items grant to the actors of an ability system.

use std::any::Any;
use std::collections::BTreeMap;

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorId, ActorView, NoSuchActor};
use capacity_registry::Context;
use definition_kit::Random;
use gameplay_tags::Key;
use inventory_core::__private::{Follow, LendRandom};
use inventory_core::{
    AddContainerError, ContainerId, ContainerName, Dice, ExtractedItem, Inventory, ItemId,
    LayoutId, Operation, OwnerId, Receipt, Transaction, TransactionError, ValueName,
};

use crate::ledger::Ledger;
use crate::trade::Trades;
use crate::{Deal, GearCatalog, Ground, Links, actor_of, owner_of};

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
    /// On a replica: each link that the server has told of, whether or not grants are derived over it.
    pub(crate) told_links: Links,
    pub(crate) ledger: Ledger,
    /// Actors whose grants the next reconcile must work out from scratch.
    pub(crate) unchecked: Vec<ActorId>,
    /// Set while a replica takes in the server's state. Capacities then stay as they were sent.
    pub(crate) is_rebuilding: bool,
    /// It is a replica's, and so cannot know what a roll would give.
    pub(crate) is_replica: bool,
    pub(crate) trades: Trades,
    pub(crate) grounds: BTreeMap<ActorId, Ground>,
}

impl LinkedInventory {
    /// An inventory with no owners.
    pub fn new(catalog: GearCatalog) -> Self {
        Self::around(Inventory::new(catalog.inventory().clone()), catalog)
    }

    pub(crate) fn around(mut inventory: Inventory, catalog: GearCatalog) -> Self {
        inventory.start_marking(catalog.mark_reach());
        *inventory.events_mut() = Default::default();
        Self {
            catalog,
            inventory,
            links: Links::default(),
            told_links: Links::default(),
            ledger: Ledger::default(),
            unchecked: Vec::new(),
            is_rebuilding: false,
            is_replica: false,
            trades: Trades::default(),
            grounds: BTreeMap::new(),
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
        if self.catalog.may_roll(transaction) || !self.grounds.is_empty() {
            return self.commit_with_more(system, transaction);
        }
        let receipt =
            self.change(system, |inventory, lent| inventory.commit_with(transaction, lent))?;
        system.reconcile(self);
        Ok(receipt)
    }

    /// Commits with dice, and takes away what has become empty on the ground.
    #[inline(never)]
    fn commit_with_more(
        &mut self,
        system: &mut AbilitySystem,
        transaction: &Transaction,
    ) -> Result<Receipt, TransactionError> {
        let owners = if self.grounds.is_empty() { Vec::new() } else { self.owners_in(transaction) };
        let mut random = system.next_numbers();
        let receipt = self.commit_rolling(system, transaction, &mut random)?;
        *system.generator() = random;
        system.reconcile(self);
        self.sweep_ground(system, owners);
        Ok(receipt)
    }

    /// Whether a transaction would be accepted, and if not why, and which piles are
    /// [in the way](TransactionError::in_the_way). It changes nothing, and copies no actor.
    pub fn can_commit(
        &self,
        system: &AbilitySystem,
        transaction: &Transaction,
    ) -> Result<(), TransactionError> {
        let lent: [&dyn Any; 4] =
            [system, &self.links, &self.catalog, &Dice::of(system.next_numbers())];
        self.inventory.can_commit(transaction, Context::new(&lent))
    }

    /// Commits, and rolls with `random`. The caller keeps what that has come to, and reconciles.
    #[inline(never)]
    pub(crate) fn commit_rolling(
        &mut self,
        system: &AbilitySystem,
        transaction: &Transaction,
        random: &mut Random,
    ) -> Result<Receipt, TransactionError> {
        self.change_rolling(system, random, |inventory, lent| {
            inventory.commit_with(transaction, lent)
        })
    }

    /// Like [`change`](Self::change), but it also lends dice, unless this is a replica.
    pub(crate) fn change_rolling<R>(
        &mut self,
        system: &AbilitySystem,
        random: &mut Random,
        change: impl FnOnce(&mut Inventory, Context<'_>) -> R,
    ) -> R {
        let dice = Dice::of(random.clone());
        let lent: [&dyn Any; 4] =
            [system, &self.links, &self.catalog, if self.is_replica { &() } else { &dice }];
        self.inventory.events_mut().stamp = system.event_numbers().end;
        let result = change(&mut self.inventory, Context::new(&lent));
        random.clone_from(&dice.random());
        result
    }

    /// The actor that an owner is linked to.
    pub(crate) fn actor_of<'a>(
        &self,
        system: &'a AbilitySystem,
        owner: OwnerId,
    ) -> Option<ActorView<'a>> {
        system.actor(self.wearer(owner)?).ok()
    }

    /// One stat of an item, with all that modifies it. `None` if the item is gone or lacks it.
    pub fn stat(&self, item: ItemId, name: impl Key<ValueName>) -> Option<f64> {
        let name = name.find_in(self.inventory.catalog().value_names())?;
        self.catalog
            .sheet(self.inventory.item(item)?)
            .stats()
            .iter()
            .find(|it| it.0 == name)
            .map(|it| it.1)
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
        let (mut items, mut containers) = (Vec::new(), Vec::new());
        self.list_all_of(owner, &mut items, &mut containers);
        self.inventory.mark(&items, &containers);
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
        self.end_trade(owner);
        self.grounds.remove(&actor_of(owner));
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

    /// Lends `read` what rules read.
    pub(crate) fn lend<R>(&self, system: &AbilitySystem, read: impl FnOnce(Context<'_>) -> R) -> R {
        read(Context::new(&[system, &self.links, &self.catalog]))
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
    /// The owners that a deal names, and those that they trade with.
    fn owners_in_deal(&self, deal: &Deal) -> Vec<OwnerId> {
        let of_items =
            deal.items().into_iter().filter_map(|it| Some(self.inventory.item(it)?.owner()));
        let of_containers = deal
            .containers()
            .into_iter()
            .filter_map(|it| Some(self.inventory.container(it)?.owner()));
        let mut owners = Vec::from_iter(of_items.chain(of_containers));
        if let Deal::Accept { actor, .. } | Deal::Decline(actor) = *deal {
            owners
                .extend([owner_of(actor)].into_iter().chain(self.trades.partner(owner_of(actor))));
        }
        owners
    }

    /// The id that the next new pile gets.
    fn next_item_id(&self) -> ItemId {
        self.inventory.next_id()
    }

    /// The owners of the items and containers that a transaction names.
    fn owners_in(&self, transaction: &Transaction) -> Vec<OwnerId> {
        let operations = || transaction.operations().iter();
        let items = operations().flat_map(|operation| operation.items());
        let containers = operations().flat_map(Operation::containers).filter_map(|it| it.id());
        (items.filter_map(|item| Some(self.inventory.item(item.id()?)?.owner())))
            .chain(containers.filter_map(|id| Some(self.inventory.container(id)?.owner())))
            .collect()
    }
}
