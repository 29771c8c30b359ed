//! A replica's item events.
//!
//! A replica throws piles away and makes them again. So it tells the game only how they differ from
//! what it last told, and a prediction that came true is no difference at all.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::goods::{Goods, Traits};
use crate::id::Holder;
use crate::{
    Cell, ContainerId, ContainerView, Inventory, InventoryEvent, ItemId, ItemView, Location,
    OwnerId, PileChange,
};

/// The piles and containers that the game has been told of.
#[derive(Clone, Debug, Default)]
pub struct ShownItems(BTreeMap<OwnerId, Shelves>);

#[derive(Clone, Debug, Default)]
struct Shelves {
    version: u64,
    /// Each comes before those that lie in it.
    piles: Vec<ShownPile>,
    containers: Vec<ShownContainer>,
}

#[derive(Clone, Debug)]
struct ShownPile {
    id: ItemId,
    goods: Goods,
    units: u32,
    own_state: Option<gameplay_tags::Tag>,
    at: Location,
    cell: Option<Cell>,
}

#[derive(Clone, Copy, Debug)]
struct ShownContainer {
    id: ContainerId,
    owner: OwnerId,
    selected: Option<usize>,
    overflow: usize,
}

impl ShownItems {
    /// Takes piles of these owners for the same ones under new ids, and tells nobody.
    pub fn rename(&mut self, owners: impl Iterator<Item = OwnerId>, ids: &[(ItemId, ItemId)]) {
        let item = |id| ids.iter().find(|pair| pair.0 == id).map_or(id, |pair| pair.1);
        let container = |id: ContainerId| match id.holder() {
            Holder::Item(host) => ContainerId::contents_of(item(host)),
            Holder::Owner(..) => id,
        };
        for owner in owners.filter(|_| !ids.is_empty()) {
            let Some(shelves) = self.0.get_mut(&owner) else { continue };
            for ShownPile { id, at, .. } in &mut shelves.piles {
                *id = item(*id);
                *at = Location::new(owner, container(at.container()), at.slot());
            }
            shelves.containers.iter_mut().for_each(|shown| shown.id = container(shown.id));
        }
    }

    /// Raises the events that lead from what was last told of these owners to what they have now.
    pub fn report(
        &mut self,
        inventory: &Inventory,
        owners: impl Iterator<Item = OwnerId>,
        mut raise: impl FnMut(InventoryEvent),
    ) {
        let (mut old, mut new) = (Shelves::default(), Vec::new());
        for owner in owners {
            if self.0.get(&owner).map_or(0, |shelves| shelves.version) == inventory.version(owner) {
                continue;
            }
            let Shelves { piles, containers, .. } = self.0.remove(&owner).unwrap_or_default();
            old.piles.extend(piles);
            old.containers.extend(containers);
            new.push((owner, Shelves::of(inventory, owner)));
        }

        let stays = |pile: &ShownPile| {
            inventory.item(pile.id).is_some_and(|item| item.kind() == pile.goods.kind)
        };
        let mut staying = FxHashMap::default();
        for pile in &old.piles {
            if stays(pile) {
                staying.insert(pile.id, pile);
            } else {
                let ShownPile { id: item, units, at: from, .. } = *pile;
                raise(InventoryEvent::Removed { item, kind: pile.goods.kind, units, from });
            }
        }
        for pile in new.iter().flat_map(|(_, shelves)| &shelves.piles) {
            pile.report_since(staying.get(&pile.id).copied(), &mut raise);
        }
        let before = FxHashMap::from_iter(old.containers.iter().map(|shown| (shown.id, shown)));
        for shown in new.iter().flat_map(|(_, shelves)| &shelves.containers) {
            shown.report_since(before.get(&shown.id).copied(), &mut raise);
        }
        self.0.extend(new.into_iter().filter(|(_, shelves)| !shelves.containers.is_empty()));
    }
}

impl Shelves {
    fn of(inventory: &Inventory, owner: OwnerId) -> Self {
        let held = inventory.items(owner).filter_map(ItemView::contents);
        let containers = inventory.containers(owner).chain(held).map(ShownContainer::of);
        let piles = inventory.items(owner).map(|item| ShownPile {
            id: item.id(),
            goods: item.pile.goods.clone(),
            units: item.units(),
            own_state: item.pile.own_state,
            at: inventory.store.location(item.pile.spot),
            cell: item.cell(),
        });
        Self {
            version: inventory.version(owner),
            piles: piles.collect(),
            containers: containers.collect(),
        }
    }
}

impl ShownPile {
    fn report_since(&self, old: Option<&Self>, raise: &mut impl FnMut(InventoryEvent)) {
        let Self { id: item, units, at, .. } = *self;
        let Some(old) = old else {
            return raise(InventoryEvent::Added { item, kind: self.goods.kind, units, at });
        };
        // What lies in a pile goes along with it, and has no event of its own.
        let place = |pile: &Self| (pile.at.container(), pile.at.slot(), pile.cell);
        let has_moved = place(old) != place(self);
        if has_moved {
            raise(InventoryEvent::Moved { item, from: old.at, to: at });
        }
        let mut changed = |change| raise(InventoryEvent::Changed { item, at, change });
        if old.units != units {
            changed(PileChange::Units { old: old.units, new: units });
        }
        if old.own_state != self.own_state && !(has_moved && self.own_state.is_none()) {
            changed(PileChange::State);
        }
        let (old, new): (&Traits, &Traits) = (&old.goods.traits, &self.goods.traits);
        let gone = old
            .counters
            .as_slice()
            .iter()
            .copied()
            .filter(|&(name, _)| new.counters.get(name).is_none());
        let set = new
            .counters
            .as_slice()
            .iter()
            .copied()
            .filter(|&(name, value)| old.counters.get(name) != Some(value));
        gone.chain(set).for_each(|(name, _)| changed(PileChange::Counter(name)));
        let others = [
            (old.tags != new.tags, PileChange::Tags),
            (old.instance != new.instance, PileChange::Instance),
            (old.rolled != new.rolled, PileChange::Affixes),
        ];
        others.into_iter().filter(|other| other.0).for_each(|other| changed(other.1));
    }
}

impl ShownContainer {
    fn of(view: ContainerView<'_>) -> Self {
        Self {
            id: view.id(),
            owner: view.owner(),
            selected: view.selected(),
            overflow: view.overflow(),
        }
    }

    fn report_since(&self, old: Option<&Self>, raise: &mut impl FnMut(InventoryEvent)) {
        let Self { id: container, owner, selected: slot, overflow: piles } = *self;
        if old.and_then(|old| old.selected) != slot {
            raise(InventoryEvent::Selected { owner, container, slot });
        }
        if old.map_or(0, |old| old.overflow) != piles {
            raise(InventoryEvent::OverflowChanged { owner, container, piles });
        }
    }
}
