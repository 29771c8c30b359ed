//! The default wording of a tooltip.

use std::ops::Range;

use ability_system::{AbilityCatalog, Op};

use super::{Fact, Interval, UseOutcome};

/// A number with at most two decimals, and no trailing zeros.
pub(super) fn number(value: f64) -> String {
    match format!("{value:.2}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}

fn number_or_unknown(value: Option<f64>) -> String {
    value.map_or_else(|| "?".into(), number)
}

/// Each name in braces, with where it stands. Any other brace is plain text.
pub(crate) fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let (name, after) = rest.split_at(rest.find(['{', '}'])?);
        let span = start..start + name.len() + 2;
        (after.starts_with('}') && !name.trim().is_empty()).then(|| (span, name.trim()))
    })
}

/// A description with its numbers in place. A name that has none stays as it is.
pub(super) fn fill(text: &str, mut value: impl FnMut(&str) -> Option<f64>) -> String {
    let (mut filled, mut done) = (String::new(), 0);
    for (span, name) in placeholders(text) {
        if let Some(value) = value(name) {
            filled.extend([&text[done..span.start], &number(value)]);
            done = span.end;
        }
    }
    filled + &text[done..]
}

fn modifier(name: &str, op: Op, value: Option<f64>) -> String {
    let signed = |value: Option<f64>| match number_or_unknown(value) {
        digits if digits.starts_with('-') => digits,
        digits => format!("+{digits}"),
    };
    let plain = number_or_unknown(value);
    match op {
        Op::MultiplyAdditive => format!("{}% {name}", signed(value.map(|it| (it - 1.0) * 100.0))),
        Op::MultiplyCompound => format!("x{plain} {name}"),
        Op::DivideAdditive => format!("{name} divided by {plain}"),
        Op::Override => format!("{name} is {plain}"),
        Op::AtLeast => format!("{name} is at least {plain}"),
        Op::AtMost => format!("{name} is at most {plain}"),
        _ => format!("{} {name}", signed(value)),
    }
}

fn interval(Interval { length, event }: &Interval) -> String {
    format!("{} {}", number_or_unknown(*length), event.as_deref().unwrap_or("s"))
}

/// A formula with the names of attributes as players know them.
fn condition(formula: &str, catalog: &AbilityCatalog) -> String {
    let in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let words = formula.split_inclusive(|c| !in_name(c)).flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.find(|c| !in_name(c)).unwrap_or(piece.len()));
        let word = match word.split_once('.') {
            Some((side, name)) if side.eq_ignore_ascii_case("target") => attribute(name, catalog),
            Some((side, name)) if side.eq_ignore_ascii_case("item") => name,
            _ => word,
        };
        [word, rest]
    });
    words.collect()
}

fn attribute<'a>(key: &'a str, catalog: &'a AbilityCatalog) -> &'a str {
    catalog.attributes().find(key).map_or(key, |(_, attribute)| attribute.display_name())
}

fn with_details(text: String, details: impl IntoIterator<Item = String>) -> String {
    let details = Vec::from_iter(details).join(", ");
    if details.is_empty() { text } else { format!("{text} ({details})") }
}

/// `name` is what players call the item or the affix that it names.
fn outcome_of_use(outcome: &UseOutcome, name: &str) -> String {
    match outcome {
        UseOutcome::Set { counter, value } => format!("sets {counter} to {value}"),
        UseOutcome::Add { counter, amount, max } => {
            with_details(format!("{amount:+} {counter}"), max.map(|max| format!("up to {max}")))
        }
        UseOutcome::Becomes(_) => format!("becomes {name}"),
        UseOutcome::Roll(rarity) => format!("is rolled as {rarity}"),
        UseOutcome::AddAffix(_) => format!("gains {name}"),
        UseOutcome::Gives { units: 1, .. } => format!("gives {name}"),
        UseOutcome::Gives { units, .. } => format!("gives {name} x{units}"),
        UseOutcome::GivesLoot => "gives random items".into(),
    }
}

impl Fact {
    /// `own` is what the fact alone does not tell: a name for players, or a description.
    pub(super) fn text(&self, own: &str, catalog: &AbilityCatalog) -> String {
        match self {
            Self::Name { .. } | Self::Description { .. } | Self::Effect { .. } => own.into(),
            Self::Rarity { rarity } => rarity.clone(),
            Self::Stat { stat, value } => format!("{stat}: {}", number(*value)),
            Self::Counter { counter, value } => format!("{counter}: {value}"),
            Self::StatModifier { stat, op, value } => modifier(stat, *op, *value) + own,
            Self::Modifier { attribute: key, op, value, every, bonus_type, only_for, .. } => {
                let mut text = modifier(attribute(key, catalog), *op, *value);
                text.extend(only_for.iter().map(|tags| format!(" for {tags}")));
                text.extend(every.iter().map(|every| format!(" every {}", interval(every))));
                with_details(text, bonus_type.clone())
            }
            Self::Ability { cost, cooldown, cast_time, charges, .. } => {
                let cost = (cost.iter()).map(|(key, amount)| {
                    format!("{} {}", number_or_unknown(*amount), attribute(key, catalog))
                });
                let details = [
                    cast_time.as_ref().map(|it| format!("{} cast", interval(it))),
                    cooldown.as_ref().map(|it| format!("{} cooldown", interval(it))),
                    (*charges > 1).then(|| format!("{charges} charges")),
                ];
                with_details(own.into(), cost.chain(details.into_iter().flatten()))
            }
            Self::OnUse { outcome } => format!("On use: {}", outcome_of_use(outcome, own)),
            Self::Size { width, height } => format!("Size: {width} by {height}"),
            Self::Price { price } => format!("Price: {}", number_or_unknown(*price)),
            Self::AttributeSet { set } => format!("Gives {set}"),
            Self::Requires { formula } => format!("Requires {}", condition(formula, catalog)),
            Self::EquipIf { formula } => format!("To equip: {}", condition(formula, catalog)),
            Self::Set { pieces, of } => format!("{own} ({pieces}/{of})"),
            Self::SetBonus { pieces: 1 } => "With 1 piece:".into(),
            Self::SetBonus { pieces } => format!("With {pieces} pieces:"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_at_most_two_decimals() {
        let printed = [100.0, 1.5, 20.0 / 3.0, -0.001, 0.0, 9.999].map(number);
        assert_eq!(printed, ["100", "1.5", "6.67", "0", "0", "10"]);
    }

    #[test]
    fn only_a_known_name_in_braces_is_filled_in() {
        let filled = fill("{{ A }} {B} {} {A{A} {", |name| (name == "A").then_some(2.0));
        assert_eq!(filled, "{2} {B} {} {A2 {");
    }
}
