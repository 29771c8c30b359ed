//! Random modifiers and their magnitudes.

use serde_json::{Value, json};

use super::Dice;
use super::effects::{ATTRIBUTES, first_modified};
use super::pack::sometimes;

const NUMBERS: &[f64] = &[0.1, 0.3, 0.5, 1.1, 1.5, 2.0, 3.0, 7.0, -0.7, -2.0];
pub(super) const OPS: &[&str] = &[
    "add_base",
    "add_base",
    "add_base",
    "multiply_additive",
    "divide_additive",
    "multiply_compound",
    "add_final",
    "override",
    "at_least",
    "at_most",
];
/// An effect, an ability or an item brings each of these to a tagged read.
const BROUGHT: &[&str] = &["Damage", "Damage.Fire", "Ability.N0", "Ability", "Item.Even", "Item"];

pub(super) fn lasting_modifier(dice: &mut Dice, effect: usize, may_snapshot: bool) -> Value {
    // Few attributes get most of the modifiers, so that they meet.
    let first = first_modified(effect);
    let rank = match dice.one_in(2) {
        true => dice.pick(&[1, 4]).max(first),
        false => first + dice.below(ATTRIBUTES.len() - first),
    };
    let value = magnitude(dice, &ATTRIBUTES[..rank], may_snapshot);
    let mut modifier =
        json!({ "attribute": ATTRIBUTES[rank], "op": dice.pick(OPS), "value": value });
    sometimes!(dice, 3, modifier["channel"] = dice.pick(&[1, 2, 9]));
    if modifier["op"] == "override" {
        sometimes!(dice, 2, modifier["priority"] = dice.pick(&[-1, 1]));
    }
    if modifier["op"] == "add_base" || modifier["op"] == "add_final" {
        sometimes!(dice, 2, modifier["bonus_type"] = dice.pick(&["luck", "luck", "morale"]));
    }
    sometimes!(dice, 6, modifier["for"] = { (dice.pick(&["any", "any", "none"])): [dice.pick(BROUGHT)] });
    modifier
}

pub(super) fn executed_modifier(dice: &mut Dice, may_snapshot: bool) -> Value {
    let mut value = magnitude(dice, ATTRIBUTES, may_snapshot);
    if dice.one_in(3) {
        value = json!(dice.pick(&[
            "floor(rand() * 6)",
            "if(target.has(Mood.Angry) or source.has(Mood), 4, 1)",
            "clamp(source.Might - target.Armor, 1, 9)",
            "1 / target.Load",
            "2d6",
            "dice(level, 4) - max(1d3, 1d3)",
            "0.5 * tagged(source.Might)",
            "9 - tagged(target.Armor)",
        ]));
    }
    if dice.one_in(2) {
        let attribute =
            dice.pick(&["IncomingDamage", "IncomingDamage", "IncomingHealing", "Stamina"]);
        return json!({ "attribute": attribute, "value": value });
    }
    json!({ "attribute": dice.pick(ATTRIBUTES), "op": dice.pick(OPS), "value": value })
}

fn magnitude(dice: &mut Dice, readable: &[&str], may_snapshot: bool) -> Value {
    let number = dice.pick(NUMBERS);
    let side = dice.pick(&["source", "target"]);
    match (dice.below(15), dice.pick_any(readable)) {
        (0 | 1, _) => json!(format!("{number} * level")),
        (2, _) => json!({ "curve": "ramp", "scale": number }),
        (3, _) => json!(format!("{number} * caller.Rank")),
        (4, _) => {
            dice.pick(&[json!({ "set_by_caller": "Rank" }), json!({ "custom": "half_level" })])
        }
        (5 | 6, Some(read)) => json!(format!("0.1 * {side}.{read}")),
        (7, Some(read)) => json!(format!("0.3 * base({side}.{read})")),
        (8, Some(read)) => {
            let mut value = json!({
                "attribute": read, "from": side, "coefficient": 0.1, "pre_add": number, "post_add": 1,
            });
            match dice.below(3) {
                0 => value["up_to_channel"] = json!(dice.below(2)),
                _ => value["read"] = json!(dice.pick(&["current", "base", "bonus"])),
            }
            value
        }
        (9, _) if may_snapshot => {
            json!({ "formula": format!("0.1 * {side}.{}", dice.pick(ATTRIBUTES)), "snapshot": true })
        }
        (10, Some(read)) => json!(dice.pick(&[
            format!("sqrt({side}.{read})"),
            format!("log({side}.{read} + 0.77)"),
            format!("curve(ramp, 0.13 * {side}.{read})"),
            format!("0.2 * up_to({side}.{read}, 1)"),
        ])),
        (11, _) => json!(dice.pick(&["pow(1.5, level)", "exp(0 - level)", "mod(0 - level, 1.5)"])),
        _ => json!(number),
    }
}
