//! How modifiers combine.
//!
//! A value is always folded afresh from its base and a sorted list, never kept as a running sum.
//! The list's order depends on the modifiers alone, so equal states give equal bits.

use std::cmp::Ordering;
use std::iter;

use crate::Op;
use crate::id::Serial;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// An active effect, and which of its modifiers.
    Effect(Serial, u32),
    Host(u64),
}

/// A lasting modifier with its value worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) channel: u8,
    pub(crate) op: Op,
    pub(crate) priority: i32,
    /// Skipped unless finite.
    pub(crate) value: f64,
    pub(crate) stacks: u32,
    /// Its value follows other attributes.
    pub(crate) is_live: bool,
    pub(crate) origin: Origin,
}

impl Entry {
    pub(crate) fn new(op: Op, value: f64, origin: Origin) -> Self {
        Self { channel: 0, op, priority: 0, value, stacks: 1, is_live: false, origin }
    }

    /// The order of folding. The winning override comes first among its kind. Entries that differ
    /// only in origin fold alike in either order.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        ((self.channel, self.op).cmp(&(other.channel, other.op)))
            .then_with(|| other.priority.cmp(&self.priority))
            .then_with(|| self.value.total_cmp(&other.value))
            .then_with(|| (self.stacks, self.origin).cmp(&(other.stacks, other.origin)))
    }
}

/// The value after every channel of `entries`, which must be sorted. It is never -0.
#[inline(always)]
pub(crate) fn fold(base: f64, entries: &[Entry]) -> f64 {
    match entries {
        [] => base,
        [only] => execute(base, only.op, only.value, only.stacks),
        _ => fold_groups(base, entries),
    }
}

fn fold_groups(base: f64, entries: &[Entry]) -> f64 {
    let groups = entries.chunk_by(|a, b| (a.channel, a.op) == (b.channel, b.op));
    let term = |entry: &Entry| (entry.value, entry.stacks);
    groups.fold(base, |value, group| combine(value, group[0].op, group.iter().map(term))) + 0.0
}

/// What one modifier by itself makes of a base.
#[inline(always)]
pub(crate) fn execute(base: f64, op: Op, value: f64, stacks: u32) -> f64 {
    // Most modifiers add, and a finite sum shows that nothing needs skipping or clamping.
    let sum = base + value * f64::from(stacks);
    if op == Op::AddBase && sum.is_finite() {
        return sum;
    }
    std::hint::cold_path();
    combine(base, op, iter::once((value, stacks))) + 0.0
}

/// Applies the modifiers of one op in one channel, each a value and its stacks.
fn combine(value: f64, op: Op, terms: impl Iterator<Item = (f64, u32)> + Clone) -> f64 {
    let mut terms = terms.filter(|term| term.0.is_finite());
    let pooled = |neutral: f64| -> f64 {
        terms.clone().map(|(term, stacks)| (term - neutral) * f64::from(stacks)).sum()
    };
    let result = match op {
        Op::AddBase | Op::AddFinal => value + pooled(0.0),
        Op::MultiplyAdditive => value * (1.0 + pooled(1.0)),
        Op::DivideAdditive => match 1.0 + pooled(1.0) {
            divisor if divisor.abs() <= 1e-9 => value,
            divisor => value / divisor,
        },
        Op::MultiplyCompound => value * terms.map(|(by, times)| power(by, times)).product::<f64>(),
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
        let mut entries: Vec<_> =
            modifiers.iter().map(|&(op, value)| Entry::new(op, value, Origin::Host(0))).collect();
        entries.sort_by(Entry::order);
        fold(base, &entries)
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
