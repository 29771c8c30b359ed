//! Commands and queries as they are written by hand, and what is said of bad ones.

use panoply::command::{Command, CommandError, NamedEvent, Query};
use panoply::save::{Format, RealmSave};
use panoply::{Application, ContainerId, Content, Realm, Transaction};
use serde_json::{Value, json};

const PACK: &str = r#"
    containers.box = { type = "Container.Bag", slots = 4 }
    items.ruby = { max_stack = 5 }
    items.pouch = { holds = "box" }
    containers.roomy = { type = "Container.Bag", slots = { attribute = "Health", fallback = 1 } }
    items.sack = { holds = "roomy" }
    effects.haste = { duration = 5 }
    abilities.guard = { duration = 2 }
    actors.hero = { attribute_sets = ["Health"], containers = { bag = "box" } }
"#;

fn run(realm: &mut Realm, command: Value) -> Value {
    json!(command.to_string().parse::<Command>().unwrap().run(realm).unwrap())
}

fn ask(realm: &Realm, query: Value) -> Result<Value, CommandError> {
    Ok(json!(query.to_string().parse::<Query>()?.run(realm)?))
}

/// Actor 0 has a ruby, which is item 1. Actor 1 and item 2 are gone.
fn realm() -> Realm {
    let mut realm = Realm::new(Content::from_toml(PACK).unwrap());
    for actor in 0..2 {
        assert_eq!(run(&mut realm, json!({"spawn": "hero"})), json!({"actor": actor}));
        let to = json!({"container": [actor, "bag"]});
        run(&mut realm, json!({"commit": [{"give": {"to": to, "kind": "ruby"}}]}));
    }
    run(&mut realm, json!({"despawn": 1}));
    realm.drain_events().for_each(drop);
    realm
}

#[track_caller]
fn assert_refused(realm: &mut Realm, command: &str, reason: &str, cause: &str) {
    let before = RealmSave::of(realm, Format::Binary).to_bytes();
    let error = command.parse().and_then(|it: Command| it.run(realm)).expect_err(command);
    assert_eq!(error.reason(), reason, "{command}: {error}");
    assert!(error.to_string().contains(cause), "{command}: {error}");
    assert!(RealmSave::of(realm, Format::Binary).to_bytes() == before, "{command}");
}

