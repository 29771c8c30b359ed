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
use crate::past::{Inflow, Past, Return};
use crate::weight::Weight;
use crate::{
    Cell, ContainerName, ExtractedItem, GridSize, InventoryCatalog, ItemId, ItemKind,
    LayoutDefinition, LayoutId, MAX_NESTING, OwnerId,
};

/// Piles whose slots are gone are put after the real slots, so a place can be past any capacity.
/// No container has enough piles to get this far, and counting on from here cannot overflow.
const MAX_PLACES: usize = 1 << 31;

/// The layout for the contents of an item that no longer `holds` any. Content cannot use this name.
const NO_LAYOUT: &str = "";

/// Saved containers, checked and resolved, and ready to be installed.
#[derive(Debug)]
pub struct Belongings {
    pub(super) last_item: u64,
    pub(super) moment: u64,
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
        let mut owners = BTreeMap::<_, Vec<_>>::new();
        self.read_each(catalog, reader, |owner, name, packed| {
            owners.entry(owner).or_default().push((name, packed));
        })?;
        Ok(Belongings { last_item: self.last_item.0, moment: self.moment.0, owners })
    }

    /// The same, but it hands over each container of an owner as soon as that has been read.
    pub(super) fn read_each(
        &self,
        catalog: &InventoryCatalog,
        reader: &mut Reader<'_>,
        mut take: impl FnMut(OwnerId, ContainerName, PackedContainer),
    ) -> Result<(), Inconsistent> {
        Inconsistent::unless(self.last_item.0 < MAX_SERIAL, || {
            "the count of items is impossible".into()
        })?;
        let mut reading = Reading {
            catalog,
            reader,
            held: FxHashMap::default(),
            seen: FxHashSet::with_capacity_and_hasher(self.pile_count(), Default::default()),
            lists_cleared: self.lists_cleared,
        };
        for container in &self.containers {
            if let SavedHolder::Item(host) = container.of
                && let host = ItemId::new(host.0)
                && reading.held.insert(host, container).is_some()
            {
                return Err(Inconsistent::new(format!("{host} holds two containers")));
            }
        }
        let mut names =
            FxHashSet::with_capacity_and_hasher(self.containers.len(), Default::default());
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
            take(owner, name, reading.container(container, layout, 0)?);
        }
        if let Some(host) = reading.held.keys().min() {
            return Err(Inconsistent::new(format!(
                "the contents of {host} belong to no owner: it is missing, or in a cycle of containers"
            )));
        }
        reading.reader.check()
    }
}

struct Reading<'a, 'r> {
    catalog: &'a InventoryCatalog,
    reader: &'a mut Reader<'r>,
    /// The containers whose hosts have not been met yet.
    held: FxHashMap<ItemId, &'a SavedContainer>,
    seen: FxHashSet<ItemId>,
    lists_cleared: bool,
}

