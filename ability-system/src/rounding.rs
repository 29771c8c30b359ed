//! Keeps the error of floating-point numbers out of results that players see.

use std::cmp::Ordering;

/// Compares two numbers. They are equal within 1e-12, which above 1 is relative to their size, but
/// whole numbers that differ are never equal.
pub(crate) fn compare(a: f64, b: f64) -> Option<Ordering> {
    let gap = (a - b).abs();
    let is_near = gap.is_finite() && gap <= 1e-12 * a.abs().max(b.abs()).max(1.0);
    if is_near && (a.fract() != 0.0 || b.fract() != 0.0) {
        return Some(Ordering::Equal);
    }
    a.partial_cmp(&b)
}

/// The nearest whole number if [`compare`] takes the two as equal, and else the number itself.
pub(crate) fn whole_if_near(number: f64) -> f64 {
    let whole = number.round();
    if compare(number, whole) == Some(Ordering::Equal) { whole } else { number }
}

const WIDEST_MARGIN: f64 = 1e-3;

/// How far a base that was `before` may miss a bound, and still count as being on it.
#[inline]
pub(crate) fn margin(before: f64) -> f64 {
    (1e-9 * before.abs()).clamp(1e-9, WIDEST_MARGIN)
}

/// The bound that a base has moved towards, if it has come within the margin. Otherwise `after`.
#[inline]
pub(crate) fn snap(before: f64, after: f64, min: Option<f64>, max: Option<f64>) -> f64 {
    let bound = if after < before { min } else { max.filter(|_| after > before) };
    let is_near = |gap: f64| gap <= WIDEST_MARGIN && gap <= margin(before);
    bound.filter(|bound| is_near((after - bound).abs())).unwrap_or(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_hair_is_no_difference() {
        assert_eq!(compare(100.0 * 1.15, 115.0), Some(Ordering::Equal));
        assert_eq!(compare(1e-13, 0.0), Some(Ordering::Equal));
        assert_eq!(compare(1e-11, 0.0), Some(Ordering::Greater));
        assert_eq!(compare(5e12, 5e12 + 1.0), Some(Ordering::Less));
        assert_eq!(compare(0.5, f64::INFINITY), Some(Ordering::Less));
        assert_eq!(compare(f64::INFINITY, f64::INFINITY), Some(Ordering::Equal));
        assert_eq!(compare(f64::NAN, 0.5), None);
    }

    #[test]
    fn a_base_snaps_only_to_the_bound_that_it_moves_towards() {
        let snapped = |before, after| snap(before, after, Some(0.0), Some(1e12));
        assert_eq!(snapped(0.1, 1e-10), 0.0);
        assert_eq!(snapped(0.0, 1e-10), 1e-10);
        assert_eq!(snapped(1e-10, 1e-10), 1e-10);
        assert_eq!(snapped(1e4, 1e-6), 0.0);
        assert_eq!(snapped(1e12, 0.002), 0.002);
        assert_eq!(snapped(1e11, 1e12 - 0.0005), 1e12);
    }
}
