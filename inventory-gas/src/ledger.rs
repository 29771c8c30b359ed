//! What is granted now. A reconcile compares this with what should be granted.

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
    /// By the position of the grant in the item's definition.
    pub(crate) grants: SmallVec<[Option<Held>; 1]>,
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
    /// The items that have an entry, sorted by id.
    pub(crate) items: Vec<ItemId>,
    pub(crate) containers: ThinVec<ContainerId>,
    pub(crate) sets: ThinVec<SetEntry>,
}

/// It is derived, and so never saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub(crate) items: FxHashMap<ItemId, ItemEntry>,
    pub(crate) weights: FxHashMap<ContainerId, WeightEntry>,
    pub(crate) actors: FxHashMap<ActorId, ActorEntry>,
    /// In a reconcile: the sets whose count of pieces has moved, by their position in the content.
    pub(crate) touched_sets: Vec<(usize, ActorId, ItemSetId)>,
}

impl Ledger {
    /// The entry of an item. If it has none, one is made with room for so many grants.
    #[inline]
    pub(crate) fn open(
        &mut self,
        item: ItemView<'_>,
        actor: ActorId,
        grants: usize,
    ) -> &mut ItemEntry {
        self.items.entry(item.id()).or_insert_with(|| {
            let items = &mut self.actors.entry(actor).or_default().items;
            items.insert(items.partition_point(|&other| other < item.id()), item.id());
            let grants = smallvec::smallvec![None; grants];
            ItemEntry { actor, kind: item.kind(), grants, sets: ThinVec::new() }
        })
    }

    pub(crate) fn close(&mut self, item: ItemId) -> Option<ItemEntry> {
        let entry = self.items.remove(&item)?;
        if let Some(fed) = self.actors.get_mut(&entry.actor)
            && let Ok(at) = fed.items.binary_search(&item)
        {
            fed.items.remove(at);
        }
        Some(entry)
    }

    /// A copy of what concerns these actors.
    pub(crate) fn fork(&self, actors: impl Iterator<Item = ActorId>) -> Self {
        let mut fork = Self::default();
        for (&actor, fed) in actors.filter_map(|actor| self.actors.get_key_value(&actor)) {
            fork.items.extend(fed.items.iter().map(|&id| (id, self.items[&id].clone())));
            fork.weights.extend(
                fed.containers.iter().filter_map(|&id| Some((id, *self.weights.get(&id)?))),
            );
            fork.actors.insert(actor, fed.clone());
        }
        fork
    }
}
