//! No bytes make a load panic, and whatever loads can be played on.

use panoply::Realm;
use panoply::save::{ActorSave, Format, RealmSave, Save};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::changed_content::assert_playable;
use crate::common::*;
use crate::saves::formats;
use crate::support::*;

const HEADER: usize = 24;
const TRIES: usize = 12;

fn save(realm: &Realm, format: Format, dice: &mut Dice) -> Vec<u8> {
    match actors(realm).first().filter(|_| dice.one_in(3)) {
        Some(&actor) => ActorSave::of(realm, actor, format).unwrap().to_bytes(),
        None => RealmSave::of(realm, format).to_bytes(),
    }
}

/// Says whether the bytes were taken.
fn try_out(bytes: &[u8], realm: &Realm, steps: &[Step]) -> bool {
    let mut tried = realm.clone();
    let is_taken = match Save::from_bytes(bytes) {
        Ok(Save::Realm(save)) => save.load_into(&mut tried).is_ok(),
        Ok(Save::Actor(save)) => save.restore(&mut tried, actors(realm)[0]).is_ok(),
        _ => return false,
    };
    if is_taken {
        assert_playable(tried, steps);
    } else {
        assert_same(realm, &tried);
    }
    is_taken
}

/// Changes the payload, and makes its length and checksum right again.
fn forge(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut payload = bytes[HEADER..bytes.len() - 4].to_vec();
    let at = dice.below(payload.len());
    match dice.below(8) {
        0 => payload.truncate(at),
        1 => drop(payload.splice(at..=at, [0xff; 9].into_iter().chain([1]))),
        2 => drop(payload.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        3 => payload[at] = dice.roll() as u8,
        4 => payload[at] = 0,
        _ => payload[at] ^= 1 << dice.below(3),
    }
    let mut forged =
        [&bytes[..HEADER - 8], &(payload.len() as u64).to_le_bytes(), &payload].concat();
    forged.extend(crc32fast::hash(&forged).to_le_bytes());
    forged
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(at, it)| pointers(it, format!("{here}/{at}"), all))
        }
        Value::Object(map) => {
            map.iter().for_each(|(key, it)| pointers(it, format!("{here}/{key}"), all))
        }
        _ => {}
    }
    all.push(here);
}

/// Changes one value as a player with a text editor might.
fn edit(tree: &Value, places: &[String], dice: &mut Dice) -> Vec<u8> {
    let mut edited = tree.clone();
    // By key first, so that a key that occurs once is tried as often as one that occurs everywhere.
    let key = |place: &str| place.replace(|c: char| c.is_ascii_digit(), "");
    let mut keys: Vec<_> = places.iter().map(|place| key(place)).collect();
    keys.sort();
    keys.dedup();
    let chosen = dice.pick(&keys);
    let alike: Vec<_> = places.iter().map(String::as_str).filter(|it| key(it) == chosen).collect();
    let twin = tree.pointer(dice.pick(&alike)).unwrap().clone();
    let extremes = [
        json!(0),
        json!(1),
        json!(-1),
        json!(65_535),
        json!(u32::MAX),
        json!(i64::MAX),
        json!(u64::MAX),
        json!(1e308),
    ];
    let value = edited.pointer_mut(dice.pick(&alike)).unwrap();
    match value {
        _ if dice.one_in(4) => *value = twin,
        Value::Number(_) => *value = dice.pick(&extremes),
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => {
            *text = dice
                .pick(&["", "a..b", "NaN", "fx1", "fx2", "ab0", "it3", "damage", "pouch"])
                .into()
        }
        Value::Array(list) if !list.is_empty() && dice.one_in(2) => list.push(dice.pick(list)),
        Value::Array(list) if !list.is_empty() => drop(list.remove(dice.below(list.len()))),
        Value::Null => *value = dice.pick(&extremes),
        _ => *value = Value::Null,
    }
    edited.to_string().into_bytes()
}

/// How many changed saves were taken, of `TRIES`.
pub(crate) fn try_changed_saves(realm: &Realm, format: Format, roll: u64, steps: &[Step]) -> usize {
    let dice = &mut Dice::new(roll);
    let bytes = save(realm, format, dice);
    if format == Format::Binary {
        return (0..TRIES).filter(|_| try_out(&forge(&bytes, dice), realm, steps)).count();
    }
    let (tree, mut places) = (serde_json::from_slice(&bytes).unwrap(), Vec::new());
    pointers(&tree, String::new(), &mut places);
    (0..TRIES).filter(|_| try_out(&edit(&tree, &places, dice), realm, steps)).count()
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn a_changed_save_is_refused_or_can_be_played(
        pack in packs(), format in formats(), roll in any::<u64>().no_shrink(), before in steps(70), after in steps(25),
    ) {
        try_changed_saves(&played(&pack, &before), format, roll, &after);
    }

    #[test]
    fn a_cut_save_is_refused_as_cut(pack in packs(), format in formats(), roll: u64, steps in steps(30)) {
        let dice = &mut Dice::new(roll);
        let bytes = save(&played(&pack, &steps), format, dice);
        for _ in 0..TRIES {
            // JSON ends in a line break, which it can do without.
            let cut = &bytes[..dice.below(bytes.len() - 1)];
            assert_eq!(Save::from_bytes(cut).map(drop).map_err(|error| error.reason()), Err("cut"));
        }
    }

    #[test]
    fn no_flipped_bit_gets_past_the_checksum(pack in packs(), roll: u64) {
        let dice = &mut Dice::new(roll);
        let bytes = save(&played(&pack, &[]), Format::Binary, dice);
        for _ in 0..TRIES {
            let mut flipped = bytes.clone();
            flipped[dice.below(bytes.len())] ^= 1 << dice.below(8);
            assert!(Save::from_bytes(&flipped).is_err());
        }
    }
}
