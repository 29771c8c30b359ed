//! What a load had to adjust.

use std::collections::BTreeMap;
use std::fmt;

use gameplay_tags::__private::printable;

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
    /// Today's rules would not let a pile of this item in where it lies. It stays, and still grants.
    PileBreaksRules,
    /// A pile has gained a counter that an update added to its definition. The name is
    /// `item.Counter`.
    CounterAdded,
    /// A pile from a save of format 1 lacks a counter of its definition, and stays without it.
    CounterMissing,
    /// The affix stays on its pile, inert, and works again when its definition returns.
    UnknownAffix,
    /// The pile keeps the name of its rarity.
    UnknownRarity,
    /// A roll is outside today's range, and stays as it is. The name is `affix.Roll`.
    RollOutOfRange,
    /// An update has given the affix a further roll, which takes its lowest value. The name is
    /// `affix.Roll`.
    RollAdded,
    /// The effect is left out.
    UnknownEffect,
    /// A learned ability is kept, inert, and works again when its definition returns. Any other
    /// spec or run of it is left out.
    UnknownAbility,
    /// The base is kept, inert, until its attribute returns. What an effect had captured of it is
    /// left out.
    UnknownAttribute,
    /// The actor keeps the set, inert, until its definition returns.
    UnknownAttributeSet,
    /// The live actor lacks the set, and the save's filter does not add missing sets.
    MissingAttributeSet,
    /// The effect is left out, because bringing it back would execute it.
    BecameInstant,
    /// The effect has today's duration in place of its own.
    DurationChanged,
    /// The effect has fewer stacks, as today's stacking allows.
    StacksReduced,
    /// A running ability has ended, because nothing gives it any more, it is now instant, or its
    /// actor is dead.
    RunEnded,
    /// The actor keeps the name of its archetype, and gains nothing from it until it returns.
    UnknownArchetype,
    /// The actor's archetype has gained this set, base, tag, effect, ability or container, and so
    /// has the actor.
    Gained,
    /// The save did not know this ability with `activate_on_grant`, so it has had its try.
    NewPassive,
    /// The effect or the run had more time left than today's duration, and has that now.
    TimeCut,
    /// The effect's source is not here, and the save lacks its values, so they read as 0.
    UnknownSource,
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
            Self::PileBreaksRules => "pile that today's rules would refuse, kept",
            Self::CounterAdded => "counter added",
            Self::CounterMissing => "counter that the pile lacks, not added",
            Self::UnknownAffix => "unknown affix, kept inert",
            Self::UnknownRarity => "unknown rarity, kept by name",
            Self::RollOutOfRange => "roll outside today's range, kept",
            Self::RollAdded => "roll added, at its lowest",
            Self::UnknownEffect => "unknown effect, left out",
            Self::UnknownAbility => "unknown ability, kept inert",
            Self::UnknownAttribute => "unknown attribute, kept inert",
            Self::UnknownAttributeSet => "unknown attribute set, kept inert",
            Self::MissingAttributeSet => "attribute set that the actor lacks, left out",
            Self::BecameInstant => "effect became instant, left out",
            Self::DurationChanged => "effect takes today's duration",
            Self::StacksReduced => "effect has fewer stacks",
            Self::RunEnded => "ability no longer runs",
            Self::UnknownArchetype => "unknown archetype, kept by name",
            Self::Gained => "gained from the archetype",
            Self::NewPassive => "new passive, tried once",
            Self::TimeCut => "time left cut to today's duration",
            Self::UnknownSource => "effect's source is gone, and reads as 0",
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
        self.iter().try_for_each(|line| {
            writeln!(f, "{}: `{}` ({})", line.kind, printable(line.name), line.count)
        })
    }
}
