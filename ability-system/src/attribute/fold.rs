//! How modifiers combine.
//!
//! A value is always folded afresh from its base and a sorted list, never kept as a running sum.
//! The list's order depends on the modifiers alone, so equal states give equal bits.

use std::iter;

use smallvec::SmallVec;

use super::entry::{Class, Entry, Origin};
use crate::Op;
use crate::values::is_finite;

/// The value after every channel of `entries`, which must be sorted. It is never -0.
#[inline(always)]
pub(crate) fn fold(base: f64, entries: &[Entry]) -> f64 {
    // Most modifiers only add, and a finite sum shows that nothing needs skipping or clamping.
    let sum = match entries {
        [] => return base,
        [.., last] if last.class != Class::PLAIN => return fold_groups(base, entries),
        [only] => base + only.total(),
        _ => base + sum(entries),
    };
    if is_finite(sum) { sum } else { fold_groups(base, entries) }
}

#[inline(always)]
fn sum(entries: &[Entry]) -> f64 {
    // Two at a time: the compiler would unroll by eight, which costs more than it saves on a few.
    let (pairs, odd) = entries.as_chunks();
    let sum = pairs.iter().fold(-0.0, |sum, [first, second]| sum + first.total() + second.total());
    odd.first().map_or(sum, |last| sum + last.total())
}

/// A modifier of something that is no attribute, such as an item's stat.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// What it does.
    pub op: Op,
    /// Its channel.
    pub channel: u8,
    /// It decides between overrides.
    pub priority: i32,
    /// It is skipped unless finite.
    pub value: f64,
}

/// Folds modifiers over a finite base just as an attribute's are, in whatever order they come.
pub fn fold_terms(base: f64, terms: impl Iterator<Item = Term>) -> f64 {
    let entry = |Term { op, channel, priority, value }| {
        let priority = if op == Op::Override { priority } else { 0 };
        let class = Class::new(channel, op, priority);
        Entry { class, ..Entry::adding(value + 0.0, Origin::FOLLOWS) }
    };
    let mut entries: SmallVec<[Entry; 8]> = terms.map(entry).collect();
    entries.sort_unstable_by(Entry::order);
    fold(base + 0.0, &entries)
}

#[inline(never)]
fn fold_groups(base: f64, entries: &[Entry]) -> f64 {
    let fold_group = |value: f64, group: &[Entry]| match (group, group[0].class.op()) {
        ([.., _, last], op) if last.bonus_type.is_some() => fold_typed(value, op, group),
        (_, Op::AddBase)
            if let sum = value + sum(group)
                && sum.is_finite() =>
        {
            sum
        }
        (_, op) => combine(value, op, group.iter().map(|entry| (entry.value, entry.stacks))),
    };
    entries.chunk_by(|a, b| a.class.folds_with(b.class)).fold(base, fold_group) + 0.0
}

#[cold]
fn fold_typed(value: f64, op: Op, group: &[Entry]) -> f64 {
    let untyped = group.iter().filter(|entry| entry.bonus_type.is_none());
    let best = best_of_each_type(group);
    combine(value, op, untyped.chain(best).map(|entry| (entry.total(), 1.0)))
}

/// Of each bonus type among the modifiers of one op and channel, the highest above 0 and the lowest
/// below 0. They are sorted by value, because the ids of the types may not decide a result.
pub(super) fn best_of_each_type(group: &[Entry]) -> SmallVec<[&Entry; 8]> {
    let typed = group.iter().filter(|it| it.bonus_type.is_some() && it.value.is_finite());
    let mut best: SmallVec<[&Entry; 8]> = typed.collect();
    let kind = |entry: &Entry| (entry.bonus_type, entry.value < 0.0);
    best.sort_by(|a, b| kind(a).cmp(&kind(b)).then(b.total().abs().total_cmp(&a.total().abs())));
    best.dedup_by_key(|entry| kind(entry));
    best.sort_by(|a, b| a.total().total_cmp(&b.total()));
    best
}

/// What one modifier by itself makes of a base.
#[inline(always)]
pub(crate) fn execute(base: f64, op: Op, value: f64, stacks: u32) -> f64 {
    let sum = base + value * f64::from(stacks);
    if op == Op::AddBase && is_finite(sum) {
        return sum;
    }
    std::hint::cold_path();
    combine(base, op, iter::once((value, stacks.into()))) + 0.0
}

/// Applies the modifiers of one op in one channel, each a value and its stacks.
#[inline(never)]
fn combine(value: f64, op: Op, terms: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let mut terms = terms.filter(|term| term.0.is_finite());
    let pooled = |neutral: f64| -> f64 {
        terms.clone().map(|(term, stacks)| (term - neutral) * stacks).sum()
    };
    let result = match op {
        Op::AddBase | Op::AddFinal => value + pooled(0.0),
        Op::MultiplyAdditive => match 1.0 + pooled(1.0) {
            // Slows add up to a stop. Only a multiplier that is itself negative reverses.
            factor if factor < 0.0 && terms.all(|term| term.0 >= 0.0) => 0.0,
            factor => value * factor,
        },
        Op::DivideAdditive => match 1.0 + pooled(1.0) {
            divisor if divisor.abs() <= 1e-9 => value,
            divisor => value / divisor,
        },
        Op::MultiplyCompound => {
            value * terms.map(|(by, times)| power(by, times as u32)).product::<f64>()
        }
        Op::Override => terms.next().map_or(value, |winner| winner.0),
        Op::AtLeast => terms.fold(value, |value, term| value.max(term.0)),
        Op::AtMost => terms.fold(value, |value, term| value.min(term.0)),
    };
    if result.is_finite() { result } else { overflowed(value, result) }
}

/// Finite modifiers can still overflow, and an attribute must stay a number.
#[cold]
fn overflowed(before: f64, result: f64) -> f64 {
    if result.is_nan() { before } else { result.clamp(f64::MIN, f64::MAX) }
}

/// `powi` may round differently from one platform to the next.
fn power(mut factor: f64, mut times: u32) -> f64 {
    let mut result = 1.0;
    while times > 0 {
        if times & 1 == 1 {
            result *= factor;
        }
        factor *= factor;
        times >>= 1;
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(base: f64, modifiers: &[(Op, f64)]) -> f64 {
        let term = |&(op, value)| Term { op, channel: 0, priority: 0, value };
        fold_terms(base, modifiers.iter().map(term))
    }

    #[test]
    fn a_divisor_of_zero_counts_as_one() {
        assert_eq!(folded(10.0, &[(Op::DivideAdditive, 0.5), (Op::DivideAdditive, 0.5)]), 10.0);
    }

    #[test]
    fn a_value_stays_finite() {
        assert_eq!(folded(1.0, &[(Op::AddBase, f64::NAN), (Op::Override, f64::NEG_INFINITY)]), 1.0);
        assert_eq!(folded(1e308, &[(Op::MultiplyCompound, 10.0)]), f64::MAX);
        assert_eq!(
            folded(0.0, &[(Op::MultiplyCompound, 1e308), (Op::MultiplyCompound, 10.0)]),
            0.0
        );
    }

    #[test]
    fn stacks_compound() {
        assert_eq!(execute(1.0, Op::MultiplyCompound, 2.0, 10), 1024.0);
    }
}
