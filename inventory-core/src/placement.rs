//! Where a pile is, as grants, queries and observers judge it.

use definition_kit::Checker;
use gameplay_tags::{BadTag, Tag, TagSet, TagTable};

use crate::__private::state_tag;
use crate::InventoryCatalog;

/// Where a pile is and what it is doing there, from
/// [`ItemView::placement`](crate::ItemView::placement).
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    pub(crate) container_type: Tag,
    pub(crate) slot_tag: Option<Tag>,
    pub(crate) dynamic_tags: &'a TagSet,
    pub(crate) state: Tag,
    pub(crate) table: &'a TagTable,
}

impl<'a> Placement<'a> {
    /// The type tag of the container.
    #[inline]
    pub fn container_type(&self) -> Tag {
        self.container_type
    }

    /// The tag of the slot, unless it is a plain one.
    #[inline]
    pub fn slot_tag(&self) -> Option<Tag> {
        self.slot_tag
    }

    /// The dynamic tags.
    #[inline]
    pub fn dynamic_tags(&self) -> &'a TagSet {
        self.dynamic_tags
    }

    /// The equipment state.
    #[inline]
    pub fn state(&self) -> Tag {
        self.state
    }

    /// Whether `held` is one of `wanted`, or a child of one.
    #[inline]
    fn matches(&self, held: Tag, wanted: &[Tag]) -> bool {
        wanted.iter().any(|&wanted| self.table.matches(held, wanted))
    }
}

/// The list of a [`PlacementFilter`] that a placement failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilterMiss {
    /// The container's type is not among `containers`.
    Containers,
    /// Neither the slot's tag nor a dynamic tag is among `slots`.
    Slots,
    /// The state is not among `states`.
    States,
}

/// A [`PlacementFilter`] by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct PlacementFilterDef {
    containers: Vec<String>,
    slots: Vec<String>,
    states: Vec<String>,
}

impl PlacementFilterDef {
    /// Passes everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// Passes only these container types.
    pub fn containers(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.containers.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Passes only these slot tags and dynamic tags.
    pub fn slots(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.slots.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Passes only these states, whose names may be short.
    pub fn states(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.states.extend(tags.into_iter().map(Into::into));
        self
    }
}

/// Three lists of tags that a [`Placement`] must pass. A list passes if it is empty or any entry
/// matches, and a tag matches its children. The default passes everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlacementFilter {
    pub(crate) containers: Vec<Tag>,
    pub(crate) slots: Vec<Tag>,
    pub(crate) states: Vec<Tag>,
}

impl PlacementFilter {
    /// Resolves the lists at run time.
    pub fn new(catalog: &InventoryCatalog, def: &PlacementFilterDef) -> Result<Self, BadTag> {
        let tag = |name| catalog.tags().intern(name);
        let state = |name| catalog.state_tag(name);
        Ok(Self {
            containers: def.containers.iter().map(tag).collect::<Result<_, _>>()?,
            slots: def.slots.iter().map(tag).collect::<Result<_, _>>()?,
            states: def.states.iter().map(state).collect::<Result<_, _>>()?,
        })
    }

    /// The container types that pass.
    pub fn containers(&self) -> &[Tag] {
        &self.containers
    }

    /// The slot tags and dynamic tags that pass.
    pub fn slots(&self) -> &[Tag] {
        &self.slots
    }

    /// The states that pass.
    pub fn states(&self) -> &[Tag] {
        &self.states
    }

    /// Whether all three lists are empty.
    pub fn is_empty(&self) -> bool {
        self.containers.is_empty() && self.slots.is_empty() && self.states.is_empty()
    }

    /// Passes the placement, or names the first list that it fails.
    #[inline(always)]
    pub fn check(&self, placement: &Placement) -> Result<(), FilterMiss> {
        let Self { containers, slots, states } = self;
        if !containers.is_empty() && !placement.matches(placement.container_type, containers) {
            Err(FilterMiss::Containers)
        } else if !slots.is_empty()
            && !placement.slot_tag.is_some_and(|tag| placement.matches(tag, slots))
            && !placement.dynamic_tags.has_any(slots)
        {
            Err(FilterMiss::Slots)
        } else if !states.is_empty() && !placement.matches(placement.state, states) {
            Err(FilterMiss::States)
        } else {
            Ok(())
        }
    }
}

/// Compiling as one part of larger content.
#[easy_ext::ext(CompileFilter)]
pub impl PlacementFilter {
    /// Resolves the lists of a definition, which are under the keys `containers`, `slots` and
    /// `states` at the checker's place.
    fn compile(
        checker: &mut Checker,
        containers: &[String],
        slots: &[String],
        states: &[String],
    ) -> Self {
        Self {
            containers: checker.tags("containers", containers),
            slots: checker.tags("slots", slots),
            states: checker.each("states", states, |checker, name| state_tag(checker, name)),
        }
    }
}
