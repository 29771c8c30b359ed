//! The store of every container and item, and the ways in and out of it.

use capacity_registry::Context;
use definition_kit::UnknownName;
use gameplay_tags::Key;
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::__private::{Lineage, Marks, StampedEvents};
use crate::commit::{Commit, Journal};
use crate::store::Store;
use crate::view::Reader;
use crate::{
    ContainerId, ContainerName, ContainerView, ExtractedItem, InventoryCatalog, InventoryEvent,
    ItemId, ItemQuery, ItemView, LayoutId, OwnerId, Receipt, Transaction, TransactionError,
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
    #[inline]
    pub fn commit(&mut self, transaction: &Transaction) -> Result<Receipt, TransactionError> {
        self.commit_with(transaction, Context::EMPTY)
    }

    /// Runs a transaction, lending `context` to the game's rules and capacity providers.
    #[inline]
    pub fn commit_with(
        &mut self,
        transaction: &Transaction,
        context: Context,
    ) -> Result<Receipt, TransactionError> {
        let _span;
        if Level::DEBUG <= LevelFilter::current() {
            _span = tracing::debug_span!("commit", operations = transaction.len()).entered();
        }
        if let [only] = transaction.operations()
            && let Some(receipt) = self.run_directly(only)
        {
            return Ok(receipt);
        }
        self.begin(context).run(transaction.operations())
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
            std::iter::successors(container.next_item(0), |item| item.next_in_walk())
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
        let Self { catalog, store, journal, marks, events, .. } = self;
        Commit { catalog, store, journal, marks, events, context }
    }
}

/// What code that keeps in step with an inventory needs.
#[easy_ext::ext(Follow)]
pub impl Inventory {
    /// Whether any container of an owner, at any depth, has a capacity from a provider.
    #[inline]
    fn has_provided_capacities(&self, owner: OwnerId) -> bool {
        self.store.owners.get(&owner).is_some_and(|owner| !owner.provided.is_empty())
    }

    /// A copy with only these owners, to try a transaction on. It gives the ids that this one
    /// would, and marks if this one does, but starts with no marks or events.
    fn fork(&self, owners: impl IntoIterator<Item = OwnerId>) -> Self {
        let mut fork = Self::new(self.catalog.clone());
        fork.store.last_id = self.store.last_id;
        fork.marks.is_on = self.marks.is_on;
        for owner in owners {
            if fork.store.owners.contains_key(&owner) {
                continue;
            }
            for &(name, key) in self.store.containers_of(owner) {
                let (id, packed) =
                    (ContainerId::named(owner, name), self.store.pack_container(key));
                fork.store.unpack_container(&self.catalog, &packed, id, owner);
            }
            for &(_, key) in self.store.owners.get(&owner).into_iter().flat_map(|it| &it.provided) {
                if let Some(copy) = fork.store.container_key(self.store.containers[key].id) {
                    fork.store.relist(&self.catalog, copy);
                }
            }
            fork.store.advance_version(owner);
        }
        fork
    }

    /// Starts or stops recording [`Marks`]. It is off at first, so that nothing grows unread.
    fn set_marking(&mut self, on: bool) {
        self.marks.is_on = on;
    }

    /// Lends `read` the marks that were recorded since the last call, and then forgets them.
    #[inline]
    fn take_marks<R>(&mut self, read: impl FnOnce(&Self, &Marks) -> R) -> R {
        self.marks.sort();
        let result = read(self, &self.marks);
        self.marks.clear();
        result
    }

    /// Its identity, by which to tell it from a clone or a loaded one.
    fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// The queue of events, to merge with those of an ability system.
    #[inline]
    fn events_mut(&mut self) -> &mut StampedEvents {
        &mut self.events
    }
}
