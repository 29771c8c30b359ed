//! Running a transaction.
//!
//! Operations change the store in place, through the few steps of [`journal`], which can undo
//! them. [`entry`] decides what may go where. [`finish`] judges the final state, and only then
//! lets events, marks and versions tell of it.

mod amounts;
mod edits;
mod entry;
mod finish;
mod journal;
mod moves;

pub(crate) use journal::Journal;

use capacity_registry::Context;
use definition_kit::EventQueue;

use crate::marks::Marker;
use crate::store::{ContainerKey, PileKey, Spot, Store};
use crate::transaction::Outcome;
use crate::view::Reader;
use crate::{
    ContainerId, ContainerRef, ExtractedItem, InventoryCatalog, InventoryEvent, ItemId, ItemRef,
    Operation, OwnerId, Place, Receipt, Refusal, TransactionError,
};

type Checked<T = ()> = Result<T, TransactionError>;

/// An inventory in the middle of a change.
pub(crate) struct Commit<'a> {
    pub(crate) catalog: &'a InventoryCatalog,
    pub(crate) store: &'a mut Store,
    pub(crate) journal: &'a mut Journal,
    pub(crate) marker: &'a mut Marker,
    pub(crate) events: &'a mut EventQueue<InventoryEvent>,
    pub(crate) context: Context<'a>,
}

/// A resolved [`Place`]. Its slot may still be past the capacity.
#[derive(Clone, Copy)]
struct Target {
    container: ContainerKey,
    slot: Option<usize>,
}

impl Target {
    fn includes(self, spot: Spot) -> bool {
        self.container == spot.container && self.slot.is_none_or(|slot| slot == spot.slot)
    }
}

impl Commit<'_> {
    pub(crate) fn run(mut self, operations: &[Operation]) -> Checked<Receipt> {
        let last_id = self.store.last_id;
        let mut receipt = Receipt::default();
        if let Err(error) = self.run_all(operations, &mut receipt) {
            tracing::debug!(reason = error.reason(), operation = error.operation(), "refused");
            self.roll_back();
            self.store.last_id = last_id;
            return Err(error);
        }
        self.publish();
        Ok(receipt)
    }

    pub(crate) fn remove_owner(mut self, owner: OwnerId) -> Vec<ExtractedItem> {
        let containers = self.store.containers_of(owner).to_vec();
        let mut items = Vec::new();
        for &(_, container) in &containers {
            self.for_each_pile(container, |commit, pile| {
                items.push(commit.store.pack(pile));
                commit.remove(pile);
            });
        }
        self.publish();
        for (name, container) in containers {
            self.store.containers.remove(container);
            self.marker.container(ContainerId::named(owner, name));
        }
        self.store.owners.remove(&owner);
        items
    }

    fn run_all(&mut self, operations: &[Operation], receipt: &mut Receipt) -> Checked {
        for (number, operation) in operations.iter().enumerate() {
            match self.run_one(operation, receipt) {
                Ok(outcome) => receipt.outcomes.push(outcome),
                Err(error) => return Err(TransactionError { operation: Some(number), ..error }),
            }
        }
        self.judge_final_state()
    }

    fn run_one(&mut self, operation: &Operation, receipt: &mut Receipt) -> Checked<Outcome> {
        let pile = |item: &ItemRef| self.find_pile(*item, receipt);
        let target = |place: &Place| self.find_target(place, receipt);
        let result = match operation {
            Operation::Give { to, item, partial } => return self.give(item, target(to)?, *partial),
            Operation::Move { item, to } => Some(self.move_to(pile(item)?, target(to)?)?),
            Operation::Transfer { item, to } => Some(self.transfer(pile(item)?, target(to)?)?),
            Operation::Equip { item, to } => Some(self.equip(pile(item)?, target(to)?)?),
            Operation::Swap { first, second } => Some(self.swap(pile(first)?, pile(second)?)?),
            Operation::Split { item, units, to } => {
                Some(self.split(pile(item)?, *units, target(to)?)?)
            }
            Operation::Merge { from, into } => Some(self.merge(pile(from)?, pile(into)?)?),
            Operation::Insert { item, to } => Some(self.insert(item, target(to)?)?),
            Operation::SetState { item, state } => {
                Some(self.set_state(pile(item)?, state.as_ref())?)
            }
            Operation::SetTags { item, tags } => Some(self.set_tags(pile(item)?, tags)?),
            Operation::SetCounter { item, name, value } => {
                Some(self.set_counter(pile(item)?, name, *value))
            }
            Operation::SetInstance { item, instance } => {
                Some(self.set_instance(pile(item)?, instance.as_ref()))
            }
            Operation::Take { from, kind, units } => {
                self.take(self.find_container(*from, receipt)?, kind, *units)?;
                None
            }
            Operation::Destroy { item, units } => {
                self.destroy(pile(item)?, *units)?;
                None
            }
            Operation::Extract { item } => {
                let pile = pile(item)?;
                receipt.extracted.push((receipt.outcomes.len(), self.store.pack(pile)));
                self.remove(pile);
                None
            }
            Operation::Select { place } => {
                self.select(target(place)?)?;
                None
            }
        };
        Ok(Outcome { item: result.map(|pile| self.store.piles[pile].id), rest: 0 })
    }

    #[inline]
    fn find_pile(&self, item: ItemRef, receipt: &Receipt) -> Checked<PileKey> {
        let item = match item {
            ItemRef::Id(item) => Some(item),
            ItemRef::ResultOf(operation) => receipt.item(operation),
        };
        item.and_then(|item| self.store.pile_key(item)).ok_or_else(|| no_such_item(item))
    }

    #[inline]
    fn find_container(&self, container: ContainerRef, receipt: &Receipt) -> Checked<ContainerKey> {
        let id = match container {
            ContainerRef::Id(id) => id,
            ContainerRef::ContentsOfResult(operation) => {
                ContainerId::contents_of(receipt.item(operation).ok_or_else(|| no_such_item(None))?)
            }
        };
        self.store.container_key(id).ok_or_else(|| match id.host() {
            Some(host) if self.store.pile_key(host).is_none() => no_such_item(Some(host)),
            _ => Refusal::NoSuchContainer.error().within(id),
        })
    }

    #[inline]
    fn find_target(&self, place: &Place, receipt: &Receipt) -> Checked<Target> {
        let container = self.find_container(place.container(), receipt)?;
        let Some(slot) = place.slot() else { return Ok(Target { container, slot: None }) };
        let view = self.reader().container(container);
        match view.slot_number(slot) {
            None => Err(Refusal::NoSuchSlot.error().within(view.id())),
            slot => Ok(Target { container, slot }),
        }
    }

    #[inline]
    fn reader(&self) -> Reader<'_> {
        Reader { catalog: self.catalog, store: self.store }
    }

    /// A refusal that concerns a pile where it lies.
    #[cold]
    fn refuse(&self, refusal: Refusal, pile: PileKey) -> TransactionError {
        let item = self.reader().item(pile);
        let error = refusal.error().about(Some(item.id()), item.kind());
        error.within(item.container().id()).at_slot(item.slot())
    }

    /// Visits the piles directly in a container, in slot order. The visitor may remove them.
    fn for_each_pile(
        &mut self,
        container: ContainerKey,
        mut visit: impl FnMut(&mut Self, PileKey),
    ) {
        let mut from = 0;
        while let Some((slot, pile)) = self.store.containers[container].slots.next_pile(from) {
            visit(self, pile);
            from = slot + 1;
        }
    }
}

fn no_such_item(item: Option<ItemId>) -> TransactionError {
    TransactionError { item, ..Refusal::NoSuchItem.error() }
}
