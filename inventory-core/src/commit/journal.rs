//! The basic changes that operations are made of, and how to undo them.

use definition_kit::{Data, Random, ValueName};
use gameplay_tags::{Tag, TagSet};

use super::Commit;
use crate::affix::{LendRandom, Rolled};
use crate::definition::Limits;
use crate::goods::Goods;
use crate::past::SharedPast;
use crate::store::{Container, ContainerKey, Pile, PileKey, Spot};
use crate::weight::Weight;
use crate::{
    ContainerId, Dice, InventoryEvent, ItemDefinition, ItemId, ItemKind, Location, OwnerId,
    PileChange, TransactionError,
};

/// What the running transaction has done. It is empty between transactions, but keeps its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    pub(super) undos: Vec<Undo>,
    /// What each edit replaced. It is kept apart so that an `Undo` stays small.
    pub(super) replaced: Vec<Field>,
    pub(super) touched: Vec<Touched>,
    /// Whether any pile was laid where slots may be blocked.
    pub(super) has_blockers: bool,
    /// Whether any pile that holds a container has come, gone or changed its owner.
    pub(super) has_hosts: bool,
    pub(super) retired: Vec<PileKey>,
    /// The lent random numbers as they were, once any has been drawn.
    pub(super) random: Option<Random>,
    /// A search for a free slot passes over those where the pile would block another.
    pub(super) avoids_blocking: bool,
    /// While starting items are put in: how long the list of undos may get. No rule is asked.
    pub(super) stocking: Option<usize>,

    /// Scratch space for one operation.
    pub(super) piles: Vec<PileKey>,
}

impl Journal {
    /// Notes how a container was before the transaction, unless that is noted already.
    #[inline]
    fn touch<'a>(&mut self, key: ContainerKey, container: &'a mut Container) -> &'a mut Container {
        if !std::mem::replace(&mut container.is_touched, true) {
            let Container { weight, overflow, .. } = *container;
            self.touched.push(Touched { container: key, weight, overflow });
        }
        container
    }
}

/// One change, with what was there before it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Undo {
    /// A pile came to be, with its own container.
    Created(PileKey),
    /// A pile ceased to be, with its own container.
    Retired(PileKey),
    Lifted(PileKey, Spot),
    Laid(PileKey),
    Edited(PileKey, PileChange),
    /// An edit of its past, which the game is not told of.
    Remembered(PileKey),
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
    Past(SharedPast),
    Rolled(Rolled),
}

/// A container in which anything has changed, as it was before.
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
    from: Location,
}

/// What an event says of a pile that comes or goes.
#[derive(Clone, Copy)]
struct Summary {
    item: ItemId,
    kind: ItemKind,
    units: u32,
    contents: Option<ContainerKey>,
}

impl Summary {
    #[inline]
    fn of(pile: &Pile) -> Self {
        Self { item: pile.id, kind: pile.goods.kind, units: pile.units, contents: pile.contents }
    }
}

