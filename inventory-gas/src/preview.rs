//! What a transaction or another item would change, with nothing changed.

use ability_system::__private::Hosted;
use ability_system::{AbilitySystem, ActorEvent, ActorId, ActorView, AttributeId};
use inventory_core::__private::Follow;
use inventory_core::{
    ExtractedItem, Inventory, ItemId, Operation, OwnerId, Place, Receipt, Refusal, Transaction,
    TransactionError,
};

use crate::__private::OwnersIn;
use crate::fork::Fork;
use crate::{Deal, DealError, Event, LinkedInventory, Subject};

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

    /// Whether an item would be [switched on](LinkedInventory::is_usable). One that is tried on is
    /// the first item of the [receipt](Self::receipt).
    pub fn is_usable(&self, item: ItemId) -> Option<bool> {
        self.linked.is_usable(&self.system, item)
    }

    /// The items as they would be, of the owners that the transaction concerns.
    pub fn inventory(&self) -> &Inventory {
        &self.linked.inventory
    }
}

impl LinkedInventory {
    /// Runs a transaction on a copy, by the same path as [`commit`](Self::commit).
    ///
    /// The copy has the owners that it names, their actors, any other actor that a rule or the game's
    /// code then asks for by its id, and all their owners. Code that lists the actors sees only those.
    pub fn preview(
        &self,
        system: &AbilitySystem,
        transaction: &Transaction,
    ) -> Result<Preview, TransactionError> {
        let mut owners = self.owners_in(transaction);

        for operation in transaction.operations() {
            if let Operation::Insert { item, .. } = operation {
                owners.extend(self.twins_of(item));
            }
        }
        self.try_out(system, owners, |linked, system| linked.commit(system, transaction))
    }

    /// An insert is refused if one of its ids lives anywhere, so a copy must have these owners.
    pub(crate) fn twins_of(&self, item: &ExtractedItem) -> Vec<OwnerId> {
        let (mut owners, mut inserted) = (Vec::new(), vec![item]);
        while let Some(item) = inserted.pop() {
            owners.extend(self.inventory.item(item.id()).map(|twin| twin.owner()));
            inserted.extend(item.contents().map(|(_, inner)| inner));
        }
        owners
    }

    /// Carries out a deal on a copy, by the same path as [`deal`](Self::deal).
    pub fn preview_deal(&self, system: &AbilitySystem, deal: &Deal) -> Result<Preview, DealError> {
        self.try_out(system, self.owners_in_deal(deal), |linked, system| {
            Ok(linked.deal(system, deal)?.receipt)
        })
    }

    /// What would change if an item lay in a place, instead of whatever is in the way there.
    ///
    /// Room, ownership, `equip_if` and container rules do not matter, so this works for a vendor's
    /// stock and with a full bag. Only the `accepts` of the place can refuse the item. What it
    /// displaces is left out of the copy.
    pub fn try_on(
        &self,
        system: &AbilitySystem,
        item: impl Into<Subject>,
        place: impl Into<Place>,
    ) -> Result<Preview, TransactionError> {
        let (item, place) = (self.copy_of(&item.into())?, place.into());
        let container = place.container().id().and_then(|id| self.inventory.container(id));
        let owner = container.ok_or(Refusal::NoSuchContainer)?.owner();
        self.try_out(system, vec![owner], |linked, system| {
            let receipt =
                linked.change(system, |inventory, lent| inventory.force_on(&item, &place, lent))?;
            system.reconcile(linked);
            Ok(receipt)
        })
    }

    /// Does `work` on a [`Fork`].
    fn try_out<E>(
        &self,
        system: &AbilitySystem,
        owners: Vec<OwnerId>,
        work: impl Fn(&mut Self, &mut AbilitySystem) -> Result<Receipt, E>,
    ) -> Result<Preview, E> {
        let (receipt, mut linked, mut system) =
            Fork::of(self, system, owners).try_out(|linked, system| {
                linked.set_event_limit(system, usize::MAX);
                work(linked, system)
            });
        let events = linked.drain_events(&mut system).collect();
        Ok(Preview { system, linked, receipt: receipt?, events })
    }
}
