//! Any text as a formula, in each place that takes one. What compiles is evaluated.

#![no_main]

use libfuzzer_sys::fuzz_target;
use panoply::{
    Content, EffectDef, EventClockDef, GrantDef, ItemDef, ItemGrants as _, ModifierDef, Realm,
    SlotDef, TagQueryDef,
};
use panoply_fuzz::{add_samples, report};

const SAMPLES: [&str; 11] = [
    "max(1, source.Attack * 2 - target.Armor)",
    "floor(target.Combat.Attack * 0.8) + ceil(-level / 3) + round(abs(1e3))",
    "if(target.has(State.Wet) or not source.has(Perk), clamp(rand(), 0, .5), min(1, 2))",
    "base(target.Armor) + caller.Might",
    "item.Durability > 0 and item.Charges != 3",
    "target.Attack >= 15",
    "(1 < 2) == (3 <= 4)",
    "max(1d20, 1d20) + dice(level, 6)",
    "pow(2, sqrt(target.Attack)) / exp(1) + log(10) - mod(7, -3)",
    "curve(growth, up_to(target.Attack, 0)) + curve('growth', 2)",
    "tagged(source.Attack) - tagged(target.Armor)",
];

const PACK: &str = r#"
    attribute_sets.Combat = { Attack = 5, Armor = 2 }
    curves.growth.keys = [[0, 1], [10, 5]]
    actors.hero = { attribute_sets = ["Health", "Combat"], containers = { worn = "doll" } }
"#;

fuzz_target!(init: add_samples("formulas", SAMPLES), |bytes: &[u8]| {
    let Ok(formula) = str::from_utf8(bytes) else { return };
    let modifier = || ModifierDef::add("Armor", formula);
    let (lasting, grant) = (EffectDef::infinite, || GrantDef::effect("probe"));
    for (effect, item) in [
        (EffectDef::instant().modifier(modifier()), ItemDef::new()),
        (EffectDef::timed(formula), ItemDef::new()),
        (EffectDef::timed(EventClockDef::new("Turn").count(formula)), ItemDef::new()),
        (lasting().period(formula).chance(formula).value("Roll", formula), ItemDef::new()),
        (lasting().apply_if(formula).absorbs(formula, TagQueryDef::new()), ItemDef::new()),
        (lasting().active_if(formula).remove_if(formula), ItemDef::new()),
        (lasting().modifier(modifier()), ItemDef::new().grant(grant())),
        (lasting(), ItemDef::new().grant(grant().when(formula))),
        (lasting(), ItemDef::new().equip_if(formula)),
    ] {
        let doll = panoply::LayoutDef::tagged("Container", [SlotDef::new("Slot")]);
        let mut pack = Content::builder();
        pack.toml("pack", PACK).layout("doll", doll).effect("probe", effect).item("probe", item);
        let outcome = pack.build();
        report(&outcome);
        if let Ok(content) = outcome {
            evaluate(Realm::new(content));
        }
    }
});

fn evaluate(mut realm: Realm) {
    let hero = realm.spawn("hero").unwrap();
    _ = realm.actor_mut(hero).unwrap().apply("probe");
    _ = realm.give(realm.container(hero, "worn").unwrap(), "probe", 1);
    assert!(realm.attribute(hero, "Armor").is_some_and(f64::is_finite));
}