impl Commit<'_> {
    /// Adds to the weight of a container, and of each one that bears it.
    #[inline]
    fn add_weight(&mut self, key: ContainerKey, change: Weight) {
        let mut next = Some(key).filter(|_| change != Weight::ZERO);
        while let Some(key) = next {
            self.journal.touch(key, &mut self.store.containers[key]).weight += change;
            next = self.store.bearer(&self.store.containers[key]);
        }
    }

    pub(super) fn touch(&mut self, container: ContainerKey) {
        self.journal.touch(container, &mut self.store.containers[container]);
    }

    pub(super) fn lift(&mut self, key: PileKey) -> Lifted {
        let pile = &self.store.piles[key];
        let (spot, weight) = (pile.spot, self.store.weight_of(pile));
        let container =
            self.journal.touch(spot.container, &mut self.store.containers[spot.container]);
        container.release(pile);
        let from = container.location(container.number(spot));
        if !container.is_plain {
            container.grid.iter_mut().for_each(|grid| grid.remove(self.catalog, pile));
            container.count(self.catalog, pile.goods.kind, -i64::from(pile.units));
        }
        self.add_weight(spot.container, -weight);
        self.journal.undos.push(Undo::Lifted(key, spot));
        Lifted { pile: key, from }
    }

    /// Ends a move in a free slot.
    #[inline]
    pub(super) fn lay(&mut self, Lifted { pile, from }: Lifted, spot: Spot) {
        let moved = &self.store.piles[pile];
        let (item, contents) = (moved.id, moved.contents);
        if moved.own_state.is_some() && moved.spot.container != spot.container {
            self.clear_own_state(pile);
        }
        let to = self.occupy(pile, spot);
        self.events.push(InventoryEvent::Moved { item, from, to });
        self.marks.item(item);
        if let Some(contents) = contents {
            self.mark_inheritors(contents);
            self.rehome(contents, to.owner());
        }
    }

    #[cold]
    fn clear_own_state(&mut self, pile: PileKey) {
        self.journal.replaced.push(Field::State(self.store.piles[pile].own_state.take()));
        self.journal.undos.push(Undo::Edited(pile, PileChange::State));
    }

    #[inline]
    fn occupy(&mut self, key: PileKey, spot: Spot) -> Location {
        let weight = self.store.weight_of(&self.store.piles[key]);
        let container =
            self.journal.touch(spot.container, &mut self.store.containers[spot.container]);
        container.admit(key, &mut self.store.piles[key], spot);
        self.journal.has_blockers |= container.blockers > 0;
        let at = container.location(container.number(spot));
        if !container.is_plain {
            let pile = &self.store.piles[key];
            container.grid.iter_mut().for_each(|grid| grid.add(self.catalog, key, pile));
            container.count(self.catalog, pile.goods.kind, pile.units.into());
        }
        self.add_weight(spot.container, weight);
        self.journal.undos.push(Undo::Laid(key));
        at
    }

    #[cold]
    fn rehome(&mut self, container: ContainerKey, owner: OwnerId) {
        let before = std::mem::replace(&mut self.store.containers[container].owner, owner);
        if before == owner {
            return;
        }
        self.journal.undos.push(Undo::Rehomed(container, before));
        self.mark_host(container);
        self.for_each_pile(container, |commit, pile| {
            commit.marks.item(commit.store.piles[pile].id);
            if let Some(contents) = commit.store.piles[pile].contents {
                commit.rehome(contents, owner);
            }
        });
    }

    /// Makes a pile with a new id in a free slot.
    #[inline]
    pub(super) fn create(
        &mut self,
        definition: Option<&ItemDefinition>,
        goods: Goods,
        units: u32,
        spot: Spot,
    ) -> PileKey {
        let id = ItemId::new(self.store.last_id + 1);
        let pile = self.store.add_pile(definition, id, goods, units);
        // Several units of such an item are left from before an update, and share no container.
        if let Some(layout) = definition.and_then(ItemDefinition::holds).filter(|_| units == 1) {
            let owner = self.store.containers[spot.container].owner;
            let contents = ContainerId::contents_of(id);
            self.store.add_container(self.catalog, contents, owner, layout, Limits::CLOSED);
        }
        self.introduce(pile, spot);
        pile
    }

    /// Lays a pile that the store has just made in a free slot.
    #[inline]
    pub(super) fn introduce(&mut self, key: PileKey, spot: Spot) {
        let added = Summary::of(&self.store.piles[key]);
        self.journal.undos.push(Undo::Created(key));
        let at = self.occupy(key, spot);
        self.tell_added(added, at);
    }

    #[inline]
    fn tell_added(&mut self, Summary { item, kind, units, contents }: Summary, at: Location) {
        self.events.push(InventoryEvent::Added { item, kind, units, at });
        self.marks.item(item);
        if let Some(contents) = contents {
            self.record_contents(contents);
        }
    }

    #[cold]
    fn record_contents(&mut self, contents: ContainerKey) {
        self.mark_host(contents);
        let limits = self.ask_limits(contents);
        self.store.set_limits(self.catalog, contents, limits);
        self.for_each_pile(contents, |commit, inner| {
            let pile = &commit.store.piles[inner];
            commit.journal.undos.push(Undo::Created(inner));
            commit.tell_added(Summary::of(pile), commit.store.location(pile.spot));
        });
    }

    /// Removes a pile with its contents.
    #[inline]
    pub(super) fn remove(&mut self, pile: PileKey) {
        let lifted = self.lift(pile);
        self.discard(lifted);
    }

    #[inline]
    pub(super) fn discard(&mut self, Lifted { pile, from }: Lifted) {
        self.retire(pile, from);
    }

    #[inline]
    fn retire(&mut self, key: PileKey, from: Location) {
        let Summary { item, kind, units, contents } = Summary::of(&self.store.piles[key]);
        self.store.retire(key);
        self.journal.undos.push(Undo::Retired(key));
        self.journal.retired.push(key);
        self.marks.item(item);
        self.events.push(InventoryEvent::Removed { item, kind, units, from });
        if let Some(contents) = contents {
            self.retire_contents(contents);
        }
    }

    #[cold]
    fn retire_contents(&mut self, contents: ContainerKey) {
        self.mark_host(contents);
        self.for_each_pile(contents, |commit, pile| {
            commit.retire(pile, commit.store.location(commit.store.piles[pile].spot));
        });
    }

    /// Sets the units of a pile. With none it is gone.
    #[inline]
    pub(super) fn set_units(&mut self, key: PileKey, after: u32) {
        if after == 0 { self.remove(key) } else { self.resize(key, after) }
    }

    #[inline(never)]
    fn resize(&mut self, key: PileKey, after: u32) {
        let pile = &self.store.piles[key];
        let before = pile.units;
        if after != before {
            let change = pile.unit_weight.times(after) - pile.unit_weight.times(before);
            let (container, kind) = (pile.spot.container, pile.goods.kind);
            self.add_weight(container, change);
            self.store.containers[container].count(
                self.catalog,
                kind,
                i64::from(after) - i64::from(before),
            );
            self.edit(key, Field::Units(after), PileChange::Units { old: before, new: after });
        }
    }

    /// Gives a field of a pile another value.
    pub(super) fn edit(&mut self, pile: PileKey, value: Field, change: PileChange) {
        let (item, spot) = (self.store.piles[pile].id, self.store.piles[pile].spot);
        let before = self.replace(pile, value);
        self.journal.replaced.push(before);
        self.journal.undos.push(Undo::Edited(pile, change));
        let at = self.store.location(spot);
        self.events.push(InventoryEvent::Changed { item, at, change });
        self.touch(spot.container);
        match change {
            PileChange::State | PileChange::Tags => self.mark_with_inheritors(pile),
            PileChange::Counter(_) if self.marks.reach.contents => self.mark_with_contents(pile),
            _ => self.marks.item(item),
        }
    }

    pub(super) fn set_past(&mut self, pile: PileKey, past: SharedPast) {
        let before = self.replace(pile, Field::Past(past));
        self.journal.replaced.push(before);
        self.journal.undos.push(Undo::Remembered(pile));
    }

    /// Notes that units go from one pile to another, so that a restore can tell where they may be.
    pub(super) fn note_flow(&mut self, from: PileKey, into: PileKey) {
        self.store.moment = self.store.moment.saturating_add(1);
        let (store, giver) = (&*self.store, &self.store.piles[from]);
        let mut past = store.piles[into].past.clone();
        past.edit().receive(giver.id, &giver.past, store.moment, |id| store.pile_key(id).is_some());
        self.set_past(into, past);
    }

    fn replace(&mut self, pile: PileKey, value: Field) -> Field {
        use std::mem::replace;
        let (key, pile) = (pile, &mut self.store.piles[pile]);
        match value {
            Field::Units(units) => {
                // A pile that is lifted has left its slot, and is noted when it lands.
                let slots =
                    self.store.containers.get_mut(pile.spot.container).map(|it| &mut it.slots);
                if let Some(slots) = slots.filter(|slots| slots.get(pile.spot.slot) == Some(key)) {
                    slots.note_units(pile, units);
                }
                Field::Units(replace(&mut pile.units, units))
            }
            Field::State(state) => Field::State(replace(&mut pile.own_state, state)),
            Field::Tags(tags) => Field::Tags(replace(&mut pile.goods.traits.edit().tags, tags)),
            Field::Counter(name, value) => {
                Field::Counter(name, pile.goods.traits.edit().counters.set(name, value))
            }
            Field::Past(past) => Field::Past(replace(&mut pile.past, past)),
            Field::Rolled(it) => Field::Rolled(replace(&mut pile.goods.traits.edit().rolled, it)),
            Field::Instance(data) => {
                Field::Instance(replace(&mut pile.goods.traits.edit().instance, data))
            }
        }
    }

    /// Undoes every change, newest first.
    #[cold]
    pub(super) fn roll_back(&mut self, error: &TransactionError) {
        tracing::debug!(reason = error.reason(), operation = error.operation(), "refused");
        self.journal.retired.clear();
        if let Some((before, dice)) = self.journal.random.take().zip(self.context.get::<Dice>()) {
            *dice.random() = before;
        }
        (self.journal.has_blockers, self.journal.has_hosts) = (false, false);
        for &Touched { container, weight, .. } in &self.journal.touched {
            let container = &mut self.store.containers[container];
            (container.weight, container.is_touched) = (weight, false);
            container.tallies.iter_mut().for_each(|tally| tally.now = tally.before);
        }
        while let Some(undo) = self.journal.undos.pop() {
            match undo {
                Undo::Created(pile) => {
                    self.store.retire(pile);
                    self.store.free(pile);
                }
                Undo::Retired(pile) => self.store.reinstate(pile),
                Undo::Lifted(pile, spot) => self.store.occupy(self.catalog, pile, spot),
                Undo::Laid(pile) => self.store.vacate(self.catalog, pile),
                Undo::Edited(pile, _) | Undo::Remembered(pile) => {
                    _ = self.journal.replaced.pop().map(|before| self.replace(pile, before))
                }
                Undo::Selected(container, slot) => self.store.containers[container].selected = slot,
                Undo::Rehomed(container, owner) => self.store.containers[container].owner = owner,
            }
        }
        for Touched { container, .. } in self.journal.touched.drain(..) {
            if self.store.containers.get_mut(container).is_some() {
                self.store.tidy(self.catalog, container);
            }
        }
    }
}
