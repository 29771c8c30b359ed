//! A record gains a field without a new format, and no release drops a field that it does not know.

use definition_kit::saved::{State, Versioned, Whole};
use panoply::save::{Format, RealmSave, Save};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::scenes::cast;

/// One store as a release has it. `$added` are the fields that its items have gained.
macro_rules! release {
    ($module:ident { $($added:tt)* }) => {
        mod $module {
            use super::*;

            definition_kit::records! {
                pub(super) struct Store {
                    pub(super) items: Vec<Item>,
                    pub(super) last: Whole,
                }

                pub(super) struct Item {
                    pub(super) units: u32,
                    $($added)*
                }
            }

            impl State for Store {
                const NAME: &str = "Save";
                const VERSION: u32 = 2;
                type V1 = Self;
            }
        }
    };
}

release!(earlier {});
release!(later { #[serde(default)] pub(super) wear: u32, });

/// What a reader makes of a save in JSON, in postcard and in CBOR, which names its fields.
fn reread<T: DeserializeOwned>(save: &impl Serialize) -> [Option<T>; 3] {
    let mut cbor = Vec::new();
    ciborium::into_writer(save, &mut cbor).unwrap();
    [
        serde_json::from_slice(&serde_json::to_vec(save).unwrap()).ok(),
        postcard::from_bytes(&postcard::to_allocvec(save).unwrap()).ok(),
        ciborium::from_reader(&cbor[..]).ok(),
    ]
}

fn worn_by(wear: u32) -> Versioned<later::Store> {
    Versioned(later::Store { items: vec![later::Item { units: 3, wear }; 2], last: Whole(9) })
}

fn unworn() -> Versioned<earlier::Store> {
    Versioned(earlier::Store { items: vec![earlier::Item { units: 3 }; 2], last: Whole(9) })
}

#[test]
fn a_later_release_reads_an_earlier_save_with_the_default() {
    assert_eq!(reread(&unworn()), [0, 0, 0].map(|wear| Some(worn_by(wear))));
    assert_eq!(reread(&worn_by(7)), [7, 7, 7].map(|wear| Some(worn_by(wear))));
}

#[test]
fn an_earlier_release_refuses_a_field_that_it_does_not_know() {
    assert_eq!(reread::<Versioned<earlier::Store>>(&worn_by(7)), [None, None, None]);
}

#[test]
fn a_binary_save_that_does_not_use_a_new_field_opens_in_the_earlier_release() {
    assert_eq!(reread(&worn_by(0)), [None, Some(unworn()), Some(unworn())]);
}

fn refusal(bytes: &[u8]) -> (&'static str, String) {
    let error = Save::from_bytes(bytes).unwrap_err();
    (error.reason(), error.to_string())
}

fn sealed(payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u64).to_le_bytes();
    let mut bytes = [b"\x89PANOPLY\r\n\x1a\n\x02\0\0\0", &length[..], payload].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_binary_save_with_a_further_field_or_variant_is_newer() {
    // No names, a realm, and then its three fields: an empty system, an empty inventory, no links.
    assert!(Save::from_bytes(&sealed(&[0, 0, 3, 0, 0, 0])).is_ok());
    // Three more fields are for trades and the ground, so a seventh is unknown.
    assert_eq!(refusal(&sealed(&[0, 0, 100, 0, 0, 0, 0, 0, 0, 1])).0, "newer");
    assert_eq!(refusal(&sealed(&[0, 100, 0])).0, "newer");
}

#[test]
fn a_huge_length_is_refused_without_memory_for_it() {
    let huge = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x3f];
    // As the number of names, and as the number of containers.
    for start in [&[][..], &[0, 0, 2, 0, 2, 0]] {
        assert_eq!(refusal(&sealed(&[start, &huge].concat())).0, "damaged");
    }
}

#[test]
fn a_json_save_with_a_further_key_or_word_is_newer_and_a_misspelled_one_is_damaged() {
    let bytes = RealmSave::of(&cast().0, Format::Json).to_bytes();
    let edited = |key: &str, value: Value| {
        let mut tree: Value = serde_json::from_slice(&bytes).unwrap();
        tree["of"]["realm"]["system"]["actors"][0][key] = value;
        refusal(&serde_json::to_vec_pretty(&tree).unwrap())
    };
    let cases = [
        ("zodiac", json!("crab"), "newer", "`zodiac`"),
        ("replication", json!("nearby"), "newer", "`nearby`"),
        ("in_paly", json!(true), "damaged", "`in_paly`"),
        ("id", json!("seven"), "damaged", "\"seven\""),
    ];
    for (key, value, reason, word) in cases {
        let (found, message) = edited(key, value);
        assert_eq!(found, reason, "{message}");
        assert!(message.contains(word) && message.contains("line"), "{message}");
    }
}
