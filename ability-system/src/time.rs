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
    // The bits of any other number, NaN too, are no less than those of infinity.
    ((seconds + 0.0).to_bits() < f64::INFINITY.to_bits()).then(|| {
        // This is `round`, which on many processors is a call into the C library.
        let micros = (seconds * 1e6).min(1e16);
        let whole = micros as i64;
        let rounded = whole as u64 + u64::from(micros - whole as f64 >= 0.5);
        (rounded * 1_000).min(END_OF_TIME)
    })
}

/// A period is added up many times, so it is finer than other times, and is never rounded up. Sixty
/// periods of 1/60 then fit in a second.
pub(crate) fn period_from_seconds(seconds: f64) -> Option<Nanos> {
    let (rounded, exact) = (from_seconds(seconds)?, seconds * 1e9);
    let is_whole_micros = (rounded as f64 - exact).abs() <= exact * 4.0 * f64::EPSILON;
    Some(if is_whole_micros { rounded } else { (exact as Nanos).min(END_OF_TIME) })
}

/// Gives a duration back what rounding to microseconds has taken, if its last period needs that.
pub(crate) fn cover_last_period(duration: Nanos, period: Nanos) -> Nanos {
    duration.max((duration + 500) / period * period).min(END_OF_TIME)
}

pub(crate) fn from_duration(duration: Duration) -> Nanos {
    duration.as_nanos().min(END_OF_TIME.into()) as Nanos
}

/// How long something will last. Any time is less than any number of events, and that is less than
/// `Infinite`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Remaining {
    /// It ends after this long.
    Finite(Duration),
    /// It ends after this many of the gameplay events that it counts.
    Events(u64),
    /// It lasts until something ends it.
    Infinite,
}

impl Remaining {
    /// What part of a whole length this is, from 0 to 1. With no known end it is 1.
    pub fn fraction_of(self, whole: Self) -> f64 {
        let fraction = match (self, whole) {
            (Self::Finite(left), Self::Finite(whole)) => left.div_duration_f64(whole),
            (Self::Events(left), Self::Events(whole)) => left as f64 / whole as f64,
            _ => 1.0,
        };
        // This also turns 0 of 0 into 1.
        fraction.min(1.0)
    }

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

    #[test]
    fn a_whole_number_of_periods_fits_its_duration() {
        for per_second in 1..=1000 {
            for periods in [1, 2, 3, 7, 60, 1000, 36_000] {
                let seconds = 1.0 / f64::from(per_second);
                let period = period_from_seconds(seconds).unwrap();
                let duration = from_seconds(seconds * periods as f64).unwrap();
                assert_eq!(cover_last_period(duration, period) / period, periods, "1/{per_second}");
            }
        }
    }
}
