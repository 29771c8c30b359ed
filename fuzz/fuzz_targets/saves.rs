//! Any bytes as a save: JSON, or the payload of a binary one whose length and checksum are right.

#![no_main]

use libfuzzer_sys::fuzz_target;
use panoply::save::{ActorSave, Format, RealmSave, Save, VERSION};
use panoply_fuzz::{Fight, add_samples, play_on, with_checksum, without_checksum};

const MAGIC: &[u8] = b"\x89PANOPLY\r\n\x1a\n";
const HEADER: usize = MAGIC.len() + size_of::<u32>() + size_of::<u64>();

fuzz_target!(init: add_samples("saves", samples()), |bytes: &[u8]| {
    _ = Save::from_bytes(bytes).map(try_out);
    for version in 1..=VERSION {
        _ = Save::from_bytes(&in_envelope(version, bytes)).map(try_out);
    }
});

fn samples() -> [Vec<u8>; 6] {
    let Fight { realm, hero, ogre, .. } = Fight::start();
    let payload = |bytes: Vec<u8>| without_checksum(&bytes)[HEADER..].to_vec();
    // Indentation would take most of the mutations.
    let compact = |json: Vec<u8>| json.into_iter().filter(|b| !b.is_ascii_whitespace()).collect();
    let of_actor = |actor, format| ActorSave::of(&realm, actor, format).unwrap().to_bytes();
    [
        payload(RealmSave::of(&realm, Format::Binary).to_bytes()),
        payload(of_actor(hero, Format::Binary)),
        payload(of_actor(ogre, Format::Binary)),
        compact(RealmSave::of(&realm, Format::Json).to_bytes()),
        compact(of_actor(hero, Format::Json)),
        compact(of_actor(ogre, Format::Json)),
    ]
}

fn in_envelope(version: u32, payload: &[u8]) -> Vec<u8> {
    let length = payload.len() as u64;
    with_checksum([MAGIC, &version.to_le_bytes(), &length.to_le_bytes(), payload].concat())
}

fn try_out(save: Save) {
    _ = save.to_string();
    let Fight { mut realm, hero, ogre, .. } = Fight::start();
    let is_taken = match save {
        Save::Realm(save) => save.load_into(&mut realm).is_ok(),
        Save::Actor(save) => {
            save.restore(&mut realm, hero).is_ok() | save.import(&mut realm, ogre).is_ok()
        }
        _ => false,
    };
    if is_taken {
        play_on(&mut realm);
    }
}
