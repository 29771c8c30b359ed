//! How modifiers combine.
//!
//! A value is always folded afresh from its base and a sorted list, never kept as a running sum.
//! The list's order depends on the modifiers alone, so equal states give equal bits.

use std::cmp::Ordering;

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
            .then(other.priority.cmp(&self.priority))
            .then(self.value.total_cmp(&other.value))
            .then((self.stacks, self.origin).cmp(&(other.stacks, other.origin)))
    }
}

/// The value after every channel of `entries`, which must be sorted.
pub(crate) fn fold(base: f64, entries: &[Entry]) -> f64 {
    entries.chunk_by(|a, b| (a.channel, a.op) == (b.channel, b.op)).fold(base, combine) + 0.0
}

/// What one executed modifier makes of a base.
pub(crate) fn execute(base: f64, op: Op, value: f64, stacks: u32) -> f64 {
    fold(base, &[Entry { stacks, ..Entry::new(op, value, Origin::Host(0)) }])
}

/// Applies the modifiers of one op in one channel.
fn combine(value: f64, group: &[Entry]) -> f64 {
    let mut entries = group.iter().filter(|entry| entry.value.is_finite());
    let pooled = |neutral: f64| -> f64 {
        entries.clone().map(|entry| (entry.value - neutral) * f64::from(entry.stacks)).sum()
    };
    let result = match group[0].op {
        Op::AddBase | Op::AddFinal => value + pooled(0.0),
        Op::MultiplyAdditive => value * (1.0 + pooled(1.0)),
        Op::DivideAdditive => match 1.0 + pooled(1.0) {
            divisor if divisor.abs() <= 1e-9 => value,
            divisor => value / divisor,
        },
        Op::MultiplyCompound => value * entries.map(|e| power(e.value, e.stacks)).product::<f64>(),
        Op::Override => entries.next().map_or(value, |winner| winner.value),
        Op::AtLeast => entries.fold(value, |value, entry| value.max(entry.value)),
        Op::AtMost => entries.fold(value, |value, entry| value.min(entry.value)),
    };
    // Finite modifiers can still overflow, and an attribute must stay a number.
    if result.is_nan() { value } else { result.clamp(f64::MIN, f64::MAX) }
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
