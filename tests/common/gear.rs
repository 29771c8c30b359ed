//! Random containers, items, item sets and archetypes.

use serde_json::{Value, json};

use super::effects::{EFFECTS, MOODS, grantable, learnable};
use super::pack::sometimes;
use super::{Dice, VIGIL, depth};

/// The first three stack, and the next two hold a container.
pub(super) const ITEMS: usize = 9;
pub(super) const STACKING_ITEMS: usize = 3;
pub(super) const ARCHETYPES: &[&str] = &["hero", "hero", "beast", "account"];
pub(super) const COUNTERS: &[&str] = &["Rank", "Charges"];
pub(super) const STATES: &[&str] = &["Equipped", "Held", "Stored"];
pub(super) const DYNAMIC_TAGS: &[&str] = &["Slot.Hand.Main", "Slot.Quick", "Attuned"];
const CONTAINER_TYPES: &[&str] = &["Container.Equipment", "Container.Bag"];

pub(super) fn layouts(dice: &mut Dice) -> Value {
    let mut backpack = json!({ "type": "Container.Bag", "slots": 8 });
    sometimes!(dice, 2, backpack["slots"] = { "attribute": "Room", "fallback": 6 });
    sometimes!(
        dice,
        3,
        backpack["max_weight"] =
            dice.pick(&[json!(12), json!({ "attribute": "MaxMana", "fallback": 20 })])
    );
    sometimes!(dice, 2, backpack["weight_attribute"] = "Load");

    let mut slots = vec![
        json!({ "tag": "Slot.Hand.Main" }),
        json!({ "tag": "Slot.Hand.Off", "max_stack": 2 }),
        json!({ "tag": "Slot.Head", "accepts": { "any": ["Item.Even"] } }),
        json!({ "tag": "Slot.Ring.Left" }),
        json!({ "tag": "Slot.Ring.Right" }),
    ];
    if dice.one_in(3) {
        slots.remove(dice.below(slots.len()));
    }
    let mut paperdoll =
        json!({ "type": "Container.Equipment", "state": "Equipped", "slots": slots });
    sometimes!(dice, 3, paperdoll["weight_attribute"] = dice.pick(&["Load", "Focus"]));

    let mut hotbar = json!({ "type": "Container.Equipment.Belt", "slots": 2 + dice.below(2), "selected_state": "Held" });
    sometimes!(dice, 5, hotbar["state"] = "Equipped");
    let sockets = json!({ "type": "Container.Sockets", "slots": 2, "inherit": true });
    let mut pouch = json!({ "type": "Container.Bag.Pouch", "slots": 2 + dice.below(2) });
    sometimes!(dice, 3, pouch["weightless"] = true);
    sometimes!(dice, 3, pouch["max_weight"] = 5);
    sometimes!(dice, 4, pouch["accepts"] = { "none": ["Item.Even"] });
    sometimes!(dice, 4, pouch["weight_attribute"] = "Load");
    sometimes!(dice, 4, pouch["slots"] = { "attribute": "Focus", "fallback": 2 });

    let mut layouts = json!({
        "backpack": backpack, "paperdoll": paperdoll, "hotbar": hotbar, "sockets": sockets, "pouch": pouch,
    });
    for layout in layouts.as_object_mut().unwrap().values_mut() {
        sometimes!(dice, 2, layout["replicate"] = dice.pick(&["all", "owner", "none"]));
    }
    layouts
}

pub(super) fn item(dice: &mut Dice, index: usize) -> Value {
    let stacks = index < STACKING_ITEMS;
    let holds = !stacks && (index < STACKING_ITEMS + 2 || dice.one_in(8));
    let mut item = json!({
        "tags": [if index.is_multiple_of(2) { "Item.Even" } else { "Item.Odd" }],
        "weight": dice.pick(&[0.0, 0.1, 0.7, 3.0]),
        "grants": (0..1 + dice.below(3)).map(|_| grant(dice, stacks, holds)).collect::<Value>(),
    });
    if dice.one_in(6) {
        let grants = item["grants"].as_array_mut().unwrap();
        grants.extend(["swing", "proc"].map(|ability| json!({ "ability": ability })));
    }
    if stacks {
        item["max_stack"] = json!(dice.pick(&[3, 5, 20]));
    } else if holds {
        item["holds"] = json!(dice.pick(&["sockets", "pouch"]));
    }
    sometimes!(dice, 2, item["counters"] = { "Rank": dice.below(4), "Charges": 2 });
    sometimes!(dice, 6, item["blocks_slots"] = [dice.pick(&["Slot.Hand.Off", "Slot.Ring"])]);
    sometimes!(dice, 6, item["equip_if"] = format!("target.Might >= {}", 10 + dice.below(2)));
    depth::deepen(dice, &mut item);
    item
}

