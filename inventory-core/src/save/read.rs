//! Checks records, and adjusts them to today's content. Nothing here changes an inventory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use definition_kit::__private::NewInconsistent;
use definition_kit::saved::{AdjustmentKind, Inconsistent, MAX_SERIAL, Reader};
use gameplay_tags::Tag;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{SavedContainer, SavedHolder, SavedInventory, SavedItem, SavedSlot};
use crate::definition::Limits;
use crate::extracted::{PackedContainer, PackedPile};
use crate::goods::{Counters, Goods, Traits};
use crate::weight::Weight;
use crate::{
    ContainerName, ExtractedItem, InventoryCatalog, ItemId, LayoutDefinition, LayoutId,
    MAX_NESTING, MAX_SLOTS, OwnerId,
};

/// Piles whose slots are gone are put after the real slots, so a place can be past [`MAX_SLOTS`].
const MAX_PLACES: usize = 2 * MAX_SLOTS;

/// The layout for the contents of an item that no longer `holds` any. Content cannot use this name.
const NO_LAYOUT: &str = "";

/// Saved containers, checked and resolved, and ready to be installed.
#[derive(Debug)]
pub struct Belongings {
    pub(super) last_item: u64,
    pub(super) owners: BTreeMap<OwnerId, Vec<(ContainerName, PackedContainer)>>,
}

impl Belongings {
    /// The owners that have any container, lowest first.
    pub fn owners(&self) -> impl Iterator<Item = OwnerId> + '_ {
        self.owners.keys().copied()
    }
}

impl SavedInventory {
    /// Checks the save and resolves its names. A change of content never fails this, and loses no
    /// pile. What had to be adjusted goes into the reader's report.
    pub fn read(
        &self,
        catalog: &InventoryCatalog,
        reader: &mut Reader<'_>,
    ) -> Result<Belongings, Inconsistent> {
        Inconsistent::unless(self.last_item.0 < MAX_SERIAL, || {
            "the count of items is impossible".into()
        })?;
        let mut reading = Reading {
            catalog,
            reader,
            held: FxHashMap::default(),
            seen: FxHashSet::with_capacity_and_hasher(self.pile_count(), Default::default()),
            places_left: (1 << 24) + 256 * self.pile_count(),
        };
        for container in &self.containers {
            if let SavedHolder::Item(host) = container.of
                && let host = ItemId::new(host.0)
                && reading.held.insert(host, container).is_some()
            {
                return Err(Inconsistent::new(format!("{host} holds two containers")));
            }
        }
        let mut owners = BTreeMap::<_, Vec<(ContainerName, _)>>::new();
        let mut names = FxHashSet::default();
        for container in &self.containers {
            let SavedHolder::Owner(owner, saved_name) = &container.of else { continue };
            let owner = OwnerId::new(owner.0);
            let mut name = reading.reader.interned(catalog.container_names(), saved_name);
            // If two containers are redirected to one name, the second keeps its old name.
            if !names.insert((owner, name)) {
                let text = reading.reader.text(saved_name);
                name = catalog.container_names().intern(text);
                Inconsistent::unless(names.insert((owner, name)), || {
                    format!("{owner} has two containers `{text}`")
                })?;
            }
            let layout = reading.layout(container);
            owners.entry(owner).or_default().push((name, reading.container(container, layout, 0)?));
        }
        if let Some(host) = reading.held.keys().min() {
            return Err(Inconsistent::new(format!(
                "the contents of {host} belong to no owner: it is missing, or in a cycle of containers"
            )));
        }
        reading.reader.check()?;
        Ok(Belongings { last_item: self.last_item.0, owners })
    }
}

struct Reading<'a, 'r> {
    catalog: &'a InventoryCatalog,
    reader: &'a mut Reader<'r>,
    /// The containers whose hosts have not been met yet.
    held: FxHashMap<ItemId, &'a SavedContainer>,
    seen: FxHashSet<ItemId>,
    /// Bounds memory. A container allocates up to its highest slot, which takes few bytes to name.
    places_left: usize,
}

