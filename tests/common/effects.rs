//! Random effects and abilities.
//!
//! Content with a loop is refused, so everything here has a rank. A lasting modifier reads only
//! earlier attributes, an effect depends only on the tags of earlier effects, and it chains to, or
//! is immune to, only later ones.

use serde_json::{Value, json};

use super::Dice;
use super::pack::sometimes;

/// The even ones are fit to be granted.
pub(super) const EFFECTS: usize = 14;
/// The last is given only by effects.
pub(super) const ABILITIES: usize = 6;
/// Only effects below this give abilities, and only the others depend on what abilities own.
const FIRST_TO_READ_BUSY: usize = 5;

pub(super) const ATTRIBUTES: &[&str] = &[
    "Load",
    "Might",
    "Focus",
    "Room",
    "Armor",
    "Ward",
    "MaxMana",
    "Mana",
    "MaxHealth",
    "HealthRegenRate",
    "MaxShield",
    "Shield",
    "Health",
];
pub(super) const MOODS: &[&str] = &["Mood.Calm", "Mood.Angry", "Mood.Angry.Very"];
pub(super) const EVENTS: &[&str] = &["Event.Poke", "Event.Poke.Hard", "Event.Damage.Taken"];
pub(super) const INPUTS: &[&str] = &["Fire", "Use"];
const NUMBERS: &[f64] = &[0.1, 0.3, 0.5, 1.1, 1.5, 2.0, 3.0, 7.0, -0.7, -2.0];
const OPS: &[&str] = &[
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

pub(super) fn grantable(dice: &mut Dice) -> String {
    format!("fx{}", dice.below(EFFECTS / 2) * 2)
}

pub(super) fn learnable(dice: &mut Dice) -> String {
    dice.name("ab", ABILITIES - 1)
}

pub(super) fn effect(dice: &mut Dice, index: usize) -> Value {
    let is_grantable = index.is_multiple_of(2);
    let is_instant = !is_grantable && dice.one_in(4);
    let is_periodic = !is_instant && dice.one_in(4);
    let modifiers: Vec<_> = (0..1 + dice.below(3))
        .map(|_| match is_instant || is_periodic {
            true => executed_modifier(dice, !is_grantable),
            false => lasting_modifier(dice, !is_grantable),
        })
        .collect();
    let mut effect = json!({ "modifiers": modifiers, "tags": [format!("Effect.N{index}")] });
    sometimes!(dice, 2, effect["cues"] = [dice.name("Cue.N", 3)]);
    sometimes!(dice, 9, effect["cancels_abilities"] = [dice.name("Ability.N", 3)]);
    sometimes!(dice, 9, effect["removes"] = [{ "effects": [dice.name("fx", EFFECTS)] }]);
    sometimes!(dice, 19, effect["removes"] = [{ "owns": { "any": ["Mark"] }, "source": { "none": ["Mood"] } }]);
    if let Some(next) = later(dice, index) {
        sometimes!(dice, 6, effect["on_apply"] = [next]);
        sometimes!(dice, 12, effect["on_apply"] = [{ "effect": next, "if_source": { "any": ["Mood"] } }]);
    }
    if is_instant || is_periodic {
        sometimes!(dice, 4, effect["executions"] = ["strike"]);
    }
    if !is_grantable {
        sometimes!(dice, 5, effect["chance"] = 0.6);
        sometimes!(dice, 8, effect["can_apply"] = ["alive"]);
        sometimes!(dice, 8, effect["apply_if"] = { "none": [dice.pick(MOODS)] });
    }
    if is_periodic {
        effect["period"] = json!(dice.pick(&[0.25, 0.5, 1.0]));
        sometimes!(dice, 3, effect["execute_on_application"] = true);
    }
    if !is_instant {
        make_lasting(dice, index, &mut effect);
    }
    effect
}

fn later(dice: &mut Dice, index: usize) -> Option<String> {
    (index + 1 < EFFECTS).then(|| format!("fx{}", index + 1 + dice.below(EFFECTS - index - 1)))
}

fn make_lasting(dice: &mut Dice, index: usize, effect: &mut Value) {
    let is_grantable = index.is_multiple_of(2);
    let is_timed = !is_grantable && !dice.one_in(4);
    let durations = [json!(1), json!(2.5), json!(6), json!("level"), json!("1 + rand() * 3")];
    effect["duration"] = if is_timed { dice.pick(&durations) } else { json!("infinite") };

    sometimes!(dice, 2, effect["grants_tags"] = [format!("Mark.N{index}")]);
    sometimes!(dice, 12, effect["blocks_abilities"] = [dice.name("Ability.N", 3)]);
    let mut conditions = vec![dice.pick(MOODS).to_owned()];
    if index > 0 {
        conditions.push(dice.name("Mark.N", index));
    }
    if index < FIRST_TO_READ_BUSY {
        sometimes!(dice, 3, effect["grants_abilities"] = [format!("ab{}", ABILITIES - 1)]);
    } else {
        conditions.push(dice.name("Busy.N", 2));
    }
    sometimes!(dice, 3, effect["active_if"] = { (dice.pick(&["none", "none", "any"])): conditions });
    sometimes!(dice, 12, effect["active_if"] = { "all": [{ "none": [conditions[0]] }] });
    if !is_grantable {
        sometimes!(dice, 6, effect["remove_if"] = { "any": [dice.pick(&conditions)] });
    }
    if let Some(next) = later(dice, index) {
        sometimes!(dice, 6, effect["immune_to"] = [{ "effects": [next] }]);
        sometimes!(dice, 8, effect["immune_to"] = [{ "tags": { "any": [next.replace("fx", "Effect.N")] } }]);
    }
    for key in ["on_remove", "on_end", "on_expire"] {
        if let Some(next) = later(dice, index).filter(|_| is_timed || key != "on_expire") {
            sometimes!(dice, 8, effect[key] = [next]);
        }
    }
    if dice.one_in(2) {
        let mut stacking = json!({ "limit": dice.pick(&[0, 1, 1, 2, 3]) });
        sometimes!(dice, 3, stacking["by"] = "source");
        sometimes!(dice, 2, stacking["duration"] = dice.pick(&["keep", "extend"]));
        sometimes!(dice, 2, stacking["period"] = "keep");
        sometimes!(dice, 2, stacking["expiration"] = dice.pick(&["remove_one", "refresh"]));
        if let Some(next) = later(dice, index).filter(|_| stacking["limit"] != 0) {
            sometimes!(dice, 3, stacking["overflow"] = [next]);
            sometimes!(
                dice,
                2,
                stacking[dice.pick(&["deny_overflow", "clear_on_overflow"])] = true
            );
        }
        effect["stacking"] = stacking;
    }
}

fn lasting_modifier(dice: &mut Dice, may_snapshot: bool) -> Value {
    // Few attributes get most of the modifiers, so that they meet.
    let rank = if dice.one_in(2) { dice.pick(&[1, 4]) } else { dice.below(ATTRIBUTES.len()) };
    let value = magnitude(dice, &ATTRIBUTES[..rank], may_snapshot);
    let mut modifier =
        json!({ "attribute": ATTRIBUTES[rank], "op": dice.pick(OPS), "value": value });
    sometimes!(dice, 3, modifier["channel"] = dice.pick(&[1, 2, 9]));
    if modifier["op"] == "override" {
        sometimes!(dice, 2, modifier["priority"] = dice.pick(&[-1, 1]));
    }
    modifier
}

fn executed_modifier(dice: &mut Dice, may_snapshot: bool) -> Value {
    let mut value = magnitude(dice, ATTRIBUTES, may_snapshot);
    if dice.one_in(4) {
        value = json!(dice.pick(&[
            "floor(rand() * 6)",
            "if(target.has(Mood.Angry) or source.has(Mood), 4, 1)",
            "clamp(source.Might - target.Armor, 1, 9)",
            "1 / target.Load",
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
    match (dice.below(13), dice.pick_any(readable)) {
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
        _ => json!(number),
    }
}

pub(super) fn ability(dice: &mut Dice, index: usize) -> Value {
    let mut ability = json!({ "tags": [format!("Ability.N{}", index % 3)] });
    sometimes!(dice, 2, ability["cost"] = { "Mana": dice.pick(&[json!(5), json!("3 * level")]) });
    sometimes!(dice, 6, ability["cost"] = { "Stamina": 30, "Mana": 1 });
    sometimes!(dice, 3, ability["cooldown"] = dice.pick(&[0.5, 2.0]));
    sometimes!(dice, 6, ability["activate_if"] = { "none": [dice.pick(MOODS)] });
    sometimes!(dice, 2, ability["owned_tags"] = [dice.name("Busy.N", 2)]);
    sometimes!(dice, 6, ability["blocks"] = [dice.name("Ability.N", 3)]);
    sometimes!(dice, 6, ability["cancels"] = [dice.name("Ability.N", 3)]);
    sometimes!(dice, 2, ability["self_effects"] = [dice.name("fx", EFFECTS)]);
    sometimes!(dice, 2, ability["target_effects"] = [dice.name("fx", EFFECTS)]);
    sometimes!(dice, 3, ability["instancing"] = "per_execution");
    sometimes!(dice, 2, ability["input"] = dice.pick(INPUTS));
    sometimes!(dice, 7, ability["activate_on_grant"] = true);
    sometimes!(dice, 8, ability["server_only"] = true);
    sometimes!(
        dice,
        2,
        ability["duration"] = dice.pick(&[json!(1), json!(3.5), json!("infinite")])
    );
    sometimes!(dice, 3, ability["behavior"] = "channel");
    if dice.one_in(4) {
        let trigger = dice.pick(EVENTS);
        ability["triggers"] = json!([trigger]);
        sometimes!(dice, 3, ability["trigger_if"] = { "none": ["Mood.Calm"] });
        if trigger == "Event.Damage.Taken" {
            // Without it, damage that answers damage would spend every case at the chain limit.
            ability["cooldown"] = json!(0.5);
        }
    }
    ability
}
