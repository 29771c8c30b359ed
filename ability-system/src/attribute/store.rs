//! One actor's attributes.

use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::Node;
use super::cell::{Cell, Presence};
use super::cells::Cells;
use crate::catalog::Bound;
use crate::definition::Aspect;
use crate::id::Serial;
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

/// A bound that is not there is infinite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl Bounds {
    pub(crate) const NONE: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };

    /// The minimum wins a conflict.
    #[inline]
    pub(crate) fn clamp(self, value: f64) -> f64 {
        // No value is NaN, so this needs less than `f64::min` does.
        let value = if self.max < value { self.max } else { value };
        if self.min > value { self.min } else { value }
    }

    pub(crate) fn min(self) -> Option<f64> {
        (self.min > f64::NEG_INFINITY).then_some(self.min)
    }

    pub(crate) fn max(self) -> Option<f64> {
        (self.max < f64::INFINITY).then_some(self.max)
    }
}

#[derive(Clone, Debug, Default)]
// The cells come last, to lie beside what else a timer reads of their actor.
#[repr(C)]
pub(crate) struct Attributes {
    /// The effects in force that have modifiers with a `for`. Sorted.
    pub(crate) tagged: ThinVec<Serial>,
    pub(crate) sets: SmallVec<[HeldSet; 2]>,
    pub(crate) host_modifiers: ThinVec<HostModifier>,
    /// The live modifiers and conditions, on any actor, that read each attribute. Sorted.
    pub(crate) readers: ThinVec<(AttributeId, Node)>,
    pub(super) cells: Cells,
}

impl Attributes {
    #[inline(always)]
    pub(crate) fn cell(&self, id: AttributeId) -> Option<&Cell> {
        self.cells.get(id)
    }

    #[inline(always)]
    pub(crate) fn cell_mut(&mut self, id: AttributeId) -> Option<&mut Cell> {
        self.cells.get_mut(id)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        self.cells.prefetch();
    }

    /// The cells that have a base, in an order that no result may depend on.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (AttributeId, &Cell)> {
        self.cells.iter().filter(|(_, cell)| cell.presence != Presence::Never)
    }

    /// The same, for the attributes whose set is there.
    pub(crate) fn all_present(&self) -> impl Iterator<Item = AttributeId> {
        self.iter().filter(|(_, cell)| cell.presence == Presence::Here).map(|(id, _)| id)
    }

    /// Makes the cells of these attributes. That is quicker for many at once than one by one.
    pub(crate) fn make_room_for(
        &mut self,
        attributes: impl Iterator<Item = AttributeId>,
        catalog: &AbilityCatalog,
    ) {
        self.cells.make_room_for(attributes, catalog);
    }

    #[inline(always)]
    pub(crate) fn present(&self, id: AttributeId) -> Option<&Cell> {
        self.cell(id).filter(|cell| cell.presence == Presence::Here)
    }

    #[inline(always)]
    pub(crate) fn current(&self, id: AttributeId) -> Option<f64> {
        self.cell(id)?.current.get()
    }

    /// What a formula reads: 0 for an attribute that is not there.
    #[inline(always)]
    pub(crate) fn read(&self, id: AttributeId, aspect: Aspect) -> f64 {
        let Some(cell) = self.present(id) else { return 0.0 };
        if aspect == Aspect::Current {
            cell.current.get().unwrap_or(0.0)
        } else {
            cell.read(aspect)
        }
    }

    /// The bounds of a base. Under a `follows` the base is only a part of the value, so it may always
    /// be 0.
    #[inline(always)]
    pub(crate) fn base_bounds(&self, attribute: &AttributeDefinition) -> Bounds {
        let Bounds { min, max } = self.bounds(attribute);
        match attribute.follows {
            None => Bounds { min, max },
            Some(_) => Bounds { min: min.min(0.0), max: max.max(0.0) },
        }
    }

    #[inline(always)]
    pub(crate) fn bounds(&self, attribute: &AttributeDefinition) -> Bounds {
        let value = |bound, fixed| match bound {
            Some(Bound::Attribute(other)) => self.current(other).unwrap_or(fixed),
            _ => fixed,
        };
        let Bounds { min, max } = attribute.fixed_bounds;
        Bounds { min: value(attribute.min, min), max: value(attribute.max, max) }
    }
}
