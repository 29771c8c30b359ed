//! Where piles, containers and owners are kept. Nothing here checks a rule.
//!
//! A key depends on what was freed before it. So keys never leave the crate, and decide no order.

mod container;
mod table;

pub(crate) use container::Container;
use container::Tally;
use definition_kit::__private::Log;
use gameplay_tags::Tag;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use table::{Key, Row, Table};
use thin_vec::ThinVec;

use crate::__private::ProvidedCapacity;
use crate::definition::Limits;
use crate::goods::Goods;
use crate::grid::{Cell, Grid};
use crate::past::SharedPast;
use crate::slots::Slots;
use crate::weight::{UnitWeight, Weight};
use crate::{
    ContainerId, ContainerName, InventoryCatalog, ItemDefinition, ItemId, LayoutId, Location,
    OwnerId,
};

pub(crate) type PileKey = Key<Pile>;
pub(crate) type ContainerKey = Key<Container>;
pub(crate) type Piles = Table<Pile>;

/// One slot of one container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) container: ContainerKey,
    pub(crate) slot: usize,
    /// In a grid, and in a container whose layout is gone but was one.
    pub(crate) cell: Option<Cell>,
}

impl Spot {
    #[inline]
    pub(crate) fn new(container: ContainerKey, slot: usize) -> Self {
        Self { container, slot, cell: None }
    }

