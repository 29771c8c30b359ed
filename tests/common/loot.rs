//! Random loot tables, and uses of them.

use panoply::{ActorId, Loot};
use serde_json::{Value, json};

use super::Dice;
use super::affixes::{LEVELS, RARITIES};
use super::gear::ITEMS;
use super::pack::sometimes;

/// A table holds only later ones.
pub(super) const TABLES: usize = 3;

pub(super) fn table(dice: &mut Dice, index: usize) -> Value {
    let mut entries = Vec::from_iter((0..1 + dice.below(4)).map(|_| entry(dice, index)));
    for entry in &mut entries {
        let weights =
            [json!(3), json!(0.5), json!("level - 2"), json!("0.2 * target.Might - 1 + level")];
        sometimes!(dice, 2, entry["weight"] = dice.pick(&weights));
    }
    if dice.one_in(3) {
        entries.push(json!({ "weight": 2 }));
    }
    let mut table = json!({ "entries": entries });
    sometimes!(dice, 2, table["rolls"] = dice.pick(&[json!(2), json!([0, 2]), json!([1, 2])]));
    sometimes!(dice, 3, table["always"] = [entry(dice, index)]);
    table
}

fn entry(dice: &mut Dice, table: usize) -> Value {
    let mut entry = json!({ "item": dice.name("it", ITEMS) });
    sometimes!(dice, 2, entry["rarity"] = dice.pick(RARITIES));
    if table + 1 < TABLES && dice.one_in(3) {
        entry = json!({ "loot": format!("lt{}", table + 1 + dice.below(TABLES - table - 1)) });
    }
    sometimes!(dice, 2, entry["units"] = dice.pick(&[json!(2), json!([0, 1]), json!([0, 3])]));
    sometimes!(dice, 4, entry["levels"] = dice.pick(&[[1, 2], [2, 9]]));
    entry
}

pub(super) fn loot(dice: &mut Dice, finder: ActorId) -> Loot {
    let loot = Loot::new(dice.name("lt", TABLES).as_str()).level(dice.pick(LEVELS));
    if dice.one_in(3) { loot } else { loot.finder(finder) }
}
