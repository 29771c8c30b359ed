//! The linked inventory as the ability system's host.

use ability_system::__private::{Change, Claim, HostProtocol, Hosted, Stocking};
use ability_system::{AbilitySystem, ActorId, ArchetypeId, Host, SourceObject};
use definition_kit::Random;
use inventory_core::__private::Follow;
use inventory_core::{ContainerId, ItemId, OwnerId};

use crate::__private::ArchetypeContainers;
use crate::cost::Payment;
use crate::reconcile::Reconciler;
use crate::requirement::Switches;
use crate::{GearSource, LinkedInventory, owner_of};

impl Host for LinkedInventory {}

impl HostProtocol for LinkedInventory {
    fn spawned(&mut self, system: &AbilitySystem, actor: ActorId, archetype: ArchetypeId) {
        let owner = owner_of(actor);
        self.unchecked.extend(self.links.actor(owner));
        self.links.set(owner, Some(actor));
        self.add_containers(system, actor, archetype);
    }

    fn add_containers(
        &mut self,
        system: &AbilitySystem,
        actor: ActorId,
        archetype: ArchetypeId,
    ) -> Vec<String> {
        let (owner, catalog) = (owner_of(actor), self.catalog.clone());
        // The game has taken this owner away with `remove_owner`, so it stays away.
        if self.links.actor(owner).is_none() && self.inventory.containers(owner).next().is_none() {
            return Vec::new();
        }
        self.change(system, |inventory, context| {
            // This fails only if the owner has a container of that name already.
            (catalog.containers_of(archetype).iter())
                .filter(|&&(name, layout)| {
                    inventory.add_container(owner, name, layout, context).is_ok()
                })
                .map(|&(name, _)| catalog.inventory().container_names().name(name).into())
                .collect()
        })
    }

    fn tag_object(&self, object: &mut SourceObject) {
        let item = GearSource::of(object).item().and_then(|item| self.inventory.item(item));
        item.into_iter().for_each(|item| self.catalog.tag_object(object, item));
    }

    fn stock(
        &mut self,
        system: &AbilitySystem,
        new: (ActorId, ArchetypeId),
        round: Stocking,
        random: &mut Random,
    ) -> bool {
        self.stock_actor(system, new, round, random)
    }

    fn can_pay(&self, system: &AbilitySystem, claim: &Claim<'_>) -> bool {
        self.payment(system, claim, &mut system.next_numbers())
            .is_some_and(|it| it.is_sure || self.can_commit(system, &it.transaction).is_ok())
    }

    fn pay(&mut self, system: &AbilitySystem, claim: &Claim<'_>, random: &mut Random) -> bool {
        self.payment(system, claim, random).is_some_and(|Payment { transaction, .. }| {
            transaction.is_empty() || self.commit_rolling(system, &transaction, random).is_ok()
        })
    }

    fn reconcile(&mut self, change: &mut Change<'_>) {
        let has_unchecked = !(self.unchecked.is_empty() && change.play_changed().is_empty());
        if has_unchecked || self.catalog.has_requirements() || self.trades.are_open() {
            return self.reconcile_with_more(change);
        }
        let Self { catalog, inventory, links, ledger, .. } = self;
        inventory.take_marks(|inventory, marks| {
            Reconciler { catalog, inventory, links, ledger, change, switches: Switches::AllOn }
                .run(marks.items(), marks.containers());
        });
    }

    fn step_ended(&mut self, system: &AbilitySystem) {
        if self.catalog.has_provided_capacities() && !self.is_rebuilding {
            self.follow_attributes(system);
        }
    }
}

impl LinkedInventory {
    #[inline(never)]
    fn follow_attributes(&mut self, system: &AbilitySystem) {
        system.changed_actors().for_each(|actor| self.refresh_capacities_for(system, actor));
    }

    /// Reconciles more than the marks: unchecked actors, and items that are switched on or off. It also
    /// looks after the offers of trades.
    #[inline(never)]
    fn reconcile_with_more(&mut self, change: &mut Change<'_>) {
        // A replica has marked all that can grant to the actors that it rebuilds.
        if !self.is_rebuilding {
            self.unchecked.extend_from_slice(change.play_changed());
        }
        let (mut items, containers) = self.marks_with_unchecked();
        self.review_offers(&items);
        // Without any requirement, a save may still have notes from content that had some.
        if self.catalog.has_requirements() {
            self.judge_requirements(change, &mut items, &containers);
        } else {
            items.iter().for_each(|&item| _ = self.inventory.set_switched_off(item, false));
        }
        let switches = self.switches();
        let Self { catalog, inventory, links, ledger, .. } = self;
        Reconciler { catalog, inventory, links, ledger, change, switches }.run(&items, &containers);
        while let Some(actor) = self.unchecked.pop() {
            if change.system().actor(actor).is_err() {
                self.forget(change.system(), actor);
            }
        }
    }

    /// The marks, and for each unchecked actor all that grants to it now and all that its owners
    /// have.
    fn marks_with_unchecked(&mut self) -> (Vec<ItemId>, Vec<ContainerId>) {
        let (mut items, mut containers) = self
            .inventory
            .take_marks(|_, marks| (marks.items().to_vec(), marks.containers().to_vec()));
        for &actor in &self.unchecked {
            if let Some(fed) = self.ledger.actors.get(&actor) {
                items.extend(fed.items.iter().chain(&fed.asking));
                containers.extend(&fed.containers);
            }
            for &owner in self.links.owners(actor) {
                self.list_all_of(owner, &mut items, &mut containers);
            }
        }
        // They are mostly a few sorted runs, which this sort merges.
        items.sort();
        items.dedup();
        (items, containers)
    }

    /// Adds an owner's items and containers, at any depth, to these lists.
    pub(crate) fn list_all_of(
        &self,
        owner: OwnerId,
        items: &mut Vec<ItemId>,
        containers: &mut Vec<ContainerId>,
    ) {
        containers.extend(self.inventory.containers(owner).map(|container| container.id()));
        for item in self.inventory.items(owner) {
            items.push(item.id());
            containers.extend(item.contents().map(|contents| contents.id()));
        }
    }

    fn forget(&mut self, system: &AbilitySystem, actor: ActorId) {
        self.ledger.actors.remove(&actor);
        self.grounds.remove(&actor);
        self.end_trade(owner_of(actor));
        for owner in self.links.cut_off(actor) {
            if owner != owner_of(actor) {
                self.refresh_capacities(system, owner);
            }
        }
    }
}
