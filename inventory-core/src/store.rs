//! Where piles, containers and owners are kept. Nothing here checks a rule.
//!
//! A key depends on what was freed before it. So keys never leave the crate, and decide no order.

use gameplay_tags::Tag;
use rustc_hash::FxHashMap;
use slotmap::SlotMap;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::__private::ProvidedCapacity;
use crate::definition::Limits;
use crate::goods::Goods;
use crate::slots::Slots;
use crate::weight::{UnitWeight, Weight};
use crate::{
    ContainerId, ContainerName, InventoryCatalog, ItemDefinition, ItemId, LayoutId, Location,
    OwnerId,
};

slotmap::new_key_type! {
    pub(crate) struct PileKey;
    pub(crate) struct ContainerKey;
}

pub(crate) type Piles = SlotMap<PileKey, Pile>;

/// One slot of one container.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) container: ContainerKey,
    pub(crate) slot: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Pile {
    pub(crate) id: ItemId,
    pub(crate) goods: Goods,
    pub(crate) units: u32,
    pub(crate) own_state: Option<Tag>,
    pub(crate) contents: Option<ContainerKey>,
    /// Where it lies or, while it is lifted, where it last lay.
    pub(crate) spot: Spot,
    pub(crate) unit_weight: UnitWeight,
    /// Whether its definition has `blocks_slots`.
    pub(crate) is_blocker: bool,
    /// Removed by the running transaction, and kept only for a rollback.
    pub(crate) is_retired: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Container {
    pub(crate) id: ContainerId,
    pub(crate) layout: LayoutId,
    /// The outermost owner.
    pub(crate) owner: OwnerId,
    pub(crate) host: Option<PileKey>,
    pub(crate) slots: Slots,
    pub(crate) selected: Option<usize>,
    /// Places past the last slot, each standing for a tagged slot that the content no longer has.
    /// Nothing can enter them, and a save gives their piles back to those slots if they return.
    pub(crate) lost_slots: Vec<(usize, Tag)>,
    pub(crate) limits: Limits,
    /// It is a replica's copy. If a provider has no answer there, it keeps the server's limit.
    pub(crate) is_replica: bool,
    pub(crate) weight: Weight,
    /// How many piles lie at or past the capacity.
    pub(crate) overflow: usize,
    /// How many piles are blockers. Without one, no slot needs a look.
    pub(crate) blockers: usize,
    pub(crate) is_weightless: bool,
    /// Whether the journal has its weight and overflow from before the running transaction.
    pub(crate) is_touched: bool,
    /// The owner whose `provided` list has it.
    pub(crate) listed_with: Option<OwnerId>,
    /// When anything in it, at any depth, last changed.
    pub(crate) version: u64,
}

impl Container {
    #[inline]
    pub(crate) fn location(&self, slot: usize) -> Location {
        Location::new(self.owner, self.id, slot)
    }

    /// Takes a pile into a free slot.
    #[inline]
    pub(crate) fn admit(&mut self, key: PileKey, pile: &mut Pile, spot: Spot) {
        pile.spot = spot;
        self.slots.fill(spot.slot, key, pile.goods.kind);
        self.overflow += usize::from(spot.slot >= self.limits.slots);
        self.blockers += usize::from(pile.is_blocker);
    }

    #[inline]
    pub(crate) fn release(&mut self, pile: &Pile) {
        self.slots.clear(pile.spot.slot);
        self.overflow -= usize::from(pile.spot.slot >= self.limits.slots);
        self.blockers -= usize::from(pile.is_blocker);
    }

    pub(crate) fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
        self.overflow = self.slots.iter_from(limits.slots).count();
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
    pub(crate) piles: Piles,
    pub(crate) containers: SlotMap<ContainerKey, Container>,
    /// A retired pile and its container are not listed in these two.
    pile_keys: FxHashMap<ItemId, PileKey>,
    container_keys: FxHashMap<ContainerId, ContainerKey>,
    pub(crate) owners: FxHashMap<OwnerId, Owner>,
    /// The highest item id given out.
    pub(crate) last_id: u64,
    /// Shared by all owners, so one that is removed and added again repeats no version.
    pub(crate) last_version: u64,
}

impl Store {
    #[inline]
    pub(crate) fn pile_key(&self, item: ItemId) -> Option<PileKey> {
        self.pile_keys.get(&item).copied()
    }

    #[inline]
    pub(crate) fn container_key(&self, container: ContainerId) -> Option<ContainerKey> {
        self.container_keys.get(&container).copied()
    }

    #[inline]
    pub(crate) fn containers_of(&self, owner: OwnerId) -> &[(ContainerName, ContainerKey)] {
        self.owners.get(&owner).map_or(&[], |owner| &owner.containers)
    }

    #[inline]
    pub(crate) fn location(&self, spot: Spot) -> Location {
        self.containers[spot.container].location(spot.slot)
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
        let key = self.piles.insert(Pile {
            id,
            goods,
            units,
            own_state: None,
            contents: None,
            spot: Spot::default(),
            unit_weight: definition.map_or(UnitWeight::default(), |item| item.unit_weight),
            is_blocker: definition.is_some_and(|item| !item.blocks_slots().is_empty()),
            is_retired: false,
        });
        self.pile_keys.insert(id, key);
        self.last_id = self.last_id.max(id.get());
        key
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
        let key = self.containers.insert(Container {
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
            is_weightless: catalog.layouts().get(layout).is_some_and(|it| it.is_weightless()),
            is_touched: false,
            listed_with: None,
            version: 0,
        });
        self.container_keys.insert(id, key);
        if let Some(host) = host {
            self.piles[host].contents = Some(key);
        }
        if let Some((owner, name)) = id.owner_and_name() {
            self.owners.entry(owner).or_default().containers.push((name, key));
        }
        key
    }

    /// Keeps a pile and its own container from being found by their ids.
    pub(crate) fn retire(&mut self, key: PileKey) {
        let pile = &mut self.piles[key];
        pile.is_retired = true;
        self.pile_keys.remove(&pile.id);
        if pile.contents.is_some() {
            self.container_keys.remove(&ContainerId::contents_of(pile.id));
        }
    }

    pub(crate) fn reinstate(&mut self, key: PileKey) {
        let pile = &mut self.piles[key];
        pile.is_retired = false;
        self.pile_keys.insert(pile.id, key);
        self.container_keys.extend(pile.contents.map(|it| (ContainerId::contents_of(pile.id), it)));
    }

    /// Frees a retired pile and its own container, but not the piles in that.
    pub(crate) fn free(&mut self, pile: PileKey) {
        if let Some(contents) = self.piles.remove(pile).and_then(|pile| pile.contents) {
            self.containers.remove(contents);
        }
    }

    /// Removes an owner whose containers are empty.
    pub(crate) fn remove_owner(&mut self, owner: OwnerId) {
        for (name, key) in self.owners.remove(&owner).unwrap_or_default().containers {
            self.container_keys.remove(&ContainerId::named(owner, name));
            self.containers.remove(key);
        }
    }

    /// Lays a pile in a free slot. Weights are left to the caller.
    pub(crate) fn occupy(&mut self, key: PileKey, spot: Spot) {
        self.containers[spot.container].admit(key, &mut self.piles[key], spot);
    }

    /// Frees the slot of a pile. Weights are left to the caller.
    pub(crate) fn vacate(&mut self, key: PileKey) {
        let pile = &self.piles[key];
        self.containers[pile.spot.container].release(pile);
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
