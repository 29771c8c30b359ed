//! Every key of a pack has a builder method that means the same.

use panoply::*;

const PACK: &str = r#"
attribute_sets.Body = { Mana = { base = 5, min = 0, max = "Most", replicate = "owner" }, Most = 9, Load = 0, Mail = { meta = true } }
curves.blade = { keys = [[0, 1], [9, 5]], interpolation = "constant" }

[effects]
tax = { modifiers = [{ attribute = "Mana", value = { set_by_caller = "Tax" } }] }
rest = { duration = { curve = "blade", scale = 2 }, grants_tags = ["Tired"] }
glow = { duration = "infinite", modifiers = [{ attribute = "Most", op = "override", channel = 2, priority = 3, value = 1 }] }

[effects.curse]
name = "Curse"
duration = { formula = "source.Mana", snapshot = true }
period = 2
execute_on_application = true
modifiers = [
    { attribute = "Mana", value = { attribute = "Most", from = "source", up_to_channel = 1, coefficient = 2, pre_add = 3, post_add = 4 } },
    { attribute = "Mana", value = { attribute = "Most", read = "bonus", snapshot = true } },
    { attribute = "Mana", value = { attribute = "Most", read = "base" } },
]
tags = ["Hex"]
grants_tags = ["Cursed"]
grants_abilities = ["wail"]
blocks_abilities = ["Holy"]
cancels_abilities = ["Song"]
chance = 0.5
apply_if = { all = ["A"] }
active_if = { any = ["B"] }
remove_if = { none = ["C"] }
immune_to = [{ tags = { all = ["D"] }, grants = { all = ["E"] } }]
removes = [{ owns = { all = ["F"] }, source = { all = ["G"] }, effects = ["rest"] }]
on_apply = ["tax", { effect = "rest", if_source = { all = ["H"] } }]
on_expire = ["tax"]
on_remove = ["rest"]
on_end = ["glow"]
cues = ["Cue.Hex"]
stacking = { by = "source", limit = 3, duration = "extend", period = "keep", expiration = "remove_one", overflow = ["tax"], deny_overflow = true, clear_on_overflow = true }

[abilities]
wail = { cost = "tax", cooldown = { effect = "rest" }, duration = "infinite", activate_on_grant = true }

[abilities.sing]
name = "Sing"
tags = ["Song"]
cost = { Mana = 2 }
cooldown = 3
activate_if = { none = ["Tired"] }
owned_tags = ["Singing"]
blocks = ["Holy"]
cancels = ["Hex"]
triggers = ["Event.Joy"]
trigger_if = { all = ["A"] }
server_only = false
duration = 4
self_effects = ["rest"]
target_effects = ["curse"]
instancing = "per_execution"
input = "Use"

[containers]
sockets = { type = "Sockets", slots = 2, weightless = true, inherit = true, replicate = "none" }
bag = { type = "Bag", slots = { attribute = "Most" }, max_weight = 9, accepts = { all = ["Gear"] }, weight_attribute = "Load" }
worn = { type = "Worn", state = "Equipped", selected_state = "Held", slots = [{ tag = "Hand", accepts = { all = ["Gear"] }, max_stack = 2 }] }

[items]
arrow = { name = "Arrow", max_stack = 9, weight = 0.5, grants = [{ effect = "glow", level = 2, stack_mode = "per_unit" }] }

[items.lute]
tags = ["Gear"]
counters = { Strings = 6 }
blocks_slots = ["Hand"]
holds = "sockets"
equip_if = "target.Most > 1"
grants = [
    { attribute_set = "Body", containers = ["Worn"], slots = ["Hand"], states = ["Held"], when = "item.Strings > 0" },
    { ability = "sing", level = { counter = "Strings" }, consumes = [{ counter = "Strings", amount = 2 }, { units = 1 }, { item = "arrow", units = 3 }, { tag = "Gear", units = 4 }] },
]

[item_sets.band]
pieces = ["lute", "arrow"]
containers = ["Worn"]
slots = ["Hand"]
states = ["Held"]
when = "item.Strings > 1"
bonuses = [{ pieces = 1, effect = "glow", level = 2 }, { pieces = 2, ability = "sing" }, { pieces = 2, attribute_set = "Body" }]

[actors]
chest = { ability_system = false, containers = { bag = "bag" } }
bard = { attribute_sets = ["Body"], attributes = { Mana = 3 }, tags = ["A"], effects = ["glow"], abilities = ["sing"], replication = "full" }
"#;

fn all(tag: &str) -> TagQueryDef {
    TagQueryDef::new().all([tag])
}

fn curse() -> EffectDef {
    let scaled = AttributeMagnitude::new(Capture::source("Most").up_to_channel(1));
    let stacking = StackingDef::new()
        .by(StackBy::Source)
        .limit(3)
        .duration(DurationPolicy::Extend)
        .period(PeriodPolicy::Keep)
        .expiration(ExpirationPolicy::RemoveOne)
        .overflow(["tax"])
        .deny_overflow()
        .clear_on_overflow();
    EffectDef::timed(MagnitudeDef::snapshot("source.Mana"))
        .display_name("Curse")
        .period(2.0)
        .execute_on_application()
        .modifier(ModifierDef::add("Mana", scaled.coefficient(2.0).pre_add(3.0).post_add(4.0)))
        .modifier(ModifierDef::add("Mana", Capture::target("Most").bonus().snapshot()))
        .modifier(ModifierDef::add("Mana", Capture::target("Most").base()))
        .tags(["Hex"])
        .grants_tags(["Cursed"])
        .grants_abilities(["wail"])
        .blocks_abilities(["Holy"])
        .cancels_abilities(["Song"])
        .chance(0.5)
        .apply_if(all("A"))
        .active_if(TagQueryDef::new().any(["B"]))
        .remove_if(TagQueryDef::new().none(["C"]))
        .immune_to(EffectQueryDef::new().tags(all("D")).grants(all("E")))
        .removes(EffectQueryDef::new().owns(all("F")).source(all("G")).effects(["rest"]))
        .on_apply(["tax"])
        .on_apply_if_source("rest", all("H"))
        .on_expire(["tax"])
        .on_remove(["rest"])
        .on_end(["glow"])
        .cues(["Cue.Hex"])
        .stacking(stacking)
}

