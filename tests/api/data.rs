//! A game's own values come back equal, or are refused as they are stored.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;

use panoply::net::{ClientId, Replica, Server};
use panoply::save::{Format, RealmSave};
use panoply::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::*;

/// The value as it is stored, and after a binary save, a JSON save, the post and the network.
fn copies<T: Serialize + DeserializeOwned>(value: &T) -> Vec<T> {
    let (mut game, data) = (Game::new("items.relic = {}"), Data::new(value).unwrap());
    let relic = game.give("bag", NewItem::new("relic").instance(data.clone()));
    let found_in = |realm: &Realm| realm.inventory().item(relic).unwrap().instance().cloned();
    let mut copies = vec![found_in(&game.realm)];
    for format in [Format::Binary, Format::Json] {
        let save = RealmSave::from_bytes(&RealmSave::of(&game.realm, format).to_bytes()).unwrap();
        copies.push(found_in(&save.load(game.realm.content().clone()).unwrap().0));
    }

    let (client, mut server) = (ClientId::new(1), Server::new(&game.realm));
    let mut replica = Replica::new(game.realm.content().clone());
    server.connect(client).own(game.hero);
    for _ in 0..3 {
        if let Some(bytes) = replica.outgoing() {
            server.receive(&mut game.realm, client, &bytes).unwrap();
        }
        server.update(&game.realm).iter().for_each(|(_, bytes)| replica.receive(bytes).unwrap());
    }
    copies.push(found_in(replica.realm()));

    let receipt = game.realm.commit(&Transaction::new().extract(relic)).unwrap();
    let letter = serde_json::to_string(receipt.extracted(0).unwrap()).unwrap();
    copies.push(serde_json::from_str::<ExtractedItem>(&letter).unwrap().instance().cloned());
    assert!(copies.iter().all(|copy| copy.as_ref() == Some(&data)), "{copies:?}");
    copies.into_iter().map(|copy| copy.unwrap().get().unwrap()).collect()
}

#[track_caller]
fn comes_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    copies(&value).iter().for_each(|copy| assert_eq!(*copy, value));
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Rune {
    Blank,
    Carved(u8),
    Bound { to: Option<Option<u64>> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Staff {
    range: f32,
    runes: HashMap<Rune, (i128, char)>,
    owners: HashSet<u16>,
    #[serde(with = "serde_bytes")]
    sigil: Vec<u8>,
}

#[test]
fn numbers_come_back_equal() {
    comes_back([f64::INFINITY, f64::NEG_INFINITY, f64::MIN_POSITIVE, 1.0, 0.1]);
    comes_back(Some(f32::INFINITY));
    comes_back((u64::MAX, i64::MIN, 0.1_f32));
    comes_back((u128::MAX, i128::MIN));
    assert!(copies(&Some(f64::NAN)).into_iter().all(|copy| copy.unwrap().is_nan()));
    assert!(copies(&-0.0_f64).into_iter().all(f64::is_sign_negative));
}

#[test]
fn options_maps_bytes_and_enums_come_back_equal() {
    comes_back(vec![None, Some(None), Some(Some(0))]);
    comes_back(Some(()));
    comes_back(None::<u8>);
    comes_back(BTreeMap::from([((1, 2), true), ((3, 4), false)]));
    comes_back(HashSet::<u32>::from_iter(0..50));
    comes_back(BTreeMap::from(["$ron", "$json"].map(|key| (key.to_owned(), "7".to_owned()))));
    comes_back(BTreeMap::from([("$ron".to_owned(), "7".to_owned())]));
    let runes = [Rune::Blank, Rune::Carved(3), Rune::Bound { to: Some(None) }];
    comes_back(Staff {
        range: f32::INFINITY,
        runes: runes.into_iter().map(|rune| (rune, (i128::MAX, '"'))).collect(),
        owners: (0..20).collect(),
        sigil: vec![0, 255, 92],
    });
}

#[test]
fn equal_hash_maps_are_equal_data() {
    let stored =
        || Data::new(&HashMap::<_, _>::from_iter((0..40).map(|at| ((at, 0), at)))).unwrap();
    assert_eq!(stored(), stored());
}

#[test]
fn a_value_that_would_come_back_as_another_is_refused() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Size {
        Small(u8),
        Large(u64),
    }

    assert!(Data::new(&Size::Small(7)).is_ok());
    let refusal = Data::new(&Size::Large(7)).unwrap_err().to_string();
    assert!(refusal.contains("Size") && refusal.contains("another value"), "{refusal}");
}
