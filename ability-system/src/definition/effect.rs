//! Effects, as written.

use definition_kit::Fragments;
use gameplay_tags::__private::same_name;
use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::magnitude::MagnitudeTable;
use super::{EffectQueryDef, MagnitudeDef, StackingDef, number_or, strings};

/// What a modifier does. Within a channel they work in the order listed here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Op {
    /// Adds, before any multiplier.
    #[default]
    AddBase,
    /// Multiplies. Several pool their percentages: 1.5 and 1.5 give 2.
    MultiplyAdditive,
    /// Divides. Several pool as multipliers do.
    DivideAdditive,
    /// Multiplies. Several multiply each other: 1.5 and 1.5 give 2.25.
    MultiplyCompound,
    /// Adds, after every multiplier.
    AddFinal,
    /// Replaces the value. The highest priority wins, then the lowest value.
    Override,
    /// Raises the value to at least this.
    AtLeast,
    /// Lowers the value to at most this.
    AtMost,
}

impl Op {
    /// The op as a pack spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::AddBase => "add_base",
            Self::MultiplyAdditive => "multiply_additive",
            Self::DivideAdditive => "divide_additive",
            Self::MultiplyCompound => "multiply_compound",
            Self::AddFinal => "add_final",
            Self::Override => "override",
            Self::AtLeast => "at_least",
            Self::AtMost => "at_most",
        }
    }
}

/// One change that an effect makes to an attribute.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a modifier: a table with `attribute` and `value`")]
#[must_use]
pub struct ModifierDef {
    pub(crate) attribute: String,
    #[serde(default)]
    pub(crate) op: Op,
    pub(crate) value: MagnitudeDef,
    #[serde(default)]
    pub(crate) channel: u8,
    #[serde(default)]
    pub(crate) priority: i32,
}

impl ModifierDef {
    /// A modifier in channel 0.
    pub fn new(attribute: &str, op: Op, value: impl Into<MagnitudeDef>) -> Self {
        Self { attribute: attribute.into(), op, value: value.into(), channel: 0, priority: 0 }
    }

    /// An [`Op::AddBase`] modifier.
    pub fn add(attribute: &str, value: impl Into<MagnitudeDef>) -> Self {
        Self::new(attribute, Op::AddBase, value)
    }

    /// From 0 to 9. Each channel starts from the result of those before it.
    pub fn channel(self, channel: u8) -> Self {
        Self { channel, ..self }
    }

    /// Decides between overrides in one channel.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) enum DurationDef {
    #[default]
    Instant,
    Infinite,
    Seconds(MagnitudeDef),
}

impl<'de> Deserialize<'de> for DurationDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(|seconds| Self::Seconds(seconds.into()))
            .expecting("\"instant\", \"infinite\", or a magnitude in seconds")
            .string(|text| {
                Ok(match text {
                    _ if same_name(text, "instant") => Self::Instant,
                    _ if same_name(text, "infinite") => Self::Infinite,
                    formula => Self::Seconds(formula.into()),
                })
            })
            .map(|map| map.deserialize::<MagnitudeTable>()?.magnitude().map(Self::Seconds))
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
}

impl ChainDef {
    fn always(effect: String) -> Self {
        Self(ChainTable { effect, if_source: TagQueryDef::new() })
    }
}

impl<'de> Deserialize<'de> for ChainDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("an effect's name, or a table with `effect` and `if_source`")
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
    pub(crate) duration: DurationDef,
    pub(crate) period: Option<f64>,
    pub(crate) execute_on_application: bool,
    pub(crate) modifiers: Vec<ModifierDef>,
    pub(crate) executions: Vec<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) grants_tags: Vec<String>,
    pub(crate) grants_abilities: Vec<String>,
    pub(crate) blocks_abilities: Vec<String>,
    pub(crate) cancels_abilities: Vec<String>,
    pub(crate) chance: Option<f64>,
    pub(crate) can_apply: Vec<String>,
    pub(crate) apply_if: TagQueryDef,
    pub(crate) active_if: TagQueryDef,
    pub(crate) remove_if: TagQueryDef,
    pub(crate) immune_to: Vec<EffectQueryDef>,
    pub(crate) removes: Vec<EffectQueryDef>,
    pub(crate) on_apply: Vec<ChainDef>,
    pub(crate) on_expire: Vec<String>,
    pub(crate) on_remove: Vec<String>,
    pub(crate) on_end: Vec<String>,
    pub(crate) cues: Vec<String>,
    pub(crate) stacking: Option<StackingDef>,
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

    /// An effect that lasts for a time, which is worked out as it is applied.
    pub fn timed(seconds: impl Into<MagnitudeDef>) -> Self {
        Self { duration: DurationDef::Seconds(seconds.into()), ..Self::default() }
    }

    /// The name that players see.
    pub fn display_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Executes the modifiers once each period. They then change bases, and do not last.
    pub fn period(self, seconds: f64) -> Self {
        Self { period: Some(seconds), ..self }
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
        /// Tags for the game to show or play as the effect executes, comes and goes.
        cues(tags);
    }

    /// How likely it is to be applied, from 0 to 1.
    pub fn chance(self, chance: f64) -> Self {
        Self { chance: Some(chance), ..self }
    }

    /// It is applied only if the target's tags pass.
    pub fn apply_if(self, apply_if: TagQueryDef) -> Self {
        Self { apply_if, ..self }
    }

    /// It is suppressed while the target's tags fail.
    pub fn active_if(self, active_if: TagQueryDef) -> Self {
        Self { active_if, ..self }
    }

    /// It is removed, or is not applied, when the target's tags pass.
    pub fn remove_if(self, remove_if: TagQueryDef) -> Self {
        Self { remove_if, ..self }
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
        self.on_apply.push(ChainDef(ChainTable { effect: effect.into(), if_source }));
        self
    }

    /// Makes applications one instance with several stacks.
    pub fn stacking(self, stacking: StackingDef) -> Self {
        Self { stacking: Some(stacking), ..self }
    }

    definition_kit::fragment_methods!();
}
