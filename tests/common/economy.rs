//! Random grids, limits, starting items, recipes and shops.

use serde_json::{Value, json};

use super::Dice;
use super::gear::{ITEMS, STACKING_ITEMS};
use super::pack::sometimes;

pub(super) const RECIPES: usize = 3;

pub(super) fn add_to(dice: &mut Dice, tree: &mut Value) {
    for index in 0..ITEMS {
        goods(dice, index, &mut tree["items"][format!("it{index}")]);
    }
    let layouts = &mut tree["containers"];
    let rows = dice.pick(&[json!(4), json!({ "attribute": "Room", "fallback": 4 })]);
    for (name, grid) in [("backpack", json!([4, rows])), ("pouch", json!([3, 2]))] {
        if dice.one_in(3) {
            layouts[name].as_object_mut().unwrap().remove("slots");
            layouts[name]["grid"] = grid;
        }
    }
    for (name, max) in [("backpack", 7), ("paperdoll", 2)] {
        sometimes!(dice, 4, layouts[name]["limits"] = [{ "tags": { "any": ["Item.Odd"] }, "max": max }]);
    }
    let currency = dice.pick(&[json!({ "item": "it2" }), json!({ "attribute": "Stamina" })]);
    let mut shop = json!({ "currency": currency, "sells": ["it1", "it4", "it5"] });
    sometimes!(dice, 2, shop["markup"] = "1 + 0.01 * target.Might");
    sometimes!(dice, 3, shop["keeps"] = false);
    layouts["stall"] = json!({ "type": "Container.Shop", "slots": 3, "shop": shop });
    tree["actors"]["account"]["containers"]["stall"] = json!("stall");
    sometimes!(dice, 3, tree["actors"]["hero"]["items"]["bag"] = ["it1", { "loot": "lt2" }]);
    tree["items"]["it5"]["built_from"] = json!(["it1", "it6"]);
    tree["recipes"] = (0..RECIPES).map(|index| (format!("rc{index}"), recipe(dice))).collect();
}

fn goods(dice: &mut Dice, index: usize, item: &mut Value) {
    match dice.below(4) {
        0 => item["size"] = json!(dice.pick(&[[1, 2], [2, 1], [2, 2]])),
        1 => item["shape"] = json!(["##", "#."]),
        _ => {}
    }
    sometimes!(dice, 2, item["rotates"] = true);
    if index < ITEMS - 1 {
        item["price"] = dice.pick(&[json!(2), json!(3.5), json!("1 + item.Rank")]);
    }
    if item["holds"] == "sockets" {
        sometimes!(dice, 3, item["contents"] = ["it1"]);
    }
    for grant in item["grants"].as_array_mut().unwrap() {
        if grant.get("ability").is_some() {
            sometimes!(dice, 5, grant["gives"] = ["it2"]);
            if index >= STACKING_ITEMS && grant.get("consumes").is_none() {
                sometimes!(dice, 4, grant["changes"] = [{ "counter": "Rank", "add": 1, "max": 3 }]);
            }
        }
    }
}

fn recipe(dice: &mut Dice) -> Value {
    let takes = [json!({ "item": "it1" }), json!({ "tag": "Item.Even" }), json!({ "tag": "Item" })];
    let gives = [json!("it2"), json!("it4"), json!({ "loot": "lt2" })];
    let mut recipe = json!({ "takes": [dice.pick(&takes)], "gives": [dice.pick(&gives)] });
    sometimes!(dice, 4, recipe["tools"] = [{ "tag": "Item", "wear": { "Charges": 1 } }]);
    sometimes!(dice, 3, recipe["cost"] = { "Stamina": 20 });
    sometimes!(dice, 4, recipe["craft_if"] = { "none": ["Mood.Calm"] });
    if dice.one_in(2) {
        let changes = [
            json!({ "counter": "Rank", "add": 1, "max": 3 }),
            json!({ "becomes": dice.name("it", ITEMS) }),
            json!({ "roll": "rare" }),
        ];
        recipe["on"] = json!({ "any": ["Item"] });
        recipe["changes"] = json!([{ "counter": "Charges", "set": 2 }, dice.pick(&changes)]);
    }
    recipe
}
