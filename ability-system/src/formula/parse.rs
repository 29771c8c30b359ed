//! Turns a formula's text into a [`Program`].
//!
//! From loosest to tightest: `or`, `and`, `not`, comparisons, `+ -`, `* /`, unary minus.

use std::sync::Arc;

use definition_kit::__private::{Advise, Define};
use definition_kit::{Checker, Definitions};
use gameplay_tags::__private::same_name;
use gameplay_tags::MAX_DEPTH;

use super::functions::{AND, COMPARISONS, FUNCTIONS, Function, OR, Operator, PRODUCTS, SUMS};
use super::token::{self, Token};
use super::{Input, Instruction, Program, Read, Scope, is_true, roll_alias, truth};
use crate::catalog::{AttributeDefinition, CHANNELS, Curve, refer_to_attribute};
use crate::definition::{Aspect, Side, Timing};
use crate::id::{AttributeId, CurveId};

/// The definitions that a formula can name.
pub(crate) type Known<'a> =
    (&'a Definitions<AttributeId, AttributeDefinition>, &'a Definitions<CurveId, Arc<Curve>>);

/// Compiles a formula. Its mistakes go to the checker, and then the program is not to be used.
pub(crate) fn parse(
    checker: &mut Checker,
    (attributes, curves): Known<'_>,
    scope: Scope,
    text: &str,
) -> Program {
    let mut parser =
        Parser { checker, attributes, curves, scope, text, rest: text, depth: 0, out: vec![] };
    let parsed = parser.or().and_then(|()| match parser.peek() {
        Token::End => Ok(()),
        _ => Err(parser.expected("an operator")),
    });
    Program::new(parsed.map_or_else(|Stop| vec![Instruction::Number(0.0)], |()| parser.out))
}

/// Whether a name is dice with no number before them, as `d20` is.
fn is_die(name: &str) -> bool {
    matches!(token::next(&format!("1{name}")), (Token::Dice(..), ""))
}

/// The mistake has been reported, and the rest of the text cannot be understood.
struct Stop;

type Parsed<T = ()> = Result<T, Stop>;

