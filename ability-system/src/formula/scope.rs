//! What a formula may read, by where it is written.

use super::FormulaScope;
use crate::definition::Timing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Effect(Timing),
    /// An ability's `activate_if`.
    Activation,
    /// An attribute's `follows`.
    Attributes,
    Host(&'static FormulaScope),
}

impl Scope {
    /// The words that begin a read.
    pub(super) fn words(self) -> &'static [&'static str] {
        match self {
            Self::Effect(_) => &[
                "level", "source", "target", "caller", "item", "rand", "base", "up_to", "curve",
                "tagged",
            ],
            Self::Activation => {
                &["level", "source", "target", "caller", "item", "base", "up_to", "curve"]
            }
            Self::Attributes => &["target", "base", "up_to", "curve"],
            Self::Host(scope) => scope.words,
        }
    }

    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Effect(_) => "it can read `level`, `source.X`, `target.X` and `caller.X`",
            Self::Activation => "it cannot roll, and can read `level`, `target.X` and `caller.X`",
            Self::Attributes => "it can read only the actor's own attributes, as `target.X`",
            Self::Host(scope) => scope.help,
        }
    }
}
