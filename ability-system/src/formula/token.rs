//! The words of a formula.

use winnow::Parser;
use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, opt};
use winnow::token::{any, one_of, take_while};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    /// `2d6`: how many dice, and how many sides each has.
    Dice(f64, f64),
    /// A word, perhaps dotted: `level`, `target.Combat.Armor`.
    Name(&'a str),
    /// An operator, a bracket, or any other character.
    Symbol(&'a str),
    End,
}

/// The next token, and the text after it.
pub(super) fn next(text: &str) -> (Token<'_>, &str) {
    let mut rest = text.trim_start();
    let token = token.parse_next(&mut rest).unwrap_or(Token::End);
    (token, rest)
}

fn token<'a>(input: &mut &'a str) -> winnow::Result<Token<'a>> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    // Past ASCII everything but space counts as a letter, so that combining marks do.
    let in_name = |c: char| {
        c.is_alphanumeric() || c == '_' || c == '.' || !(c.is_ascii() || c.is_whitespace())
    };
    let dice = (digit1.parse_to(), one_of(['d', 'D']), digit1.parse_to());
    alt((
        dice.map(|(dice, _, sides)| Token::Dice(dice, sides)),
        (digits, opt(exponent)).take().parse_to().map(Token::Number),
        take_while(1.., in_name).map(Token::Name),
        alt(("<=", ">=", "==", "!=", any.take())).map(Token::Symbol),
    ))
    .parse_next(input)
}
