//! How applications of one effect pile up.

use serde::{Deserialize, Serialize};

use super::strings;

/// Which applications share a stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StackBy {
    /// All on one target.
    #[default]
    Target,
    /// Those from one source.
    Source,
    /// None do. Each is an instance with its own clock, and only the strongest are in force.
    Strongest,
}

/// What a new stack does to the time left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DurationPolicy {
    /// The time starts again, unless more than that is left.
    #[default]
    Refresh,
    /// It runs on.
    Keep,
    /// The new duration is added.
    Extend,
}

/// What a new stack does to the wait for the next period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PeriodPolicy {
    /// It starts again.
    Reset,
    /// It runs on.
    #[default]
    Keep,
}

/// What happens when the time is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ExpirationPolicy {
    /// The effect ends.
    #[default]
    Clear,
    /// One stack goes, and the duration starts again.
    RemoveOne,
    /// The duration starts again.
    Refresh,
}

/// Makes applications of an effect one instance with several stacks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { limit = 3 }")]
#[must_use]
pub struct StackingDef {
    pub(crate) by: StackBy,
    pub(crate) limit: Option<u32>,
    pub(crate) duration: Option<DurationPolicy>,
    pub(crate) period: Option<PeriodPolicy>,
    pub(crate) expiration: Option<ExpirationPolicy>,
    pub(crate) overflow: Option<Vec<String>>,
    pub(crate) deny_overflow: Option<bool>,
    pub(crate) clear_on_overflow: Option<bool>,
}

impl StackingDef {
    /// Stacks by target, without limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which applications share a stack.
    pub fn by(self, by: StackBy) -> Self {
        Self { by, ..self }
    }

    /// The most stacks, or the most grants in force; 0 is no limit. With
    /// [`StackBy::Strongest`] it is the most instances in force, and 1 by default.
    pub fn limit(self, limit: u32) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// What a new stack does to the time left.
    pub fn duration(self, duration: DurationPolicy) -> Self {
        Self { duration: Some(duration), ..self }
    }

    /// What a new stack does to the wait for the next period.
    pub fn period(self, period: PeriodPolicy) -> Self {
        Self { period: Some(period), ..self }
    }

    /// What happens when the time is up.
    pub fn expiration(self, expiration: ExpirationPolicy) -> Self {
        Self { expiration: Some(expiration), ..self }
    }

    /// Effects that an application to a full stack sets off.
    pub fn overflow(mut self, effects: impl IntoIterator<Item: Into<String>>) -> Self {
        self.overflow.get_or_insert_default().extend(strings(effects));
        self
    }

    /// Refuses an application to a full stack.
    pub fn deny_overflow(self) -> Self {
        Self { deny_overflow: Some(true), ..self }
    }

    /// Refuses an application to a full stack, and removes the stack.
    pub fn clear_on_overflow(self) -> Self {
        Self { clear_on_overflow: Some(true), ..self }
    }
}
