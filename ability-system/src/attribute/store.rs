//! One actor's attributes.

use std::sync::Arc;

use gameplay_tags::NameId;
use smallvec::SmallVec;

use super::Node;
use super::fold::{Entry, fold};
use crate::catalog::Bound;
use crate::definition::Aspect;
use crate::{AttributeDefinition, AttributeId, AttributeSetId, Catalog};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// The cell is only there for dormant modifiers or readers.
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
    /// The live modifiers that read it, on any actor. Sorted.
    pub(crate) readers: Vec<Node>,
    /// A bit for each stage that is waiting to be evaluated.
    pub(super) queued: u16,
    pub(super) is_unnoticed: bool,
    pub(super) is_unreported: bool,
}

impl Cell {
    pub(crate) fn insert(&mut self, entry: Entry) {
        let at = self.entries.partition_point(|other| other.order(&entry).is_lt());
        self.entries.insert(at, entry);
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
pub(crate) struct Attributes {
    /// By attribute id: where its cell is.
    places: Vec<u32>,
    /// In the order they were first needed, which no result may depend on.
    pub(crate) cells: Vec<Cell>,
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
    pub(crate) fn entry(&mut self, id: AttributeId, catalog: &Catalog) -> &mut Cell {
        if self.cell(id).is_none() {
            self.add_cell(id, catalog.attributes()[id].base);
        }
        &mut self.cells[self.places[id.index()] as usize]
    }

    #[cold]
    fn add_cell(&mut self, attribute: AttributeId, base: f64) {
        if self.places.len() <= attribute.index() {
            self.places.resize(attribute.index() + 1, NO_CELL);
        }
        self.places[attribute.index()] = self.cells.len() as u32;
        self.cells.push(Cell {
            attribute,
            presence: Presence::Never,
            base,
            current: None,
            entries: Vec::new(),
            readers: Vec::new(),
            queued: 0,
            is_unnoticed: false,
            is_unreported: false,
        });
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
