//! Random abilities.

use serde_json::{Value, json};

use super::effects::{EFFECTS, EVENTS, INPUTS, MOODS};
use super::pack::sometimes;
use super::{Dice, clocks, conditions};

/// An effect whose name is that of an ability and then this is applied by that ability alone, so a
/// test knows what it ends with.
pub(crate) const TIE: &str = "_tie";

pub(super) fn ability(dice: &mut Dice, index: usize) -> Value {
    let mut ability = json!({ "tags": [format!("Ability.N{}", index % 3)] });
    sometimes!(dice, 2, ability["cost"] = { "Mana": dice.pick(&[json!(5), json!("3 * level")]) });
    sometimes!(dice, 6, ability["cost"] = { "Stamina": 30, "Mana": 1 });
    // The first can be below 0, and the second is no number at level 0.
    sometimes!(dice, 8, ability["cost"] = { "Mana": dice.pick(&["5 - 3 * level", "4 / level"]) });
    sometimes!(dice, 8, ability["cost"] = { "Mana": dice.pick(&["2d4", "0.4 * tagged(source.Might)"]) });
    sometimes!(dice, 3, ability["cooldown"] = dice.pick(&[0.5, 2.0]));
    sometimes!(dice, 3, ability["max_targets"] = dice.pick(&[1, 1, 2]));
    sometimes!(dice, 5, ability["while_dead"] = true);
    sometimes!(dice, 6, ability["activate_if"] = { "none": [dice.pick(MOODS)] });
    sometimes!(dice, 6, ability["activate_if"] = conditions::of_activation(dice));
    sometimes!(dice, 4, ability["cancel_if"] = { "any": [dice.pick(MOODS), dice.name("Mark.N", EFFECTS)] });
    sometimes!(dice, 2, ability["owned_tags"] = [dice.name("Busy.N", 2)]);
    sometimes!(dice, 6, ability["blocks"] = [dice.name("Ability.N", 3)]);
    sometimes!(dice, 6, ability["cancels"] = [dice.name("Ability.N", 3)]);
    sometimes!(dice, 2, ability["self_effects"] = [dice.name("fx", EFFECTS)]);
    sometimes!(dice, 2, ability["target_effects"] = [dice.name("fx", EFFECTS)]);
    sometimes!(dice, 3, ability["instancing"] = "per_execution");
    sometimes!(dice, 2, ability["input"] = dice.pick(INPUTS));
    sometimes!(dice, 8, ability["server_only"] = true);
    sometimes!(
        dice,
        2,
        ability["duration"] = dice.pick(&[json!(1), json!(3.5), json!("infinite")])
    );
    sometimes!(dice, 3, ability["behavior"] = "channel");
    add_timing(dice, &mut ability);
    match dice.below(12) {
        0 | 1 => {
            ability["activate_on_grant"] = json!(true);
            // A passive has no target, so with these it would never start.
            ability.as_object_mut().unwrap().remove("target_effects");
            sometimes!(dice, 2, ability["duration"] = "infinite");
        }
        2..=4 => {
            ability["triggers"] =
                json!([dice.pick(&[EVENTS, &["Event.Death", "Event.Kill"]].concat())]);
            sometimes!(dice, 5, ability["trigger_from"] = "own_item");
            sometimes!(dice, 3, ability["trigger_if"] = { "none": ["Mood.Calm"] });
            sometimes!(dice, 8, ability["activate_on_grant"] = true);
        }
        5 => {
            ability = json!({ "triggers": ["Event.Damage.Taken"], "target_effects": ["sting"] });
            if dice.one_in(2) {
                // The cost keeps damage that answers damage from going on to the limit of a chain.
                ability["retriggers"] = json!(true);
                ability["cost"] = json!({ "Stamina": 30 });
            }
        }
        _ => {}
    }
    if ability["activate_on_grant"] == true && !ability["owned_tags"].is_null() {
        // Its tags could kill the actor, who would revive as it is cancelled, and so on for ever.
        ability["while_dead"] = json!(true);
    }
    if !ability["target_effects"].is_null() {
        sometimes!(dice, 2, ability["needs_effect"] = true);
    }
    ability
}

fn add_timing(dice: &mut Dice, ability: &mut Value) {
    sometimes!(dice, 4, ability["cooldown"] = clocks::cooldown(dice));
    if !ability["cooldown"].is_null() && dice.one_in(2) {
        ability["charges"] = json!(dice.pick(&[1, 2, 2, 3]));
        sometimes!(dice, 3, ability["recharge"] = "all");
    }
    if !ability["behavior"].is_null() {
        return;
    }
    let times =
        [json!(0.25), json!(1), json!("0.5 * level"), json!("1d3 / 4"), json!("4 / target.Might")];
    sometimes!(dice, 3, ability["cast_time"] = dice.pick(&times));
    if !ability["duration"].is_null() && dice.one_in(2) {
        ability["pulse"] = json!({ "every": dice.pick(&[0.5, 1.0]) });
        let cost = dice.pick(&[json!(2), json!("9 * level"), json!("1d12")]);
        sometimes!(dice, 2, ability["pulse"]["cost"] = { "Mana": cost });
    }
}

/// Gives some abilities an effect that ends with them, directly or by way of a chain.
pub(super) fn add_ties(dice: &mut Dice, tree: &mut Value) {
    for (name, ability) in tree["abilities"].as_object().unwrap().clone() {
        if dice.one_in(2) {
            continue;
        }
        let mut applied = format!("{name}{TIE}");
        let mut tie = json!({
            "duration": dice.pick(&[json!("infinite"), json!(5)]),
            "ends_with": dice.pick(&["activation", "grant"]),
            "modifiers": [{ "attribute": "Armor", "op": "add_base", "value": "0.3 * level" }],
        });
        if dice.one_in(2) || !ability["pulse"].is_null() {
            tie["stacking"] = json!({ "limit": 2, "by": dice.pick(&["source", "target"]) });
        }
        sometimes!(dice, 4, tie["on_remove"] = [dice.name("fx", EFFECTS)]);
        tree["effects"][&applied] = tie;
        if dice.one_in(3) {
            let chain = json!({ "on_apply": [applied] });
            applied = format!("{name}_knot");
            tree["effects"][&applied] = chain;
        }
        let aims = !ability["target_effects"].is_null() && dice.one_in(2);
        let key = if aims { "target_effects" } else { "self_effects" };
        let others = ability[key].as_array().into_iter().flatten().cloned();
        tree["abilities"][&name][key] = others.chain([applied.into()]).collect();
    }
}
