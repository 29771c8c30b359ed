//! What a load had to adjust.

use std::collections::BTreeMap;
use std::fmt;

/// Why something in a save was left out, or is not as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AdjustmentKind {
    /// A name was followed to its new one. Nothing is lost.
    Redirected,
    /// The pile stays where it is, inert, and works again when its definition returns.
    UnknownItem,
    /// The container's piles stay in it as inert overflow.
    UnknownLayout,
    /// The pile stays in its container as inert overflow.
    MissingSlot,
    /// The effect is left out.
    UnknownEffect,
    /// The ability is left out.
    UnknownAbility,
    /// The base, or the value that an effect had captured, is left out.
    UnknownAttribute,
    /// The set is left out.
    UnknownAttributeSet,
    /// The live actor lacks the set, and the save's filter does not add missing sets.
    MissingAttributeSet,
    /// The effect is left out, because bringing it back would execute it.
    BecameInstant,
    /// The effect has today's duration in place of its own.
    DurationChanged,
    /// The effect has fewer stacks, as today's stacking allows.
    StacksReduced,
    /// A running ability has ended, because nothing gives it any more or it is now instant.
    RunEnded,
    /// The variable is left out.
    VariableChangedType,
    /// An impossible value, such as NaN or a malformed tag, is left out, along with what holds it.
    ImpossibleValue,
}

impl fmt::Display for AdjustmentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Redirected => "renamed",
            Self::UnknownItem => "unknown item, kept inert",
            Self::UnknownLayout => "unknown container layout, its piles kept inert",
            Self::MissingSlot => "slot is gone, its pile kept inert",
            Self::UnknownEffect => "unknown effect, left out",
            Self::UnknownAbility => "unknown ability, left out",
            Self::UnknownAttribute => "unknown attribute, left out",
            Self::UnknownAttributeSet => "unknown attribute set, left out",
            Self::MissingAttributeSet => "attribute set that the actor lacks, left out",
            Self::BecameInstant => "effect became instant, left out",
            Self::DurationChanged => "effect takes today's duration",
            Self::StacksReduced => "effect has fewer stacks",
            Self::RunEnded => "ability no longer runs",
            Self::VariableChangedType => "variable changed type, left out",
            Self::ImpossibleValue => "impossible value, left out",
        })
    }
}

/// One line of a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adjustment<'a> {
    /// What happened.
    pub kind: AdjustmentKind,
    /// To what.
    pub name: &'a str,
    /// How many times.
    pub count: usize,
}

/// Everything in a save that had to be adjusted to today's content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report(BTreeMap<(AdjustmentKind, Box<str>), usize>);

impl Report {
    /// Whether everything came back as it was.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The adjustments, by kind and then by name.
    pub fn iter(&self) -> impl Iterator<Item = Adjustment<'_>> {
        self.0.iter().map(|((kind, name), &count)| Adjustment { kind: *kind, name, count })
    }

    pub(super) fn note(&mut self, kind: AdjustmentKind, name: &str) {
        *self.0.entry((kind, name.into())).or_default() += 1;
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter()
            .try_for_each(|line| writeln!(f, "{}: `{}` ({})", line.kind, line.name, line.count))
    }
}
