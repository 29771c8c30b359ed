//! One actor's attributes.

use std::sync::Arc;

use gameplay_tags::__private::DenseId;
use smallvec::SmallVec;
use thin_vec::ThinVec;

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
pub(crate) struct Attributes {
    /// The live modifiers, on any actor, that read each attribute. Sorted.
    pub(crate) readers: ThinVec<(AttributeId, Node)>,
    pub(crate) sets: SmallVec<[HeldSet; 2]>,
    pub(crate) host_modifiers: ThinVec<HostModifier>,
    /// By attribute id, from the `lowest` to the highest that it has needed.
    cells: Box<[Cell]>,
    lowest: usize,
}

impl Attributes {
    #[inline]
    pub(crate) fn cell(&self, id: AttributeId) -> Option<&Cell> {
        self.cells.get(id.index().wrapping_sub(self.lowest))
    }

    #[inline]
    pub(crate) fn cell_mut(&mut self, id: AttributeId) -> Option<&mut Cell> {
        self.cells.get_mut(id.index().wrapping_sub(self.lowest))
    }

    /// The cells that have a base, in an order that no result may depend on.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (AttributeId, &Cell)> {
        let cells = (self.lowest as u32..).map(AttributeId::from_index).zip(&self.cells);
        cells.filter(|(_, cell)| cell.presence != Presence::Never)
    }

    /// The same, for the attributes whose set is there.
    pub(crate) fn all_present(&self) -> impl Iterator<Item = AttributeId> {
        self.iter().filter(|(_, cell)| cell.presence == Presence::Here).map(|(id, _)| id)
    }

    /// The cell of an attribute, which is made if need be.
    #[inline]
    pub(crate) fn entry(&mut self, id: AttributeId, catalog: &AbilityCatalog) -> &mut Cell {
        if self.cell(id).is_none() {
            self.make_room_for(&[id], catalog);
        }
        &mut self.cells[id.index() - self.lowest]
    }

    #[inline(never)]
    pub(super) fn make_room_for(&mut self, attributes: &[AttributeId], catalog: &AbilityCatalog) {
        let held = self.lowest..self.lowest + self.cells.len();
        let needed = attributes.iter().map(|id| id.index()).chain(held.clone());
        let (Some(lowest), Some(highest)) = (needed.clone().min(), needed.max()) else { return };
        if held == (lowest..highest + 1) {
            return;
        }
        let mut old = std::mem::take(&mut self.cells).into_iter();
        let cells = (lowest..=highest).map(|index| {
            let def = || catalog.attributes().get(AttributeId::from_index(index as u32));
            let old = held.contains(&index).then(|| old.next()).flatten();
            old.unwrap_or_else(|| Cell::new(def().map_or(0.0, |def| def.base)))
        });
        (self.cells, self.lowest) = (cells.collect(), lowest);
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
