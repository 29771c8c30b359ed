//! Durations, periods and cooldowns, as written.

use gameplay_tags::TagQueryDef;
use serde::{Deserialize, Deserializer, Serialize};

use super::magnitude::MagnitudeTable;
use super::{MagnitudeDef, Side, number_or};

/// A duration, a period or a cooldown. A magnitude is one in seconds, and an [`EventClockDef`] one
/// in gameplay events.
#[derive(Clone, Debug, Serialize)]
pub struct SpanDef(pub(crate) SpanForm);

#[derive(Clone, Debug, Serialize)]
pub(crate) enum SpanForm {
    Seconds(MagnitudeDef),
    Events(EventClockDef),
}

impl<M: Into<MagnitudeDef>> From<M> for SpanDef {
    fn from(seconds: M) -> Self {
        Self(SpanForm::Seconds(seconds.into()))
    }
}

impl From<EventClockDef> for SpanDef {
    fn from(clock: EventClockDef) -> Self {
        Self(SpanForm::Events(clock))
    }
}

impl<'de> Deserialize<'de> for SpanDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_or(Self::from)
            .expecting("a magnitude in seconds, or { event = \"Tag\" }")
            .string(|formula| Ok(formula.into()))
            .map(|map| map.deserialize::<MagnitudeTable>()?.span())
            .deserialize(deserializer)
    }
}

/// A clock that counts gameplay events, such as turns, rests or hits, in place of seconds.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct EventClockDef {
    pub(crate) event: String,
    pub(crate) count: MagnitudeDef,
    pub(crate) of: Side,
    pub(crate) only_if: TagQueryDef,
}

impl EventClockDef {
    /// It runs out at the next event that is sent to the target with this tag, or one below it.
    pub fn new(event: &str) -> Self {
        Self { event: event.into(), count: 1.into(), of: Side::Target, only_if: TagQueryDef::new() }
    }

    /// How many events it takes. This is rounded down, and fixed as the effect is applied.
    pub fn count(self, count: impl Into<MagnitudeDef>) -> Self {
        Self { count: count.into(), ..self }
    }

    /// It counts the events of the effect's source, for as long as that exists.
    pub fn of_source(self) -> Self {
        Self { of: Side::Source, ..self }
    }

    /// It counts only the events whose further tags pass. A pack spells this `if`.
    pub fn only_if(self, only_if: TagQueryDef) -> Self {
        Self { only_if, ..self }
    }
}
