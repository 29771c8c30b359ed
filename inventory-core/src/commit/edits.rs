//! Operations that move nothing: set state, tags, counter and instance object; select.

use definition_kit::{Data, ValueName};
use gameplay_tags::__private::Resolve;
use gameplay_tags::{BadTag, OwnedKey, Tag, TagSet};
use smallvec::SmallVec;

use super::journal::{Field, Undo};
use super::{Checked, Commit, Target};
use crate::store::PileKey;
use crate::{InventoryEvent, PileChange, Refusal, TransactionError};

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
        if self.store.piles[pile].goods.traits.counters.get(name) != value {
            self.edit(pile, Field::Counter(name, value), PileChange::Counter(name));
        }
        pile
    }

    pub(super) fn set_instance(&mut self, pile: PileKey, instance: Option<&Data>) -> PileKey {
        if self.store.piles[pile].goods.traits.instance.as_ref() != instance {
            self.edit(pile, Field::Instance(instance.cloned()), PileChange::Instance);
        }
        pile
    }

    pub(super) fn select(&mut self, Target { container: key, slot }: Target) -> Checked {
        let selecting = &mut self.store.containers[key];
        let (owner, container, capacity) = (selecting.owner, selecting.id, selecting.limits.slots);
        if let Some(slot) = slot.filter(|&slot| slot >= capacity) {
            let error = Refusal::NoSuchSlot.error().within(container);
            return Err(error.at_slot(slot).limited_to(capacity as f64));
        }
        let before = std::mem::replace(&mut selecting.selected, slot);
        if before != slot {
            self.journal.undos.push(Undo::Selected(key, before));
            self.touch(key);
            for slot in before.into_iter().chain(slot) {
                if let Some(pile) = self.store.containers[key].slots.get(slot) {
                    self.mark_with_inheritors(pile);
                }
            }
            self.events.push(InventoryEvent::Selected { owner, container, slot });
        }
        Ok(())
    }

    fn bad_tag(&self, pile: PileKey, error: BadTag) -> TransactionError {
        self.refuse(Refusal::BadTag(Box::new(error)), pile)
    }
}
