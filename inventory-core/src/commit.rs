//! Running a transaction.
//!
//! Operations change the store in place, through the few basic changes in [`journal`], which can
//! undo them. [`entry`] decides what may go where, and [`finish`] judges the final state.
//! The simplest transactions need no journal, and are run [`direct`]ly.

mod affixes;
mod amounts;
mod direct;
mod edits;
mod entry;
mod exchange;
mod finish;
mod journal;
mod moves;
mod sort;
mod stock;
mod transfers;
mod trying;

pub use exchange::Parcel;
pub(crate) use journal::Journal;
pub(crate) use sort::usual_order;
pub use stock::{StartingItem, Stocker};

use capacity_registry::Context;

use crate::__private::StampedEvents;
use crate::marks::Marks;
use crate::save::Redirects;
use crate::store::{ContainerKey, PileKey, Spot, Store};
use crate::transaction::Outcome;
use crate::view::Reader;
use crate::{
    Cell, ContainerId, ContainerRef, ExtractedItem, InventoryCatalog, ItemId, ItemRef, Operation,
    OwnerId, Place, Receipt, Refusal, SlotRef, TransactionError,
};

type Checked<T = ()> = Result<T, TransactionError>;

/// An inventory in the middle of a change.
pub(crate) struct Commit<'a> {
    pub(crate) catalog: &'a InventoryCatalog,
    pub(crate) store: &'a mut Store,
    pub(crate) journal: &'a mut Journal,
    pub(crate) marks: &'a mut Marks,
    pub(crate) events: &'a mut StampedEvents,
    pub(crate) redirects: &'a Redirects,
    pub(crate) context: Context<'a>,
}

/// The operation that is running: its number, and the receipt so far.
struct Run<'a> {
    receipt: &'a mut Receipt,
    number: usize,
}

impl Run<'_> {
    #[inline]
    fn record_pile(&mut self, pile: ItemId) {
        self.receipt.record_pile(self.number, pile);
    }

    #[inline]
    fn record_rest(&mut self, rest: u64) {
        if rest > 0 {
            self.outcome().rest = rest;
        }
    }

    fn outcome(&mut self) -> &mut Outcome {
        self.receipt.outcome(self.number)
    }
}

/// A resolved [`Place`]. What it names may still be past the capacity.
#[derive(Clone, Copy)]
struct Target {
    container: ContainerKey,
    /// Only outside a grid.
    slot: Option<usize>,
    /// Only in a grid.
    cell: Option<Cell>,
}

impl Target {
    fn anywhere_in(container: ContainerKey) -> Self {
        Self { container, slot: None, cell: None }
    }

    /// The place where a pile lies.
    fn at(Spot { container, slot, cell }: Spot) -> Self {
        Self { container, slot: cell.is_none().then_some(slot), cell }
    }

    fn is_named(self) -> bool {
        self.slot.is_some() || self.cell.is_some()
    }

    fn includes(self, spot: Spot) -> bool {
        self.container == spot.container
            && self.slot.is_none_or(|slot| slot == spot.slot)
            && (self.cell.is_none() || self.cell == spot.cell)
    }
}

