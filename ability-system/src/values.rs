//! The numbers that a caller hands to an effect.

use std::collections::BTreeMap;

use definition_kit::ValueName;
use gameplay_tags::__private::Resolve;
use gameplay_tags::{Key, Names, OwnedKey};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

/// Caller values, resolved.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct CallerValues {
    /// Sorted by name.
    values: SmallVec<[Value; 2]>,
    /// They come from a grant, where a missing value reads 0 and refuses nothing.
    pub(crate) lenient: bool,
}

/// Packed, as every active effect has room for two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed(4))]
struct Value(ValueName, f64);

/// A derived clone would go through an iterator, and most specs have no values.
impl Clone for CallerValues {
    #[inline]
    fn clone(&self) -> Self {
        let values = if self.values.is_empty() {
            SmallVec::new()
        } else {
            SmallVec::from_slice(&self.values)
        };
        Self { values, lenient: self.lenient }
    }
}

impl CallerValues {
    /// The values of a grant: its item's counters.
    #[inline]
    pub(crate) fn of_counters(counters: &[(ValueName, i64)]) -> Self {
        let mut values = Self { lenient: true, ..Self::default() };
        counters.iter().for_each(|&(name, count)| values.set(name, count as f64));
        values
    }

    pub(crate) fn get(&self, name: ValueName) -> Option<f64> {
        self.values.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub(crate) fn set(&mut self, name: ValueName, value: f64) {
        match self.values.binary_search_by_key(&name, |entry| entry.0) {
            Ok(at) => self.values[at].1 = value,
            Err(at) => self.values.insert(at, Value(name, value)),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ValueName, f64)> + '_ {
        self.values.iter().map(|entry| (entry.0, entry.1))
    }

    /// Lays `other` over these.
    pub(crate) fn extend(&mut self, other: &Self) {
        other.iter().for_each(|(name, value)| self.set(name, value));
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

    pub(crate) fn push(&mut self, name: impl Key<ValueName>, value: f64) {
        self.0.push((name.to_ref(), value));
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &(OwnedKey<ValueName>, f64)> {
        self.0.iter()
    }

    #[inline]
    pub(crate) fn are_finite(&self) -> bool {
        self.iter().all(|(_, value)| value.is_finite())
    }

    /// Sets each of these, which must be finite, in `values`.
    #[inline]
    pub(crate) fn lay_over(&self, values: &mut CallerValues, names: &Names<ValueName>) {
        for (name, value) in self.iter() {
            values.set(name.intern_in(names), value + 0.0);
        }
    }

    /// `None` if a value is not finite.
    pub(crate) fn resolve(&self, names: &Names<ValueName>) -> Option<CallerValues> {
        self.are_finite().then(|| {
            let mut values = CallerValues::default();
            self.lay_over(&mut values, names);
            values
        })
    }
}

/// The number if it is finite, with -0 made 0 so that equal numbers have equal bits.
#[inline]
pub(crate) fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value + 0.0)
}
