//! Ranges of whole numbers, as they are written.

use std::fmt;
use std::ops::RangeInclusive;

use definition_kit::__private::Advise;
use definition_kit::{Checker, Random};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

/// Whole numbers from one to another, with both ends. A pack writes `[3, 9]`, or `5` for one
/// number. In Rust, `3..=9` and `5` convert into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct WholeRange {
    low: i64,
    high: i64,
}

impl WholeRange {
    /// The lowest number.
    pub fn low(self) -> i64 {
        self.low
    }

    /// The highest number.
    pub fn high(self) -> i64 {
        self.high
    }

    /// Whether it has a number.
    #[inline]
    pub fn contains(self, number: i64) -> bool {
        (self.low..=self.high).contains(&number)
    }
}

/// Ranges in other definitions.
#[easy_ext::ext(UseRange)]
pub impl WholeRange {
    /// Every number.
    const ALL: Self = Self { low: i64::MIN, high: i64::MAX };

    /// The range under `key`, which must rise and lie within `limits`. Any other is an error, and
    /// gives a range that does.
    fn checked(self, checker: &mut Checker, key: &str, limits: RangeInclusive<i64>) -> Self {
        let (Self { low, high }, (least, most)) = (self, limits.into_inner());
        if low > high {
            (checker
                .error_at(key, format!("the range of `{key}` goes down, from {low} to {high}")))
            .advise(format!("write the lowest first: [{high}, {low}]"));
        } else if low < least || high > most {
            checker.error_at(key, format!("`{key}` is {self}, and must be from {least} to {most}"));
        } else {
            return self;
        }
        0.clamp(least, most).into()
    }

    /// One of its numbers, each as likely.
    fn draw(self, random: &mut Random) -> i64 {
        random.between(self.low, self.high)
    }
}

impl From<i64> for WholeRange {
    fn from(number: i64) -> Self {
        Self { low: number, high: number }
    }
}

impl From<RangeInclusive<i64>> for WholeRange {
    fn from(range: RangeInclusive<i64>) -> Self {
        Self { low: *range.start(), high: *range.end() }
    }
}

impl fmt::Display for WholeRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { low, high } = self;
        if low == high { write!(f, "{low}") } else { write!(f, "[{low}, {high}]") }
    }
}

impl<'de> Deserialize<'de> for WholeRange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        type Error = serde_untagged::de::Error;
        let fraction = |number| Error::custom(format!("{number} is not a whole number"));
        UntaggedEnumVisitor::new()
            .expecting("a whole number, or a range such as [3, 9]")
            .i64(|number| Ok(number.into()))
            .f64(|number| match number as i64 {
                whole if whole as f64 == number => Ok(whole.into()),
                _ => Err(fraction(number)),
            })
            .seq(|list| match list.deserialize::<Vec<i64>>()?[..] {
                [low, high] => Ok(Self { low, high }),
                _ => Err(Error::custom("a range has two numbers, its lowest and its highest")),
            })
            .deserialize(deserializer)
    }
}
