//! Magnitudes, compiled.

use std::sync::Arc;

use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;

use super::builder::Code;
use super::{CHANNELS, Tables, refer_to_attribute};
use crate::definition::{Aspect, MagnitudeForm, Timing};
use crate::formula::{Input, Instruction, Program, Read, Scope};
use crate::{Capture, CustomMagnitude, MagnitudeDef};

/// What a game's code has declared that it reads, in its order.
pub(crate) type Captures = Box<[Read]>;

#[derive(Clone, Debug)]
pub(crate) enum Magnitude {
    Constant(f64),
    Program(Program),
    Custom(Arc<dyn CustomMagnitude>, Captures),
}

impl Magnitude {
    pub(crate) fn constant(&self) -> Option<f64> {
        if let Self::Constant(value) = *self { Some(value) } else { None }
    }

    pub(crate) fn inputs(&self) -> Vec<Input> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Program(program) => program.inputs().collect(),
            Self::Custom(_, captures) => captures.iter().copied().map(Input::Attribute).collect(),
        }
    }
}

/// The attributes that are read at one timing, each once.
pub(super) fn reads(inputs: &[Input], timing: Timing) -> Vec<Read> {
    let reads = inputs.iter().filter_map(|input| input.read());
    let mut reads: Vec<Read> = reads.filter(|read| read.timing == timing).collect();
    reads.sort_by_key(|read| (read.side, read.attribute, read.aspect));
    reads.dedup();
    reads
}

/// `what` is worked out again and again, and must give the same answer each time.
pub(super) fn check_steady(checker: &mut Checker, what: &str, inputs: &[Input]) {
    if inputs.contains(&Input::Random) {
        (checker.error(format!("{what} cannot use `rand()` or dice")))
            .advise("roll the number once in the effect's `values`, and read it as `caller.X`");
    }
    if inputs.iter().any(|input| input.is_tagged()) {
        (checker.error(format!("{what} cannot use `tagged`")))
            .advise("read it once in the effect's `values`, and use that as `caller.X`");
    }
}

const ADD: Instruction = Instruction::Binary(|a, b| a + b);
const MULTIPLY: Instruction = Instruction::Binary(|a, b| a * b);

pub(super) fn compile(
    checker: &mut Checker,
    tables: &Tables,
    code: &Code,
    def: &MagnitudeDef,
) -> Magnitude {
    let number =
        |checker: &mut Checker, key, value| Instruction::Number(checker.finite(key, value));
    let program = match &def.0 {
        MagnitudeForm::Constant(value) if value.is_finite() => {
            return Magnitude::Constant(value + 0.0);
        }
        MagnitudeForm::Constant(value) => {
            checker.error(format!("{value} is not a finite number"));
            None
        }
        MagnitudeForm::Formula { text, timing } => {
            Some(tables.formula(checker, Scope::Effect(*timing), text))
        }
        MagnitudeForm::Curve { name, scale } => {
            let scale = number(checker, "scale", *scale);
            let curve = checker.at("curve", |checker| tables.curves.refer(checker, name));
            curve.map(|id| Program::new([Instruction::Input(Input::Curve(id)), scale, MULTIPLY]))
        }
        MagnitudeForm::Attribute { capture, coefficient, pre_add, post_add } => {
            let coefficient = number(checker, "coefficient", *coefficient);
            let pre_add = number(checker, "pre_add", *pre_add);
            let post_add = number(checker, "post_add", *post_add);
            compile_capture(checker, tables, capture).map(|read| {
                let value = Instruction::Input(Input::Attribute(read));
                let steps =
                    [(pre_add, ADD, 0.0), (coefficient, MULTIPLY, 1.0), (post_add, ADD, 0.0)];
                let steps = steps.into_iter().filter(|(number, _, neutral)| {
                    !matches!(number, Instruction::Number(number) if number == neutral)
                });
                Program::new(
                    [value].into_iter().chain(steps.flat_map(|(number, op, _)| [number, op])),
                )
            })
        }
        MagnitudeForm::SetByCaller(name) => {
            let name = tables.vocabulary.values().intern(name);
            Some(Program::new([Instruction::Input(Input::Value(name))]))
        }
        MagnitudeForm::Custom(name) => match checker.code("magnitude", name, &code.magnitudes) {
            Some(custom) => {
                let captures = compile_captures(checker, tables, &custom.captures());
                return Magnitude::Custom(Arc::clone(custom), captures);
            }
            None => None,
        },
    };
    // The stand-in for a mistake is a program, because a constant would draw further warnings.
    Magnitude::Program(program.unwrap_or_else(|| Program::new([Instruction::Number(0.0)])))
}

pub(super) fn compile_captures(
    checker: &mut Checker,
    tables: &Tables,
    captures: &[Capture],
) -> Captures {
    captures.iter().filter_map(|capture| compile_capture(checker, tables, capture)).collect()
}

fn compile_capture(checker: &mut Checker, tables: &Tables, capture: &Capture) -> Option<Read> {
    let attribute = refer_to_attribute(checker, &tables.attributes, &capture.attribute)?;
    if let Aspect::UpToChannel(channel) = capture.aspect {
        check_channel(checker, "up_to_channel", channel)?;
    }
    Some(Read { side: capture.side, attribute, aspect: capture.aspect, timing: capture.timing })
}

/// The channel under `key`, if there is such a one.
pub fn check_channel(checker: &mut Checker, key: &str, channel: u8) -> Option<u8> {
    if usize::from(channel) < CHANNELS {
        return Some(channel);
    }
    checker.error_at(key, format!("there is no channel {channel}: they go from 0 to 9"));
    None
}
