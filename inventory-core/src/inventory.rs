//! The store of every container and item, and the ways in and out of it.

mod follow;

use capacity_registry::Context;
use definition_kit::UnknownName;
pub use follow::Follow;
use gameplay_tags::Key;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::__private::{LendRandom, Lineage, Marks, StampedEvents};
use crate::commit::{Commit, Journal};
use crate::save::Redirects;
use crate::store::Store;
use crate::view::Reader;
use crate::{
    ContainerId, ContainerName, ContainerRef, ContainerView, Dice, ExtractedItem, InventoryCatalog,
    InventoryEvent, ItemId, ItemQuery, ItemRef, ItemView, LayoutId, Operation, OwnerId, Receipt,
    Transaction, TransactionError,
};

/// Why [`Inventory::add_container`] added none.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddContainerError {
    /// The catalog has no such layout.
    #[error(transparent)]
    UnknownLayout(#[from] UnknownName),
    /// The owner has a container of that name.
    #[error("the owner already has a container named `{0}`")]
    NameTaken(Box<str>),
    /// The owner is gone. An inventory takes any owner, so only code that keeps its own says this.
    #[error("{0} does not exist")]
    NoSuchOwner(OwnerId),
}

impl AddContainerError {
    /// The refusal's name, in `snake_case`.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::UnknownLayout(_) => "unknown_name",
            Self::NameTaken(_) => "name_taken",
            Self::NoSuchOwner(_) => "no_such_owner",
        }
    }
}

/// Every container and item of a game, whoever owns them. A clone is a rollback point.
#[derive(Clone, Debug)]
pub struct Inventory {
    pub(crate) catalog: InventoryCatalog,
    pub(crate) store: Store,
    journal: Journal,
    pub(crate) marks: Marks,
    pub(crate) events: StampedEvents,
    pub(crate) lineage: Lineage,
    pub(crate) redirects: Redirects,
}

impl Inventory {
    /// An inventory with no owners.
    pub fn new(catalog: InventoryCatalog) -> Self {
        Self {
            catalog,
            store: Store::default(),
            journal: Journal::default(),
            marks: Marks::default(),
            events: StampedEvents::default(),
            lineage: Lineage::default(),
            redirects: Redirects::default(),
        }
    }

    /// Its definitions.
    #[inline]
    pub fn catalog(&self) -> &InventoryCatalog {
        &self.catalog
    }

    /// Gives an owner an empty container. An owner exists while it has any. The context is for
    /// the layout's capacity providers.
    pub fn add_container(
        &mut self,
        owner: OwnerId,
        name: impl Key<ContainerName>,
        layout: impl Key<LayoutId>,
        context: Context,
    ) -> Result<ContainerId, AddContainerError> {
        let (layout, definition) = self.catalog.layouts().find(layout)?;
        let names = self.catalog.container_names();
        let name = name.intern_in(names);
        let id = ContainerId::named(owner, name);
        if self.store.container_key(id).is_some() {
            return Err(AddContainerError::NameTaken(names.name(name).into()));
        }
        let limits = definition.ask_limits(owner, context);
        let key = self.store.add_container(&self.catalog, id, owner, layout, limits);
        self.store.relist(&self.catalog, key);
        self.store.advance_version(owner);
        self.marks.container(id);
        Ok(id)
    }

    /// Removes an owner's containers, and hands back what lay in them, in the order of
    /// [`items`](Self::items).
    #[must_use = "these are the items that it had"]
    pub fn remove_owner(&mut self, owner: OwnerId) -> Vec<ExtractedItem> {
        self.begin(Context::EMPTY).remove_owner(owner)
    }

    /// Runs a transaction: all of it, or none.
    #[inline(always)]
    pub fn commit(&mut self, transaction: &Transaction) -> Result<Receipt, TransactionError> {
        self.commit_with(transaction, Context::EMPTY)
    }

    /// Runs a transaction, lending `context` to the game's rules and capacity providers.
    #[inline(always)]
    pub fn commit_with(
        &mut self,
        transaction: &Transaction,
        context: Context,
    ) -> Result<Receipt, TransactionError> {
        if Level::DEBUG <= LevelFilter::current() {
            return self.run_in_span(transaction, context);
        }
        self.run(transaction, context)
    }

    #[cold]
    fn run_in_span(
        &mut self,
        transaction: &Transaction,
        context: Context,
    ) -> Result<Receipt, TransactionError> {
        let _span = tracing::debug_span!("commit", operations = transaction.len()).entered();
        self.run(transaction, context)
    }

    #[inline(always)]
    fn run(
        &mut self,
        transaction: &Transaction,
        context: Context,
    ) -> Result<Receipt, TransactionError> {
        match transaction.only().and_then(|only| self.run_directly(only)) {
            Some(receipt) => Ok(receipt),
            None => self.run_with_journal(transaction, context),
        }
    }

    #[inline(never)]
    fn run_with_journal(
        &mut self,
        transaction: &Transaction,
        context: Context,
    ) -> Result<Receipt, TransactionError> {
        self.begin(context).run(transaction.operations())
    }

