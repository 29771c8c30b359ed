//! Random formulas that serve as conditions.

use super::Dice;

/// For `active_if` and `remove_if`, which may read these attributes and test these tags.
pub(super) fn live(dice: &mut Dice, readable: &[&str], tags: &[String], has_roll: bool) -> String {
    let (side, sign) = (dice.pick(&["source", "target"]), dice.pick(&["<", ">"]));
    // Each is compared with a number near its first value, so that play crosses it.
    let comparisons = [
        ("Might", 10.05),
        ("Focus", 1.55),
        ("Armor", 2.55),
        ("Mana", 36.55),
        ("Shield", 4.55),
        ("Fury", 1.55),
    ];
    let comparisons = Vec::from_iter(comparisons.into_iter().filter(|it| readable.contains(&it.0)));
    let formula = match (dice.below(8), dice.pick_any(&comparisons)) {
        (0, _) if has_roll => format!("caller.Roll {sign} 2.5"),
        (1, _) => dice.pick(&["level - 1", "caller.Rank < 2"]).to_owned(),
        (2 | 3, _) if readable.contains(&"Health") => {
            format!("{side}.Health {sign} 0.93 * {side}.MaxHealth")
        }
        (4, Some((read, _))) => format!("source.{read} {sign} target.{read} + 0.013"),
        (_, Some((read, near))) => format!("{side}.{read} {sign} {near}"),
        (_, None) => format!("base({side}.Might) {sign} 10.05"),
    };
    match dice.below(6) {
        0 => format!("{formula} or target.has({})", dice.pick(tags)),
        1 => format!("{formula} and not target.has({})", dice.pick(tags)),
        _ => formula,
    }
}

/// For `apply_if`, and for the `if` of a chained effect.
pub(super) fn gate(dice: &mut Dice, has_roll: bool) -> &'static str {
    if has_roll && dice.one_in(2) {
        return "caller.Roll > 2";
    }
    dice.pick(&[
        "1d20 + source.Might > 14 + target.Armor",
        "rand() < 0.7",
        "source.Might >= target.Might",
        "target.Armor > 0 and not source.has(Mood.Calm)",
        "tagged(source.Might) > 9",
    ])
}

pub(super) fn of_activation(dice: &mut Dice) -> &'static str {
    dice.pick(&[
        "target.Mana > 0.5 * source.MaxMana",
        "level < 3 and not target.has(Mood.Angry)",
        "caller.Rank > 0 or source.Might > 10",
        "caller.Magnitude != 1",
    ])
}
