//! Curves, compiled.

use definition_kit::Checker;

use crate::{CurveDef, Interpolation};

#[derive(Debug)]
pub(crate) struct Curve {
    /// Sorted by level.
    keys: Vec<(f64, f64)>,
    interpolation: Interpolation,
}

impl Curve {
    pub(crate) fn at(&self, level: f64) -> f64 {
        if level.is_nan() {
            return level;
        }
        let next = self.keys.partition_point(|key| key.0 <= level);
        let (reached, ahead) = self.keys.split_at(next);
        match (reached.last(), ahead.first(), self.interpolation) {
            (Some(&(x0, y0)), Some(&(x1, y1)), Interpolation::Linear) => {
                y0 + (y1 - y0) * ((level - x0) / (x1 - x0))
            }
            (Some(&(x0, y0)), Some(&(x1, y1)), Interpolation::Cubic) => {
                // This is the cubic Hermite spline.
                let t = (level - x0) / (x1 - x0);
                let bend = (1.0 - t) * self.slope(next - 1) - t * self.slope(next);
                y0 + (y1 - y0) * (t * t * (3.0 - 2.0 * t)) + (x1 - x0) * t * (1.0 - t) * bend
            }
            (Some(key), ..) | (None, Some(key), _) => key.1,
            (None, None, _) => 0.0,
        }
    }

    /// The slope of a cubic curve at one of its keys.
    fn slope(&self, key: usize) -> f64 {
        match self.keys.get(key.wrapping_sub(1)).zip(self.keys.get(key + 1)) {
            Some((&(x0, y0), &(x1, y1))) => (y1 - y0) / (x1 - x0),
            None => 0.0,
        }
    }
}

pub(super) fn compile(checker: &mut Checker, def: &CurveDef) -> Curve {
    let mut keys = checker.each("keys", &def.keys, |checker, &(level, value)| {
        let is_finite = level.is_finite() && value.is_finite();
        if !is_finite {
            checker.error("a key's level and value must be finite numbers");
        }
        is_finite.then_some((level, value))
    });
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    if def.keys.is_empty() {
        checker.error_at("keys", "a curve needs at least one key");
    }
    if let Some(pair) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        checker.error_at("keys", format!("the curve has two keys at level {}", pair[0].0));
    }
    Curve { keys, interpolation: def.interpolation }
}
