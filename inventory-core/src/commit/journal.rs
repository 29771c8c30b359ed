//! The steps that operations are made of, each with its undoing.

use definition_kit::{Data, ValueName};
use gameplay_tags::{Tag, TagSet};

use super::Commit;
use crate::definition::Limits;
use crate::goods::Goods;
use crate::store::{ContainerKey, Pile, PileKey, Spot};
use crate::weight::Weight;
use crate::{ContainerId, InventoryEvent, ItemId, OwnerId, PileChange, TransactionError};

/// What the running transaction has done. It is empty between transactions, but keeps its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    pub(super) steps: Vec<Step>,
    /// What each [`Step::Edited`] replaced. Apart, so that steps are small and own nothing.
    pub(super) replaced: Vec<Field>,
    pub(super) touched: Vec<Touched>,
    /// Whether any pile that holds a container has come, gone or changed its owner.
    pub(super) has_hosts: bool,
    pub(super) retired: Vec<PileKey>,

    /// Scratch space for one operation.
    pub(super) piles: Vec<PileKey>,
}

/// One change, with what was there before it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// A pile came to be, with its own container.
    Created(PileKey),
    /// A pile ceased to be, with its own container.
    Retired(PileKey),
    Lifted(PileKey, Spot),
    Laid(PileKey),
    Edited(PileKey, PileChange),
    Selected(ContainerKey, Option<usize>),
    Rehomed(ContainerKey, OwnerId),
}

/// A value for one field of a pile.
#[derive(Clone, Debug)]
pub(super) enum Field {
    Units(u32),
    State(Option<Tag>),
    Tags(TagSet),
    Counter(ValueName, Option<i64>),
    Instance(Option<Data>),
}

/// A container in which something changed, as it was before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touched {
    pub(super) container: ContainerKey,
    pub(super) weight: Weight,
    pub(super) overflow: usize,
}

/// A pile that lies nowhere, and has to be [laid](Commit::lay) before its operation ends.
#[must_use]
pub(super) struct Lifted {
    pub(super) pile: PileKey,
    from: Spot,
    weight: Weight,
}