struct Parser<'a> {
    checker: &'a mut Checker,
    attributes: &'a Definitions<AttributeId, AttributeDefinition>,
    curves: &'a Definitions<CurveId, Arc<Curve>>,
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
        let help = match self.peek() {
            Token::End => return self.stop(format!("the formula ends where {what} is expected")),
            Token::Symbol("^") => Some("for a power, write `pow(a, b)`"),
            Token::Symbol("%") => Some("for a remainder, write `mod(a, b)`; for 15%, write `0.15`"),
            Token::Name(name) if is_die(name) => {
                Some("to work out how many, write `dice(n, sides)`")
            }
            _ => None,
        };
        let message =
            format!("the formula has `{found}` at character {column}, where {what} is expected");
        let problem = self.checker.error(message);
        if let Some(help) = help {
            problem.advise(help);
        }
        Stop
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
            Token::Dice(dice, sides) => {
                self.advance();
                self.out.extend([dice, sides].map(Instruction::Number));
                self.roll()
            }
            Token::Name(name) => {
                self.advance();
                match FUNCTIONS.iter().find(|(function, _)| same_name(function, name)) {
                    Some(&(name, function)) => self.call(name, function),
                    None => self.input(name),
                }
            }
            _ => Err(self.expected("a finite number, a name or `(`")),
        }
    }

    fn call(&mut self, name: &str, function: Function) -> Parsed {
        self.expect("(")?;
        let mut given = 0;
        while given == 0 || self.eat(",") {
            self.nested(Self::or)?;
            given += 1;
        }
        self.expect(")")?;
        let (fits, takes) = match function {
            Function::One(_) => (given == 1, "one value"),
            Function::Two(_) | Function::Dice => (given == 2, "two values"),
            Function::TwoOrMore(_) => (given >= 2, "two or more values"),
            Function::Three(_) => (given == 3, "three values"),
        };
        if !fits {
            return Err(self.stop(format!("`{name}` takes {takes}, and is given {given}")));
        }
        match function {
            Function::One(op) => self.out.push(Instruction::Unary(op)),
            Function::Two(op) | Function::TwoOrMore(op) => {
                self.out.extend(std::iter::repeat_n(Instruction::Binary(op), given - 1));
            }
            Function::Three(op) => self.out.push(Instruction::Ternary(op)),
            Function::Dice => self.roll()?,
        }
        Ok(())
    }

    /// Rolls the dice whose number and sides have just been read.
    fn roll(&mut self) -> Parsed {
        if !self.scope.words().contains(&"rand") {
            self.checker.error("this formula cannot roll dice").advise(self.scope.describe());
            return Err(Stop);
        }
        self.out.push(Instruction::Dice);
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
            (Some("base"), "") => self.aspect(|_| Ok(Aspect::Base))?,
            (Some("tagged"), "") => self.aspect(|_| Ok(Aspect::Tagged))?,
            (Some("up_to"), "") => self.aspect(Self::channel)?,
            (Some("curve"), "") => return self.curve(),
            (Some("caller" | "item"), name) if !name.is_empty() => {
                Some(Input::Value(self.checker.vocabulary().values().intern(name)))
            }
            (Some("host"), name) if !name.is_empty() => {
                Some(Input::HostValue(self.checker.vocabulary().values().intern(name)))
            }
            _ if same_name(first, "roll") && !member.is_empty() => self.affix_roll(member)?,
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

    fn affix_roll(&mut self, name: &str) -> Parsed<Option<Input>> {
        let Some(rolls) = self.checker.rolls().map(<[String]>::to_vec) else {
            (self.checker.error(format!("this formula cannot read `roll.{name}`"))).advise(
                format!(
                    "only an affix's own formulas can; what it grants by name reads `caller.{name}`"
                ),
            );
            return Err(Stop);
        };
        if !rolls.iter().any(|roll| same_name(roll, name)) {
            self.checker.unknown("roll", name, rolls.iter().map(String::as_str));
        }
        Ok(Some(Input::Value(self.checker.vocabulary().values().intern(&roll_alias(name)))))
    }

    fn unknown(&mut self, name: &str, first: &str) -> Stop {
        let words = self.scope.words().iter().copied().chain(FUNCTIONS.iter().map(|f| f.0));
        let words = words.chain(["infinite", "instant"].into_iter().filter(|_| name == self.text));
        let nearest = definition_kit::nearest(first, words).filter(|word| !same_name(word, first));
        let help = match nearest {
            _ if self.scope.words().contains(&"target") && self.attributes.id(name).is_some() => {
                format!("did you mean `target.{name}`?")
            }
            _ if is_die(name) => {
                format!("write how many dice there are: `1{name}`")
            }
            _ if same_name(first, "source") && self.scope.words().contains(&"target") => {
                format!("there is no source here; did you mean `target{}`?", &name[first.len()..])
            }
            _ if self.scope.words().contains(&"caller")
                && self.checker.vocabulary().values().get(name).is_some() =>
            {
                format!("did you mean `caller.{name}`?")
            }
            _ if name != first
                && name == self.text.trim()
                && first.starts_with(char::is_uppercase)
                && nearest
                    .is_none_or(|it| !matches!(it, "source" | "target" | "caller" | "item")) =>
            {
                format!(
                    "to test a tag, write `target.has({name})`, or the query {{ all = [\"{name}\"] }}"
                )
            }
            Some(word) if !same_name(first, "level") => format!("did you mean `{word}`?"),
            _ => self.scope.describe().into(),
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

    /// Reads the brackets of a function such as `base`. `rest` reads what follows the attribute.
    fn aspect(&mut self, rest: fn(&mut Self) -> Parsed<Aspect>) -> Parsed<Option<Input>> {
        self.expect("(")?;
        let read = if let Token::Name(name) = self.peek() { self.side(name) } else { None };
        let Some((side, attribute)) = read else {
            return Err(self.expected("an attribute such as `target.Armor`"));
        };
        self.advance();
        let aspect = rest(self)?;
        self.expect(")")?;
        Ok(self.attribute(side, attribute, aspect))
    }

    fn channel(&mut self) -> Parsed<Aspect> {
        self.expect(",")?;
        match (0..CHANNELS as u8).find(|&channel| self.peek() == Token::Number(channel.into())) {
            Some(channel) => {
                self.advance();
                Ok(Aspect::UpToChannel(channel))
            }
            None => Err(self.expected("a channel from 0 to 9")),
        }
    }

    /// A curve's name may hold any character. It ends at its closing quote, or else at the comma.
    fn curve(&mut self) -> Parsed {
        self.expect("(")?;
        let rest = self.rest.trim_start();
        let quoted = ['"', '\''].into_iter().find_map(|it| rest.strip_prefix(it)?.split_once(it));
        let bare = || rest.split_at(rest.find([',', ')']).unwrap_or(rest.len()));
        let name;
        (name, self.rest) = quoted.unwrap_or_else(bare);
        self.expect(",")?;
        self.nested(Self::or)?;
        self.expect(")")?;
        let curve = self.curves.refer(self.checker, name.trim()).and_then(|id| self.curves.get(id));
        self.out.extend(curve.cloned().map(Instruction::Curve));
        Ok(())
    }

    /// A tag may hold characters that a name may not, so it is all the text up to the bracket.
    fn has(&mut self, side: Side) -> Parsed<Option<Input>> {
        if self.scope == Scope::Attributes {
            self.checker
                .error("this formula cannot test a tag")
                .advise("use an effect with an `active_if`");
            return Err(Stop);
        }
        let (tag, rest) = self.rest.split_at(self.rest.find(')').unwrap_or(self.rest.len()));
        self.rest = rest;
        self.expect(")")?;
        let tag = self.checker.tag(tag.trim().trim_matches(['"', '\'']));
        Ok(tag.map(|tag| Input::HasTag(side, tag, self.timing())))
    }
}

#[cfg(test)]
mod tests;
