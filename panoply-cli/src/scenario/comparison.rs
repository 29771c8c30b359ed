//! The signs with which `expect` and `until` compare.

use std::fmt;

use super::answer::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub(super) const ALL: [Self; 6] =
        [Self::Equal, Self::Unequal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    /// `None` if it asks for an order that the two do not have.
    pub(super) fn holds(self, found: &Answer, value: &str) -> Option<bool> {
        Some(match self {
            Self::Equal => found.matches(value),
            Self::Unequal => !found.matches(value),
            Self::Less => found.order(value)?.is_lt(),
            Self::AtMost => found.order(value)?.is_le(),
            Self::Greater => found.order(value)?.is_gt(),
            Self::AtLeast => found.order(value)?.is_ge(),
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.sign())
    }
}