fn sing() -> AbilityDef {
    AbilityDef::new()
        .display_name("Sing")
        .tags(["Song"])
        .cost("Mana", 2.0)
        .cooldown(3.0)
        .activate_if(TagQueryDef::new().none(["Tired"]))
        .owned_tags(["Singing"])
        .blocks(["Holy"])
        .cancels(["Hex"])
        .triggers(["Event.Joy"])
        .trigger_if(all("A"))
        .server_only(false)
        .duration(4.0)
        .self_effects(["rest"])
        .target_effects(["curse"])
        .instancing(Instancing::PerExecution)
        .input("Use")
}

fn lute() -> ItemDef {
    let body = GrantDef::attribute_set("Body").containers(["Worn"]).slots(["Hand"]);
    let song = GrantDef::ability("sing")
        .level_from("Strings")
        .consumes(ConsumeDef::counter("Strings", 2))
        .consumes(ConsumeDef::units(1))
        .consumes(ConsumeDef::item("arrow", 3))
        .consumes(ConsumeDef::tag("Gear", 4));
    ItemDef::new()
        .tags(["Gear"])
        .counter("Strings", 6)
        .blocks_slots(["Hand"])
        .holds("sockets")
        .equip_if("target.Most > 1")
        .grant(body.states(["Held"]).when("item.Strings > 0"))
        .grant(song)
}

fn in_rust() -> ContentBuilder {
    let body = AttributeSetDef::new()
        .attribute("Mana", AttributeDef::new(5.0).min(0.0).max("Most").replicate(Visibility::Owner))
        .attribute("Most", 9.0)
        .attribute("Load", 0.0)
        .attribute("Mail", AttributeDef::meta());
    let tax = ModifierDef::add("Mana", MagnitudeDef::set_by_caller("Tax"));
    let glow = ModifierDef::new("Most", Op::Override, 1.0).channel(2).priority(3);
    let wail = AbilityDef::new().cost_effect("tax").cooldown_effect("rest").infinite();
    let bag = LayoutDef::new("Bag", CapacityDef::provided("attribute", "Most")).max_weight(9);
    let worn = LayoutDef::tagged("Worn", [SlotDef::new("Hand").accepts(all("Gear")).max_stack(2)]);
    let arrow = ItemDef::new().display_name("Arrow").max_stack(9).weight(0.5);
    let band = ItemSetDef::new(["lute", "arrow"])
        .containers(["Worn"])
        .slots(["Hand"])
        .states(["Held"])
        .when("item.Strings > 1")
        .bonus(BonusDef::effect(1, "glow").level(2.0))
        .bonus(BonusDef::ability(2, "sing"))
        .bonus(BonusDef::attribute_set(2, "Body"));
    let bard = ArchetypeDef::new()
        .attribute_sets(["Body"])
        .attribute("Mana", 3.0)
        .tags(["A"])
        .effects(["glow"])
        .abilities(["sing"])
        .replication(ReplicationMode::Full);

    let mut pack = Content::builder();
    pack.attribute_set("Body", body)
        .curve(
            "blade",
            CurveDef::new([(0.0, 1.0), (9.0, 5.0)]).interpolation(Interpolation::Constant),
        )
        .effect("tax", EffectDef::instant().modifier(tax))
        .effect("rest", EffectDef::timed(MagnitudeDef::curve("blade", 2.0)).grants_tags(["Tired"]))
        .effect("glow", EffectDef::infinite().modifier(glow))
        .effect("curse", curse())
        .ability("wail", wail.activate_on_grant())
        .ability("sing", sing())
        .layout(
            "sockets",
            LayoutDef::new("Sockets", 2).weightless().inherit().replicate(Visibility::None),
        )
        .layout("bag", bag.accepts(all("Gear")).weight_attribute("Load"))
        .layout("worn", worn.state("Equipped").selected_state("Held"))
        .item("arrow", arrow.grant(GrantDef::effect("glow").level(2.0).per_unit()))
        .item("lute", lute())
        .item_set("band", band)
        .archetype("chest", ArchetypeDef::without_ability_system().container("bag", "bag"))
        .archetype("bard", bard);
    pack
}

#[test]
fn a_pack_built_in_rust_compiles_to_the_same_as_its_toml() {
    let [from_toml, from_rust] = [Content::from_toml(PACK), in_rust().build()]
        .map(|content| format!("{:#?}", content.unwrap_or_else(|it| panic!("{it}")).catalog()));
    assert!(from_toml.contains("\"Curse\""));
    for (line, (toml, rust)) in from_toml.lines().zip(from_rust.lines()).enumerate() {
        assert_eq!(toml, rust, "in line {line}");
    }
}
