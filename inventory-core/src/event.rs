//! What an inventory tells the game.

use std::fmt;

use crate::{ContainerId, ContainerName, ItemId, ItemKind, OwnerId};

/// Something that happened in an inventory. A refused transaction raises none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "reflect", reflect(opaque, Clone, Debug, PartialEq))]
pub enum InventoryEvent {
    /// A pile was given, split off or inserted. Each pile inside it follows with its own event.
    #[non_exhaustive]
    Added {
        /// The pile.
        item: ItemId,
        /// Which item it is.
        kind: ItemKind,
        /// Its units.
        units: u32,
        /// Where it was put.
        at: Location,
    },
    /// A pile was used up, destroyed or extracted. Each pile inside it follows with its own event.
    #[non_exhaustive]
    Removed {
        /// The pile.
        item: ItemId,
        /// Which item it was.
        kind: ItemKind,
        /// The units that it had.
        units: u32,
        /// Where it lay.
        from: Location,
    },
    /// A pile went to another slot, with all that it holds.
    #[non_exhaustive]
    Moved {
        /// The pile.
        item: ItemId,
        /// Where it lay.
        from: Location,
        /// Where it was put.
        to: Location,
    },
    /// A pile changed where it lies.
    #[non_exhaustive]
    Changed {
        /// The pile.
        item: ItemId,
        /// Where it lies.
        at: Location,
        /// What is different.
        change: PileChange,
    },
    /// A container has another selected slot, or none.
    #[non_exhaustive]
    Selected {
        /// The container's outermost owner.
        owner: OwnerId,
        /// The container.
        container: ContainerId,
        /// The slot that is selected now.
        slot: Option<usize>,
    },
    /// The number of piles that lie past a container's capacity has changed.
    #[non_exhaustive]
    OverflowChanged {
        /// The container's outermost owner.
        owner: OwnerId,
        /// The container.
        container: ContainerId,
        /// How many piles lie past it now.
        piles: usize,
    },
}

/// What is different about a pile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PileChange {
    /// How many units it has.
    #[non_exhaustive]
    Units {
        /// How many it had.
        old: u32,
        /// How many it has.
        new: u32,
    },
    /// Its own state.
    State,
    /// Its dynamic tags.
    Tags,
    /// This counter.
    Counter(definition_kit::ValueName),
    /// Its instance object.
    Instance,
    /// Its affixes, and perhaps its rarity.
    Affixes,
}

/// Where a pile lay when an event was raised.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    owner: OwnerId,
    // These are the fields of a `ContainerId`, which as a whole would add padding here.
    number: u64,
    name: ContainerName,
    slot: u32,
}

impl Location {
    #[inline]
    pub(crate) fn new(owner: OwnerId, container: ContainerId, slot: usize) -> Self {
        Self { owner, number: container.number, name: container.name, slot: slot as u32 }
    }

    /// The outermost owner.
    pub fn owner(self) -> OwnerId {
        self.owner
    }

    /// The container.
    pub fn container(self) -> ContainerId {
        ContainerId { number: self.number, name: self.name }
    }

    /// The slot, from 0.
    pub fn slot(self) -> usize {
        self.slot as usize
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Location").field("owner", &self.owner))
            .field("container", &self.container())
            .field("slot", &self.slot)
            .finish()
    }
}
