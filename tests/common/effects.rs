//! Random effects.
//!
//! Content with a loop is refused, so everything here has a rank. A lasting modifier reads only
//! earlier attributes, an effect depends only on the tags of earlier effects, and it chains to, or
//! is immune to, only later ones. Its `active_if` reads only attributes that neither it nor a later
//! effect modifies.

use serde_json::{Value, json};

use super::modifiers::{executed_modifier, lasting_modifier};
use super::pack::sometimes;
use super::{Dice, clocks, conditions};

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
    "Fury",
    "Poise",
];
pub(super) const MOODS: &[&str] = &["Mood.Calm", "Mood.Angry", "Mood.Angry.Very"];
pub(super) const EVENTS: &[&str] = &["Event.Poke", "Event.Poke.Hard", "Event.Damage.Taken"];
/// Only archetypes and `add_public_tag` give tags below `Kind`, so every client must see them all.
pub(super) const PUBLIC_TAGS: &[&str] = &["Kind.Hero", "Kind.Outlaw"];
pub(super) const INPUTS: &[&str] = &["Fire", "Use"];

pub(super) fn grantable(dice: &mut Dice) -> String {
    format!("fx{}", dice.below(EFFECTS / 2) * 2)
}

pub(super) fn learnable(dice: &mut Dice) -> String {
    dice.name("ab", ABILITIES - 1)
}

/// The first of [`ATTRIBUTES`] that an effect may give a lasting modifier.
pub(super) fn first_modified(effect: usize) -> usize {
    match effect {
        ..6 => 0,
        6..10 => 4,
        10..13 => 13,
        _ => 14,
    }
}

pub(super) fn effect(dice: &mut Dice, index: usize) -> Value {
    let is_grantable = index.is_multiple_of(2);
    let is_instant = !is_grantable && dice.one_in(4);
    let is_periodic = !is_instant && dice.one_in(if is_grantable { 4 } else { 3 });
    let modifiers: Vec<_> = (0..1 + dice.below(3))
        .map(|_| match is_instant || is_periodic {
            true => executed_modifier(dice, !is_grantable),
            false => lasting_modifier(dice, index, !is_grantable),
        })
        .collect();
    let mut effect = json!({ "modifiers": modifiers, "tags": [format!("Effect.N{index}")] });
    sometimes!(dice, 3, effect["tags"] = [format!("Effect.N{index}"), "Damage.Fire"]);
    sometimes!(dice, 5, effect["sends"] = [dice.pick(&["Event.Poke", "Event.Tick", "Event.Tick"])]);
    if !is_grantable && dice.one_in(2) {
        add_values(dice, &mut effect);
    }
    let has_values = !effect["values"].is_null();
    sometimes!(dice, 2, effect["cues"] = [dice.name("Cue.N", 3)]);
    sometimes!(dice, 3, effect["replicate"] = dice.pick(&["all", "owner", "none"]));
    sometimes!(dice, 9, effect["cancels_abilities"] = [dice.name("Ability.N", 3)]);
    sometimes!(dice, 9, effect["removes"] = [{ "effects": [dice.name("fx", EFFECTS)] }]);
    sometimes!(dice, 19, effect["removes"] = [{ "owns": { "any": ["Mark"] }, "source": { "none": ["Mood"] } }]);
    if let Some(next) = later(dice, index) {
        sometimes!(dice, 6, effect["on_apply"] = [next]);
        sometimes!(dice, 12, effect["on_apply"] = [{ "effect": next, "if_source": { "any": ["Mood"] } }]);
        sometimes!(dice, 7, effect["on_apply"] = [{ "effect": next, "if": conditions::gate(dice, has_values) }]);
    }
    if is_instant || is_periodic {
        sometimes!(dice, 4, effect["executions"] = ["strike"]);
    }
    if !is_grantable {
        sometimes!(dice, 8, effect["chance"] = 0.6);
        sometimes!(
            dice,
            8,
            effect["chance"] = dice.pick(&["0.07 * source.Might", "level - 0.4", "1d4 / 3"])
        );
        sometimes!(dice, 8, effect["can_apply"] = ["alive"]);
        sometimes!(dice, 8, effect["apply_if"] = { "none": [dice.pick(MOODS)] });
        sometimes!(dice, 5, effect["apply_if"] = conditions::gate(dice, has_values));
    }
    if is_periodic {
        effect["period"] = clocks::period(dice, is_grantable);
        if effect["period"]["event"] == "Event.Tick" {
            // It would set itself off, up to the limit of a chain.
            effect.as_object_mut().unwrap().remove("sends");
        }
        sometimes!(dice, 3, effect["execute_on_application"] = true);
    }
    if !is_instant {
        make_lasting(dice, index, &mut effect);
    }
    effect
}

