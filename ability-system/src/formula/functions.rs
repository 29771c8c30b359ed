//! What a formula's operators and functions work out.

use std::cmp::Ordering;

use super::{is_true, truth};
use crate::rounding::{compare, whole_if_near};

pub(super) type Operator = (&'static str, fn(f64, f64) -> f64);

pub(super) const OR: &[Operator] = &[("or", |a, b| truth(is_true(a) || is_true(b)))];
pub(super) const AND: &[Operator] = &[("and", |a, b| truth(is_true(a) && is_true(b)))];
pub(super) const COMPARISONS: &[Operator] = &[
    ("<", |a, b| truth(compare(a, b).is_some_and(Ordering::is_lt))),
    ("<=", |a, b| truth(compare(a, b).is_some_and(Ordering::is_le))),
    (">", |a, b| truth(compare(a, b).is_some_and(Ordering::is_gt))),
    (">=", |a, b| truth(compare(a, b).is_some_and(Ordering::is_ge))),
    ("==", |a, b| truth(compare(a, b).is_some_and(Ordering::is_eq))),
    ("!=", |a, b| truth(compare(a, b).is_none_or(Ordering::is_ne))),
];
pub(super) const SUMS: &[Operator] = &[("+", |a, b| a + b), ("-", |a, b| a - b)];
pub(super) const PRODUCTS: &[Operator] = &[("*", |a, b| a * b), ("/", |a, b| a / b)];

/// A function, by the values that it takes.
#[derive(Clone, Copy)]
pub(super) enum Function {
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
    TwoOrMore(fn(f64, f64) -> f64),
    Three(fn(f64, f64, f64) -> f64),
    Dice,
}

/// Those from `libm` give the same bits on every platform, which the standard library's do not.
pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("floor", Function::One(floor)),
    ("ceil", Function::One(|x| whole_if_near(x).ceil())),
    ("round", Function::One(f64::round)),
    ("abs", Function::One(f64::abs)),
    ("sqrt", Function::One(libm::sqrt)),
    ("exp", Function::One(libm::exp)),
    ("log", Function::One(libm::log)),
    ("pow", Function::Two(libm::pow)),
    ("mod", Function::Two(|a, b| a - b * floor(a / b))),
    ("min", Function::TwoOrMore(min)),
    ("max", Function::TwoOrMore(max)),
    ("clamp", Function::Three(|x, low, high| max(min(x, high), low))),
    ("if", Function::Three(|test, a, b| if is_true(test) { a } else { b })),
    ("dice", Function::Dice),
];

pub(crate) fn floor(number: f64) -> f64 {
    whole_if_near(number).floor()
}

// Unlike the standard library's, these pass NaN on, so that a broken value is skipped and reported.
fn min(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { a } else { b }
}

fn max(a: f64, b: f64) -> f64 {
    if a > b || a.is_nan() { a } else { b }
}

/// The sum of some fair dice. Each takes one number from `random`.
pub(super) fn roll(dice: f64, sides: f64, mut random: impl FnMut() -> f64) -> f64 {
    const MOST_DICE: f64 = 10_000.0;

    let (dice, sides) = (floor(dice), floor(sides));
    if dice.is_nan() || sides.is_nan() {
        f64::NAN
    } else if dice < 1.0 || sides < 1.0 {
        0.0
    } else if dice > MOST_DICE {
        f64::NAN
    } else {
        (0..dice as u32).map(|_| (random() * sides).floor() + 1.0).sum()
    }
}
