//! Gear and loot through commands and queries, as JSON.

use panoply::command::{self, Command, CommandError, NamedEvent, Query};
use panoply::{Content, Realm};
use serde_json::{Value, json};

const PACK: &str = r#"
    attribute_sets.Combat = { Attack = 0 }
    containers.worn = { type = "Container.Equipment", state = "Equipped", slots = [{ tag = "Slot.Hand" }] }
    actors.hero = { attribute_sets = ["Combat"], containers = { worn = "worn" } }
    items.axe = { name = "Axe", counters = { Wear = 1 }, bonuses = { Attack = 10 } }
    affixes.heavy = { pool = "prefix", rolls = { Extra = [2, 9] }, bonuses = { Attack = "roll.Extra" } }
    rarities.magic.affixes = { prefix = 1 }
    loot.chest.entries = [{ item = "axe", rarity = "magic" }, { weight = "3 * (level - 1)" }]
"#;

fn run(realm: &mut Realm, command: Value) -> Value {
    json!(command.to_string().parse::<Command>().unwrap().run(realm).unwrap())
}

fn ask(realm: &Realm, query: Value) -> Result<Value, CommandError> {
    let value = query.to_string().parse::<Query>()?.run(realm)?;
    assert_eq!(serde_json::from_value::<command::Value>(json!(value)).unwrap(), value);
    Ok(json!(value))
}

/// Actor 0 wields item 1, an axe that is heavy by 5.
fn realm() -> Realm {
    let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
    run(&mut realm, json!({"spawn": "hero"}));
    let (to, heavy) =
        (json!({"container": [0, "worn"]}), json!({"affix": "heavy", "rolls": {"Extra": 5}}));
    run(&mut realm, json!({"commit": [{"give": {"to": to, "kind": "axe", "affixes": [heavy]}}]}));
    realm
}

#[test]
fn a_tooltip_is_of_a_pile_or_of_a_new_item() {
    let lines =
        |query| ask(&realm(), json!({"describe": query})).map(|it| it["tooltip"]["lines"].clone());
    let of_pile = lines(json!({"item": {"pile": 1}})).unwrap();
    assert_eq!((&of_pile[0]["kind"], &of_pile[0]["text"]), (&json!("name"), &json!("Axe")));
    assert_eq!(
        (&of_pile[3]["value"], &of_pile[3]["origin"]),
        (&json!(5.0), &json!({"affix": "heavy"}))
    );

    let of_new = lines(json!({"item": {"new": {"kind": "axe"}}, "wearer": 0})).unwrap();
    assert_eq!(
        of_new.as_array().unwrap()[..],
        [
            json!({"kind": "name", "item": "axe", "affixes": [], "origin": "item", "is_active": true, "text": "Axe"}),
            of_pile[1].clone(),
            of_pile[2].clone()
        ]
    );

    let reason = |query| lines(query).unwrap_err().reason();
    assert_eq!(reason(json!({"item": {"pile": 2}})), "no_such_item");
    assert_eq!(reason(json!({"item": {"new": {"kind": "saw"}}})), "unknown_name");
    assert_eq!(reason(json!({"item": {"pile": 1}, "wearer": 7})), "no_such_actor");
}

#[test]
fn trying_on_gives_each_attribute_that_would_change() {
    let place =
        json!({"item": {"new": {"kind": "axe"}}, "container": [0, "worn"], "slot": "Slot.Hand"});
    let change = json!({"actor": 0, "attribute": "Attack", "old": 15.0, "new": 10.0});
    assert_eq!(ask(&realm(), json!({"try_on": place})), Ok(json!({"changes": [change]})));
}

#[test]
fn odds_are_by_name() {
    let odds = ask(&realm(), json!({"odds": {"table": "chest", "level": 2, "finder": 0}}));
    assert_eq!(odds, Ok(json!({"odds": [{"item": "axe", "chance": 0.25, "mean": 0.25}]})));
    let unknown = ask(&realm(), json!({"odds": {"table": "crate"}}));
    assert_eq!(unknown.unwrap_err().reason(), "unknown_name");
}

#[test]
fn affixes_and_drops_are_written_as_the_manual_says() {
    let mut realm = realm();
    let operations = json!([
        {"roll": {"item": 1, "rarity": "magic", "level": 3}},
        {"remove_affix": {"item": 1, "affix": "heavy"}},
        {"add_affix": {"item": 1, "affix": "heavy", "rolls": {"Extra": 9}}},
    ]);
    run(&mut realm, json!({"commit": operations}));
    assert_eq!(realm.attribute(0.into(), "Attack"), Some(19.0));
    let content = realm.content().clone();
    assert!(
        realm.drain_events().any(|it| json!(NamedEvent::new(&it, &content))["change"] == "affixes")
    );

    run(&mut realm, json!({"commit": [{"destroy": {"item": 1}}]}));
    let fell =
        run(&mut realm, json!({"drop": {"into": {"container": [0, "worn"]}, "table": "chest"}}));
    assert_eq!(fell["loot"][0]["rarity"], "magic");
    assert_eq!(run(&mut realm, json!({"roll_loot": {"table": "chest"}}))["loot"][0]["kind"], "axe");
}
