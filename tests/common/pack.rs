//! A random pack, kept as a tree so that a model can read what the designer wrote.

use std::fmt;

use panoply::save::hot_reload;
use panoply::{Content, Realm};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Dice, code, effects, gear};

/// Valid content that uses nearly every key.
#[derive(Clone)]
pub(crate) struct Pack {
    pub(crate) tree: Value,
}

pub(crate) fn packs() -> impl Strategy<Value = Pack> {
    any::<u64>().no_shrink().prop_map(Pack::new)
}

/// Packs in which gaining or losing a grant sets nothing off, and no attribute limits a move.
pub(crate) fn calm_packs() -> impl Strategy<Value = Pack> {
    packs().prop_map(Pack::calmed)
}

impl Pack {
    pub(crate) fn new(roll: u64) -> Self {
        let dice = &mut Dice::new(roll);
        let mut seen = || dice.pick(&["all", "all", "owner", "none"]);
        let attribute_sets = json!({
            "Combat": {
                "Might": { "base": 10, "replicate": seen() },
                "Room": { "base": 5, "min": 0, "max": 9 },
                "Load": 0,
                "Armor": { "base": 2.5, "min": -20, "replicate": seen() },
                "MaxMana": { "base": 50, "replicate": seen() },
                "Mana": { "base": 40, "min": 0, "max": "MaxMana", "replicate": seen() },
            },
            "Arcane": {
                "Focus": { "base": 3, "replicate": seen() },
                "Ward": { "base": 8, "min": "Focus", "max": "Might" },
            },
        });
        let keys = json!([[0, 0], [1, 0.7], [4, 6]]);
        let tree = json!({
            "attribute_sets": attribute_sets,
            "curves": { "ramp": { "keys": keys, "interpolation": dice.pick(&["linear", "constant"]) } },
            "effects": table("fx", effects::EFFECTS, |index| effects::effect(dice, index)),
            "abilities": table("ab", effects::ABILITIES, |index| effects::ability(dice, index)),
            "containers": gear::layouts(dice),
            "items": table("it", gear::ITEMS, |index| gear::item(dice, index)),
            "item_sets": table("set", 2, |_| gear::item_set(dice)),
            "actors": gear::archetypes(dice),
        });
        Self { tree }
    }

    fn calmed(mut self) -> Self {
        let chains = ["on_apply", "on_remove", "on_end", "removes", "execute_on_application"];
        self.strip("effects", &chains);
        self.strip("abilities", &["activate_on_grant", "triggers", "trigger_if"]);
        self.strip("items", &["equip_if"]);
        self.tree["containers"]["backpack"]["slots"] = json!(8);
        self.tree["containers"]["backpack"]["max_weight"] = json!(60);
        self
    }

    /// Takes keys out of every definition of one kind.
    pub(crate) fn strip(&mut self, kind: &str, keys: &[&str]) {
        for definition in self.tree[kind].as_object_mut().unwrap().values_mut() {
            definition.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
        }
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

/// Gives a definition a key, one time in `odds`.
macro_rules! sometimes {
    ($dice:ident, $odds:expr, $definition:ident[$key:expr] = $($value:tt)+) => {
        if $dice.one_in($odds) {
            $definition[$key] = serde_json::json!($($value)+);
        }
    };
}
pub(super) use sometimes;
