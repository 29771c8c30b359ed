//! Capacities: a fixed number, or a provider's answer.

use capacity_registry::{CapacityProvider, CapacityQuery, CapacitySource, Measure};
use definition_kit::Checker;
use gameplay_tags::__private::{NameMap, same_name};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::weight::Weight;
use crate::{GridSize, MAX_SLOTS};

/// A number of slots or a weight limit, as it is written: `20`, or
/// `{ attribute = "BagSlots", fallback = 4 }`. A number converts into a fixed one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[must_use]
pub struct CapacityDef {
    /// The provider's name and its argument.
    provider: Option<(String, String)>,
    /// The capacity when there is no provider, or no answer.
    number: f64,
}

impl CapacityDef {
    /// Always this much.
    pub(crate) fn fixed(capacity: f64) -> Self {
        Self { provider: None, number: capacity }
    }

    /// What the provider of this name answers for `argument`.
    pub fn provided(provider: impl Into<String>, argument: impl Into<String>) -> Self {
        Self { provider: Some((provider.into(), argument.into())), number: 0.0 }
    }

    /// The capacity when the provider has no answer; 0 unless set.
    pub fn fallback(mut self, capacity: f64) -> Self {
        self.number = capacity;
        self
    }

    pub(super) fn is_provided(&self) -> bool {
        self.provider.is_some()
    }

    /// The argument, if the provider has this name.
    pub(super) fn argument_for(&self, provider: &str) -> Option<&str> {
        self.provider.as_ref().filter(|it| same_name(&it.0, provider)).map(|it| &*it.1)
    }

    pub(super) fn compile(
        &self,
        checker: &mut Checker,
        measure: Measure,
        providers: &NameMap<&dyn CapacityProvider>,
    ) -> Capacity {
        let Some((name, argument)) = &self.provider else {
            return Capacity { source: None, number: self.checked_number(checker, measure) };
        };
        let source = checker.at(name.as_str(), |checker| {
            let bound = checker.code("capacity provider", name, providers)?.bind(argument);
            bound.map_err(|error| _ = checker.error(error.to_string())).ok()
        });
        let number = checker.at("fallback", |checker| self.checked_number(checker, measure));
        Capacity { source, number }
    }

    fn checked_number(&self, checker: &mut Checker, measure: Measure) -> f64 {
        let number = self.number;
        if !number.is_finite() || number < 0.0 {
            checker.error(format!("a capacity of {number} is not a finite number of 0 or more"));
        } else if measure == Measure::Slots && number.floor() > MAX_SLOTS as f64 {
            checker.error(too_many_slots(number));
        }
        number
    }
}

pub(super) fn too_many_slots(slots: f64) -> String {
    format!("{slots} slots are more than the {MAX_SLOTS} that a container can have")
}

impl From<f64> for CapacityDef {
    fn from(capacity: f64) -> Self {
        Self::fixed(capacity)
    }
}

impl From<i32> for CapacityDef {
    fn from(capacity: i32) -> Self {
        Self::fixed(capacity.into())
    }
}

impl From<u32> for CapacityDef {
    fn from(capacity: u32) -> Self {
        Self::fixed(capacity.into())
    }
}

impl<'de> Deserialize<'de> for CapacityDef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CapacityVisitor)
    }
}

/// The provider's name is a key, so no derive can read the table.
struct CapacityVisitor;

impl<'de> Visitor<'de> for CapacityVisitor {
    type Value = CapacityDef;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a number, or a provider such as `{ attribute = \"Strength\", fallback = 4 }`")
    }

    fn visit_i64<E>(self, number: i64) -> Result<CapacityDef, E> {
        Ok(CapacityDef::fixed(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<CapacityDef, E> {
        Ok(CapacityDef::fixed(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<CapacityDef, E> {
        Ok(CapacityDef::fixed(number))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<CapacityDef, A::Error> {
        let mut capacity = CapacityDef::fixed(0.0);
        while let Some(key) = map.next_key::<String>()? {
            if same_name(&key, "fallback") {
                capacity.number = map.next_value()?;
            } else if let Some((first, _)) = &capacity.provider {
                return Err(de::Error::custom(format!(
                    "a capacity has one provider and perhaps a `fallback`, \
                     but this has both `{first}` and `{key}`"
                )));
            } else {
                capacity.provider = Some((key, map.next_value()?));
            }
        }
        if !capacity.is_provided() {
            return Err(de::Error::custom("this names no provider, such as `attribute = \"…\"`"));
        }
        Ok(capacity)
    }
}

/// A [`CapacityDef`] with its provider bound.
#[derive(Debug)]
pub(super) struct Capacity {
    source: Option<Box<dyn CapacitySource>>,
    number: f64,
}

impl Capacity {
    pub(super) fn fixed(number: f64) -> Self {
        Self { source: None, number }
    }

    pub(super) fn is_provided(&self) -> bool {
        self.source.is_some()
    }

    pub(super) fn fallback(&self) -> f64 {
        settled(self.number)
    }

    /// Its provider's answer, if it has one.
    pub(super) fn ask(&self, query: &CapacityQuery) -> Option<f64> {
        self.source.as_ref()?.capacity(query).filter(|answer| answer.is_finite()).map(settled)
    }
}

/// A capacity within 1e-12 of a whole number, relative above 1, is that number: 100 times 1.15
/// slots are 115, though the product falls just short.
fn settled(capacity: f64) -> f64 {
    let whole = capacity.round();
    if (capacity - whole).abs() <= 1e-12 * whole.abs().max(1.0) { whole } else { capacity }
}

/// The capacities of one container, as they were last answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    /// A grid has no end of slots. Its cells are what runs out.
    pub(crate) slots: usize,
    pub(crate) grid: Option<GridSize>,
    pub(crate) weight: Weight,
}

impl Limits {
    /// How many slots or cells there are.
    #[inline]
    pub(crate) fn capacity(self) -> usize {
        self.grid.map_or(self.slots, GridSize::cells)
    }

    /// The limits of a container whose layout is gone. Everything in it is overflow.
    pub(crate) const CLOSED: Self = Self { slots: 0, grid: None, weight: Weight::UNLIMITED };
}