    /// What a container's `selected` holds while this is selected.
    #[inline]
    pub(crate) fn selection(self) -> usize {
        self.cell.map_or(self.slot, Cell::rank)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pile {
    pub(crate) id: ItemId,
    pub(crate) goods: Goods,
    pub(crate) units: u32,
    /// Its definition's, or 0 if it has none.
    pub(crate) max_stack: u32,
    pub(crate) own_state: Option<Tag>,
    pub(crate) contents: Option<ContainerKey>,
    pub(crate) past: SharedPast,
    /// Where it lies or, while it is lifted, where it last lay.
    pub(crate) spot: Spot,
    pub(crate) unit_weight: UnitWeight,
    /// Whether its definition has `blocks_slots`.
    pub(crate) is_blocker: bool,
    /// The code that grants has found its requirement unmet.
    pub(crate) is_switched_off: bool,
    /// Removed by the running transaction, and kept only for a rollback.
    pub(crate) is_retired: bool,
}

impl Pile {
    /// One that lies nowhere yet.
    #[inline(always)]
    pub(crate) fn new(
        definition: Option<&ItemDefinition>,
        id: ItemId,
        goods: Goods,
        units: u32,
    ) -> Self {
        Self {
            id,
            goods,
            units,
            max_stack: definition.map_or(0, ItemDefinition::max_stack),
            own_state: None,
            contents: None,
            past: SharedPast::default(),
            spot: Spot::new(ContainerKey::NONE, 0),
            unit_weight: definition.map_or(UnitWeight::default(), |item| item.unit_weight),
            is_blocker: definition.is_some_and(|item| !item.blocks_slots().is_empty()),
            is_switched_off: false,
            is_retired: false,
        }
    }
}

impl Row for Pile {
    type Id = ItemId;

    #[inline]
    fn id(&self) -> ItemId {
        self.id
    }

    #[inline]
    fn number(id: ItemId) -> u64 {
        id.get()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Owner {
    /// In the order they were added.
    pub(crate) containers: SmallVec<[(ContainerName, ContainerKey); 4]>,
    /// Those at any depth with a provided capacity: its own first, then by the id of the host.
    pub(crate) provided: ThinVec<(Option<ItemId>, ContainerKey)>,
    /// When it last changed other than by a transaction.
    version: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    /// A retired pile and its container are not listed in these two.
    pub(crate) piles: Piles,
    pub(crate) containers: Table<Container>,
    pub(crate) owners: FxHashMap<OwnerId, Owner>,
    /// The highest item id given out.
    pub(crate) last_id: u64,
    /// The present moment, as the [past](crate::past) of a pile counts them.
    pub(crate) moment: u64,
    /// Shared by all owners, so one that is removed and added again repeats no version.
    pub(crate) last_version: u64,
    /// Owners that one transaction has changed together.
    pub(crate) dealings: Log<(OwnerId, OwnerId)>,
}

impl Store {
    #[inline]
    pub(crate) fn pile_key(&self, item: ItemId) -> Option<PileKey> {
        self.piles.find(item)
    }

    #[inline]
    pub(crate) fn container_key(&self, container: ContainerId) -> Option<ContainerKey> {
        self.containers.find(container)
    }

    #[inline]
    pub(crate) fn containers_of(&self, owner: OwnerId) -> &[(ContainerName, ContainerKey)] {
        self.owners.get(&owner).map_or(&[], |owner| &owner.containers)
    }

    #[inline]
    pub(crate) fn location(&self, spot: Spot) -> Location {
        let container = &self.containers[spot.container];
        container.location(container.number(spot))
    }

    pub(crate) fn set_limits(
        &mut self,
        catalog: &InventoryCatalog,
        key: ContainerKey,
        limits: Limits,
    ) {
        let container = &mut self.containers[key];
        container.limits = limits;
        match limits.grid {
            Some(size) => self.resize_grid(catalog, key, size),
            None => container.overflow = container.slots.iter_from(limits.slots).count(),
        }
    }

    /// The piles that a container is inside of, innermost first.
    pub(crate) fn hosts(&self, container: ContainerKey) -> impl Iterator<Item = PileKey> {
        let outer = |&host: &PileKey| self.containers[self.piles[host].spot.container].host;
        std::iter::successors(self.containers[container].host, outer)
    }

    /// The container that this one's weight counts towards.
    #[inline]
    pub(crate) fn bearer(&self, container: &Container) -> Option<ContainerKey> {
        let host = container.host.filter(|_| !container.is_weightless)?;
        Some(self.piles[host].spot.container)
    }

    /// How many containers lie one inside the other in a pile, counting its own.
    pub(crate) fn nesting(&self, pile: PileKey) -> usize {
        self.piles[pile].contents.map_or(0, |contents| {
            let inner = self.containers[contents].slots.iter().map(|(_, pile)| self.nesting(pile));
            1 + inner.max().unwrap_or(0)
        })
    }

    /// What a pile adds to the weight of its container.
    #[inline]
    pub(crate) fn weight_of(&self, pile: &Pile) -> Weight {
        let own = pile.unit_weight.times(pile.units);
        match pile.contents.map(|contents| &self.containers[contents]) {
            Some(contents) if !contents.is_weightless => own + contents.weight,
            _ => own,
        }
    }

    /// Whether the running transaction has removed the item that holds this container.
    #[inline]
    pub(crate) fn is_retired(&self, container: &Container) -> bool {
        container.host.is_some_and(|host| self.piles[host].is_retired)
    }

    /// Makes a pile that lies nowhere yet.
    #[inline]
    pub(crate) fn add_pile(
        &mut self,
        definition: Option<&ItemDefinition>,
        id: ItemId,
        goods: Goods,
        units: u32,
    ) -> PileKey {
        self.last_id = self.last_id.max(id.get());
        self.piles.insert(Pile::new(definition, id, goods, units)).0
    }

    /// Makes an empty container, and hands it to the owner or the pile that its id names.
    pub(crate) fn add_container(
        &mut self,
        catalog: &InventoryCatalog,
        id: ContainerId,
        owner: OwnerId,
        layout: LayoutId,
        limits: Limits,
    ) -> ContainerKey {
        let host = id.host().and_then(|item| self.pile_key(item));
        let definition = catalog.layouts().get(layout);
        let (key, _) = self.containers.insert(Container {
            grid: (definition.filter(|it| it.is_grid()))
                .map(|_| Box::new(Grid::new(limits.grid.unwrap_or_default()))),
            tallies: definition
                .iter()
                .flat_map(|it| it.limits())
                .map(|_| Tally::default())
                .collect(),
            is_plain: host.is_none()
                && definition.is_some_and(|it| {
                    !it.is_grid() && it.limits().is_empty() && it.rules.is_empty()
                }),
            id,
            layout,
            owner,
            host,
            slots: Slots::default(),
            selected: None,
            is_replica: false,
            lost_slots: Vec::new(),
            limits,
            weight: Weight::ZERO,
            overflow: 0,
            blockers: 0,
            is_weightless: definition.is_some_and(|it| it.is_weightless()),
            is_touched: false,
            listed_with: None,
            version: 0,
        });
        if let Some(host) = host {
            self.piles[host].contents = Some(key);
        }
        if let Some((owner, name)) = id.owner_and_name() {
            self.owners.entry(owner).or_default().containers.push((name, key));
        }
        key
    }

    /// Keeps a pile and its own container from being found by their ids.
    #[inline]
    pub(crate) fn retire(&mut self, key: PileKey) {
        let pile = &mut self.piles[key];
        pile.is_retired = true;
        if let Some(contents) = pile.contents {
            self.containers.unlist(contents);
        }
        self.piles.unlist(key);
    }

    pub(crate) fn reinstate(&mut self, key: PileKey) {
        let pile = &mut self.piles[key];
        pile.is_retired = false;
        if let Some(contents) = pile.contents {
            self.containers.list(contents);
        }
        self.piles.list(key);
    }

    /// Frees a retired pile and its own container, but not the piles in that.
    #[inline]
    pub(crate) fn free(&mut self, pile: PileKey) {
        if let Some(contents) = self.piles[pile].contents {
            self.containers.free(contents);
        }
        self.piles.free(pile);
    }

    /// Removes an owner whose containers are empty.
    pub(crate) fn remove_owner(&mut self, owner: OwnerId) {
        for (_, key) in self.owners.remove(&owner).unwrap_or_default().containers {
            self.containers.remove(key);
        }
    }

    /// Lays a pile in a free slot. Weights and tallies are left to the caller.
    pub(crate) fn occupy(&mut self, catalog: &InventoryCatalog, key: PileKey, spot: Spot) {
        let (container, pile) = (&mut self.containers[spot.container], &mut self.piles[key]);
        container.admit(key, pile, spot);
        container.grid.iter_mut().for_each(|grid| grid.add(catalog, key, pile));
    }

    /// Frees the slot of a pile. Weights and tallies are left to the caller.
    pub(crate) fn vacate(&mut self, catalog: &InventoryCatalog, key: PileKey) {
        let pile = &self.piles[key];
        let container = &mut self.containers[pile.spot.container];
        container.release(pile);
        container.grid.iter_mut().for_each(|grid| grid.remove(catalog, pile));
    }

    /// Puts a container on the `provided` list that it belongs on now, if any.
    #[inline(never)]
    pub(crate) fn relist(&mut self, catalog: &InventoryCatalog, key: ContainerKey) {
        let container = &self.containers[key];
        let layout = catalog.layouts().get(container.layout);
        let is_provided = layout.is_some_and(|layout| layout.has_provided_capacity());
        let now = (is_provided && !self.is_retired(container)).then_some(container.owner);
        let host = container.id.host();
        let before = std::mem::replace(&mut self.containers[key].listed_with, now);
        if before == now {
            return;
        }
        if let Some(owner) = before.and_then(|owner| self.owners.get_mut(&owner)) {
            owner.provided.retain(|&(_, other)| other != key);
        }
        if let Some(owner) = now.and_then(|owner| self.owners.get_mut(&owner)) {
            let at = owner.provided.partition_point(|&(other, _)| other <= host);
            owner.provided.insert(at, (host, key));
        }
    }

    /// The latest of the versions of an owner and of its own containers.
    #[inline]
    pub(crate) fn version(&self, owner: OwnerId) -> u64 {
        let Some(owner) = self.owners.get(&owner) else { return 0 };
        let of_containers = owner.containers.iter().map(|&(_, key)| self.containers[key].version);
        of_containers.fold(owner.version, u64::max)
    }

    /// Advances the version of a container's owner, without looking that up.
    pub(crate) fn advance_version_of(&mut self, mut key: ContainerKey) {
        self.last_version += 1;
        loop {
            let container = &mut self.containers[key];
            container.version = self.last_version;
            let Some(host) = container.host else { return };
            key = self.piles[host].spot.container;
        }
    }

    pub(crate) fn advance_version(&mut self, owner: OwnerId) {
        if let Some(owner) = self.owners.get_mut(&owner) {
            self.last_version += 1;
            owner.version = self.last_version;
        }
    }
}
