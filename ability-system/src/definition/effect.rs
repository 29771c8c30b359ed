//! Effects, as written.

use definition_kit::{Fragments, Visibility};
use gameplay_tags::__private::same_name;
use gameplay_tags::TagQueryDef;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::magnitude::MagnitudeTable;
use super::{
    ConditionDef, EffectQueryDef, MagnitudeDef, ModifierDef, SpanDef, StackingDef, number_or,
    strings,
};

/// What takes an effect with it as it ends. If no activation applied the effect, each of these
/// means its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndsWith {
    /// The actor that it comes from.
    Source,
    /// The activation that applied it.
    Activation,
    /// The spec whose activation applied it, such as the one that a trinket grants.
    Grant,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { amount = 30 }")]
pub(crate) struct AbsorbsDef {
    pub(crate) amount: MagnitudeDef,
    #[serde(default)]
    pub(crate) tags: TagQueryDef,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) enum DurationDef {
    #[default]
    Instant,
    Infinite,
    Timed(SpanDef),
}

impl<'de> Deserialize<'de> for DurationDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(|seconds| Self::Timed(seconds.into()))
            .expecting("\"instant\", \"infinite\", a magnitude in seconds, or { event = \"Tag\" }")
            .string(|text| {
                Ok(match text {
                    _ if same_name(text, "instant") => Self::Instant,
                    _ if same_name(text, "infinite") => Self::Infinite,
                    formula => Self::Timed(formula.into()),
                })
            })
            .map(|map| map.deserialize::<MagnitudeTable>()?.span().map(Self::Timed))
            .deserialize(deserializer)
    }
}

/// An entry of `on_apply`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ChainDef(pub(crate) ChainTable);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChainTable {
    pub(crate) effect: String,
    #[serde(default)]
    pub(crate) if_source: TagQueryDef,
    #[serde(default, rename = "if")]
    pub(crate) only_if: ConditionDef,
}

impl ChainDef {
    fn always(effect: String) -> Self {
        Self(ChainTable { effect, if_source: TagQueryDef::new(), only_if: ConditionDef::default() })
    }
}

impl<'de> Deserialize<'de> for ChainDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("an effect's name, or a table with `effect`, and `if` or `if_source`")
            .string(|effect| Ok(Self::always(effect.into())))
            .map(|map| map.deserialize().map(Self))
            .deserialize(deserializer)
    }
}

/// An effect: changes to attributes, and whatever comes with them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an effect: a table")]
#[must_use]
pub struct EffectDef {
    pub(crate) name: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) duration: DurationDef,
    pub(crate) period: Option<SpanDef>,
    pub(crate) execute_on_application: bool,
    pub(crate) modifiers: Vec<ModifierDef>,
    pub(crate) executions: Vec<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) grants_tags: Vec<String>,
    pub(crate) grants_abilities: Vec<String>,
    pub(crate) blocks_abilities: Vec<String>,
    pub(crate) cancels_abilities: Vec<String>,
    pub(crate) values: IndexMap<String, MagnitudeDef>,
    pub(crate) chance: Option<MagnitudeDef>,
    pub(crate) can_apply: Vec<String>,
    pub(crate) apply_if: ConditionDef,
    pub(crate) active_if: ConditionDef,
    pub(crate) remove_if: ConditionDef,
    pub(crate) immune_to: Vec<EffectQueryDef>,
    pub(crate) removes: Vec<EffectQueryDef>,
    pub(crate) on_apply: Vec<ChainDef>,
    pub(crate) on_expire: Vec<String>,
    pub(crate) on_remove: Vec<String>,
    pub(crate) on_end: Vec<String>,
    pub(crate) sends: Vec<String>,
    pub(crate) cues: Vec<String>,
    pub(crate) ends_with: Option<EndsWith>,
    pub(crate) absorbs: Option<AbsorbsDef>,
    pub(crate) stacking: Option<StackingDef>,
    pub(crate) replicate: Option<Visibility>,
    #[serde(skip)]
    pub(crate) fragments: Fragments,
}

impl EffectDef {
    /// An effect that changes bases once.
    pub fn instant() -> Self {
        Self::default()
    }

    /// An effect that lasts until it is removed. Only such an effect can be granted.
    pub fn infinite() -> Self {
        Self { duration: DurationDef::Infinite, ..Self::default() }
    }

    /// An effect that lasts for some seconds or events, which are worked out as it is applied.
    pub fn timed(duration: impl Into<SpanDef>) -> Self {
        Self { duration: DurationDef::Timed(duration.into()), ..Self::default() }
    }

