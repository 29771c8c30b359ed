//! Formulas: parsed once into flat programs.

mod functions;
mod host;
mod parse;
mod scope;
mod token;

use std::sync::Arc;

pub(crate) use functions::floor;
pub use host::{Formula, FormulaScope, Gate, Operand, is_roll_alias, roll_alias};
pub(crate) use parse::parse;
pub(crate) use scope::Scope;

use definition_kit::ValueName;
use gameplay_tags::Tag;
use smallvec::SmallVec;

use crate::actor::Actor;
use crate::attribute::Attributes;
use crate::catalog::Curve;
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
    /// Only in a formula of the host: a counter of the item around the one that it is about.
    HostValue(ValueName),
    HasTag(Side, Tag, Timing),
    Random,
}

impl Input {
    pub(crate) fn read(self) -> Option<Read> {
        if let Self::Attribute(read) = self { Some(read) } else { None }
    }

    pub(crate) fn value(self) -> Option<ValueName> {
        if let Self::Value(name) = self { Some(name) } else { None }
    }

    pub(crate) fn is_tagged(self) -> bool {
        self.read().is_some_and(|read| read.aspect == Aspect::Tagged)
    }
}

/// One step of a stack machine.
#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Number(f64),
    Input(Input),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// A `Number` and then a `Binary`, which together leave the stack alone.
    With(fn(f64, f64) -> f64, f64),
    Ternary(fn(f64, f64, f64) -> f64),
    /// Reads a curve at a value.
    Curve(Arc<Curve>),
    /// Rolls a number of dice with a number of sides.
    Dice,
}

/// A formula in postfix order. It has no jumps: both arms of an `if` are worked out.
#[derive(Clone, Debug)]
pub(crate) struct Program(Box<[Instruction]>);

impl Program {
    pub(crate) fn new(instructions: impl IntoIterator<Item = Instruction>) -> Self {
        let mut fused = Vec::new();
        for instruction in instructions {
            match (fused.last(), instruction) {
                (Some(&Instruction::Number(number)), Instruction::Binary(op)) => {
                    fused.pop();
                    fused.push(Instruction::With(op, number));
                }
                (_, other) => fused.push(other),
            }
        }
        Self(fused.into())
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> + '_ {
        self.0.iter().filter_map(|instruction| match instruction {
            Instruction::Input(input) => Some(*input),
            Instruction::Dice => Some(Input::Random),
            _ => None,
        })
    }

    /// Most formulas only scale one input, so the stack is not set up until a second value comes.
    #[inline(always)]
    pub(crate) fn evaluate(&self, mut input: impl FnMut(Input) -> f64) -> f64 {
        let (mut top, mut rest) = match &*self.0 {
            [Instruction::Input(first), rest @ ..] => (input(*first), rest),
            all => (f64::NAN, all),
        };
        while let [Instruction::With(op, number), later @ ..] = rest {
            (top, rest) = (op(top, *number), later);
        }
        if rest.is_empty() { top } else { run_on_stack(top, rest, input) }
    }

    /// Evaluates a formula that reads nothing but these attributes.
    #[inline(always)]
    pub(crate) fn evaluate_over(&self, attributes: &Attributes) -> f64 {
        self.evaluate(
            #[inline(always)]
            |input| match input {
                Input::Attribute(Read { attribute, aspect, .. }) => {
                    attributes.read(attribute, aspect)
                }
                _ => 0.0,
            },
        )
    }

    /// Evaluates a formula that is about one actor, and no effect. `other` gives all but its
    /// attributes and tags, and whatever is missing reads 0.
    pub(crate) fn evaluate_for(
        &self,
        actor: Option<&Actor>,
        other: impl Fn(Input) -> Option<f64>,
    ) -> f64 {
        self.evaluate(|input| match (input, actor) {
            (Input::Attribute(read), Some(actor)) => {
                actor.attributes.read(read.attribute, read.aspect)
            }
            (Input::HasTag(_, tag, _), Some(actor)) => truth(actor.tags.count(tag) > 0),
            _ => other(input).unwrap_or(0.0),
        })
    }
}

/// Goes on from the one value `top`. The stack holds the values below that.
#[inline(never)]
fn run_on_stack(mut top: f64, rest: &[Instruction], mut input: impl FnMut(Input) -> f64) -> f64 {
    let mut stack = SmallVec::<[f64; 16]>::new();
    for instruction in rest {
        let mut pop = || stack.pop().unwrap_or(f64::NAN);
        top = match *instruction {
            Instruction::Number(number) => {
                stack.push(top);
                number
            }
            Instruction::Input(which) => {
                stack.push(top);
                input(which)
            }
            Instruction::Unary(op) => op(top),
            Instruction::Binary(op) => op(pop(), top),
            Instruction::With(op, number) => op(top, number),
            Instruction::Ternary(op) => {
                let (b, a) = (pop(), pop());
                op(a, b, top)
            }
            Instruction::Curve(ref curve) => curve.at(top),
            Instruction::Dice => functions::roll(pop(), top, || input(Input::Random)),
        };
    }
    top
}

/// Neither 0 nor NaN.
pub(crate) fn is_true(value: f64) -> bool {
    value.abs() > 0.0
}

pub(crate) fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}