impl Reading<'_, '_> {
    fn layout(&mut self, saved: &SavedContainer) -> LayoutId {
        self.reader.kept(self.catalog.layouts(), &saved.layout, AdjustmentKind::UnknownLayout)
    }

    /// Provided capacities have their fallbacks until the inventory's owner can ask for them.
    fn empty(&self, layout: LayoutId) -> PackedContainer {
        let definition = self.catalog.layouts().get(layout);
        let limits = definition.map_or(Limits::CLOSED, LayoutDefinition::fallback_limits);
        PackedContainer {
            layout,
            limits,
            selected: None,
            lost_slots: Vec::new(),
            is_replica: false,
            piles: Vec::new(),
        }
    }

    fn container(
        &mut self,
        saved: &SavedContainer,
        layout: LayoutId,
        depth: usize,
    ) -> Result<PackedContainer, Inconsistent> {
        Inconsistent::unless(depth <= MAX_NESTING, || {
            format!("containers nest more than {MAX_NESTING} deep")
        })?;
        let mut packed = self.empty(layout);
        if let Some((slots, weight)) = saved.limits {
            let weight = weight.map_or(Weight::UNLIMITED, |weight| Weight::from_f64(weight.0));
            packed.limits = Limits { slots: slots.into(), weight };
            packed.is_replica = true;
        }
        let definition = self.catalog.layouts().get(layout);
        let places = self.places(saved, definition, &mut packed.lost_slots)?;
        if definition.is_none_or(|definition| !definition.slots().is_empty()) {
            packed.limits.slots = definition.map_or(0, |definition| definition.slots().len());
        }
        for (item, place) in saved.items.iter().zip(places) {
            packed.piles.push((place, self.pile(item, depth, saved)?));
        }
        packed.piles.sort_unstable_by_key(|pile| pile.0);
        let span = packed.piles.last().map_or(0, |pile| pile.0 + 1);
        Inconsistent::unless(span <= MAX_PLACES.min(self.places_left), || {
            format!("a pile lies in slot {span}, far past what its containers could hold")
        })?;
        self.places_left -= span;

        packed.selected = saved.selected.as_ref().and_then(|slot| {
            let (number, tag) = self.slot(slot);
            let tags = definition.map_or(&[][..], LayoutDefinition::slots);
            let is_there = tags.is_empty() || tags.get(number).map(|slot| slot.tag()) == tag;
            if is_there {
                Some(number)
            } else {
                tags.iter().position(|slot| Some(slot.tag()) == tag)
            }
        });
        Ok(packed)
    }

    fn slot(&mut self, saved: &SavedSlot) -> (usize, Option<Tag>) {
        (
            saved.number as usize,
            saved.tag.as_ref().and_then(|tag| self.reader.tag(self.catalog.tags(), tag)),
        )
    }

