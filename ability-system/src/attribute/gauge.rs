//! An attribute as a bar shows it.

/// A value and its maximum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Gauge {
    value: f64,
    maximum: Option<f64>,
}

impl Gauge {
    /// A value, perhaps out of a maximum.
    pub fn new(value: f64, maximum: Option<f64>) -> Self {
        Self { value, maximum }
    }

    /// The current value.
    pub fn value(self) -> f64 {
        self.value
    }

    /// The maximum, if there is one.
    pub fn max(self) -> Option<f64> {
        self.maximum
    }

    /// How full it is, from 0 to 1. With no maximum above 0, it is empty.
    pub fn fraction(self) -> f64 {
        self.maximum.filter(|&max| max > 0.0).map_or(0.0, |max| (self.value / max).clamp(0.0, 1.0))
    }
}
