//! Reconciling a container's weight with its `weight_attribute`.

use inventory_core::ContainerId;

use crate::ledger::WeightEntry;
use crate::reconcile::{Reconciler, recipient};

impl Reconciler<'_, '_> {
    pub(crate) fn weights(&mut self, containers: &[ContainerId]) {
        for &id in containers {
            let wanted = self.inventory.container(id).and_then(|container| {
                let (attribute, label) = self.catalog.weight_attribute(container.layout_id())?;
                let actor =
                    recipient(self.change.system(), self.links, container.owner()).ok()?.id();
                Some((actor, container.weight(), *attribute, label))
            });
            let held = self.ledger.weights.get(&id).copied();
            if held.map(|held| (held.actor, held.weight))
                == wanted.map(|wanted| (wanted.0, wanted.1))
            {
                continue;
            }
            if let Some(held) = held {
                self.change.remove_modifier(held.modifier);
                self.ledger.weights.remove(&id);
                self.ledger
                    .actors
                    .entry(held.actor)
                    .or_default()
                    .containers
                    .retain(|&other| other != id);
            }
            if let Some((actor, weight, attribute, label)) = wanted
                && let Some(modifier) = self.change.add_modifier(actor, attribute, weight, label)
            {
                self.ledger.weights.insert(id, WeightEntry { actor, weight, modifier });
                self.ledger.actors.entry(actor).or_default().containers.push(id);
            }
        }
    }
}
