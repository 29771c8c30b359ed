//! Modifiers, as written.

use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Serialize};

use super::MagnitudeDef;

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
    pub(crate) bonus_type: Option<String>,
    #[serde(rename = "for")]
    pub(crate) for_tags: Option<TagQueryDef>,
}

impl ModifierDef {
    /// A modifier in channel 0.
    pub fn new(attribute: &str, op: Op, value: impl Into<MagnitudeDef>) -> Self {
        Self {
            attribute: attribute.into(),
            op,
            value: value.into(),
            channel: 0,
            priority: 0,
            bonus_type: None,
            for_tags: None,
        }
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

    /// Among modifiers that add and have this type, only the best bonus and the worst penalty count.
    pub fn bonus_type(self, name: &str) -> Self {
        Self { bonus_type: Some(name.into()), ..self }
    }

    /// It counts only in a read that brings tags which pass. A pack spells this `for`.
    pub fn for_tags(self, query: TagQueryDef) -> Self {
        Self { for_tags: Some(query), ..self }
    }
}
