//! Container layouts, as they are written and checked.

mod compiled;

use std::sync::Arc;

use capacity_registry::{CapacityProvider, Measure};
pub use compiled::{LayoutDefinition, ProvidedCapacity};
use definition_kit::__private::Advise;
use definition_kit::{Checker, Fragments, Visibility};
use gameplay_tags::__private::NameMap;
use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::capacity::{Capacity, too_many_slots};
use super::limit::LimitDef;
use crate::__private::state_tag;
use crate::{CapacityDef, ContainerRule, MAX_SLOTS, SlotDef, SlotDefinition};

/// A kind of container, as it is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a container: a table of `type`, `slots` and so on")]
#[must_use]
pub struct LayoutDef {
    #[serde(rename = "type")]
    type_tag: String,
    slots: Option<SlotsDef>,
    grid: Option<[CapacityDef; 2]>,
    max_weight: Option<CapacityDef>,
    #[serde(default)]
    limits: Vec<LimitDef>,
    #[serde(default)]
    accepts: TagQueryDef,
    state: Option<String>,
    selected_state: Option<String>,
    #[serde(default)]
    weightless: bool,
    #[serde(default)]
    inherit: bool,
    replicate: Option<Visibility>,
    #[serde(default)]
    rules: Vec<String>,
    #[serde(skip)]
    fragments: Fragments,
}

#[derive(Clone, Debug, Serialize)]
enum SlotsDef {
    Plain(CapacityDef),
    Tagged(Vec<SlotDef>),
}

impl<'de> Deserialize<'de> for SlotsDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a number of slots, a provider such as `{ attribute = \"…\" }`, or a list")
            .i64(|slots| Ok(Self::Plain(CapacityDef::fixed(slots as f64))))
            .f64(|slots| Ok(Self::Plain(CapacityDef::fixed(slots))))
            .map(|provider| provider.deserialize().map(Self::Plain))
            .seq(|list| list.deserialize().map(Self::Tagged))
            .deserialize(deserializer)
    }
}

/// The game's code that layouts can name.
pub(crate) struct GameCode<'a> {
    pub(crate) providers: NameMap<&'a dyn CapacityProvider>,
    pub(crate) rules: &'a NameMap<Arc<dyn ContainerRule>>,
    pub(crate) rules_everywhere: &'a [Arc<dyn ContainerRule>],
}

impl LayoutDef {
    /// A container with a number of plain slots.
    pub fn new(type_tag: impl Into<String>, slots: impl Into<CapacityDef>) -> Self {
        Self::with_slots(type_tag.into(), Some(SlotsDef::Plain(slots.into())))
    }

    /// A container with these tagged slots.
    pub fn tagged(type_tag: impl Into<String>, slots: impl IntoIterator<Item = SlotDef>) -> Self {
        Self::with_slots(type_tag.into(), Some(SlotsDef::Tagged(slots.into_iter().collect())))
    }

    /// A grid, in which each item covers the cells of its shape.
    pub fn grid(
        type_tag: impl Into<String>,
        columns: impl Into<CapacityDef>,
        rows: impl Into<CapacityDef>,
    ) -> Self {
        Self {
            grid: Some([columns.into(), rows.into()]),
            ..Self::with_slots(type_tag.into(), None)
        }
    }

    fn with_slots(type_tag: String, slots: Option<SlotsDef>) -> Self {
        Self {
            type_tag,
            slots,
            grid: None,
            max_weight: None,
            limits: Vec::new(),
            accepts: TagQueryDef::new(),
            state: None,
            selected_state: None,
            weightless: false,
            inherit: false,
            replicate: None,
            rules: Vec::new(),
            fragments: Fragments::default(),
        }
    }

    /// Limits the weight of what it holds.
    pub fn max_weight(mut self, limit: impl Into<CapacityDef>) -> Self {
        self.max_weight = Some(limit.into());
        self
    }

    /// Holds at most so many units of the items whose tags pass this query.
    pub fn limit(mut self, tags: TagQueryDef, max: u32) -> Self {
        self.limits.push(LimitDef { tags, max });
        self
    }

    /// Takes only items whose definition's tags pass this query.
    pub fn accepts(mut self, query: TagQueryDef) -> Self {
        self.accepts = query;
        self
    }

    /// The state of piles that have none of their own; `Stored` unless set.
    pub fn state(mut self, state: impl Into<String>) -> Self {
        self.state = Some(state.into());
        self
    }

    /// The state in the selected slot, as on a hotbar.
    pub fn selected_state(mut self, state: impl Into<String>) -> Self {
        self.selected_state = Some(state.into());
        self
    }

    /// What it holds adds nothing to the weight of the item that holds it.
    pub fn weightless(mut self) -> Self {
        self.weightless = true;
        self
    }

    /// Its piles take the [`Placement`](crate::Placement) of the item that holds it, as gems do.
    pub fn inherit(mut self) -> Self {
        self.inherit = true;
        self
    }

