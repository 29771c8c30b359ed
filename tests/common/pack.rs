//! A random pack, kept as a tree so that a model can read what the designer wrote.

use std::fmt;

use panoply::save::hot_reload;
use panoply::{Content, Realm};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Dice, abilities, affixes, code, depth, economy, effects, gear, loot, staples};

/// Gives a definition a key, one time in `odds`.
macro_rules! sometimes {
    ($dice:ident, $odds:expr, $definition:ident$([$key:expr])+ = $($value:tt)+) => {
        if $dice.one_in($odds) {
            $definition$([$key])+ = serde_json::json!($($value)+);
        }
    };
}
pub(super) use sometimes;

/// Valid content that uses nearly every key.
#[derive(Clone)]
pub(crate) struct Pack {
    pub(crate) tree: Value,
}

pub(crate) fn packs() -> impl Strategy<Value = Pack> {
    let pack =
        |roll: u64| if roll.is_multiple_of(4) { Pack::demanding(roll) } else { Pack::new(roll) };
    any::<u64>().no_shrink().prop_map(pack)
}

/// Packs in which most items have a requirement, and change what the others require.
pub(crate) fn demanding_packs() -> impl Strategy<Value = Pack> {
    any::<u64>().no_shrink().prop_map(Pack::demanding)
}

/// Packs in which gaining or losing a grant sets nothing off, and no attribute limits a move.
pub(crate) fn calm_packs() -> impl Strategy<Value = Pack> {
    packs().prop_map(Pack::calmed)
}

/// Packs in which no ability that starts by itself costs items. A passive that a save does not know
/// has its try after the load, and may pay for that as at any other time.
pub(crate) fn thrifty_packs() -> impl Strategy<Value = Pack> {
    packs().prop_map(Pack::thrifty)
}

impl Pack {
    pub(crate) fn new(roll: u64) -> Self {
        let dice = &mut Dice::new(roll);
        let mut seen = || dice.pick(&["all", "all", "owner", "none"]);
        let mut attribute_sets = json!({
            "Combat": {
                "Might": { "base": 10, "replicate": seen() },
                "Room": { "base": 5, "min": 0, "max": 9 },
                "Load": 0,
                "Armor": { "base": 2.5, "min": -20, "replicate": seen() },
                "MaxMana": { "base": 50, "replicate": seen() },
                "Mana": { "base": 40, "min": 0, "max": "MaxMana", "replicate": seen() },
                "Fury": { "base": 1, "replicate": seen() },
                "Poise": { "base": 4, "max": 30 },
            },
            "Arcane": {
                "Focus": { "base": 3, "replicate": seen() },
                "Ward": { "base": 8, "min": "Focus", "max": "Might" },
            },
        });
        for (name, formula) in [
            ("Armor", "floor((target.Might - 10) / 2)"),
            ("MaxMana", "2 * base(target.Focus) + up_to(target.Armor, 0)"),
            ("Fury", "curve(ramp, 0.07 * (target.MaxHealth - target.Health))"),
            ("Poise", "sqrt(target.Fury) + 0.1 * target.Armor"),
        ] {
            sometimes!(dice, 2, attribute_sets["Combat"][name]["follows"] = formula);
        }
        let keys = json!([[0, 0], [1, 0.7], [4, 6]]);
        let mut tree = json!({
            "attribute_sets": attribute_sets,
            "curves": { "ramp": { "keys": keys, "interpolation": dice.pick(&["linear", "constant"]) } },
            "effects": table("fx", effects::EFFECTS, |index| effects::effect(dice, index)),
            "abilities": table("ab", effects::ABILITIES, |index| abilities::ability(dice, index)),
            "containers": gear::layouts(dice),
            "items": table("it", gear::ITEMS, |index| gear::item(dice, index)),
            "item_sets": table("set", 2, |_| gear::item_set(dice)),
            "actors": gear::archetypes(dice),
            "affixes": table("af", affixes::AFFIXES, |index| affixes::affix(dice, index)),
            "rarities": affixes::rarities(dice),
            "loot": table("lt", loot::TABLES, |index| loot::table(dice, index)),
        });
        abilities::add_ties(dice, &mut tree);
        staples::add_to(&mut tree);
        economy::add_to(dice, &mut tree);
        Self { tree }
    }

