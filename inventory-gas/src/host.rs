//! The linked inventory as the ability system's host.

use ability_system::__private::{Change, Claim, HostProtocol, Hosted};
use ability_system::{AbilitySystem, ActorId, ArchetypeId, Host};
use inventory_core::__private::Follow;
use inventory_core::{ContainerId, ItemId};

use crate::__private::ArchetypeContainers;
use crate::reconcile::Reconciler;
use crate::{LinkedInventory, owner_of};

impl Host for LinkedInventory {}

impl HostProtocol for LinkedInventory {
    fn spawned(&mut self, system: &AbilitySystem, actor: ActorId, archetype: ArchetypeId) {
        let (owner, catalog) = (owner_of(actor), self.catalog.clone());
        self.unchecked.extend(self.links.actor(owner));
        self.links.set(owner, Some(actor));
        self.change(system, |inventory, context| {
            for &(name, layout) in catalog.containers_of(archetype) {
                // This fails only if the game has given that owner such a container already.
                let _ = inventory.add_container(owner, name, layout, context);
            }
        });
    }

    fn can_pay(&self, _: &AbilitySystem, claim: &Claim<'_>) -> bool {
        self.payment(claim).is_some()
    }

    fn pay(&mut self, system: &AbilitySystem, claim: &Claim<'_>) -> bool {
        self.payment(claim).is_some_and(|payment| {
            payment.is_empty()
                || self
                    .change(system, |inventory, lent| inventory.commit_with(&payment, lent))
                    .is_ok()
        })
    }

    fn reconcile(&mut self, change: &mut Change<'_>) {
        if !(self.unchecked.is_empty() && change.play_changed().is_empty()) {
            return self.reconcile_with_unchecked(change);
        }
        let Self { catalog, inventory, links, ledger, .. } = self;
        inventory.take_marks(|inventory, marks| {
            Reconciler { catalog, inventory, links, ledger, change }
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

    #[cold]
    fn reconcile_with_unchecked(&mut self, change: &mut Change<'_>) {
        self.unchecked.extend_from_slice(change.play_changed());
        let (items, containers) = self.marks_with_unchecked();
        let Self { catalog, inventory, links, ledger, .. } = self;
        Reconciler { catalog, inventory, links, ledger, change }.run(&items, &containers);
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
                items.extend(&fed.items);
                containers.extend(&fed.containers);
            }
            for &owner in self.links.owners(actor) {
                containers.extend(self.inventory.containers(owner).map(|container| container.id()));
                for item in self.inventory.items(owner) {
                    items.push(item.id());
                    containers.extend(item.contents().map(|contents| contents.id()));
                }
            }
        }
        items.sort_unstable();
        items.dedup();
        (items, containers)
    }

    fn forget(&mut self, system: &AbilitySystem, actor: ActorId) {
        self.ledger.actors.remove(&actor);
        while let Some(&owner) = self.links.owners(actor).first() {
            self.links.set(owner, None);
            if owner != owner_of(actor) {
                self.refresh_capacities(system, owner);
            }
        }
    }
}