    /// The name that players see.
    pub fn display_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The text for a tooltip. Braces name a stat, a counter or a roll of the item that grants it.
    pub fn description(self, text: &str) -> Self {
        Self { description: Some(text.into()), ..self }
    }

    /// Executes the modifiers once each period. They then change bases, and do not last.
    pub fn period(self, period: impl Into<SpanDef>) -> Self {
        Self { period: Some(period.into()), ..self }
    }

    /// A periodic effect also executes once as it is applied.
    pub fn execute_on_application(self) -> Self {
        Self { execute_on_application: true, ..self }
    }

    /// Adds a modifier.
    pub fn modifier(mut self, modifier: ModifierDef) -> Self {
        self.modifiers.push(modifier);
        self
    }

    definition_kit::name_lists! {
        /// The game's [`Execution`](crate::Execution)s that run after the modifiers.
        executions(names);
        /// The effect's own tags, by which queries find it.
        tags(tags);
        /// Tags that the target has while the effect is in force.
        grants_tags(tags);
        /// Abilities that the target has while the effect is in force.
        grants_abilities(abilities);
        /// Abilities with these tags cannot start while the effect is in force.
        blocks_abilities(tags);
        /// Each application cancels the running abilities with these tags.
        cancels_abilities(tags);
        /// The game's [`Requirement`](crate::Requirement)s, which must all allow it to be applied.
        can_apply(names);
        /// Effects that follow when its time runs out.
        on_expire(effects);
        /// Effects that follow any other end.
        on_remove(effects);
        /// Effects that follow either end.
        on_end(effects);
        /// Gameplay events for its target, as it executes or, if it never does, as it is applied.
        sends(tags);
        /// Tags for the game to show or play as the effect executes, comes and goes.
        cues(tags);
    }

    /// How likely it is to be applied, from 0 to 1.
    pub fn chance(self, chance: impl Into<MagnitudeDef>) -> Self {
        Self { chance: Some(chance.into()), ..self }
    }

    /// Adds a caller value that is worked out once for each application, unless the caller gives it.
    pub fn value(mut self, name: &str, value: impl Into<MagnitudeDef>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    /// It is removed when its cause ends.
    pub fn ends_with(self, cause: EndsWith) -> Self {
        Self { ends_with: Some(cause), ..self }
    }

    /// Gives it a pool that takes damage whose tags pass, before the shield does.
    pub fn absorbs(self, amount: impl Into<MagnitudeDef>, tags: TagQueryDef) -> Self {
        Self { absorbs: Some(AbsorbsDef { amount: amount.into(), tags }), ..self }
    }

    /// It is applied only if this holds.
    pub fn apply_if(self, condition: impl Into<ConditionDef>) -> Self {
        Self { apply_if: condition.into(), ..self }
    }

    /// It is suppressed while this does not hold.
    pub fn active_if(self, condition: impl Into<ConditionDef>) -> Self {
        Self { active_if: condition.into(), ..self }
    }

    /// It is removed, or is not applied, when this holds.
    pub fn remove_if(self, condition: impl Into<ConditionDef>) -> Self {
        Self { remove_if: condition.into(), ..self }
    }

    /// While in force it refuses new effects that match, and suppresses granted ones.
    pub fn immune_to(mut self, query: EffectQueryDef) -> Self {
        self.immune_to.push(query);
        self
    }

    /// Each application removes the applied effects that match.
    pub fn removes(mut self, query: EffectQueryDef) -> Self {
        self.removes.push(query);
        self
    }

    /// Effects that each application sets off.
    pub fn on_apply(mut self, effects: impl IntoIterator<Item: Into<String>>) -> Self {
        self.on_apply.extend(strings(effects).map(ChainDef::always));
        self
    }

    /// An effect that an application sets off if its source's tags pass.
    pub fn on_apply_if_source(mut self, effect: &str, if_source: TagQueryDef) -> Self {
        self.on_apply.push(ChainDef(ChainTable { if_source, ..ChainDef::always(effect.into()).0 }));
        self
    }

    /// An effect that an application sets off if a condition holds.
    pub fn on_apply_if(mut self, effect: &str, condition: impl Into<ConditionDef>) -> Self {
        let only_if = condition.into();
        self.on_apply.push(ChainDef(ChainTable { only_if, ..ChainDef::always(effect.into()).0 }));
        self
    }

    /// Makes applications one instance with several stacks.
    pub fn stacking(self, stacking: StackingDef) -> Self {
        Self { stacking: Some(stacking), ..self }
    }

    /// Hides it, its tags and its cues from all but the actor's owners, or from all clients.
    pub fn replicate(self, visibility: Visibility) -> Self {
        Self { replicate: Some(visibility), ..self }
    }

    definition_kit::fragment_methods!();
}
