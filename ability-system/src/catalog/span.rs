//! Durations, periods and cooldowns, compiled.

use definition_kit::Checker;
use gameplay_tags::{Tag, TagQuery};

use super::builder::Code;
use super::{Magnitude, Tables, magnitude};
use crate::SpanDef;
use crate::definition::{Side, SpanForm};
use crate::formula::floor;
use crate::time::{self, Nanos, SHORTEST};

#[derive(Debug)]
pub(crate) enum Span {
    Seconds(Magnitude),
    Events(Box<EventClock>),
}

#[derive(Debug)]
pub(crate) struct EventClock {
    pub(crate) event: Tag,
    count: Magnitude,
    pub(crate) of: Side,
    pub(crate) only_if: TagQuery,
}

impl Span {
    /// How many seconds or events it is.
    #[inline]
    pub(crate) fn magnitude(&self) -> &Magnitude {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Events(clock) => &clock.count,
        }
    }

    pub(crate) fn event_clock(&self) -> Option<&EventClock> {
        if let Self::Events(clock) = self { Some(clock) } else { None }
    }

    /// The nanoseconds or the events of a duration whose magnitude works out to `value`. `None` if
    /// that is under 1 ms or one event. `period` is that of the same effect, if it is in seconds.
    #[inline(always)]
    pub(crate) fn as_duration(&self, value: f64, period: Option<Nanos>) -> Option<u64> {
        let Self::Seconds(_) = self else { return events(value) };
        let duration = time::from_seconds(value).filter(|&duration| duration >= SHORTEST)?;
        Some(period.map_or(duration, |period| time::cover_last_period(duration, period)))
    }

    /// The same for a period.
    pub(crate) fn as_period(&self, value: f64) -> Option<u64> {
        let Self::Seconds(_) = self else { return events(value) };
        time::period_from_seconds(value).filter(|&period| period >= SHORTEST)
    }

    /// The length of a period that is a plain number.
    pub(crate) fn plain_period(&self) -> Option<u64> {
        self.as_period(self.magnitude().constant()?)
    }
}

fn events(count: f64) -> Option<u64> {
    Some(floor(count)).filter(|count| (1.0..f64::INFINITY).contains(count)).map(|it| it as u64)
}

pub(super) fn compile(checker: &mut Checker, tables: &Tables, code: &Code, def: &SpanDef) -> Span {
    let clock = match &def.0 {
        SpanForm::Seconds(seconds) => {
            return Span::Seconds(magnitude::compile(checker, tables, code, seconds));
        }
        SpanForm::Events(clock) => clock,
    };
    let count = checker.at("count", |c| magnitude::compile(c, tables, code, &clock.count));
    let only_if = checker.query("if", &clock.only_if);
    match checker.at("event", |checker| checker.tag(&clock.event)) {
        Some(event) => Span::Events(Box::new(EventClock { event, count, of: clock.of, only_if })),
        None => Span::Seconds(Magnitude::Constant(1.0)),
    }
}
