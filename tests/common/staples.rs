//! Definitions that every pack has, so simple that a test knows what they must do in any state.

use serde_json::{Value, json};

/// A passive that nothing but death stops, and that counts its activations in `Vigils`.
pub(crate) const VIGIL: &str = "vigil";

/// An effect whose target's `Armor` follows its source's `Might`.
pub(crate) const BOND: &str = "bond";

pub(super) fn add_to(tree: &mut Value) {
    tree["attribute_sets"]["Deeds"] = json!({ "Vigils": 0 });
    tree["abilities"][VIGIL] = json!({
        "activate_on_grant": true, "duration": "infinite", "self_effects": ["count", "vigil_tie"],
    });
    tree["abilities"]["swing"] =
        json!({ "target_effects": ["sting"], "needs_target": false, "launches": ["sting"] });
    tree["abilities"]["proc"] = json!({
        "triggers": ["Event.Damage.Dealt"], "trigger_from": "own_item", "self_effects": ["rally"],
    });
    let effects = json!({
        "count": { "modifiers": [{ "attribute": "Vigils", "value": 1 }] },
        "vigil_tie": { "duration": "infinite", "ends_with": "activation" },
        "sting": { "modifiers": [{ "attribute": "IncomingDamage", "value": 9 }] },
        "doom": {
            "duration": 1.5,
            "modifiers": [{ "attribute": "Health", "op": "override", "value": 0 }],
        },
        "keepsake": {
            "duration": "infinite",
            "modifiers": [{ "attribute": "MaxShield", "op": "add_base", "value": "0.1 * source.Might" }],
        },
        BOND: {
            "duration": "infinite",
            "modifiers": [{ "attribute": "Armor", "op": "add_base", "value": "source.Might - 9" }],
        },
        "keen": {
            "duration": "infinite",
            "modifiers": [{ "attribute": "Poise", "op": "add_base", "value": "caller.Edge + item.Power" }],
        },
        "rally": {
            "duration": 6,
            "stacking": { "limit": 2 },
            "modifiers": [{
                "attribute": "Armor",
                "op": "add_base",
                "value": { "formula": "0.2 * target.Armor + source.Armor", "snapshot": true },
            }],
        },
    });
    for (name, effect) in effects.as_object().unwrap() {
        tree["effects"][name] = effect.clone();
    }
}