    /// Whether a transaction would be accepted, and if not why, and which piles are
    /// [in the way](TransactionError::in_the_way). It changes nothing, not even lent [`Dice`].
    ///
    /// It is tried on a copy of just the containers that it names, with those around them.
    pub fn can_commit(
        &self,
        transaction: &Transaction,
        context: Context,
    ) -> Result<(), TransactionError> {
        let mut named = Vec::new();
        for operation in transaction.operations() {
            let mut piles = Vec::from_iter(operation.items().filter_map(ItemRef::id));
            if let Operation::Insert { item, .. } = operation {
                piles.extend(item.with_contents().map(ExtractedItem::id));
            }
            named.extend(
                piles.into_iter().filter_map(|pile| Some(self.item(pile)?.container().id())),
            );
            named.extend(operation.containers().filter_map(ContainerRef::id));
        }
        let outermost = named.into_iter().filter_map(|id| {
            let hosts =
                std::iter::successors(self.container(id), |it| Some(it.host()?.container()));
            hosts.last().map(ContainerView::id)
        });
        let dice = context.get::<Dice>().map(|dice| (dice, dice.random().clone()));
        let tried = self.copy_of(outermost).commit_with(transaction, context);
        dice.into_iter().for_each(|(dice, before)| *dice.random() = before);
        tried.map(drop)
    }

    /// A copy with only these containers of owners.
    fn copy_of(&self, containers: impl Iterator<Item = ContainerId>) -> Self {
        let mut copy = Self::new(self.catalog.clone());
        (copy.store.last_id, copy.store.moment) = (self.store.last_id, self.store.moment);
        copy.redirects = self.redirects.clone();
        for id in containers {
            if let Some(key) = self.store.container_key(id).filter(|_| copy.container(id).is_none())
            {
                let (packed, owner) = (
                    self.store.pack_container(&self.catalog, key),
                    self.store.containers[key].owner,
                );
                copy.store.unpack_container(&self.catalog, &packed, id, owner);
            }
        }
        copy
    }

    /// Asks the providers again for the capacities of an owner's containers, at any depth, and
    /// returns whether any is different. Nothing moves: piles past a capacity become overflow.
    ///
    /// Otherwise they are only asked when a container is made or comes to another owner.
    pub fn refresh_capacities(&mut self, owner: OwnerId, context: Context) -> bool {
        self.has_provided_capacities(owner) && self.begin(context).refresh_capacities(owner)
    }

    /// A pile.
    #[inline]
    pub fn item(&self, item: ItemId) -> Option<ItemView<'_>> {
        self.store.pile_key(item).map(|key| self.reader().item(key))
    }

    /// A container.
    #[inline]
    pub fn container(&self, container: ContainerId) -> Option<ContainerView<'_>> {
        self.store.container_key(container).map(|key| self.reader().container(key))
    }

    /// The container that an owner has under a name.
    pub fn find_container(
        &self,
        owner: OwnerId,
        name: impl Key<ContainerName>,
    ) -> Option<ContainerId> {
        let id = ContainerId::named(owner, name.find_in(self.catalog.container_names())?);
        self.store.container_key(id).map(|_| id)
    }

    /// Every owner, lowest first.
    pub fn owners(&self) -> impl Iterator<Item = OwnerId> + use<> {
        let mut owners: Vec<_> = self.store.owners.keys().copied().collect();
        owners.sort_unstable();
        owners.into_iter()
    }

    /// An owner's own containers, in the order they were added.
    pub fn containers(&self, owner: OwnerId) -> impl Iterator<Item = ContainerView<'_>> {
        self.store.containers_of(owner).iter().map(|&(_, key)| self.reader().container(key))
    }

    /// An owner's items at any depth: by container and slot, each before its contents.
    pub fn items(&self, owner: OwnerId) -> impl Iterator<Item = ItemView<'_>> {
        self.containers(owner).flat_map(|container| {
            std::iter::successors(container.items().next(), |item| item.next_in_walk())
        })
    }

    /// Finds an owner's items by definition, tag, container, slot and state.
    pub fn query(&self, owner: OwnerId) -> ItemQuery<'_> {
        ItemQuery::new(self, owner)
    }

    /// A number that changes whenever anything of this owner does; 0 if it has no containers. It
    /// says nothing about another inventory, not even a clone.
    #[inline]
    pub fn version(&self, owner: OwnerId) -> u64 {
        self.store.version(owner)
    }

    /// Takes all events that have happened, oldest first.
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = InventoryEvent> {
        self.events.waiting().drain(..).map(|(_, event)| event)
    }

    /// Takes all events like [`drain_events`](Self::drain_events), but only lends each to `read`.
    #[inline]
    pub fn drain_events_with(&mut self, mut read: impl FnMut(&InventoryEvent)) {
        self.events.waiting().drain(..).as_slice().iter().for_each(|(_, event)| read(event));
    }

    /// Sets how many events may wait before the oldest are dropped. It is 65,536 at first.
    pub fn set_event_limit(&mut self, limit: usize) {
        self.events.set_limit(limit);
    }

    /// How many events were ever dropped unread.
    pub fn dropped_events(&self) -> u64 {
        self.events.dropped()
    }

    #[inline]
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { catalog: &self.catalog, store: &self.store }
    }

    #[inline]
    fn begin<'a>(&'a mut self, context: Context<'a>) -> Commit<'a> {
        let Self { catalog, store, journal, marks, events, redirects, .. } = self;
        Commit { catalog, store, journal, marks, events, redirects, context }
    }
}
