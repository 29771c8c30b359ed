//! Random affixes and rarities.

use panoply::NewAffix;
use serde_json::{Value, json};

use super::Dice;
use super::depth::{add_own_modifiers, push_grant, stat_modifiers};
use super::gear::{add_filters, gift};
use super::pack::sometimes;

pub(crate) const AFFIXES: usize = 6;
pub(crate) const RARITIES: &[&str] = &["magic", "rare"];
/// The levels that items are rolled at.
pub(crate) const LEVELS: &[u32] = &[1, 2, 5];

pub(super) fn affix(dice: &mut Dice, index: usize) -> Value {
    let mut affix = json!({
        "name": format!("Affix {index}"),
        "pool": if index.is_multiple_of(2) { "prefix" } else { "suffix" },
        "rolls": { "Power": dice.pick(&[[1, 2], [-1, 4]]) },
    });
    // It has the name of a counter, which it hides from a named effect.
    sometimes!(dice, 3, affix["rolls"]["Rank"] = [4, 5]);
    sometimes!(dice, 2, affix["group"] = dice.name("Group", 2));
    sometimes!(dice, 4, affix["on"] = { "any": [dice.pick(&["Item.Even", "Item.Odd"])] });
    sometimes!(dice, 3, affix["levels"] = dice.pick(&[[1, 2], [2, 9]]));
    sometimes!(dice, 2, affix["weight"] = dice.pick(&[0.0, 0.5, 3.0, 200.0]));
    let values = [json!(2), json!("roll.Power"), json!("1 + roll.Power / 4 + item.Rank")];
    sometimes!(dice, 2, affix["modifies_item"] = stat_modifiers(dice, &values));
    add_own_modifiers(dice, &mut affix, &["roll.Power", "roll.Power * item.Edge", "item.Rank"]);
    if dice.one_in(2) {
        let mut grant = gift(dice);
        add_filters(dice, &mut grant);
        sometimes!(dice, 4, grant["when"] = "roll.Power > 1");
        push_grant(&mut affix, grant);
    }
    affix
}

pub(super) fn rarities(dice: &mut Dice) -> Value {
    json!({
        "magic": { "affixes": { "prefix": [0, 1], "suffix": dice.below(2) } },
        "rare": { "affixes": { "prefix": [1, 3], "suffix": [1, 2] }, "name": "{prefix} {item} {suffix}" },
    })
}

pub(super) fn new_affix(dice: &mut Dice) -> NewAffix {
    let affix = NewAffix::new(dice.name("af", AFFIXES).as_str());
    if dice.one_in(2) { affix.roll("Power", dice.pick(&[1, 1, 2, 4])) } else { affix }
}
