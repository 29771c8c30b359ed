//! What is granted now. A reconcile compares this with what should be granted.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use ability_system::__private::{Change, Grant, ModifierHandle};
use ability_system::{ActorId, AttributeSetId, EffectHandle, SpecHandle};
use inventory_core::{ContainerId, ItemId, ItemKind, ItemView};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::{Granted, ItemSetId};

/// One grant that has been made.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Held {
    Effect(EffectHandle),
    Ability(SpecHandle),
    AttributeSet(AttributeSetId),
}

impl Held {
    #[inline]
    pub(crate) fn grant(
        change: &mut Change<'_>,
        actor: ActorId,
        granted: Granted,
        terms: Grant<'_>,
    ) -> Option<Self> {
        match granted {
            Granted::Effect(effect) => change.grant_effect(actor, effect, terms).map(Self::Effect),
            Granted::Ability(ability) => {
                change.grant_ability(actor, ability, terms).map(Self::Ability)
            }
            Granted::AttributeSet(set) => {
                change.grant_attribute_set(actor, set);
                Some(Self::AttributeSet(set))
            }
        }
    }

    /// Does nothing if the terms are the same.
    pub(crate) fn update(self, change: &mut Change<'_>, terms: Grant<'_>) {
        match self {
            Self::Effect(effect) => change.update_effect(effect, terms),
            Self::Ability(spec) => change.update_ability(spec, terms),
            Self::AttributeSet(_) => {}
        }
    }

    #[inline]
    pub(crate) fn revoke(self, change: &mut Change<'_>, actor: ActorId) {
        match self {
            Self::Effect(effect) => change.revoke_effect(effect),
            Self::Ability(spec) => change.revoke_ability(spec),
            Self::AttributeSet(set) => change.revoke_attribute_set(actor, set),
        }
    }
}

/// What one item gives. It has an entry from its first grant, for as long as it stays with that
/// actor, because an item that is taken off is likely to be put on again.
#[derive(Clone, Debug)]
pub(crate) struct ItemEntry {
    pub(crate) actor: ActorId,
    pub(crate) kind: ItemKind,
    /// Each with its index, and sorted by that.
    pub(crate) grants: SmallVec<[(u32, Held); 1]>,
    /// The sets that it counts towards.
    pub(crate) sets: ThinVec<ItemSetId>,
}

#[derive(Clone, Debug)]
pub(crate) struct SetEntry {
    pub(crate) set: ItemSetId,
    /// How many piles of each distinct piece count.
    pub(crate) pieces: Vec<(ItemKind, u32)>,
    /// By the position of the bonus in the set's definition.
    pub(crate) bonuses: Vec<Option<Held>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WeightEntry {
    pub(crate) actor: ActorId,
    pub(crate) weight: f64,
    pub(crate) modifier: ModifierHandle,
}

/// Everything that grants to one actor.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActorEntry {
    /// The items that have an entry.
    pub(crate) items: BTreeSet<ItemId>,
    /// The items whose `requires` is judged over it.
    pub(crate) asking: BTreeSet<ItemId>,
    /// On a replica: those that a hidden tag seems to decide, and whether the server has them on.
    pub(crate) taken_on_trust: ThinVec<(ItemId, bool)>,
    pub(crate) containers: ThinVec<ContainerId>,
    pub(crate) sets: ThinVec<SetEntry>,
}

/// It is derived, and so never saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub(crate) items: FxHashMap<ItemId, ItemEntry>,
    /// The items that have a `requires` and would grant something where they lie.
    pub(crate) asking: FxHashMap<ItemId, ActorId>,
    pub(crate) weights: FxHashMap<ContainerId, WeightEntry>,
    pub(crate) actors: FxHashMap<ActorId, ActorEntry>,
    /// In a reconcile: the sets whose count of pieces has moved, by their position in the content.
    pub(crate) touched_sets: Vec<(usize, ActorId, ItemSetId)>,
}

impl Ledger {
    /// The entry of an item. If it has none, one is made.
    #[inline(always)]
    pub(crate) fn open(&mut self, item: ItemView<'_>, actor: ActorId) -> &mut ItemEntry {
        match self.items.entry(item.id()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(place) => {
                std::hint::cold_path();
                self.actors.entry(actor).or_default().items.insert(item.id());
                let (grants, sets) = Default::default();
                place.insert(ItemEntry { actor, kind: item.kind(), grants, sets })
            }
        }
    }

    pub(crate) fn close(&mut self, item: ItemId) -> Option<ItemEntry> {
        let entry = self.items.remove(&item)?;
        if let Some(fed) = self.actors.get_mut(&entry.actor) {
            fed.items.remove(&item);
        }
        Some(entry)
    }

    /// Notes over which actor an item's `requires` is judged, and returns the one that it was.
    pub(crate) fn set_asking(&mut self, item: ItemId, actor: Option<ActorId>) -> Option<ActorId> {
        let before = self.asking.remove(&item);
        if let Some(fed) = before.and_then(|before| self.actors.get_mut(&before)) {
            fed.asking.remove(&item);
        }
        if let Some(actor) = actor {
            self.asking.insert(item, actor);
            self.actors.entry(actor).or_default().asking.insert(item);
        }
        before
    }

    /// Lowest id first.
    pub(crate) fn asking_of(&self, actor: ActorId) -> impl Iterator<Item = ItemId> {
        self.actors.get(&actor).into_iter().flat_map(|fed| fed.asking.iter().copied())
    }

    /// A copy of what concerns these actors.
    pub(crate) fn fork(&self, actors: impl Iterator<Item = ActorId>) -> Self {
        let mut fork = Self::default();
        for (&actor, fed) in actors.filter_map(|actor| self.actors.get_key_value(&actor)) {
            fork.items.extend(fed.items.iter().map(|&id| (id, self.items[&id].clone())));
            fork.weights.extend(
                fed.containers.iter().filter_map(|&id| Some((id, *self.weights.get(&id)?))),
            );
            fork.asking.extend(fed.asking.iter().map(|&item| (item, actor)));
            fork.actors.insert(actor, fed.clone());
        }
        fork
    }
}