/// `Rank` is a value that most callers give, and it is then not rolled.
fn add_values(dice: &mut Dice, effect: &mut Value) {
    let rolls = ["1d6", "1d6", "rand() * 6", "0.3 * tagged(source.Might)", "1d6 / level"];
    effect["values"] = json!({ "Roll": dice.pick(&rolls) });
    sometimes!(dice, 2, effect["values"]["Rank"] = "1d3");
    sometimes!(dice, 2, effect["modifiers"][0]["value"] = "0.5 * caller.Roll");
}

fn later(dice: &mut Dice, index: usize) -> Option<String> {
    (index + 1 < EFFECTS).then(|| format!("fx{}", index + 1 + dice.below(EFFECTS - index - 1)))
}

fn make_lasting(dice: &mut Dice, index: usize, effect: &mut Value) {
    let is_grantable = index.is_multiple_of(2);
    let is_timed = !is_grantable && !dice.one_in(4);
    effect["duration"] = if is_timed { clocks::duration(dice) } else { json!("infinite") };
    if is_timed && effect["period"].is_object() && index % 4 == 1 {
        // Long enough for its event to come.
        effect["duration"] = json!(20);
    }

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
    let (readable, has_values) =
        (&ATTRIBUTES[..first_modified(index)], !effect["values"].is_null());
    let odds = if readable.is_empty() { 8 } else { 2 };
    sometimes!(
        dice,
        odds,
        effect["active_if"] = conditions::live(dice, readable, &conditions, has_values)
    );
    if !is_grantable {
        sometimes!(dice, 8, effect["remove_if"] = { "any": [dice.pick(&conditions)] });
        sometimes!(
            dice,
            5,
            effect["remove_if"] = conditions::live(dice, ATTRIBUTES, &conditions, has_values)
        );
        sometimes!(dice, 4, effect["ends_with"] = dice.pick(&["source", "activation", "grant"]));
        if dice.one_in(3) {
            let amounts =
                [json!(4), json!(20), json!("6 * level"), json!("2d6"), json!("source.Might")];
            effect["absorbs"] = json!({ "amount": dice.pick(&amounts) });
            sometimes!(dice, 3, effect["absorbs"]["tags"] = { (dice.pick(&["any", "none"])): ["Damage.Fire"] });
        }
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
    if dice.one_in(5) {
        effect["stacking"] = json!({ "by": "strongest" });
        sometimes!(dice, 2, effect["stacking"]["limit"] = dice.pick(&[1, 2]));
    } else if dice.one_in(2) {
        let mut stacking = json!({ "limit": dice.pick(&[0, 1, 1, 2, 3]) });
        sometimes!(dice, 3, stacking["by"] = "source");
        sometimes!(dice, 2, stacking["duration"] = dice.pick(&["keep", "extend"]));
        sometimes!(dice, 2, stacking["period"] = dice.pick(&["keep", "reset", "reset"]));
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
        if !is_grantable && effect["period"].is_null() && dice.one_in(2) {
            let (side, read) = (
                dice.pick(&["source", "target"]),
                ATTRIBUTES[dice.pick(&[1, 4]).max(first_modified(index))],
            );
            let value = json!({ "formula": format!("0.2 * {side}.{read}"), "snapshot": true });
            effect["modifiers"][0] = json!({ "attribute": read, "op": "add_base", "value": value });
        }
    }
}
