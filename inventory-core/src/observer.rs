//! Keeping meshes, animation and the like in step with what an owner carries.

use std::collections::BTreeMap;

use gameplay_tags::{Tag, TagSet};

use crate::__private::Lineage;
use crate::goods::Goods;
use crate::{Cell, ContainerId, Inventory, ItemId, ItemView, OwnerId, Placement, PlacementFilter};

/// What an [`Observer`] drives.
pub trait ObserverHandler {
    /// An item has begun to pass the filter.
    fn entered(&mut self, item: ItemView);

    /// An item that still passes has another place, placement, number of units, counter, dynamic
    /// tag, affix, rarity or instance object, or its requirement has switched it on or off.
    fn changed(&mut self, item: ItemView) {
        let _ = item;
    }

    /// An item no longer passes, or is gone.
    fn left(&mut self, item: ItemId);
}

/// Reconciles something of the game's with the items of one owner.
///
/// It compares what is there with what it last applied, so it misses nothing however seldom it
/// runs, and stays right when it is handed another inventory after a rollback or a load.
#[derive(Clone, Debug)]
pub struct Observer {
    owner: OwnerId,
    filter: PlacementFilter,
    is_open: bool,
    context_has_changed: bool,
    applied: BTreeMap<ItemId, Applied>,
    /// The inventory that was last applied, and the owner's version in it.
    seen: Option<(Lineage, u64)>,
}

impl Observer {
    /// Watches every item of an owner that is not inert, at any depth.
    pub fn new(owner: OwnerId) -> Self {
        Self::filtered(owner, PlacementFilter::default())
    }

    /// Watches the items of an owner that pass a filter.
    pub fn filtered(owner: OwnerId, filter: PlacementFilter) -> Self {
        Self {
            owner,
            filter,
            is_open: true,
            context_has_changed: false,
            applied: BTreeMap::new(),
            seen: None,
        }
    }

    /// Shuts the gate, while there is no body to act on. Nothing is applied, and nothing forgotten.
    pub fn shut_gate(&mut self) {
        self.is_open = false;
    }

    /// Opens the gate, as it is at first.
    pub fn open_gate(&mut self) {
        self.is_open = true;
    }

    /// Has the next sync derive everything again, as for a new body: all that was applied leaves,
    /// and all that passes enters.
    pub fn context_changed(&mut self) {
        self.context_has_changed = true;
        self.seen = None;
    }

    /// Tells the handler what has left, then what has entered or changed, each lowest id first.
    ///
    /// It costs one look-up if the owner has not changed, and a walk of its items if it has.
    pub fn sync(&mut self, inventory: &Inventory, handler: &mut impl ObserverHandler) {
        let (lineage, version) = (&inventory.lineage, inventory.version(self.owner));
        let is_current = |seen: &(Lineage, u64)| seen.0.is(lineage) && seen.1 == version;
        if !self.is_open || self.seen.as_ref().is_some_and(is_current) {
            return;
        }
        self.seen = Some((lineage.share(), version));

        let passing: BTreeMap<_, _> = (inventory.items(self.owner))
            .filter_map(|item| Some((item.id(), (item, item.placement()?))))
            .filter(|(_, (_, placement))| self.filter.check(placement).is_ok())
            .collect();

        let starts_over = std::mem::take(&mut self.context_has_changed);
        self.applied.retain(|&id, applied| {
            // After a rollback, the same id can have gone to another kind of item.
            let stays = !starts_over
                && passing.get(&id).is_some_and(|(item, _)| item.kind() == applied.goods.kind);
            if !stays {
                handler.left(id);
            }
            stays
        });

        for (id, (item, placement)) in passing {
            let now = Applied::new(item, &placement);
            match self.applied.get(&id) {
                Some(before) if *before == now => continue,
                Some(_) => handler.changed(item),
                None => handler.entered(item),
            }
            self.applied.insert(id, now);
        }
    }
}

/// An item as the handler last saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Applied {
    goods: Goods,
    units: u32,
    container: ContainerId,
    slot: usize,
    cell: Option<Cell>,
    is_switched_off: bool,
    container_type: Tag,
    slot_tag: Option<Tag>,
    judged_tags: TagSet,
    state: Tag,
}

impl Applied {
    fn new(item: ItemView, placement: &Placement) -> Self {
        Self {
            goods: item.pile.goods.clone(),
            units: item.units(),
            container: item.container().id(),
            slot: item.slot(),
            cell: item.cell(),
            is_switched_off: item.pile.is_switched_off,
            container_type: placement.container_type(),
            slot_tag: placement.slot_tag(),
            judged_tags: placement.dynamic_tags().clone(),
            state: placement.state(),
        }
    }
}
