//! Turns a formula's text into a [`Program`].
//!
//! From loosest to tightest: `or`, `and`, `not`, comparisons, `+ -`, `* /`, unary minus.

use definition_kit::__private::Advise;
use definition_kit::{Checker, Definitions};
use gameplay_tags::__private::same_name;
use gameplay_tags::MAX_DEPTH;

use super::token::{self, Token};
use super::{Input, Instruction, Program, Read, is_true, truth};
use crate::catalog::{AttributeDefinition, refer_to_attribute};
use crate::definition::{Aspect, Side, Timing};
use crate::id::AttributeId;

/// What a formula may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Effect(Timing),
    Item,
    ItemAndTarget,
}

impl Scope {
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Effect(_) => &["level", "source", "target", "caller", "rand", "base"],
            Self::Item => &["item"],
            Self::ItemAndTarget => &["item", "target", "base"],
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Effect(_) => "it can read `level`, `source.X`, `target.X` and `caller.X`",
            Self::Item => "it can read only the item's counters, as `item.X`",
            Self::ItemAndTarget => "it can read `target.X` and the item's counters, as `item.X`",
        }
    }
}

type Operator = (&'static str, fn(f64, f64) -> f64);

const OR: &[Operator] = &[("or", |a, b| truth(is_true(a) || is_true(b)))];
const AND: &[Operator] = &[("and", |a, b| truth(is_true(a) && is_true(b)))];
const COMPARISONS: &[Operator] = &[
    ("<", |a, b| truth(a < b)),
    ("<=", |a, b| truth(a <= b)),
    (">", |a, b| truth(a > b)),
    (">=", |a, b| truth(a >= b)),
    ("==", |a, b| truth(a == b)),
    ("!=", |a, b| truth(a != b)),
];
const SUMS: &[Operator] = &[("+", |a, b| a + b), ("-", |a, b| a - b)];
const PRODUCTS: &[Operator] = &[("*", |a, b| a * b), ("/", |a, b| a / b)];

const FUNCTIONS: &[(&str, Instruction)] = &[
    ("floor", Instruction::Unary(f64::floor)),
    ("ceil", Instruction::Unary(f64::ceil)),
    ("round", Instruction::Unary(f64::round)),
    ("abs", Instruction::Unary(f64::abs)),
    ("min", Instruction::Binary(min)),
    ("max", Instruction::Binary(max)),
    ("clamp", Instruction::Ternary(|x, low, high| max(min(x, high), low))),
    ("if", Instruction::Ternary(|test, a, b| if is_true(test) { a } else { b })),
];

// Unlike the standard library's, these pass NaN on, so that a broken value is skipped and reported.
fn min(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { a } else { b }
}

fn max(a: f64, b: f64) -> f64 {
    if a > b || a.is_nan() { a } else { b }
}

/// Compiles a formula. Its mistakes go to the checker, and then the program is not to be used.
pub(crate) fn parse(
    checker: &mut Checker,
    attributes: &Definitions<AttributeId, AttributeDefinition>,
    scope: Scope,
    text: &str,
) -> Program {
    let mut parser = Parser { checker, attributes, scope, text, rest: text, depth: 0, out: vec![] };
    let parsed = parser.or().and_then(|()| match parser.peek() {
        Token::End => Ok(()),
        _ => Err(parser.expected("an operator")),
    });
    Program::new(parsed.map_or_else(|Stop| vec![Instruction::Number(0.0)], |()| parser.out))
}

/// The mistake has been reported, and the rest of the text cannot be understood.
struct Stop;

type Parsed<T = ()> = Result<T, Stop>;

struct Parser<'a> {
    checker: &'a mut Checker,
    attributes: &'a Definitions<AttributeId, AttributeDefinition>,
    scope: Scope,
    text: &'a str,
    rest: &'a str,
    depth: usize,
    out: Vec<Instruction>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        token::next(self.rest).0
    }

    fn advance(&mut self) {
        self.rest = token::next(self.rest).1;
    }

    fn is_at(&self, word: &str) -> bool {
        matches!(self.peek(), Token::Name(text) | Token::Symbol(text) if same_name(text, word))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.is_at(word) && {
            self.advance();
            true
        }
    }

    fn expect(&mut self, symbol: &str) -> Parsed {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&mut self, what: &str) -> Stop {
        let rest = self.rest.trim_start();
        let column = self.text[..self.text.len() - rest.len()].chars().count() + 1;
        let found = &rest[..rest.len() - token::next(rest).1.len()];
        self.stop(match self.peek() {
            Token::End => format!("the formula ends where {what} is expected"),
            _ => {
                format!("the formula has `{found}` at character {column}, where {what} is expected")
            }
        })
    }

    fn stop(&mut self, message: String) -> Stop {
        self.checker.error(message);
        Stop
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(self.stop(format!("a formula nests at most {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        inner(self)?;
        self.depth -= 1;
        Ok(())
    }

    /// Reads an operator and its right side, if one of `operators` comes next.
    fn operation(
        &mut self,
        operators: &[Operator],
        right: fn(&mut Self) -> Parsed,
    ) -> Parsed<bool> {
        let Some(&(_, op)) = operators.iter().find(|(word, _)| self.eat(word)) else {
            return Ok(false);
        };
        right(self)?;
        self.out.push(Instruction::Binary(op));
        Ok(true)
    }

    fn chain(&mut self, operators: &[Operator], operand: fn(&mut Self) -> Parsed) -> Parsed {
        operand(self)?;
        while self.operation(operators, operand)? {}
        Ok(())
    }

    fn or(&mut self) -> Parsed {
        self.chain(OR, |parser| parser.chain(AND, Self::not))
    }

    fn not(&mut self) -> Parsed {
        if self.eat("not") {
            self.nested(Self::not)?;
            self.out.push(Instruction::Unary(|a| truth(!is_true(a))));
            return Ok(());
        }
        self.sum()?;
        if self.operation(COMPARISONS, Self::sum)? && COMPARISONS.iter().any(|c| self.is_at(c.0)) {
            return Err(self.stop("comparisons do not chain: write `a < b and b < c`".into()));
        }
        Ok(())
    }

    fn sum(&mut self) -> Parsed {
        self.chain(SUMS, |parser| parser.chain(PRODUCTS, Self::operand))
    }

    fn operand(&mut self) -> Parsed {
        if self.eat("-") {
            self.nested(Self::operand)?;
            self.out.push(Instruction::Unary(|a| -a));
            return Ok(());
        }
        if self.eat("(") {
            self.nested(Self::or)?;
            return self.expect(")");
        }
        match self.peek() {
            Token::Number(number) if number.is_finite() => {
                self.advance();
                self.out.push(Instruction::Number(number));
                Ok(())
            }
            Token::Name(name) => {
                self.advance();
                match FUNCTIONS.iter().find(|(function, _)| same_name(function, name)) {
                    Some(&(function, instruction)) => self.call(function, instruction),
                    None => self.input(name),
                }
            }
            _ => Err(self.expected("a finite number, a name or `(`")),
        }
    }

    fn call(&mut self, function: &str, instruction: Instruction) -> Parsed {
        self.expect("(")?;
        let mut given = 0;
        while given == 0 || self.eat(",") {
            self.nested(Self::or)?;
            given += 1;
        }
        self.expect(")")?;
        let (fits, times, takes) = match instruction {
            Instruction::Binary(_) => (given >= 2, given - 1, "two or more values"),
            Instruction::Ternary(_) => (given == 3, 1, "three values"),
            _ => (given == 1, 1, "one value"),
        };
        if !fits {
            return Err(self.stop(format!("`{function}` takes {takes}, and is given {given}")));
        }
        self.out.extend(std::iter::repeat_n(instruction, times));
        Ok(())
    }

    fn input(&mut self, name: &str) -> Parsed {
        let (first, member) = name.split_once('.').unwrap_or((name, ""));
        let word = self.scope.words().iter().find(|word| same_name(word, first)).copied();
        let input = match (word, member) {
            (Some("level"), "") => Some(Input::Level),
            (Some("rand"), "") => {
                self.expect("(")?;
                self.expect(")")?;
                Some(Input::Random)
            }
            (Some("base"), "") => self.base()?,
            (Some("caller" | "item"), name) if !name.is_empty() => {
                Some(Input::Value(self.checker.vocabulary().values().intern(name)))
            }
            _ => match self.side(name) {
                Some((side, member)) if same_name(member, "has") && self.eat("(") => {
                    self.has(side)?
                }
                Some((side, attribute)) => self.attribute(side, attribute, Aspect::Current),
                None => return Err(self.unknown(name, first)),
            },
        };
        self.out.push(input.map_or(Instruction::Number(0.0), Instruction::Input));
        Ok(())
    }

    fn unknown(&mut self, name: &str, first: &str) -> Stop {
        let words = self.scope.words().iter().copied().chain(FUNCTIONS.iter().map(|f| f.0));
        let words = words.chain(["infinite", "instant"].into_iter().filter(|_| name == self.text));
        let nearest = definition_kit::nearest(first, words).filter(|word| !same_name(word, first));
        let help = match nearest {
            _ if self.scope != Scope::Item && self.attributes.id(name).is_some() => {
                format!("did you mean `target.{name}`?")
            }
            Some(word) => format!("did you mean `{word}`?"),
            None => self.scope.describe().into(),
        };
        self.checker.error(format!("this formula cannot read `{name}`")).advise(help);
        Stop
    }

    /// Splits `target.Armor` into its side and what follows.
    fn side<'n>(&self, name: &'n str) -> Option<(Side, &'n str)> {
        let (first, member) = name.split_once('.').filter(|(_, member)| !member.is_empty())?;
        match *self.scope.words().iter().find(|word| same_name(word, first))? {
            "source" => Some((Side::Source, member)),
            "target" => Some((Side::Target, member)),
            _ => None,
        }
    }

    fn timing(&self) -> Timing {
        if let Scope::Effect(timing) = self.scope { timing } else { Timing::Live }
    }

    fn attribute(&mut self, side: Side, name: &str, aspect: Aspect) -> Option<Input> {
        let attribute = refer_to_attribute(self.checker, self.attributes, name)?;
        Some(Input::Attribute(Read { side, attribute, aspect, timing: self.timing() }))
    }

    fn base(&mut self) -> Parsed<Option<Input>> {
        self.expect("(")?;
        let read = if let Token::Name(name) = self.peek() { self.side(name) } else { None };
        let Some((side, attribute)) = read else {
            return Err(self.expected("an attribute such as `target.Armor`"));
        };
        self.advance();
        self.expect(")")?;
        Ok(self.attribute(side, attribute, Aspect::Base))
    }

    /// A tag may hold characters that a name may not, so it is all the text up to the bracket.
    fn has(&mut self, side: Side) -> Parsed<Option<Input>> {
        let (tag, rest) = self.rest.split_at(self.rest.find(')').unwrap_or(self.rest.len()));
        self.rest = rest;
        self.expect(")")?;
        let tag = self.checker.tag(tag.trim().trim_matches(['"', '\'']));
        Ok(tag.map(|tag| Input::HasTag(side, tag, self.timing())))
    }
}

#[cfg(test)]
mod tests {
    use definition_kit::__private::Define;
    use definition_kit::Vocabulary;

    use super::*;

    /// The formula's value at level 3, or its mistake.
    fn value(text: &str) -> Result<f64, String> {
        let vocabulary = Vocabulary::new();
        let mut checker = Checker::new(&vocabulary);
        let scope = Scope::Effect(Timing::Live);
        let program = parse(&mut checker, &Definitions::new(&vocabulary), scope, text);
        checker.finish().map_err(|problems| problems.to_string())?;
        Ok(program.evaluate(|_| 3.0))
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        for (text, expected) in [
            ("1 + 2 * LEVEL", 7.0),
            ("8 - 2 - 1", 5.0),
            ("8 / 2 / 2", 2.0),
            ("-(1 + 2) * -.5e1", 15.0),
            ("1 + 1 == 2 and not 2 < 1", 1.0),
            ("1 or 1 and 0", 1.0),
            ("if(level >= 3, 10, 1 / 0)", 10.0),
            ("min(4, level, 9) + max(1, 2)", 5.0),
            ("clamp(9, 0, 5) + round(-2.5) + floor(1.9) + ceil(1.1) + abs(-1)", 6.0),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_broken_value_is_not_hidden_by_min_or_max() {
        for text in ["max(1, 0 / 0)", "min(0 / 0, 1)", "clamp(0 / 0, 1, 2)"] {
            assert!(value(text).unwrap().is_nan(), "{text}");
        }
    }

    #[test]
    fn a_mistake_names_its_cause() {
        let too_deep = format!("{}1{}", "(".repeat(33), ")".repeat(33));
        for (text, cause) in [
            ("max(1, 2", "ends where `)` is expected"),
            ("2 level", "`level` at character 3"),
            ("levl", "did you mean `level`?"),
            ("infinte", "did you mean `infinite`?"),
            ("item.Charges", "cannot read `item.Charges`"),
            ("clamp(1, 2)", "takes three values"),
            ("1 < 2 < 3", "do not chain"),
            ("1e999", "a finite number"),
            ("", "ends where"),
            (&too_deep, "at most 32 deep"),
        ] {
            let mistake = value(text).unwrap_err();
            assert!(mistake.contains(cause), "{text}: {mistake}");
        }
    }
}
