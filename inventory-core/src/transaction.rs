//! Lists of operations that happen together or not at all.

mod error;
mod named;
mod new_item;
mod operation;
mod place;
mod receipt;

pub use error::{Refusal, TransactionError};
pub use named::{ContainerPath, NamedOperation};
pub use new_item::NewItem;
pub use operation::Operation;
pub use place::{ContainerRef, ItemRef, Place, SlotRef};
pub use receipt::Receipt;

pub(crate) use new_item::NamedNumbers;
pub(crate) use receipt::Outcome;

use std::cmp::Ordering;

use definition_kit::{Data, ValueName};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{Key, Tag};

use crate::commit::usual_order;
use crate::{AffixId, ContainerView, ExtractedItem, ItemKind, ItemView, NewAffix, RarityId};

/// Operations over any owners, as plain data. [`Inventory::commit`](crate::Inventory::commit) runs
/// them in order, and undoes them all if one is refused.
///
/// Each is checked as it runs, except that weight, `limits` and blocked slots are judged on the
/// final state. Capacities stay as they were at the start. A later operation can name the pile that an earlier
/// one made:
///
/// ```
/// # use inventory_core::*;
/// # fn reward(bag: ContainerId, worn: ContainerId) -> Transaction {
/// let pouch = ItemRef::ResultOf(0);
/// Transaction::new().give(bag, "pouch").give(pouch.contents(), "gem").equip(pouch, worn)
/// # }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use = "a transaction does nothing until it is committed"]
pub struct Transaction {
    operations: Operations,
}

/// Most transactions have one operation, and those allocate nothing.
#[derive(Clone, Debug, Default, PartialEq)]
enum Operations {
    #[default]
    None,
    One(Operation),
    Many(Vec<Operation>),
}

impl Transaction {
    /// No operations yet.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Its operations, in order.
    #[inline]
    pub fn operations(&self) -> &[Operation] {
        match &self.operations {
            Operations::None => &[],
            Operations::One(only) => std::slice::from_ref(only),
            Operations::Many(all) => all,
        }
    }

    /// Its operation, if it has just one.
    #[inline]
    pub(crate) fn only(&self) -> Option<&Operation> {
        match &self.operations {
            Operations::One(only) => Some(only),
            Operations::None | Operations::Many(_) => None,
        }
    }

    /// How many operations it has, which is the number that the next one gets.
    #[inline]
    pub fn len(&self) -> usize {
        self.operations().len()
    }