impl Reading<'_, '_> {
    fn layout(&mut self, saved: &SavedContainer) -> LayoutId {
        self.reader.kept(self.catalog.layouts(), &saved.layout, AdjustmentKind::UnknownLayout)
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
        let mut packed = PackedContainer::empty(self.catalog, layout);
        if let Some((slots, weight)) = saved.limits {
            let weight = weight.map_or(Weight::UNLIMITED, |weight| Weight::from_f64(weight.0));
            packed.limits = match packed.limits.grid {
                Some(own) => {
                    let size =
                        saved.grid.map_or(own, |(columns, rows)| GridSize::new(columns, rows));
                    Limits { grid: Some(size), weight, ..packed.limits }
                }
                None => Limits { slots: slots.into(), grid: None, weight },
            };
            packed.is_replica = true;
        }
        let definition = self.catalog.layouts().get(layout);
        let places = self.places(saved, definition, &mut packed.lost_slots)?;
        if definition.is_none_or(|definition| !definition.slots().is_empty()) {
            packed.limits.slots = definition.map_or(0, |definition| definition.slots().len());
        }
        packed.piles.reserve_exact(places.len());
        for (item, place) in saved.items.iter().zip(places) {
            packed.piles.push((place, self.pile(item, depth, saved)?));
        }
        packed.piles.sort_unstable_by_key(|pile| pile.0);
        let last = packed.piles.last().map_or(0, |pile| pile.0);
        Inconsistent::unless(last < MAX_PLACES, || {
            format!("a pile lies in slot {last}, far past what a container could hold")
        })?;

        packed.selected = saved.selected.as_ref().and_then(|slot| {
            // A cell means nothing among slots, nor a slot in a grid. A grid whose layout is gone
            // is known by the cells of its piles.
            let has_cells = packed.limits.grid.is_some()
                || definition.is_none() && saved.items.iter().any(|it| it.slot.cell.is_some());
            if slot.cell.is_some() || has_cells {
                return slot.cell().filter(|_| has_cells).map(Cell::rank);
            }
            let (number, tag) = self.slot(slot);
            let tags = definition.map_or(&[][..], LayoutDefinition::slots);
            if let Some(tag) = tag.filter(|_| definition.is_none())
                && let Err(at) = packed.lost_slots.binary_search_by_key(&number, |lost| lost.0)
            {
                packed.lost_slots.insert(at, (number, tag));
            }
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
        let mut slots: Vec<_> = saved.items.iter().map(|item| self.slot(&item.slot)).collect();
        // The piles of a grid are numbered in order, which is where they lie if it has become slots.
        if saved.items.iter().any(|item| item.slot.cell.is_some()) {
            let mut order = Vec::from_iter(0..slots.len());
            order.sort_by_key(|&at| {
                (saved.items[at].slot.cell().map(Cell::rank), saved.items[at].id)
            });
            order.into_iter().enumerate().for_each(|(number, at)| slots[at] = (number, None));
        }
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
        Inconsistent::unless(saved.slot.cell.is_some() == saved.slot.cell().is_some(), || {
            format!("{id} is turned by no multiple of 90 degrees")
        })?;
        Inconsistent::unless(saved.units > 0, || format!("{id} has no units"))?;
        let kind = self.reader.kept(catalog.items(), &saved.item, AdjustmentKind::UnknownItem);
        let mut counters = Counters::default();
        for (name, value) in &saved.counters {
            counters.set(self.reader.interned(catalog.value_names(), name), Some(value.0));
        }
        // A replica takes a pile just as the server has it.
        let is_sent = outer.limits.is_some();
        let past = if is_sent { Past::default() } else { self.past(saved, kind, &mut counters) };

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
            None if is_sent => None,
            None => holds
                .filter(|_| saved.units == 1 && depth < MAX_NESTING)
                .map(|layout| PackedContainer::empty(catalog, layout)),
        };
        let traits = Traits {
            counters,
            tags: self.reader.tags(catalog.tags(), &saved.tags),
            instance: saved.instance.clone().map(|data| data.0),
            rolled: saved.rolled(catalog, self.reader),
        };
        let usual = catalog.items().get(kind).map(|item| &item.traits).filter(|it| ***it == traits);
        let traits = usual.map_or_else(|| traits.into(), Clone::clone);
        Ok(ExtractedItem(Arc::new(PackedPile {
            catalog: catalog.clone(),
            past: past.into(),
            id,
            goods: Goods { kind, traits },
            units: saved.units,
            is_switched_off: saved.switched_off,
            cell: saved.slot.cell(),
            own_state: saved
                .state
                .as_ref()
                .and_then(|state| self.reader.tag(catalog.tags(), state)),
            contents,
        })))
    }

    /// Reads a pile's past, and adds the counters that its definition has gained since the save.
    fn past(&mut self, saved: &SavedItem, kind: ItemKind, counters: &mut Counters) -> Past {
        let (names, definition) = (self.catalog.value_names(), self.catalog.items().get(kind));
        let mut cleared = BTreeSet::new();
        let named = saved.cleared.iter().map(|name| self.reader.interned(names, name));
        cleared.extend(named.filter(|&name| counters.get(name).is_none()));
        for &(name, value) in definition.map_or(&[][..], |definition| definition.counters()) {
            if !cleared.remove(&name) && counters.get(name).is_none() {
                let line = format!("{}.{}", self.catalog.items().name(kind), names.name(name));
                if self.lists_cleared {
                    counters.set(name, Some(value));
                    self.reader.note(AdjustmentKind::CounterAdded, &line);
                } else {
                    self.reader.note(AdjustmentKind::CounterMissing, &line);
                }
            }
        }
        let inflows = saved.inflows.iter().map(|&(first, more, at)| Inflow {
            first: ItemId::new(first.0),
            last: ItemId::new(first.0.saturating_add(more.0)),
            at: at.0,
        });
        let returns = saved.returns.iter().map(|&(pile, saved_at, at)| Return {
            pile: ItemId::new(pile.0),
            saved_at: saved_at.0,
            at: at.0,
        });
        let (mut past, items) = (Past::default(), self.catalog.items().names());
        past.former_kinds
            .extend(saved.former_items.iter().map(|it| self.reader.interned(items, it)));
        inflows.for_each(|inflow| past.inflows.push(inflow));
        past.returns.extend(returns);
        past.cleared.extend(&cleared);
        past
    }
}

impl SavedSlot {
    pub(super) fn cell(&self) -> Option<Cell> {
        let (column, row, degrees) = self.cell?;
        Some(Cell::new(column, row).turned(degrees.try_into().ok()?))
    }
}
