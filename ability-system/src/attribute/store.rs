//! One actor's attributes.

use std::sync::Arc;

use gameplay_tags::NameId;

use smallvec::SmallVec;

use super::Node;
use super::cell::{Cell, Presence};
use super::fold::fold;
use crate::catalog::Bound;
use crate::definition::Aspect;
use crate::{AbilityCatalog, AttributeDefinition, AttributeId, AttributeSetId};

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

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Attributes {
    /// The live modifiers, on any actor, that read each attribute. Sorted.
    pub(crate) readers: Vec<(AttributeId, Node)>,
    pub(crate) sets: SmallVec<[HeldSet; 2]>,
    pub(crate) host_modifiers: Vec<HostModifier>,
    /// By attribute id, up to the highest that it has needed.
    cells: Box<[Cell]>,
}

impl Attributes {
    #[inline]
    pub(crate) fn cell(&self, id: AttributeId) -> Option<&Cell> {
        self.cells.get(id.index())
    }

    #[inline]
    pub(crate) fn cell_mut(&mut self, id: AttributeId) -> Option<&mut Cell> {
        self.cells.get_mut(id.index())
    }

    /// The cells that have a base, in an order that no result may depend on.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (AttributeId, &Cell)> {
        let cells = (0..).map(AttributeId::from_index).zip(&self.cells);
        cells.filter(|(_, cell)| cell.presence != Presence::Never)
    }

    /// The same, for the attributes whose set is there.
    pub(crate) fn all_present(&self) -> impl Iterator<Item = AttributeId> {
        self.iter().filter(|(_, cell)| cell.presence == Presence::Here).map(|(id, _)| id)
    }

    /// The cell of an attribute, which is made if need be.
    #[inline]
    pub(crate) fn entry(&mut self, id: AttributeId, catalog: &AbilityCatalog) -> &mut Cell {
        if id.index() >= self.cells.len() {
            self.make_room_for(&[id], catalog);
        }
        &mut self.cells[id.index()]
    }

    #[inline(never)]
    pub(super) fn make_room_for(&mut self, attributes: &[AttributeId], catalog: &AbilityCatalog) {
        let mut cells = std::mem::take(&mut self.cells).into_vec();
        let needed = attributes.iter().map(|id| id.index() + 1).fold(cells.len(), usize::max);
        cells.reserve_exact(needed - cells.len());
        cells.extend((cells.len()..needed).map(|index| {
            let def = catalog.attributes().get(AttributeId::from_index(index as u32));
            Cell::new(def.map_or(0.0, |def| def.base))
        }));
        self.cells = cells.into();
    }

    #[inline]
    pub(crate) fn present(&self, id: AttributeId) -> Option<&Cell> {
        self.cell(id).filter(|cell| cell.presence == Presence::Here)
    }

    #[inline]
    pub(crate) fn current(&self, id: AttributeId) -> Option<f64> {
        self.cell(id)?.current.get()
    }

    /// What a formula reads: 0 for an attribute that is not there.
    pub(crate) fn read(&self, id: AttributeId, aspect: Aspect) -> f64 {
        let Some(cell) = self.present(id) else { return 0.0 };
        match aspect {
            Aspect::Current => cell.current.get().unwrap_or(0.0),
            Aspect::Base => cell.base,
            Aspect::Bonus => cell.current.get().unwrap_or(0.0) - cell.base,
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
