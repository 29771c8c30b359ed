//! One actor's attributes.

use std::sync::Arc;

use gameplay_tags::NameId;
use smallvec::SmallVec;

use super::Node;
use super::fold::{Entry, Origin, fold};
use crate::actor::grow_tightly;
use crate::catalog::{Bound, Rank, Stage};
use crate::definition::Aspect;
use crate::{AbilityCatalog, AttributeDefinition, AttributeId, AttributeSetId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// The cell is only there for dormant modifiers.
    Never,
    /// The base is kept for the set's return.
    Away,
    Here,
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub(crate) attribute: AttributeId,
    pub(crate) presence: Presence,
    pub(crate) base: f64,
    pub(crate) current: Option<f64>,
    /// Sorted by [`Entry::order`].
    pub(crate) entries: Vec<Entry>,
    /// A bit for each stage that is waiting to be evaluated.
    queued: u16,
    pub(super) is_unnoticed: bool,
    pub(super) is_unreported: bool,

    // From the definition, so that most changes need not look at that.
    /// The rank of its current value.
    pub(super) rank: Rank,
    pub(super) is_read: bool,
    pub(crate) is_plain: bool,
}

impl Cell {
    #[inline]
    pub(crate) fn insert(&mut self, entry: Entry) {
        grow_tightly(&mut self.entries);
        self.entries.push(entry);
        if self.entries.len() > 1 {
            self.sort_in_last();
        }
    }

    #[inline(never)]
    fn sort_in_last(&mut self) {
        let Some((last, others)) = self.entries.split_last() else { return };
        let at = others.partition_point(|other| other.order(last).is_lt());
        self.entries[at..].rotate_right(1);
    }

    /// Whether its current value is best worked out at each change. It can be if it depends on no
    /// other attribute and none on it, but with many modifiers a bulk change would be quadratic.
    #[inline]
    pub(super) fn folds_at_once(&self) -> bool {
        let stands_alone = self.is_plain && !self.is_read && self.presence == Presence::Here;
        stands_alone && self.queued == 0 && self.entries.len() <= 8
    }

    #[inline]
    pub(crate) fn remove(&mut self, origin: Origin) {
        if self.entries.pop_if(|last| last.origin() == origin).is_none()
            && let Some(at) = self.entries.iter().rposition(|entry| entry.origin() == origin)
        {
            self.entries.remove(at);
        }
    }

    /// Notes that a stage waits to be evaluated, and says whether that is news.
    #[inline]
    pub(super) fn enqueue(&mut self, stage: Stage) -> bool {
        let before = self.queued;
        self.queued |= 1 << stage.index();
        self.queued != before
    }

    #[inline]
    pub(super) fn dequeue(&mut self, stage: Stage) {
        self.queued &= !(1 << stage.index());
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldSet {
    pub(crate) set: AttributeSetId,
    pub(crate) innate: bool,
    pub(crate) grants: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct HostModifier {
    pub(crate) number: u64,
    pub(crate) attribute: AttributeId,
    pub(crate) label: Arc<str>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
}

impl Bounds {
    /// The minimum wins a conflict.
    #[inline]
    pub(crate) fn clamp(self, value: f64) -> f64 {
        let value = self.max.map_or(value, |max| value.min(max));
        self.min.map_or(value, |min| value.max(min))
    }
}

const NO_CELL: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Attributes {
    /// By attribute id: where its cell is.
    places: Vec<u32>,
    /// In the order they were first needed, which no result may depend on.
    pub(crate) cells: Vec<Cell>,
    /// The live modifiers, on any actor, that read each attribute. Sorted.
    pub(crate) readers: Vec<(AttributeId, Node)>,
    pub(crate) sets: SmallVec<[HeldSet; 3]>,
    pub(crate) host_modifiers: Vec<HostModifier>,
}

impl Attributes {
    #[inline]
    pub(crate) fn cell(&self, id: AttributeId) -> Option<&Cell> {
        self.cells.get(*self.places.get(id.index())? as usize)
    }

    #[inline]
    pub(crate) fn cell_mut(&mut self, id: AttributeId) -> Option<&mut Cell> {
        self.cells.get_mut(*self.places.get(id.index())? as usize)
    }

    /// The cell of an attribute, which is made if need be.
    #[inline]
    pub(crate) fn entry(&mut self, id: AttributeId, catalog: &AbilityCatalog) -> &mut Cell {
        match self.places.get(id.index()) {
            Some(&place) if (place as usize) < self.cells.len() => &mut self.cells[place as usize],
            _ => self.add_cell(id, catalog),
        }
    }

    #[cold]
    fn add_cell(&mut self, attribute: AttributeId, catalog: &AbilityCatalog) -> &mut Cell {
        let def = &catalog.attributes()[attribute];
        self.make_room_for(&[attribute]);
        self.places[attribute.index()] = self.cells.len() as u32;
        self.cells.push_mut(Cell {
            attribute,
            presence: Presence::Never,
            base: def.base,
            current: None,
            entries: Vec::new(),
            queued: 0,
            is_unnoticed: false,
            is_unreported: false,
            rank: def.rank(Stage::Current),
            is_read: def.is_read,
            is_plain: def.is_plain(),
        })
    }

    /// Reserves just the memory that these attributes need.
    pub(super) fn make_room_for(&mut self, attributes: &[AttributeId]) {
        let places = attributes.iter().map(|id| id.index() + 1).fold(self.places.len(), usize::max);
        self.places.reserve_exact(places - self.places.len());
        self.places.resize(places, NO_CELL);
        self.cells.reserve_exact(attributes.iter().filter(|&&id| self.cell(id).is_none()).count());
    }

    #[inline]
    pub(crate) fn present(&self, id: AttributeId) -> Option<&Cell> {
        self.cell(id).filter(|cell| cell.presence == Presence::Here)
    }

    #[inline]
    pub(crate) fn current(&self, id: AttributeId) -> Option<f64> {
        self.cell(id)?.current
    }

    /// What a formula reads: 0 for an attribute that is not there.
    pub(crate) fn read(&self, id: AttributeId, aspect: Aspect) -> f64 {
        let Some(cell) = self.present(id) else { return 0.0 };
        match aspect {
            Aspect::Current => cell.current.unwrap_or(0.0),
            Aspect::Base => cell.base,
            Aspect::Bonus => cell.current.unwrap_or(0.0) - cell.base,
            Aspect::UpToChannel(last) => {
                let count = cell.entries.partition_point(|entry| entry.channel <= last);
                fold(cell.base, &cell.entries[..count])
            }
        }
    }

    #[inline]
    pub(crate) fn bounds(&self, attribute: &AttributeDefinition) -> Bounds {
        let value = |bound| match bound? {
            Bound::Fixed(value) => Some(value),
            Bound::Attribute(other) => self.current(other),
        };
        Bounds { min: value(attribute.min), max: value(attribute.max) }
    }
}
