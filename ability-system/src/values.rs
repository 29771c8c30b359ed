//! The numbers that a caller hands to an effect.

use std::collections::BTreeMap;

use definition_kit::ValueName;
use gameplay_tags::__private::{DenseId, Resolve, ShortList};
use gameplay_tags::{Key, Names, OwnedKey};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

/// The caller values of an effect.
#[derive(Debug, PartialEq)]
pub struct CallerValues {
    /// Sorted by name.
    values: ShortList<Value, 2>,
    /// They come from a grant, where a missing value reads 0 and refuses nothing.
    pub(crate) lenient: bool,
}

/// Packed, as every active effect has room for two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed(4))]
struct Value(ValueName, f64);

impl Clone for CallerValues {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), lenient: self.lenient }
    }
}

impl Default for CallerValues {
    #[inline]
    fn default() -> Self {
        Self { values: ShortList::new(Value(ValueName::from_index(0), 0.0)), lenient: false }
    }
}

impl CallerValues {
    /// Makes these the values of a grant: its item's counters, and further values over those.
    #[inline]
    pub(crate) fn fill_for_grant(
        &mut self,
        counters: &[(ValueName, i64)],
        further: &[(ValueName, f64)],
    ) {
        self.lenient = true;
        counters.iter().for_each(|&(name, count)| self.set(name, count as f64));
        further.iter().for_each(|&(name, value)| self.set(name, value));
    }

    /// One of them.
    #[inline]
    pub fn get(&self, name: ValueName) -> Option<f64> {
        self.values.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    #[inline]
    pub(crate) fn set(&mut self, name: ValueName, value: f64) {
        if self.values.is_empty() {
            return self.values.push(Value(name, value));
        }
        self.set_among_others(name, value);
    }

    fn set_among_others(&mut self, name: ValueName, value: f64) {
        match self.values.binary_search_by_key(&name, |entry| entry.0) {
            Ok(at) => self.values.edit()[at].1 = value,
            Err(at) => self.values.insert(at, Value(name, value)),
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether dropping them frees nothing.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.values.is_in_place()
    }

    /// All of them, in no order that is promised.
    pub fn iter(&self) -> impl Iterator<Item = (ValueName, f64)> + '_ {
        self.values.iter().map(|entry| (entry.0, entry.1))
    }

    /// These, laid over a copy of `others`.
    pub(crate) fn over(&self, others: &Self) -> Self {
        let mut values = others.clone();
        values.extend(self);
        values
    }

    /// Lays `other` over these.
    #[inline]
    pub(crate) fn extend(&mut self, other: &Self) {
        if !other.values.is_empty() {
            other.iter().for_each(|(name, value)| self.set(name, value));
        }
    }
}

/// Caller values as a request holds them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NamedValues(SmallVec<[(OwnedKey<ValueName>, f64); 2]>);

impl Serialize for NamedValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for NamedValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = BTreeMap::<String, Option<f64>>::deserialize(deserializer)?.into_iter();
        Ok(Self(values.map(|(name, value)| (name.to_ref(), value.unwrap_or(f64::NAN))).collect()))
    }
}

impl NamedValues {
    pub(crate) fn use_names(&mut self, names: &Names<ValueName>) {
        for (name, _) in &mut self.0 {
            *name = name.by_name(|id| names.name(id));
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, name: impl Key<ValueName>, value: f64) {
        self.0.push((name.to_ref(), value));
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &(OwnedKey<ValueName>, f64)> {
        self.0.iter()
    }

    /// Sets each of these in `values`. `None` if one is not finite.
    #[inline]
    pub(crate) fn lay_over(
        &self,
        values: &mut CallerValues,
        names: &Names<ValueName>,
    ) -> Option<()> {
        for &(ref name, value) in self.iter() {
            let value = finite(value)?;
            values.set(name.intern_in(names), value);
        }
        Some(())
    }
}

/// The number if it is finite, with -0 made 0 so that equal numbers have equal bits.
#[inline]
pub(crate) fn finite(value: f64) -> Option<f64> {
    is_finite(value).then_some(value + 0.0)
}

/// This takes fewer instructions than `f64::is_finite`.
#[inline(always)]
pub(crate) fn is_finite(value: f64) -> bool {
    value.abs() <= f64::MAX
}
