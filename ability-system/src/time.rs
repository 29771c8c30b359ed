//! Game time, as an integer.

use std::time::Duration;

/// Nanoseconds: an instant since the system began, or a span.
pub(crate) type Nanos = u64;

/// The shortest period, effect duration and wait. It bounds the work in a tick.
pub(crate) const SHORTEST: Nanos = 1_000_000;

/// The clock stops short of this, about 292 years, so a saturated deadline is never reached.
pub(crate) const END_OF_TIME: Nanos = Nanos::MAX / 2;

/// Seconds as content gives them, rounded to microseconds. `None` if negative or not finite.
#[inline]
pub(crate) fn from_seconds(seconds: f64) -> Option<Nanos> {
    (0.0..f64::INFINITY).contains(&seconds).then(|| {
        // This is `round`, which on many processors is a call into the C library.
        let micros = (seconds * 1e6).min(1e16);
        let whole = micros as i64;
        let rounded = whole as u64 + u64::from(micros - whole as f64 >= 0.5);
        (rounded * 1_000).min(END_OF_TIME)
    })
}

pub(crate) fn from_duration(duration: Duration) -> Nanos {
    duration.as_nanos().min(END_OF_TIME.into()) as Nanos
}

/// How long something will last: there can be no third case.
/// Any finite time is less than `Infinite`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remaining {
    /// It ends after this long.
    Finite(Duration),
    /// It lasts until something ends it.
    Infinite,
}

impl Remaining {
    pub(crate) fn until(deadline: Option<Nanos>, now: Nanos) -> Self {
        deadline
            .map_or(Self::Infinite, |at| Self::Finite(Duration::from_nanos(at.saturating_sub(now))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_round_to_the_nearest_microsecond_and_stop_at_the_end_of_time() {
        let cases = [
            (-0.0, 0),
            (0.4999e-6, 0),
            (0.5e-6, 1_000),
            (0.1, 100_000_000),
            (2.0000025001, 2_000_003_000),
        ];
        for (seconds, nanos) in
            cases.into_iter().chain([(1e10, END_OF_TIME), (f64::MAX, END_OF_TIME)])
        {
            assert_eq!(from_seconds(seconds), Some(nanos), "{seconds}");
        }
        assert_eq!([-1e-9, f64::NAN, f64::INFINITY].map(from_seconds), [None; 3]);
    }
}
