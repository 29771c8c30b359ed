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
        let (reached, ahead) = self.keys.split_at(self.keys.partition_point(|key| key.0 <= level));
        match (reached.last(), ahead.first()) {
            (Some(&(x0, y0)), Some(&(x1, y1))) if self.interpolation == Interpolation::Linear => {
                y0 + (y1 - y0) * ((level - x0) / (x1 - x0))
            }
            (Some(key), _) | (None, Some(key)) => key.1,
            (None, None) => 0.0,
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