impl Commit<'_> {
    #[inline]
    pub(crate) fn run(self, operations: &[Operation]) -> Checked<Receipt> {
        self.all_or_nothing(|commit, receipt| commit.run_all(operations, receipt))
    }

    #[inline(always)]
    fn all_or_nothing(
        mut self,
        work: impl FnOnce(&mut Self, &mut Receipt) -> Checked,
    ) -> Checked<Receipt> {
        let (counts, marks) = ((self.store.last_id, self.store.moment), self.marks.lengths());
        let (events, mut receipt) = (self.events.raised.len(), Receipt::default());
        if let Err(error) = work(&mut self, &mut receipt) {
            self.roll_back(&error);
            (self.store.last_id, self.store.moment) = counts;
            self.events.raised.truncate(events);
            self.marks.truncate(marks);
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
                items.push(commit.store.pack(commit.catalog, pile));
                commit.remove(pile);
            });
        }
        self.publish();
        containers
            .iter()
            .for_each(|&(name, _)| self.marks.container(ContainerId::named(owner, name)));
        self.store.remove_owner(owner);
        items
    }

    #[inline]
    fn run_all(&mut self, operations: &[Operation], receipt: &mut Receipt) -> Checked {
        for (number, operation) in operations.iter().enumerate() {
            let mut run = Run { receipt, number };
            self.run_one(operation, &mut run).map_err(|mut error| {
                error.0.operation = Some(number);
                error
            })?;
        }
        self.judge_final_state()
    }

    fn run_one(&mut self, operation: &Operation, run: &mut Run<'_>) -> Checked {
        let pile = |item: &ItemRef| self.find_pile(*item, run.receipt);
        let target = |place: &Place| self.find_target(place, run.receipt);
        let result = match operation {
            Operation::Move { item, to } => self.move_to(pile(item)?, target(to)?)?,
            Operation::Equip { item, to, partial: false } => {
                self.equip(pile(item)?, target(to)?)?
            }
            Operation::Equip { item, to, .. } => self.equip_some(pile(item)?, target(to)?, run)?,
            Operation::Transfer { item, to, units: None, partial: false } => {
                self.transfer(pile(item)?, target(to)?)?
            }
            Operation::Transfer { item, to, units, partial } => {
                self.transfer_some(pile(item)?, target(to)?, *units, *partial, run)?
            }
            Operation::AddCounter { item, name, amount, max } => {
                self.add_counter(pile(item)?, name, *amount, *max)?
            }
            Operation::TurnInto { item, kind } => self.turn_into(pile(item)?, kind)?,
            Operation::TransferAll { from, to, alike } => {
                let [from, to] = [from, to].map(|it| self.find_container(*it, run.receipt));
                self.transfer_all(from?, to?, *alike);
                return Ok(());
            }
            Operation::Sort { container, order } => {
                let order = Vec::from_iter(order.iter().filter_map(|item| pile(item).ok()));
                return self.sort(self.find_container(*container, run.receipt)?, &order);
            }
            Operation::Swap { first, second } => self.swap(pile(first)?, pile(second)?)?,
            Operation::Split { item, units, to } => self.split(pile(item)?, *units, target(to)?)?,
            Operation::Merge { from, into } => self.merge(pile(from)?, pile(into)?)?,
            Operation::Insert { item, to, new_ids } => self.insert(item, target(to)?, *new_ids)?,
            Operation::SetState { item, state } => self.set_state(pile(item)?, state.as_ref())?,
            Operation::SetTags { item, tags } => self.set_tags(pile(item)?, tags)?,
            Operation::SetCounter { item, name, value } => {
                self.set_counter(pile(item)?, name, *value)
            }
            Operation::SetInstance { item, instance } => {
                self.set_instance(pile(item)?, instance.as_ref())
            }
            Operation::AddAffix { item, affix } => self.add_affix(pile(item)?, affix)?,
            Operation::RemoveAffix { item, affix } => self.remove_affix(pile(item)?, affix)?,
            Operation::Roll { item, rarity, level } => self.roll(pile(item)?, rarity, *level)?,
            Operation::Give { to, item, partial } => {
                let (pile, rest) = self.give(item, target(to)?, *partial)?;
                run.record_rest(rest);
                let Some(pile) = pile else { return Ok(()) };
                pile
            }
            Operation::Take { from, kind, units } => {
                return self.take(self.find_container(*from, run.receipt)?, kind, *units);
            }
            Operation::Destroy { item, units } => return self.destroy(pile(item)?, *units),
            Operation::Select { place } => return self.select(target(place)?),
            Operation::Extract { item } => {
                let pile = pile(item)?;
                run.outcome().extracted = Some(self.store.pack(self.catalog, pile));
                self.remove(pile);
                return Ok(());
            }
        };
        run.record_pile(self.store.piles[result].id);
        Ok(())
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
        self.store.container_key(id).ok_or_else(|| self.no_such_container(id))
    }

    #[cold]
    fn no_such_container(&self, id: ContainerId) -> TransactionError {
        match id.host() {
            Some(host) if self.store.pile_key(host).is_none() => no_such_item(Some(host)),
            _ => Refusal::NoSuchContainer.error().within(id),
        }
    }

    #[inline]
    fn find_target(&self, place: &Place, receipt: &Receipt) -> Checked<Target> {
        let container = self.find_container(place.container(), receipt)?;
        place.slot().map_or(Ok(Target::anywhere_in(container)), |it| self.find_slot(container, it))
    }

    #[cold]
    fn find_slot(&self, container: ContainerKey, slot: &SlotRef) -> Checked<Target> {
        let view = self.reader().container(container);
        let target =
            Target { container, slot: view.slot_number(slot), cell: view.named_cell(slot) };
        target
            .is_named()
            .then_some(target)
            .ok_or_else(|| Refusal::NoSuchSlot.error().within(view.id()))
    }

    fn ids(&self, piles: impl IntoIterator<Item = PileKey>) -> impl Iterator<Item = ItemId> {
        piles.into_iter().map(|pile| self.store.piles[pile].id)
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
        if self.store.containers[container].grid.is_some() {
            let piles = Vec::from_iter(self.store.containers[container].piles());
            return piles.into_iter().for_each(|pile| visit(self, pile));
        }
        let mut from = 0;
        loop {
            let next = self.store.containers[container].slots.iter_from(from).next();
            let Some((slot, pile)) = next else { return };
            visit(self, pile);
            from = slot + 1;
        }
    }
}

#[cold]
fn no_such_item(item: Option<ItemId>) -> TransactionError {
    let mut error = Refusal::NoSuchItem.error();
    error.0.item = item;
    error
}
