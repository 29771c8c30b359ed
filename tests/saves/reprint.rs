//! A JSON save reads the same after another program has parsed and printed it.

use ability_system::AbilitySave;
use inventory_core::InventorySave;
use inventory_gas::GearSave;
use panoply::save::{Format, RealmSave, Save, SpecSave};
use panoply::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::game::{content, data};
use crate::scenes;

/// How another program prints a number, which it holds as an `f64`.
type Printer = fn(f64) -> String;

/// Like JavaScript, this prints `1.0` as `1` and `-0` as `0`.
const PLAIN: Printer = |number| (number + 0.0).to_string();
const EXPONENTS: Printer = |number| match number.fract() == 0.0 && number.abs() < 5e9 {
    true => PLAIN(number),
    false => format!("{number:E}"),
};

/// Prints keys in order or in reverse, so the version comes last in one of the two.
fn print(value: &Value, number: Printer, reverse: bool) -> String {
    let print = |value| print(value, number, reverse);
    match value {
        Value::Number(_) => number(value.as_f64().unwrap()),
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(print)).join(",")),
        Value::Object(map) => {
            let entries = map.iter().map(|(key, value)| format!("{}:{}", json!(key), print(value)));
            let mut entries: Vec<_> = entries.collect();
            entries.sort();
            if reverse {
                entries.reverse();
            }
            format!("{{{}}}", entries.join(","))
        }
        other => other.to_string(),
    }
}

fn reprints(bytes: &[u8]) -> [Vec<u8>; 2] {
    let value = serde_json::from_slice(bytes).unwrap();
    [print(&value, PLAIN, false), print(&value, EXPONENTS, true)].map(String::into_bytes)
}

fn assert_reads_the_same<T: DeserializeOwned + PartialEq>(name: &str, a: &[u8], b: &[u8]) {
    let read = |bytes| serde_json::from_slice::<T>(bytes).unwrap();
    assert!(read(a) == read(b), "{name}");
}

#[test]
fn every_kind_of_save_reads_the_same_after_a_reprint() {
    for (name, bytes) in scenes::samples().iter().filter(|(name, _)| name.ends_with(".json")) {
        for again in reprints(bytes) {
            match name.split('-').next().unwrap() {
                "gear" => assert_reads_the_same::<GearSave>(name, bytes, &again),
                "abilities" => assert_reads_the_same::<AbilitySave>(name, bytes, &again),
                "inventory" => assert_reads_the_same::<InventorySave>(name, bytes, &again),
                "spec" => assert_reads_the_same::<SpecSave>(name, bytes, &again),
                "pile" => assert_reads_the_same::<ExtractedItem>(name, bytes, &again),
                _ => {
                    let read = |bytes| Save::from_bytes(bytes).unwrap();
                    assert!(read(bytes) == read(&again), "{name}");
                }
            }
        }
    }
}

#[test]
fn a_save_of_format_1_opens_with_its_version_last() {
    let bytes = include_bytes!("format-1/inventory.json");
    let [sorted, _] = reprints(bytes);
    assert!(sorted.ends_with(b"\"version\":1}"));
    assert_reads_the_same::<InventorySave>("inventory.json", bytes, &sorted);
}

#[test]
fn any_data_comes_back_equal_after_a_reprint() {
    let values = [
        json!(null),
        json!(1.0),
        json!(-0.0),
        json!(1_u64 << 53),
        json!("9007199254740993"),
        json!({ "$json": "1" }),
        json!({ "$json": "1", "and": 2 }),
        json!([{ "deep": [1e22, 0.1, null] }]),
    ];
    for value in values {
        let (mut realm, [hero, ..]) = scenes::cast();
        let sword = NewItem::new("sword").instance(data(value.clone()));
        let give = Transaction::new().give(realm.container(hero, "bag").unwrap(), sword);
        realm.commit(&give).unwrap();
        for again in reprints(&RealmSave::of(&realm, Format::Json).to_bytes()) {
            let (loaded, _) = RealmSave::from_bytes(&again).unwrap().load(content()).unwrap();
            let binary = |realm| RealmSave::of(realm, Format::Binary).to_bytes();
            assert_eq!(binary(&loaded), binary(&realm), "{value}");
        }
    }
}
