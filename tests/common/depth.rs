//! Random stats, bonuses and requirements of items.

use serde_json::{Value, json};

use super::Dice;
use super::gear::add_filters;
use super::modifiers::{OPS, lasting_modifier};
use super::pack::sometimes;

/// Each reads only earlier ones.
pub(crate) const STATS: &[&str] = &["Heft", "Edge", "Dps"];

pub(super) fn deepen(dice: &mut Dice, item: &mut Value) {
    if !item["holds"].is_null() || dice.one_in(2) {
        item["stats"] = json!({ "Edge": dice.pick(&[json!(3), json!("2 + item.Rank")]) });
        if dice.one_in(2) {
            item["stats"]["Heft"] = json!(1.25);
            item["stats"]["Dps"] = json!("item.Edge * item.Heft");
        }
    }
    let values = [json!(1.5), json!("1 + item.Rank"), json!("0.5 * item.Edge")];
    sometimes!(dice, 2, item["modifies_host"] = stat_modifiers(dice, &values));
    add_own_modifiers(dice, item, &["item.Edge", "item.Rank", "0.5 * item.Dps"]);
    sometimes!(dice, 4, item["requires"] = requirement(dice));
}

pub(super) fn stat_modifiers(dice: &mut Dice, values: &[Value]) -> Value {
    let modifier = |_| {
        let stat = dice.pick(&[STATS, &["Edge"]].concat());
        let mut modifier =
            json!({ "stat": stat, "op": dice.pick(OPS), "value": dice.pick(values) });
        sometimes!(dice, 4, modifier["channel"] = 1);
        modifier
    };
    (0..2).map(modifier).collect()
}

/// Gives an item or an affix `bonuses`, a grant of `modifiers` and an effect that reads its numbers.
pub(super) fn add_own_modifiers(dice: &mut Dice, giver: &mut Value, numbers: &[&str]) {
    sometimes!(dice, 3, giver["bonuses"]["Might"] = dice.pick(&[2, 3, -3]));
    sometimes!(dice, 3, giver["bonuses"][dice.pick(&["Armor", "MaxMana"])] = dice.pick(numbers));
    if dice.one_in(4) {
        let own = json!({ "attribute": "Armor", "op": "add_base", "value": dice.pick(numbers) });
        let mut grant = json!({ "modifiers": [lasting_modifier(dice, 0, false), own] });
        sometimes!(dice, 3, grant["level"] = { "counter": "Rank" });
        add_filters(dice, &mut grant);
        push_grant(giver, grant);
    }
    if dice.one_in(6) {
        push_grant(giver, json!({ "effect": "keen" }));
    }
}

/// Makes an item likely to need another, to carry one, or to spoil what it needs.
pub(super) fn make_demanding(dice: &mut Dice, item: &mut Value) {
    if !dice.one_in(4) {
        item["requires"] = json!(requirement(dice));
        let usual = ["target.Might > 9.05", "target.Might > 11.05", "target.Armor > 5.05"];
        sometimes!(dice, 2, item["requires"] = dice.pick(&usual));
    }
    let (attribute, value) = dice.pick(&[("Might", 2), ("Might", 2), ("Might", -3), ("Armor", 3)]);
    let modifier = json!({ "attribute": attribute, "op": "add_base", "value": value });
    push_grant(item, json!({ "modifiers": [modifier] }));
}

pub(super) fn push_grant(giver: &mut Value, grant: Value) {
    let earlier = giver["grants"].as_array().into_iter().flatten().cloned();
    giver["grants"] = earlier.chain([grant]).collect();
}

/// Each attribute is compared with a number near its first value, so that play crosses it.
fn requirement(dice: &mut Dice) -> String {
    let term = |dice: &mut Dice| match dice.below(12) {
        0..4 => format!("target.Might > {}", dice.pick(&[9.05, 9.05, 11.05, 13.05])),
        4 | 5 => format!("target.Armor > {}", dice.pick(&[2.05, 5.05, 8.05])),
        6 => format!("target.has(Mark) {} target.has(Mood)", dice.pick(&["or", "or not"])),
        7 => format!("not target.has({})", dice.pick(&["Mark.N0", "Mark.N2", "Mood.Angry"])),
        8 => dice.pick(&["item.Edge + item.Rank > 3.05", "host.Rank < 2"]).to_owned(),
        _ => dice
            .pick(&[
                "base(target.Might) > 9.05",
                "target.Load < 3.05",
                "target.Focus > 1.55",
                "target.Room > 4.55",
                "target.MaxMana > 51.05",
                "target.Mana > 36.55",
                "target.Poise > 4.15",
                "target.Health > 0.93 * target.MaxHealth",
                "up_to(target.Might, 0) > 10.55",
            ])
            .to_owned(),
    };
    let first = term(dice);
    if dice.one_in(4) {
        format!("{first} {} {}", dice.pick(&["and", "or"]), term(dice))
    } else {
        first
    }
}
