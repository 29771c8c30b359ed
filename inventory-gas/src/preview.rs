//! What a transaction would change, with nothing changed.

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorEvent, ActorId, ActorView, AttributeId};
use inventory_core::__private::Follow;
use inventory_core::{Inventory, Operation, Receipt, Transaction, TransactionError};

use crate::__private::OwnersIn;
use crate::{Event, LinkedInventory};

/// The outcome of a transaction that was run on a copy of what it concerns.
#[derive(Clone, Debug)]
pub struct Preview {
    system: AbilitySystem,
    linked: LinkedInventory,
    receipt: Receipt,
    events: Vec<Event>,
}

/// An attribute that a transaction would change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PreviewedAttribute {
    /// The actor.
    pub actor: ActorId,
    /// The attribute.
    pub attribute: AttributeId,
    /// Its value now, unless its set would arrive.
    pub old: Option<f64>,
    /// What its value would be, unless its set would leave.
    pub new: Option<f64>,
}

impl Preview {
    /// What committing would return.
    pub fn receipt(&self) -> &Receipt {
        &self.receipt
    }

    /// The events that committing would raise, muted ones too.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Each attribute that would change: a tooltip's lines.
    pub fn attribute_changes(&self) -> impl Iterator<Item = PreviewedAttribute> {
        self.events.iter().filter_map(|event| match *event {
            Event::Actor(ActorEvent::AttributeChanged { actor, attribute, old, new, .. }) => {
                Some(PreviewedAttribute { actor, attribute, old, new })
            }
            _ => None,
        })
    }

    /// An actor as it would be, if the transaction concerns it.
    pub fn actor(&self, actor: ActorId) -> Option<ActorView<'_>> {
        self.system.actor(actor).ok()
    }

    /// The items as they would be, of the owners that the transaction concerns.
    pub fn inventory(&self) -> &Inventory {
        &self.linked.inventory
    }
}

impl LinkedInventory {
    /// Runs a transaction on a copy, by the same path as [`commit`](Self::commit).
    ///
    /// The copy has the owners that it names, their actors, whoever those are tied to by effects
    /// and running abilities, and all their owners. A game's own code that reaches for any other
    /// actor finds none.
    pub fn preview(
        &self,
        system: &AbilitySystem,
        transaction: &Transaction,
    ) -> Result<Preview, TransactionError> {
        let mut owners = self.owners_in(transaction);
        let mut system = system.fork(owners.iter().filter_map(|&owner| self.links.actor(owner)));
        owners.extend(system.actors().flat_map(|actor| self.links.owners(actor.id())));

        // An insert is refused if one of its ids lives anywhere, so the copy must have that owner.
        let mut inserted: Vec<_> = (transaction.operations().iter())
            .filter_map(
                |op| if let Operation::Insert { item, .. } = op { Some(item) } else { None },
            )
            .collect();
        while let Some(item) = inserted.pop() {
            owners.extend(self.inventory.item(item.id()).map(|twin| twin.owner()));
            inserted.extend(item.contents().map(|(_, inner)| inner));
        }

        let mut linked =
            Self::around(self.inventory.fork(owners.iter().copied()), self.catalog.clone());
        linked.ledger = self.ledger.fork(system.actors().map(|actor| actor.id()));
        linked.set_event_limit(&mut system, usize::MAX);
        for owner in owners {
            linked.links.set(owner, self.links.actor(owner));
        }
        let receipt = linked.commit(&mut system, transaction)?;
        let events = linked.drain_events(&mut system).collect();
        Ok(Preview { system, linked, receipt, events })
    }
}
