//! Random durations, periods and cooldowns, in seconds or in events.

use serde_json::{Value, json};

use super::Dice;
use super::pack::sometimes;

/// Only the game sends these.
pub(super) const TURNS: &[&str] = &["Event.Turn.Start", "Event.Turn.End"];

pub(super) fn duration(dice: &mut Dice) -> Value {
    if dice.one_in(3) {
        let others = ["Event.Turn", "Event.Tick", "Event.Poke", "Event.Damage.Taken"];
        return events(dice, &[TURNS, &others].concat(), false);
    }
    dice.pick(&[
        json!(1),
        json!(2.5),
        json!(6),
        json!("level"),
        json!("level - 1"),
        json!("1 + rand() * 3"),
    ])
}

pub(super) fn period(dice: &mut Dice, is_grantable: bool) -> Value {
    match dice.below(5) {
        0 | 1 => events(dice, &["Event.Turn", "Event.Turn.End", "Event.Tick"], is_grantable),
        2 | 3 if !is_grantable => {
            json!(dice.pick(&["0.5 * level", "1d4 / 4", "clamp(5 / source.Might, 0.25, 2)"]))
        }
        _ => json!(dice.pick(&[0.25, 0.5, 1.0])),
    }
}

pub(super) fn cooldown(dice: &mut Dice) -> Value {
    if dice.one_in(2) {
        return events(dice, &["Event.Turn", "Event.Turn.Start", "Event.Poke"], false);
    }
    json!(dice.pick(&["level", "1d3", "0.2 * tagged(source.Might)"]))
}

fn events(dice: &mut Dice, tags: &[&str], is_plain: bool) -> Value {
    let mut clock = json!({ "event": dice.pick(tags) });
    sometimes!(dice, 2, clock["count"] = dice.pick(&[2, 3]));
    sometimes!(dice, 4, clock["if"] = { "none": [dice.pick(&["Mood.Calm", "Damage.Fire"])] });
    if !is_plain {
        sometimes!(dice, 4, clock["count"] = dice.pick(&["level", "1d3"]));
        sometimes!(dice, 3, clock["of"] = "source");
    }
    clock
}
