//! Formulas: parsed once into flat programs.

mod condition;
mod parse;
mod token;

pub use condition::{Condition, ConditionScope};
pub(crate) use parse::{Scope, parse};

use definition_kit::ValueName;
use gameplay_tags::Tag;
use smallvec::SmallVec;

use crate::definition::{Aspect, Side, Timing};
use crate::id::{AttributeId, CurveId};

/// One read of an attribute, resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Read {
    pub(crate) side: Side,
    pub(crate) attribute: AttributeId,
    pub(crate) aspect: Aspect,
    pub(crate) timing: Timing,
}

/// Something that a program takes from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Level,
    Curve(CurveId),
    Attribute(Read),
    Value(ValueName),
    HasTag(Side, Tag, Timing),
    Random,
}

/// One step of a stack machine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Number(f64),
    Input(Input),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    Ternary(fn(f64, f64, f64) -> f64),
}

/// A formula in postfix order. It has no jumps: both arms of an `if` are worked out.
#[derive(Clone, Debug)]
pub(crate) struct Program(Box<[Instruction]>);

impl Program {
    pub(crate) fn new(instructions: impl Into<Box<[Instruction]>>) -> Self {
        Self(instructions.into())
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> + '_ {
        self.0.iter().filter_map(|instruction| match instruction {
            Instruction::Input(input) => Some(*input),
            _ => None,
        })
    }

    pub(crate) fn evaluate(&self, mut input: impl FnMut(Input) -> f64) -> f64 {
        if let [Instruction::Input(only)] = *self.0 {
            return input(only);
        }
        let mut stack = SmallVec::<[f64; 16]>::new();
        for instruction in &self.0 {
            let mut pop = || stack.pop().unwrap_or(f64::NAN);
            let value = match *instruction {
                Instruction::Number(number) => number,
                Instruction::Input(which) => input(which),
                Instruction::Unary(op) => op(pop()),
                Instruction::Binary(op) => {
                    let (b, a) = (pop(), pop());
                    op(a, b)
                }
                Instruction::Ternary(op) => {
                    let (c, b, a) = (pop(), pop(), pop());
                    op(a, b, c)
                }
            };
            stack.push(value);
        }
        stack.pop().unwrap_or(f64::NAN)
    }
}

/// Neither 0 nor NaN.
pub(crate) fn is_true(value: f64) -> bool {
    value.abs() > 0.0
}

pub(crate) fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}