fn grant(dice: &mut Dice, stacks: bool, holds: bool) -> Value {
    let mut grant = gift(dice);
    add_filters(dice, &mut grant);
    sometimes!(dice, 3, grant["level"] = { "counter": "Rank" });
    if stacks {
        sometimes!(dice, 2, grant["stack_mode"] = "per_unit");
    }
    if grant.get("ability").is_some() {
        let prices = [
            if stacks {
                json!({ "units": 1 })
            } else {
                json!({ "counter": "Charges", "amount": 1 })
            },
            json!({ "units": 1 }),
            json!({ "item": "it0", "units": 2 }),
            json!({ "tag": "Item.Odd", "units": 1 }),
            json!({ "tag": "Item", "units": 1, "containers": [dice.pick(CONTAINER_TYPES)] }),
        ];
        sometimes!(dice, 2, grant["consumes"] = [dice.pick(&prices)]);
        if holds {
            sometimes!(dice, 2, grant["consumes"] = [{ "tag": "Item", "units": 1, "from": "contents" }]);
        }
    }
    grant
}

pub(super) fn gift(dice: &mut Dice) -> Value {
    let mut gift = match dice.below(9) {
        0 => return json!({ "attribute_set": dice.pick(&["Arcane", "Arcane", "Combat"]) }),
        1..=3 => json!({ "ability": learnable(dice) }),
        _ => json!({ "effect": grantable(dice) }),
    };
    sometimes!(dice, 3, gift["level"] = dice.pick(&[2.0, 0.5]));
    gift
}

pub(super) fn add_filters(dice: &mut Dice, filtered: &mut Value) {
    sometimes!(dice, 3, filtered["states"] = [dice.pick(STATES), "Held"]);
    sometimes!(dice, 4, filtered["containers"] = [dice.pick(CONTAINER_TYPES)]);
    sometimes!(
        dice,
        6,
        filtered["slots"] = [dice.pick(&["Slot.Hand", "Slot.Ring", "Slot"]), "Attuned"]
    );
    sometimes!(dice, 6, filtered["when"] = format!("item.{} > 0", dice.pick(COUNTERS)));
    sometimes!(dice, 16, filtered["when"] = dice.pick(&["host.Rank < 2", "item.Edge > 3.05"]));
}

pub(super) fn item_set(dice: &mut Dice) -> Value {
    let first = dice.below(ITEMS);
    let pieces: Value = (0..4).map(|piece| format!("it{}", (first + piece * 2) % ITEMS)).collect();
    let mut bonuses = [gift(dice), gift(dice)];
    bonuses[0]["pieces"] = json!(2);
    bonuses[1]["pieces"] = json!(3);
    let mut set = json!({ "pieces": pieces, "bonuses": bonuses });
    add_filters(dice, &mut set);
    set
}

pub(super) fn archetypes(dice: &mut Dice) -> Value {
    let modes = ["full", "mixed", "minimal"];
    let mut hero = json!({
        "attribute_sets": ["Health", "Stamina", "Combat", "Deeds"],
        "attributes": { "MaxShield": 10, "Shield": 5, "HealthRegenRate": 1, "StaminaRegenRate": 8 },
        "abilities": [learnable(dice), VIGIL],
        "tags": ["Kind.Hero"],
        "containers": { "bag": "backpack", "worn": "paperdoll", "belt": "hotbar" },
        "replication": dice.pick(&modes),
    });
    sometimes!(dice, 3, hero["effects"] = ["health_regen", "stamina_regen"]);
    sometimes!(dice, 3, hero["tags"] = ["Kind.Hero", dice.pick(MOODS)]);
    let beast = json!({
        "attribute_sets": ["Health"],
        "attributes": { "MaxHealth": 20, "Health": 20 },
        "effects": [dice.name("fx", EFFECTS)],
        "containers": { "worn": "paperdoll" },
        "replication": dice.pick(&modes),
    });
    let account = json!({ "ability_system": false, "containers": { "bag": "backpack", "worn": "paperdoll" } });
    json!({ "hero": hero, "beast": beast, "account": account })
}