    /// Who sees it over the network. Unless set, its owner does. Others then see all of it if it
    /// has a `state`, and its selected pile if it has only a `selected_state`.
    pub fn replicate(mut self, visibility: Visibility) -> Self {
        self.replicate = Some(visibility);
        self
    }

    /// Adds the game's [`ContainerRule`] of this name.
    pub fn rule(mut self, name: impl Into<String>) -> Self {
        self.rules.push(name.into());
        self
    }

    definition_kit::fragment_methods!();

    fn declares_state(&self) -> bool {
        self.state.is_some() || self.selected_state.is_some()
    }

    pub(crate) fn compile(
        &self,
        checker: &mut Checker,
        name: &str,
        code: &GameCode,
    ) -> Option<LayoutDefinition> {
        let type_tag = checker.at("type", |checker| checker.tag(&self.type_tag));
        let (slot_count, slots) = self.compile_slots(checker, code);
        let max_weight = self.max_weight.as_ref().map(|limit| {
            checker.at("max_weight", |c| limit.compile(c, Measure::Weight, &code.providers))
        });
        let accepts = checker.query("accepts", &self.accepts);
        let [state, selected_state] =
            [("state", &self.state), ("selected_state", &self.selected_state)]
                .map(|(key, name)| checker.at(key, |checker| state_tag(checker, name.as_ref()?)));
        let own_rules = checker.each("rules", &self.rules, |checker, name| {
            checker.code("container rule", name, code.rules).cloned()
        });
        let seen_by = if self.declares_state() { Visibility::All } else { Visibility::Owner };
        Some(LayoutDefinition {
            name: name.into(),
            type_tag: type_tag?,
            slot_count,
            grid: self.grid.as_ref().map(|it| checker.at("grid", |c| compile_grid(c, it, code))),
            limits: checker.each("limits", &self.limits, |c, limit| Some(limit.compile(c))).into(),
            slots: slots.into(),
            max_weight,
            accepts,
            state,
            selected_state,
            weightless: self.weightless,
            inherit: self.inherit,
            replicate: self.replicate.unwrap_or(seen_by),
            shows_only_selected: self.replicate.is_none()
                && self.state.is_none()
                && self.selected_state.is_some(),
            rules: code.rules_everywhere.iter().cloned().chain(own_rules).collect(),
            fragments: self.fragments.clone(),
        })
    }

    fn compile_slots(
        &self,
        checker: &mut Checker,
        code: &GameCode,
    ) -> (Capacity, Vec<SlotDefinition>) {
        match (&self.slots, &self.grid) {
            (None, None) => {
                (checker.error("a container needs `slots` or a `grid`"))
                    .advise("write slots = 20, or grid = [10, 6] for columns and rows");
            }
            (Some(_), Some(_)) => {
                checker.error_at("grid", "a container has `slots` or a `grid`, not both");
            }
            _ => {}
        }
        let Some(slots) = &self.slots else { return (Capacity::fixed(0.0), Vec::new()) };
        match slots {
            SlotsDef::Plain(count) => checker.at("slots", |checker| {
                if count.is_provided() && self.declares_state() {
                    checker
                        .warn("equipment slots come from a provider, and overflow still grants")
                        .advise("give equipment a fixed number of slots");
                }
                (count.compile(checker, Measure::Slots, &code.providers), Vec::new())
            }),
            SlotsDef::Tagged(slots) if slots.len() > MAX_SLOTS => {
                checker.error_at("slots", too_many_slots(slots.len() as f64));
                (Capacity::fixed(0.0), Vec::new())
            }
            SlotsDef::Tagged(slots) => {
                let slots = checker.each("slots", slots, |checker, slot| slot.compile(checker));
                (Capacity::fixed(slots.len() as f64), slots)
            }
        }
    }
}

fn compile_grid(checker: &mut Checker, sides: &[CapacityDef; 2], code: &GameCode) -> [Capacity; 2] {
    let [columns, rows] =
        [0, 1].map(|at| checker.at(at, |c| sides[at].compile(c, Measure::Slots, &code.providers)));
    let [width, height] = [&columns, &rows].map(|side| side.fallback().floor());
    if width.max(height) <= MAX_SLOTS as f64 && width * height > MAX_SLOTS as f64 {
        checker.error(format!(
            "{} cells are more than the {MAX_SLOTS} that a grid can have",
            width * height
        ));
    }
    [columns, rows]
}

/// Tells the bridge which attributes a layout reads.
#[easy_ext::ext(ProviderArguments)]
pub impl LayoutDef {
    /// Each capacity that asks this provider, as its key and its argument.
    fn arguments_for(&self, provider: &str) -> impl Iterator<Item = (&'static str, &str)> {
        let slots = if let Some(SlotsDef::Plain(slots)) = &self.slots { Some(slots) } else { None };
        let capacities = [("slots", slots), ("max_weight", self.max_weight.as_ref())].into_iter();
        let capacities =
            capacities.chain(self.grid.iter().flatten().map(|side| ("grid", Some(side))));
        capacities.filter_map(move |(key, it)| Some((key, it?.argument_for(provider)?)))
    }
}