    /// Where each pile lies today.
    fn places(
        &mut self,
        saved: &SavedContainer,
        layout: Option<&LayoutDefinition>,
        lost_slots: &mut Vec<(usize, Tag)>,
    ) -> Result<Vec<usize>, Inconsistent> {
        let slots: Vec<_> = saved.items.iter().map(|item| self.slot(&item.slot)).collect();
        let mut places: Vec<usize> = slots.iter().map(|slot| slot.0).collect();
        let is_sorted = places.is_sorted_by(|a, b| a < b);
        Inconsistent::unless(
            is_sorted || places.iter().collect::<BTreeSet<_>>().len() == places.len(),
            || "two piles lie in one slot".into(),
        )?;
        let tags = layout.map_or(&[][..], LayoutDefinition::slots);
        if layout.is_none() {
            lost_slots.extend(slots.iter().filter_map(|&(number, tag)| Some((number, tag?))));
            lost_slots.sort_unstable();
        }
        let stays = |&(number, tag): &(usize, Option<Tag>)| {
            tags.get(number).is_some_and(|it| Some(it.tag()) == tag)
        };
        if tags.is_empty() || slots.iter().all(stays) {
            return Ok(places);
        }

        // A pile stays if its slot still has its tag, or if it is past the last slot already.
        let is_past = |slot: &(usize, _)| slot.0 >= tags.len();
        let mut taken: BTreeSet<usize> =
            slots.iter().filter(|s| stays(s) || is_past(s)).map(|s| s.0).collect();
        let mut spare = tags.len();
        for (place, slot) in places.iter_mut().zip(&slots).filter(|(_, slot)| !stays(slot)) {
            let same_tag =
                (0..tags.len()).find(|&at| Some(tags[at].tag()) == slot.1 && !taken.contains(&at));
            if let Some(found) = same_tag {
                *place = found;
            } else {
                if !is_past(slot) {
                    spare = (spare..).find(|at| !taken.contains(at)).unwrap_or(spare);
                    *place = spare;
                }
                lost_slots.extend(slot.1.map(|tag| (*place, tag)));
                let name = slot
                    .1
                    .map_or_else(|| slot.0.to_string(), |tag| self.catalog.tags().name(tag).into());
                self.reader.note(AdjustmentKind::MissingSlot, &name);
            }
            taken.insert(*place);
        }
        lost_slots.sort_unstable();
        Ok(places)
    }

    fn pile(
        &mut self,
        saved: &SavedItem,
        depth: usize,
        outer: &SavedContainer,
    ) -> Result<ExtractedItem, Inconsistent> {
        let (id, catalog) = (saved.id(), self.catalog);
        Inconsistent::unless((1..MAX_SERIAL).contains(&id.get()), || {
            format!("{id} is an impossible id")
        })?;
        Inconsistent::unless(self.seen.insert(id), || format!("{id} is there twice"))?;
        Inconsistent::unless(saved.units > 0, || format!("{id} has no units"))?;
        let kind = self.reader.kept(catalog.items(), &saved.item, AdjustmentKind::UnknownItem);
        let mut counters = Counters::default();
        for (name, value) in &saved.counters {
            counters.set(self.reader.interned(catalog.value_names(), name), Some(value.0));
        }

        let holds = catalog.items().get(kind).and_then(|item| item.holds());
        let contents = match self.held.remove(&id) {
            Some(contents) => {
                Inconsistent::unless(saved.units == 1, || {
                    format!("{id} holds a container, and has several units")
                })?;
                let layout = match (holds, catalog.items().get(kind)) {
                    (Some(layout), _) => Some(layout),
                    (None, None) => Some(self.layout(contents)),
                    // An earlier load may have kept this container, and play has emptied it since.
                    // It must stay, as it would in a realm that is never saved.
                    (None, Some(_)) if contents.items.is_empty() => {
                        let was_kept = self.reader.text(&contents.layout) == NO_LAYOUT;
                        was_kept.then(|| catalog.layouts().names().intern(NO_LAYOUT))
                    }
                    (None, Some(item)) => {
                        self.reader.note(AdjustmentKind::UnknownLayout, item.name());
                        Some(catalog.layouts().names().intern(NO_LAYOUT))
                    }
                };
                layout.map(|layout| self.container(contents, layout, depth + 1)).transpose()?
            }
            // On a replica, contents that are not there are hidden.
            None if outer.limits.is_some() => None,
            None => holds
                .filter(|_| saved.units == 1 && depth < MAX_NESTING)
                .map(|layout| self.empty(layout)),
        };
        let tags = self.reader.tags(catalog.tags(), &saved.tags);
        Ok(ExtractedItem(Arc::new(PackedPile {
            id,
            goods: Goods {
                kind,
                traits: Traits {
                    counters,
                    tags,
                    instance: saved.instance.clone().map(|data| data.0),
                }
                .into(),
            },
            units: saved.units,
            own_state: saved
                .state
                .as_ref()
                .and_then(|state| self.reader.tag(catalog.tags(), state)),
            contents,
        })))
    }
}
