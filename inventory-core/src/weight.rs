//! Weights that add up exactly.

use std::ops::{Add, AddAssign, Neg, Sub};

/// A weight in millionths.
///
/// A unit weighs under 2^60 of them, a pile has under 2^32 units and an inventory under 2^32
/// piles, so no sum overflows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(8))]
pub(crate) struct Weight(i128);

impl Weight {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const UNLIMITED: Self = Self(i128::MAX);

    /// The nearest weight that is not negative.
    pub(crate) fn from_f64(weight: f64) -> Self {
        Self((weight.max(0.0) * 1e6).round() as i128)
    }

    pub(crate) fn to_f64(self) -> f64 {
        self.0 as f64 / 1e6
    }

    /// How many times `unit` fits in this weight.
    pub(crate) fn units_of(self, unit: Self) -> u64 {
        let units = self.0.max(0).checked_div(unit.0);
        units.and_then(|units| units.try_into().ok()).unwrap_or(u64::MAX)
    }
}

/// The weight of one unit, in millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct UnitWeight(u64);

impl UnitWeight {
    pub(crate) const HEAVIEST: f64 = 1e12;

    /// The nearest to a weight from 0 to [`HEAVIEST`](Self::HEAVIEST).
    pub(crate) fn from_f64(weight: f64) -> Self {
        Self(Weight::from_f64(weight).0 as u64)
    }

    /// The weight of some units, unless they have none.
    #[inline]
    pub(crate) fn of(self, units: u32) -> Option<Weight> {
        (self.0 != 0).then(|| self.times(units))
    }

    #[inline]
    pub(crate) fn times(self, units: u32) -> Weight {
        Weight(i128::from(self.0) * i128::from(units))
    }
}

impl Add for Weight {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Weight {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Weight {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Weight {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