    pub(crate) fn demanding(roll: u64) -> Self {
        let (mut pack, dice) = (Self::new(roll), &mut Dice::new(!roll));
        let items = pack.tree["items"].as_object_mut().unwrap().values_mut();
        items.for_each(|item| depth::make_demanding(dice, item));
        pack
    }

    pub(crate) fn calmed(mut self) -> Self {
        let chains =
            ["on_apply", "on_remove", "on_end", "removes", "execute_on_application", "sends"];
        self.strip("effects", &chains);
        self.strip(
            "abilities",
            &["activate_on_grant", "triggers", "trigger_if", "trigger_from", "retriggers"],
        );
        self.strip("items", &["equip_if"]);
        self.fix_room("backpack", 8);
        self.tree["containers"]["backpack"]["max_weight"] = json!(60);
        self
    }

    /// Gives a layout so many slots, or as a grid half as many rows, whatever the attributes are.
    pub(crate) fn fix_room(&mut self, layout: &str, slots: usize) {
        let layout = &mut self.tree["containers"][layout];
        match layout.get_mut("grid") {
            Some(grid) => grid[1] = json!(slots.div_ceil(2)),
            None => layout["slots"] = json!(slots),
        }
    }

    fn thrifty(mut self) -> Self {
        let abilities = self.tree["abilities"].clone();
        let items = self.tree["items"].as_object_mut().unwrap().values_mut();
        for grant in items.flat_map(|item| item["grants"].as_array_mut().unwrap()) {
            let ability = &abilities[grant["ability"].as_str().unwrap_or_default()];
            if ability["activate_on_grant"] == true || !ability["triggers"].is_null() {
                strip(grant, &["consumes", "changes", "gives"]);
            }
        }
        self
    }

    /// Takes keys out of every definition of one kind, at any depth.
    pub(crate) fn strip(&mut self, kind: &str, keys: &[&str]) {
        let definitions = self.tree[kind].as_object_mut().unwrap().values_mut();
        definitions.for_each(|definition| strip(definition, keys));
    }

    pub(crate) fn toml(&self) -> String {
        self.lines(false).concat()
    }

    pub(crate) fn content(&self) -> Content {
        compile(&self.toml())
    }

    /// The same definitions with their ids in another order, as after a hot reload.
    pub(crate) fn renumbered_content(&self) -> Content {
        let backwards: String = self.lines(true).into_iter().rev().collect();
        let mut realm = Realm::new(compile(&backwards));
        hot_reload(&mut realm, &self.content()).unwrap();
        realm.content().clone()
    }

    fn lines(&self, backwards: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (kind, definitions) in self.tree.as_object().unwrap() {
            for (name, definition) in definitions.as_object().unwrap() {
                lines.push(format!("{kind}.{name} = {}\n", inline(definition, backwards)));
            }
        }
        lines
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.toml())
    }
}

fn strip(value: &mut Value, keys: &[&str]) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|it| strip(it, keys)),
        Value::Object(table) => {
            table.retain(|key, _| !keys.contains(&key.as_str()));
            table.values_mut().for_each(|it| strip(it, keys));
        }
        _ => {}
    }
}

fn compile(toml: &str) -> Content {
    code::builder().toml("random.toml", toml).build().unwrap_or_else(|error| panic!("{error}"))
}

fn inline(value: &Value, backwards: bool) -> String {
    match value {
        Value::Array(list) => {
            let entries: Vec<_> = list.iter().map(|entry| inline(entry, backwards)).collect();
            format!("[{}]", entries.join(", "))
        }
        Value::Object(table) => {
            let entry = |(key, value)| format!("{key} = {}", inline(value, backwards));
            let mut entries: Vec<_> = table.iter().map(entry).collect();
            if backwards {
                entries.reverse();
            }
            format!("{{ {} }}", entries.join(", "))
        }
        plain => plain.to_string(),
    }
}

fn table(prefix: &str, count: usize, mut define: impl FnMut(usize) -> Value) -> Value {
    (0..count).map(|index| (format!("{prefix}{index}"), define(index))).collect()
}
