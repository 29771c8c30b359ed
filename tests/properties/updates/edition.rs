//! A pack as a series of updates changes it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::{Dice, Pack};

/// What an update can list in the hero's archetype, each with its key there.
pub(super) const ENTRIES: &[(&str, &str)] = &[
    ("attribute_sets", "Lore"),
    ("attribute_sets", "Craft"),
    ("abilities", "vigil0"),
    ("abilities", "vigil1"),
    ("abilities", "knack"),
    ("effects", "boon"),
    ("tags", "Title.Knight"),
    ("containers", "vault"),
];
/// What an update can leave undefined, each with its kind.
const REMOVABLE: &[(&str, &str)] = &[
    ("attribute_sets", "Lore"),
    ("attribute_sets", "Craft"),
    ("abilities", "vigil0"),
    ("abilities", "knack"),
    ("abilities", "ab1"),
    ("abilities", "ab3"),
    ("items", "it0"),
    ("items", "it3"),
    ("items", "it7"),
    ("affixes", "af1"),
    ("actors", "hero"),
];

#[derive(Clone, Debug, Default)]
pub(super) struct Edition {
    gone: BTreeSet<(&'static str, &'static str)>,
    listed: BTreeSet<(&'static str, &'static str)>,
    /// An item and a counter. No update takes one away again.
    counters: BTreeSet<(String, String)>,
    wisdom_is_a_craft: bool,
    armor_has_a_set: bool,
    is_hasty: bool,
}

impl Edition {
    pub(super) fn next(&self, dice: &mut Dice) -> Self {
        let mut next = self.clone();
        next.gone = REMOVABLE.iter().copied().filter(|_| dice.one_in(4)).collect();
        next.listed = ENTRIES.iter().copied().filter(|_| dice.one_in(2)).collect();
        next.counters.extend((0..2).map(|_| (dice.name("it", 9), dice.name("Wear", 2))));
        (next.armor_has_a_set, next.is_hasty) = (dice.one_in(2), dice.one_in(2));
        // If a set goes as its attribute turns up in one that the actor lacks, no load can tell a move
        // from a namesake, and it keeps both. `Armor` covers a move out of a set that goes.
        if next.gone.iter().all(|it| it.0 != "attribute_sets") {
            next.wisdom_is_a_craft ^= !dice.one_in(4);
        }
        next
    }

    /// The same with every definition back.
    pub(super) fn whole(&self) -> Self {
        Self { gone: BTreeSet::new(), ..self.clone() }
    }

    pub(super) fn of(&self, original: &Pack) -> Pack {
        let mut tree = original.tree.clone();
        let sets = &mut tree["attribute_sets"];
        (sets["Lore"], sets["Craft"]) = (json!({ "Fame": 1 }), json!({ "Skill": 2 }));
        sets[if self.wisdom_is_a_craft { "Craft" } else { "Lore" }]["Wisdom"] = json!(3);
        if self.armor_has_a_set {
            sets["Guard"] =
                json!({ "Armor": sets["Combat"].as_object_mut().unwrap().remove("Armor") });
            push(&mut tree["actors"]["hero"]["attribute_sets"], "Guard");
        }
        for vigil in ["vigil0", "vigil1"] {
            tree["abilities"][vigil] = json!({ "activate_on_grant": true, "duration": "infinite", "self_effects": ["count"] });
        }
        tree["abilities"]["knack"] = json!({});
        tree["effects"]["boon"] = json!({ "duration": "infinite" });

        for &(key, name) in &self.listed {
            match &mut tree["actors"]["hero"][key] {
                Value::Object(containers) => drop(containers.insert(name.into(), json!("pouch"))),
                list => push(list, name),
            }
        }
        for (item, counter) in &self.counters {
            tree["items"][item]["counters"][counter] = json!(5);
        }
        for effect in
            tree["effects"].as_object_mut().unwrap().values_mut().filter(|_| self.is_hasty)
        {
            if let Some(seconds) = effect["duration"].as_f64() {
                effect["duration"] = json!(seconds / 4.0);
            }
        }
        for &(kind, name) in &self.gone {
            tree[kind].as_object_mut().unwrap().remove(name);
            drop_mentions(&mut tree, name);
        }
        // A set may have lost a piece that its last bonus needs.
        for set in tree["item_sets"].as_object_mut().unwrap().values_mut() {
            let pieces = set["pieces"].as_array().unwrap().len() as u64;
            set["bonuses"]
                .as_array_mut()
                .unwrap()
                .retain(|it| it["pieces"].as_u64() <= Some(pieces));
        }
        Pack { tree }
    }
}

fn push(list: &mut Value, name: &str) {
    *list = list.as_array().into_iter().flatten().cloned().chain([name.into()]).collect();
}

/// Takes out of every list the name itself, and each entry that has it as a value.
fn drop_mentions(value: &mut Value, name: &str) {
    match value {
        Value::Array(list) => {
            list.retain(|it| {
                it != name && it.as_object().is_none_or(|it| it.values().all(|it| it != name))
            });
            list.iter_mut().for_each(|it| drop_mentions(it, name));
        }
        Value::Object(table) => table.values_mut().for_each(|it| drop_mentions(it, name)),
        _ => {}
    }
}