impl Commit<'_> {
    /// Notes that something in a container is about to change.
    #[inline]
    pub(super) fn touch(&mut self, key: ContainerKey) {
        self.add_weight(key, Weight::ZERO);
    }

    /// Touches a container, and changes its weight and that of each one that bears it.
    #[inline(always)]
    fn add_weight(&mut self, key: ContainerKey, change: Weight) {
        let container = &mut self.store.containers[key];
        if !container.is_touched {
            container.is_touched = true;
            let (weight, overflow) = (container.weight, container.overflow);
            self.journal.touched.push(Touched { container: key, weight, overflow });
        }
        container.weight += change;
        if container.host.is_some() && change != Weight::ZERO {
            self.add_weight_to_bearer(key, change);
        }
    }

    #[inline(never)]
    fn add_weight_to_bearer(&mut self, key: ContainerKey, change: Weight) {
        if let Some(bearer) = self.store.bearer(&self.store.containers[key]) {
            self.add_weight(bearer, change);
        }
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, pile: PileKey) -> Lifted {
        let lifted = &self.store.piles[pile];
        let (spot, weight) = (lifted.spot, self.store.weight_of(lifted));
        self.add_weight(spot.container, -weight);
        self.store.vacate(pile);
        self.journal.steps.push(Step::Lifted(pile, spot));
        Lifted { pile, from: spot, weight }
    }

    /// Ends a move in a free slot.
    #[inline(always)]
    pub(super) fn lay(&mut self, Lifted { pile, from, weight }: Lifted, spot: Spot) {
        let moved = &mut self.store.piles[pile];
        let (item, contents) = (moved.id, moved.contents);
        if moved.own_state.is_some() && from.container != spot.container {
            self.journal.replaced.push(Field::State(moved.own_state.take()));
            self.journal.steps.push(Step::Edited(pile, PileChange::State));
        }
        self.occupy(pile, spot, weight);
        let (from, to) = (self.store.location(from), self.store.location(spot));
        self.events.push(InventoryEvent::Moved { item, from, to });
        if let Some(contents) = contents {
            self.rehome(contents, to.owner());
        }
    }

    #[inline(always)]
    fn occupy(&mut self, pile: PileKey, spot: Spot, weight: Weight) {
        self.add_weight(spot.container, weight);
        self.store.occupy(pile, spot);
        self.journal.steps.push(Step::Laid(pile));
    }

    #[inline(never)]
    fn rehome(&mut self, container: ContainerKey, owner: OwnerId) {
        let before = std::mem::replace(&mut self.store.containers[container].owner, owner);
        if before == owner {
            return;
        }
        self.journal.steps.push(Step::Rehomed(container, before));
        self.journal.has_hosts = true;
        self.for_each_pile(container, |commit, pile| {
            if let Some(contents) = commit.store.piles[pile].contents {
                commit.rehome(contents, owner);
            }
        });
    }

    /// Makes a pile with a new id in a free slot.
    #[inline]
    pub(super) fn create(&mut self, goods: Goods, units: u32, spot: Spot) -> PileKey {
        let id = ItemId::new(self.store.last_id + 1);
        let holds = self.catalog.items().get(goods.kind).and_then(|item| item.holds());
        let pile = self.store.add_pile(self.catalog, id, goods, units);
        if let Some(layout) = holds {
            let owner = self.store.containers[spot.container].owner;
            let contents = ContainerId::contents_of(id);
            self.store.add_container(self.catalog, contents, owner, layout, Limits::CLOSED);
        }
        self.introduce(pile, spot);
        pile
    }

    /// Lays a pile that the store has just made in a free slot.
    #[inline(always)]
    pub(super) fn introduce(&mut self, pile: PileKey, spot: Spot) {
        self.record_created(pile, spot);
        self.occupy(pile, spot, self.store.weight_of(&self.store.piles[pile]));
    }

    #[inline(always)]
    fn record_created(&mut self, key: PileKey, spot: Spot) {
        let (pile, at) = (&self.store.piles[key], self.store.location(spot));
        let (item, kind, units) = (pile.id, pile.goods.kind, pile.units);
        self.journal.steps.push(Step::Created(key));
        self.events.push(InventoryEvent::Added { item, kind, units, at });
        if let Some(contents) = pile.contents {
            self.record_contents(contents);
        }
    }

    #[inline(never)]
    fn record_contents(&mut self, contents: ContainerKey) {
        self.journal.has_hosts = true;
        let limits = self.ask_limits(contents);
        self.store.containers[contents].set_limits(limits);
        self.for_each_pile(contents, |commit, inner| {
            commit.record_created(inner, commit.store.piles[inner].spot);
        });
    }

    /// Removes a pile with its contents.
    pub(super) fn remove(&mut self, pile: PileKey) {
        let Lifted { pile, .. } = self.lift(pile);
        self.retire(pile);
    }

    #[inline(always)]
    fn retire(&mut self, key: PileKey) {
        let pile = &mut self.store.piles[key];
        pile.is_retired = true;
        let Pile { id: item, goods: Goods { kind, .. }, units, spot, contents, .. } = *pile;
        let from = self.store.location(spot);
        self.store.by_id.remove(&item);
        self.journal.steps.push(Step::Retired(key));
        self.journal.retired.push(key);
        self.events.push(InventoryEvent::Removed { item, kind, units, from });
        if let Some(contents) = contents {
            self.retire_contents(contents);
        }
    }

    #[inline(never)]
    fn retire_contents(&mut self, contents: ContainerKey) {
        self.journal.has_hosts = true;
        self.for_each_pile(contents, Self::retire);
    }

    /// Sets the units of a pile. With none it is gone.
    #[inline]
    pub(super) fn set_units(&mut self, key: PileKey, after: u32) {
        if after == 0 { self.remove(key) } else { self.resize(key, after) }
    }

    fn resize(&mut self, key: PileKey, after: u32) {
        let pile = &self.store.piles[key];
        let before = pile.units;
        if after != before {
            let change = pile.unit_weight.times(after) - pile.unit_weight.times(before);
            self.add_weight(pile.spot.container, change);
            self.edit(key, Field::Units(after), PileChange::Units { old: before, new: after });
        }
    }

    /// Gives a field of a pile another value.
    pub(super) fn edit(&mut self, pile: PileKey, value: Field, change: PileChange) {
        let (item, spot) = (self.store.piles[pile].id, self.store.piles[pile].spot);
        self.touch(spot.container);
        let before = self.replace(pile, value);
        self.journal.replaced.push(before);
        self.journal.steps.push(Step::Edited(pile, change));
        let at = self.store.location(spot);
        self.events.push(InventoryEvent::Changed { item, at, change });
    }

    fn replace(&mut self, pile: PileKey, value: Field) -> Field {
        use std::mem::replace;
        let pile = &mut self.store.piles[pile];
        match value {
            Field::Units(units) => Field::Units(replace(&mut pile.units, units)),
            Field::State(state) => Field::State(replace(&mut pile.own_state, state)),
            Field::Tags(tags) => Field::Tags(replace(&mut pile.goods.traits.edit().tags, tags)),
            Field::Counter(name, value) => {
                Field::Counter(name, pile.goods.traits.edit().counters.set(name, value))
            }
            Field::Instance(data) => {
                Field::Instance(replace(&mut pile.goods.traits.edit().instance, data))
            }
        }
    }

    /// Undoes every step, newest first.
    #[cold]
    pub(super) fn roll_back(&mut self, last_id: u64, error: &TransactionError) {
        tracing::debug!(reason = error.reason(), operation = error.operation(), "refused");
        self.events.retract();
        self.journal.retired.clear();
        self.journal.has_hosts = false;
        self.store.last_id = last_id;
        for Touched { container, weight, .. } in self.journal.touched.drain(..) {
            let container = &mut self.store.containers[container];
            (container.weight, container.is_touched) = (weight, false);
        }
        while let Some(step) = self.journal.steps.pop() {
            match step {
                Step::Created(pile) => {
                    self.store.by_id.remove(&self.store.piles[pile].id);
                    self.store.free(pile);
                }
                Step::Retired(pile) => {
                    self.store.piles[pile].is_retired = false;
                    self.store.by_id.insert(self.store.piles[pile].id, pile);
                }
                Step::Lifted(pile, spot) => self.store.occupy(pile, spot),
                Step::Laid(pile) => self.store.vacate(pile),
                Step::Edited(pile, _) => {
                    _ = self.journal.replaced.pop().map(|before| self.replace(pile, before))
                }
                Step::Selected(container, slot) => self.store.containers[container].selected = slot,
                Step::Rehomed(container, owner) => self.store.containers[container].owner = owner,
            }
        }
    }
}
