//! Item definitions.

use std::collections::BTreeMap;

use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, Definitions, Fragments, ValueName};
use gameplay_tags::{Tag, TagSet};
use serde::{Deserialize, Serialize};

use crate::goods::{Counters, SharedTraits, Traits};
use crate::weight::UnitWeight;
use crate::{LayoutDefinition, LayoutId, Shape};

/// An item, as it is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an item: a table of `tags`, `weight` and so on")]
#[must_use]
pub struct ItemDef {
    name: Option<String>,
    description: Option<String>,
    tags: Vec<String>,
    max_stack: Option<i64>,
    weight: f64,
    counters: BTreeMap<String, i64>,
    blocks_slots: Vec<String>,
    holds: Option<String>,
    size: Option<[i64; 2]>,
    shape: Option<Vec<String>>,
    rotates: bool,
    #[serde(skip)]
    fragments: Fragments,
}

impl ItemDef {
    /// An item that has no tags, weighs nothing and does not stack.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name that players see.
    pub fn display_name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// The text for a tooltip. Braces name a stat or a counter: `Deals {Damage} damage`.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = Some(text.into());
        self
    }

    definition_kit::name_lists! {
        /// Adds tags, by which containers and slots accept it.
        tags(tags);
        /// While it is in a tagged slot, the container's other slots that match must be empty.
        blocks_slots(tags);
    }

    /// The most units in one pile.
    pub fn max_stack(mut self, units: u32) -> Self {
        self.max_stack = Some(units.into());
        self
    }

    /// The weight of one unit.
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }

    /// A counter that a new one starts with.
    pub fn counter(mut self, name: impl Into<String>, value: i64) -> Self {
        self.counters.insert(name.into(), value);
        self
    }

    /// Each one holds a container of this layout. Such an item cannot stack.
    pub fn holds(mut self, layout: impl Into<String>) -> Self {
        self.holds = Some(layout.into());
        self
    }

    /// The width and the height that it covers in a grid, in place of 1 by 1.
    pub fn size(mut self, width: u16, height: u16) -> Self {
        self.size = Some([width.into(), height.into()]);
        self
    }

    /// Any other shape, row by row, with `#` for each cell that it covers: `["##", "#."]`.
    pub fn shape(mut self, rows: impl IntoIterator<Item: Into<String>>) -> Self {
        self.shape = Some(rows.into_iter().map(Into::into).collect());
        self
    }

    /// It may be turned in a grid.
    pub fn rotates(mut self) -> Self {
        self.rotates = true;
        self
    }

    definition_kit::fragment_methods!();

    pub(crate) fn compile(
        &self,
        checker: &mut Checker,
        name: &str,
        layouts: &Definitions<LayoutId, LayoutDefinition>,
    ) -> ItemDefinition {
        let max_stack = self.max_stack.map_or(1, |written| super::max_stack(checker, written));
        if self.holds.is_some() && max_stack > 1 {
            checker
                .error_at("max_stack", "an item that `holds` a container cannot stack")
                .advise("set `max_stack = 1`");
        }
        ItemDefinition {
            name: name.into(),
            display_name: self.name.as_deref().unwrap_or(name).into(),
            description: self.description.as_deref().map(Into::into),
            tags: checker.tag_set("tags", &self.tags),
            max_stack,
            shape: Shape::compile(checker, self.size, self.shape.as_deref(), self.rotates),
            sort_rank: 0,
            unit_weight: self.compile_weight(checker),
            traits: SharedTraits::from(Traits {
                counters: checker.at("counters", |checker| self.compile_counters(checker)),
                ..Traits::default()
            }),
            blocks_slots: checker.tags("blocks_slots", &self.blocks_slots).into(),
            holds: (self.holds.as_ref())
                .and_then(|layout| checker.at("holds", |checker| layouts.refer(checker, layout))),
            fragments: self.fragments.clone(),
        }
    }

    fn compile_weight(&self, checker: &mut Checker) -> UnitWeight {
        let (weight, most) = (self.weight, UnitWeight::HEAVIEST);
        if (0.0..=most).contains(&weight) {
            return UnitWeight::from_f64(weight);
        }
        checker.error_at("weight", format!("`weight` is {weight}, and must be from 0 to {most}"));
        UnitWeight::default()
    }

    fn compile_counters(&self, checker: &mut Checker) -> Counters {
        let mut counters = Counters::default();
        for (name, &value) in &self.counters {
            let id = checker.vocabulary().values().intern(name);
            if name.trim().is_empty() {
                checker.error_at(name, "this counter has no name");
            } else if counters.set(id, Some(value)).is_some() {
                checker
                    .error_at(name, format!("the counter `{name}` is defined twice"))
                    .advise("names ignore letter case");
            }
        }
        counters
    }
}

/// What other definitions need to know of an item before it is compiled.
#[easy_ext::ext(WrittenName)]
pub impl ItemDef {
    /// The name that players see, if it has one.
    fn written_name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

/// A compiled [`ItemDef`].
#[derive(Debug)]
pub struct ItemDefinition {
    name: Box<str>,
    display_name: Box<str>,
    description: Option<Box<str>>,
    tags: TagSet,
    max_stack: u32,
    shape: Shape,
    /// Its place among all items, by name.
    pub(crate) sort_rank: u32,
    pub(crate) unit_weight: UnitWeight,
    pub(crate) traits: SharedTraits,
    blocks_slots: Box<[Tag]>,
    holds: Option<LayoutId>,
    fragments: Fragments,
}

impl ItemDefinition {
    /// The name that it is defined under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that players see, or else the one that it is defined under.
    pub fn display_name(&self) -> &str {
        &self.display_name
    }

    /// Its text for a tooltip as it is written, braces and all.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Its tags.
    #[inline]
    pub fn tags(&self) -> &TagSet {
        &self.tags
    }

    /// The most units in one pile.
    #[inline]
    pub fn max_stack(&self) -> u32 {
        self.max_stack
    }

    /// The cells that it covers in a grid.
    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The weight of one unit.
    pub fn weight(&self) -> f64 {
        self.unit_weight.times(1).to_f64()
    }

    /// The counters that a new one starts with, sorted by id.
    pub fn counters(&self) -> &[(ValueName, i64)] {
        self.traits.counters.as_slice()
    }

    /// The slots that it keeps empty while it is in a tagged slot.
    #[inline]
    pub fn blocks_slots(&self) -> &[Tag] {
        &self.blocks_slots
    }

    /// The layout of the container that each one holds.
    #[inline]
    pub fn holds(&self) -> Option<LayoutId> {
        self.holds
    }

    /// What is attached for others to interpret.
    #[inline]
    pub fn fragments(&self) -> &Fragments {
        &self.fragments
    }
}