#[test]
fn bad_json_is_refused_with_its_cause() {
    let cases = [
        (r#"{"spawn": "hero""#, "EOF"),
        (r#"{"spwan": "hero"}"#, "unknown variant `spwan`"),
        (r#"{"link": {"owner": 0}}"#, "missing field `actor`"),
        (r#"{"tick": {"second": 1}}"#, "unknown field `second`"),
        (r#"{"apply": {"actor": 0, "effect": "haste", "levle": 2}}"#, "unknown field `levle`"),
        (r#"{"activate": {"actor": 0, "ability": 7}}"#, "an ability's name"),
        (r#"{"spawn": "hero", "tick": {}}"#, "a single key at line 1 column 16"),
        (r#"{"commit": [{"select": {"place": {"container": [0, "bag", 1]}}}]}"#, "length 3"),
        (
            r#"{"apply": {"actor": 0, "effect": "haste", "source_object": {"key": "anonymous", "dta": 1}}}"#,
            "unknown field `dta`",
        ),
        (r#"{"despawn": "hero"}"#, r#""hero" is not a whole number"#),
        (r#"{"despawn": -1}"#, "-1 is not a whole number"),
        (r#"{"seed": 9007199254740993}"#, "put it in quotes"),
        (r#"{"commit": [{"extract": {"item": "ruby"}}]}"#, "an item's id"),
        (r#"{"commit": [{"select": {"place": {"contents_of": 1, "slto": 0}}}]}"#, "`slto`"),
        (r#"{"commit": [{"give": {"to": {"contents_of": 1}, "kind": "a", "unit": 2}}]}"#, "`unit`"),
    ];
    for (command, cause) in cases {
        assert_refused(&mut realm(), command, "bad_json", cause);
    }
}

#[test]
fn unknown_names_bad_numbers_and_stale_ids_are_refused_with_their_cause() {
    let give = |to| json!({"commit": [{"give": {"to": to, "kind": "ruby"}}]});
    let guard =
        |key: &str, value| json!({"activate": {"actor": 0, "ability": "guard", key: value}});
    let cases = [
        (json!({"spawn": "heor"}), "unknown_name", "did you mean `hero`"),
        (json!({"apply": {"actor": 0, "effect": "hsate"}}), "unknown_name", "`hsate`"),
        (json!({"dispel": {"actor": 0, "name": "A..B"}}), "bad_value", "`A..B` is not a tag"),
        (json!({"tick": {"seconds": -1}}), "bad_value", "-1 seconds"),
        (json!({"tick": {"seconds": f64::NAN}}), "bad_value", "NaN seconds"),
        (json!({"tick": {"seconds": 1e12}}), "bad_value", "292 years"),
        (
            json!({"apply": {"actor": 0, "effect": "haste", "level": f64::NAN}}),
            "bad_value",
            "finite",
        ),
        (guard("location", json!([0, f64::INFINITY, 0])), "bad_value", "finite"),
        (json!({"end_play": 1}), "no_such_actor", "actor 1"),
        (guard("targets", json!([1])), "no_such_actor", "actor 1"),
        (json!({"send_event": {"actor": 0, "tag": "A", "other": 1}}), "no_such_actor", "actor 1"),
        (give(json!({"container": [1, "bag"]})), "no_such_actor", "actor 1"),
        (give(json!({"container": [0, "bga"]})), "no_such_container", "`bga`"),
        (give(json!({"contents_of": 1})), "no_such_container", "item 1"),
        (give(json!({"contents_of": 2})), "no_such_item", "item 2"),
        (guard("source_key", json!({"number": 2})), "no_such_item", "item 2"),
    ];
    for (command, reason, cause) in cases {
        assert_refused(&mut realm(), &command.to_string(), reason, cause);
    }
}

#[test]
fn a_handle_is_refused_once_its_thing_is_gone() {
    let realm = &mut realm();
    let effect = &run(realm, json!({"apply": {"actor": 0, "effect": "haste"}}))["effect"];
    let spec = &run(realm, json!({"learn": {"actor": 0, "ability": "guard"}}))["spec"];
    let guard = json!({"actor": 0, "ability": "guard", "targets": [1], "allow_gone": true});
    let running = &run(realm, json!({"activate": guard}))["run"];
    let cases = [
        (json!({"remove_effect": {"effect": effect}}), "no_such_effect", "no such active effect"),
        (json!({"cancel_run": running}), "no_such_run", "no such running activation"),
        (json!({"forget_spec": spec}), "no_such_spec", "no such spec"),
    ];
    for (command, reason, cause) in cases {
        assert_eq!(run(realm, command.clone()), "done");
        assert_refused(realm, &command.to_string(), reason, cause);
    }
}

#[test]
fn an_extracted_pile_goes_back_in_once_with_all_that_it_holds() {
    let (realm, bag) = (&mut realm(), json!({"container": [0, "bag"]}));
    let piles = run(
        realm,
        json!({"commit": [
            {"give": {"to": bag, "kind": "pouch"}},
            {"move": {"item": 1, "to": {"contents_of": {"result_of": 0}, "slot": 2}}},
            {"extract": {"item": {"result_of": 0}}},
        ]}),
    );
    let insert = |pile| json!({"commit": [{"insert": {"item": pile, "to": bag}}]});
    let pouch = insert(piles["piles"][2]["extracted"].clone());
    assert_eq!(run(realm, pouch.clone()), json!({"piles": [{"item": 3}]}));
    let place = json!({"place": {"contents_of": 3, "slot": 2, "slot_tag": null}});
    assert_eq!(ask(realm, json!({"place": 1})), Ok(place));
    assert_refused(realm, &pouch.to_string(), "duplicate_item", "already");

    let empty = panoply::Inventory::new(realm.inventory().catalog().clone());
    let nothing = insert(json!(panoply::command::InventorySave::of(&empty)));
    assert_refused(realm, &nothing.to_string(), "bad_value", "one pile");
}

#[test]
fn a_logged_insert_of_a_container_that_an_attribute_sizes_replays_alike() {
    let mut game = realm();
    let bag = game.container(0.into(), "bag").unwrap();
    let sack = game.give(bag, "sack", 1).unwrap();
    game.give(ContainerId::contents_of(sack), "ruby", 15).unwrap();
    let receipt = game.commit(&Transaction::new().extract(sack)).unwrap();
    let insert =
        Command::Transaction(Transaction::new().insert(receipt.extracted(0).unwrap(), bag));

    let mut replay = game.clone();
    run(&mut replay, json!(insert.clone().by_name(game.content())));
    insert.run(&mut game).unwrap();
    assert_eq!(ask(&replay, json!({"capacity": {"contents_of": sack}})), Ok(json!({"whole": 100})));
    assert_eq!(Vec::from_iter(game.drain_events()), Vec::from_iter(replay.drain_events()));
}

#[test]
fn a_query_tells_what_is_absent_from_what_is_stale_or_unknown() {
    let realm = &mut realm();
    let big = i64::MIN.to_string();
    run(realm, json!({"commit": [{"set_counter": {"item": 1, "name": "Serial", "value": big}}]}));
    let answer = |query| ask(realm, query).unwrap_or_else(|error| error.reason().into());
    assert_eq!(answer(json!({"counter": {"item": 1, "name": "Serial"}})), json!({"whole": big}));
    assert_eq!(answer(json!({"counter": {"item": 1, "name": "Rank"}})), "none");
    assert_eq!(answer(json!({"stacks": {"actor": 0, "name": "haste"}})), json!({"whole": 0}));
    assert_eq!(answer(json!({"stacks": {"actor": 0, "name": "hsate"}})), "unknown_name");
    assert_eq!(answer(json!({"stacks": {"actor": 1, "name": "haste"}})), "no_such_actor");
    assert_eq!(answer(json!({"units": 2})), "no_such_item");
    assert_eq!(answer(json!({"piles": {"contents_of": 1}})), "no_such_container");
    assert_eq!(answer(json!({"count": {"container": [0, "bag"], "item": "ruby"}})), "bad_json");
}

#[test]
fn an_interned_id_is_never_written() {
    let realm = realm();
    let haste = realm.system().catalog().effects().id("haste").unwrap();
    let command = Command::Apply { actor: 0.into(), application: Application::new(haste) };
    assert!(serde_json::to_string(&command).unwrap_err().to_string().contains("by_name"));
    let named = json!({"apply": {"actor": 0, "effect": "haste"}});
    assert_eq!(json!(command.by_name(realm.content())), named);
}

#[test]
fn an_event_is_one_flat_object_by_name() {
    let realm = &mut realm();
    run(realm, json!({"set_base": {"actor": 0, "attribute": "Health", "value": 40}}));
    run(realm, json!({"commit": [{"destroy": {"item": 1}}]}));
    let content = realm.content().clone();
    let events: Vec<_> = realm.drain_events().map(|it| NamedEvent::new(&it, &content)).collect();
    let from = json!({"owner": 0, "container": [0, "bag"], "slot": 0});
    let expected = json!([
        {"event": "attribute_changed", "actor": 0, "attribute": "Health.Health", "old": 100.0, "new": 40.0},
        {"event": "item_removed", "item": 1, "kind": "ruby", "units": 1, "from": from},
    ]);
    assert_eq!(json!(events), expected);
    assert_eq!(serde_json::from_value::<Vec<NamedEvent>>(expected).unwrap(), events);
    assert_eq!(events[1].get("units"), Some(1));
}
