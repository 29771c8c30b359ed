//! Container layouts, compiled.

use std::sync::Arc;

use capacity_registry::{CapacityQuery, Context, Measure};
use definition_kit::{Fragments, Visibility};
use gameplay_tags::{Tag, TagQuery};

use crate::definition::capacity::{Capacity, Limits};
use crate::definition::{UnitLimit, passes};
use crate::weight::Weight;
use crate::{ContainerRule, GridSize, ItemDefinition, MAX_SLOTS, OwnerId, SlotDefinition};

/// A compiled [`LayoutDef`](super::LayoutDef).
#[derive(Debug)]
pub struct LayoutDefinition {
    pub(super) name: Box<str>,
    pub(super) type_tag: Tag,
    pub(super) slot_count: Capacity,
    pub(super) grid: Option<[Capacity; 2]>,
    pub(super) limits: Box<[UnitLimit]>,
    pub(super) slots: Box<[SlotDefinition]>,
    pub(super) max_weight: Option<Capacity>,
    pub(super) accepts: TagQuery,
    pub(super) state: Option<Tag>,
    pub(super) selected_state: Option<Tag>,
    pub(super) weightless: bool,
    pub(super) inherit: bool,
    pub(super) replicate: Visibility,
    pub(super) shows_only_selected: bool,
    pub(crate) rules: Box<[Arc<dyn ContainerRule>]>,
    pub(super) fragments: Fragments,
}

impl LayoutDefinition {
    /// The name that it is defined under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tag of its `type`.
    #[inline]
    pub fn type_tag(&self) -> Tag {
        self.type_tag
    }

    /// Its tagged slots; none if its slots are plain.
    #[inline]
    pub fn slots(&self) -> &[SlotDefinition] {
        &self.slots
    }

    /// Whether it is a grid.
    pub fn is_grid(&self) -> bool {
        self.grid.is_some()
    }

    /// Its limits on units.
    pub fn limits(&self) -> &[UnitLimit] {
        &self.limits
    }

    /// What it asks of an item definition's tags.
    #[inline]
    pub fn accepts(&self) -> &TagQuery {
        &self.accepts
    }

    /// The state that it declares.
    #[inline]
    pub fn state(&self) -> Option<Tag> {
        self.state
    }

    /// The state that it declares for the selected slot.
    #[inline]
    pub fn selected_state(&self) -> Option<Tag> {
        self.selected_state
    }

    /// Whether what it holds adds nothing to its host's weight.
    #[inline]
    pub fn is_weightless(&self) -> bool {
        self.weightless
    }

    /// Whether its piles take the placement of its host.
    #[inline]
    pub fn inherits(&self) -> bool {
        self.inherit
    }

    /// Who sees it over the network.
    pub fn visibility(&self) -> Visibility {
        self.replicate
    }

    /// Whether clients other than its owner's see only the pile in its selected slot.
    pub fn shows_only_selected(&self) -> bool {
        self.shows_only_selected
    }

    /// What is attached for others to interpret.
    #[inline]
    pub fn fragments(&self) -> &Fragments {
        &self.fragments
    }

    /// Whether a slot's own query lets an item in. A plain slot has none.
    #[inline(always)]
    pub(crate) fn slot_accepts(&self, slot: usize, item: Option<&ItemDefinition>) -> bool {
        self.slots.get(slot).is_none_or(|slot| passes(item, slot.accepts()))
    }

    /// The most units that a slot holds. Only this limits the move of a whole pile, so a pile can
    /// still move after an update has lowered its item's `max_stack`.
    #[inline]
    pub(crate) fn slot_limit(&self, slot: usize) -> u32 {
        self.slots.get(slot).and_then(SlotDefinition::max_stack).unwrap_or(u32::MAX)
    }

    /// Whether its slots or the sides of its grid come from a provider.
    pub(crate) fn has_provided_room(&self) -> bool {
        self.slot_count.is_provided() || self.grid.iter().flatten().any(Capacity::is_provided)
    }

    pub(crate) fn ask_limits(&self, owner: OwnerId, context: Context) -> Limits {
        self.ask_limits_or(owner, context, self.fallback_limits())
    }

    /// A limit that no provider answers for is taken from `otherwise`.
    pub(crate) fn ask_limits_or(
        &self,
        owner: OwnerId,
        context: Context,
        otherwise: Limits,
    ) -> Limits {
        let query = |measure| CapacityQuery::new(owner.get(), measure, context);
        let weight = self.max_weight.as_ref().and_then(|limit| limit.ask(&query(Measure::Weight)));
        let ask = |count: &Capacity| count.ask(&query(Measure::Slots)).map(whole_slots);
        let before = otherwise.grid.unwrap_or_default();
        Limits {
            slots: ask(&self.slot_count).unwrap_or(otherwise.slots),
            grid: self.grid.as_ref().map(|[columns, rows]| {
                let side = |side, before| ask(side).map_or(before, |count| count as u16);
                GridSize::new(side(columns, before.columns), side(rows, before.rows))
            }),
            weight: weight.map_or(otherwise.weight, Weight::from_f64),
        }
    }

    /// The limits that it has before any provider has been asked.
    pub(crate) fn fallback_limits(&self) -> Limits {
        let weight = self.max_weight.as_ref().map(|limit| Weight::from_f64(limit.fallback()));
        let side = |side: &Capacity| whole_slots(side.fallback()) as u16;
        Limits {
            slots: if self.is_grid() {
                usize::MAX
            } else {
                whole_slots(self.slot_count.fallback())
            },
            grid: self
                .grid
                .as_ref()
                .map(|[columns, rows]| GridSize::new(side(columns), side(rows))),
            weight: weight.unwrap_or(Weight::UNLIMITED),
        }
    }
}

/// The cast rounds down, and turns a negative answer into 0.
fn whole_slots(answer: f64) -> usize {
    (answer as usize).min(MAX_SLOTS)
}

/// Tells the bridge whether capacities can change with attributes.
#[easy_ext::ext(ProvidedCapacity)]
pub impl LayoutDefinition {
    /// Whether its slots, its grid or its weight limit come from a provider.
    fn has_provided_capacity(&self) -> bool {
        self.has_provided_room() || self.max_weight.as_ref().is_some_and(Capacity::is_provided)
    }
}
