//! Operations that move nothing: set state, tags, counter and instance object; turn into another
//! item; select.

use definition_kit::{Data, ValueName};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{BadTag, OwnedKey, Tag, TagSet};
use smallvec::SmallVec;

use super::entry::Source;
use super::journal::{Field, Undo};
use super::{Checked, Commit, Target};
use crate::extracted::PackedContainer;
use crate::store::{Container, PileKey, Spot};
use crate::view::FollowItem;
use crate::{
    Cell, ContainerView, GridSize, InventoryEvent, ItemKind, PileChange, Refusal, TransactionError,
    Turn,
};

impl Commit<'_> {
    pub(super) fn set_state(
        &mut self,
        pile: PileKey,
        state: Option<&OwnedKey<Tag>>,
    ) -> Checked<PileKey> {
        let state = state.map(|state| self.catalog.state_tag(state.key())).transpose();
        let state = state.map_err(|error| self.bad_tag(pile, error))?;
        if self.store.piles[pile].own_state != state {
            self.edit(pile, Field::State(state), PileChange::State);
        }
        Ok(pile)
    }

    pub(super) fn set_tags(&mut self, pile: PileKey, tags: &[OwnedKey<Tag>]) -> Checked<PileKey> {
        let table = self.catalog.tags();
        let tags: Result<SmallVec<[Tag; 8]>, _> =
            tags.iter().map(|tag| table.intern(tag.key())).collect();
        let tags = TagSet::of(table, tags.map_err(|error| self.bad_tag(pile, error))?);
        if self.store.piles[pile].goods.traits.tags != tags {
            self.edit(pile, Field::Tags(tags), PileChange::Tags);
        }
        Ok(pile)
    }

    pub(super) fn set_counter(
        &mut self,
        pile: PileKey,
        name: &OwnedKey<ValueName>,
        value: Option<i64>,
    ) -> PileKey {
        let name = name.intern_in(self.catalog.value_names());
        let before = self.store.piles[pile].goods.traits.counters.get(name);
        if before != value {
            self.edit(pile, Field::Counter(name, value), PileChange::Counter(name));
        }
        if before.is_some() != value.is_some() {
            self.note_cleared(pile, name, value.is_none());
        }
        pile
    }

    pub(super) fn add_counter(
        &mut self,
        pile: PileKey,
        name: &OwnedKey<ValueName>,
        amount: i64,
        max: Option<i64>,
    ) -> Checked<PileKey> {
        let before = self.reader().item(pile).counter(name.key()).unwrap_or(0);
        let sum = i128::from(before) + i128::from(amount);
        let sum = max.map_or(sum, |max| sum.min(max.max(before).into()));
        let sum = i64::try_from(sum).map_err(|_| self.refuse(Refusal::CounterOverflow, pile))?;
        Ok(self.set_counter(pile, name, Some(sum)))
    }

    /// The pile goes, and comes back with its id as the other item.
    pub(super) fn turn_into(
        &mut self,
        pile: PileKey,
        kind: &OwnedKey<ItemKind>,
    ) -> Checked<PileKey> {
        let found = self.catalog.items().find(kind.key());
        let (kind, new) = found.map_err(|error| self.refuse(Refusal::UnknownName(error), pile))?;
        let old = self.reader().item(pile);
        let (spot, own_state) = (old.pile.spot, old.own_state());
        let keeps_contents = old.contents().map(ContainerView::layout_id) == new.holds();
        if old.kind() == kind {
            return Ok(pile);
        } else if old.holds_items() && !keeps_contents {
            return Err(self.refuse(Refusal::NotEmpty, pile));
        } else if old.units() > new.max_stack() {
            return Err(self.refuse(Refusal::NoRoom, pile).limited_to(new.max_stack().into()));
        }

        let mut item = old.to_extracted();
        let packed = item.edit();
        packed.past.edit().former_kinds.insert(old.kind());
        packed.goods.kind = kind;
        for &(name, value) in new.counters() {
            if packed.goods.traits.counters.get(name).is_none() {
                packed.goods.traits.edit().counters.set(name, Some(value));
                packed.past.edit().cleared.retain(|&other| other != name);
            }
        }
        if !keeps_contents {
            packed.contents =
                new.holds().map(|layout| PackedContainer::empty(self.catalog, layout));
        }
        self.remove(pile);
        self.check_depth(item.nesting(), spot.container)?;
        let entry = self.entry(Source::Packed(&item), spot.container)?;
        let place = |cell| entry.place_whole(Target::at(Spot { cell, ..spot }), item.units());
        // An item that does not rotate drops the turn, if it fits without it.
        let upright = spot.cell.filter(|_| !new.shape().rotates()).map(|it| it.turned(Turn::None));
        let spot =
            upright.and_then(|it| place(Some(it)).ok()).map_or_else(|| place(spot.cell), Ok)?;
        let pile = self.bring_in(&item, spot);
        self.store.piles[pile].own_state = own_state;
        Ok(pile)
    }

    /// Remembers a cleared counter that the definition lacks, in case an update adds it.
    fn note_cleared(&mut self, pile: PileKey, name: ValueName, is_cleared: bool) {
        let item = self.reader().item(pile);
        let is_defined = item.definition().is_some_and(|it| it.traits.counters.get(name).is_some());
        if !is_defined && item.pile.past.cleared.contains(&name) != is_cleared {
            let mut past = item.pile.past.clone();
            past.edit().cleared.retain(|&other| other != name);
            past.edit().cleared.extend(is_cleared.then_some(name));
            self.set_past(pile, past);
        }
    }

    pub(super) fn set_instance(&mut self, pile: PileKey, instance: Option<&Data>) -> PileKey {
        if self.store.piles[pile].goods.traits.instance.as_ref() != instance {
            self.edit(pile, Field::Instance(instance.cloned()), PileChange::Instance);
        }
        pile
    }

    pub(super) fn select(&mut self, Target { container: key, slot, cell }: Target) -> Checked {
        let selecting = &mut self.store.containers[key];
        let Container { owner, id: container, limits, .. } = *selecting;
        let is_past =
            |cell: Cell, size: GridSize| cell.column >= size.columns || cell.row >= size.rows;
        let in_grid = cell.zip(limits.grid);
        let number = slot.or(in_grid.map(|(cell, size)| size.slot(cell)));
        if let Some(number) = number
            && (number >= limits.slots || in_grid.is_some_and(|(cell, size)| is_past(cell, size)))
        {
            let error = Refusal::NoSuchSlot.error().within(container);
            return Err(error.at_slot(number).limited_to(limits.capacity() as f64));
        }
        let selected = slot.or(cell.map(Cell::rank));
        let before = std::mem::replace(&mut selecting.selected, selected);
        if before != selected {
            self.journal.undos.push(Undo::Selected(key, before));
            self.touch(key);
            let concerned = before.into_iter().chain(selected);
            let piles: SmallVec<[_; 2]> =
                concerned.flat_map(|it| self.store.containers[key].piles_at(it)).collect();
            piles.into_iter().for_each(|pile| self.mark_with_inheritors(pile));
            self.events.push(InventoryEvent::Selected { owner, container, slot: number });
        }
        Ok(())
    }

    fn bad_tag(&self, pile: PileKey, error: BadTag) -> TransactionError {
        self.refuse(Refusal::BadTag(Box::new(error)), pile)
    }
}
