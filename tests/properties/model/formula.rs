//! The formulas that random packs use in lasting modifiers, live conditions and `follows`.

use std::iter::Peekable;
use std::vec::IntoIter;

/// The operators from the loosest to the tightest.
const LEVELS: &[&[&str]] = &[&["or"], &["and"], &["<", ">"], &["+", "-"], &["*", "/"]];

/// Gives the value of a name such as `target.Might`, or of a call such as `base(target.Might)`
/// together with the name in its brackets and the number after that. `None` if it cannot be known.
pub(super) type Reader<'a> = &'a dyn Fn(&str, &str, f64) -> Option<f64>;

struct Parser<'a> {
    words: Peekable<IntoIter<&'a str>>,
    read: Reader<'a>,
}

pub(super) fn evaluate(formula: &str, read: Reader<'_>) -> Option<f64> {
    let spaced = formula.replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
    let words = Vec::from_iter(spaced.split_whitespace()).into_iter().peekable();
    let mut parser = Parser { words, read };
    let value = parser.level(0)?;
    assert_eq!(parser.words.next(), None, "in {formula}");
    Some(value)
}

pub(super) fn is_true(value: f64) -> bool {
    value != 0.0 && !value.is_nan()
}

/// Numbers that are very close are equal, unless both are whole.
fn is_less(a: f64, b: f64) -> bool {
    let are_whole = a.fract() == 0.0 && b.fract() == 0.0;
    b - a > if are_whole { 0.0 } else { 1e-12 * a.abs().max(b.abs()).max(1.0) }
}

impl Parser<'_> {
    fn level(&mut self, level: usize) -> Option<f64> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.level(level + 1)?;
        while let Some(operator) = self.words.next_if(|word| operators.contains(word)) {
            let right = self.level(level + 1)?;
            left = match operator {
                "or" => f64::from(is_true(left) || is_true(right)),
                "and" => f64::from(is_true(left) && is_true(right)),
                "<" => f64::from(is_less(left, right)),
                ">" => f64::from(is_less(right, left)),
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                _ => left / right,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<f64> {
        let word = self.words.next().unwrap();
        match word {
            "not" => return Some(f64::from(!is_true(self.operand()?))),
            "(" => return self.last_arguments().map(|it| it.0),
            _ if self.words.next_if_eq(&"(").is_none() => {
                return word.parse().ok().or_else(|| (self.read)(word, "", 0.0));
            }
            "base" | "up_to" | "curve" | "target.has" => {
                let name = self.words.next().unwrap();
                let has_number = self.words.next() == Some(",");
                let number = if has_number { self.last_arguments()?.0 } else { 0.0 };
                return (self.read)(word, name, number);
            }
            _ => {}
        }
        let (a, b) = self.last_arguments()?;
        Some(match word {
            "floor" => (a + 1e-12 * a.abs().max(1.0)).floor(),
            "pow" => a.powf(b),
            "sqrt" => a.sqrt(),
            "exp" => a.exp(),
            "log" => a.ln(),
            "mod" => a - b * (a / b).floor(),
            _ => panic!("the model does not know `{word}`"),
        })
    }

    /// One or two values, and the bracket that closes them.
    fn last_arguments(&mut self) -> Option<(f64, f64)> {
        let first = self.level(0)?;
        let has_more = self.words.next() == Some(",");
        Some((first, if has_more { self.last_arguments()?.0 } else { 0.0 }))
    }
}
