//! Container layouts.

use std::sync::Arc;

use capacity_registry::{CapacityProvider, CapacityQuery, Context, Measure};
use definition_kit::__private::Advise;
use definition_kit::{Checker, Fragments, Visibility};
use gameplay_tags::__private::NameMap;
use gameplay_tags::{Tag, TagQuery, TagQueryDef};
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::capacity::{Capacity, Limits, too_many_slots};
use super::passes;
use crate::__private::state_tag;
use crate::weight::Weight;
use crate::{
    CapacityDef, ContainerRule, ItemDefinition, MAX_SLOTS, OwnerId, SlotDef, SlotDefinition,
};

/// A kind of container, as it is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a container: a table of `type`, `slots` and so on")]
#[must_use]
pub struct LayoutDef {
    #[serde(rename = "type")]
    type_tag: String,
    slots: SlotsDef,
    max_weight: Option<CapacityDef>,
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
        Self::with_slots(type_tag.into(), SlotsDef::Plain(slots.into()))
    }

    /// A container with these tagged slots.
    pub fn tagged(type_tag: impl Into<String>, slots: impl IntoIterator<Item = SlotDef>) -> Self {
        Self::with_slots(type_tag.into(), SlotsDef::Tagged(slots.into_iter().collect()))
    }

    fn with_slots(type_tag: String, slots: SlotsDef) -> Self {
        Self {
            type_tag,
            slots,
            max_weight: None,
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

    /// Who sees it over the network. Unless set: all if it declares a state, else its owner.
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
            slots: slots.into(),
            max_weight,
            accepts,
            state,
            selected_state,
            weightless: self.weightless,
            inherit: self.inherit,
            replicate: self.replicate.unwrap_or(seen_by),
            rules: code.rules_everywhere.iter().cloned().chain(own_rules).collect(),
            fragments: self.fragments.clone(),
        })
    }

    fn compile_slots(
        &self,
        checker: &mut Checker,
        code: &GameCode,
    ) -> (Capacity, Vec<SlotDefinition>) {
        match &self.slots {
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

/// A compiled [`LayoutDef`].
#[derive(Debug)]
pub struct LayoutDefinition {
    name: Box<str>,
    type_tag: Tag,
    slot_count: Capacity,
    slots: Box<[SlotDefinition]>,
    max_weight: Option<Capacity>,
    accepts: TagQuery,
    state: Option<Tag>,
    selected_state: Option<Tag>,
    weightless: bool,
    inherit: bool,
    replicate: Visibility,
    pub(crate) rules: Box<[Arc<dyn ContainerRule>]>,
    fragments: Fragments,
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
        Limits {
            slots: self.slot_count.ask(&query(Measure::Slots)).map_or(otherwise.slots, whole_slots),
            weight: weight.map_or(otherwise.weight, Weight::from_f64),
        }
    }

    /// The limits that it has before any provider has been asked.
    pub(crate) fn fallback_limits(&self) -> Limits {
        let weight = self.max_weight.as_ref().map(|limit| Weight::from_f64(limit.fallback()));
        Limits {
            slots: whole_slots(self.slot_count.fallback()),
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
    /// Whether its slots or its weight limit come from a provider.
    fn has_provided_capacity(&self) -> bool {
        self.slot_count.is_provided() || self.max_weight.as_ref().is_some_and(Capacity::is_provided)
    }
}
