use definition_kit::{Checker, Vocabulary};
use inventory_core::__private::CompileItems;
use inventory_core::*;
use serde_json::{Value, from_value, json};

#[test]
fn definitions_are_read_with_the_keys_of_a_pack() {
    let layouts = [
        (
            "bag",
            json!({ "type": "Bag", "slots": 3.9, "max_weight": { "coin": "", "fallback": 4 } }),
        ),
        (
            "belt",
            json!({ "type": "Belt", "slots": [{ "tag": "Loop", "max_stack": 3 }], "state": "Held" }),
        ),
        ("safe", json!({ "type": "Safe", "slots": { "coin": "" }, "replicate": "none" })),
    ];
    let mut builder = InventoryCatalogBuilder::new();
    builder.provider("coin", |_: &str| Ok(|_: &CapacityQuery| None));
    for (name, layout) in layouts {
        builder.layout(name, from_value(layout).unwrap());
    }
    let sack: ItemDef = from_value(json!({ "name": "Old Sack", "holds": "BAG" })).unwrap();
    let catalog = builder.item("sack", sack.fragment(7_u8)).build().unwrap();

    let (_, sack) = catalog.items().find("Sack").unwrap();
    assert_eq!((sack.display_name(), sack.fragments().get()), ("Old Sack", Some(&7_u8)));
    let seen_by: Vec<_> = catalog.layouts().iter().map(|(_, layout)| layout.visibility()).collect();
    assert_eq!(seen_by, [Visibility::Owner, Visibility::All, Visibility::None]);

    let mut inventory = Inventory::new(catalog);
    let bag = inventory.add_container(OwnerId::new(0), "bag", "bag", Context::EMPTY).unwrap();
    let bag = inventory.container(bag).unwrap();
    assert_eq!((bag.capacity(), bag.max_weight()), (3, Some(4.0)));
}

#[test]
fn a_table_of_the_wrong_shape_says_what_was_expected() {
    let refused = |slots: Value| {
        from_value::<LayoutDef>(json!({ "type": "Bag", "slots": slots })).unwrap_err().to_string()
    };
    assert!(from_value::<LayoutDef>(json!({ "type": "Bag", "slots": 3, "max_weight": 5 })).is_ok());
    assert!(refused(json!("many")).contains("a number of slots"));
    assert!(refused(json!({ "fallback": 1 })).contains("names no provider"));
    assert!(refused(json!({ "attribute": "A", "fallbak": 1 })).contains("`fallbak`"));
    assert!(refused(json!([{ "tag": "A", "acepts": {} }])).contains("unknown field `acepts`"));
    assert!(refused(json!(["Slot.Head"])).contains("a slot such as"));
}

#[test]
fn every_problem_is_reported_at_its_key() {
    let picky = CapacityDef::provided("picky", "x").fallback(-1.0);
    let slots = [SlotDef::new("Fine").max_stack(0), SlotDef::new("Not..Fine")];
    let problems = InventoryCatalogBuilder::new()
        .provider("picky", |_: &str| Err::<fn(&CapacityQuery) -> _, _>(BindError::new("no")))
        .layout("huge", LayoutDef::new("Bag", 65_536).max_weight(f64::NAN).rule("locked"))
        .layout("odd", LayoutDef::new("Bag", picky).max_weight(CapacityDef::provided("piky", "")))
        .layout("belt", LayoutDef::tagged("", slots).state("A,B"))
        .item("sack", ItemDef::new().holds("hug").max_stack(2).weight(-1.0))
        .item("Sack", ItemDef::new().counter("a", 1).counter("A", 2))
        .build()
        .unwrap_err();
    let paths: Vec<_> = problems.iter().map(|problem| problem.path().to_string()).collect();
    assert_eq!(
        paths,
        [
            "containers.huge.slots",
            "containers.huge.max_weight",
            "containers.huge.rules[0]",
            "containers.odd.slots.picky",
            "containers.odd.slots.fallback",
            "containers.odd.max_weight.piky",
            "containers.belt.type",
            "containers.belt.slots[0].max_stack",
            "containers.belt.slots[1].tag",
            "containers.belt.state",
            "items.sack.max_stack",
            "items.sack.weight",
            "items.sack.holds",
            "items.Sack",
            "items.Sack.counters.a",
        ]
    );
    let text = problems.to_string();
    assert!(text.contains("65535") && text.contains("did you mean `huge`?"), "{text}");
}

#[test]
fn a_state_is_built_in_or_declared_in_either_spelling() {
    let mut checker = Checker::new(&Vocabulary::new());
    for tag in ["Bag", "Sheathed", "Inventory.Equipment.State.Slung"] {
        checker.declare_tag(tag);
    }
    let mut builder = InventoryCatalogBuilder::new();
    for state in ["Held", "Inventory.Equipment.State.Sheathed", "Sheathed", "Slung", "Hung"] {
        builder.layout(state, LayoutDef::new("Bag", 1).state(state));
    }
    builder.compile(&mut checker);
    let problems = checker.finish().unwrap_err();
    let paths: Vec<_> = problems.iter().map(|problem| problem.path().to_string()).collect();
    assert_eq!(paths, ["containers.Hung.state"]);
}

#[test]
fn missing_code_and_provided_equipment_slots_can_be_only_warnings() {
    let mut checker = Checker::new(&Vocabulary::new());
    checker.tolerate_missing_code();
    let layout = LayoutDef::new("Worn", CapacityDef::provided("guild", "")).state("Equipped");
    InventoryCatalogBuilder::new().layout("worn", layout.rule("locked")).compile(&mut checker);
    assert_eq!(checker.finish().unwrap().len(), 3);
}
