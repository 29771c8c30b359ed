//! A game's commands, logged as JSON, replay to the same game.

use std::collections::BTreeSet;

use panoply::command::{Command, NamedEvent};
use panoply::{ActorEventKind, Realm, Receipt};
use serde::Serialize;
use serde_json::Value;

use crate::common::*;
use crate::support::{assert_same, assert_same_lines};

/// The JSON of a value after JavaScript has parsed and printed it: every number has been a float.
fn through_javascript(value: &impl Serialize) -> Value {
    fn round(value: &mut Value) {
        match value {
            Value::Number(number) => {
                let printed = (number.as_f64().unwrap() + 0.0).to_string();
                *value = serde_json::from_str(&printed).unwrap();
            }
            Value::Array(list) => list.iter_mut().for_each(round),
            Value::Object(fields) => fields.values_mut().for_each(round),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(value).unwrap();
    round(&mut value);
    value
}

fn named_events(realm: &mut Realm) -> Vec<NamedEvent> {
    let content = realm.content().clone();
    realm.drain_events().map(|event| NamedEvent::new(&event, &content)).collect()
}

/// Every variant of an enum, as serde lists them when it meets an unknown one.
fn variants(json_with_unknown_variant: &str) -> Vec<String> {
    let message = json_with_unknown_variant.parse::<Command>().unwrap_err().to_string();
    message.split('`').skip(3).step_by(2).map(String::from).collect()
}

#[test]
fn a_log_replays_to_the_same_save_and_events_and_reaches_every_kind_of_each() {
    let mut reached = BTreeSet::new();
    for roll in 0..24 {
        let (pack, dice) = (Pack::new(roll), &mut Dice::new(!roll));
        let (mut game, mut replay) = (start(pack.content()), start(pack.renumbered_content()));
        game.set_effect_details(true);
        replay.set_effect_details(true);
        let mut ground = Vec::new();
        for _ in 0..250 {
            let typed = command(&game, &ground, dice);
            let line = through_javascript(&typed.clone().by_name(game.content()));
            if let Command::Transaction(transaction) = &typed {
                let receipt = game.preview(transaction).map(|it| it.receipt().clone());
                ground.extend(receipt.into_iter().flat_map(Receipt::into_extracted));
            }

            let logged: Command =
                line.to_string().parse().unwrap_or_else(|it| panic!("{it} {line}"));
            let outcome = typed.run(&mut game).map_err(|error| error.reason());
            assert_eq!(outcome, logged.run(&mut replay).map_err(|error| error.reason()), "{line}");
            let events = named_events(&mut game);
            assert_same_lines(&events, &named_events(&mut replay));

            reached.extend(events.iter().map(|event| event.kind().replace('_', "")));
            if let Ok(outcome) = outcome {
                assert_eq!(outcome, serde_json::from_value(through_javascript(&outcome)).unwrap());
                let operations = line["commit"].as_array().into_iter().flatten();
                let objects = operations.chain([&line]).filter_map(Value::as_object);
                reached.extend(objects.flat_map(|object| object.keys().cloned()));
                reached.extend(line.as_str().map(String::from));
            }
        }
        assert_same(&game, &replay);
    }

    let mut wanted = [r#"{"?": 0}"#, r#"{"commit": [{"?": 0}]}"#].map(variants).concat();
    assert!(wanted.iter().any(|it| it == "spawn") && wanted.iter().any(|it| it == "insert"));
    let kinds = ActorEventKind::ALL.iter().filter(|&&kind| kind != ActorEventKind::ChainCut);
    wanted.extend(kinds.map(|kind| format!("{kind:?}").to_lowercase()));
    let of_items = "itemadded itemremoved itemmoved itemchanged selected overflowchanged";
    wanted.extend(of_items.split(' ').map(String::from));
    wanted.retain(|kind| !reached.contains(kind));
    assert!(wanted.is_empty() && !reached.contains("unknown"), "{wanted:?} are not in {reached:?}");
}

/// The JSON pointer of each object in a command, apart from those whose keys a game chooses.
fn objects(value: &Value, path: String, found: &mut Vec<String>) {
    let children: Vec<_> = match value {
        Value::Array(list) => {
            list.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        Value::Object(fields) => {
            found.push(path.clone());
            fields.iter().map(|(key, it)| (key.clone(), it)).collect()
        }
        _ => return,
    };
    for (key, child) in children {
        if !["data", "payload", "instance", "values", "counters", "rolls", "objects", "spec"]
            .contains(&&*key)
        {
            objects(child, format!("{path}/{key}"), found);
        }
    }
}

#[test]
fn an_unknown_key_anywhere_in_a_command_is_refused_with_the_cause() {
    for roll in 0..8 {
        let (mut game, dice) = (start(Pack::new(roll).content()), &mut Dice::new(roll));
        for _ in 0..150 {
            let typed = command(&game, &[], dice);
            let (line, mut paths) =
                (through_javascript(&typed.clone().by_name(game.content())), vec![]);
            objects(&line, String::new(), &mut paths);
            for path in paths {
                let mut line = line.clone();
                line.pointer_mut(&path).unwrap()["unheard_of"] = 1.into();
                let Err(error) = line.to_string().parse::<Command>() else { panic!("read {line}") };
                let causes = ["`unheard_of`", "a single key", "expected an ", "or a cell"];
                assert!(causes.iter().any(|it| error.to_string().contains(it)), "{line}: {error}");
            }
            let _ = typed.run(&mut game);
        }
    }
}
