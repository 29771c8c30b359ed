//! One lasting modifier on one attribute.

use std::cmp::Ordering;
use std::num::NonZeroU32;

use crate::Op;
use crate::id::Serial;

/// A lasting modifier with its value worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) class: Class,
    /// Skipped unless finite.
    pub(crate) value: f64,
    /// A whole number, kept as folding needs it.
    pub(crate) stacks: f64,
    pub(crate) origin: Origin,
    pub(crate) bonus_type: Option<NonZeroU32>,
    pub(crate) following: Following,
}

/// How the value of an entry follows other attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Following {
    Nothing,
    /// By this one of the catalog's formulas, which reads only its own actor's attributes.
    Actor(u32),
    /// By a magnitude that also needs its effect, which is likely to be in this place.
    Effect(u8),
}

impl Entry {
    /// One that adds to the base in the first channel.
    pub(crate) fn adding(value: f64, origin: Origin) -> Self {
        let (class, following) = (Class::PLAIN, Following::Nothing);
        Self { class, value, stacks: 1.0, origin, bonus_type: None, following }
    }

    #[inline(always)]
    pub(super) fn total(&self) -> f64 {
        self.value * self.stacks
    }

    /// Whether it is folded before another. Mostly two values of one class decide.
    #[inline(always)]
    pub(super) fn comes_before(&self, other: &Self) -> bool {
        match self.value.partial_cmp(&other.value) {
            Some(Ordering::Less) if self.class == other.class => true,
            Some(Ordering::Greater) if self.class == other.class => false,
            _ => self.order(other).is_lt(),
        }
    }

    /// The order of folding. Entries that differ only in origin fold alike in either order.
    #[inline]
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        (self.class.cmp(&other.class))
            .then_with(|| self.value.total_cmp(&other.value))
            .then_with(|| self.stacks.total_cmp(&other.stacks))
            .then_with(|| self.origin.cmp(&other.origin))
    }
}

/// A channel, an op and a priority, as one number that sorts by the first two and then by falling
/// priority. So the winning override comes first among its kind. Typed bonuses have a priority that puts
/// them last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Class(u64);

impl Class {
    /// The lowest that a modifier can have: it adds to the base in the first channel, and has no type.
    pub(super) const PLAIN: Self = Self::new(0, Op::AddBase, 0);

    pub(crate) const fn new(channel: u8, op: Op, priority: i32) -> Self {
        let falling = i32::MAX.abs_diff(priority);
        Self((channel as u64) << 40 | (op as u64) << 32 | falling as u64)
    }

    #[inline(always)]
    pub(super) fn channel(self) -> u8 {
        (self.0 >> 40) as u8
    }

    #[inline(always)]
    pub(super) fn op(self) -> Op {
        use Op::*;
        const OPS: [Op; 8] = [
            AddBase,
            MultiplyAdditive,
            DivideAdditive,
            MultiplyCompound,
            AddFinal,
            Override,
            AtLeast,
            AtMost,
        ];
        OPS[(self.0 >> 32) as usize % OPS.len()]
    }

    pub(super) fn priority(self) -> i32 {
        i32::MAX.wrapping_sub_unsigned(self.0 as u32)
    }

    /// Whether both have the same channel and the same op.
    #[inline(always)]
    pub(super) fn folds_with(self, other: Self) -> bool {
        self.0 >> 32 == other.0 >> 32
    }
}

/// What has put an entry there. It is two plain numbers, since every removal searches a list for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(4))]
pub(crate) struct Origin {
    number: u64,
    part: u32,
}

/// An [`Origin`], to match on.
pub(super) enum OriginKind {
    /// An active effect, and which of its modifiers.
    Effect(Serial, u32),
    Host(u64),
    /// The attribute's own `follows`.
    Follows,
}

/// Above every serial.
const FIRST_OF_HOST: u64 = 1 << 63;

impl Origin {
    pub(crate) const FOLLOWS: Self = Self { number: u64::MAX, part: 0 };

    #[inline(always)]
    pub(crate) fn effect(serial: Serial, modifier: u32) -> Self {
        Self { number: serial, part: modifier }
    }

    pub(crate) fn host(number: u64) -> Self {
        Self { number: FIRST_OF_HOST + number, part: 0 }
    }

    /// The same modifier of another instance.
    #[inline(always)]
    pub(crate) fn of(self, serial: Serial) -> Self {
        Self { number: serial, ..self }
    }

    #[inline]
    pub(super) fn kind(self) -> OriginKind {
        match self.number {
            ..FIRST_OF_HOST => OriginKind::Effect(self.number, self.part),
            u64::MAX => OriginKind::Follows,
            number => OriginKind::Host(number - FIRST_OF_HOST),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_gives_its_parts_back_and_sorts_by_them() {
        let parts = [
            (0, Op::AddBase, 0),
            (0, Op::AddBase, -1),
            (0, Op::MultiplyAdditive, 0),
            (0, Op::DivideAdditive, 0),
            (0, Op::MultiplyCompound, 0),
            (0, Op::AddFinal, 0),
            (0, Op::Override, i32::MAX),
            (0, Op::Override, i32::MIN),
            (0, Op::AtLeast, 0),
            (0, Op::AtMost, 0),
            (9, Op::AddBase, 0),
        ];
        let classes = parts.map(|(channel, op, priority)| Class::new(channel, op, priority));
        assert!(classes.is_sorted_by(|a, b| a < b));
        assert_eq!(classes.map(|it| (it.channel(), it.op(), it.priority())), parts);
    }
}
