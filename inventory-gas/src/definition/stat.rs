//! Modifiers of an item's stats, as written.

use ability_system::Op;
use serde::{Deserialize, Serialize};

use super::AmountDef;

/// One change that an affix makes to a stat of its item, or a pile to a stat of its host.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a modifier: a table with `stat` and `value`")]
#[must_use]
pub struct StatModifierDef {
    pub(crate) stat: String,
    #[serde(default)]
    pub(crate) op: Op,
    pub(crate) value: AmountDef,
    #[serde(default)]
    pub(crate) channel: u8,
    #[serde(default)]
    pub(crate) priority: i32,
}

impl StatModifierDef {
    /// A modifier in channel 0.
    pub fn new(stat: &str, op: Op, value: impl Into<AmountDef>) -> Self {
        Self { stat: stat.into(), op, value: value.into(), channel: 0, priority: 0 }
    }

    /// An [`Op::AddBase`] modifier.
    pub fn add(stat: &str, value: impl Into<AmountDef>) -> Self {
        Self::new(stat, Op::AddBase, value)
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