    /// Whether it has no operations.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.operations().is_empty()
    }

    /// Makes new units. They top up alike piles in slot order, then fill free slots that accept
    /// them. With a slot named, only that slot.
    #[inline(always)]
    pub fn give(self, to: impl Into<Place>, item: impl Into<NewItem>) -> Self {
        self.then(Operation::Give { to: to.into(), item: item.into(), partial: false })
    }

    /// Gives as many units as there is room and spare weight for at that point, perhaps none.
    /// [`Receipt::rest`] tells how many were left.
    pub fn give_partial(self, to: impl Into<Place>, item: impl Into<NewItem>) -> Self {
        self.then(Operation::Give { to: to.into(), item: item.into(), partial: true })
    }

    /// Moves a whole pile to the named slot, or to the first free one that accepts it. It never
    /// merges. Here, and in a transfer or an equip, a pile that is already there stays as it is.
    #[inline(always)]
    pub fn move_to(self, item: impl Into<ItemRef>, to: impl Into<Place>) -> Self {
        self.then(Operation::Move { item: item.into(), to: to.into() })
    }

    /// Tops up alike piles from this one, then moves what is left, which keeps the id.
    #[inline(always)]
    pub fn transfer(self, item: impl Into<ItemRef>, to: impl Into<Place>) -> Self {
        self.then(Operation::Transfer {
            item: item.into(),
            to: to.into(),
            units: None,
            partial: false,
        })
    }

    /// Transfers some units of a pile. The rest keep its id.
    pub fn transfer_units(
        self,
        item: impl Into<ItemRef>,
        units: u64,
        to: impl Into<Place>,
    ) -> Self {
        let (item, to) = (item.into(), to.into());
        self.then(Operation::Transfer { item, to, units: Some(units), partial: false })
    }

    /// Transfers as many units as room, weight and `limits` allow, which must be at least one. The
    /// rest keep the pile's id, and [`Receipt::rest`] tells how many they are.
    pub fn transfer_partial(self, item: impl Into<ItemRef>, to: impl Into<Place>) -> Self {
        self.then(Operation::Transfer {
            item: item.into(),
            to: to.into(),
            units: None,
            partial: true,
        })
    }

    /// A partial transfer of each pile of a container, in slot order. One that cannot move stays.
    pub fn transfer_all(self, from: impl Into<ContainerRef>, to: impl Into<ContainerRef>) -> Self {
        self.then(Operation::TransferAll { from: from.into(), to: to.into(), alike: false })
    }

    /// The same, but only of items that lie directly in the second container already: restocking.
    pub fn transfer_alike(
        self,
        from: impl Into<ContainerRef>,
        to: impl Into<ContainerRef>,
    ) -> Self {
        self.then(Operation::TransferAll { from: from.into(), to: to.into(), alike: true })
    }

    /// Merges alike piles, filling the oldest first. Then it lays them out from the first slot: by
    /// the name of their definition, then more units first, then oldest.
    ///
    /// In a grid the items with more cells go first. If that would not fit them all, none moves.
    pub fn sort(self, container: impl Into<ContainerRef>) -> Self {
        self.then(Operation::Sort { container: container.into(), order: Vec::new() })
    }

    /// Sorts in the game's own order. The piles are compared now, and the operation holds their ids,
    /// so a client can ask for it too. Piles that compare equal keep the usual order.
    pub fn sort_by(
        self,
        container: ContainerView<'_>,
        mut compare: impl FnMut(ItemView<'_>, ItemView<'_>) -> Ordering,
    ) -> Self {
        let mut piles = Vec::from_iter(container.items());
        piles.sort_by_cached_key(|&pile| usual_order(pile));
        piles.sort_by(|&a, &b| compare(a, b));
        let order = piles.into_iter().map(|pile| pile.id().into()).collect();
        self.then(Operation::Sort { container: container.id().into(), order })
    }

    /// Moves a pile to the named slot, else the first free one that accepts it, else the first that
    /// accepts it. The occupant, and any pile in conflict by `blocks_slots`, goes to the pile's old
    /// slot or else to a free one beside that.
    #[inline(always)]
    pub fn equip(self, item: impl Into<ItemRef>, to: impl Into<Place>) -> Self {
        self.then(Operation::Equip { item: item.into(), to: to.into(), partial: false })
    }

    /// Equips as many units as the slot holds, and leaves the rest where they are, with the pile's
    /// id. An alike occupant is topped up.
    pub fn equip_partial(self, item: impl Into<ItemRef>, to: impl Into<Place>) -> Self {
        self.then(Operation::Equip { item: item.into(), to: to.into(), partial: true })
    }

    /// Exchanges two piles. Each must be allowed in the other's slot.
    #[inline(always)]
    pub fn swap(self, first: impl Into<ItemRef>, second: impl Into<ItemRef>) -> Self {
        self.then(Operation::Swap { first: first.into(), second: second.into() })
    }

    /// Takes some units, but not all, to a new pile in a free slot. It has the same counters, affixes
    /// and dynamic tags, and no state or instance object of its own.
    pub fn split(self, item: impl Into<ItemRef>, units: u64, to: impl Into<Place>) -> Self {
        self.then(Operation::Split { item: item.into(), units, to: to.into() })
    }

    /// Moves as many units as fit into an alike pile. An emptied pile is gone.
    pub fn merge(self, from: impl Into<ItemRef>, into: impl Into<ItemRef>) -> Self {
        self.then(Operation::Merge { from: from.into(), into: into.into() })
    }

    /// Removes units of an item that lie directly in a container, lowest id first: a price. It
    /// passes over a pile that holds items.
    #[inline(always)]
    pub fn take(self, from: impl Into<ContainerRef>, kind: impl Key<ItemKind>, units: u64) -> Self {
        self.then(Operation::Take { from: from.into(), kind: kind.to_ref(), units })
    }

    /// Removes a pile with its contents.
    pub fn destroy(self, item: impl Into<ItemRef>) -> Self {
        self.then(Operation::Destroy { item: item.into(), units: None })
    }

    /// Removes some units of a pile, or all.
    pub fn destroy_units(self, item: impl Into<ItemRef>, units: u64) -> Self {
        self.then(Operation::Destroy { item: item.into(), units: Some(units) })
    }

    /// Removes a pile with its contents, and hands it over in [`Receipt::extracted`].
    pub fn extract(self, item: impl Into<ItemRef>) -> Self {
        self.then(Operation::Extract { item: item.into() })
    }

    /// Takes an extracted pile back, as a move would place it. The caller keeps its copy, so a
    /// refusal loses nothing.
    ///
    /// The pile keeps its ids, and is refused if a pile of its kind has its id already. One that is
    /// plainly another realm's is [imported](Self::import) instead: its content was loaded apart,
    /// or an item of another kind has its id.
    pub fn insert(self, item: &ExtractedItem, to: impl Into<Place>) -> Self {
        self.then(Operation::Insert { item: item.clone(), to: to.into(), new_ids: false })
    }

    /// Inserts a pile that was extracted in another realm. It and its contents get new ids, so it
    /// is never a duplicate, and each import makes a copy.
    pub fn import(self, item: &ExtractedItem, to: impl Into<Place>) -> Self {
        self.then(Operation::Insert { item: item.clone(), to: to.into(), new_ids: true })
    }

    /// Gives a pile a state of its own, until it leaves its container. The name may be short.
    pub fn set_state(self, item: impl Into<ItemRef>, state: impl Key<Tag>) -> Self {
        self.then(Operation::SetState { item: item.into(), state: Some(state.to_ref()) })
    }

    /// Leaves a pile's state to its container again.
    pub fn clear_state(self, item: impl Into<ItemRef>) -> Self {
        self.then(Operation::SetState { item: item.into(), state: None })
    }

    /// Replaces a pile's dynamic tags.
    pub fn set_tags(
        self,
        item: impl Into<ItemRef>,
        tags: impl IntoIterator<Item: Key<Tag>>,
    ) -> Self {
        let tags = tags.into_iter().map(|tag| tag.to_ref()).collect();
        self.then(Operation::SetTags { item: item.into(), tags })
    }

    /// Removes a pile's dynamic tags.
    pub fn clear_tags(self, item: impl Into<ItemRef>) -> Self {
        self.then(Operation::SetTags { item: item.into(), tags: Vec::new() })
    }

    /// Sets one counter of a pile.
    #[inline]
    pub fn set_counter(
        self,
        item: impl Into<ItemRef>,
        name: impl Key<ValueName>,
        value: i64,
    ) -> Self {
        let (item, name) = (item.into(), name.to_ref());
        self.then(Operation::SetCounter { item, name, value: Some(value) })
    }

    /// Adds to one counter of a pile. A missing one counts as 0.
    pub fn add_counter(
        self,
        item: impl Into<ItemRef>,
        name: impl Key<ValueName>,
        amount: i64,
    ) -> Self {
        self.then(Operation::AddCounter {
            item: item.into(),
            name: name.to_ref(),
            amount,
            max: None,
        })
    }

    /// The same, but to no more than `max`. A counter that is above that already is not lowered to it.
    pub fn add_counter_up_to(
        self,
        item: impl Into<ItemRef>,
        name: impl Key<ValueName>,
        amount: i64,
        max: i64,
    ) -> Self {
        self.then(Operation::AddCounter {
            item: item.into(),
            name: name.to_ref(),
            amount,
            max: Some(max),
        })
    }

    /// Gives a pile another definition. It keeps its id, place, units, affixes and counters, and
    /// gains the counters that it lacks. The new item must be able to enter that place.
    ///
    /// The events tell of a pile that is removed, and of one with the same id that is added.
    pub fn turn_into(self, item: impl Into<ItemRef>, kind: impl Key<ItemKind>) -> Self {
        self.then(Operation::TurnInto { item: item.into(), kind: kind.to_ref() })
    }

    /// Removes one counter of a pile. A missing counter is not the same as 0.
    pub fn clear_counter(self, item: impl Into<ItemRef>, name: impl Key<ValueName>) -> Self {
        self.then(Operation::SetCounter { item: item.into(), name: name.to_ref(), value: None })
    }

    /// Gives a pile an instance object, which keeps it from merging.
    pub fn set_instance(self, item: impl Into<ItemRef>, instance: Data) -> Self {
        self.then(Operation::SetInstance { item: item.into(), instance: Some(instance) })
    }

    /// Removes a pile's instance object.
    pub fn clear_instance(self, item: impl Into<ItemRef>) -> Self {
        self.then(Operation::SetInstance { item: item.into(), instance: None })
    }

    /// Adds an affix to a pile, and draws the rolls that are not fixed. The affix's `on` and `group`
    /// must allow it. Its `levels` and `weight` do not matter.
    pub fn add_affix(self, item: impl Into<ItemRef>, affix: impl Into<NewAffix>) -> Self {
        self.then(Operation::AddAffix { item: item.into(), affix: affix.into() })
    }

    /// Takes an affix off a pile.
    pub fn remove_affix(self, item: impl Into<ItemRef>, affix: impl Key<AffixId>) -> Self {
        self.then(Operation::RemoveAffix { item: item.into(), affix: affix.to_ref() })
    }

    /// Gives a pile a rarity, and replaces all its affixes with some that are drawn for this level.
    /// All its units get the same.
    pub fn roll(self, item: impl Into<ItemRef>, rarity: impl Key<RarityId>, level: u32) -> Self {
        self.then(Operation::Roll { item: item.into(), rarity: rarity.to_ref(), level })
    }

    /// Selects a slot of a container, or none if no slot is named.
    #[inline]
    pub fn select(self, place: impl Into<Place>) -> Self {
        self.then(Operation::Select { place: place.into() })
    }

    /// Adds an operation that was read from another transaction.
    #[inline(always)]
    pub fn then(self, operation: Operation) -> Self {
        let operations = match self.operations {
            Operations::None => Operations::One(operation),
            Operations::One(first) => Operations::Many(vec![first, operation]),
            Operations::Many(mut all) => {
                all.push(operation);
                Operations::Many(all)
            }
        };
        Self { operations }
    }
}
